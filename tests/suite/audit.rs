//! The audit catches each kind of difference, and raises no false alarm.
//!
//! A correct optimiser makes no difference to catch, so most tests audit one program against a slightly different one.

use arclight::{Audit, Ending, Environment, Instrumentation, Mode, PassOptions, Program, Source, Trap, TrapKind};

fn program(name: &str, text: &str) -> Program {
    Program::new(Source::new(name, text)).unwrap_or_else(|errors| panic!("{errors}"))
}

fn run(audit: &Audit, input: &str, seed: u64) -> (String, Ending<Trap>) {
    let (mut input, mut output) = (input.as_bytes(), Vec::new());
    let outcome = audit.run(Environment { input: Some(&mut input), seed, ..Environment::new(&mut output) }).unwrap();
    (String::from_utf8(output).unwrap(), outcome.ending)
}

fn audit(text: &str) -> Audit {
    program("main.swift", text).audit(&PassOptions::default())
}

/// The output of a program that passes its audit.
#[track_caller]
fn passes(audit: &Audit, input: &str, seed: u64) -> String {
    let (output, ending) = run(audit, input, seed);
    assert_eq!(ending, Ending::Returned(Vec::new()));
    output
}

#[track_caller]
fn trap(audit: &Audit, kind: TrapKind) -> (String, Trap) {
    match run(audit, "", 0) {
        (output, Ending::Trapped(trap)) if trap.kind == kind => (output, trap),
        other => panic!("wanted a trap of the kind {kind}, but got {other:?}"),
    }
}

/// Audits `text` with `wrong` in place of its `HOLE` against the same with `right` there.
#[track_caller]
fn caught(text: &str, right: &str, wrong: &str) -> (String, Trap) {
    let name = if text.starts_with("air") { "main.air" } else { "main.swift" };
    let [right, wrong] = [right, wrong].map(|filling| program(name, &text.replace("HOLE", filling)));
    trap(&wrong.audit_against(right, &PassOptions::default()), TrapKind::Audit)
}

/// The line of a trap, and those of its notes.
fn lines(trap: &Trap) -> Vec<u32> {
    [trap.span].into_iter().chain(trap.notes.iter().map(|note| note.1)).map(|span| span.line).collect()
}

#[test]
fn empty_deinits_in_another_order() {
    let text = "class Lamp { deinit {} }
        var first: Lamp? = Lamp()
        var second: Lamp? = Lamp()
        HOLE";
    let (_, trap) = caught(text, "first = nil\nsecond = nil", "\nsecond = nil\nfirst = nil");
    assert_eq!(
        trap.message,
        "optimised code runs the deinit of an instance of `Lamp`, \
         where naive counting runs the deinit of another instance of `Lamp`"
    );
    assert_eq!(lines(&trap), [5, 3, 4, 2]);
}

