//! Retains only on the paths that threaten a value, when those are the rarer ones.
//!
//! ```text
//!   %node = load %slot                %node = load %slot
//!   cond_br %found, bb1, bb2          cond_br %found, bb1, bb2
//! bb1:                         =>   bb1:
//!   apply @unlink(%node)              %kept = move_value %node
//!                                     apply @unlink(%kept)
//! ```
//!
//! `%node` now ends before the threat, so it can be borrowed, and a search loop retains only what it finds.
//!
//! **Anchored**, though this pass proves nothing itself: it only splits a live range, and `borrow` judges the halves.

use arclight_ir::analysis::{Cfg, Frequencies};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::borrow::{Borrows, Plan, Threat};
use super::rename::{Handovers, rename_after_handovers};
use crate::Notes;
use crate::facts::Facts;

/// Sinking must be expected to save at least this share of a value's retains.
const LEAST_SAVING: f32 = 0.2;

/// Splits each owned value that is threatened on only some of its paths.
pub fn sink_retains(module: &mut Module, facts: &Facts, notes: &mut Notes) {
    let plan = Plan::new(module, facts);
    for id in module.functions.keys().filter(|&id| !plan.borrows[id].refused.is_empty()) {
        module.edit(id, |module, function| sink_in(module, function, &plan.borrows[id], notes));
    }
}

fn sink_in(module: &Module, function: &mut Function, borrows: &Borrows, notes: &mut Notes) {
    let cfg = Cfg::new(function);
    let (frequencies, homes) = (Frequencies::new(function, &cfg), function.defining_blocks());
    let mut blocks = SecondaryMap::<Inst, Option<Block>>::new();
    for &block in &cfg.order {
        function.blocks[block].insts.iter().for_each(|&inst| blocks[inst] = Some(block));
    }

    let mut handovers = Handovers::default();
    let mut before = FxHashMap::<Inst, Vec<Inst>>::default();
    for (&value, threats) in borrows.refused.iter().sorted_by_key(|entry| entry.0) {
        let site = |&threat| match threat {
            Threat::Overwrite(inst, _) | Threat::HolderEnds(inst, _) | Threat::LenderEnds(inst, _) => {
                Some((inst, blocks[inst]?, threat))
            }
            _ => None,
        };
        let (Some(sites), Some(home)) = (threats.iter().map(site).collect::<Option<Vec<_>>>(), homes[value]) else {
            continue;
        };
        let on_paths: f32 = sites.iter().map(|&(_, block, _)| frequencies.of(block)).sum();
        if on_paths > frequencies.of(home) * (1.0 - LEAST_SAVING) || sites.iter().any(|&(_, block, _)| block == home) {
            continue;
        }
        for (inst, _, threat) in sites {
            let split = function.make_inst(Op::MoveValue, &[value], &[function.ty(value)], function.insts[inst].span);
            if let Some(obstacle) = notes.is_enabled().then(|| threat.obstacle(module, function, value)).flatten() {
                notes.blocked(function, function.result(split), || obstacle);
            }
            before.entry(inst).or_default().push(split);
            handovers.insert(split, value);
        }
    }

    for &block in cfg.order.iter().filter(|_| !handovers.is_empty()) {
        let with_splits = |&inst: &Inst| before.remove(&inst).into_iter().flatten().chain([inst]);
        function.blocks[block].insts = function.blocks[block].insts.iter().flat_map(with_splits).collect();
    }
    rename_after_handovers(function, &handovers);
}
