//! Passes an argument with its count when the callee would retain it and the caller would release it.
//!
//! ```text
//! func @push(%item: @guaranteed $Item) {      func @push(%item: @owned $Item) {
//!   store [init] %item, %slot            =>     store [init] %item, %slot
//!   return                                      end_lifetime %item
//!                                               return
//!   apply @push(%new)                           apply @push(%new)
//!   end_lifetime %new
//! ```
//!
//! Any choice is sound, so the choice goes by expected cost. A **silent** argument may die in the callee. Any other
//! lasts to the callee's end, and a caller that needs it for longer keeps a count of its own.

mod ledger;
mod survey;

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::borrow::Plan;
use crate::Notes;
use crate::facts::Facts;
use crate::notes::{callee_name, describe};

/// A function's parameter, by index.
pub(crate) type Parameter = (FuncId, usize);

/// Makes owned each parameter for which that is expected to save retains, and gives those.
pub(crate) fn own_consumed_parameters(
    module: &mut Module,
    facts: &Facts,
    plan: &Plan,
    notes: &mut Notes,
) -> FxHashSet<Parameter> {
    let owned = ledger::choose(&survey::survey(module, facts, plan));
    for &(id, index) in owned.iter().sorted().rev() {
        make_owned(&mut module.functions[id], index, facts);
    }
    if !owned.is_empty() {
        module.edit_all(|module, function| hand_markers_to_callees(module, function, facts, &owned, notes));
    }
    owned
}

/// Called for the last parameter first, which is the order in which arguments are released.
fn make_owned(function: &mut Function, index: usize, facts: &Facts) {
    let param = function.params()[index];
    function.signature.params[index].ownership = Ownership::Owned;
    function.values[param].ownership = Ownership::Owned;
    if facts.is_silent(function, param) {
        return;
    }
    // `present(Frame())` must keep its frame to the end, even if it stores it and clears the store.
    for block in function.order.clone() {
        let exit = function.terminator(block);
        match function.insts[exit].op {
            Op::Trap(..) => function.insts[exit].args.push(param),
            Op::Return => {
                let marker = function.make_inst(Op::EndLifetime, &[param], &[], function.insts[exit].span);
                let insts = &mut function.blocks[block].insts;
                insts.insert(insts.len() - 1, marker);
            }
            _ => {}
        }
    }
}

/// Removes the markers right after each call that the callee now has itself, as long as their order is the same.
fn hand_markers_to_callees(
    module: &Module,
    function: &mut Function,
    facts: &Facts,
    owned: &FxHashSet<Parameter>,
    notes: &mut Notes,
) {
    for block in function.order.clone() {
        let mut in_callee: Vec<(Value, Inst)> = Vec::new();
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| {
            let data = &function.insts[inst];
            let is_next = |&mut (arg, _): &mut (Value, Inst)| data.op == Op::EndLifetime && data.args[0] == arg;
            if let Some((arg, call)) = in_callee.pop_if(is_next) {
                let call = &function.insts[call];
                let reason = || {
                    format!(
                        "`{}` takes over the count of `{}`",
                        callee_name(module, call.op),
                        describe(module, function, arg)
                    )
                };
                notes.elided(call.span, "own-parameters", Argument::Anchored, reason);
                return false;
            }
            in_callee.clear();
            if let Op::Apply(callee) = data.op {
                let callee_marks = |index: usize| {
                    let class = module.functions[callee].signature.params[index].ty.strong_class();
                    owned.contains(&(callee, index)) && class.is_some_and(|class| !facts.classes.is_silent(class))
                };
                // If the call also borrows the argument, the callee's release is not the last.
                let is_passed_once = |arg| function.references_used_by(inst).filter(|&used| used == arg).count() == 1;
                let handed =
                    data.args.iter().enumerate().filter(|&(index, &arg)| callee_marks(index) && is_passed_once(arg));
                in_callee.extend(handed.map(|(_, &arg)| (arg, inst)));
            }
            true
        });
        function.blocks[block].insts = insts;
    }
}
