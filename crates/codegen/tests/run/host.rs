//! The boundary with Rust: arguments, externs, output, errors and listings.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use arclight_codegen::runtime::{Address, Context, Ending, Environment, Externs, Stop, TrapKind};
use arclight_codegen::{Error, Listing, compile, listing};
use arclight_ir::Span;
use itertools::Itertools;

use crate::harness::{PLAIN, build, call, line_at, module, trap};

const CALLS_HOST: &str = "extern @host(i64, *i64) -> (i64, bool)
func @main(%n: i64) -> (i64, bool, i64) {
  %slot = alloc_stack : *i64
  %number, %flag = apply extern @host(%n, %slot)
  %stored = load %slot
  return %number, %flag, %stored
}
export @main
";

#[test]
fn a_host_function_keeps_state_gives_results_and_may_end_the_run() {
    let (module, total, mut externs) = (module(CALLS_HOST), Arc::new(AtomicI64::new(0)), Externs::default());
    let captured = total.clone();
    externs.define("host", move |_: &mut Context, number: i64, slot: Address<i64>| match number {
        0 => Err(Stop::exit(3)),
        1 => Err(Stop::trap(TrapKind::Index, "too far")),
        2 => panic!("broken"),
        _ => {
            #[allow(unsafe_code)]
            // SAFETY: the slot is the callee's to write.
            unsafe {
                slot.as_ptr().write(9)
            };
            Ok((captured.fetch_add(number, Ordering::Relaxed), true))
        }
    });
    let executable = compile(&module, &externs, PLAIN).unwrap();
    drop(externs);
    assert_eq!(call(&executable, "main", &[5]).1.ending, Ending::Returned(vec![0, 1, 9]));
    assert_eq!(call(&executable, "main", &[6]).1.ending, Ending::Returned(vec![5, 1, 9]));
    assert_eq!(call(&executable, "main", &[0]).1.ending, Ending::Exited(3));
    let too_far = trap(call(&executable, "main", &[1]).1);
    assert_eq!((too_far.kind, too_far.message.as_str()), (TrapKind::Index, "too far"));
    assert!(line_at(CALLS_HOST, too_far.span).contains("apply extern @host"));
    assert_eq!(trap(call(&executable, "main", &[2]).1).message, "a host function panicked: broken");
    drop(executable);
    assert_eq!(Arc::strong_count(&total), 1);
}

#[test]
fn externs_and_exports_are_checked() {
    let (module, mut externs) = (module(CALLS_HOST), Externs::default());
    assert_eq!(compile(&module, &externs, PLAIN).err(), Some(Error::UnknownExtern("host".into())));
    externs.define("host", |_: &mut Context, number: f64| Ok(number));
    assert!(matches!(compile(&module, &externs, PLAIN), Err(Error::ExternMismatch { .. })));

    let module = crate::harness::module("export @loud\nexport @Loud_deinit\n");
    let error = |name, arguments| build(&module, PLAIN).run(name, arguments, Environment::new(&mut io::sink())).err();
    assert_eq!(error("missing", &[]), Some(Error::UnknownExport("missing".into())));
    assert_eq!(error("loud", &[]), Some(Error::ArgumentCount { name: "loud".into(), expected: 1, given: 0 }));
    assert_eq!(error("Loud_deinit", &[8]), Some(Error::NotCallable("Loud_deinit".into())));
}

#[test]
fn a_function_may_have_more_arguments_and_results_than_there_are_registers() {
    let (names, types) = ((0..24).map(|index| format!("%v{index}")), (0..24).map(|index| ["i64", "f64"][index % 2]));
    let params = names.clone().zip(types.clone()).map(|(name, ty)| format!("{name}: {ty}")).join(", ");
    let (results, returned) = (types.rev().join(", "), names.rev().join(", "));
    let module =
        module(&format!("func @reverse({params}) -> ({results}) {{\nreturn {returned}\n}}\nexport @reverse\n"));
    let ending = call(&build(&module, PLAIN), "reverse", &(0..24).collect_vec()).1.ending;
    assert_eq!(ending, Ending::Returned((0..24).rev().collect()));
}

#[test]
fn a_trap_in_library_code_is_reported_at_the_user_s_call() {
    let text = "func @library() {\ntrap [index] \"no\"\n}\nfunc @main() {\napply @library()\nreturn\n}\nexport @main\n";
    let mut module = module(text);
    let library = module.functions.values_mut().find(|function| &*function.name == "library").unwrap();
    library.span = Span::LIBRARY;
    library.insts.values_mut().for_each(|inst| inst.span = Span::LIBRARY);
    assert_eq!(line_at(text, trap(call(&build(&module, PLAIN), "main", &[]).1).span), "apply @library()");
}

const COUNTS_UP: &str = "global @count: i64
func @main(%limit: i64) -> (i64) {
  %slot = global_addr @count
  %one = const 1 : i64
  br bb1
bb1:
  %old = load %slot
  %new = checked [sadd] %old, %one
  store [assign] %new, %slot
  apply extern @log(%new)
  %done = cmp [eq] %new, %limit
  cond_br %done, bb2, bb1
bb2:
  return %new
}
export @main
";

#[test]
fn runs_on_two_threads_share_nothing() {
    let module = module(COUNTS_UP);
    let executable = build(&module, PLAIN);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(call(&executable, "main", &[20_000]).0, (1..=20_000).join(" ")));
        }
    });
}

#[test]
fn a_closed_output_ends_an_endless_program() {
    struct Closed;
    impl Write for Closed {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let outcome = build(&module(COUNTS_UP), PLAIN).run("main", &[0], Environment::new(&mut Closed)).unwrap();
    assert_eq!(outcome.ending, Ending::OutputFailed(io::ErrorKind::BrokenPipe));
}

#[test]
fn either_target_can_be_listed() {
    let module = module(COUNTS_UP);
    let text = |stage, target| listing(&module, stage, Some(target), |_| true).map(|functions| functions[0].1.clone());
    assert!(text(Listing::Asm, "x86_64-unknown-linux-gnu").unwrap().contains("%r15"));
    assert!(text(Listing::Asm, "aarch64-apple-darwin").unwrap().contains("x21"));
    assert!(text(Listing::Clif, "aarch64").unwrap().contains("= extern log"));
    assert_eq!(text(Listing::Asm, "riscv64"), Err(Error::UnknownTarget("riscv64".into())));
}
