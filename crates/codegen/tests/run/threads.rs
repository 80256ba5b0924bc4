//! Programs that start threads.

use arclight_codegen::runtime::{Ending, Environment};

use crate::harness::{CHECKED, PLAIN, build, call, module, trap};

const PROGRAM: &str = include_str!("programs/threads.air");

#[test]
fn counts_stay_right_under_contention() {
    let module = module(PROGRAM);
    assert_eq!(call(&build(&module, PLAIN), "shared_counts", &[]).0, "1 2");
    let (log, outcome) = call(&build(&module, CHECKED), "shared_counts", &[]);
    assert_eq!((log.as_str(), outcome.counts.unwrap().increments()), ("1 2", 400_002));
}

#[test]
fn a_trap_on_a_worker_stops_threads_that_spin_or_wait() {
    let module = module(PROGRAM);
    assert_eq!(trap(call(&build(&module, PLAIN), "worker_traps", &[]).1).message, "on a worker");
}

#[test]
fn memory_freed_by_another_thread_is_reused() {
    let (module, mut output) = (module(PROGRAM), Vec::new());
    // Each round allocates a megabyte.
    let environment = Environment { max_heap: Some(32 << 20), ..Environment::new(&mut output) };
    let outcome = build(&module, PLAIN).run("produce", &[100], environment).unwrap();
    assert_eq!(outcome.ending, Ending::Returned(Vec::new()));
}
