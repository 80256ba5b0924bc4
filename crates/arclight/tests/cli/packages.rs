//! SwiftPM packages: choosing targets, finding dependencies, access between modules, and mistakes in a manifest.

use crate::{Done, with_files};

/// A manifest whose `arguments` are on line 4.
fn manifest(arguments: &str) -> String {
    format!("// swift-tools-version:5.9\nimport PackageDescription\nlet package = Package(name: \"P\",\n{arguments})")
}

fn package(command: &str, arguments: &str, files: &[(&str, &str)]) -> Done {
    with_files(command, &[&[("Package.swift", &*manifest(arguments))], files].concat())
}

#[test]
fn a_library_is_checked_and_not_run() {
    let targets = r#"targets: [.target(name: "L"), .testTarget(name: "T", dependencies: ["Absent"])]"#;
    let files = [("Sources/l.swift", "public func f() {}")];
    package("check .", targets, &files).exits(0);
    package("run .", targets, &files).exits(2).reports("no executable");
    package("check Package.swift", targets, &[("Sources/L/l.swift", "f()\nfunc f() {}")])
        .refuses("top level", "Sources/L/l.swift:1");
}

#[test]
fn one_of_several_executables_is_chosen_by_name() {
    let targets = r#"products: [.executable(name: "tool", targets: ["B"])],
        targets: [.executableTarget(name: "A"), .target(name: "B")]"#;
    let files = [("Sources/A/a.swift", "let x = 1; print(x)"), ("Sources/B/main.swift", "let x = 2; print(x)")];
    package("check .", targets, &files).exits(0);
    package("run .", targets, &files).exits(2).reports("--product").reports("A, B");
    assert_eq!(package("run . --product A", targets, &files).out, "1\n");
    assert_eq!(package("run . --product tool", targets, &files).out, "2\n");
    package("run . --product C", targets, &files).exits(2).reports("`C`");
}

#[test]
fn a_remote_dependency_must_be_checked_out() {
    let arguments = r#"dependencies: [.package(url: "https://example.com/Lib.git", .upToNextMajor(from: "1.2.0")),
        .package(url: "https://example.com/docs", branch: "main")],
        targets: [.executableTarget(name: "A", dependencies: [.product(name: "L", package: "lib")])]"#;
    let main = ("Sources/A/main.swift", "import L\nprint(answer)");
    package("run .", arguments, &[main]).refuses("swift package resolve", "Package.swift:4");
    let library = manifest(r#"products: [.library(name: "L", targets: ["L"])], targets: [.target(name: "L")]"#);
    let checkout = |source| {
        let files =
            [(".build/checkouts/Lib/Package.swift", &*library), (".build/checkouts/Lib/Sources/l.swift", source)];
        package("run .", arguments, &[main, files[0], files[1]])
    };
    assert_eq!(checkout("public let answer = 42").exits(0).out, "42\n");
    checkout("package let answer = 42").refuses("outside the package", "Sources/A/main.swift:2");
}

#[test]
fn a_module_shows_only_what_is_public() {
    let targets = r#"targets: [.target(name: "L"), .target(name: "M"), .target(name: "N"),
        .executableTarget(name: "A", dependencies: ["L", "M"])]"#;
    let library = "public class Closed { public init() {} }\nopen class Open { public init() {}\n public func f() {} }\n\
                   public struct S { public init() {}\n var a = 0\n public internal(set) var b = 0 }\nfunc g() {}\n\
                   public struct Plain { public var a = 0 }";
    let check = |main: &str| {
        let others = [("Sources/M/m.swift", "public struct S {}\npublic func m() {}"), ("Sources/N/n.swift", "")];
        package(
            "check .",
            targets,
            &[("Sources/L/l.swift", library), others[0], others[1], ("Sources/A/main.swift", main)],
        )
    };
    for (main, message) in [
        ("g()", "'g' is internal to the module 'L'"),
        ("print(S().a)", "'a' is internal"),
        ("print(Plain())", "'init' is internal"),
        ("var s = S(); s.b = 1", "setter of 'b'"),
        ("class C: Closed {}", "'Closed' is not open"),
        ("class C: Open { override func f() {} }", "not open"),
        ("m()", "'m' needs 'import M'"),
        ("import M; let s: S? = nil", "write 'L.S' or 'M.S'"),
        ("import N", "does not depend on the module 'N'"),
        ("L.absent()", "the module 'L' has no member 'absent'"),
        ("public struct T: CustomStringConvertible { var description = \"\" }", "'description' is internal"),
    ] {
        check(&format!("import L\n{main}")).refuses(message, "Sources/A/main.swift:2");
    }
    check("@testable import L\ng()\nclass C: Closed {}\nprint(Plain(a: S().a))").exits(0);
}

#[test]
fn a_mistake_in_a_manifest_points_into_it() {
    let files = [("Sources/A/a.swift", ""), ("Sources/C/c.c", "")];
    for (targets, message) in [
        (r#".target(name: "A", dependencies: ["A"])"#, "depends on itself"),
        (r#".target(name: "A", dependencies: ["B"])"#, "depends on 'B'"),
        (r#".target(name: "A", path: "Elsewhere")"#, "has no folder Elsewhere"),
        (r#".target(name: "A", exclude: ["a.swift"])"#, "has no Swift file"),
        (r#".target(name: "C")"#, "the C target 'C' is not supported"),
        (r#".target(name: 1)"#, "String"),
    ] {
        package("check .", &format!("targets: [{targets}]"), &files).refuses(message, "Package.swift:4");
    }
    let check = |text| with_files("check .", &[("Package.swift", text)]);
    check("import PackageDescription").refuses("tools version", "Package.swift:1");
    check("// swift-tools-version: 9.1").refuses("9.1 is not supported", "Package.swift:1");
    check("// swift-tools-version:5.9\n").refuses("describes no package", "Package.swift:1");
    check("// swift-tools-version:5.9\nimport PackageDescription\nfatalError()").exits(1).reports("Package.swift:3");
}
