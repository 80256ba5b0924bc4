//! Checks at run time that two builds of a program let their objects die alike. It knows nothing of the optimiser.
//!
//! 1. [`plant_probes`] adds calls to a module wherever the language could observe a death. It runs before any pass, so
//!    the probes go wherever the code goes.
//! 2. The caller builds the module twice: a *reference* with naive counting, and an optimised *candidate*.
//! 3. [`run`] runs both at once. The reference reads the input and sends each observation down a bounded channel. The
//!    candidate writes the output, and traps at its first observation that differs.
//!
//! Both runs are checked, have one seed, and let their threads take turns in the order that follows from it.

#![warn(missing_docs)]

mod candidate;
mod observation;
mod probes;
mod reference;
mod variables;
mod verdict;
mod witness;

use std::io::BufReader;
use std::sync::Arc;

use arclight_codegen::{Error, Executable, Trap, Trust};
use arclight_ir::Module;
use arclight_runtime::{Environment, Externs, Instrumentation, Outcome, Scheduling};
use parking_lot::Mutex;
pub use probes::plant_probes;

use crate::candidate::{CheckedOutput, Checker, ReplayedInput};
use crate::reference::{RecordedInput, RecordedOutput, Recorder};
use crate::verdict::Finished;

/// How many batches of observations the reference may be ahead.
const LEAD: usize = 16;
/// How much freed memory each run watches for misuse. A bound lets it audit a long run.
const QUARANTINE: usize = 16 << 20;

/// Runs the export `entry` of two lowered modules that have probes, and gives the candidate's outcome. If they differ,
/// its ending is a trap of the kind [`Audit`](arclight_runtime::TrapKind::Audit).
///
/// The environment's scheduling, quarantine and observer are not used.
pub fn run(
    reference: &Module,
    candidate: &Module,
    entry: &str,
    trust: Trust,
    environment: Environment<'_>,
) -> Result<Outcome<Trap>, Error> {
    let Environment { output, eager_output, input, arguments, seed, max_heap, .. } = environment;
    let (sender, receiver) = std::sync::mpsc::sync_channel(LEAD);
    let recorder = Arc::new(Mutex::new(Recorder::new(sender, eager_output)));
    let checker = Arc::new(Mutex::new(Checker::new(receiver)));
    let (mut recording, mut checking) = (witness::externs(reference, &recorder), witness::externs(candidate, &checker));
    recording.share_files_with(&mut checking);
    let (reference, candidate) = (compile(reference, &recording, trust)?, compile(candidate, &checking, trust)?);
    let start = |executable: &Executable<'_>, streams: Environment<'_>| {
        let (arguments, scheduling, quarantine) = (arguments.clone(), Scheduling::Seeded, Some(QUARANTINE));
        executable.run(
            entry,
            &[],
            Environment { eager_output: true, arguments, seed, scheduling, max_heap, quarantine, ..streams },
        )
    };

    let (expected, found) = std::thread::scope(|scope| {
        let recording = std::thread::Builder::new().spawn_scoped(scope, || {
            let mut input = BufReader::new(RecordedInput { recorder: &recorder, source: input });
            let mut output = RecordedOutput(&recorder);
            let outcome = start(&reference, Environment { input: Some(&mut input), ..Environment::new(&mut output) });
            recorder.lock().finish();
            outcome
        });
        let recording = recording.map_err(|error| Error::NoThread(error.to_string()))?;
        let output = CheckedOutput::new(&checker, output, eager_output);
        let (mut input, mut writer) = (BufReader::new(ReplayedInput(&output)), &output);
        let outcome = start(&candidate, Environment { input: Some(&mut input), ..Environment::new(&mut writer) });
        let outcome = outcome.map(|outcome| output.finish(outcome));
        checker.lock().finish();
        Ok((recording.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), outcome))
    })?;
    let mismatch = checker.lock().mismatch.take();
    let reference = Finished { executable: &reference, outcome: expected? };
    Ok(verdict::judge(&reference, Finished { executable: &candidate, outcome: found? }, mismatch))
}

fn compile<'m>(module: &'m Module, externs: &Externs, trust: Trust) -> Result<Executable<'m>, Error> {
    let instrumentation = Instrumentation { checked: true, counts: true, ..Instrumentation::default() };
    arclight_codegen::compile_with(module, externs, instrumentation, trust)
}
