//! `run` and `check`: exit codes, messages and streams.

use std::io::{BufRead, BufReader, Write};

use crate::{arclight, command, finish, piped, with_file};

#[test]
fn passes_arguments_and_input_to_the_program() {
    let source = "print(CommandLine.arguments, readLine() ?? \"none\")";
    let done = with_file("run a.swift -- 1 --two", source, "hello\n").exits(0);
    assert_eq!((&*done.out, &*done.err), ("[\"a.swift\", \"1\", \"--two\"] hello\n", ""));
}

#[test]
fn an_error_shows_its_position_line_and_hint() {
    for command in ["run -", "check -"] {
        let done = piped(command, "let count = 1\nprint(cuont)\n").exits(1);
        assert_eq!(done.reports("<stdin>:2:7").reports("2 | print(cuont)").reports("'count'").out, "");
    }
}

#[test]
fn check_warns_and_runs_nothing() {
    let source = "class A {}\nweak var a = A()\nprint(a == nil)";
    assert_eq!(piped("check -", source).exits(0).reports("warning").reports("<stdin>:2:").out, "");
}

#[test]
fn a_trap_follows_the_output_and_shows_its_line() {
    let done = piped("run -", "print(\"before\")\nlet items = [1]\nprint(items[1])").exits(4);
    assert_eq!(done.reports("trap[index]").reports("<stdin>:3:").reports("3 | print(items[1])").out, "before\n");
}

#[test]
fn a_dangling_unowned_names_the_command_that_says_more() {
    arclight("run samples/dangling_unowned.swift").exits(4).reports("trap[unowned]").reports("--checked");
    arclight("run samples/dangling_unowned.swift --checked").exits(4).reports("let owner = Owner()");
}

#[test]
fn the_heap_has_a_limit() {
    let source = "var rows: [[Int]] = []\nwhile true { rows.append([Int](repeating: rows.count, count: 1000)) }";
    piped("run - --max-heap 16M", source).exits(4).reports("trap[memory]");
}

#[test]
fn the_program_chooses_its_exit_code() {
    piped("run -", "import Foundation\nprint(\"bye\")\nexit(7)").exits(7).prints("bye");
}

#[test]
fn a_seed_repeats_the_random_numbers() {
    let draw = |seed| piped(&format!("run - --seed {seed}"), "print(Int.random(in: 0...Int.max))").exits(0).out;
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn bad_usage_and_unreadable_files_exit_with_two() {
    arclight("run missing.swift").exits(2).reports("cannot read missing.swift");
    arclight("run docs").exits(2).reports("cannot read docs");
    arclight("run").exits(2).reports("<INPUT>");
    arclight("run samples/list.swift --max-heap lots").exits(2).reports("256M");
    arclight("run samples/list.swift --disable-pass borow").exits(2).reports("borrow");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command("run -").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"while true { print(\"y\") }").unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&*first, output.status.code(), &*output.stderr), ("y", Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    for arguments in ["run samples/list.swift", "dump samples/list.swift"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        finish(command(arguments).stdout(full), "").exits(2).reports("cannot write");
    }
}

#[test]
fn colour_is_for_terminals_and_obeys_no_color() {
    let is_coloured = |variables: &[&str]| {
        let mut command = command("dump samples/list.swift");
        finish(command.envs(variables.iter().map(|name| (name, "1"))), "").exits(0).out.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn describes_itself() {
    arclight("--help").exits(0).prints("Examples:").prints("Exit codes:");
    arclight("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
    arclight("completions bash").exits(0).prints("--disable-pass");
    arclight("run samples/list.swift --timings").exits(0).reports("codegen");
}
