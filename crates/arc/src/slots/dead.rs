//! The backward analysis: which slots nothing will look at before they are overwritten.
//!
//! An *overwrite* replaces a slot's value without looking at it: it is an assignment, or a `take` whose result is not
//! used. Its slot is *dead* before it, back to whatever may touch that location. A dead slot could hold nil instead of
//! its object, and nothing would read the difference.
//!
//! The object could die sooner, though. So each fact also lists *heirs*: the values that keep their own objects alive
//! until the overwrite would have let go of them. A slot whose object's death can be observed may give that object up
//! only to an heir.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Memory, Renaming, Slot};
use crate::facts::Location;

/// The most facts that are kept at one point, and the most heirs in each.
const MOST_FACTS: usize = 16;

/// A place where a slot might give up its count: just before `before`, when `slot` holds `value`.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub before: Inst,
    pub slot: Slot,
    pub value: Value,
    /// The load that read the value.
    pub load: Inst,
}

/// The sites at which the slot can be emptied unnoticed.
///
/// Emptying a slot reads it, so each site counts as a read. The answer therefore holds for all the sites together, and
/// for a site that a loop comes back to.
pub(crate) fn dead_slots(memory: &Memory, cfg: &Cfg, sites: Vec<Site>) -> Vec<Site> {
    if sites.is_empty() {
        return sites;
    }
    let overwrites = overwrites(memory, cfg, &sites.iter().map(|site| site.slot.location).collect());
    if overwrites.is_empty() {
        return Vec::new();
    }
    let sites = sites.into_iter().map(|site| (site.before, site)).into_group_map().into_iter().collect();
    let mut analysis = Analysis { memory, overwrites, sites, at_entries: SecondaryMap::new() };

    // The search is optimistic, so that a fact can pass a whole loop: a block counts only once it has been visited.
    // One with no path to a return might never be.
    let returning = cfg.reaching(memory.function, |op| op == Op::Return);
    for &block in cfg.order.iter().filter(|&&block| !returning.contains(block)) {
        analysis.at_entries[block] = Some(Vec::new());
    }
    loop {
        let (mut found, mut is_settled) = (Vec::new(), true);
        for &block in cfg.order.iter().rev() {
            let Some(mut facts) = analysis.at_exit(block) else { continue };
            for &inst in memory.function.blocks[block].insts.iter().rev() {
                analysis.step_back(inst, &mut facts);
                analysis.visit_sites(inst, &mut facts, &mut found);
            }
            let before = analysis.at_entries[block].take();
            let after = before.clone().map_or(facts.clone(), |before| meet(before, facts));
            is_settled &= before.as_ref() == Some(&after);
            analysis.at_entries[block] = Some(after);
        }
        if is_settled {
            return found;
        }
    }
}

/// One fact.
#[derive(Clone, PartialEq)]
struct Dead {
    slot: Slot,
    heirs: Values,
}

fn meet(mut facts: Vec<Dead>, others: Vec<Dead>) -> Vec<Dead> {
    facts.retain_mut(|fact| {
        let same = || others.iter().filter(|other| other.slot == fact.slot);
        fact.heirs.retain(|heir| same().any(|other| other.heirs.contains(heir)));
        same().next().is_some()
    });
    facts
}

/// The fact that each overwrite of a `wanted` location starts.
fn overwrites(memory: &Memory, cfg: &Cfg, wanted: &FxHashSet<Location>) -> FxHashMap<Inst, Dead> {
    let Memory { module, function, facts, .. } = *memory;
    let mut overwrites = FxHashMap::<Inst, Dead>::default();
    Liveness::walk_back(function, cfg, |inst, live| {
        let data = &function.insts[inst];
        let may_overwrite = data.op == Op::Assign || (data.op == Op::Take && !live.contains(&data.results[0]));
        let slot = may_overwrite.then(|| Slot::accessed_by(module, function, inst)).flatten();
        let Some(slot) = slot.filter(|slot| wanted.contains(&slot.location)) else { return };
        if !facts.holds_observable(slot.location) {
            overwrites.insert(inst, Dead { slot, heirs: Values::new() });
        } else if data.op == Op::Assign {
            let may_be_old = |&value: &Value| {
                let classes = slot.location.holds.zip(function.ty(value).strong_class());
                classes.is_some_and(|(old, class)| facts.classes.may_hold(module, old, class))
            };
            let outliving = live.iter().copied().filter(may_be_old).k_largest(MOST_FACTS);
            overwrites.insert(inst, Dead { slot, heirs: outliving.chain([data.args[0]]).collect() });
        }
    });

    // With nothing in between, it makes no difference whether an object dies at its marker or at the overwrite.
    let acting = function.body().filter(|(_, data)| !data.op.is_pure()).map(|(inst, _)| inst);
    for (before, inst) in acting.tuple_windows() {
        overwrites.entry(inst).and_modify(|dead| dead.heirs.extend(function.marked_by(before)));
    }
    overwrites
}

