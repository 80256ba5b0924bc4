//! What Arclight makes of one program.

use std::panic::catch_unwind;

use arclight::{Ending, Environment, PassOptions, Program, Source, TrapKind};
use serde::{Deserialize, Serialize};

/// A program that doubles an array in a loop ends soon.
const MAX_HEAP: usize = 16 << 20;

/// What a program did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    pub output: String,
    /// The kind of trap that ended it.
    pub trap: Option<String>,
}

/// Something that must not happen to a generated program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

/// Shrinking keeps the kind of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    /// The front end or the generator is wrong.
    Rejected,
    /// The compiler stopped with an error of its own.
    Internal,
    /// The two modes differ.
    Audit,
    /// Both modes touch freed memory, or wait for good.
    Unsound,
    Crashed,
    Hung,
    RejectedBySwiftc,
    DiffersFromSwiftc,
}

impl FaultKind {
    pub fn with(self, detail: impl ToString) -> Fault {
        Fault { kind: self, detail: detail.to_string() }
    }
}

/// Runs a program under the audit. The seed chooses the order of its threads.
pub fn audit(source: &str, seed: u64, passes: &PassOptions) -> Result<Behaviour, Fault> {
    let outcome = catch_unwind(|| {
        let (audit, mut output) = (read(source)?.audit(passes), Vec::new());
        let environment = Environment { seed, max_heap: Some(MAX_HEAP), ..Environment::new(&mut output) };
        let trap = match audit.run(environment).map_err(|error| FaultKind::Internal.with(error))?.ending {
            Ending::Trapped(trap) => match trap.kind {
                TrapKind::Audit => return Err(FaultKind::Audit.with(audit.optimized().locate(trap))),
                TrapKind::UseAfterFree | TrapKind::Deadlock => return Err(FaultKind::Unsound.with(trap)),
                kind => Some(kind.to_string()),
            },
            _ => None,
        };
        Ok(Behaviour { output: String::from_utf8_lossy(&output).into(), trap })
    });
    outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(FaultKind::Internal.with(text.unwrap_or("a panic")))
    })
}

/// Those of `passes` without which the audited build of a program comes out differently.
pub fn effective_passes(source: &str, passes: &[&'static str]) -> Result<Vec<&'static str>, Fault> {
    let program = read(source)?;
    let without = |pass: Option<&str>| {
        let disabled = pass.map(String::from).into_iter().collect();
        let options = PassOptions { verify: false, disabled, ..PassOptions::default() };
        program.clone().audit(&options).optimized().module().to_string()
    };
    let whole = without(None);
    Ok(passes.iter().copied().filter(|&pass| without(Some(pass)) != whole).collect())
}

fn read(source: &str) -> Result<Program, Fault> {
    Program::new(Source::new("main.swift", source)).map_err(|errors| FaultKind::Rejected.with(errors))
}
