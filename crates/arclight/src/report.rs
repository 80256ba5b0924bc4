//! Runs a program in every way that the report page shows.

use std::io;
use std::ops::ControlFlow;

use arclight_inspect::leaks::{FinalHeap, Leaks};
use arclight_inspect::report::{Report, Timeline};
use arclight_inspect::trace::{TraceOptions, Tracer};
use arclight_inspect::{Explanation, Owners};
use arclight_runtime::{Ending, Instrumentation, Observer};

use crate::measure::Sample;
use crate::{Build, ENTRY, Error, LocatedTrap, Measured, Mode, PassOptions, Program, Trial};

/// A traced run is slow, so one that has sent this many events is cut short, however few steps they made.
const MAX_EVENTS: usize = 5_000_000;

impl Program {
    /// One self-contained HTML page: the memory graph step by step, the IR of both modes, their counts, and the leaks.
    pub fn report(&self, trial: &mut Trial<'_>) -> Result<Measured<String>, Error> {
        let options = PassOptions { remarks: true, ..trial.passes.clone() };
        let [naive, optimized] = [Mode::Naive, Mode::Optimized].map(|mode| self.clone().build(mode, &options));
        let (naive_run, optimized_run) = (Sample::take(&naive, trial)?, Sample::take(&optimized, trial)?);
        let (timeline, leaks, recorded_trap) = self.record(&naive, trial)?;
        let comparison = self.comparison(&naive_run, &optimized_run, trial)?;
        let explanation = Explanation::new(&naive_run.profile, &optimized_run.profile, &Owners::new(self.module()));
        let trap = recorded_trap.or(naive_run.trap).or(optimized_run.trap);
        let report = Report {
            file: self.name(),
            source: &self.lines(),
            naive: naive.module(),
            optimized: optimized.module(),
            comparison: &comparison,
            explanation: &explanation,
            timeline: &timeline,
            leaks: &leaks,
            trap: trap.as_ref().map(|located| &located.trap),
        };
        Ok(Measured { report: report.to_html(), trap })
    }

    /// Traces the start of a run, and finds the leaks at its end. If the trace is cut short, that takes a second run.
    fn record(&self, naive: &Build, trial: &mut Trial<'_>) -> Result<(Timeline, Leaks, Option<LocatedTrap>), Error> {
        let with_snapshot = Instrumentation { snapshot: true, ..naive.guards() };
        let traced = naive.compile(Instrumentation { events: true, ..with_snapshot })?;
        let (mut timeline, mut budget) = (Timeline::default(), 0..MAX_EVENTS);
        let options = TraceOptions {
            detail: self.plainest_detail(Mode::Naive),
            pauses_at_deaths: true,
            ..TraceOptions::default()
        };
        let mut tracer = Tracer::new(&traced, options, |step| timeline.record(&step))?;
        let mut observer = |event| budget.next().map_or(ControlFlow::Break(()), |_| tracer.observe(event));
        let outcome = traced.run(ENTRY, &[], trial.environment(&mut io::sink()).observed_by(&mut observer))?;
        tracer.finish();

        let untraced;
        let (executable, outcome) = if outcome.ending == Ending::Cancelled {
            timeline.cut_short();
            untraced = naive.compile(with_snapshot)?;
            (&untraced, untraced.run(ENTRY, &[], trial.environment(&mut io::sink()))?)
        } else {
            (&traced, outcome)
        };
        let lines = self.lines();
        let heap = FinalHeap::new(executable, &outcome, &lines);
        timeline.finish(&heap);
        let leaks = heap.leaks_and_survivors(None)?;
        let Ending::Trapped(trap) = outcome.ending else { return Ok((timeline, leaks, None)) };
        Ok((timeline, leaks, Some(naive.locate(trap))))
    }
}
