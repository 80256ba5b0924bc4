//! Lets an object in the frame hold, without a count, what the function's caller keeps alive anyway.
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
//! This is for the closures that cannot be inlined, as in a recursion through `children.forEach { … }`.
//!
//! **Anchored** on a guaranteed parameter, which outlives the frame.

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vacate::fill_with_nil;
use crate::Notes;
use crate::facts::{Facts, Location, Root};
use crate::notes::describe;

/// Removes the retains for such fields. The function is lowered.
pub(crate) fn lend_to_stack_objects(module: &Module, function: &mut Function, facts: &Facts, notes: &mut Notes) {
    let objects = short_lived_objects(module, function);
    if objects.is_empty() {
        return;
    }
    let (mut needless, mut lent_slots) = (FxHashSet::default(), FxHashMap::<Value, Vec<(Value, Type)>>::default());
    for &block in &function.order {
        let (mut retains, mut made) = (FxHashMap::default(), FxHashSet::default());
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            match (data.op, &data.args[..]) {
                // A store in the object's own block is on every path to its release.
                (Op::AllocRef(..), _) if objects.contains(&data.results[0]) => _ = made.insert(data.results[0]),
                (Op::Retain, &[value]) if outlives_frame(module, function, facts, value) => {
                    _ = retains.insert(value, inst)
                }
                (Op::Init, &[value, slot])
                    if made.contains(&function.base(slot)) && is_constant_field(module, function, facts, slot) =>
                {
                    let Some(retain) = retains.remove(&value) else { continue };
                    needless.insert(retain);
                    lent_slots.entry(function.base(slot)).or_default().push((slot, function.ty(value)));
                    let reason = || {
                        format!(
                            "the caller holds `{}` for longer than it is captured",
                            describe(module, function, value)
                        )
                    };
                    notes.elided(data.span, "lend", Argument::Anchored, reason);
                }
                _ => {}
            }
        }
    }

    for block in function.order.clone().into_iter().filter(|_| !needless.is_empty()) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let InstData { op, ref args, span, .. } = function.insts[inst];
            let slots = args.first().filter(|_| op == Op::Release).and_then(|object| lent_slots.get(object));
            for &(slot, ty) in slots.into_iter().flatten() {
                let nil = fill_with_nil(function, slot, ty, span);
                function.blocks[block].insts.extend(nil);
            }
            function.blocks[block].insts.extend((!needless.contains(&inst)).then_some(inst));
        }
    }
}

/// The objects in the frame that die at their first release here, with no deinit to look at their fields.
fn short_lived_objects(module: &Module, function: &Function) -> FxHashSet<Value> {
    let mut objects = FxHashSet::default();
    for (_, data) in function.body() {
        objects.extend(
            matches!(data.op, Op::AllocRef(class, Placement::Stack) if !module.has_deinit(class))
                .then(|| data.results[0]),
        );
    }
    for (_, data) in function.body().filter(|(_, data)| data.op == Op::Retain) {
        objects.remove(&data.args[0]);
    }
    objects
}

/// Whether `value` is a guaranteed parameter, or is reached from one through fields that never change.
fn outlives_frame(module: &Module, function: &Function, facts: &Facts, mut value: Value) -> bool {
    while let Some(data) = function.def_inst(value) {
        if data.op != Op::Load || !is_constant_field(module, function, facts, data.args[0]) {
            return false;
        }
        value = function.base(data.args[0]);
    }
    function.is_lent_parameter(value)
}

/// Whether `slot` is a field that holds a strong reference, and always the same one.
fn is_constant_field(module: &Module, function: &Function, facts: &Facts, slot: Value) -> bool {
    let location = Location::of(module, function, slot);
    matches!(location.root, Root::Field(_)) && location.holds.is_some() && !facts.summaries.is_mutable(location)
}
