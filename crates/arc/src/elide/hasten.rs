//! Lets a value that only weak or unowned references watch die at its last use, if none of them is read before its marker.
//!
//! ```text
//! store [init] %entry, %slot        store [init] %entry, %slot
//! end_lifetime %old            =>   end_lifetime %entry
//! end_lifetime %entry               end_lifetime %old
//! ```
//!
//! Releasing `%old` may free `%entry`, which no longer stands in the way of borrowing it.
//!
//! **Silent** for that stretch: the death runs no deinit, and whoever reads a weaker reference next finds the same.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::FxHashSet;

use super::look_back::look_back;
use super::shorten_silent_lifetimes;
use crate::facts::{Facts, Readers};
use crate::insert::mark_last_uses;

/// Moves each marker up to its value's last use, if nothing in between could tell.
pub(crate) fn hasten_quiet_deaths(module: &Module, function: &mut Function, facts: &Facts, readers: &Readers) {
    let is_quiet = |value| {
        function
            .ty(value)
            .strong_class()
            .is_some_and(|class| facts.classes.is_quiet(class) && !facts.classes.is_silent(class))
    };
    if !function.body().any(|(inst, _)| function.marked_by(inst).is_some_and(is_quiet)) {
        return;
    }
    let cfg = Cfg::new(function);
    let mut needless = FxHashSet::default();
    for &block in &cfg.order {
        for (position, &inst) in function.blocks[block].insts.iter().enumerate() {
            let Some(value) = function.marked_by(inst).filter(|&value| is_quiet(value)) else { continue };
            let uses = |data: &InstData| data.operands().any(|operand| function.base(operand) == value);
            let is_sought = |data: &InstData| uses(data) || data.results.contains(&value);
            let Some(behind) = look_back(function, &cfg, block, position, is_sought) else { continue };

            let can_tell = |&inst: &Inst| readers.may_read_weakly(module, function, &function.insts[inst]);
            // An old value had better wait for the store, which needs the slot's holder alive.
            let is_overwritten = |data: &InstData| data.op == Op::Take && !uses(data);
            // A callee that takes the count could let go of it, and then look.
            let lets_go = |data: &InstData| module.consumed_operands(function, data).any(|operand| operand == value);
            let must_wait = |last: &Inst| {
                is_overwritten(&function.insts[*last]) || (lets_go(&function.insts[*last]) && can_tell(last))
            };
            if !behind.between.iter().any(can_tell) && !behind.found.iter().any(must_wait) {
                needless.insert(inst);
            }
        }
    }
    if !needless.is_empty() {
        function.retain_insts(|_, inst| !needless.contains(&inst));
        mark_last_uses(module, function);
        shorten_silent_lifetimes(function, facts);
    }
}
