//! Takes the parts out of a unique cell instead of retaining them, and builds the next cell in its memory.
//!
//! ```text
//! strong_retain %left               %unique, %same = begin_cow_mutation [release] %cell
//! strong_release %cell         =>   cond_br %unique, bb1, bb2
//! ...                             bb1:  (release the other fields)           br bb3(%cell)
//! %new = alloc_ref $Cell          bb2:  strong_retain %left; strong_release %cell; br bb3(nil)
//!                                 bb3(%spare):  ...  (%new is %spare, unless that is nil)
//! ```
//!
//! This is the one pass on the lowered form, since it looks inside a release.
//!
//! **Anchored:** the cell holds its parts until it is released, so their retains can wait until then. It has no weaker
//! references and its death runs no deinit, so nothing can look on while it is taken apart.

mod spare;
mod teardown;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::spare::Spares;
use self::teardown::Teardown;
use crate::Notes;
use crate::facts::Facts;
use crate::notes::describe;

/// Rewrites each release of a cell whose parts have just been retained.
pub(crate) fn reuse_unique_cells(module: &Module, function: &mut Function, facts: &Facts, notes: &mut Notes) {
    let mut teardowns = Vec::new();
    let mut delayed = FxHashSet::default();
    for &block in &function.order {
        for position in 0..function.blocks[block].insts.len() {
            if let Some(teardown) = Teardown::at(module, function, facts, block, position) {
                delayed.extend(teardown.cell.retains());
                teardowns.push(teardown);
            }
        }
    }
    if teardowns.is_empty() {
        return;
    }

    let cfg = Cfg::new(function);
    let spares = Spares::plan(function, &cfg, &teardowns);
    for teardown in &teardowns {
        let reason = || format!("a unique `{}` hands over its parts", describe(module, function, teardown.cell.value));
        notes.elided(function.insts[teardown.release].span, "reuse", Argument::Anchored, reason);
    }
    let mut teardowns: FxHashMap<_, _> = teardowns.into_iter().map(|teardown| (teardown.release, teardown)).collect();
    let (joins, claims) = spares.commit(function, &cfg);
    for mut block in function.order.iter().copied().collect_vec() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if let Some(teardown) = teardowns.remove(&inst) {
                block = teardown.emit(module, function, block, joins.get(&inst).copied());
            } else if let Some(&spare) = claims.get(&inst) {
                block = spare::allocate_in(function, block, inst, spare);
            } else if !delayed.contains(&inst) {
                function.blocks[block].insts.push(inst);
            }
        }
    }
    function.remove_unreachable_blocks();
}
