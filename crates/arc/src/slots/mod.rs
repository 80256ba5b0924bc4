//! The one account of slots. Whatever a pass wants to know of one particular slot, one of two analyses answers:
//!
//! | analysis | direction | its facts |
//! | --- | --- | --- |
//! | [`Contents`] | forward | "this slot holds that value" |
//! | `dead_slots` | backward | "nothing will look at this slot before it is overwritten" |
//!
//! A [`Location`] such as `Node.next` stands for that field of every node, and so tells which slots *may* be the same.
//! A [`Slot`] adds the values that single one out, as in `%tail.next`, and so tells which *must* be. A fact is about
//! a slot, and any instruction that may disturb its location ends it.
//!
//! Both are *must* analyses: where paths meet, a fact survives only if every path has it. Dropping a fact is therefore
//! always safe, which lets each analysis keep only a few and stay linear.
//!
//! # Loops
//!
//! In a loop, a value is a different object on each trip:
//!
//! ```text
//! bb1(%tail, %rest):
//!   store [assign] %rest, %tail.next
//!   %next = load %rest.next
//!   br bb1(%rest, %next)
//! ```
//!
//! The `%rest.next` that one trip reads is the `%tail.next` that the next one overwrites, and has nothing to do with
//! that trip's own `%rest.next`. One rule keeps this straight: *a fact crosses an edge under the names that the edge gives, and never crosses
//! the definition of a value that it mentions.*

mod contents;
mod dead;
mod memory;

use arclight_ir::*;
pub use contents::{Content, Contents, Holding, Known};
pub(crate) use dead::{Site, dead_slots};
pub use memory::Memory;

use crate::facts::Location;

/// One slot in particular. Two slots that are equal are surely the same memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The slots that it may be the same as.
    pub location: Location,
    /// The object that it is a field or an element of.
    pub holder: Option<Value>,
    /// Which element it is.
    pub index: Option<Value>,
}

impl Slot {
    /// The slot at `address`, unless nothing can be known of it.
    pub fn at(module: &Module, function: &Function, address: Value) -> Option<Self> {
        let location = Some(Location::of(module, function, address)).filter(|location| location.is_tracked())?;
        let mut outermost = function.def_inst(address);
        while let Some(part) = outermost.filter(|data| matches!(data.op, Op::StructElementAddr(_))) {
            outermost = function.def_inst(part.args[0]);
        }
        let operand = |index: usize| outermost?.args.get(index).copied();
        Some(Self { location, holder: operand(0), index: operand(1) })
    }

    /// The slot that a load, a take or a store works on.
    pub fn accessed_by(module: &Module, function: &Function, inst: Inst) -> Option<Self> {
        let data = &function.insts[inst];
        let address = data.args.last().filter(|_| matches!(data.op, Op::Load | Op::Take | Op::Init | Op::Assign))?;
        Self::at(module, function, *address)
    }

    /// The same slot, with each value that singles it out replaced.
    pub(crate) fn renamed(self, rename: impl Fn(Value) -> Value) -> Self {
        Self { holder: self.holder.map(&rename), index: self.index.map(&rename), ..self }
    }

    /// Whether one of `values` singles the slot out.
    pub(crate) fn mentions(self, values: &[Value]) -> bool {
        self.holder.iter().chain(&self.index).any(|value| values.contains(value))
    }
}

/// How the names of values change along an edge.
#[derive(Clone, Copy)]
struct Renaming<'a> {
    args: &'a [Value],
    params: &'a [Value],
}

impl<'a> Renaming<'a> {
    fn along(function: &'a Function, edge: &'a Edge) -> Self {
        Self { args: &edge.args, params: &function.blocks[edge.target].params }
    }

    /// The name before the edge of what is called `value` after it.
    fn before(self, value: Value) -> Value {
        self.params.iter().position(|&param| param == value).map_or(value, |index| self.args[index])
    }

    /// The names after the edge of what is called `value` before it. A parameter loses its own name to its argument.
    fn after(self, value: Value) -> impl Iterator<Item = Value> + Clone {
        let passed = self.args.iter().zip(self.params).filter(move |(arg, _)| **arg == value).map(|(_, param)| *param);
        (!self.params.contains(&value)).then_some(value).into_iter().chain(passed)
    }
}
