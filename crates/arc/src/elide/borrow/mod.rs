//! Lets a value go without a count while something else holds its object.
//!
//! ```text
//! bb1(%node: @owned $Node):                       bb1(%node: @guaranteed $Node):
//!   %slot = ref_element_addr %node, $Node.next      %slot = ref_element_addr %node, $Node.next
//!   %next = load %slot : @owned $Node?       =>     %next = load %slot : @guaranteed $Node?
//!   br bb1(%next)                                   br bb1(%next)
//! ```
//!
//! **Anchored:** each borrowed value has an [`Anchor`], the slots and owned values that keep its object alive. It is
//! sound if no [`Threat`] to that anchor lies in the value's live range.
//!
//! The search is optimistic. Everything that could be borrowed is; then the threatened values are given a count, one
//! layer at a time, until none is left. So a loop that only walks counts nothing, and neither does a recursion that
//! only returns what it found.

mod anchor;
mod explain;
mod solve;
mod threat;

use arclight_ir::*;
use cranelift_entity::SecondaryMap;

use self::anchor::{Anchor, ResultAnchors};
pub(super) use self::solve::Borrows;
pub(super) use self::threat::Threat;
use crate::Notes;
use crate::facts::Facts;

/// Makes guaranteed every value and result that can be.
pub fn borrow_anchored_values(module: &mut Module, facts: &Facts, notes: &mut Notes) {
    let plan = Plan::new(module, facts);
    for id in module.functions.keys() {
        explain::record(module, &module.functions[id], &plan.borrows[id], notes);
    }
    for (id, function) in module.functions.iter_mut() {
        for (value, anchor) in plan.borrows[id].anchors() {
            function.values[value].ownership = Ownership::Guaranteed;
            if !anchor.lenders.is_empty() {
                function.lenders.insert(value, anchor.lenders.clone());
            }
        }
        for (index, result) in function.signature.results.iter_mut().enumerate() {
            if plan.lends_result(id, index) {
                result.ownership = Ownership::Guaranteed;
            }
        }
    }
}

/// What can be borrowed throughout a module, as it stands.
pub(super) struct Plan {
    pub borrows: SecondaryMap<FuncId, Borrows>,
    results: ResultAnchors,
}

impl Plan {
    /// Solves callees before callers, and each recursive group until its results' anchors stop growing.
    pub fn new(module: &Module, facts: &Facts) -> Self {
        let mut plan = Self { borrows: SecondaryMap::new(), results: SecondaryMap::new() };
        for id in module.functions.keys().filter(|&id| !facts.calls.is_pinned(id)) {
            let hope = |result: &Param| result.ty.is_counted().then(Anchor::default);
            plan.results[id] = module.functions[id].signature.results.iter().map(hope).collect();
        }
        let solve = |plan: &Self, id| Borrows::solve(module, &module.functions[id], facts, &plan.results);
        for layer in &facts.calls.layers {
            let groups = layer.iter().map(|&index| &facts.calls.components[index]);
            let (recursive, plain): (Vec<_>, Vec<_>) = groups.partition(|group| facts.calls.is_recursive(group[0]));
            for (id, borrows) in module.map_in_parallel(plain, |group| (group[0], solve(&plan, group[0]))) {
                plan.borrows[id] = borrows;
                plan.revise_results(id, &module.functions[id], 0);
            }
            for group in recursive {
                for round in 0.. {
                    let mut changed = false;
                    for &id in group {
                        plan.borrows[id] = solve(&plan, id);
                        changed |= plan.revise_results(id, &module.functions[id], round);
                    }
                    if !changed {
                        break;
                    }
                }
            }
        }
        plan
    }

    /// Whether the function's `index`th result needs no count.
    pub fn lends_result(&self, id: FuncId, index: usize) -> bool {
        matches!(self.results[id].get(index), Some(Some(_)))
    }

    /// Whether one of the function's borrowed results is anchored on its `index`th parameter.
    pub fn lends_from_parameter(&self, id: FuncId, index: usize) -> bool {
        self.results[id].iter().flatten().any(|anchor| anchor.params.contains(&index))
    }

    /// Widens each result's anchor to cover what the function returns, and tells whether any changed.
    fn revise_results(&mut self, id: FuncId, function: &Function, round: usize) -> bool {
        /// A long cycle of calls passes news on one call a round, so past this it gives up.
        const MOST_ROUNDS: usize = 6;
        let before = self.results[id].clone();
        let returns = function.order.iter().map(|&block| &function.insts[function.terminator(block)]);
        for returned in returns.filter(|data| data.op == Op::Return) {
            for (result, &value) in self.results[id].iter_mut().zip(&returned.args) {
                let found = self.borrows[id].anchor(function, value);
                match (result.as_mut(), found.filter(|anchor| anchor.outlives_frame() && round < MOST_ROUNDS)) {
                    (Some(known), Some(found)) => _ = known.absorb(&found),
                    _ => *result = None,
                }
            }
        }
        self.results[id] != before
    }
}
