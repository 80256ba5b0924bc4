//! Runs each pass on the IR in `passes/<pass>.air`, after the declarations in `passes/common.air`.
//!
//! Only that pass runs, and those in the file's `// also: PASS PASS` comment. Other comments are about the next function,
//! which is then exported, and look for text in its lowered form, where `; ` joins the lines:
//!
//! - `// removes: TEXT` is there without the pass, and gone with it;
//! - `// adds: TEXT` is there only with the pass;
//! - `// keeps: TEXT` is there either way, so the pass has refused;
//! - `// lacks: TEXT` is there neither way, so the pass has refused to add it.

use std::path::Path;

use arclight_arc::Options;
use arclight_ir::text::FunctionText;
use arclight_ir::{Module, parse};
use arclight_opt::{optimize, passes};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let own = passes().into_iter().filter(|pass| !arclight_arc::PASSES.contains(pass));
    let trials = own.map(|pass| Trial::test(pass, move || check_file(pass))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A function's name, a directive and its text.
type Expectation<'a> = (&'a str, &'a str, &'a str);

fn check_file(pass: &str) -> Result<(), Failed> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let read = |name| std::fs::read_to_string(folder.join(format!("{name}.air")));
    let text = read("common")? + &read(pass)?;
    let expectations = expectations(&text);
    let helpers = text.lines().filter_map(|line| line.strip_prefix("// also: ")).flat_map(str::split_whitespace);
    let helpers: Vec<_> = helpers.collect();

    let lower = |enabled: &[&str]| {
        let mut module = parse(&text)?;
        let is_tested = |name: &str| expectations.iter().any(|expectation| expectation.0 == name);
        module.exports = module.functions.iter().filter(|(_, f)| is_tested(&f.name)).map(|(id, _)| id).collect();
        let disabled = passes().into_iter().filter(|pass| !enabled.contains(pass)).map(String::from).collect();
        optimize(&mut module, &Options { verify: true, believes_promises: true, disabled, ..Options::default() });
        Ok::<_, Failed>(module)
    };
    let (without, with) = (lower(&helpers)?, lower(&[&helpers[..], &[pass]].concat())?);

    let mut failures = String::new();
    for &(name, directive, wanted) in &expectations {
        let text = |module| if pass == "prune" { Module::to_string(module) } else { function_text(module, name) };
        let [before, after] = [&without, &with].map(|module| one_line(&text(module), wanted.contains(" at ")));
        if (before.contains(wanted), after.contains(wanted))
            != (["removes", "keeps"].contains(&directive), ["adds", "keeps"].contains(&directive))
        {
            failures += &format!("`{directive}: {wanted}` fails\n  without: {before}\n  with: {after}\n");
        }
    }
    if failures.is_empty() && !expectations.is_empty() { Ok(()) } else { Err(failures.into()) }
}

fn expectations(text: &str) -> Vec<Expectation<'_>> {
    let (mut found, mut waiting) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let comment = line.strip_prefix("// ").and_then(|comment| comment.split_once(": "));
        waiting.extend(comment.filter(|comment| ["removes", "adds", "keeps", "lacks"].contains(&comment.0)));
        if let Some(name) = line.strip_prefix("func ").and_then(|header| header.split(['@', '(']).nth(1)) {
            found.extend(waiting.drain(..).map(|(directive, text)| (name, directive, text)));
        }
    }
    found
}

fn function_text(module: &Module, name: &str) -> String {
    FunctionText::new(module, &module.functions[module.export(name).expect("an export is kept")]).to_string()
}

fn one_line(text: &str, with_positions: bool) -> String {
    let lines = text.lines().map(|line| line.split_once(" at ").filter(|_| !with_positions).map_or(line, |at| at.0));
    lines.map(str::trim).collect::<Vec<_>>().join("; ")
}
