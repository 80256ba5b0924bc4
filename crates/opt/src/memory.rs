//! What may change the slots that one function reads, for the passes that remove or move loads.

use std::borrow::Cow;

use arclight_arc::facts::{Facts, Location, LocationSet, Root};
use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::knowledge::exact_class;

/// The writes of one function.
pub(crate) struct Memory<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    /// The objects that the function itself writes to.
    written: FxHashSet<Value>,
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts) -> Self {
        let written = function.body().filter_map(|(_, data)| match data.op {
            Op::Init | Op::Assign => Some(data.args[1]),
            Op::Take | Op::MoveElements => Some(data.args[0]),
            _ => None,
        });
        Self { module, function, facts, written: written.map(|address| function.base(address)).collect() }
    }

    /// Whether the slot at `address`, once it has a value, keeps it for as long as the address is valid.
    pub fn is_fixed(&self, address: Value, location: Location) -> bool {
        match location.root {
            _ if self.is_promised(address) => true,
            Root::Field(_) | Root::Global(_) => !self.facts.summaries.is_mutable(location),
            _ => false,
        }
    }

    /// Whether the front end has promised that the slot cannot change. A promise about a callee's parameter does not
    /// carry over to a caller that fills the object.
    pub fn is_promised(&self, address: Value) -> bool {
        Location::is_immutable(self.function, address) && !self.written.contains(&self.function.base(address))
    }

    /// Whether [`Memory::writes`] sees all writes to `location`. The runtime changes string bytes unseen.
    pub fn is_tracked(&self, location: Location) -> bool {
        location.root != Root::Element(ClassId::BYTES)
    }

    /// The locations that `inst` may write. Unlike in the facts, a first value counts, except in a new object.
    pub fn writes(&self, inst: Inst) -> Cow<'a, LocationSet> {
        let data = &self.function.insts[inst];
        match data.op {
            Op::Init => {
                let location = Location::of(self.module, self.function, data.args[1]);
                let is_new = matches!(location.root, Root::Field(_))
                    && exact_class(self.function, self.function.base(data.args[1])).is_some();
                Cow::Owned(if is_new { LocationSet::default() } else { LocationSet::from_iter([location]) })
            }
            op if op.is_pure() || op.is_terminator() || op == Op::Load => Cow::default(),
            _ => match self.facts.summaries.of(self.module, self.function, inst) {
                Cow::Borrowed(effects) => Cow::Borrowed(&effects.writes),
                Cow::Owned(effects) => Cow::Owned(effects.writes),
            },
        }
    }

    /// The locations that the instructions of `block` may write.
    pub fn block_writes(&self, block: Block) -> LocationSet {
        let mut writes = LocationSet::default();
        self.function.blocks[block].insts.iter().for_each(|&inst| _ = writes.absorb(&self.writes(inst)));
        writes
    }
}
