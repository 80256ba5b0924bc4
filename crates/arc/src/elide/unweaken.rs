//! Reads a weak or unowned reference as the strong one that it was made from, while that is still alive.
//!
//! ```text
//! %weak = weaken %self
//! %strong = strengthen %weak     =>
//! apply @step(%strong)                apply @step(%self)
//! end_lifetime %weak
//! ```
//!
//! This is what is left of `[weak self]` or `[unowned self]` once the closure has been inlined.
//!
//! It is legal if the original is alive at the read, which therefore cannot fail, and the object cannot be dying: in a
//! deinit `self` is still there, and yet a weak reference to it reads as nil.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::evidence::Claim;
use crate::rewrite::Rewriter;

/// Removes each such read, and the weaker references that nothing else uses.
pub(crate) fn unweaken(rewriter: &mut Rewriter) {
    let Rewriter { facts, ref function, ref mut notes, .. } = *rewriter;
    if !function.body().any(|(_, data)| original_of(function, data).is_some()) {
        return;
    }
    let (mut claims, mut unused) = (Vec::new(), FxHashSet::default());
    Liveness::walk_back(function, &Cfg::new(function), |inst, live| {
        let read = &function.insts[inst];
        let Some(value) = original_of(function, read) else { return };
        let is_alive = function.is_guaranteed_parameter(value) || live.contains(&value);
        if is_alive && function.ty(value).strong_class().is_some_and(|class| !facts.classes.may_be_dying(class)) {
            notes.elided(
                function,
                inst,
                Elision::anchored("unweaken", "a strong reference to the object is alive here"),
            );
            claims.push(Claim::Redundant { inst, value });
            unused.insert(read.args[0]);
        }
    });
    rewriter.commit(&claims);

    for (_, data) in rewriter.function.body().filter(|(_, data)| data.op != Op::EndLifetime) {
        data.operands().for_each(|operand| _ = unused.remove(&operand));
    }
    rewriter.function.remove_mentions(|value| unused.contains(&value));
}

/// The strong reference behind a `strengthen` of a `weaken`.
fn original_of(function: &Function, read: &InstData) -> Option<Value> {
    let weak = *read.args.first().filter(|_| read.op == Op::Strengthen)?;
    let original = function.def_inst(weak).filter(|data| data.op == Op::Weaken)?.args[0];
    // The read may also cast or unwrap, and then the original cannot stand in for it.
    let (from, to) = (function.ty(original), function.ty(read.results[0]));
    (from == to || from.or_nil() == to).then_some(original)
}
