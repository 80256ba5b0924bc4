//! When objects die, and in what order.

use arclight_codegen::runtime::TrapKind;

use crate::harness::{assert_logs, assert_traps};

pub const PROGRAM: &str = include_str!("programs/lifetimes.air");

#[test]
fn deinits_run_from_the_subclass_up_and_fields_go_from_the_root_down() {
    assert_logs(PROGRAM, "inheritance", "1 1 0 9 200 1 2 3");
}

#[test]
fn a_class_may_be_in_several_unions() {
    assert_logs(PROGRAM, "unions", "1 1 0 0 100 1");
}

#[test]
fn elements_go_first_to_last_in_small_and_large_buffers() {
    assert_logs(PROGRAM, "buffers", "1 2 3 1 2 3");
}

#[test]
fn only_a_mortal_object_with_one_reference_is_unique() {
    assert_logs(PROGRAM, "uniqueness", "1 0 0 0 7");
}

#[test]
fn an_object_in_a_frame_is_destroyed_but_not_freed() {
    assert_logs(PROGRAM, "on_stack", "4 0 5");
}

#[test]
fn a_weak_reference_turns_nil() {
    assert_logs(PROGRAM, "weak", "1 7 0");
    assert_logs(PROGRAM, "weak_in_deinit", "0");
}

#[test]
fn one_object_may_have_all_three_counts() {
    assert_logs(PROGRAM, "all_states", "7");
}

#[test]
fn a_dangling_unowned_read_names_the_class() {
    assert_traps(PROGRAM, "dangling", TrapKind::Unowned, "`Loud`", "%read = strong_retain_unowned %unowned : $Loud");
}

#[test]
fn resurrection_traps_unless_the_fields_let_go() {
    assert_traps(PROGRAM, "resurrection", TrapKind::Fatal, "`Phoenix`", "strong_release %phoenix");
    assert_logs(PROGRAM, "kept_in_own_field", "1");
}
