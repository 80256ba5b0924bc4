//! Runs a program in both modes with its counting instrumented.

use arclight_inspect::{
    Comparison, Difference, Explanation, HolderSearch, Owners, PassEffect, Profile, Sharers, Verdict,
};
use arclight_runtime::{Ending, Instrumentation, TrapKind};

use crate::{Build, ENTRY, Error, LocatedTrap, Mode, PassOptions, Program, Trial, passes};

/// A report on some runs. A program that traps is measured up to the trap.
#[derive(Clone, Debug)]
pub struct Measured<T> {
    /// What was found.
    pub report: T,
    /// The trap that ended the optimised run, or else the naive one.
    pub trap: Option<LocatedTrap>,
}

/// One instrumented run.
pub(crate) struct Sample {
    pub profile: Profile,
    output: Vec<u8>,
    ending: String,
    pub trap: Option<LocatedTrap>,
}

impl Program {
    /// Runs the program in both modes, checks that they behave alike, and sums up their counts.
    pub fn compare(&self, trial: &mut Trial<'_>) -> Result<Measured<Comparison>, Error> {
        let options = trial.passes.clone();
        let naive = self.sample(Mode::Naive, &options, trial)?;
        // Remarks tell the library's inlined code from the user's.
        let optimized = self.sample(Mode::Optimized, &PassOptions { remarks: true, ..options }, trial)?;
        let report = self.comparison(&naive, &optimized, trial)?;
        Ok(Measured { report, trap: optimized.trap.or(naive.trap) })
    }

    /// Sets two runs side by side. If they differ, a third tells whether the program itself varies.
    pub(crate) fn comparison(
        &self,
        naive: &Sample,
        optimized: &Sample,
        trial: &mut Trial<'_>,
    ) -> Result<Comparison, Error> {
        let options = trial.passes.clone();
        let verdict = match naive.difference(optimized) {
            None => Verdict::Same,
            Some(at) if naive.is_exhausted() || optimized.is_exhausted() => Verdict::Exhausted(at),
            Some(at) if self.module().is_threaded() => Verdict::Scheduling(at),
            Some(at) if naive.difference(&self.sample(Mode::Naive, &options, trial)?).is_some() => {
                Verdict::Unrepeatable(at)
            }
            Some(at) => Verdict::Different(at),
        };
        Ok(Comparison::new(&naive.profile, &optimized.profile, &Owners::new(self.module()), verdict))
    }

    /// Runs the program twice for each pass: with the passes up to that one, and with all but that one.
    pub fn measure_passes(&self, trial: &mut Trial<'_>) -> Result<Vec<PassEffect>, Error> {
        let options = trial.passes.clone();
        let enabled: Vec<_> = passes().into_iter().filter(|pass| options.enables(pass)).collect();
        let mut without = |skipped: &[&str]| {
            let mut options = options.clone();
            options.disabled.extend(skipped.iter().map(|&pass| pass.to_owned()));
            self.sample(Mode::Optimized, &options, trial).map(|sample| sample.profile)
        };
        let effect = |(index, &pass)| {
            let so_far = without(&enabled[index + 1..])?;
            let increments_without = without(&[pass])?.increments();
            Ok(PassEffect {
                pass,
                increments: so_far.increments(),
                allocations: so_far.allocations(),
                increments_without,
            })
        };
        enabled.iter().enumerate().map(effect).collect()
    }

    /// Runs the program in both modes, and charges each retain and copy to a source line, with its reason.
    pub fn explain(&self, trial: &mut Trial<'_>) -> Result<Measured<Explanation>, Error> {
        let options = PassOptions { remarks: true, ..trial.passes.clone() };
        let naive_build = self.clone().build(Mode::Naive, &options);
        let naive = Sample::take(&naive_build, trial)?;
        let optimized = self.sample(Mode::Optimized, &options, trial)?;
        let mut report = Explanation::new(&naive.profile, &optimized.profile, &Owners::new(self.module()));
        report.advise(&naive_build.sharers(&report, trial)?, &self.lines());
        Ok(Measured { report, trap: optimized.trap.or(naive.trap) })
    }

    fn sample(&self, mode: Mode, options: &PassOptions, trial: &mut Trial<'_>) -> Result<Sample, Error> {
        Sample::take(&self.clone().build(mode, options), trial)
    }
}

impl Build {
    /// Runs a naive build once more, if it copies on write, for as long as it takes to see who shares the storage.
    fn sharers(&self, explanation: &Explanation, trial: &mut Trial<'_>) -> Result<Sharers, Error> {
        if explanation.copies_on_write().next().is_none() {
            return Ok(Sharers::default());
        }
        let executable = self.compile(Instrumentation { counts: true, events: true, ..Instrumentation::default() })?;
        let mut search = HolderSearch::new(&executable, explanation);
        executable.run(ENTRY, &[], trial.environment(&mut std::io::sink()).observed_by(&mut search))?;
        Ok(search.finish())
    }
}

impl Sample {
    pub fn take(build: &Build, trial: &mut Trial<'_>) -> Result<Self, Error> {
        let executable = build.compile(Instrumentation { counts: true, ..Instrumentation::default() })?;
        let mut output = Vec::new();
        let outcome = executable.run(ENTRY, &[], trial.environment(&mut output))?;
        let profile = Profile::new(build.module(), &outcome.counts.unwrap_or_default(), |site| executable.locate(site));
        let (ending, trap) = match outcome.ending {
            Ending::Trapped(trap) => (format!("trap[{}]", trap.kind), Some(build.locate(trap))),
            Ending::Exited(code) => (format!("exit({code})"), None),
            _ => ("the end of the program".to_owned(), None),
        };
        Ok(Self { profile, output, ending, trap })
    }

    fn difference(&self, other: &Self) -> Option<Difference> {
        Difference::between((&self.output, &self.ending), (&other.output, &other.ending))
    }

    fn is_exhausted(&self) -> bool {
        self.trap.as_ref().is_some_and(|located| matches!(located.trap.kind, TrapKind::Stack | TrapKind::Memory))
    }
}
