//! Mutates `.air` so that it often stays valid, and runs it. The test suite uses this file too.

use std::time::Duration;

use arclight_arc::Options;
use arclight_runtime::{Ending, Environment, Externs, Instrumentation, Scheduling, TrapKind};
use fastrand::Rng;

/// Words that can stand for one another.
const ALIKE: &[&[&str]] = &[
    &["0", "1", "-1", "2", "8", "15", "16", "4096", "-9223372036854775808", "9223372036854775807"],
    &["init", "assign"],
    &["add", "sub", "sdiv", "urem", "shl"],
    &["strong_retain", "strong_release", "manual_release", "manual_retain"],
    &["weak_retain", "weak_release"],
    &["unowned_retain", "unowned_release"],
    &["alloc_ref", "static_ref", "alloc_ref [stack]"],
    &["load", "load [take]"],
    &["ref_element_addr", "ref_element_addr [immutable]"],
    &["eq", "ne", "slt", "ult"],
    &["true", "false"],
];

/// Makes one of a front end's mistakes: drops, repeats or moves a line, or writes a word for another of its kind.
pub fn mutate(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let in_braces =
        (0..lines.len()).filter(|&index| lines[index].starts_with(' ') && !lines[index].trim().starts_with("//"));
    let Some(index) = random.choice(in_braces.collect::<Vec<_>>()) else { return text.to_owned() };
    match random.u8(..8) {
        0 | 1 => _ = lines.remove(index),
        2 => lines.insert(index, lines[index].clone()),
        3 => lines.swap(index, index.saturating_sub(random.usize(1..4))),
        _ => {
            let nearby = lines[index.saturating_sub(20)..index].join(" ");
            let line = &lines[index];
            let operands = &line
                [line.find('=').unwrap_or(0)..line.find(" at ").unwrap_or(line.len()).max(line.find('=').unwrap_or(0))];
            let change = |word: &'_ str| {
                let others: Vec<_> = match word.chars().next()? {
                    '%' | 'b' if word.starts_with('%') || word.starts_with("bb") => {
                        words(&nearby).filter(|other| other.chars().next() == word.chars().next()).collect()
                    }
                    sigil @ ('$' | '#' | '@') => words(text).filter(|other| other.starts_with(sigil)).collect(),
                    _ => ALIKE.iter().find(|alike| alike.contains(&word))?.to_vec(),
                };
                Some((word.as_ptr().addr() - line.as_ptr().addr(), word.len(), random.choice(others)?.to_owned()))
            };
            let changes: Vec<_> = words(operands).filter_map(change).collect();
            if let Some((start, length, other)) = random.choice(changes) {
                lines[index].replace_range(start..start + length, &other);
            }
        }
    }
    lines.join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\n', ',', '(', ')', '[', ']', ':', '?']).filter(|word| !word.is_empty())
}

/// Runs text that passes `check` with guards, in both modes. Gives the kind of each trap, or nothing if it did not run.
/// Whatever the text, this returns.
pub fn run(text: &str) -> Option<Vec<TrapKind>> {
    let module = arclight_ir::parse(text).ok()?;
    // A mutated path could name any file.
    if module.externs.values().any(|external| external.name.starts_with("file_")) {
        return None;
    }
    let (mut traps, externs) = (Vec::new(), Externs::standard());
    for count in [arclight_arc::count_naively, arclight_opt::optimize] {
        let mut module = module.clone();
        let was_lowered = module.form == arclight_ir::Form::Lowered;
        count(&mut module, &Options { verify: false, ..Options::default() });
        let executable = match arclight_codegen::compile(&module, &externs, Instrumentation::default()) {
            Err(error @ (arclight_codegen::Error::Invalid(_) | arclight_codegen::Error::Backend { .. })) => {
                panic!("{error}")
            }
            compiled => compiled.ok()?,
        };
        let mut output = std::io::sink();
        let environment = Environment {
            seed: 0,
            scheduling: Scheduling::Seeded,
            max_heap: Some(16 << 20),
            time_limit: Some(Duration::from_millis(200)),
            ..Environment::new(&mut output)
        };
        if let Ending::Trapped(trap) = executable.run("main", &[], environment).ok()?.ending {
            traps.push(trap.kind);
        }
        if was_lowered {
            break;
        }
    }
    Some(traps)
}
