//! `arclight trace`, and the traps that explain a misused object.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{Done, arclight, command, piped, with_file};

fn events(done: &Done) -> Vec<Value> {
    done.out.lines().map(|line| serde_json::from_str(line).expect("JSON Lines alone")).collect()
}

/// Each event as a few words: `12 strong 1`, `14 deiniting`.
fn outline(done: Done) -> Vec<String> {
    let words = |event: &Value| match event["event"].as_str()? {
        "count" => Some(format!("{} {} {}", event["line"], event["count"].as_str()?, event["new"])),
        "state" => Some(format!("{} {}", event["line"], event["state"].as_str()?)),
        "output" | "dead_bytes" => None,
        other => Some(format!("{} {other}", event["line"])),
    };
    events(&done.exits(0)).iter().filter_map(words).collect()
}

#[test]
fn counts_as_a_textbook_does() {
    assert_eq!(
        outline(arclight("trace samples/counting.swift --only Book --format json")),
        [
            "12 live",
            "12 strong 1",
            "14 strong 2",
            "15 strong 3",
            "17 strong 2",
            "19 strong 1",
            "21 strong 0",
            "21 deiniting",
            "21 dead"
        ]
    );
    arclight("trace samples/counting.swift").prints("+ Shelf#1.book").prints("- mine").prints("\nthe book is gone\n");
}

#[test]
fn an_object_passes_through_all_five_states() {
    let source = "final class Cell {}
        var strong: Cell? = Cell()
        unowned var borrowed: Cell? = strong
        weak var watching = strong
        strong = nil
        borrowed = nil
        watching = nil";
    assert_eq!(
        outline(piped("trace - --format json", source)),
        [
            "2 live",
            "2 strong 1",
            "3 unowned 1",
            "4 side_table",
            "4 weak 1",
            "5 strong 0",
            "5 deiniting",
            "5 deinited",
            "6 unowned 0",
            "6 freed",
            "7 weak 0",
            "7 dead"
        ]
    );
}

#[test]
fn a_zombie_stays_until_each_weak_reference_is_read_or_dropped() {
    let source = "final class Image { var pixels = (0, 0, 0, 0, 0, 0, 0, 0, 0, 0) }
        var image: Image? = Image()
        weak var first = image
        weak var second = image
        image = nil
        print(first == nil, first == nil)
        print(second == nil)";
    let run = || piped("trace - --weak-model swift3 --format json", source);
    assert_eq!(
        outline(run())[4..],
        ["5 strong 0", "5 deiniting", "5 zombie", "6 read_nil", "6 weak 1", "7 read_nil", "7 weak 0", "7 dead"]
    );
    let bytes = events(&run()).pop().unwrap();
    assert!(bytes["swift3"]["peak"].as_u64().unwrap() >= 80 && bytes["swift3"]["at_exit"] == 0, "{bytes}");
    assert_eq!(bytes["side_tables"]["peak"], bytes["side_tables"]["at_exit"]);
}

#[test]
fn every_operation_adds_up_to_what_compare_counts() {
    let compared = arclight("compare samples/three_strengths.swift --format json").json();
    for mode in ["naive", "optimized"] {
        let traced =
            events(&arclight(&format!("trace samples/three_strengths.swift --all --arc {mode} --format json")));
        let is_retain = |event: &&Value| {
            event["count"] == "strong" && event["old"] != 0 && event["new"].as_u64() > event["old"].as_u64()
        };
        assert_eq!(json!(traced.iter().filter(is_retain).count()), compared[mode]["increments"], "{mode}");
    }
}

#[test]
fn output_is_kept_as_it_was_written() {
    let source = "final class A {}\nprint(\"한글 \\\"</script>\", terminator: \"\")\nlet a = A()\nprint(\"!\")";
    let written = events(&piped("trace - --format json", source));
    assert_eq!(written.iter().filter_map(|event| event["text"].as_str()).collect::<String>(), "한글 \"</script>!\n");
    piped("trace -", source).prints("</script>\n  3 | let a = A()\n");
}

#[test]
fn an_endless_program_streams_until_its_reader_goes() {
    let mut child = command("trace -").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"final class A {}\nvar a = A()\nwhile true { a = A() }").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("A#5000 ")));
    drop(lines);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn threads_are_told_apart_and_their_counts_follow_on() {
    let source = "import Dispatch
        final class Shared {}
        let shared = Shared()
        let group = DispatchGroup()
        for _ in 0..<4 { DispatchQueue.global().async(group: group) {
            for _ in 0..<50 {
                let mine = shared
                _ = mine
            }
        } }
        group.wait()";
    let traced = events(&piped("trace - --only Shared --format json", source).exits(0));
    let counts: Vec<_> = traced.iter().filter(|event| event["event"] == "count").collect();
    assert!(counts.windows(2).all(|pair| pair[0]["new"] == pair[1]["old"]));
    assert!(counts.iter().any(|event| event["thread"] != 0));
    assert_eq!(counts.last().unwrap()["new"], 1);
}

