//! Finds the values of one function that can be borrowed, and their anchors.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::candidates::Candidate;
use super::problem::Problem;
use super::scan;
use super::threat::Refusal;
use crate::evidence::{Anchor, ResultAnchors};
use crate::facts::Facts;

/// The outcome for one function.
#[derive(Clone, Default)]
pub(in crate::elide) struct Borrows {
    /// A borrowed block parameter among an anchor's owners stands for its [keeper](super::keeper).
    pub(super) anchors: FxHashMap<Value, Anchor>,
    /// For each parameter with a keeper, its arguments that hand the keeper a count, and whose count each hands it.
    keepers: FxHashMap<Value, SmallVec<[(Value, Value); 2]>>,
    /// The values that could not be borrowed, each with what stood in the way of every anchor that was tried.
    pub refused: FxHashMap<Value, SmallVec<[Refusal; 1]>>,
}

/// Giving up one layer a round finds the fewest owners. A chain deeper than this is given up whole.
const MOST_LAYERS: usize = 12;
/// A value that would borrow from more owners than this keeps its count, so that anchors stay small.
const MOST_OWNERS: usize = 16;

impl Borrows {
    pub fn solve(module: &Module, function: &Function, facts: &Facts, results: &ResultAnchors) -> Self {
        let mut borrows = Self::default();
        if !function.values.values().any(|value| value.ownership == Ownership::Owned) {
            return borrows;
        }
        let problem = Problem::new(module, function, facts);
        let mut candidates = problem.candidates(results, &mut borrows);
        for layer in 0.. {
            borrows.find_anchors(&problem, &candidates);
            while borrows.anchors.len() < candidates.len() {
                candidates.retain(|candidate| borrows.anchors.contains_key(&candidate.value));
                borrows.find_anchors(&problem, &candidates);
            }
            let mut threats = scan::threats(&problem, &borrows);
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
                let fallback = candidate.anchored_by_class(&problem, &found);
                borrows.refused.entry(candidate.value).or_default().push(found);
                fallback.map(|fallback| *candidate = fallback).is_some()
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

    /// Whether `value` has a keeper that is handed a count on some path. Such a value had better own that count if it
    /// is consumed.
    pub(super) fn keeps_a_count(&self, value: Value) -> bool {
        self.keepers.get(&value).is_some_and(|kept| !kept.is_empty())
    }

    /// The owned values that `value` borrows from.
    pub(super) fn owners_of(&self, value: Value) -> impl Iterator<Item = Value> {
        self.anchors.get(&value).into_iter().flat_map(|anchor| anchor.owners.iter().copied())
    }

    /// The value whose count the keeper of `param` is handed along with `arg`.
    pub(super) fn kept_owner(&self, param: Value, arg: Value) -> Option<Value> {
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
    /// none, for having too many owners, the others' anchors must be found again without it.
    fn find_anchors(&mut self, problem: &Problem, candidates: &[Candidate]) {
        self.keepers.clear();
        self.anchors = candidates.iter().map(|candidate| (candidate.value, candidate.own.clone())).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for candidate in candidates {
                let (mut found, mut kept) = (Anchor::default(), SmallVec::new());
                for &source in &candidate.sources {
                    let on_source = || Cow::Owned(Anchor { owners: smallvec![source], ..Anchor::default() });
                    let mut anchor = self.anchor(problem.function, source).unwrap_or_else(on_source);
                    if candidate.may_keep
                        && let Some(position) = problem.owner_to_keep(candidate.value, &anchor.owners, self)
                    {
                        kept.push((source, std::mem::replace(&mut anchor.to_mut().owners[position], candidate.value)));
                    }
                    found.absorb(&anchor);
                }
                if candidate.is_anchored_by_class {
                    found = Anchor { owners: found.owners, ..Anchor::default() };
                }
                // A keeper stays once the anchor names it, even if it is now handed nothing.
                if !kept.is_empty() || self.has_keeper(candidate.value) {
                    self.keepers.insert(candidate.value, kept);
                }
                let Entry::Occupied(mut anchor) = self.anchors.entry(candidate.value) else { continue };
                changed |= anchor.get_mut().absorb(&found);
                if anchor.get().owners.len() > MOST_OWNERS {
                    anchor.remove();
                }
            }
        }
    }
}
