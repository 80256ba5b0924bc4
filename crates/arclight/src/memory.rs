//! Runs a program to watch its objects: their counts as they change, and the heap that is left.

use std::ops::ControlFlow;

use arclight_codegen::Trap;
use arclight_inspect::leaks::{FinalHeap, Leaks};
use arclight_inspect::trace::{DeadBytes, Detail, Step, TraceOptions, Tracer};
use arclight_inspect::{Subject, UnknownClass};
use arclight_ir::{Form, Op, Strength};
use arclight_runtime::{Ending, Environment, Instrumentation};

use crate::{Build, ENTRY, Error, Mode, Program};

/// What was seen in one run, and how that run ended.
#[derive(Clone, Debug)]
pub struct Observed<T> {
    /// What was seen, up to the end or the trap.
    pub report: T,
    /// How the run ended.
    pub ending: Ending<Trap>,
}

/// Which reachable objects [`Build::leaks`] also explains.
#[derive(Clone, Debug, Default)]
pub enum Survivors {
    /// None.
    #[default]
    None,
    /// Every class instance.
    All,
    /// One class or object.
    Only(Subject),
    /// These classes or objects, which are a finding if they are alive for any reason.
    ExpectedFreed(Vec<Subject>),
}

impl Build {
    /// Only a program that counts by hand can use a freed object, so only such a one pays for a checked run.
    pub(crate) fn guards(&self) -> Instrumentation {
        let checked = self.module().functions.values().any(|function| {
            let is_unmanaged =
                |&value: &_| function.ty(value).reference().is_some_and(|ty| ty.strength == Strength::Unmanaged);
            function.body().any(|(_, data)| data.op == Op::ManualRelease || data.results.iter().any(is_unmanaged))
        });
        Instrumentation { checked, ..Instrumentation::default() }
    }

    /// Runs the program, and finds what is allocated but unreachable at the end. Explanations are best for a
    /// [naive](Mode::Naive) build, whose closures and stores are still where the source has them.
    pub fn leaks(&self, survivors: &Survivors, environment: Environment<'_>) -> Result<Observed<Leaks>, Error> {
        let executable = self.compile(Instrumentation { snapshot: true, ..self.guards() })?;
        let (outcome, lines) = (executable.run(ENTRY, &[], environment)?, self.lines());
        let heap = FinalHeap::new(&executable, &outcome, &lines);
        let report = match survivors {
            Survivors::None => heap.leaks(),
            Survivors::All => heap.leaks_and_survivors(None)?,
            Survivors::Only(subject) => heap.leaks_and_survivors(Some(subject))?,
            Survivors::ExpectedFreed(subjects) => heap.leaks_expecting_freed(subjects)?,
        };
        Ok(Observed { report, ending: outcome.ending })
    }

    /// Runs the program, and gives each step to `sink` as it happens. The steps hold the program's output too.
    /// If `sink` breaks, the run is cancelled.
    pub fn trace(
        &self,
        options: TraceOptions,
        environment: Environment<'_>,
        sink: impl FnMut(Step) -> ControlFlow<()> + Send,
    ) -> Result<Observed<Option<DeadBytes>>, Error> {
        let executable = self.compile(Instrumentation { events: true, ..self.guards() })?;
        let mut tracer = Tracer::new(&executable, options, sink)?;
        let ending = executable.run(ENTRY, &[], environment.observed_by(&mut tracer))?.ending;
        Ok(Observed { report: tracer.finish(), ending })
    }
}

impl Program {
    /// The simplest [`Detail`] in which a build can be traced. Textbook counts need every variable to be in memory.
    pub fn plainest_detail(&self, mode: Mode) -> Detail {
        if mode == Mode::Naive && self.module().form == Form::Uncounted { Detail::Textbook } else { Detail::Net }
    }
}

impl From<UnknownClass> for Error {
    fn from(error: UnknownClass) -> Self {
        Self::Unknown(error.to_string())
    }
}
