//! Finds the values of one function that can be borrowed, and their anchors.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use arclight_ir::analysis::{Cfg, Dominators, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::anchor::{Anchor, ResultAnchors};
use super::threat::{self, Refusal, Threat};
use crate::facts::{Facts, Location};

/// The outcome for one function.
#[derive(Clone, Default)]
pub(in crate::elide) struct Borrows {
    anchors: FxHashMap<Value, Anchor>,
    /// For each parameter with a keeper, its arguments that hand the keeper a count, and whose count each hands it.
    keepers: FxHashMap<Value, SmallVec<[(Value, Value); 2]>>,
    /// The values that could not be borrowed, each with what stood in the way of every anchor that was tried.
    pub refused: FxHashMap<Value, SmallVec<[Refusal; 1]>>,
}

/// What the search and the hunt for threats both look at.
pub(super) struct Scene<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub cfg: Cfg,
    dominators: Dominators,
    pub liveness: Liveness,
    is_threaded: bool,
    homes: SecondaryMap<Value, Option<Block>>,
}

/// Where a value that might be borrowed gets its object.
struct Candidate {
    value: Value,
    /// The conditions that it adds itself.
    own: Anchor,
    /// The values that must stay alive for it: it borrows from the owned ones, and shares the others' anchors.
    sources: Values,
    /// Whether it is a block parameter that may have a keeper.
    may_keep: bool,
    is_second_chance: bool,
}

impl Candidate {
    fn new(value: Value, own: Anchor, sources: Values) -> Self {
        Self { value, own, sources, may_keep: false, is_second_chance: false }
    }

    /// A value whose slot may be overwritten is still safe if nothing of its class is freed, as when it is only swapped.
    /// Changes to that anchor, and tells whether it is worth a try.
    fn take_second_chance(&mut self, scene: &Scene, refusal: &Refusal) -> bool {
        let function = scene.function;
        let Some(class) = function.ty(self.value).strong_class() else { return false };
        let was_tried = self.is_second_chance || (self.sources.is_empty() && self.own.slots.is_empty());
        // A block parameter still borrows from its arguments' lenders.
        if function.def_inst(self.value).is_some() {
            self.sources.clear();
        }
        self.own = Anchor { holders_of: smallvec![class], ..Anchor::default() };
        self.is_second_chance = true;
        let may_help = |threat: &Threat| {
            matches!(threat, Threat::Overwrite(..) | Threat::HolderEnds(..)) || self.sources.is_empty()
        };
        !was_tried && !scene.is_threaded && refusal.iter().all(may_help)
    }
}

/// Giving up one layer a round finds the fewest owners. A chain deeper than this is given up whole.
const MOST_LAYERS: usize = 12;
/// A value that would borrow from more owners than this keeps its count, so that anchors stay small.
const MOST_LENDERS: usize = 16;

impl Borrows {
    pub(super) fn solve(module: &Module, function: &Function, facts: &Facts, results: &ResultAnchors) -> Self {
        let mut borrows = Self::default();
        if !function.values.values().any(|value| value.ownership == Ownership::Owned) {
            return borrows;
        }
        let cfg = Cfg::new(function);
        let (dominators, liveness) = (Dominators::new(&cfg), Liveness::new(function, &cfg));
        let is_threaded = module.is_threaded();
        let scene = Scene {
            is_threaded,
            module,
            function,
            facts,
            cfg,
            dominators,
            liveness,
            homes: function.defining_blocks(),
        };
        let mut candidates = scene.candidates(results, &mut borrows);
        for layer in 0.. {
            borrows.find_anchors(&scene, &candidates);
            while borrows.anchors.len() < candidates.len() {
                candidates.retain(|candidate| borrows.anchors.contains_key(&candidate.value));
                borrows.find_anchors(&scene, &candidates);
            }
            let mut threats = threat::find(&scene, &borrows);
            if threats.is_empty() {
                break;
            }
            // Once a value has a count, what was loaded from it may be safe after all: one retain of an array
            // covers all its elements. So spare a value for now if one of its sources is threatened too.
            let mut shaken = FxHashSet::default();
            candidates.retain_mut(|candidate| {
                let may_recover = layer < MOST_LAYERS && candidate.sources.iter().any(|source| shaken.contains(source));
                let found = threats.remove(&candidate.value);
                if may_recover || found.is_some() {
                    shaken.insert(candidate.value);
                }
                let Some(found) = found.filter(|_| !may_recover) else { return true };
                let stays = candidate.take_second_chance(&scene, &found);
                borrows.refused.entry(candidate.value).or_default().push(found);
                stays
            });
        }
        borrows.refused.retain(|value, _| !borrows.anchors.contains_key(value));
        borrows
    }

    /// The borrowed values, apart from the function's parameters and immortal objects.
    pub(super) fn anchors(&self) -> impl Iterator<Item = (Value, &Anchor)> {
        self.anchors.iter().map(|(&value, anchor)| (value, anchor))
    }

    /// The anchor of a value that this solution borrows.
    pub(super) fn borrowed(&self, value: Value) -> Option<&Anchor> {
        self.anchors.get(&value)
    }

    /// Whether `value` is a block parameter that has a count on some of its paths, which a keeper carries.
    pub fn has_keeper(&self, value: Value) -> bool {
        self.keepers.contains_key(&value)
    }

    /// The values whose counts the keeper of `param` may be handed.
    pub(super) fn kept_lenders(&self, param: Value) -> impl Iterator<Item = Value> {
        self.keepers.get(&param).into_iter().flatten().map(|&(_, lender)| lender)
    }

    /// The value whose count the keeper of `param` is handed along with `arg`.
    pub(super) fn kept_lender(&self, param: Value, arg: Value) -> Option<Value> {
        self.keepers.get(&param)?.iter().find(|kept| kept.0 == arg).map(|kept| kept.1)
    }

