//! Lets an object in the frame hold, without a count, what stays alive anyway until the function returns.
//!
//! ```text
//! %closure = alloc_ref [stack] $Closure       %closure = alloc_ref [stack] $Closure
//! strong_retain %self
//! store [init] %self, %capture           =>   store [init] %self, %capture
//! apply @forEach(%closure)                    apply @forEach(%closure)
//!                                             store [init] nil, %capture
//! strong_release %closure                     strong_release %closure
//! ```
//!
//! This is SIL's `store_borrow`, for the closures that cannot be inlined, as in a recursion through
//! `children.forEach { … }`. It works on the lowered form, and is legal if
//!
//! - the value's anchor has no conditions, as for a guaranteed parameter or a constant field of one;
//! - the field is never overwritten, since that would release what it never retained;
//! - the object dies at its first release, and has no deinit to find the field cleared.

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::Loan;
use crate::facts::{Location, Root};
use crate::rewrite::Rewriter;

/// Removes the retains for such fields. `lasting` are the values whose anchors have no conditions.
pub(crate) fn lend(rewriter: &mut Rewriter, lasting: &FxHashSet<Value>) {
    let Rewriter { module, facts, ref function, ref mut notes, .. } = *rewriter;
    let objects = short_lived_objects(module, function);
    let is_constant_field = |address| {
        let location = Location::of(module, function, address);
        matches!(location.root, Root::Field(_)) && location.holds.is_some() && !facts.summaries.is_mutable(location)
    };
    let mut loans = Vec::new();
    for &block in function.order.iter().filter(|_| !objects.is_empty()) {
        let (mut retains, mut made) = (FxHashMap::default(), FxHashSet::default());
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            match (data.op, &data.args[..]) {
                // A store in the object's own block is on every path to its release.
                (Op::AllocRef(..), _) if objects.contains(&data.results[0]) => _ = made.insert(data.results[0]),
                (Op::Retain, &[value]) if lasting.contains(&value) => _ = retains.insert(value, inst),
                (Op::Init, &[value, field]) if made.contains(&function.base(field)) && is_constant_field(field) => {
                    let Some(retain) = retains.remove(&value) else { continue };
                    notes.dropped(
                        function,
                        retain,
                        Elision::anchored("lend", "the caller holds it for longer than it is captured"),
                    );
                    loans.push(Loan { retain, store: inst });
                }
                _ => {}
            }
        }
    }
    rewriter.commit_loans(&loans, lasting);
}

/// The objects in the frame that die at their first release here, with no deinit to look at their fields.
fn short_lived_objects(module: &Module, function: &Function) -> FxHashSet<Value> {
    let is_plain =
        |data: &InstData| matches!(data.op, Op::AllocRef(class, Placement::Stack) if !module.has_deinit(class));
    let mut objects: FxHashSet<_> =
        function.body().filter(|(_, data)| is_plain(data)).map(|(_, data)| data.results[0]).collect();
    if !objects.is_empty() {
        function
            .body()
            .filter(|(_, data)| data.op == Op::Retain)
            .for_each(|(_, data)| _ = objects.remove(&data.args[0]));
    }
    objects
}
