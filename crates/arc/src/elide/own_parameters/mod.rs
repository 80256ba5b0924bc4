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
//! Any choice is legal, so the choice goes by expected cost. An argument whose death can be observed lasts to the
//! callee's end. The caller's own marker goes only if it came right after the call; otherwise the caller keeps a count.

mod ledger;
mod survey;

use arclight_ir::*;
use itertools::Itertools;

use crate::Notes;
use crate::evidence::Claim;
use crate::facts::Facts;
use crate::rewrite::{Rewriter, Session};

/// A function's parameter, by index.
type Parameter = (FuncId, usize);

/// Makes owned each parameter for which that is expected to save retains.
pub(crate) fn own_parameters(session: &mut Session, module: &mut Module, notes: &mut Notes) {
    let owned = session.change_conventions(module, |module, facts, plan| {
        let owned = ledger::choose(&survey::survey(module, facts, plan));
        owned.iter().sorted().rev().for_each(|&(id, index)| make_owned(&mut module.functions[id], index, facts));
        owned
    });
    if !owned.is_empty() {
        session.rewrite("own-parameters", module, notes, hand_markers_to_callees);
    }
}

/// Called for the last parameter first, which is the order in which arguments are released.
fn make_owned(function: &mut Function, index: usize, facts: &Facts) {
    let param = function.params()[index];
    function.signature.params[index].ownership = Ownership::Owned;
    function.values[param].ownership = Ownership::Owned;
    if !facts.is_observable(function, param) {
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
fn hand_markers_to_callees(rewriter: &mut Rewriter) {
    let Rewriter { module, facts, ref function, ref mut notes, .. } = *rewriter;
    let mut claims = Vec::new();
    for insts in function.order.iter().map(|&block| &function.blocks[block].insts) {
        for (position, &call) in insts.iter().enumerate() {
            let InstData { op: Op::Apply(callee), ref args, .. } = function.insts[call] else { continue };
            if takes_address(&module.functions[callee]) {
                continue;
            }
            let mut markers = 0;
            for arg in facts.held_to_end(callee).iter().rev().map(|&index| args[index]) {
                // If the call also borrows the argument, the callee's release is not the last.
                let is_passed_once = function.references_used_by(call).filter(|&used| used == arg).count() == 1;
                if is_passed_once && function.marked_by(insts[position + 1 + markers]) == Some(arg) {
                    let elision = Elision::anchored("own-parameters", "the callee takes over its count");
                    notes.elided(function, insts[position + 1 + markers], elision);
                    markers += 1;
                }
            }
            claims.extend((markers > 0).then_some(Claim::EndsInCallee { call, markers }));
        }
    }
    rewriter.commit(&claims);
}

/// A deinit must not move into a callee that counts on having its `inout` memory to itself.
fn takes_address(function: &Function) -> bool {
    function.signature.params.iter().any(|param| param.ty.pointee().is_some())
}