    /// Whether `value` has a count of its own.
    pub fn is_owned(&self, function: &Function, value: Value) -> bool {
        function.ownership(value) == Ownership::Owned && !self.anchors.contains_key(&value)
    }

    /// The anchor of any value that is not owned.
    pub(super) fn anchor(&self, function: &Function, value: Value) -> Option<Cow<'_, Anchor>> {
        if let Some(anchor) = self.anchors.get(&value) {
            return Some(Cow::Borrowed(anchor));
        }
        let params = function.params().iter().position(|&param| param == value).into_iter().collect();
        (function.ownership(value) != Ownership::Owned).then(|| Cow::Owned(Anchor { params, ..Anchor::default() }))
    }

    /// Spreads anchors from sources to the values that come from them, round loops too. If a candidate is left with
    /// none, for having too many lenders, the others' anchors must be found again without it.
    fn find_anchors(&mut self, scene: &Scene, candidates: &[Candidate]) {
        self.keepers.clear();
        self.anchors = candidates.iter().map(|candidate| (candidate.value, candidate.own.clone())).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for candidate in candidates {
                let (mut found, mut kept) = (Anchor::default(), SmallVec::new());
                for &source in &candidate.sources {
                    let lent = || Cow::Owned(Anchor { lenders: smallvec![source], ..Anchor::default() });
                    let mut anchor = self.anchor(scene.function, source).unwrap_or_else(lent);
                    if candidate.may_keep
                        && let Some(position) = scene.lender_to_keep(candidate.value, &anchor.lenders, self)
                    {
                        kept.push((source, std::mem::replace(&mut anchor.to_mut().lenders[position], candidate.value)));
                    }
                    found.absorb(&anchor);
                }
                if candidate.is_second_chance {
                    found = Anchor { lenders: found.lenders, ..Anchor::default() };
                }
                if !kept.is_empty() {
                    self.keepers.insert(candidate.value, kept);
                }
                let Entry::Occupied(mut anchor) = self.anchors.entry(candidate.value) else { continue };
                changed |= anchor.get_mut().absorb(&found);
                if anchor.get().lenders.len() > MOST_LENDERS {
                    anchor.remove();
                }
            }
        }
    }
}

impl Scene<'_> {
    /// Whether `lender` is the same object on every path to the block parameter `param`. One made inside a loop is a
    /// new object by the next trip: `best = Term(i)` must own it.
    pub fn precedes(&self, lender: Value, param: Value) -> bool {
        let homes = self.homes[lender].zip(self.homes[param]);
        homes.is_some_and(|(home, block)| home != block && self.dominators.dominates(home, block))
    }

    /// The values that might be borrowed, each after the sources that dominate it.
    fn candidates(&self, results: &ResultAnchors, borrows: &mut Borrows) -> Vec<Candidate> {
        let function = self.function;
        let is_owned = |value| function.ownership(value) == Ownership::Owned;
        let mut candidates = Vec::new();
        for &block in &self.cfg.order {
            let params = function.blocks[block].params.iter().enumerate().filter(|_| block != function.entry());
            for (index, &value) in params.filter(|&(_, &value)| is_owned(value)) {
                let sources = self.cfg.incoming(function, block).map(|(_, edge)| edge.args[index]).collect();
                candidates.push(Candidate::new(value, Anchor::default(), sources));
            }
            for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
                for (index, &value) in data.results.iter().enumerate().filter(|&(_, &value)| is_owned(value)) {
                    match self.origin(data, index, results) {
                        Some((own, _)) if !own.holders_of.is_empty() && self.is_threaded => {
                            borrows.refused.insert(value, smallvec![smallvec![Threat::OtherThread]]);
                        }
                        Some((own, sources)) => candidates.push(Candidate::new(value, own, sources)),
                        None => {}
                    }
                }
            }
        }

        let reads: FxHashSet<_> = candidates.iter().map(|candidate| candidate.value).collect();
        let worthwhile = self.worth_keeping(|value| match function.def_inst(value) {
            Some(_) => reads.contains(&value),
            None => !is_owned(value),
        });
        candidates.iter_mut().for_each(|candidate| candidate.may_keep = worthwhile.contains(&candidate.value));
        candidates
    }

    /// The conditions and sources of an instruction's `index`th result, if it can be had without a count.
    fn origin(&self, data: &InstData, index: usize, results: &ResultAnchors) -> Option<(Anchor, Values)> {
        let (module, function) = (self.module, self.function);
        let holder = |address| Some(function.base(address)).filter(|&base| function.is_counted(base));
        let mut own = Anchor::default();
        let mut sources = Values::new();
        let mut depend_on = |slot: Location, address: Option<Value>| {
            sources.extend(address.and_then(holder));
            if self.facts.summaries.is_mutable(slot)
                && !address.is_some_and(|address| Location::is_immutable(function, address))
            {
                own.absorb(&Anchor { slots: smallvec![slot], ..Anchor::default() });
            }
        };
        match data.op {
            Op::Load => depend_on(Location::of(module, function, data.args[0]), Some(data.args[0])),
            Op::Strengthen => own.holders_of.extend(function.ty(data.results[0]).strong_class()),
            Op::Apply(callee) => {
                let lent = results[callee].get(index)?.as_ref()?;
                for &slot in &lent.slots {
                    depend_on(
                        slot.in_caller(module, function, &data.args),
                        slot.root.param().map(|param| data.args[param]),
                    );
                }
                own.holders_of.clone_from(&lent.holders_of);
                sources.extend(lent.params.iter().map(|&param| data.args[param]));
            }
            _ => return None,
        }
        Some((own, sources))
    }
}
