//! The externs behind the probes, which turn each call into an observation.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use arclight_ir::{Module, Name};
use arclight_runtime::{Context, Externs, Identity, Reference, Site, Stop};
use parking_lot::Mutex;

use crate::observation::{Event, Observation, Replayed, Subject};
use crate::probes;

/// Who hears the observations of one run.
pub(crate) trait Witness: Send + 'static {
    /// Gives the event as the reference saw it, or ends the run.
    fn observe(&mut self, observation: Observation) -> Result<&Event, Stop>;
}

/// The standard externs, and the probes of `module`.
pub(crate) fn externs<W: Witness>(module: &Module, witness: &Arc<Mutex<W>>) -> Externs {
    let mut externs = Externs::standard();
    let classes = module.classes.values().map(|class| class.name.clone()).collect();
    let reporter = Arc::new(Reporter { witness: witness.clone(), classes });

    // A stamp holds the site that made the object, above how many stamps came before it.
    let births = AtomicU32::new(0);
    externs.define(probes::BIRTH, move |context: &mut Context| {
        Ok(u64::from(context.user_site().0) << u32::BITS | u64::from(births.fetch_add(1, Ordering::Relaxed)))
    });
    let to = reporter.clone();
    externs.define(probes::DEINIT, move |context: &mut Context, class: u64, stamp: u64| {
        let (label, origin) = (u64::from(stamp as u32), Site((stamp >> u32::BITS) as u32));
        to.report(context, Event::Deinit(to.subject(Identity { class: class as u32, label, origin })))
    });
    let to = reporter.clone();
    externs.define(probes::READ, move |context: &mut Context, found: Reference| {
        to.report(context, Event::Read(to.identify(context, found)))
    });
    let to = reporter.clone();
    externs.define(probes::UNIQUE, move |context: &mut Context, tested: Reference, answer: bool| {
        to.report(context, Event::Unique(to.identify(context, tested), answer))
    });
    let to = reporter.clone();
    externs.define(probes::REPLAY, move |context: &mut Context, own: i64| {
        let observation = Observation { event: Event::Word(Replayed(own)), site: context.user_site() };
        Ok(if let Event::Word(Replayed(word)) = to.witness.lock().observe(observation)? { *word } else { own })
    });
    let to = reporter.clone();
    externs.define(probes::SCOPE_END, move |context: &mut Context| to.report(context, Event::ScopeEnd));
    for probe in module.externs.values() {
        if let Some(callee) = probe.name.strip_prefix(probes::CALL).map(Name::from) {
            let to = reporter.clone();
            externs.define(&probe.name, move |context: &mut Context| to.report(context, Event::Call(callee.clone())));
        }
    }
    externs
}

struct Reporter<W> {
    witness: Arc<Mutex<W>>,
    /// The name of each class, by its number.
    classes: Vec<Name>,
}

impl<W: Witness> Reporter<W> {
    fn report(&self, context: &Context, event: Event) -> Result<(), Stop> {
        self.witness.lock().observe(Observation { event, site: context.user_site() }).map(drop)
    }

    fn subject(&self, Identity { class, label, origin }: Identity) -> Subject {
        Subject { class: self.classes[class as usize].clone(), label, origin }
    }

    #[allow(unsafe_code)]
    fn identify(&self, context: &Context, argument: Reference) -> Option<Subject> {
        // SAFETY: each probe that takes a reference declares it strong.
        unsafe { context.identify(argument) }.map(|identity| self.subject(identity))
    }
}
