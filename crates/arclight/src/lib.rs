//! Arclight runs a subset of Swift with as little reference counting as it can prove safe, and shows what is left.
//!
//! [`run`] goes from source text to output. Errors in the program and traps are values:
//!
//! ```
//! assert_eq!(arclight::run(r#"print("six times seven is", 6 * 7)"#)?, "six times seven is 42\n");
//!
//! let error = arclight::run("let primes = [2, 3]\nprint(primes[2])").unwrap_err();
//! assert!(error.to_string().starts_with("trap[index]"));
//!
//! let error = arclight::run("let x: Int = true").unwrap_err();
//! assert!(error.to_string().contains("main.swift:1:14"));
//! # Ok::<(), arclight::Error>(())
//! ```
//!
//! For more, make a [`Program`] of a [`Source`] or a [`Project`]. It can [`compare`](Program::compare) its naive and optimised counts,
//! [`explain`](Program::explain) them and [`dump`](Program::dump) its IR, or become a [`Build`] that runs in an
//! [`Environment`] of your choice.
//!
//! ```
//! use arclight::{Program, Source, Trial};
//!
//! let source = "
//!     final class Node { var next: Node? }
//!     func length(_ node: Node?) -> Int { node == nil ? 0 : 1 + length(node!.next) }
//!     let head = Node()
//!     head.next = Node()
//!     print(length(head))";
//! let program = Program::new(Source::new("list.swift", source))?;
//! let counts = program.compare(&mut Trial::default())?.report;
//! assert!(counts.same_output);
//! assert!(counts.optimized.totals.increments < counts.naive.totals.increments);
//! # Ok::<(), arclight::Error>(())
//! ```
//!
//! Only [`Project::open`] and [linking](Build::link) use files. The library holds no global state: each run owns its code and heap, and gives
//! both back.

#![warn(missing_docs)]

mod audit;
mod ci;
mod dump;
mod error;
mod measure;
mod memory;
mod native;
mod program;
mod project;
mod report;
mod source;
mod testing;
mod trial;

pub use arclight_arc::Options as PassOptions;
pub use arclight_codegen::{Executable, Object, Trap, Trust};
pub use arclight_inspect as inspect;
pub use arclight_inspect::{Palette, Selection};
pub use arclight_ir as ir;
pub use arclight_link::{Error as LinkError, Linker};
pub use arclight_opt::passes;
pub use arclight_runtime::{Ending, Environment, Instrumentation, Outcome, Scheduling, TrapKind};
pub use arclight_syntax::{Diagnostic, Severity};
pub use audit::Audit;
pub use ci::CiReport;
pub use dump::{DumpOptions, Stage};
pub use error::{Diagnostics, Error, LocatedTrap};
pub use measure::Measured;
pub use memory::{Observed, Survivors};
pub use native::runtime_library;
pub use program::{Build, ENTRY, Mode, Program, Timings};
pub use project::{OpenError, Project, Targets};
pub use source::{Language, Source};
pub use testing::{Filter, TestOptions, TestSuite};
pub use trial::Trial;

/// Compiles and runs Swift source with no input and no arguments, and gives what it printed.
pub fn run(source: &str) -> Result<String, Error> {
    let build = Program::new(Source::new("main.swift", source))?.build(Mode::Optimized, &PassOptions::default());
    let mut output = Vec::new();
    let outcome = build.run(Instrumentation::default(), Environment::new(&mut output))?;
    build.output_unless_trapped(outcome.ending, &output)
}
