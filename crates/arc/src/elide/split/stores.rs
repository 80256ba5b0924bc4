//! Lets a store take a value's count although the value is used afterwards, by reading it back from the slot.
//!
//! ```text
//! store [init] %entry, %slot         store [init] %entry, %slot
//! apply @link(%entry)           =>   %same = load %slot
//!                                    apply @link(%same)
//! ```
//!
//! A marker is a use like any other, so this also moves a value whose death can be observed into the slot that outlasts
//! it. If `borrow` finds that the slot may not last, the load is retained instead of the store.

use arclight_ir::analysis::{Cfg, Dominators, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::elide::borrow::{Borrows, Plan};
use crate::evidence::Claim;
use crate::rewrite::Rewriter;
use crate::slots::{Memory, Slot};

/// Reads back each owned value that is stored and then used again.
pub(super) fn after_stores(rewriter: &mut Rewriter, plan: &Plan) {
    let Rewriter { module, facts, id, ref mut function, ref mut notes, .. } = *rewriter;
    let memory = Memory::new(module, function, facts);
    let lasts =
        |store| Slot::accessed_by(module, function, store).is_some_and(|slot| memory.store_lasts(store, slot.location));
    let stores = stores_with_later_uses(function, &plan.borrows[id]);
    let stores = function.successive().filter(|&(store, _)| stores.contains(&store) && lasts(store)).collect_vec();

    let (mut claims, mut added) = (Vec::new(), FxHashMap::default());
    for (store, next) in stores {
        let (value, address) = (function.insts[store].args[0], function.insts[store].args[1]);
        let load = function.make_inst_for(store, Op::Load, &[address], &[function.ty(value)]);
        notes.spared(
            function,
            store,
            0,
            Elision::anchored("split", "its count moves into the store, and later uses borrow it from there"),
        );
        added.insert(next, vec![load]);
        claims.push(Claim::Handover { inst: load, value });
    }
    function.insert_before(added);
    rewriter.commit(&claims);
}

fn stores_with_later_uses(function: &Function, borrows: &Borrows) -> FxHashSet<Inst> {
    let is_candidate =
        |data: &InstData| matches!(data.op, Op::Init | Op::Assign) && borrows.is_owned(function, data.args[0]);
    if !function.body().any(|(_, data)| is_candidate(data)) {
        return FxHashSet::default();
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let liveness = Liveness::new(function, &cfg);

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
            live.extend(function.references_used_by(inst));
        }
    }
    stores
}
