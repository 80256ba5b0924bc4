//! Files as people save them, and files that are not source at all.

use crate::with_file;

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for ending in ["\n", "\r\n", "\r"] {
        let source = ["\u{feff}#!/usr/bin/env arclight", "let 이름 = \"세계\"", "\tprint(\"안녕\", 이름)"].join(ending);
        assert_eq!(with_file("run a.swift", &source, "").exits(0).out, "안녕 세계\n");
        with_file("run a.swift", format!("{source}{ending}print(이름, 없음)"), "").exits(1).reports("a.swift:4:11");
    }
}

#[test]
fn an_empty_file_does_nothing() {
    for command in ["run", "check", "dump", "compare", "explain"] {
        assert_eq!(with_file(&format!("{command} a.swift"), "", "").exits(0).err, "");
    }
}

#[test]
fn other_encodings_are_named() {
    with_file("run a.swift", b"print(1)\nprint(\"caf\xe9\")", "").exits(1).reports("UTF-8").reports("a.swift:2:11");
    let utf16: Vec<u8> = "print(1)".encode_utf16().flat_map(u16::to_le_bytes).collect();
    with_file("run a.swift", &utf16, "").exits(1).reports("UTF-16");
    with_file("run a.swift", [&[0xFF, 0xFE], &utf16[..]].concat(), "").exits(1).reports("UTF-16");
}

#[test]
fn binary_and_huge_files_are_refused() {
    with_file("run a.swift", b"\x7fELF\x02\x01\x01\0\0\0", "").exits(1).reports("binary file");
    with_file("run a.swift", "\n".repeat(17 << 20), "").exits(1).reports("too large").reports("16 MiB");
}

#[test]
fn malformed_air_gets_a_located_error() {
    let air = "air 1 uncounted\nexport @main\nfunc @main() {\n  end_lifetime %missing\n  return\n}\n";
    with_file("run a.air", air, "").exits(1).reports("a.air:4:16").reports("%missing");
    with_file("run a.air", "air 99 lowered\n", "").exits(1).reports("version 99");
    with_file("run a.air", "air 1 lowered\n", "").exits(1).reports("`main`");
}

#[test]
fn an_uncaught_error_is_described() {
    for (call, message) in [("try!", "unexpectedly raised an error: "), ("try", "Error raised at top level: ")] {
        let source = format!(
            "enum Fault: Error {{ case code(Int) }}\nfunc fail() throws {{ throw Fault.code(7) }}\n{call} fail()"
        );
        with_file("run a.swift", &source, "").exits(4).reports(&format!("{message}main.Fault.code(7)"));
    }
}

#[test]
fn a_trap_in_hand_written_air_points_into_it() {
    let air = "air 1 uncounted\nexport @main\nfunc @main() {\n  trap [fatal] \"stop\"\n}\n";
    with_file("run a.air", air, "").exits(4).reports("trap[fatal]: stop").reports("a.air:4:3");
}
