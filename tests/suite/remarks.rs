//! What the remarks say of real programs: each name is in scope on its line, and each naive operation has one fate.
//!
//! `cargo test` takes one in three of the samples and one in eighty of the other programs. `ONE_IN=1` takes them all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arclight::{DumpOptions, Mode, PassOptions, Program, Source, Stage};
use arclight_ir::{Function, Module, Op};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let stride: usize = std::env::var("ONE_IN").map_or(80, |number| number.parse().expect("a number"));
    let trials = [
        ("samples", stride.min(3)),
        ("tests/conformance", stride),
        ("tests/programs", stride),
        ("tests/bench", stride),
    ]
    .map(|(folder, stride)| {
        let paths = walkdir::WalkDir::new(root.join(folder)).sort_by_file_name().into_iter();
        let paths = paths.map(|entry| entry.expect("a readable folder").into_path());
        let programs = paths.filter(|it| it.extension() == Some("swift".as_ref()) && it.with_extension("out").exists());
        let name = |path: &Path| path.strip_prefix(&root).expect("under the root").display().to_string();
        programs.step_by(stride).map(|path| Trial::test(name(&path), move || check(&path))).collect::<Vec<_>>()
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let program = Program::new(Source::new("main.swift", &*text))?;
    let options = PassOptions { remarks: true, keep_inlined: true, verify: false, ..PassOptions::default() };
    let [naive, optimized] = [Mode::Naive, Mode::Optimized].map(|mode| program.clone().build(mode, &options));
    let (naive, optimized) = (naive.module(), optimized.module());

    let mut faults = wrong_fates(naive, optimized);
    let scopes = Scopes::new(&text);
    // An inherited initialiser stands on the line of its class, and has the parameters of the one that it inherits.
    let declares_class = |line: u32| text.lines().nth(line as usize - 1).is_some_and(|text| text.contains("class "));
    for (line, words) in sentences(naive).chain(sentences(optimized)).filter(|&(line, _)| !declares_class(line)) {
        let strangers = variables(&words).filter(|name| !scopes.has(line, name));
        faults.extend(strangers.map(|name| format!("line {line} has no `{name}`: {words}")));
    }
    // This lowers the functions that the program never reaches, too.
    program.dump(&DumpOptions { stage: Stage::Ownership, ..DumpOptions::default() })?;
    if faults.is_empty() { Ok(()) } else { Err(Vec::from_iter(faults).join("\n").into()) }
}

fn users(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.values().filter(|function| function.span.is_user())
}

/// The optimised module must list exactly the counting of the naive one, and keep just what it says that it keeps.
fn wrong_fates(naive: &Module, optimized: &Module) -> BTreeSet<String> {
    let counts = |op| matches!(op, Op::Retain | Op::Release | Op::LoadWeak | Op::StoreWeak | Op::StrongRetainUnowned);
    let mut unlisted = BTreeMap::new();
    for function in users(naive) {
        let counting = function.body().filter(|(_, data)| counts(data.op));
        unlisted.extend(counting.map(|(inst, data)| ((&function.name, inst), (data.span, function.mnemonic(inst)))));
    }
    let mut holders = BTreeMap::<_, BTreeSet<_>>::new();
    for function in optimized.functions.values() {
        for id in function.body().filter_map(|(inst, _)| function.remarks.get(&inst)?.operation) {
            holders.entry(id).or_default().insert(&function.name);
        }
    }

    let mut faults = BTreeSet::new();
    for (id, operation) in &optimized.operations {
        let holders = holders.remove(id).unwrap_or_default();
        let is_kept = match optimized.functions.values().any(|function| function.name == operation.function) {
            true => holders.contains(&operation.function),
            false => !holders.is_empty(),
        };
        if unlisted.remove(&(&operation.function, operation.inst)) != Some((operation.span, operation.mnemonic)) {
            faults.insert(format!("not in the naive build, or listed twice: {operation:?}"));
        }
        if is_kept == operation.elision.is_some() {
            faults.insert(format!("both kept and removed, or neither: {operation:?}"));
        }
    }
    faults.extend(unlisted.iter().map(|operation| format!("not listed: {operation:?}")));
    faults.extend(holders.iter().map(|operation| format!("kept, but not listed: {operation:?}")));
    faults
}

/// All that is said of the user's lines.
fn sentences(module: &Module) -> impl Iterator<Item = (u32, String)> {
    let kept = module.functions.values().flat_map(|function| {
        function.body().filter_map(|(inst, data)| {
            let remark = function.remarks.get(&inst)?;
            Some((data.span.line, format!("{}; {}", remark.cause, remark.obstacle.as_deref().unwrap_or_default())))
        })
    });
    let removed = module.operations.values().map(|operation| (operation.span.line, operation.subject.clone()));
    kept.chain(removed).filter(|&(line, _)| line > 0)
}

/// The variable that each quoted path starts with. Types and functions are no variables.
fn variables(words: &str) -> impl Iterator<Item = &str> {
    let paths = words.split('`').skip(1).step_by(2).filter(|quoted| !quoted.contains(['(', ' ']));
    paths.filter_map(|path| path.split(['.', '[']).next()).filter(|root| root.starts_with(char::is_lowercase))
}

/// The words that each line can see, found from the text alone, so that no fault is shared with the compiler: those
/// that stand so far in the braces around it, and the globals.
struct Scopes<'a> {
    by_line: Vec<BTreeSet<&'a str>>,
    globals: BTreeSet<&'a str>,
}

impl<'a> Scopes<'a> {
    fn new(text: &'a str) -> Self {
        const IMPLICIT: [&str; 5] = ["self", "newValue", "oldValue", "error", "await"];
        let words = |code: &'a str| code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let (mut open, mut by_line) = (vec![BTreeSet::from(IMPLICIT)], Vec::new());
        for line in text.lines() {
            let mut seen = BTreeSet::new();
            for piece in line.split_inclusive(['{', '}']) {
                // What the head of a function or a statement declares belongs to its body.
                let binds = |word| matches!(word, "func" | "init" | "subscript" | "for" | "if" | "while");
                let is_head = piece.ends_with('{') && words(piece).any(binds) && !piece.contains(';');
                open.extend(is_head.then(BTreeSet::new));
                open.last_mut().expect("the file's scope").extend(words(piece));
                open.extend((piece.ends_with('{') && !is_head).then(BTreeSet::new));
                if piece.ends_with('}') && open.len() > 1 {
                    seen.extend(open.pop().into_iter().flatten());
                }
            }
            seen.extend(open.iter().flatten());
            by_line.push(seen);
        }
        Self { by_line, globals: open.swap_remove(0) }
    }

    /// A statement may go on for some lines, and declare what its first line already speaks of.
    fn has(&self, line: u32, name: &str) -> bool {
        let mut near = self.by_line.iter().skip(line as usize - 1).take(2);
        self.globals.contains(name) || near.any(|words| words.contains(name))
    }
}
