//! Lets a store take a value's count although the value is used afterwards, by reading it back from the slot.
//!
//! ```text
//! store [init] %entry, %slot         store [init] %entry, %slot
//! apply @link(%entry)           =>   %same = load %slot
//!                                    apply @link(%same)
//! ```
//!
//! **Anchored**, if `borrow` then finds that the slot lasts. If not, the load is retained instead of the store.

use arclight_ir::analysis::{Cfg, Dominators, Liveness};
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::borrow::{Borrows, Plan};
use super::rename::{Handovers, rename_after_handovers};
use crate::Notes;
use crate::facts::Facts;

/// Reads back each owned value that is stored and then used again.
pub(crate) fn reload_stored_values(module: &mut Module, facts: &Facts, plan: &mut Plan, notes: &mut Notes) {
    plan.rewrite(module, facts, notes, |_, id, function, plan, _| reload_in(function, &plan.borrows[id]));
}

fn reload_in(function: &mut Function, borrows: &Borrows) -> bool {
    let stores = stores_with_later_uses(function, borrows);
    let mut handovers = Handovers::default();
    for block in function.order.clone().into_iter().filter(|_| !stores.is_empty()) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            function.blocks[block].insts.push(inst);
            if let (true, &[value, slot]) = (stores.contains(&inst), &function.insts[inst].args[..]) {
                let load = function.make_inst(Op::Load, &[slot], &[function.ty(value)], function.insts[inst].span);
                function.blocks[block].insts.push(load);
                handovers.insert(load, value);
            }
        }
    }
    rename_after_handovers(function, &handovers);
    !handovers.is_empty()
}

fn stores_with_later_uses(function: &Function, borrows: &Borrows) -> FxHashSet<Inst> {
    let is_candidate = |data: &InstData| data.op == Op::Init && borrows.is_owned(function, data.args[0]);
    if !function.body().any(|(_, data)| is_candidate(data)) {
        return FxHashSet::default();
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    // A value that has only its marker ahead is for `move-in`.
    let real_uses = |inst| function.needed_by(inst);
    let liveness = Liveness::of_uses(function, &cfg, real_uses);

    // Where the value's paths meet, the load would be merged with it and need a count after all.
    let mut merges = FxHashMap::<Value, Vec<Block>>::default();
    for &block in cfg.order.iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        liveness.live_in(block).iter().for_each(|&value| merges.entry(value).or_default().push(block));
    }
    let meets_other_paths = |value, store: Block| {
        let is_after = |block| dominators.dominates(store, block);
        let is_entered = |&merge: &Block| {
            (merge == store || !is_after(merge)) && cfg.predecessors(merge).iter().any(|&source| is_after(source))
        };
        merges.get(&value).is_some_and(|merges| merges.iter().any(is_entered))
    };

    let mut stores = FxHashSet::default();
    for &block in &cfg.order {
        let mut live = liveness.live_out(function, block);
        for &inst in function.blocks[block].insts.iter().rev() {
            let data = &function.insts[inst];
            if is_candidate(data) && live.contains(&data.args[0]) && !meets_other_paths(data.args[0], block) {
                stores.insert(inst);
            }
            live.extend(real_uses(inst));
        }
    }
    stores
}
