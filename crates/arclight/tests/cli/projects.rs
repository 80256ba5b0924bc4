//! Programs of several files: what is read, what each file may use, and how positions name their files.

use serde_json::{Value, json};

use crate::{Done, with_file, with_files};

const MODEL: &str = "// The model.
final class Node {
    var next: Node?
    var action: (() -> Void)?
}
func link(_ a: Node, _ b: Node) {
    a.next = b
    b.action = { print(a) }
}
func pick(_ index: Int) -> Int { [1, 2][index] }
";

fn app(arguments: &str, main: &str) -> Done {
    with_files(arguments, &[("app/main.swift", main), ("app/model/Node.swift", MODEL), ("app/.hidden/x.swift", "}")])
}

fn cycle(arguments: &str) -> Done {
    app(arguments, "let kept = Node()\nlink(Node(), Node())\nlink(kept, Node())")
}

fn place(item: &Value) -> Value {
    json!([item["file"], item["line"]])
}

#[test]
fn files_and_folders_may_be_given_in_any_order_and_twice() {
    for inputs in ["app", "app/main.swift app/model", "app/model/Node.swift ./app/main.swift app"] {
        assert_eq!(app(&format!("run {inputs} -- x"), "print(pick(1))").exits(0).out, "2\n");
    }
}

#[test]
fn errors_and_traps_name_their_files() {
    app("run app", "print(pick(2))").exits(4).reports("app/model/Node.swift:10:34").reports("[1, 2][index]");
    app("run app", "\nprint(pick(true))").refuses("Bool", "app/main.swift:2");
    app("check app", "func pick(_ index: Int) -> Int { 0 }")
        .refuses("redeclaration", "app/model/Node.swift:10")
        .reports("app/main.swift:1:6");
}

#[test]
fn reports_name_their_files() {
    let leaks = cycle("leaks app --format json").exits(3).json();
    let edges = leaks["cycles"][0]["loops"][0]["edges"].as_array().unwrap();
    assert!(edges.iter().any(|edge| place(edge) == json!(["app/model/Node.swift", 7])), "{leaks}");
    assert_eq!(place(&leaks["cycles"][0]["loops"][0]["fix"]), json!(["app/model/Node.swift", 8]));
    cycle("leaks app").prints(" Node.swift:7: a.next = b").prints("fix, at app/model/Node.swift:8:");
    cycle("leaks app --format dot").prints("app/model/Node.swift:7");

    let lines = cycle("explain app --format json").exits(0).json()["lines"].clone();
    assert!(lines.as_array().unwrap().iter().any(|cost| place(cost) == json!(["app/model/Node.swift", 7])), "{lines}");
    cycle("explain app").prints("\napp/model/Node.swift\n").prints(" 7 |     a.next = b");

    cycle("trace app").prints(" in | app/model/Node.swift\n  7 | a.next = b").prints("Closure@Node.swift:8");
    cycle("trace app --format json").prints(r#"{"file":"app/main.swift","line":1,"#);
    cycle("dump app --stage naive").prints("// app/model/Node.swift:7 | a.next = b");
    cycle("report app -o -").exits(0).prints(r#""files":[["app/main.swift",0],["app/model/Node.swift",3]]"#);
    cycle("report app -o app/model/Node.swift").exits(2).reports("the program itself");
}

#[test]
fn a_dump_keeps_its_files() {
    let air = app("dump app --all", "print(pick(CommandLine.arguments.count + 1))").exits(0).out;
    with_file("run a.air", air, "").exits(4).reports("app/model/Node.swift:10:34");
}

#[test]
fn only_the_main_file_has_statements() {
    with_files("run .", &[("a.swift", "func f() {}"), ("b.swift", "\nf()")]).refuses("main.swift", "b.swift:2:1");
    let library = [("a.swift", "func f() {}"), ("b.swift", "let b = 1")];
    with_files("check .", &library).exits(0);
    with_files("run .", &library).exits(1).reports("nothing to run");
    with_files("run .", &[("notes.txt", "")]).exits(2).reports("no .swift file");
    with_files("run a.air b.swift", &[("a.air", ""), ("b.swift", "")]).exits(2).reports("a.air");
}

#[test]
fn a_main_type_is_the_entry_point() {
    let run = |source| with_file("run a.swift", source, "");
    let done =
        run("protocol App {}\nextension App { static func main() { print(x) } }\n@main enum A: App {}\nlet x = 4");
    assert_eq!((&*done.out, &*done.err), ("4\n", ""));
    run("@main struct A { func main() {} }").refuses("static func main()", "a.swift:1:1");
    run("@main struct A { static func main() {} }\nprint(1)").refuses("'@main' type", "a.swift:2:1");
    run("@main enum A { static func main() {} }\n@main enum B {}").refuses("more than one", "a.swift:2:1");
}

#[test]
fn private_declarations_stay_in_their_file() {
    let model = "private func f() {}\nfileprivate struct T {}\nstruct S {\n  fileprivate var a = 0\n  \
                 fileprivate(set) var b = 0\n  private enum E {}\n}\nprivate extension S { func g() {} }";
    for (main, message) in [
        ("f()", "'f' is private"),
        ("let t: T? = nil", "'T' is fileprivate"),
        ("print(S().a)", "'a' is fileprivate"),
        ("S().g()", "'g' is fileprivate"),
        ("var s = S(); s.b = 1", "setter of 'b'"),
        ("let e: S.E? = nil", "'E' is private"),
    ] {
        with_files("check .", &[("main.swift", main), ("model.swift", model)]).refuses(message, "main.swift:1");
    }
}

#[test]
fn a_missing_import_is_one_error_that_names_it() {
    for (source, subject) in [
        ("print(sqrt(2.0), pow(2.0, 2.0))", "'sqrt' needs 'import Foundation'"),
        ("let parts = \"a b\".components(separatedBy: \" \")", "'components' needs 'import Foundation'"),
        ("print(String(format: \"%d\", 1))", "needs 'import Foundation'"),
        ("class A: NSObject { override init() {} }", "'NSObject' needs 'import Foundation'"),
    ] {
        with_file("check a.swift", source, "").refuses(subject, "a.swift:1");
        with_file("check a.swift", format!("import Foundation\n{source}"), "").exits(0);
    }
    let files = [("a.swift", "import Foundation"), ("main.swift", "print(sqrt(2.0))")];
    with_files("check .", &files).refuses("import Foundation", "main.swift:1:7");
    with_file("check a.swift", "import UIKit\nlet view = UIView()", "")
        .refuses("'UIKit' is not supported", "a.swift:1:8");
}

#[test]
fn flags_come_from_the_command_line() {
    let source = "#if FAST\nprint(1)\n#else\nprint(2)\n#endif";
    assert_eq!(with_file("run a.swift -D FAST", source, "").out, "1\n");
    assert_eq!(with_file("run a.swift", source, "").out, "2\n");
}
