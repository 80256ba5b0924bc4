//! Runs a test program as a built executable.
//!
//! `ARCLIGHT_TEST_TARGET` builds it for another machine, and `ARCLIGHT_TEST_RUNNER` then names an emulator of that.

use std::env;
use std::fs::{self, File};
use std::process::{Command, Output};

use arclight::{Linker, Mode, PassOptions, Program};
use libtest_mimic::Failed;

use crate::case::Case;

const TRAPPED: i32 = 4;

/// It prints what is expected, and ends as expected.
pub fn runs(case: &Case) -> Result<(), Failed> {
    let target = env::var("ARCLIGHT_TEST_TARGET").ok();
    let mut project = case.source()?;
    target.iter().try_for_each(|target| project.set_target(target))?;
    let build = Program::new(project)?.build(Mode::Optimized, &PassOptions { verify: false, ..PassOptions::default() });

    let folder = tempfile::tempdir()?;
    let [draft, path, input] = ["draft", "program", "input"].map(|name| folder.path().join(name));
    fs::write(&draft, build.link(target.as_deref(), &Linker::default())?)?;
    // A file that this process wrote could not run while another test's new child still had it open.
    Command::new("install").arg(&draft).arg(&path).status()?;
    fs::write(&input, case.expected("in").unwrap_or_default())?;
    let mut words = env::var_os("ARCLIGHT_TEST_RUNNER").into_iter().chain([path.clone().into()]);
    let mut command = Command::new(words.next().expect("a program"));
    command.args(words).args(&case.trial()?.arguments[1..]).stdin(File::open(input)?);
    let Output { status, stdout, stderr } = command.output()?;

    let said = String::from_utf8_lossy(&stderr);
    let ends_well = match case.expected("trap") {
        Some(kind) => status.code() == Some(TRAPPED) && said.contains(&format!("trap[{}]", kind.trim())),
        None => status.success(),
    };
    if ends_well { case.expect_output(&stdout) } else { Err(format!("unexpected ending: {status}\n{said}").into()) }
}
