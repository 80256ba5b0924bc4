//! Runs each pass on the IR in `passes/<pass>.air`, after the declarations in `passes/common.air`.
//!
//! A comment `// retains: 2 -> 0` gives the retains in the next function without the pass and with it; equal numbers
//! mean that the pass must refuse. `// releases: 1 -> 1` does the same for releases. `// because: TEXT` must appear in
//! a remark of the next function, and `// has: TEXT` in its lowered text; `// lacks: TEXT` must not.
//! `naive.air` is counted naively, and `threads.air` tries `borrow` in a module that starts a thread.

use std::path::Path;

use arclight_arc::{Options, PASSES, count_naively, count_optimally};
use arclight_ir::text::FunctionText;
use arclight_ir::{Function, Module, Op, parse};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let trial = |&pass: &&'static str| Trial::test(pass, move || check_file(pass));
    libtest_mimic::run(&Arguments::from_args(), PASSES.iter().chain(&["naive", "threads"]).map(trial).collect()).exit();
}

fn check_file(pass: &str) -> Result<(), Failed> {
    let read =
        |name| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/passes/{name}.air")));
    let text = read("common")? + &read(pass)?;
    let lower = |disabled: &[&str]| {
        let mut module = parse(&text)?;
        let disabled = disabled.iter().map(ToString::to_string).collect();
        let options = Options { remarks: true, verify: true, believes_promises: true, disabled, ..Options::default() };
        if pass == "naive" {
            count_naively(&mut module, &options)
        } else {
            count_optimally(&mut module, &options)
        };
        assert!(parse(&module.to_string())?.to_string() == module.to_string(), "the text round-trips");
        Ok::<_, Failed>(module)
    };
    let (without, with) = (lower(&[if pass == "threads" { "borrow" } else { pass }])?, lower(&[])?);

    let (mut expectations, mut failures) = (Vec::new(), String::new());
    let mut functions = without.functions.values().zip(with.functions.values());
    for line in text.lines() {
        expectations.extend(line.strip_prefix("// ").and_then(|comment| comment.split_once(": ")));
        if line.starts_with("func ") {
            let (before, after) = functions.next().expect("each function is kept");
            failures.extend(
                expectations.drain(..).filter_map(|(key, expected)| fault(&with, before, after, key, expected)),
            );
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.into()) }
}

fn fault(module: &Module, before: &Function, after: &Function, key: &str, expected: &str) -> Option<String> {
    let text = FunctionText::new(module, after).to_string();
    let change = |counts: fn(Op) -> bool| {
        let count = |function: &Function| function.body().filter(|(_, data)| counts(data.op)).count();
        format!("{} -> {}", count(before), count(after))
    };
    let found = match key {
        "retains" => change(|op| matches!(op, Op::Retain | Op::LoadWeak | Op::StoreWeak | Op::StrongRetainUnowned)),
        "releases" => change(|op| op == Op::Release),
        "because" => format!("{:?}", after.body().filter_map(|(inst, _)| after.remarks.get(&inst)).collect::<Vec<_>>()),
        "has" | "lacks" => {
            text.lines().map(|line| line.split(" at ").next().unwrap_or(line).trim()).collect::<Vec<_>>().join("; ")
        }
        _ => return None,
    };
    let is_met = found.contains(expected) == (key != "lacks");
    (!is_met).then(|| format!("expected `{key}: {expected}`, found `{found}` in\n{text}\n"))
}
