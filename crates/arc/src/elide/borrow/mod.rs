//! Lets a value go without a count while something else holds its object.
//!
//! ```text
//! bb1(%node: @owned $Node):                       bb1(%node: @guaranteed $Node):
//!   %slot = ref_element_addr %node, $Node.next      %slot = ref_element_addr %node, $Node.next
//!   %next = load %slot : @owned $Node?       =>     %next = load %slot : @guaranteed $Node?
//!   br bb1(%next)                                   br bb1(%next)
//! ```
//!
//! Each borrowed value has an [`Anchor`](crate::evidence::Anchor): the slots and owned values that keep its object alive.
//! Borrowing is legal if no [`Threat`] to that anchor lies in the value's live range. A marker is part of that range, so
//! the release that is left out could never have been the last.
//!
//! The search is optimistic. Everything that could be borrowed is; then the threatened values are given a count, one
//! layer at a time, until none is left. So a loop that only walks counts nothing, and neither does a recursion that
//! only returns what it found.

mod candidates;
mod ends;
mod explain;
mod keeper;
mod plan;
mod problem;
mod releases;
mod scan;
mod solve;
mod threat;

use arclight_ir::analysis::{Cfg, Frequencies};
use arclight_ir::*;

pub(crate) use self::plan::Plan;
pub(super) use self::solve::Borrows;
pub(super) use self::threat::{Refusal, Threat};
use crate::Notes;
use crate::evidence::Anchors;
use crate::insert::{insert_counting, lower_counting};

/// Makes guaranteed every value and result that can be, and gives their anchors.
pub(crate) fn borrow(module: &mut Module, plan: Plan, notes: &mut Notes) -> Anchors {
    for id in module.functions.keys() {
        explain::record(module, &module.functions[id], &plan.borrows[id], notes);
    }
    for (id, function) in module.functions.iter_mut() {
        apply(function, &plan.borrows[id]);
        for (index, result) in function.signature.results.iter_mut().enumerate() {
            if plan.returns_borrowed(id, index) {
                result.ownership = Ownership::Guaranteed;
            }
        }
    }
    plan.into_anchors()
}

/// How many retains a call of `function` is expected to run in its own body, with these values borrowed.
pub(super) fn expected_retains(module: &Module, function: &Function, borrows: &Borrows) -> f32 {
    let mut counted = function.clone();
    apply(&mut counted, borrows);
    insert_counting(module, &mut counted, &mut Notes::default());
    lower_counting(module, &mut counted, &mut Notes::default());
    let cfg = Cfg::new(&counted);
    let frequencies = Frequencies::new(&counted, &cfg);
    let retains =
        |&&inst: &&Inst| matches!(counted.insts[inst].op, Op::Retain | Op::LoadWeak | Op::StrongRetainUnowned);
    cfg.order
        .iter()
        .map(|&block| frequencies.of(block) * counted.blocks[block].insts.iter().filter(retains).count() as f32)
        .sum()
}

fn apply(function: &mut Function, borrows: &Borrows) {
    for (value, anchor) in borrows.anchors() {
        function.values[value].ownership = Ownership::Guaranteed;
        if !anchor.owners.is_empty() {
            function.owners.insert(value, anchor.owners.clone());
        }
    }
    keeper::add_keepers(function, borrows);
}