#[test]
fn a_deinit_on_the_other_side_of_output_or_an_extern() {
    for (action, wording) in [("print(2)", r#"prints "2\n""#), ("_ = Bool.random()", "calls the extern `random`")] {
        let text = "class Lamp { deinit {} }\nvar lamp: Lamp? = Lamp()\nprint(1)\nHOLE";
        let (output, trap) = caught(text, &format!("lamp = nil; {action}"), &format!("{action}; lamp = nil"));
        assert!(trap.message.starts_with(&format!("optimised code {wording}, where naive counting runs")), "{trap}");
        assert_eq!((&*output, trap.span.line), ("1\n", 4));
    }
}

#[test]
fn a_deinit_before_the_end_of_a_variable_where_nothing_prints() {
    let text = "class Lamp { deinit {} }
        func run() {
            var kept: Lamp? = nil
            do { var lamp: Lamp? = Lamp(); HOLE }
        }
        run()";
    let (_, trap) = caught(text, "swap(&kept, &lamp)", "swap(&kept, &lamp); kept = nil");
    assert!(trap.message.ends_with("where naive counting reaches the end of a variable's scope"), "{trap}");
}

#[test]
fn a_deinit_that_never_runs() {
    let (_, trap) = caught("class Lamp { deinit {} }\nvar lamp: Lamp? = Lamp()\nHOLE", "lamp = nil", "");
    assert!(trap.message.starts_with("optimised code reaches the end, where naive counting runs the deinit"), "{trap}");
}

#[test]
fn a_weak_read_that_finds_something_else() {
    let text = "class Cat {}
        var cat: Cat? = Cat()
        weak var seen = cat
        var isThere = seen != nil
        HOLE
        isThere = seen != nil";
    let (_, trap) = caught(text, "", "cat = nil");
    assert_eq!(
        trap.message,
        "optimised code finds nil in a weak or unowned reference, \
         where naive counting finds an instance of `Cat` through a weak or unowned reference"
    );
    assert_eq!(lines(&trap), [6, 6, 2]);
    assert!(caught(text, "", "cat = Cat(); seen = cat").1.message.contains("finds another instance of `Cat`"));
}

#[test]
fn an_unowned_read_that_traps() {
    let text = "class Cat { var age = 1 }\nvar cat: Cat? = Cat()\nunowned let seen = cat!\nHOLE\nlet age = seen.age";
    let (_, trap) = caught(text, "", "cat = nil");
    assert!(trap.message.starts_with("optimised code traps (unowned: "), "{trap}");
    assert_eq!(lines(&trap)[..2], [5, 2]);
}

#[test]
fn another_answer_about_uniqueness() {
    let text = "class Box {}\nvar box = Box()\nvar other: Box? = HOLE\n_ = isKnownUniquelyReferenced(&box)";
    assert_eq!(
        caught(text, "box", "nil").1.message,
        "optimised code finds an instance of `Box` uniquely referenced, \
         where naive counting finds an instance of `Box` shared"
    );
}

#[test]
fn another_ending() {
    let text = "import Foundation\nlet items = [1]\nHOLE";
    let (_, trap) = caught(text, "exit(1)", "exit(2)");
    assert_eq!(trap.message, "optimised code exits with code 2, where naive counting exits with code 1");
    assert!(caught(text, "_ = items[1]", "").1.message.contains("where naive counting traps (index: "));
}

const LOWERED: &str = "air 1 lowered
    class $Cell {
      field value: i64
    }
    export @main
    func @main() {
      %cell = alloc_ref $Cell
      %slot = ref_element_addr %cell, $Cell.value
      %one = const 1 : i64
      HOLE
      return
    }
    ";

#[test]
fn miscounted_references() {
    let right = "store [init] %one, %slot\nstrong_release %cell";
    let (_, trap) = caught(LOWERED, right, "strong_release %cell\nstore [init] %one, %slot");
    assert!(trap.message.contains("use of an instance of `Cell` that was already destroyed"), "{trap}");
    assert_eq!(lines(&trap), [11, 7, 10]);

    let (_, trap) = caught(LOWERED, right, "strong_release %cell\nstrong_release %cell");
    assert!(trap.message.contains("over-release of an instance of `Cell`"), "{trap}");

    let (_, trap) = caught(LOWERED, right, "store [init] %one, %slot");
    assert!(trap.message.ends_with("leaves 1 alive at exit, where naive counting leaves 0"), "{trap}");
    assert_eq!(lines(&trap), [7]);
}

#[test]
fn a_program_keeps_its_own_trap() {
    let (output, trap) = trap(&audit("print(1)\nlet items = [1]\nprint(items[1])"), TrapKind::Index);
    assert_eq!((&*output, trap.span.line), ("1\n", 3));
}

#[test]
fn input_addresses_clocks_and_random_numbers_are_no_difference() {
    let text = r#"import Foundation
        final class Key: Hashable {
            static func == (a: Key, b: Key) -> Bool { a === b }
            func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
            deinit {}
        }
        var keys = Set((0..<50).map { _ in Key() })
        print(keys.map { ObjectIdentifier($0) }, DispatchTime.now().uptimeNanoseconds, Int.random(in: 0...1000))
        keys = []
        while let line = readLine() { print("got", line) }"#;
    assert!(passes(&audit(text), "a\nb\n", 1).ends_with("\ngot a\ngot b\n"));
}

#[test]
fn a_long_run_is_stopped_at_an_early_difference() {
    let (output, _) = caught("print(HOLE)\nwhile true { print(0) }", "1", "2");
    assert_eq!(output, "");
}

#[test]
fn the_seed_chooses_the_order_of_threads() {
    let audit = audit(
        r#"import Foundation
        final class Ticket { let number: Int; init(_ number: Int) { self.number = number }; deinit { print(number) } }
        let group = DispatchGroup()
        for number in 0..<6 { DispatchQueue.global().async(group: group) { _ = Ticket(number) } }
        group.wait()"#,
    );
    let orders: std::collections::BTreeSet<_> = (0..10).map(|seed| passes(&audit, "", seed)).collect();
    assert!(orders.len() > 1 && orders.iter().all(|order| order.lines().count() == 6), "{orders:?}");
    assert_eq!(passes(&audit, "", 3), passes(&audit, "", 3));
}

#[test]
fn time_is_virtual_and_an_endless_job_keeps_no_one_waiting() {
    let text = r#"import Foundation
        DispatchQueue.global().async { var trips = 0; while true { trips &+= 1 } }
        usleep(2000)
        print("awake")"#;
    assert_eq!(passes(&audit(text), "", 0), "awake\n");
    let text = "import Foundation\nsleep(86400)\nprint(DispatchTime.now().uptimeNanoseconds >= 86_400_000_000_000)";
    assert_eq!(passes(&audit(text), "", 0), "true\n");
}

#[test]
fn a_deadlock_says_who_waits_where() {
    let text = r#"import Foundation
        let lock = NSLock(), done = DispatchSemaphore(value: 0)
        lock.lock()
        DispatchQueue.global().async {
            lock.lock()
            done.signal()
        }
        print("waiting")
        done.wait()"#;
    let (output, audited) = trap(&audit(text), TrapKind::Deadlock);
    assert_eq!((&*output, lines(&audited)), ("waiting\n", vec![9, 5]));
    assert!(audited.message.contains("the main thread waits for a lock"), "{audited}");
    assert!(audited.message.contains("worker 1 waits for another lock"), "{audited}");
    let Err(arclight::Error::Trapped { output, trap }) = arclight::run(text) else { panic!("it did not trap") };
    assert_eq!((&*output, &trap.trap.message, lines(&trap.trap)), ("waiting\n", &audited.message, vec![9, 5]));
}

#[test]
fn a_quarantine_lets_a_checked_run_reuse_old_memory() {
    let text = "class Cell {}\nprint(Set((0..<2000).map { _ in ObjectIdentifier(Cell()) }).count < 2000)";
    let build = program("main.swift", text).build(Mode::Naive, &PassOptions::default());
    let reuses = |quarantine| {
        let (checked, mut output) = (Instrumentation { checked: true, ..Instrumentation::default() }, Vec::new());
        build.run(checked, Environment { quarantine, ..Environment::new(&mut output) }).unwrap();
        output == b"true\n"
    };
    assert!(reuses(Some(1024)) && !reuses(None));
}
