//! Solves a whole module, and keeps the solution up to date as passes change functions.

use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::solve::Borrows;
use crate::evidence::{Anchor, Anchors, ResultAnchors};
use crate::facts::{Facts, Root};

/// What can be borrowed throughout a module, as it stands.
pub(crate) struct Plan {
    pub(in crate::elide) borrows: SecondaryMap<FuncId, Borrows>,
    results: ResultAnchors,
}

impl Plan {
    pub fn new(module: &Module, facts: &Facts) -> Self {
        let mut plan = Self { borrows: SecondaryMap::new(), results: SecondaryMap::new() };
        plan.update(module, facts, module.functions.keys());
        plan
    }

    /// What could be borrowed in `function`, given what its callees return borrowed.
    pub(in crate::elide) fn solve(&self, module: &Module, function: &Function, facts: &Facts) -> Borrows {
        Borrows::solve(module, function, facts, &self.results)
    }

    /// The evidence for what is borrowed.
    pub(super) fn into_anchors(mut self) -> Anchors {
        let values = self.borrows.iter_mut().map(|(id, borrows)| (id, std::mem::take(&mut borrows.anchors))).collect();
        Anchors { values, results: self.results }
    }

    /// Solves the `changed` functions, and then the callers of any whose results are now anchored differently.
    pub fn update(&mut self, module: &Module, facts: &Facts, changed: impl Iterator<Item = FuncId>) {
        let mut stale = set_of(changed);
        for layer in &facts.calls.layers {
            let groups = layer.iter().map(|&index| &facts.calls.components[index]);
            let groups = groups.filter(|group| group.iter().any(|&id| stale.contains(id))).collect_vec();
            let before = groups.iter().copied().flatten().map(|&id| (id, self.hope(module, facts, id))).collect_vec();

            let (recursive, plain): (Vec<_>, Vec<_>) =
                groups.iter().partition(|group| facts.calls.is_recursive(group[0]));
            let solve = |group: &Vec<FuncId>| (group[0], self.solve(module, &module.functions[group[0]], facts));
            for (id, borrows) in module.map_in_parallel(plain, solve) {
                self.borrows[id] = borrows;
                self.revise_results(id, &module.functions[id], 0);
            }
            recursive.into_iter().for_each(|group| self.solve_recursion(module, facts, group));

            let revised = before.into_iter().filter(|(id, before)| self.results[*id] != *before);
            stale.extend(revised.flat_map(|(id, _)| facts.calls.callers(id)).copied());
        }
    }

    /// Assumes that the function's results need no count, and gives what was known of them before.
    fn hope(&mut self, module: &Module, facts: &Facts, id: FuncId) -> Vec<Option<Anchor>> {
        let results = module.functions[id].signature.results.iter().filter(|_| !facts.calls.is_pinned(id));
        let hopes = results.map(|result| result.ty.is_counted().then(Anchor::default)).collect();
        std::mem::replace(&mut self.results[id], hopes)
    }

    /// Solves functions that may call each other, until their results' anchors stop growing.
    fn solve_recursion(&mut self, module: &Module, facts: &Facts, group: &[FuncId]) {
        let mut stale: FxHashSet<_> = group.iter().copied().collect();
        for round in 0.. {
            if !group.iter().any(|id| stale.contains(id)) {
                return;
            }
            for &id in group {
                if stale.remove(&id) {
                    self.borrows[id] = self.solve(module, &module.functions[id], facts);
                    if self.revise_results(id, &module.functions[id], round) {
                        stale.extend(facts.calls.callers(id));
                    }
                }
            }
        }
    }

    /// Whether the function's `index`th result needs no count.
    pub(in crate::elide) fn returns_borrowed(&self, id: FuncId, index: usize) -> bool {
        matches!(self.results[id].get(index), Some(Some(_)))
    }

    /// Whether one of the function's borrowed results is anchored on its `index`th parameter.
    pub(in crate::elide) fn returns_borrowed_from(&self, id: FuncId, index: usize) -> bool {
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
                match (result.as_mut(), found.filter(|anchor| outlives_frame(anchor) && round < MOST_ROUNDS)) {
                    (Some(known), Some(found)) => _ = known.absorb(&found),
                    _ => *result = None,
                }
            }
        }
        self.results[id] != before
    }
}

/// Whether an anchor still means something to the caller.
fn outlives_frame(anchor: &Anchor) -> bool {
    anchor.owners.is_empty() && !anchor.slots.iter().any(|slot| matches!(slot.root, Root::Stack(_)))
}

fn set_of(functions: impl IntoIterator<Item = FuncId>) -> EntitySet<FuncId> {
    let mut set = EntitySet::new();
    set.extend(functions);
    set
}
