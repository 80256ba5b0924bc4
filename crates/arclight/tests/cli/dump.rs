//! `dump`: stages, selections and annotations.

use crate::{arclight, with_file};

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
