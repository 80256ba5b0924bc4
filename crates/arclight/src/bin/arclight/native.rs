//! The commands that write machine code to a file: `build` and `runtime`.

use std::ffi::OsString;
use std::path::PathBuf;

use arclight::Linker;
use clap::{Args, ValueEnum, ValueHint};

use crate::args::{Arc, Input, Passes, parse_target};
use crate::destination::{Destination, Permission};
use crate::progress::with_progress;
use crate::{Failure, Status, commands};

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    product: Product,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// How to count references
    #[arg(long, value_enum, default_value_t)]
    arc: Arc,
    /// Also give the linker this C file, object, library or option; may be repeated
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    link: Vec<OsString>,
    /// The C compiler that links [default: cc, or for another processor one like aarch64-linux-gnu-gcc]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    linker: Option<PathBuf>,
    /// Link with this runtime library, as `arclight runtime` writes it
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    #[command(flatten)]
    passes: Passes,
}

/// A file of machine code.
#[derive(Args)]
#[group(id = "machine_code")]
pub struct Product {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The machine that it is for, such as aarch64-unknown-linux-gnu [default: this one]
    #[arg(long, value_name = "TRIPLE", value_parser = parse_target)]
    target: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Emit {
    /// An executable
    #[default]
    Exe,
    /// An object file, to be linked with the runtime library
    Obj,
}

pub fn build(args: Build) -> Result<Status, Failure> {
    let Build { input, product: Product { output, target }, emit, arc, link, linker, runtime, passes } = args;
    let target = target.as_deref();
    let program = commands::load_for(&input, target)?;
    let inputs: Vec<_> = input.paths.iter().cloned().chain(link.iter().map(PathBuf::from)).collect();
    let destination = Destination::open(&output, &inputs, program.sources())?;
    let build = program.build(arc.into(), &passes.options());
    let mut timings = build.timings().clone();
    match emit {
        Emit::Obj => {
            let object = timings.measure("codegen", || build.object(target))?;
            destination.write_bytes(&object.bytes, Permission::Data)?;
        }
        Emit::Exe => {
            // The linker would only say that C's start-up code misses it.
            if link.is_empty() && build.module().export(arclight::ENTRY).is_none() {
                return Err(Failure::NoMain(build.source().name().to_owned()));
            }
            let linker = Linker { program: linker, runtime, arguments: link };
            let bytes = timings.measure("link", || with_progress("linking", || build.link(target, &linker)))?;
            destination.write_bytes(&bytes, Permission::Executable)?;
        }
    }
    commands::report_timings(&input, &timings);
    Ok(Status::Success)
}

pub fn runtime(Product { output, target }: Product) -> Result<Status, Failure> {
    let destination = Destination::open(&output, &[], &[])?;
    let library = with_progress("building the runtime", || arclight::runtime_library(target.as_deref()))?;
    destination.write_bytes(&library, Permission::Data)?;
    Ok(Status::Success)
}
