//! Runs many programs as swiftc compiles them, with one call of it.
//!
//! Each program gets a file of its own, in which all that it declares is private. One executable holds them all, and
//! runs the one whose number it is given.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use arclight_generator::{Behaviour, Fault, FaultKind};

use crate::worker::{TIME_LIMIT, Verdict};

/// The most programs that one call compiles while shrinking. Those after the first that differs are wasted.
const CANDIDATES: usize = 8;
/// How many lines of output a difference quotes.
const MAX_SHOWN: usize = 200;

/// What each program does, or why swiftc rejects it.
pub fn run_all(sources: &[String]) -> io::Result<Vec<Verdict>> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    for (number, source) in sources.iter().enumerate() {
        fs::write(folder.join(file_name(number)), namespaced(source, number))?;
    }
    let mut rejections: Vec<Option<Fault>> = vec![None; sources.len()];
    loop {
        let accepted: Vec<_> = (0..sources.len()).filter(|&number| rejections[number].is_none()).collect();
        let Err(errors) = compile(folder, &accepted)? else { break };
        for &number in &accepted {
            let is_its_error =
                |line: &&str| line.contains(&format!("{}:", file_name(number))) && line.contains("error:");
            rejections[number] = errors.lines().find(is_its_error).map(|error| FaultKind::RejectedBySwiftc.with(error));
        }
        if accepted.iter().all(|&number| rejections[number].is_none()) {
            return run_halves(sources, &errors);
        }
    }
    let run = |(number, rejection): (usize, Option<Fault>)| match rejection {
        Some(fault) => Ok(Err(fault)),
        None => execute(folder, number).map(Ok),
    };
    rejections.into_iter().enumerate().map(run).collect()
}

/// Narrows down a failure of swiftc that names no program, such as its own crash.
fn run_halves(sources: &[String], errors: &str) -> io::Result<Vec<Verdict>> {
    if sources.len() <= 1 {
        return Ok(vec![Err(FaultKind::RejectedBySwiftc.with(errors)); sources.len()]);
    }
    let (front, back) = sources.split_at(sources.len() / 2);
    Ok([run_all(front)?, run_all(back)?].concat())
}

/// Gives Arclight's behaviour if swiftc's is the same. It cannot tell what kind of trap ended a program.
pub fn compare(ours: Behaviour, theirs: &Behaviour) -> Verdict {
    // Shrinking may make a program endless, and the two have different limits.
    let is_exhausted = matches!(ours.trap.as_deref(), Some("stack" | "memory"));
    if is_exhausted || ours.output == theirs.output && ours.trap.is_some() == theirs.trap.is_some() {
        return Ok(ours);
    }
    let show = |Behaviour { output, trap }: &Behaviour| {
        let ending = trap.as_ref().map(|trap| format!("and traps ({trap})"));
        output.lines().take(MAX_SHOWN).chain(ending.as_deref()).collect::<Vec<_>>().join(" ")
    };
    Err(FaultKind::DiffersFromSwiftc.with(format!(
        "the output or the ending differs\n  Arclight prints {}\n  swiftc prints   {}",
        show(&ours),
        show(theirs)
    )))
}

/// The first of the programs that Arclight can run and swiftc runs differently, and how.
pub fn first_difference(sources: &[String], ours: impl Iterator<Item = Option<Behaviour>>) -> Option<(usize, Fault)> {
    let mut runnable = ours.enumerate().filter_map(|(index, ours)| Some((index, ours?)));
    loop {
        let batch: Vec<_> = runnable.by_ref().take(CANDIDATES).collect();
        let texts: Vec<_> = batch.iter().map(|&(index, _)| sources[index].clone()).collect();
        let theirs = (!texts.is_empty()).then(|| run_all(&texts).ok())??;
        let differs = |((index, ours), theirs): ((_, _), Verdict)| Some((index, compare(ours, &theirs.ok()?).err()?));
        if let Some(found) = batch.into_iter().zip(theirs).find_map(differs) {
            return Some(found);
        }
    }
}

fn file_name(number: usize) -> String {
    format!("program{number}.swift")
}

/// Keeps every line where it is, for the sake of swiftc's errors.
fn namespaced(source: &str, number: usize) -> String {
    const DECLARATIONS: [&str; 11] = [
        "class ",
        "enum ",
        "final ",
        "func ",
        "indirect ",
        "let ",
        "protocol ",
        "struct ",
        "typealias ",
        "var ",
        "weak ",
    ];
    let line = |line: &str| match line.split_once(' ').filter(|_| line.starts_with('@')) {
        Some((attribute, function)) => format!("{attribute} private {function}\n"),
        None if line == "run()" => String::new(),
        None if DECLARATIONS.iter().any(|start| line.starts_with(start)) => format!("private {line}\n"),
        None => format!("{line}\n"),
    };
    let call = if source.lines().any(|line| line == "run()") { "run()" } else { "" };
    source.lines().map(line).collect::<String>() + &format!("func program{number}() {{ {call} }}\n")
}

/// The inner error is what swiftc reported.
fn compile(folder: &Path, numbers: &[usize]) -> io::Result<Result<(), String>> {
    let cases: String = numbers.iter().map(|number| format!("case \"{number}\": program{number}()\n")).collect();
    // Unbuffered, since a trap would lose the end of the output. The alarm ends a program that hangs.
    let setup = format!("import Glibc\nsetvbuf(stdout, nil, _IONBF, 0)\nalarm({})", TIME_LIMIT.as_secs());
    fs::write(
        folder.join("main.swift"),
        format!("{setup}\nswitch CommandLine.arguments[1] {{\n{cases}default: break\n}}\n"),
    )?;
    let compiled = Command::new("swiftc")
        .args(["-Onone", "-wmo", "-suppress-warnings", "-module-name", "main", "-o", "programs", "main.swift"])
        .args(numbers.iter().map(|&number| file_name(number)))
        .current_dir(folder)
        .output()
        .map_err(|error| io::Error::new(error.kind(), format!("cannot run swiftc: {error}")))?;
    Ok(if compiled.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&compiled.stderr).into()) })
}

fn execute(folder: &Path, number: usize) -> io::Result<Behaviour> {
    let ran =
        Command::new(folder.join("programs")).arg(number.to_string()).env("SWIFT_BACKTRACE", "enable=no").output()?;
    let trap = (!ran.status.success()).then(|| ran.status.to_string());
    Ok(Behaviour { output: String::from_utf8_lossy(&ran.stdout).into(), trap })
}
