//! The command line, run as a user runs it.

mod advice;
mod air;
mod build;
mod ci;
mod containers;
mod copies;
mod docs;
mod dump;
mod fixes;
mod input;
mod leaks;
mod limits;
mod measure;
mod packages;
mod projects;
mod report;
mod run;
mod swiftc;
mod testing;
mod trace;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What a command did.
#[derive(Debug)]
struct Done {
    code: i32,
    out: String,
    err: String,
}

impl Done {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    fn reports(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    /// It failed with exactly one error, which has this text and this position.
    #[track_caller]
    fn refuses(self, text: &str, position: &str) -> Self {
        assert_eq!(self.err.lines().filter(|line| line.starts_with("error")).count(), 1, "{}", self.err);
        self.exits(1).reports(text).reports(&format!("--> {position}"))
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).expect("JSON alone")
    }
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The command with these words as arguments, under the emulator if the tests themselves are.
fn command(arguments: &str) -> Command {
    let runner = format!("CARGO_TARGET_{}_UNKNOWN_LINUX_GNU_RUNNER", std::env::consts::ARCH.to_uppercase());
    let runner = std::env::var(runner).unwrap_or_default();
    let mut words =
        runner.split_whitespace().chain([env!("CARGO_BIN_EXE_arclight")]).chain(arguments.split_whitespace());
    let mut command = Command::new(words.next().expect("a program"));
    command.args(words).current_dir(workspace()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &str) -> Done {
    let mut child = command.spawn().unwrap();
    // A command that fails early may not read its input.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Done { code: output.status.code().unwrap_or_else(|| panic!("{}: {err}", output.status)), out, err }
}

/// Runs in the root of the workspace.
fn arclight(arguments: &str) -> Done {
    piped(arguments, "")
}

/// Runs with `input` on standard input.
fn piped(arguments: &str, input: &str) -> Done {
    finish(&mut command(arguments), input)
}

/// Runs in a fresh folder that holds one file, named by the second word of `arguments`.
fn with_file(arguments: &str, contents: impl AsRef<[u8]>, input: &str) -> Done {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(arguments.split(' ').nth(1).unwrap()), contents).unwrap();
    finish(command(arguments).current_dir(&folder), input)
}

/// Runs in a fresh folder that holds these files, each given by its path and its text.
fn with_files(arguments: &str, files: &[(&str, &str)]) -> Done {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    finish(command(arguments).current_dir(&folder), "")
}
