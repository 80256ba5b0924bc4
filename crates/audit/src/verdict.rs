//! Compares how two runs ended, and words what differed.

use std::collections::BTreeMap;

use arclight_codegen::{Executable, Trap};
use arclight_ir::{ClassId, ClassKind, Name, Span};
use arclight_runtime::{Ending, Outcome, TrapKind};

use crate::candidate::Mismatch;
use crate::observation::Observation;

/// A run that has ended.
pub(crate) struct Finished<'a> {
    pub executable: &'a Executable<'a>,
    pub outcome: Outcome<Trap>,
}

/// What one run did where the other did something else.
struct Step {
    /// The rest of a sentence about the run.
    action: String,
    span: Span,
    /// Where the object that it concerns was made.
    origin: Span,
}

/// For each class, how many instances that were made at each position are alive.
type Survivors = BTreeMap<Name, BTreeMap<Span, u64>>;

/// The candidate's outcome, with a trap for its ending if the runs differ.
pub(crate) fn judge(reference: &Finished<'_>, candidate: Finished<'_>, mismatch: Option<Mismatch>) -> Outcome<Trap> {
    let (expected, found) = mismatch.map_or((None, None), |mismatch| (mismatch.expected, mismatch.found));
    let (wanted, ending) = (&reference.outcome.ending, &candidate.outcome.ending);
    let trap = match (&expected, &found) {
        (_, None) if matches!(ending, Ending::OutputFailed(_)) || exhaustion(ending).is_some() => None,
        (None, _) if let Some(trap) = exhaustion(wanted) => Some(Trap {
            message: format!("the audit cannot go on: with naive counting, {}", trap.message),
            ..trap.clone()
        }),
        (None, None) if end_alike(wanted, ending) => differing_survivors(reference, &candidate),
        _ => Some(differing_steps(reference, expected.as_ref(), &candidate, found.as_ref())),
    };
    Outcome { ending: trap.map_or(candidate.outcome.ending, Ending::Trapped), ..candidate.outcome }
}

/// Running out of stack or memory is no difference: one build may need less of either.
fn exhaustion(ending: &Ending<Trap>) -> Option<&Trap> {
    match ending {
        Ending::Trapped(trap) if matches!(trap.kind, TrapKind::Stack | TrapKind::Memory) => Some(trap),
        _ => None,
    }
}

fn end_alike(wanted: &Ending<Trap>, ending: &Ending<Trap>) -> bool {
    match (wanted, ending) {
        // The wording may use names that only one build has kept.
        (Ending::Trapped(wanted), Ending::Trapped(trap)) => wanted.kind == trap.kind,
        _ => wanted == ending,
    }
}

fn differing_steps(
    reference: &Finished<'_>,
    expected: Option<&Observation>,
    candidate: &Finished<'_>,
    found: Option<&Observation>,
) -> Trap {
    let (mut wanted, mut done) = (reference.step(expected), candidate.step(found));
    if wanted.action == done.action {
        wanted.action = wanted.action.replace("an instance", "another instance");
    }
    let mut notes = Vec::new();
    if let Ending::Trapped(trap) = &candidate.outcome.ending {
        done.span = if done.span.is_user() { done.span } else { trap.span };
        notes.clone_from(&trap.notes);
    }
    notes.extend([
        ("the instance that optimised code met was made here", done.origin),
        ("naive counting is here at that point", wanted.span),
        ("the instance that naive counting met was made here", wanted.origin),
    ]);
    notes.retain(|note| note.1.is_user());
    let message = format!("optimised code {}, where naive counting {}", done.action, wanted.action);
    Trap { kind: TrapKind::Audit, message, span: done.span, notes }
}

fn differing_survivors(reference: &Finished<'_>, candidate: &Finished<'_>) -> Option<Trap> {
    let (expected, found, none) = (reference.survivors()?, candidate.survivors()?, BTreeMap::new());
    expected.keys().chain(found.keys()).find_map(|class| {
        let [expected, found] = [&expected, &found].map(|survivors| survivors.get(class).unwrap_or(&none));
        let [wanted, left] = [expected, found].map(|origins| origins.values().sum::<u64>());
        let differs = |origin: &&Span| expected.get(origin) != found.get(origin);
        let span = *expected.keys().chain(found.keys()).find(differs).filter(|_| wanted != left)?;
        let message = format!(
            "of the instances of `{class}`, such as those made here, optimised code leaves {left} alive at exit, \
             where naive counting leaves {wanted}"
        );
        Some(Trap { kind: TrapKind::Audit, message, span, notes: Vec::new() })
    })
}

impl Finished<'_> {
    /// An observation of this run, or else its ending.
    fn step(&self, observation: Option<&Observation>) -> Step {
        if let Some(Observation { event, site }) = observation {
            let origin = event.subject().map_or(Span::LIBRARY, |subject| self.executable.span(subject.origin));
            return Step { action: event.to_string(), span: self.executable.span(*site), origin };
        }
        let (action, span) = match &self.outcome.ending {
            Ending::Returned(words) if words.is_empty() => ("reaches the end".into(), Span::LIBRARY),
            Ending::Returned(words) => (format!("returns {words:?}"), Span::LIBRARY),
            Ending::Exited(code) => (format!("exits with code {code}"), Span::LIBRARY),
            Ending::Trapped(trap) => (format!("traps ({}: {})", trap.kind, trap.message), trap.span),
            Ending::OutputFailed(_) | Ending::Cancelled => ("stops".into(), Span::LIBRARY),
        };
        Step { action, span, origin: Span::LIBRARY }
    }

    /// Nothing if a frame is left. What only frames hold, and nothing can observe, may have been freed early.
    fn survivors(&self) -> Option<Survivors> {
        let has_returned = matches!(self.outcome.ending, Ending::Returned(_));
        let counts = self.outcome.counts.as_ref().filter(|counts| has_returned && counts.unfinished_jobs == 0)?;
        let mut survivors = Survivors::new();
        for &(site, live) in &counts.live_by_origin {
            let class = &self.executable.module().classes[ClassId::from_u32(live.class)];
            if class.kind == ClassKind::Instance {
                let origins = survivors.entry(class.name.clone()).or_default();
                *origins.entry(self.executable.span(site)).or_default() += live.objects;
            }
        }
        Some(survivors)
    }
}
