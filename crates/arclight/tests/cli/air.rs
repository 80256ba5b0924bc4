//! Hand-written IR on the command line.

use std::collections::BTreeMap;

use arclight_runtime::{Externs, WordKind};

use crate::{arclight, with_file, workspace};

fn calling(declaration: &str) -> String {
    let call = format!("apply extern {}(%n)", declaration.split('(').next().unwrap());
    format!(
        "air 2 uncounted\nextern {declaration}\nexport @main\nfunc @main() {{\n%n = const 1 : i64\n{call}\nreturn\n}}\n"
    )
}

#[test]
fn check_and_run_know_the_externs() {
    for command in ["check a.air", "run a.air"] {
        with_file(command, calling("@print(i64)"), "").refuses("the extern `print` is not defined", "a.air:2:8");
    }
    with_file("check a.air", calling("@write(i64)"), "")
        .refuses("declared as (i64), but defined as (i64, reference)", "a.air:2:8");
    with_file("dump a.air", calling("@print(i64)"), "").exits(0).prints("apply extern @print");
}

#[test]
fn promises_are_believed_only_of_one_who_vouches() {
    let retains = |flag| {
        let done = arclight(&format!("dump tests/programs/mistakes/false_immutable.air --function show {flag}"));
        done.exits(0).out.matches("\n  strong_retain").count()
    };
    assert!(retains("--vouch") < retains(""));
}

/// `BLESS=1` rewrites the table, which ends the page.
#[test]
fn the_page_lists_every_extern() {
    const HEAD: &str = "| signature | externs |\n| --- | --- |\n";
    let (externs, mut by_signature) = (Externs::standard(), BTreeMap::<_, Vec<_>>::new());
    for (name, function) in externs.iter() {
        by_signature.entry(WordKind::signature(&function.params, &function.results)).or_default().push(name);
    }
    let row = |(signature, mut names): (String, Vec<_>)| {
        names.sort_unstable();
        format!("| `{}` | `{}` |\n", signature.replace("i64, reference", "S"), names.join("`, `"))
    };
    let path = workspace().join("docs/ir.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let fresh =
        [page.split(HEAD).next().unwrap(), HEAD, &by_signature.into_iter().map(row).collect::<String>()].concat();
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, &fresh).unwrap();
    }
    assert!(page == fresh, "docs/ir.md is stale: run this test with BLESS=1");
}
