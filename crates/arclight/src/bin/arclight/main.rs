//! The `arclight` command: arguments and files in, text and an exit code out.

mod args;
mod commands;
mod console;
mod destination;
mod memory;
mod memory_args;
mod native;
mod progress;
mod swiftc;
mod testing;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::ErrorKind;
use std::panic::PanicHookInfo;
use std::process::ExitCode;

use arclight::OpenError;
use arclight_runtime::limits;
use clap::Parser;

use crate::args::Cli;

#[global_allocator]
static ALLOCATOR: limits::Allocator = limits::Allocator;

/// How a command that did its job ends.
#[derive(Clone, Copy)]
enum Status {
    Success,
    /// The command found what it looks for: a leak, a failed test, or a difference between the modes.
    Finding,
    Trapped,
    /// The program called `exit`.
    Exited(i32),
}

/// Why a command could not do its job.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Library(#[from] arclight::Error),
    #[error(transparent)]
    Read(OpenError),
    #[error("{0} has nothing to run: it needs top-level code in a main.swift, or a @main type")]
    NoEntryPoint(String),
    #[error("{0} exports no `main`: give the C file that has one with `--link`, or use `--emit obj`")]
    NoMain(String),
    #[error(transparent)]
    Swiftc(#[from] swiftc::Error),
    #[error("cannot write {0}: {1}")]
    Save(String, std::io::Error),
    #[error("cannot write the output: {0}")]
    Write(#[from] std::io::Error),
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Invalid(error) => Self::Library(error),
            OpenError::Read(..) => Self::Read(error),
        }
    }
}

/// Ends the process at a panic on any thread, with the code that `sysexits.h` has for an internal error.
fn report_internal_error(panic: &PanicHookInfo) {
    let message = panic.payload_as_str().unwrap_or("a panic");
    let place = panic.location().map(|place| format!(", at {place}")).unwrap_or_default();
    let backtrace = Some(Backtrace::capture()).filter(|it| it.status() == BacktraceStatus::Captured);
    console::report(|palette| {
        let (bad, backtrace) = (palette.bad, backtrace.map(|it| it.to_string()).unwrap_or_default());
        format!(
            "{bad}internal error{bad:#}: {message}\nThis is a fault in Arclight{place}, and not in your program.\n{backtrace}"
        )
    });
    std::process::exit(70);
}

fn main() -> ExitCode {
    limits::save_address_space();
    std::panic::set_hook(Box::new(report_internal_error));
    ExitCode::from(match commands::execute(Cli::parse().command) {
        Ok(Status::Success) => 0,
        Ok(Status::Finding) => 3,
        Ok(Status::Trapped) => 4,
        Ok(Status::Exited(code)) => code as u8,
        Err(Failure::Write(error)) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(Failure::Library(arclight::Error::Rejected(diagnostics))) => {
            console::report(|palette| diagnostics.render(palette));
            1
        }
        // Only a package's manifest traps as an error, and that is an error in the input.
        Err(Failure::Library(arclight::Error::Trapped { trap, .. })) => {
            console::report(|palette| trap.render(palette));
            1
        }
        Err(failure) => {
            console::report(|palette| format!("{0}error{0:#}: {failure}\n", palette.bad));
            match failure {
                Failure::Library(arclight::Error::Backend(arclight_codegen::Error::NoThread(_))) => 71,
                Failure::Library(arclight::Error::Backend(_)) | Failure::NoEntryPoint(_) | Failure::NoMain(_) => 1,
                _ => 2,
            }
        }
    })
}
