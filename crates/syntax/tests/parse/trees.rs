//! The shape of the tree for valid source.

use arclight_syntax::ast::{DeclKind, StmtKind};

use crate::{outline, statements};

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(outline::statements(&statements(source)), expected);
}

#[test]
fn operators_fold_by_precedence() {
    check("a + b * c << d - e", "((a + (b * (c << d))) - e)");
    check("x = a ?? b ?? c == d || !e && f", "(x = (((a ?? (b ?? c)) == d) || ((!e) && f)))");
    check("a ? b : c ? d : e + 1", "(a ? b : (c ? d : (e + 1)))");
    check("a + b as? T ?? c", "(((a + b) Conditional T) ?? c)");
    check("0..<n - 1", "(0 ..< (n - 1))");
    check("x = try? a + b", "(x = Optional[(a + b)])");
}

#[test]
fn user_operators_hold_for_the_whole_file() {
    let source = "a * b ** c ** d\ninfix operator **: Power\n\
        precedencegroup Power { higherThan: MultiplicationPrecedence associativity: right }";
    check(source, "(a * (b ** (c ** d)))");
    check("prefix operator √\npostfix operator %\n√a + b%", "((√a) + (b%))");
}

#[test]
fn whitespace_decides_fixity_and_continuation() {
    check("a-b; a - -1; -a.b; s[1...]; s[..<2]", "(a - b); (a - -1); (-a.b); s[(1...)]; s[(..<2)]");
    check("a\n+ b\n-c", "(a + b); (-c)");
    check("a\n  .b()\n(c)\n[d]", "a.b(); c; [d]");
    check("reduce(0, +); consume x; consume(x)", "reduce(0, +); consume[x]; consume(x)");
    check("f { return\n a }; f { return\n if a {} }", "f({|0| return[a]}); f({|0| return[]; if a {…}})");
}

#[test]
fn optional_chains_cover_suffixes_and_assignments() {
    check("a?.b!.c() ?? d", "(chain[a?.b!.c()] ?? d)");
    check("a?.b += 1; a?[0] = 2", "chain[(a?.b += 1)]; chain[(a?[0] = 2)]");
    check(r"f(\.a?.b, \T.c, \.self)", "f(path[chain[$root.a?.b]], path[$root.c], path[$root])");
}

#[test]
fn angle_brackets_are_generic_only_where_they_can_be() {
    check("Box<Array<Int?>>(); Box<Int>?.none", "Box‹Array‹Int?››(); chain[Box‹Int›?.none]");
    check("f(a<b, c>d); i<n && j>k", "f((a < b), (c > d)); ((i < n) && (j > k))");
    check("[(Int) -> Void](); [any P & Q]()", "[type[(Int) -> Void]](); [type[any P & Q]]()");
    check("x.move(_:to:); t.0.1", r#"x.move[None, Some("to")]; t.#0.#1"#);
}

#[test]
fn closures() {
    check("f(1) { $1 } other: { a, _ in a }", "f(1, {|2| $1}, other: {|a, _| a})");
    check("f { g { $0 } }", "f({|0| g({|1| $0})})");
    check(
        "f { [weak self, unowned(unsafe) d = a.d] (x: Int) throws -> Int in x }",
        "f({[Weak self = SelfValue] [UnownedUnsafe d = a.d] |x| x})",
    );
    check("f { [a] }; f { (a) }", "f({|0| [a]}); f({|0| a})");
}

#[test]
fn conditions_and_patterns() {
    check("if a { b }", "if a {…}");
    check("if a.contains { $0 } { b }", "if a.contains({|1| $0}) {…}");
    check("if let a, #available(iOS 13.0.1, *) {}", "if Let a = a, Bool(true) {…}");
    check("if case let .a(x, y: (_, z?)) = e {}", "if case .a(Let x, y: (_, Let z?)) = e {…}");
    check(
        "if case T<U>.a(var x as V, is W, 1...2) = e {}",
        "if case T‹U›.a(Var x as V, is W, value[(1 ... 2)]) = e {…}",
    );
    check("if case (T.a?, limits.of(1), x) = e {}", "if case (value[T.a]?, value[limits.of(1)], value[x]) = e {…}");
    check("outer: while a {}; x = if a { 1 } else { 2 }", "outer: …; (x = if…)");
}

#[test]
fn literals() {
    check("0xff; 0b1_01; 0o17; 1e3; 0x1.8p1; 1.description", "255; 5; 15; 1000.0; 3.0; 1.description");
    check(r#""a\t\u{41}\"\\""#, r#""a\tA\"\\""#);
    check(r#""a\(f("\(x))"))b""#, r#""a"~f(x~")")~"b""#);
    check(r##"#"\n"\#(x)\#n"#"##, r#""\\n\""~x~"\n""#);
    check("\"\"\"\r\n  a \\\r\n  b\r\n\r\n   \\(x)\r\n  \"\"\"", r#""a b\n\n "~x"#);
    check("\"\"\"\n\"\"\"", r#""""#);
}

#[test]
fn files_as_people_save_them() {
    check("\u{feff}#!/usr/bin/env swift\r\n값\u{a0}=\u{a0}`class`\t/* a /* b */ */\r\n🐶 // end", "(값 = class); 🐶");
    check("", "");
}

#[test]
fn only_the_active_branch_is_kept() {
    let source = "#if DEBUG || canImport(UIKit)\n#if true\na\n#endif\n#elseif (os(Linux) || os(macOS)) && !swift(<5.5)\nb\n#else\nc\n#endif";
    check(source, "b");
}

#[test]
fn labels_follow_the_kind_of_declaration() {
    let source = "struct S { func f(a: A, _ b: B, in c: C) {}\n static func ==<T>(a: T, b: T) {}\n subscript(a: A, b c: B) -> C { x } }";
    let parsed = statements(source);
    let StmtKind::Decl(decl) = &parsed[0].kind else { panic!("not a declaration") };
    let DeclKind::Nominal(nominal) = &decl.kind else { panic!("not a type") };
    let labels = nominal.members.iter().map(|member| {
        let signature = match &member.kind {
            DeclKind::Func(function) => &function.signature,
            DeclKind::Subscript(subscript) => &subscript.signature,
            other => panic!("unexpected {other:?}"),
        };
        signature.params.iter().map(|param| format!("{}:", param.label.as_deref().unwrap_or("_"))).collect::<String>()
    });
    assert_eq!(labels.collect::<Vec<_>>(), ["a:_:in:", "_:_:", "_:b:"]);
}

#[test]
fn declarations_of_every_kind_parse() {
    assert_eq!(statements(include_str!("declarations.swift")).len(), 11);
}
