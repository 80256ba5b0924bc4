//! Borrows a block parameter that has a count on only some of its paths, by carrying that count beside it.
//!
//! ```text
//!   br bb3(%found)                      br bb3(%found, nil)
//!   br bb3(%new)                  =>    br bb3(%new, %new)
//! bb3(%node: @owned $Node):           bb3(%node: @guaranteed $Node, %keeper: @owned $Node?):
//! ```
//!
//! `%found` no longer needs a retain merely to match `%new`. While solving, the parameter stands for its own keeper.
//!
//! Only a count whose end cannot be observed is kept like this, since it lasts as long as what borrows from it.

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::Problem;
use super::solve::Borrows;

impl Problem<'_> {
    /// The block parameters that a keeper could save retains for: those that a borrowed value may reach. One that only
    /// enters a loop is retained once, which is better than keeping the loop's own values from moving.
    pub(super) fn worth_keeping(&self, may_be_borrowed: impl Fn(Value) -> bool) -> FxHashSet<Value> {
        let (function, cfg) = (self.function, &self.cfg);
        let mut flows = FxHashMap::<Value, Values>::default();
        let mut pending = Vec::new();
        for &block in &cfg.order {
            for edge in function.edges(block) {
                let is_later = |source: &Block| cfg.rank(*source) >= cfg.rank(edge.target);
                let enters_loop = !is_later(&block) && cfg.predecessors(edge.target).iter().any(is_later);
                let passed = edge.args.iter().zip(&function.blocks[edge.target].params);
                for (&arg, &param) in passed.filter(|&(&arg, _)| function.is_counted(arg) && !enters_loop) {
                    flows.entry(arg).or_default().push(param);
                    pending.extend(may_be_borrowed(arg).then_some(param));
                }
            }
        }
        let mut worthwhile = FxHashSet::default();
        while let Some(param) = pending.pop() {
            if !self.facts.is_observable(function, param) && worthwhile.insert(param) {
                pending.extend(flows.get(&param).into_iter().flatten());
            }
        }
        worthwhile
    }

    /// The position among an argument's `owners` of the one to hand to the keeper of `param`: the only one that other
    /// paths lack, or else an earlier keeper whose own parameter is done with.
    pub(super) fn owner_to_keep(&self, param: Value, owners: &[Value], borrows: &Borrows) -> Option<usize> {
        let Def::Param(block) = self.function.values[param].def else { return None };
        let is_spent_keeper = |owner| borrows.has_keeper(owner) && !self.liveness().is_live_in(owner, block);
        let ending =
            owners.iter().enumerate().filter(|&(_, &owner)| !self.precedes(owner, param) || is_spent_keeper(owner));
        let (position, &owner) = ending.exactly_one().ok()?;
        // The keeper has the parameter's type.
        let (class, wider) = self.function.ty(owner).strong_class().zip(self.function.ty(param).strong_class())?;
        (!self.facts.is_observable(self.function, owner) && self.facts.classes.is_within(class, wider))
            .then_some(position)
    }
}

/// Adds the keepers that a solution relies on, once its owners are in the function.
pub(super) fn add_keepers(function: &mut Function, borrows: &Borrows) {
    let mut keepers = FxHashMap::default();
    for block in function.order.clone() {
        for param in function.blocks[block].params.clone().into_iter().filter(|&param| borrows.has_keeper(param)) {
            let keeper = function.add_param(block, Param::owned(function.ty(param).or_nil()));
            function.values[keeper].name = function.values[param].name.clone();
            keepers.insert(param, keeper);
        }
    }
    if keepers.is_empty() {
        return;
    }
    let nil = function.zero(Type::nullable(ClassId::ANY));
    let real = |owner| keepers.get(&owner).copied().unwrap_or(owner);
    for block in function.order.clone() {
        let branch = function.terminator(block);
        for edge in &mut function.insts[branch].edges {
            let passed = edge.args.iter().zip(&function.blocks[edge.target].params);
            let kept = passed.filter(|(_, param)| keepers.contains_key(param));
            let counts: Values = kept.map(|(&arg, &param)| borrows.kept_owner(param, arg).map_or(nil, real)).collect();
            edge.args.extend(counts);
        }
    }
    function.owners.values_mut().flatten().for_each(|owner| *owner = real(*owner));
}
