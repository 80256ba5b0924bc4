//! `dump`: stages, selections and annotations.

use crate::{arclight, piped, with_file};

#[test]
fn only_the_counted_stages_count() {
    let sum = |stage| arclight(&format!("dump samples/list.swift --function sum --stage {stage}")).exits(0);
    assert!(!sum("ownership").prints("| cursor = node.next").out.contains("strong_retain"));
    sum("naive").prints("strong_retain").prints("// reads `node.next`");
    assert!(!sum("optimized").prints("removed: ").out.contains("strong_retain"));
}

#[test]
fn a_retain_that_is_kept_says_why() {
    arclight("dump samples/kept_retain.swift --function read").exits(0).prints("kept, because").prints("overwrite");
}

#[test]
fn shows_the_library_only_when_asked() {
    let functions = |flag| arclight(&format!("dump samples/copy_on_write.swift {flag}")).out.matches("\nfunc ").count();
    assert!(functions("") < functions("--all"));
}

#[test]
fn finds_a_function_by_any_whole_part_of_its_name() {
    for name in ["Reader.skip(_:)", "Reader.skip", "skip", "Reader"] {
        let done = arclight(&format!("dump samples/kept_retain.swift --function {name}")).exits(0);
        assert!(!done.prints("func @\"Reader.skip(_:)\"").out.contains("func @main"));
    }
    arclight("dump samples/kept_retain.swift --function ski").exits(2).reports("Reader.skip(_:)");
}

#[test]
fn after_a_pass_is_the_same_as_without_the_later_ones() {
    let passes = arclight::passes();
    let after = arclight(&format!("dump samples/list.swift --after {}", passes[0])).exits(0).out;
    assert_eq!(after, arclight(&format!("dump samples/list.swift --disable-pass {}", passes[1..].join(","))).out);
    assert_ne!(after, arclight("dump samples/list.swift").out);
}

#[test]
fn a_whole_dump_runs_and_traps_at_the_original_position() {
    let air = arclight("dump samples/dangling_unowned.swift --all").exits(0).out;
    with_file("run a.air", air, "").exits(4).prints("the owner is gone").reports("samples/dangling_unowned.swift:20:");
}

#[test]
fn lists_code_for_either_target() {
    for (target, register) in [("x86_64-unknown-linux-gnu", "rbp"), ("aarch64-unknown-linux-gnu", "x0")] {
        arclight(&format!("dump samples/list.swift --stage clif --target {target}")).exits(0).prints("block0");
        arclight(&format!("dump samples/list.swift --stage asm --target {target}")).exits(0).prints(register);
    }
    arclight("dump samples/list.swift --stage asm --target riscv64gc-unknown-linux-gnu").exits(2).reports("aarch64");
}

#[test]
fn literals_stand_where_they_are_used() {
    let source = r#"final class Tag { var name = "né\"e" }
        print("Hello")
        print("a text of more than fifteen bytes", Tag().name)"#;
    let done = piped("dump -", source).exits(0).prints(r#"@write_line("Hello")"#).prints(r#"[init] "né\"e".0"#);
    assert!(!done.prints("(\"a text of more than fifteen bytes ").out.contains("= const"));
}

#[test]
fn shows_functions_that_nothing_reaches() {
    let source = "protocol Named { var name: String { get } }
        final class Dog: Named { var name = \"rex\"; func bark() async { print(name) } }
        func first<T: Named>(_ all: [T]) -> T { all[0] }";
    piped("dump -", source).exits(0).prints("never reaches").prints("Dog.bark()").prints("first(_:)<Dog>");
}

#[test]
fn unreached_code_does_not_change_what_is_shown_of_the_rest() {
    let source = "final class Node { var next: Node? }
        let head = Node()
        @inline(never) func hasTwo() -> Bool { head.next?.next != nil }
        print(hasTwo())\n";
    let unreached = "import Dispatch\nfunc race() { DispatchQueue.global().async { head.next = nil } }";
    let dump = |source: &str| piped("dump - --function hasTwo", source).exits(0).out;
    assert_eq!(dump(source), dump(&format!("{source}{unreached}")));
}

#[test]
fn shows_the_implicit_destructor() {
    let source = "class Base { var a: Base?; deinit { print(1) } }
        final class C: Base { weak var b: C?; unowned var c: Base; init(c: Base) { self.c = c } }";
    let done = piped("dump - --function C.deinit", source).exits(0);
    let steps = ["@\"Base.deinit\"", "strong_release", "`self.a`", "weak_release", "unowned_release", "dealloc_ref"];
    assert!(steps.map(|step| done.out.find(step).expect(step)).is_sorted(), "{}", done.out);
}

#[test]
fn a_removed_line_says_what_went_and_the_legend_explains_its_tags() {
    let source =
        "final class Item { var price = 1 }\nfunc f() { let item = Item(); print(item.price, item.price) }\nf()";
    let done = piped("dump - --function f", source).exits(0);
    let done =
        done.prints("removed: 2 retains and 2 releases of `item`: the variable already holds it [promote, anchored]");
    assert!(!done.prints("//   anchored ").prints("//   promote ").out.contains("is_unique"));
}

#[test]
fn a_reason_names_the_variable_on_its_line() {
    let source = "final class Shape {}
        indirect enum Command { case add(Shape), none }
        final class Editor {
            var shapes: [Shape] = []
            @inline(never) func apply(_ c: Command) { if case .add(let s) = c { shapes.append(s) } }
        }
        let editor = Editor()
        let command = Command.add(Shape())
        editor.apply(command)";
    piped("dump - --function apply", source).exits(0).prints("stores `s` in `self.shapes[…]`");
}

#[test]
fn an_async_function_says_where_it_waits_and_what_it_keeps() {
    let source = "final class Image { var size = 1 }
        actor Cache {
            var current = Image()
            func replace() { current = Image() }
            func show() async {
                let image = current
                await Task.yield()
                print(image.size)
            }
        }
        let cache = Cache()
        await cache.show()
        await cache.replace()";
    let kept = "reads `self.current`; kept, because it must last across the `await` on line 7";
    piped("explain -", source).exits(0).prints(kept);
    let done = piped("dump - --function show", source).exits(0).prints(kept).prints("its place and `image`");
    let done = done.prints("goes on after the wait on line 7").prints("load [take] %frame.image");
    assert!(done.out.find("| let image") < done.out.find("| print(image"), "{}", done.out);
}
