//! `arclight leaks`

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::{arclight, piped, with_file, workspace};

const CASES: &str = "tests/conformance/leaks";

fn case(name: &str) -> String {
    fs::read_to_string(workspace().join(format!("{CASES}/{name}.swift"))).unwrap()
}

fn leaks_of(source: &str) -> Value {
    piped("leaks - --format json", source).json()
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn hidden_captures_are_explained() {
    for (name, note) in [
        ("method_reference_stored_in_child", "`adjust` is a method reference"),
        ("nested_function_bypasses_capture_list", "the nested function `recordPass` uses `self`"),
        ("inner_weak_self_outer_strong", "only an inner closure captures `self` weakly"),
        ("guard_let_self_then_stored_closure", "the outer closure captures `self` weakly"),
        ("struct_captured_by_its_own_field", "`self` is a whole `Banner`"),
        ("recursive_closure_variable", "`digits` is a `var`"),
    ] {
        arclight(&format!("leaks {CASES}/{name}.swift")).exits(3).prints(note);
    }
}

#[test]
fn members_are_told_from_what_hangs_off_them() {
    let leaks = leaks_of(&case("strong_delegate_drags_payload"));
    assert_eq!(leaks["cycles"][0]["members"], json!({ "Archive": 1, "Flatbed": 1 }));
    assert_eq!(leaks["cycles"][0]["hanging"], json!({ "Page": 3 }));
    assert_eq!(leaks["reachable"], json!({ "Page": 1 }));
    assert_eq!(leaks_of(&case("weak_global_probe_sees_leak"))["cycles"][0]["seen_by"], json!(["probe"]));
}

#[test]
fn an_unbalanced_retain_has_its_line() {
    arclight(&format!("leaks {CASES}/unmanaged_retain_never_balanced.swift"))
        .exits(3)
        .prints("A retain of Parcel#2 that nothing balances")
        .prints("line 14: Unmanaged.passRetained(Parcel(label))")
        .prints("hanging off it, and freed with it: 1 Stamp");
}

#[test]
fn a_missing_release_in_lowered_ir_is_found() {
    let air = "air 1 lowered\nclass $Cell {\n}\nexport @main\nfunc @main() {\n%cell = alloc_ref $Cell\nreturn\n}";
    with_file("leaks cell.air", air, "").exits(3).prints("add the missing `strong_release`");
}

#[test]
fn objects_on_several_loops_get_a_fix_for_each() {
    let leaks = leaks_of(
        "final class Screen { var onTap: (() -> Void)?; var views: [String: View] = [:] }
         final class View { var screen: Screen? }
         func show() {
             let screen = Screen(), view = View()
             screen.onTap = { print(screen.views.count) }
             screen.views[\"main\"] = view
             view.screen = screen
         }
         show()",
    );
    let mut subjects: Vec<_> =
        items(&leaks["cycles"][0]["loops"]).iter().map(|way| way["fix"]["subject"].as_str()).collect();
    subjects.sort();
    assert_eq!(subjects, [Some("View.screen"), Some("screen")]);
}

#[test]
fn a_path_through_enums_names_their_cases() {
    let source = "indirect enum Expr { case number(Int), cell(Cell), add(Expr, right: Expr) }
        final class Cell { var formula = Expr.number(0) }
        do { let cell = Cell(); cell.formula = .add(.number(1), right: .cell(cell)) }";
    piped("leaks -", source).prints("Cell#1.formula.add.right.cell.0 -> Cell#1").prints("payload cannot be weak");
}

#[test]
fn a_default_value_is_stored_on_its_own_line() {
    let source = "final class Button { var action: (() -> Void)? }
        final class Form {
            let button = Button()
            init() { button.action = { print(self) } }
        }
        _ = Form()";
    piped("leaks -", source).prints("line 3: let button = Button()");
}

#[test]
fn cycles_in_random_graphs_are_those_that_reachability_gives() {
    const SIZE: usize = 60;
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let edges: Vec<_> = (0..80).map(|_| (random.usize(..SIZE), random.usize(..SIZE))).collect();
        let mut reaches = [0u64; SIZE];
        for &(from, to) in edges.iter().cycle().take(SIZE * edges.len()) {
            reaches[from] |= 1 << to | reaches[to];
        }
        let on_cycle = || (0..SIZE).filter(|&node| reaches[node] >> node & 1 == 1);
        let groups = on_cycle().map(|node| reaches[node]).collect::<BTreeSet<_>>().len();
        let leaked = on_cycle().fold(0, |all, node| all | reaches[node]).count_ones();

        let leaks = leaks_of(&format!(
            "final class Node {{ var links: [Node] = []; weak var decoy: Node? }}
             do {{
                 let nodes = (0..<{SIZE}).map {{ _ in Node() }}
                 for (from, to) in {edges:?} {{ nodes[from].links.append(nodes[to]); nodes[to].decoy = nodes[from] }}
             }}"
        ));
        let total = |part: fn(&Value) -> &Value| {
            items(&leaks["cycles"]).iter().map(|cycle| part(cycle).as_u64().unwrap() as usize).sum::<usize>()
        };
        let found = (total(|cycle| &cycle["count"]), total(|cycle| &cycle["members"]["Node"]));
        assert_eq!((found, &leaks["leaked"]["Node"]), ((groups, on_cycle().count()), &json!(leaked)), "seed {seed}");
    }
}

#[test]
fn large_heaps_fit_a_screen() {
    for (name, size, text) in [
        ("many_small_cycles", 100_000, "100,000 cycles like this one"),
        ("one_long_cycle", 300_000, "declare `Node.previous` as a `weak var`"),
    ] {
        let done = arclight(&format!("leaks tests/programs/leaks/{name}.swift -- {size}")).exits(3).prints(text);
        assert!(done.out.lines().count() <= 24, "{}", done.out);
    }
    let ring = "final class Bead { var next: Bead? }
        func thread() {
            let first = Bead()
            var last = first
            for _ in 1..<100_000 { last.next = Bead(); last = last.next! }
            last.next = first
        }
        thread()";
    piped("leaks -", ring).exits(3).prints("... 99,996 more").prints("every link here is `Bead.next`");
}

#[test]
fn alive_gives_the_path_from_a_root() {
    let file = format!("{CASES}/finished_flows_kept_by_singleton.swift");
    arclight(&format!("leaks {file} --alive --only Flow#3"))
        .exits(0)
        .prints("Router.shared -> Router#1")
        .prints("Router#1.flows[1] -> Flow#3");
    arclight(&format!("leaks {file} --alive --only Flwo")).exits(2).reports("no class named `Flwo`");
}

#[test]
fn what_frames_hold_at_a_trap_or_an_exit_is_no_leak() {
    for (ending, code) in [("exit(0)", 0), ("fatalError()", 4)] {
        let source = format!(
            "import Foundation
             final class Node {{ var next: Node? }}
             let kept = Node()
             func stop() {{ let node = Node(); node.next = node; {ending} }}
             stop()"
        );
        let leaks = piped("leaks - --format json", &source).exits(code).json();
        assert_eq!((&leaks["leaked"], &leaks["reachable"]), (&json!({}), &json!({ "Node": 2 })));
    }
}

#[test]
fn cycles_made_on_other_threads_are_found() {
    let source = "import Dispatch
        final class Node { var next: Node? }
        DispatchQueue.concurrentPerform(iterations: 8) { _ in let node = Node(); node.next = node }";
    assert_eq!(leaks_of(source)["leaked"], json!({ "Node": 8 }));
}

#[test]
fn what_a_thread_has_is_held_only_if_nothing_can_wake_it() {
    let source = "import Dispatch
        final class Held { var next: Held? }
        final class Lost { var next: Lost? }
        func ring() -> Held { let held = Held(); held.next = held; return held }
        func start() {
            let queue = DispatchQueue(label: \"busy\"), started = DispatchSemaphore(value: 0), queued = ring()
            queue.async {
                do { let lost = Lost(); lost.next = lost }
                let local = ring()
                started.signal()
                DispatchSemaphore(value: 0).wait()
                print(local)
            }
            queue.async { print(queued) }
            started.wait()
        }
        start()";
    let leaks = leaks_of(source);
    assert_eq!((&leaks["leaked"], &leaks["held"]), (&json!({ "Lost": 1 }), &json!({ "Held": 2 })));
    let leaks =
        leaks_of(&source.replace(
            "DispatchSemaphore(value: 0).wait()",
            "_ = DispatchSemaphore(value: 0).wait(timeout: .now() + 99)",
        ));
    assert_eq!((&leaks["held"], &leaks["pending"]), (&json!({}), &json!({ "Held": 2 })));
}

#[test]
fn dot_quotes_any_name() {
    let source = "final class 노드 { var 다음: 노드? }\nfunc f() { let a = 노드(); a.다음 = a; print(\"\\\"}\") }\nf()";
    let done = with_file("leaks \"한글\\N&lt;.swift --format dot", source, "").exits(3).reports("\"}");
    assert!(done.out.starts_with("digraph leaks {\n"), "{}", done.out);
    done.prints(r#"label="\"한글\\N&amp;lt;.swift\n1 object"#)
        .prints(r#"[label="노드#1"]"#)
        .prints(r#"label="다음\nline 2""#);
}

#[test]
fn every_retain_that_may_be_the_unbalanced_one_is_named() {
    let source = "final class Context {}
        do { let context = Context()
            let first = Unmanaged.passRetained(context)
            _ = Unmanaged.passRetained(context)
            first.release() }";
    let retain = &leaks_of(source)["unbalanced"][0];
    assert_eq!((&retain["line"], &retain["count"]), (&json!(3), &json!(1)));
    assert!(retain["advice"].as_str().unwrap().ends_with("may be on line 4"), "{retain}");
}

#[test]
fn work_that_waits_is_named_for_what_it_is() {
    let source = "import Dispatch
        final class Job {}
        do { let job = Job(); DispatchQueue.global().asyncAfter(deadline: .now() + 100) { print(job) } }
        do { let job = Job(); DispatchQueue.main.async { print(job) } }";
    for command in ["leaks - --alive", "trace -"] {
        let done = piped(command, source).exits(0).prints("pending asyncAfter").prints("queued block");
        assert!(!done.out.contains("_T") && !done.out.contains("LibraryClosure"), "{}", done.out);
    }
    let done = piped("compare -", source).prints(" (library)").prints("1 Closure@3");
    assert!(!done.out.contains("_T"), "{}", done.out);
    piped("leaks - --alive", "print(1)").prints("No class instance is reachable");
}

#[test]
fn a_thread_that_unwrapped_its_weak_capture_holds_it_by_that_name() {
    let source = "import Dispatch
        final class Server {
            let started = DispatchSemaphore(value: 0), never = DispatchSemaphore(value: 0)
            func run() {
                DispatchQueue.global().async { [weak self] in
                    guard let self else { return }
                    self.started.signal()
                    self.never.wait()
                }
                started.wait()
            }
        }
        Server().run()
        _ = DispatchSemaphore(value: 0).wait(timeout: .now() + 0.1)";
    let done = piped("leaks -", source);
    assert!(done.out.contains("self in the thread -> Server#1   line 6: guard let self"), "{}{}", done.out, done.err);
}

#[test]
fn a_stored_continuation_is_named() {
    let source = "@MainActor final class Loader {
            var waiter: CheckedContinuation<Void, Never>?
            func login() async { await withCheckedContinuation { waiter = $0 } }
        }
        Task { @MainActor in await Loader().login() }
        await Task { @MainActor in }.value";
    let reason = |source: &str| leaks_of(source)["holders"][0]["reason"].clone();
    let stored = "`Loader#1.waiter` stores the continuation, but the program can no longer reach Loader#1";
    assert_eq!(reason(source), stored);
    assert_eq!(reason(&source.replace("waiter = $0", "_ = $0")), "the program can no longer reach the continuation");
}
