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
//! **Anchored:** the original holds the object at the read, which therefore cannot fail. From there on the original
//! lasts as long as the result would have.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Notes;
use crate::facts::{Escapes, Facts};
use crate::notes::describe;

/// Removes each such read, and the weaker references that nothing else uses.
pub(crate) fn bypass_weak_references(module: &mut Module, facts: &Facts, notes: &mut Notes) {
    let reads_own_weak = |function: &Function| function.body().any(|(_, data)| original_of(function, data).is_some());
    let functions = module.functions.keys().filter(|&id| reads_own_weak(&module.functions[id])).collect_vec();
    if functions.is_empty() {
        return;
    }
    let escapes = Escapes::new(module, &facts.calls);
    for id in functions {
        module.edit(id, |module, function| {
            // In a deinit `self` is still there, and yet a weak reference to it reads as nil.
            let may_be_dying = |class| {
                facts.classes.instances(class).iter().any(|&exact| escapes.in_deinit(module, exact))
                    || (facts.classes.is_unmanaged(class) && facts.classes.may_run_deinit(class))
            };
            let mut reads = anchored_reads(function);
            reads.retain(|&(_, original)| !function.ty(original).strong_class().is_none_or(may_be_dying));
            for &(read, original) in &reads {
                let reason =
                    || format!("`{}` is alive here, so it is used as it is", describe(module, function, original));
                notes.elided(function.insts[read].span, "unweaken", Argument::Anchored, reason);
            }
            bypass(function, &reads);
        });
    }
}

/// The strong reference behind a `strengthen` of a `weaken`.
fn original_of(function: &Function, read: &InstData) -> Option<Value> {
    let weak = *read.args.first().filter(|_| read.op == Op::Strengthen)?;
    let original = function.def_inst(weak).filter(|data| data.op == Op::Weaken)?.args[0];
    // The read may also cast or unwrap, and then the original cannot stand in for it.
    (function.ty(original) == function.ty(read.results[0])
        || function.ty(original).or_nil() == function.ty(read.results[0]))
    .then_some(original)
}

/// The reads whose originals outlive them, each with its original.
fn anchored_reads(function: &Function) -> Vec<(Inst, Value)> {
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let mut reads = Vec::new();
    for &block in &cfg.order {
        let mut live = liveness.live_out(function, block);
        for &inst in function.blocks[block].insts.iter().rev() {
            let original = original_of(function, &function.insts[inst]);
            reads.extend(
                original
                    .filter(|&value| function.is_lent_parameter(value) || live.contains(&value))
                    .map(|value| (inst, value)),
            );
            live.extend(function.references_used_by(inst));
        }
    }
    reads
}

fn bypass(function: &mut Function, reads: &[(Inst, Value)]) {
    let originals: FxHashMap<_, _> = reads.iter().map(|&(read, original)| (function.result(read), original)).collect();
    let mut unused: FxHashSet<_> = reads.iter().map(|&(read, _)| function.insts[read].args[0]).collect();
    function.retain_insts(|function, inst| {
        !function.insts[inst].results.iter().any(|result| originals.contains_key(result))
    });
    function.replace_values(&originals);

    for (_, data) in function.body().filter(|(_, data)| data.op != Op::EndLifetime) {
        data.operands().for_each(|operand| _ = unused.remove(&operand));
    }
    function.remove_mentions(|value| unused.contains(&value));
}
