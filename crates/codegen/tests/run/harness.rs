//! Runs a program in each of the ways in which it can be compiled, and checks that they agree.

use arclight_codegen::runtime::{Context, Ending, Environment, Externs, Instrumentation, Outcome, TrapKind};
use arclight_codegen::{Executable, Trap, Trust, compile_with};
use arclight_ir::Module;

pub const PLAIN: Instrumentation = Instrumentation { checked: false, counts: false, snapshot: false, events: false };
pub const CHECKED: Instrumentation = Instrumentation { checked: true, counts: true, ..PLAIN };

#[allow(unsafe_code)]
// SAFETY: these tests' programs keep the contract, apart from those that miscount on purpose in a checked run.
pub const VOUCHED: Trust = unsafe { Trust::vouched() };

const COMMON: &str = include_str!("programs/common.air");

/// Calling `main` from a loop, though only once, makes all code inline.
pub const HOT_ENTRY: &str =
    "func @start() {\nbr bb1\nbb1:\napply @main()\n%again = const 0 : bool\ncond_br %again, bb1, bb2\nbb2:\nreturn\n}";
pub const COLD_ENTRY: &str = "func @start() {\napply @main()\nreturn\n}";
const THREADS: &str = "selector #unused(@guaranteed $Any)\nextern [sync] @unused(@owned $Any) spawns #unused";

/// A module of the common declarations and `text`.
pub fn module(text: &str) -> Module {
    let text = format!("{COMMON}{text}");
    arclight_ir::parse(&text).unwrap_or_else(|error| {
        panic!("{}: {}", error.message, text.lines().nth(error.position.line as usize - 1).unwrap_or_default())
    })
}

/// The line of `text` that a span in [`module`] points at.
pub fn line_at(text: &str, span: arclight_ir::Span) -> &str {
    text.lines().nth(span.line as usize - 1 - COMMON.lines().count()).expect("the span is in the text").trim()
}

pub fn externs() -> Externs {
    let mut externs = Externs::standard();
    externs.define("log", |context: &mut Context, number: i64| context.write(&[format!("{number} ").as_bytes()]));
    externs
}

pub fn build(module: &Module, instrumentation: Instrumentation) -> Executable<'_> {
    compile_with(module, &externs(), instrumentation, VOUCHED).unwrap()
}

/// What an export logs, and how it ends.
pub fn call(executable: &Executable<'_>, name: &str, arguments: &[u64]) -> (String, Outcome<Trap>) {
    let mut output = Vec::new();
    let environment = Environment { max_heap: Some(256 << 20), ..Environment::new(&mut output) };
    let outcome = executable.run(name, arguments, environment).unwrap();
    (String::from_utf8(output).unwrap().trim_end().to_owned(), outcome)
}

/// Runs the function named `entry` in every way.
fn run_all(text: &str, entry: &str, mut check: impl FnMut(&str, String, Outcome<Trap>)) {
    let ways = [
        ("cold", COLD_ENTRY, "", PLAIN, VOUCHED),
        ("hot", HOT_ENTRY, "", PLAIN, VOUCHED),
        ("threaded", HOT_ENTRY, THREADS, PLAIN, VOUCHED),
        ("checked", HOT_ENTRY, "", CHECKED, VOUCHED),
        ("guarded, cold", COLD_ENTRY, "", PLAIN, Trust::GUARDED),
        ("guarded, hot", HOT_ENTRY, "", CHECKED, Trust::GUARDED),
    ];
    for (way, start, threads, instrumentation, trust) in ways {
        let start = start.replace("@main", &format!("@{entry}"));
        let module = module(&format!("{text}\n{start}\nexport @start\n{threads}\n"));
        let (log, outcome) = call(&compile_with(&module, &externs(), instrumentation, trust).unwrap(), "start", &[]);
        check(way, log, outcome);
    }
}

/// `entry` logs these numbers, returns, and leaves no object alive.
#[track_caller]
pub fn assert_logs(text: &str, entry: &str, expected: &str) {
    run_all(text, entry, |way, log, outcome| {
        assert_eq!((log.as_str(), outcome.ending), (expected, Ending::Returned(Vec::new())), "{way}");
        assert_eq!(outcome.counts.unwrap_or_default().live_at_exit, [], "{way}");
    });
}

/// `entry` traps on this line, with a message that holds `message`.
#[track_caller]
pub fn assert_traps(text: &str, entry: &str, kind: TrapKind, message: &str, line: &str) {
    run_all(text, entry, |way, _, outcome| {
        let trap = trap(outcome);
        assert_eq!((trap.kind, line_at(text, trap.span)), (kind, line), "{way}: {trap}");
        assert!(trap.message.contains(message), "{way}: {trap}");
    });
}

#[track_caller]
pub fn trap(outcome: Outcome<Trap>) -> Trap {
    match outcome.ending {
        Ending::Trapped(trap) => trap,
        ending => panic!("expected a trap, not {ending:?}"),
    }
}