struct Analysis<'a> {
    memory: &'a Memory<'a>,
    overwrites: FxHashMap<Inst, Dead>,
    sites: FxHashMap<Inst, Vec<Site>>,
    at_entries: SecondaryMap<Block, Option<Vec<Dead>>>,
}

impl Analysis<'_> {
    /// What all the edges out of `block` agree on, or `None` if no successor has been visited yet.
    fn at_exit(&self, block: Block) -> Option<Vec<Dead>> {
        let function = self.memory.function;
        let traps = |edge: &&Edge| matches!(function.insts[function.terminator(edge.target)].op, Op::Trap(..));
        let onward = || function.edges(block).iter().filter(|edge| !traps(edge));
        if onward().next().is_none() {
            return Some(Vec::new());
        }
        let arriving = |edge: &Edge| {
            let rename = |value| Renaming::along(function, edge).before(value);
            let renamed = |fact: &Dead| Dead {
                slot: fact.slot.renamed(rename),
                heirs: fact.heirs.iter().copied().map(rename).collect(),
            };
            Some(self.at_entries[edge.target].as_ref()?.iter().map(renamed).collect())
        };
        let mut facts = onward().filter_map(arriving).reduce(meet)?;

        // A path that traps need not overwrite the slot, but an heir must last until the trap.
        for edge in function.edges(block).iter().filter(traps) {
            for inst in &function.blocks[edge.target].insts {
                let has_site = |fact: &Dead| {
                    self.sites.get(inst).into_iter().flatten().any(|site| site.slot.location == fact.slot.location)
                };
                facts.retain(|fact| !self.may_see(*inst, fact.slot.location) && !has_site(fact));
            }
            let kept = &function.insts[function.terminator(edge.target)].args;
            let is_kept = |heir: Value| Renaming::along(function, edge).after(heir).any(|name| kept.contains(&name));
            facts.iter_mut().for_each(|fact| fact.heirs.retain(|heir| is_kept(*heir)));
        }
        Some(facts)
    }

    /// Turns the facts after `inst` into those before it.
    fn step_back(&self, inst: Inst, facts: &mut Vec<Dead>) {
        let results = &self.memory.function.insts[inst].results;
        facts.retain_mut(|fact| {
            fact.heirs.retain(|heir| !results.contains(heir));
            !fact.slot.mentions(results) && !self.may_see(inst, fact.slot.location)
        });
        if let Some(overwrite) = self.overwrites.get(&inst) {
            facts.retain(|fact| fact.slot != overwrite.slot);
            facts.truncate(MOST_FACTS - 1);
            facts.insert(0, overwrite.clone());
        }
    }

    fn may_see(&self, inst: Inst, location: Location) -> bool {
        let Memory { module, function, facts, .. } = *self.memory;
        (facts.touches(module, function, inst, location) && !self.overwrites.contains_key(&inst))
            || facts.others_may_touch(module, function, inst, location)
    }

    /// Adds to `found` the sites before `inst` whose slots are dead: one for each location, since two may be one slot.
    fn visit_sites(&self, inst: Inst, facts: &mut Vec<Dead>, found: &mut Vec<Site>) {
        let Some(sites) = self.sites.get(&inst).filter(|_| !facts.is_empty()) else { return };
        let can_empty = |site: &&Site| {
            let needs_heir = self.memory.facts.holds_observable(site.slot.location);
            facts.iter().any(|fact| fact.slot == site.slot && (!needs_heir || fact.heirs.contains(&site.value)))
        };
        found.extend(sites.iter().filter(can_empty).unique_by(|site| site.slot.location));
        facts.retain(|fact| sites.iter().all(|site| site.slot.location != fact.slot.location));
    }
}
