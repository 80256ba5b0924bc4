//! The library inside a host program: traps are values, and runs share nothing.

use std::thread;

use arclight::{ENTRY, Environment, Error, Instrumentation, Mode, PassOptions, Program, Source, TrapKind, Trial};

/// Builds a list in a global, and prints its sum.
fn summing(length: u32) -> String {
    format!(
        "final class Node {{
            let value: Int
            let next: Node?
            init(_ value: Int, _ next: Node?) {{ self.value = value; self.next = next }}
        }}
        var head: Node? = nil
        func push(_ value: Int) {{ head = Node(value, head) }}
        for value in 1...{length} {{ push(value) }}
        var total = 0
        while let node = head {{ total += node.value; head = node.next }}
        print(total)"
    )
}

fn sum_to(length: u32) -> String {
    format!("{}\n", u64::from(length) * u64::from(length + 1) / 2)
}

#[test]
fn a_trap_is_a_value_and_the_host_goes_on() {
    let traps = [
        ("let x: Int? = nil; print(x!)", TrapKind::NilUnwrap),
        ("func f(_ n: Int) -> Int { f(n &+ 1) ^ f(n) }; print(f(0))", TrapKind::Stack),
        ("fatalError(\"no\")", TrapKind::Fatal),
    ];
    for (source, kind) in traps {
        match arclight::run(&format!("print(\"before\")\n{source}")) {
            Err(Error::Trapped { output, trap }) => {
                assert_eq!((&*output, trap.trap.kind, trap.trap.span.line), ("before\n", kind, 2));
            }
            other => panic!("{source}: {other:?}"),
        }
        assert_eq!(arclight::run("print(1)").unwrap(), "1\n");
    }
}

#[test]
fn programs_on_two_threads_do_not_disturb_each_other() {
    thread::scope(|scope| {
        for length in [100_000, 70_000] {
            scope.spawn(move || {
                for _ in 0..5 {
                    assert_eq!(arclight::run(&summing(length)).unwrap(), sum_to(length));
                    assert!(arclight::run("print([1][1])").is_err());
                }
            });
        }
    });
}

#[test]
fn one_executable_runs_on_two_threads_with_globals_of_their_own() {
    let program = Program::new(Source::new("sum.swift", summing(100_000))).unwrap();
    let build = program.build(Mode::Optimized, &PassOptions::default());
    let executable = build.compile(Instrumentation::default()).unwrap();
    let run = || {
        let mut output = Vec::new();
        executable.run(ENTRY, &[], Environment::new(&mut output)).unwrap();
        String::from_utf8(output).unwrap()
    };
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (0..20).for_each(|_| assert_eq!(run(), sum_to(100_000))));
        }
    });
}

#[test]
fn counts_are_the_same_on_every_run() {
    let program = Program::new(Source::new("sum.swift", summing(100))).unwrap();
    let [first, second] = [(); 2].map(|()| program.compare(&mut Trial::default()).unwrap().report);
    assert_eq!(first.naive.totals.allocations, 100);
    assert_eq!(first.naive.totals.executed, second.naive.totals.executed);
    assert_eq!(first.optimized.totals.executed, second.optimized.totals.executed);
}

#[test]
fn checked_code_that_never_ends_stops_at_the_time_limit() {
    let build = Program::new(Source::new("main.swift", "while true {}")).unwrap();
    let build = build.build(Mode::Naive, &PassOptions::default());
    let mut output = Vec::new();
    let environment = Environment { time_limit: Some(std::time::Duration::ZERO), ..Environment::new(&mut output) };
    let outcome = build.run(Instrumentation { checked: true, ..Instrumentation::default() }, environment).unwrap();
    assert!(matches!(outcome.ending, arclight::Ending::Trapped(trap) if trap.kind == TrapKind::Timeout));
}
