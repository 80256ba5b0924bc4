//! Depth, memory, counts, classes and exclusivity.

use arclight_codegen::runtime::abi::header;
use arclight_codegen::runtime::{Context, Environment, Reference, TrapKind};
use arclight_codegen::{Error, compile};
use arclight_ir::{Builder, Class, ClassKind, Function, Op, Signature, Span, Type};

use crate::harness::{PLAIN, assert_logs, assert_traps, build, call, externs, module, trap};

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
#[allow(unsafe_code)]
fn manual_retains_trap_long_before_a_count_wraps() {
    let module = module(
        "extern [io] @inflate($Loud)
        func @main(%id: i64) {
            %loud = apply @loud(%id)
            apply extern @inflate(%loud)
            manual_retain %loud
            apply extern @log(%id)
            manual_retain %loud
            apply extern @log(%id)
            return
        }
        export @main",
    );
    // Stands in for all but the last of the retains that are allowed, which would take minutes.
    let mut externs = externs();
    externs.define("inflate", |_: &mut Context, object: Reference| {
        // SAFETY: the argument is a live object, which opens with its header.
        unsafe { *(object.0 as *mut i64) += ((1 << 36) - 1) * header::ONE };
        Ok(())
    });
    let (log, outcome) =
        call(&arclight_codegen::compile_with(&module, &externs, PLAIN, crate::harness::VOUCHED).unwrap(), "main", &[7]);
    let trap = trap(outcome);
    assert_eq!((log.as_str(), trap.kind), ("7", TrapKind::Overflow));
    assert_eq!(trap.message, "an instance of `Loud` was retained too many times");
}

#[test]
fn more_classes_than_a_header_can_name_are_refused() {
    let mut module = module("");
    let mut main = Builder::new(Function::new("main", Signature::default(), Span::LIBRARY));
    // String bytes are one class more.
    for number in 0..1 << 20 {
        let class = module.classes.push(Class::new(number.to_string(), ClassKind::Instance));
        main.value(Op::StaticRef(class), &[], Type::object(class));
    }
    main.ret(&[]);
    module.exports.push(module.functions.push(main.finish()));
    let refusal = compile(&module, &externs(), PLAIN).err();
    assert!(matches!(&refusal, Some(Error::TooLarge(what)) if what == "the number of classes"), "{refusal:?}");
}

#[test]
fn accesses_conflict_only_at_one_address() {
    assert_logs(PROGRAM, "neighbours", "");
    let kind = TrapKind::Exclusivity;
    assert_traps(PROGRAM, "read_while_modifying", kind, "read begins during a modif", "check_access [read] %a");
    assert_traps(PROGRAM, "modify_while_reading", kind, "begins during a read", "begin_access [modify] %b");
}
