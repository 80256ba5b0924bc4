//! Runs generated programs in both modes, checked and with the verifier on, and shrinks any that differ.
//!
//! `ARCLIGHT_SEEDS=0..50000 cargo test --release --test generated` runs more of them. With `ARCLIGHT_SWIFTC=1` each must
//! also print what `swiftc -Onone` does. A shrunk program belongs in `tests/programs/optimizer`.

mod generator;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::catch_unwind;
use std::process::Command;

use arclight::ir::{ClassId, ClassKind, Name};
use arclight::{Ending, Environment, Instrumentation, Mode, PassOptions, Program, Source, TrapKind};
use libtest_mimic::{Arguments, Failed, Trial};

const QUICK_SEEDS: Range<u64> = 0..60;
const SEEDS_PER_TEST: usize = 10;

fn main() {
    let seeds = std::env::var("ARCLIGHT_SEEDS").map_or(QUICK_SEEDS, |range| {
        let bounds = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        bounds.expect("ARCLIGHT_SEEDS is a range such as 0..1000")
    });
    let trials = seeds.clone().step_by(SEEDS_PER_TEST).map(|first| {
        let batch = first..seeds.end.min(first + SEEDS_PER_TEST as u64);
        Trial::test(format!("seeds {batch:?}"), move || batch.into_iter().try_for_each(check_seed))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check_seed(seed: u64) -> Result<(), Failed> {
    let source = generator::generate(seed);
    Program::new(Source::new("main.swift", &source)).map_err(|errors| format!("seed {seed} is rejected:\n{errors}"))?;
    if let Some(difference) = difference(&source) {
        let shrunk = generator::shrink(&source, |smaller| self::difference(smaller).is_some());
        return Err(format!("seed {seed}: {}\n{shrunk}", self::difference(&shrunk).unwrap_or(difference)).into());
    }
    if std::env::var_os("ARCLIGHT_SWIFTC").is_some() {
        check_against_swiftc(seed, &source)?;
    }
    Ok(())
}

/// All that a program can be seen to do.
#[derive(Debug, PartialEq)]
struct Behaviour {
    output: String,
    trap: Option<TrapKind>,
    /// The class instances that are alive at a normal end.
    survivors: BTreeMap<Name, u64>,
}

/// How the two modes differ on a program, if it compiles and they do. Touching freed memory counts even if both do it.
fn difference(source: &str) -> Option<String> {
    let both = catch_unwind(|| {
        let program = Program::new(Source::new("main.swift", source)).ok()?;
        Some([Mode::Naive, Mode::Optimized].map(|mode| observe(program.clone(), mode)))
    });
    let Ok(both) = both else { return Some("the compiler panicked".into()) };
    let [naive, optimized] = both?;
    (naive != optimized || naive.trap == Some(TrapKind::UseAfterFree))
        .then(|| format!("naive {naive:?}\noptimized {optimized:?}"))
}

fn observe(program: Program, mode: Mode) -> Behaviour {
    let build = program.build(mode, &PassOptions { verify: true, ..PassOptions::default() });
    let mut output = Vec::new();
    let checked = Instrumentation { checked: true, counts: true, ..Instrumentation::default() };
    let outcome = build.run(checked, Environment::new(&mut output)).expect("the program compiles");
    let trap = if let Ending::Trapped(trap) = outcome.ending { Some(trap.kind) } else { None };
    let live = outcome.counts.into_iter().flat_map(|counts| counts.live_at_exit).filter(|_| trap.is_none());
    let classes = live.map(|live| (&build.module().classes[ClassId::from_u32(live.class)], live.objects));
    let survivors = classes
        .filter(|(class, _)| class.kind == ClassKind::Instance)
        .map(|(class, count)| (class.name.clone(), count));
    Behaviour { output: String::from_utf8_lossy(&output).into(), trap, survivors: survivors.collect() }
}

fn check_against_swiftc(seed: u64, source: &str) -> Result<(), Failed> {
    let binary = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed{seed}"));
    let file = binary.with_extension("swift");
    std::fs::write(&file, source)?;
    let compiled = Command::new("swiftc")
        .args(["-Onone", "-suppress-warnings", "-module-name", "main", "-o"])
        .args([&binary, &file])
        .output()?;
    if !compiled.status.success() {
        return Err(format!("swiftc rejects {}:\n{}", file.display(), String::from_utf8_lossy(&compiled.stderr)).into());
    }
    // Unbuffered, since a trap would lose the end of the output.
    let theirs = Command::new("stdbuf").arg("-o0").arg(&binary).env("SWIFT_BACKTRACE", "enable=no").output()?;
    let ours = observe(Program::new(Source::new("main.swift", source))?, Mode::Optimized);
    if ours.output.as_bytes() != theirs.stdout || ours.trap.is_none() != theirs.status.success() {
        return Err(format!("{} behaves differently under swiftc", file.display()).into());
    }
    Ok([binary, file].into_iter().try_for_each(std::fs::remove_file)?)
}
