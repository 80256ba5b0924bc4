//! What the passes assert, in a form that the [checker](crate::check) can prove.
//!
//! A pass may add an instruction that changes nothing by definition, such as a `move_value`. For anything else it
//! leaves a [`Claim`] on the instruction concerned, and the change is made only once the claim has been proven.

use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{Array, SmallVec};

use crate::facts::Location;

/// An assertion about one instruction of the uncounted form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Claim {
    /// The instruction's last result is the same object as `value`, and stands for it from there on.
    Handover { inst: Inst, value: Value },
    /// The instruction's result is the same object as `value`, so the instruction can go.
    Redundant { inst: Inst, value: Value },
    /// This `take`, and the store of nil after it, empty a slot that the program believes to be full. Nothing can tell.
    /// The slot held `value`, which the result stands for from there on.
    Hole { take: Inst, value: Value },
    /// Likewise, because `test` has found that the slot's object has no other reference.
    HoleInUnique { take: Inst, test: Inst, value: Value },
    /// This assignment or unused `take` finds nil in its slot, and so has nothing to release.
    OverwritesNil { overwrite: Inst },
    /// Nothing can tell whether the marked value lasts until this marker, so the marker can go.
    NeedlessMarker { marker: Inst },
    /// The callee's last acts are to end the values of the `markers` markers that follow this call, so those can go.
    EndsInCallee { call: Inst, markers: usize },
}

/// The conditions under which a borrowed value's object stays alive. With none, it lives until the function returns.
///
/// For `self.head!.next`, where `self` is a guaranteed parameter: that no `head` and no `next` is overwritten.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Anchor {
    /// No slot at these locations is overwritten.
    pub slots: SmallVec<[Location; 2]>,
    /// No object of these types is freed or tested for uniqueness. It may move from slot to slot, but whatever holds it
    /// does not let go. A weak or unowned read has only this to go on.
    pub classes: SmallVec<[ClassId; 1]>,
    /// These owned values stay alive.
    pub owners: Values,
    /// The caller keeps the parameters with these indices alive. That matters only to a returned value.
    pub params: SmallVec<[usize; 2]>,
}

impl Anchor {
    /// Adds the conditions of `other`, and tells whether any was new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        add_all(&mut self.slots, &other.slots)
            | add_all(&mut self.classes, &other.classes)
            | add_all(&mut self.owners, &other.owners)
            | add_all(&mut self.params, &other.params)
    }

    /// Whether any write could break the anchor.
    pub fn depends_on_memory(&self) -> bool {
        !self.slots.is_empty() || !self.classes.is_empty()
    }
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

/// For each result of each function, its anchor in the function's own terms, unless the result is owned.
pub(crate) type ResultAnchors = SecondaryMap<FuncId, Vec<Option<Anchor>>>;

/// What anchors each guaranteed value and result of a module.
#[derive(Default)]
pub(crate) struct Anchors {
    pub values: SecondaryMap<FuncId, FxHashMap<Value, Anchor>>,
    pub results: ResultAnchors,
}

/// The claim that an object in the frame can hold a reference without this retain of it. It is about the lowered form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loan {
    pub retain: Inst,
    /// The store that fills the object's field.
    pub store: Inst,
}

/// The claim that a release can take its cell apart when that is unique. It is about the lowered form.
#[derive(Debug)]
pub(crate) struct Teardown {
    pub release: Inst,
    pub cell: Cell,
    /// The allocations that use the emptied cell's memory: at most one on any path.
    pub reusers: Vec<Inst>,
    /// The edges after which none can, by source and index. The memory is freed there.
    pub frees: Vec<(Block, usize)>,
    /// The stores that would give a reuser's slot what the cell has there already.
    pub unchanged: Vec<Inst>,
}

/// An object of a known class, and what becomes of those of its slots whose counts are wanted.
#[derive(Debug)]
pub(crate) struct Cell {
    pub value: Value,
    pub class: ClassId,
    pub parts: Vec<(Location, Part)>,
}

#[derive(Debug)]
pub(crate) enum Part {
    /// This retain is of the reference in the slot, so the slot's count can stand for it.
    Retained(Inst),
    /// The slot holds another cell, some of whose parts are retained.
    Nested(Cell),
}

impl Cell {
    /// The retains that a unique cell makes needless.
    pub fn retains(&self) -> Vec<Inst> {
        let of_part = |(_, part): &(Location, Part)| match part {
            Part::Retained(retain) => vec![*retain],
            Part::Nested(cell) => cell.retains(),
        };
        self.parts.iter().flat_map(of_part).collect()
    }
}
