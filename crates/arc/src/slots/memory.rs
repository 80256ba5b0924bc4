//! What may change the slots that one function looks at.

use std::borrow::Cow;
use std::cell::OnceCell;

use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::facts::{Facts, Location, LocationSet, Root};

/// The writes of one function.
pub struct Memory<'a> {
    pub(super) module: &'a Module,
    pub(super) function: &'a Function,
    pub(super) facts: &'a Facts,
    /// The objects that the function itself writes to.
    written: OnceCell<FxHashSet<Value>>,
}

impl<'a> Memory<'a> {
    /// The writes of `function`, as it stands.
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts) -> Self {
        Self { module, function, facts, written: OnceCell::new() }
    }

    /// Whether the slot at `address`, once it has a value, keeps it for as long as the address is valid.
    pub(super) fn is_fixed(&self, address: Value, location: Location) -> bool {
        match location.root {
            _ if self.is_promised(address) => true,
            Root::Field(_) | Root::Global(_) => !self.facts.summaries.is_mutable(location),
            _ => false,
        }
    }

    /// Whether the front end has promised that the slot cannot change. A promise about a callee's parameter does not
    /// carry over to a caller that fills the object.
    pub fn is_promised(&self, address: Value) -> bool {
        let function = self.function;
        let written = || {
            let addresses = function.body().filter_map(|(_, data)| match data.op {
                Op::Init | Op::Assign => Some(data.args[1]),
                Op::Take | Op::MoveElements | Op::AddressToPointer => Some(data.args[0]),
                _ => None,
            });
            addresses.map(|address| function.base(address)).collect()
        };
        Location::is_immutable(function, address)
            && !self.written.get_or_init(written).contains(&function.base(address))
    }

    /// The locations that `inst` may write. Unlike in the facts, a first value counts, except in a new object.
    pub fn writes(&self, inst: Inst) -> Cow<'a, LocationSet> {
        let data = &self.function.insts[inst];
        match data.op {
            Op::Init => {
                let location = Location::of(self.module, self.function, data.args[1]);
                let is_new = matches!(location.root, Root::Field(_))
                    && self.function.exact_class(self.function.base(data.args[1])).is_some();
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

    /// Whether a store leaves its value in its slot. An assignment may run a deinit that overwrites it again.
    pub(crate) fn store_lasts(&self, store: Inst, location: Location) -> bool {
        let released = location.holds.filter(|_| self.function.insts[store].op == Op::Assign);
        released.is_none_or(|class| !self.facts.summaries.of_release(class).writes.contains(location))
    }
}
