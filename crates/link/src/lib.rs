//! Links an object file of `arclight-codegen` with the runtime library, by way of the system's C compiler.
//!
//! The runtime library for this machine is part of this crate. For another machine it is built when first needed.

#![warn(missing_docs)]

mod runtime;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

pub use runtime::runtime_library;
use target_lexicon::{Architecture, HOST, OperatingSystem, Triple};

/// Why there is no executable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot run the linker `{program}`: {cause}\ninstall it, or name another C compiler with `--linker`")]
    NoLinker { program: String, cause: io::Error },
    #[error("no linker for {0} is known on this machine; name a C compiler for it with `--linker`")]
    UnknownLinker(String),
    #[error("the linker failed:\n{0}")]
    Linker(String),
    #[error(
        "cannot build the runtime library for {target}: {cause}\nthat takes Cargo, `rustup target add {target}` and a C \
         compiler for that machine; or pass `--runtime` what `arclight runtime` writes on such a machine"
    )]
    NoRuntime { target: String, cause: String },
    #[error("cannot use a temporary folder for linking: {0}")]
    Scratch(#[from] io::Error),
}

/// How to link. The default needs only `cc`, for an executable that runs on this machine.
#[derive(Clone, Debug, Default)]
pub struct Linker {
    /// The C compiler that drives the linker. For Linux on another processor the default is like `aarch64-linux-gnu-gcc`.
    pub program: Option<PathBuf>,
    /// A file to use in place of [`runtime_library`].
    pub runtime: Option<PathBuf>,
    /// More for that compiler: C files, objects, libraries and options.
    pub arguments: Vec<OsString>,
}

impl Linker {
    /// The contents of an executable for `target`, given those of an object file.
    pub fn link(&self, object: &[u8], target: &Triple) -> Result<Vec<u8>, Error> {
        let mut command = self.command(target)?;
        let scratch = tempfile::tempdir()?;
        let [input, library, output] = ["program.o", "libarclight.a", "program"].map(|name| scratch.path().join(name));
        fs::write(&input, object)?;
        if self.runtime.is_none() {
            fs::write(&library, runtime_library(target)?)?;
        }
        command.arg(input).args(&self.arguments).arg(self.runtime.as_ref().unwrap_or(&library));
        command.args(system_options(target)).arg("-o").arg(&output);
        let program = command.get_program().display().to_string();
        run(&mut command).map_err(|cause| Error::NoLinker { program, cause })?.map_err(Error::Linker)?;
        Ok(fs::read(output)?)
    }

    fn command(&self, target: &Triple) -> Result<Command, Error> {
        let (program, options): (PathBuf, &[&str]) = match &self.program {
            Some(program) => (program.clone(), &[]),
            None if is_host(target) => ("cc".into(), &[]),
            None if is_linux(target) => {
                (format!("{}-linux-{}-gcc", target.architecture, target.environment).into(), &[])
            }
            None if is_linux(&HOST) => return Err(Error::UnknownLinker(target.to_string())),
            None if target.architecture == Architecture::X86_64 => ("cc".into(), &["-arch", "x86_64"]),
            None => ("cc".into(), &["-arch", "arm64"]),
        };
        let mut command = Command::new(program);
        command.args(options);
        Ok(command)
    }
}

fn system_options(target: &Triple) -> &'static [&'static str] {
    match is_linux(target) {
        // One shared library fewer to load is a good part of a short program's time.
        true => &["-Wl,--gc-sections,--as-needed", "-static-libgcc", "-lm", "-lpthread", "-ldl"],
        false => &["-Wl,-dead_strip"],
    }
}

fn is_linux(target: &Triple) -> bool {
    target.operating_system == OperatingSystem::Linux
}

fn is_host(target: &Triple) -> bool {
    let kind = |triple: &Triple| (triple.architecture, is_linux(triple), triple.environment);
    kind(target) == kind(&HOST)
}

/// Fails if the tool cannot start. Within that is its own verdict, with what it said if it failed.
fn run(command: &mut Command) -> io::Result<Result<(), String>> {
    let output = command.stdin(Stdio::null()).output()?;
    let said = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
    Ok(if output.status.success() { Ok(()) } else { Err(said) })
}
