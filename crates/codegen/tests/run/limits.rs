//! Depth, memory and exclusivity.

use arclight_codegen::runtime::{Environment, TrapKind};

use crate::harness::{PLAIN, assert_logs, assert_traps, build, call, module, trap};

const PROGRAM: &str = include_str!("programs/limits.air");

#[test]
fn a_chain_deeper_than_the_native_stack_allows_dies_in_order() {
    assert_logs(PROGRAM, "deep_chain", "1 2");
}

#[test]
fn a_recursion_100_000_deep_runs() {
    assert_logs(PROGRAM, "deep_recursion", "5000050000");
}

#[test]
fn runaway_recursion_names_the_functions() {
    let module = module(&format!("{PROGRAM}export @ping\n"));
    let trap = trap(call(&build(&module, PLAIN), "ping", &[]).1);
    assert_eq!(trap.kind, TrapKind::Stack);
    assert!(trap.message.ends_with("in a recursion of `ping`, `pong`"), "{trap}");
}

#[test]
fn allocation_stops_at_the_limit() {
    let module = module(&format!("{PROGRAM}export @chain\n"));
    let mut output = Vec::new();
    let environment = Environment { max_heap: Some(1 << 20), ..Environment::new(&mut output) };
    let trap = trap(build(&module, PLAIN).run("chain", &[1 << 40], environment).unwrap());
    assert_eq!(
        (trap.kind, trap.message.as_str()),
        (TrapKind::Memory, "the heap would pass its limit of 1048576 bytes")
    );
}

#[test]
fn a_size_that_overflows_is_refused() {
    assert_traps(PROGRAM, "huge_buffer", TrapKind::Memory, "no more memory", "%buffer = alloc_ref %capacity, $Words");
}

#[test]
fn accesses_conflict_only_at_one_address() {
    assert_logs(PROGRAM, "neighbours", "");
    let kind = TrapKind::Exclusivity;
    assert_traps(PROGRAM, "read_while_modifying", kind, "read begins during a modif", "check_access [read] %a");
    assert_traps(PROGRAM, "modify_while_reading", kind, "begins during a read", "begin_access [modify] %b");
}
