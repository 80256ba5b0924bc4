//! What keeps a borrowed value's object alive.

use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use smallvec::{Array, SmallVec};

use crate::facts::{Effects, Facts, Location, Root};

/// The conditions under which an object stays alive. With none, it lives for as long as the function runs.
///
/// For `self.head!.next`, where `self` is a guaranteed parameter: that no `head` and no `next` is overwritten.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::elide) struct Anchor {
    /// None of these slots is overwritten.
    pub slots: SmallVec<[Location; 2]>,
    /// Nothing that could keep alive an object of one of these types is released, though it may move between slots.
    /// The holder is unknown, but whoever it is does not let go. A weak or unowned read has only this to go on.
    pub holders_of: SmallVec<[ClassId; 1]>,
    /// These owned values stay alive. A borrowed block parameter here stands for its [keeper](super::keeper).
    pub lenders: Values,
    /// The caller keeps the parameters with these indices alive. That matters only to a returned value.
    pub params: SmallVec<[usize; 2]>,
}

/// For each result of each function, its anchor in the function's own terms, unless the result is owned.
pub(super) type ResultAnchors = SecondaryMap<FuncId, Vec<Option<Anchor>>>;

impl Anchor {
    /// Adds the conditions of `other`, and tells whether any was new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        add_all(&mut self.slots, &other.slots)
            | add_all(&mut self.holders_of, &other.holders_of)
            | add_all(&mut self.lenders, &other.lenders)
            | add_all(&mut self.params, &other.params)
    }

    /// Whether any write could break the anchor.
    pub fn depends_on_memory(&self) -> bool {
        !self.slots.is_empty() || !self.holders_of.is_empty()
    }

    /// Whether the anchor still means something to the caller.
    pub fn outlives_frame(&self) -> bool {
        self.lenders.is_empty() && !self.slots.iter().any(|slot| matches!(slot.root, Root::Stack(_)))
    }

    /// How an instruction with these effects may break the anchor, apart from releasing the function's own values.
    pub fn broken_by(&self, module: &Module, facts: &Facts, effects: &Effects) -> Option<Breach> {
        if let Some(&slot) = self.slots.iter().find(|&&slot| effects.writes.contains(slot)) {
            return Some(Breach::Slot(slot));
        }
        self.holders_of.iter().find_map(|&class| {
            // The test would not see this reference, and so would let a write go into a buffer that is being read.
            if facts.classes.may_be_tested(class, effects) {
                return Some(Breach::Count);
            }
            let may_drop = effects.drops.any(|dropped| facts.classes.may_hold(module, dropped, class));
            may_drop.then(|| facts.overwritten_holder(module, &effects.writes, class))?.map(Breach::Holder)
        })
    }
}

/// The part of an anchor that a write may break.
#[derive(Clone, Copy, Debug)]
pub(in crate::elide) enum Breach {
    /// A slot on the way to the object.
    Slot(Location),
    /// A slot that may be the unknown strong holder, or any slot at all.
    Holder(Option<Location>),
    /// The object's count may be looked at.
    Count,
}

/// Adds to a sorted set, and tells whether it grew.
fn add_all<A: Array<Item: Ord + Copy>>(set: &mut SmallVec<A>, items: &[A::Item]) -> bool {
    let size = set.len();
    for item in items {
        if let Err(position) = set.binary_search(item) {
            set.insert(position, *item);
        }
    }
    set.len() > size
}
