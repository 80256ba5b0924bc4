//! The checker on whole programs: what it accepts, what it says of the rest, and how its time grows.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use arclight_syntax::{Diagnostic, FileId, LineIndex};

/// Checks on a large stack, as the driver does.
fn check(source: &str) -> Vec<Diagnostic> {
    let run = || {
        let parse = arclight_syntax::parse(source, FileId::USER);
        assert!(!parse.has_errors(), "{}", render(source, &parse.diagnostics));
        arclight_sema::check(parse.file, "main.swift", source).1
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

fn render(source: &str, diagnostics: &[Diagnostic]) -> String {
    let mut out = String::new();
    for diagnostic in diagnostics {
        let text = diagnostic.span.file.prelude_index().map_or(source, |index| arclight_library::FILES[index].text);
        let line = LineIndex::new(text).line(diagnostic.span.start);
        writeln!(out, "{line:3} | {}", text.lines().nth(line as usize - 1).unwrap_or_default()).unwrap();
        writeln!(out, "    = {:?}: {}", diagnostic.severity, diagnostic.message).unwrap();
        diagnostic.hint.iter().for_each(|hint| writeln!(out, "    = Hint: {hint}").unwrap());
    }
    out
}

fn programs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn assert_accepted(source: &str) {
    assert_eq!(render(source, &check(source)), "");
}

#[test]
fn every_prelude_body_checks() {
    assert_eq!(render("", &arclight_sema::check_prelude()), "");
}

/// The checker leaves out the search for conversions from `CGFloat` on the strength of this.
#[test]
fn a_cgfloat_comes_only_from_the_types_that_are_declared_with_it() {
    let (geometry, others): (Vec<_>, Vec<_>) =
        arclight_library::FILES.iter().partition(|file| file.types.contains(&"CGFloat"));
    let types = geometry[0].types;
    assert!(others.iter().all(|file| types.iter().all(|name| !file.text.contains(name))));
    for line in geometry[0].text.lines().filter(|line| line.starts_with(|it: char| it.is_alphabetic() || it == '@')) {
        let mut words = line.split([' ', ':']).skip_while(|word| !["struct", "extension"].contains(word));
        assert!(words.nth(1).is_some_and(|name| types.contains(&name)), "{line}");
    }
}

#[test]
fn everyday_swift_is_accepted() {
    for path in programs("accepted") {
        assert_accepted(&fs::read_to_string(path).unwrap());
    }
}

#[test]
fn mistakes_are_explained() {
    for path in programs("rejected") {
        let (name, source) = (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let diagnostics = check(&source);
        assert!(diagnostics.iter().all(|diagnostic| !diagnostic.span.is_prelude()));
        assert!(diagnostics.iter().all(|it| it.message.contains("not supported") == (name == "unsupported")));
        insta::assert_snapshot!(name, render(&source, &diagnostics));
    }
}

#[test]
fn long_expressions_take_no_search() {
    assert_accepted(&format!("let x: Float = 0{}", " + 1 - 2.5 * 3".repeat(70)));
    assert_accepted(&format!("let rows = [{}]", "[1, -1 * 2.5], ".repeat(10_000)));
    assert_accepted(&format!("let chain = [1]{}", ".map { $0 + 1 }.filter { $0 > 0 }".repeat(100)));
}

#[test]
fn a_long_table_is_searched_once_for_each_shape_of_row() {
    let rows: String = (0..5_000).map(|n| format!("{n}: o ?? {n}, ")).collect();
    assert_accepted(&format!("let o: Int? = nil\nlet table = [{rows} -1: nil]\nlet same: [Int: Int?] = table"));
}

#[test]
fn overloads_that_all_fit_are_not_multiplied() {
    assert_accepted(&format!("let a = [1]\nprint(a{})", " + [1] + a".repeat(100)));
    assert_accepted(&format!("let o: Int? = nil\nprint({}1)", "o ?? ".repeat(100)));
    assert_accepted(&format!("print([1, 2]{})", ".reversed().dropFirst().map { $0 + 1 }".repeat(40)));
    assert_accepted(&format!("let u: Int! = 1\nprint(u{})", " + u".repeat(100)));
}

#[test]
fn a_search_that_would_not_end_asks_for_an_annotation() {
    let overloads = "struct A<T> {}\nstruct B<T> {}\nfunc f<T>(_: T) -> A<T> { A() }\nfunc f<T>(_: T) -> B<T> { B() }";
    let source = format!("{overloads}\nlet x = {}1{}", "f(".repeat(40), ")".repeat(40));
    let messages: Vec<_> = check(&source).into_iter().map(|diagnostic| diagnostic.message).collect();
    assert_eq!(messages, ["this expression has too many possible types to check"]);
}

#[test]
fn an_error_deep_in_closures_of_several_statements_is_found() {
    let source = format!("let n = {}missing{}", "[1].flatMap { x in print(x); return ".repeat(25), " }".repeat(25));
    let messages: Vec<_> = check(&source).into_iter().map(|diagnostic| diagnostic.message).collect();
    assert_eq!(messages, ["cannot find 'missing' in scope"]);
}

#[test]
fn an_error_deep_in_overloaded_closures_is_found_once() {
    let source = format!("let n = {}missing{}", "[1].flatMap { _ in ".repeat(30), " }".repeat(30));
    let messages: Vec<_> = check(&source).into_iter().map(|diagnostic| diagnostic.message).collect();
    assert_eq!(messages, ["cannot find 'missing' in scope"]);
}
