//! Messages and recovery, as snapshots of each source beside its diagnostics.

use std::fmt::Write;

use arclight_syntax::{FileId, LineIndex, parse};

fn report(sources: &[&str]) -> String {
    let mut report = String::new();
    for source in sources {
        let lines = LineIndex::new(source);
        source.lines().for_each(|line| writeln!(report, "| {line}").unwrap());
        for error in parse(source, FileId::USER).diagnostics {
            let position = lines.position(error.span.start);
            writeln!(report, "{}:{}: {}", position.line, position.column, error.message).unwrap();
            error.hint.iter().for_each(|hint| writeln!(report, "  hint: {hint}").unwrap());
            for note in error.notes {
                writeln!(report, "  line {}: {}", lines.line(note.span.start), note.message).unwrap();
            }
        }
        report.push('\n');
    }
    report
}

#[test]
fn mistakes() {
    let report = report(&[
        "print(“hello”)",
        "print(\"hello”)",
        "let c = 'a'",
        "final struct S { final func f() {} }",
        "class C {\n  indirect var a = 1\n  weak func f() {}\n  weak lazy var b: C? = nil\n  private deinit {}\n}",
        "protocol P { private func f() }",
        "print(\"total: \\(a\")",
        "let s = \"\\d\"",
        "let s = \"\"\"\n  a\n b\n  \"\"\"",
        "let n = 12abc",
        "let n = .5",
        "/* open",
        "i++",
        "let a = b +c",
        "a == b == c",
        "let class = 1",
        "if a = b {}",
        "for (var i = 0; i < 3; i += 1) {}",
        "function f() {}",
        "func f(): Int { 1 }",
        "func f(a: Int,) {}",
        "let x = a + try b",
        "f { a in $0 }",
        "var f: @escaping () -> Void",
        "switch a {\ncase 1:\ncase 2: break\n}",
        "struct S { print(1) }",
        "#if DEBUG",
        "#error(\"stop\")",
    ]);
    assert!(!report.contains("supported"));
    insta::assert_snapshot!(report);
}

#[test]
fn recovery() {
    let report = report(&[
        "let a = \nlet b = f(1, 2\nlet c = 3\nfunc g( {\n    h()\n}\nlet d = ]",
        "class A {\n    var x: = 1\n    func f() {\n        if x == {\n            g()\n        } else {\n        }\n    }\n    func 1() {}\n}",
        "class A {\n    func f() {\n        if a {\n    }\n    func g() {}\n}",
        "if a == \"b {\n    c()\n}\nd()",
        "let a = [\n    1,\n    2 3,\n    four,\n]\nlet b = )",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn outside_the_subset() {
    let sources = [
        "@objc func f() {}",
        "func f<each T>(a: repeat each T) {}",
        "func f(a: () throws(E) -> A) {}",
        "#Preview { A() }",
        "struct A { var b: Int { init { } get { 1 } } }",
        "let a = #selector(f)",
        "protocol P { optional func f() }",
        "@_builtin(\"add\") func f() {}",
    ];
    let report = report(&sources);
    assert_eq!(report.matches("is not supported").count(), sources.len());
    insta::assert_snapshot!(report);
}
