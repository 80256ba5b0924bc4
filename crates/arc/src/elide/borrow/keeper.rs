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
//! **Anchored** on the keeper, whose death is **silent**, so it can last as long as what borrows from it.

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scene::Scene;
use super::solve::Borrows;

impl Scene<'_> {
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
            if self.facts.is_silent(function, param) && worthwhile.insert(param) {
                pending.extend(flows.get(&param).into_iter().flatten());
            }
        }
        worthwhile
    }

    /// The position among an argument's `lenders` of the one to hand to the keeper of `param`: the only one that other
    /// paths lack, or else an earlier keeper whose own parameter is done with.
    pub(super) fn lender_to_keep(&self, param: Value, lenders: &[Value], borrows: &Borrows) -> Option<usize> {
        let Def::Param(block) = self.function.values[param].def else { return None };
        let is_spent_keeper = |lender| borrows.has_keeper(lender) && !self.liveness.is_live_in(lender, block);
        let ending =
            lenders.iter().enumerate().filter(|&(_, &lender)| !self.precedes(lender, param) || is_spent_keeper(lender));
        let (position, &lender) = ending.exactly_one().ok()?;
        // The parameter's type must speak for all that the keeper may hold.
        let class = self.function.ty(lender).strong_class()?;
        let instances = self.facts.classes.instances(class);
        let may_hold = |&exact: &ClassId| self.facts.may_hold(self.module, self.function, param, exact);
        (!instances.is_empty() && instances.iter().all(may_hold)).then_some(position)
    }
}

/// Adds the keepers that a solution relies on, once its lenders are in the function.
pub(super) fn add_keepers(function: &mut Function, borrows: &Borrows) {
    let mut keepers = FxHashMap::default();
    for block in function.order.clone() {
        for param in function.blocks[block].params.clone().into_iter().filter(|&param| borrows.has_keeper(param)) {
            let class = borrows.kept_lenders(param).map(|lender| function.ty(lender).strong_class());
            let class = class.chain([function.ty(param).strong_class()]).all_equal_value().ok().flatten();
            let keeper = function.add_param(block, Param::owned(Type::nullable(class.unwrap_or(ClassId::ANY))));
            function.values[keeper].name = function.values[param].name.clone();
            keepers.insert(param, keeper);
        }
    }
    if keepers.is_empty() {
        return;
    }
    let nil = function.zero(Type::nullable(ClassId::ANY));
    let real = |lender| keepers.get(&lender).copied().unwrap_or(lender);
    for block in function.order.clone() {
        let branch = function.terminator(block);
        for edge in &mut function.insts[branch].edges {
            let passed = edge.args.iter().zip(&function.blocks[edge.target].params);
            let kept = passed.filter(|(_, param)| keepers.contains_key(param));
            let counts: Values = kept.map(|(&arg, &param)| borrows.kept_lender(param, arg).map_or(nil, real)).collect();
            edge.args.extend(counts);
        }
    }
    function.lenders.values_mut().flatten().for_each(|lender| *lender = real(*lender));
}
