//! What can stand in the way of borrowing a value.

use arclight_ir::*;
use smallvec::SmallVec;

use crate::facts::Location;

/// Why a value needs a count of its own.
#[derive(Clone, Copy, Debug)]
pub(in crate::elide) enum Threat {
    /// The instruction may damage the anchor: itself, or by a deinit that runs when it lets go of `released`.
    Effect { inst: Inst, released: Option<Value>, damage: Damage },
    /// The owner is released or handed on by the instruction, or is already gone there.
    OwnerEnds(Inst, Value),
    /// The instruction or its edge may release this value, which may be what holds the object.
    HolderEnds(Inst, Value),
    /// The value is a block parameter, and this owner exists on only some of the paths to it.
    OwnerOnSomePaths(Value),
    /// The value has a keeper that may hold a count, and the instruction or its edge needs that count.
    Consumed(Inst),
    /// The value is a block parameter, and every argument has a count to spare.
    NothingToGain,
    /// What holds the object is unknown, and may belong to another thread.
    OtherThread,
}

/// What some code may do to an anchor.
#[derive(Clone, Copy, Debug)]
pub(in crate::elide) enum Damage {
    /// Overwrite a slot on the way to the object.
    Overwrites(Location),
    /// Free an object of its class, by emptying this slot or any slot at all.
    Frees(Option<Location>),
    /// Test an object of its class for uniqueness. The test would not see the borrowed reference, and so would let a
    /// write go into a buffer that is being read.
    TestsCount,
}

impl Threat {
    /// The instruction by which `value` must have its count, unless it needs one from the start.
    pub fn site(self, function: &Function, value: Value) -> Option<Inst> {
        let (Self::Effect { inst, .. } | Self::OwnerEnds(inst, _) | Self::HolderEnds(inst, _) | Self::Consumed(inst)) =
            self
        else {
            return None;
        };
        // A threat on the way to a block parameter is to the value that it is about to have.
        let defines_value = |edge: &Edge| function.values[value].def == Def::Param(edge.target);
        (!function.insts[inst].edges.iter().any(defines_value)).then_some(inst)
    }
}

/// The threats to one anchor of one value.
pub(in crate::elide) type Refusal = SmallVec<[Threat; 2]>;
