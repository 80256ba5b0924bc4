//! Which classes keep plain counts in a program that starts threads, and which must not.

use arclight_codegen::{Listing, listing};

use crate::harness::module;

/// `main` counts an `Item` in a loop, and starts a `Job`. Each test fills in the holes.
const PROGRAM: &str = "
selector #run(@guaranteed $Any)
selector #help(@guaranteed $Any)
extern [sync] @thread_spawn(@owned $Any) spawns #run
extern [io] @host($Any)
extern [io] @host_inout(*$Item?)
global @kept: $Item?
class [union] $Things {
}
class $Base {
}
class $Item : $Base in $Things {
}
class $Holder {
  field item: $Item?
}
class [buffer] $Items {
  field count: i64
  field capacity: i64
  elements $Item?
}
class $Toucher {
  method #help = @help
}
class $Dying {
  deinit @dying
}
class $Job {
  field held: HELD
  method #run = @run
}
func @touch() {
  %slot = global_addr @kept
  return
}
func @help(%self: $Toucher) {
  apply @touch()
  return
}
func @dying(%self: $Dying) {
  apply @touch()
  return
}
func @run(%self: $Job) {
  WORKER
  return
}
func @main(%again: bool) {
  %zero = const 0 : i64
  %item = alloc_ref $Item
  %holder = alloc_ref $Holder
  %items = alloc_ref %zero, $Items
  %toucher = alloc_ref $Toucher
  %kept = global_addr @kept
  store [init] %item, %kept
  %job = alloc_ref $Job
  apply extern @thread_spawn(%job)
  MAIN
  br bb1
bb1:
  strong_retain %item
  strong_release %item
  cond_br %again, bb1, bb2
bb2:
  return
}
export @main
";

/// The CLIF of `main`, given the type of the job's field and more instructions for each side.
fn code(held: &str, worker: &str, main: &str) -> String {
    let module = module(&PROGRAM.replace("HELD", held).replace("WORKER", worker).replace("MAIN", main));
    listing(&module, Listing::Clif, None, |function| module.exports == [function]).unwrap().remove(0).1
}

fn is_atomic(held: &str, worker: &str, main: &str) -> bool {
    code(held, worker, main).contains("atomic_rmw")
}

#[test]
fn what_only_the_first_thread_and_its_globals_hold_is_plain() {
    assert!(!is_atomic("$Loud?", "", "apply @touch()"));
}

#[test]
fn what_each_thread_makes_for_itself_is_plain() {
    assert!(!is_atomic("i64", "%own = alloc_ref $Item\nstrong_release %own", ""));
}

#[test]
fn what_a_job_may_hold_is_atomic() {
    let direct = ["$Item?", "weak $Item?", "unowned $Item?", "unmanaged $Item?"];
    for held in direct.into_iter().chain(["$Base?", "$Things?", "$Any?", "$Holder?", "weak $Holder?", "$Items?"]) {
        assert!(is_atomic(held, "", ""), "{held}");
    }
}

#[test]
fn what_a_global_holds_is_atomic_if_a_job_may_touch_it() {
    for worker in ["%slot = global_addr @kept", "apply @touch()", "class_method #help(%self)"] {
        assert!(is_atomic("i64", worker, ""), "{worker}");
    }
}

#[test]
fn what_a_global_holds_is_atomic_if_a_deinit_may_touch_it() {
    assert!(is_atomic("$Dying?", "", "%dying = alloc_ref $Dying"));
}

#[test]
fn what_an_immortal_object_may_hold_is_atomic() {
    assert!(is_atomic("i64", "%everyones = static_ref $Holder", ""));
}

#[test]
fn what_the_host_is_given_is_atomic() {
    for main in ["apply extern @host(%holder)", "apply extern @host_inout(%kept)"] {
        assert!(is_atomic("i64", "", main), "{main}");
    }
}

#[test]
fn a_plain_count_leaves_an_immortal_object_alone() {
    let branches = |code: &str| code.matches("brif").count();
    let (without, with) = (code("i64", "", ""), code("i64", "%everyones = static_ref $Item", ""));
    assert!(!with.contains("atomic_rmw"), "{with}");
    assert_eq!(branches(&with), branches(&without) + 2, "the retain and the release each test for it");
}
