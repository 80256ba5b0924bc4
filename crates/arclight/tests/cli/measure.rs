//! `compare` and `explain`.

use serde_json::Value;

use crate::{arclight, piped, with_file};

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no count"))
}

#[test]
fn json_has_the_counts_in_total_and_by_function() {
    let json = arclight("compare samples/list.swift --format json").exits(0).json();
    assert_eq!(json["same_output"], true);
    for mode in [&json["naive"], &json["optimized"]] {
        for instruction in ["strong_retain", "strong_release", "load_weak", "store_weak", "strong_retain_unowned"] {
            assert!(mode["static"][instruction].is_u64() && mode["executed"][instruction].is_u64());
        }
        assert_eq!((number(&mode["allocations"]), number(&mode["live_at_exit"])), (1000, 1000));
        let functions = mode["functions"].as_object().unwrap().values();
        assert_eq!(functions.map(|function| number(&function["increments"])).sum::<u64>(), number(&mode["increments"]));
    }
    assert!(number(&json["naive"]["functions"]["sum(_:)"]["increments"]) >= 1000);
    assert!(number(&json["optimized"]["increments"]) < 10);
}

#[test]
fn both_runs_get_the_same_arguments_input_and_seed() {
    let source = "print(CommandLine.arguments, Int.random(in: 0...Int.max))
        var lines = 0
        while let line = readLine() { print(line); lines += 1 }
        precondition(lines == 2 && CommandLine.arguments.count == 2)";
    with_file("compare a.swift -- x", source, "one\ntwo").exits(0).prints("Both modes printed the same");
}

#[test]
fn a_program_that_traps_is_counted_up_to_the_trap() {
    let done = arclight("compare samples/dangling_unowned.swift --format json").exits(4).reports("trap[unowned]");
    assert_eq!(done.json()["same_output"], true);
}

#[test]
fn output_that_depends_on_the_clock_is_not_the_optimisers_fault() {
    piped("compare -", "import Foundation\nprint(DispatchTime.now().uptimeNanoseconds)")
        .exits(0)
        .prints("two naive runs");
}

#[test]
fn output_that_differs_in_a_threaded_program_is_not_the_optimisers_fault() {
    let source = "import Foundation
        DispatchQueue.concurrentPerform(iterations: 2) { _ in print(DispatchTime.now().uptimeNanoseconds) }";
    assert_eq!(piped("compare - --format json", source).exits(0).json()["verdict"], "scheduling");
}

#[test]
fn by_pass_ends_at_the_optimised_count() {
    let json = arclight("compare samples/list.swift --by-pass --format json").exits(0).json();
    let passes = json["passes"].as_array().unwrap();
    assert_eq!(passes.iter().map(|effect| effect["pass"].as_str().unwrap()).collect::<Vec<_>>(), arclight::passes());
    assert_eq!(passes.last().unwrap()["increments"], json["optimized"]["increments"]);
    assert!(passes.iter().any(|effect| number(&effect["increments_without"]) >= 1000));
}

#[test]
fn explain_puts_the_hottest_line_first_with_its_obstacle() {
    let json = arclight("explain samples/kept_retain.swift --format json").exits(0).json();
    let hottest = &json["lines"][0];
    assert_eq!((number(&hottest["line"]), number(&hottest["optimized_retains"])), (20, 3));
    assert!(hottest["kept"][0]["obstacle"].as_str().unwrap().contains("may overwrite"), "{hottest}");
}

#[test]
fn explain_charges_a_copy_to_the_line_that_writes() {
    let json = arclight("explain samples/copy_on_write.swift --format json").exits(0).json();
    let lines = json["lines"].as_array().unwrap().iter();
    let copies = lines.map(|cost| ["line", "naive_copies", "optimized_copies"].map(|key| number(&cost[key])));
    assert_eq!(copies.filter(|[_, naive, optimized]| naive + optimized > 0).collect::<Vec<_>>(), [[8, 3, 3]]);
}

#[test]
fn a_shared_tree_node_is_no_copy_on_write() {
    let report = arclight("explain tests/bench/red_black_tree.swift -- 100").exits(0).prints("kept, because").out;
    assert!(!report.contains("on write"), "{report}");
}

#[test]
fn explain_hides_the_names_that_only_the_compiler_and_the_library_know() {
    let source = "final class Item {}
        final class Store { var items = [Item(), Item()]; lazy var first: Item = items[0] }
        let store = Store()
        var copy = store.items
        copy.append(store.first)
        print(copy.count, store.items.count)";
    let done = crate::piped("explain -", source).exits(0).prints("inside `Array.append(_:)`: one for each reference");
    assert!(!done.out.contains('$') && !done.out.contains("newArray"), "{}", done.out);
}

#[test]
fn compare_keeps_the_library_apart_and_accounts_for_every_increment() {
    let source = "final class Screen { var onTap: (() -> Void)?; var others: [Screen?] = [] }
        let screen = Screen()
        screen.onTap = { [weak screen] in screen?.others += [nil, Screen()] }
        screen.onTap?()";
    let json = piped("compare - --format json", source).exits(0).json();
    for mode in [&json["naive"], &json["optimized"]] {
        let [user, library] = ["user", "library"].map(|part| number(&mode[part]["increments"]));
        assert_eq!((user + library, library), (number(&mode["increments"]), number(&mode["library_increments"])));
    }
    assert!(number(&json["naive"]["library"]["increments"]) > 0);
    let done = piped("compare -", source).exits(0).prints("the library, inlined or not").prints("of nil or a constant");
    let weak = done.out.lines().filter(|row| row.contains("weak_retain") || row.contains("store_weak"));
    assert_eq!(weak.map(|row| row.contains(" 0%")).collect::<Vec<_>>(), [true], "{}", done.out);
}
