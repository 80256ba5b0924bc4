//! The `arclight` command: arguments and files in, text and an exit code out.

mod args;
mod commands;
mod console;
mod destination;
mod memory;
mod memory_args;
mod progress;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command that did its job ends.
#[derive(Clone, Copy)]
enum Status {
    Success,
    /// The command found what it looks for: a leak, or a difference between the modes.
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
    #[error("cannot read {0}: {1}")]
    Read(String, std::io::Error),
    #[error("cannot write {0}: {1}")]
    Save(String, std::io::Error),
    #[error("cannot write the output: {0}")]
    Write(#[from] std::io::Error),
}

fn main() -> ExitCode {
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
        Err(failure) => {
            console::report(|palette| format!("{0}error{0:#}: {failure}\n", palette.bad));
            if matches!(failure, Failure::Library(arclight::Error::Backend(_))) { 1 } else { 2 }
        }
    })
}
