//! Long and deep input is accepted up to the stated limits, and refused past them.

use arclight_syntax::{FileId, parse};

/// The messages for `source`, parsed on as large a stack as the driver provides.
fn messages(source: String) -> Vec<String> {
    let run = move || parse(&source, FileId::USER).diagnostics.into_iter().map(|error| error.message).collect();
    std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap()
}

fn nest(open: &str, close: &str, depth: usize) -> String {
    format!("{}x{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn long_programs_are_accepted() {
    for source in [
        format!("if a {{}}{}", " else if a {}".repeat(500)),
        format!("[{}]", "a + 1, ".repeat(10_000)),
        format!("a{}", " + a.b".repeat(2_000)),
        nest("(", ")", 900),
    ] {
        assert_eq!(messages(source), [""; 0]);
    }
}

#[test]
fn deep_nesting_is_refused_once() {
    for (open, close) in
        [("(", ")"), ("[", ""), ("do {", "}"), ("try ", ""), ("a ? ", " : b"), ("A<", ">"), ("() -> ", "")]
    {
        assert_eq!(messages(nest(open, close, 20_000)), ["code is nested more than 1000 levels deep"], "{open}");
    }
    assert_eq!(messages(nest("\"\\(", ")\"", 20_000)), ["code is nested more than 1000 levels deep"]);
}

#[test]
fn endless_chains_are_refused_once() {
    for link in [" + a", ".a", "!", " ?? a"] {
        let expected = ["this chain of operators, calls or branches has more than 5000 links"];
        assert_eq!(messages(nest("", link, 20_000)), expected, "{link}");
    }
}

#[test]
fn every_prefix_of_a_file_gives_errors_inside_it() {
    let source = include_str!("declarations.swift");
    for end in 0..source.len() {
        let parse = parse(&source[..end], FileId::USER);
        assert!(parse.diagnostics.iter().all(|error| error.span.end as usize <= end), "cut at {end}");
    }
}