#[test]
fn a_dangling_read_names_the_reference_and_where_its_object_went() {
    for mode in ["naive", "optimized"] {
        let run = |options| arclight(&format!("run samples/dangling_unowned.swift --arc {mode} {options}")).exits(4);
        run("").reports("`owner`").reports("`Owner`").reports("arclight run --checked");
        run("--checked")
            .reports("it was made here")
            .reports(".swift:15:")
            .reports("its last strong reference went here");
    }
    arclight("trace samples/dangling_unowned.swift").exits(4).prints("deinited").reports("trap[unowned]");
}

#[test]
fn manual_counting_is_checked_with_both_positions() {
    let source = |misuse| {
        format!(
            "final class Parcel {{ var weight = 1 }}
             func post() -> Unmanaged<Parcel> {{ Unmanaged.passRetained(Parcel()) }}
             let parcel = post()
             parcel.release()
             {misuse}"
        )
    };
    for misuse in ["parcel.release()", "print(parcel.takeUnretainedValue().weight)"] {
        for mode in ["naive", "optimized"] {
            let done = piped(&format!("run - --checked --arc {mode}"), &source(misuse)).exits(4);
            done.reports("trap[use-after-free]").reports("<stdin>:5:").reports("<stdin>:4:");
        }
    }
    let air = "air 1 lowered\nclass $Cell {\n}\nexport @main\nfunc @main() {\n%cell = alloc_ref $Cell\n\
               strong_release %cell\nstrong_release %cell\nreturn\n}";
    with_file("run cell.air --checked", air, "").exits(4).reports("over-release").reports("air:8:").reports("air:7:");
}

#[test]
fn the_command_that_a_trap_names_gives_the_line_of_the_source() {
    let source = "final class Screen { var name = 1 }
        struct Handle { unowned let screen: Screen }
        func main() {
            var all = [Screen()]
            let handle = Handle(screen: all[0])
            all.removeAll()
            print(handle.screen.name)
        }
        main()";
    piped("run -", source).exits(4).reports("`arclight run --checked`");
    piped("run - --checked --arc naive", source).exits(4).reports("went here\n --> <stdin>:6:");
    piped("run - --checked", source).exits(4).reports("went here\n --> <stdin>:6:");
}

#[test]
fn every_command_that_watches_objects_sees_an_over_release() {
    let source = "final class Cell { var n = 1 }
        do { let cell = Cell(); Unmanaged.passUnretained(cell).release(); print(cell.n) }";
    for command in ["leaks -", "trace -", "report - -o -"] {
        piped(command, source).exits(4).reports("trap[use-after-free]");
    }
}

#[test]
fn a_captured_variable_holds_its_box() {
    let source = "func main() {
            var n = 0
            var bump: (() -> Void)? = { n += 1 }
            bump?()
            bump = nil
        }
        main()";
    assert_eq!(
        outline(piped("trace - --only Box(n) --format json", source)),
        ["2 live", "2 strong 1", "3 strong 2", "5 strong 1", "6 strong 0", "6 deiniting", "6 dead"]
    );
    piped("trace -", source).prints("strong 0 -> 1   + n\n").prints("strong 1 -> 0   - n\n");
}

#[test]
fn an_object_that_is_never_made_is_said_to_be_missing() {
    arclight("trace samples/counting.swift --only Book#7").exits(0).reports("this run made no `Book#7`");
    assert_eq!(arclight("trace samples/counting.swift --only Book#1").err, "");
}

#[test]
fn a_program_written_as_ir_keeps_its_own_names() {
    let air = "air 2 uncounted
class $Node {
}
class [closure] $Callback {
  field node: $Node?
}
export @main
func @main() {
  %root = alloc_ref $Node
  %callback = alloc_ref $Callback
  %capture = ref_element_addr %callback, $Callback.node
  store [init] %root, %capture
  end_lifetime %callback
  end_lifetime %root
  return
}
";
    let done = with_file("trace a.air", air, "").exits(0).prints("+ %root").prints("node in Callback#1");
    assert!(!done.out.contains("(library)") && !done.out.contains("a temporary"), "{}", done.out);
}
