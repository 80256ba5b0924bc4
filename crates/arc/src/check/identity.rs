//! Proves that two values are the same object.

use arclight_ir::*;

use super::paths::{Paths, Step};
use super::{Proof, ensure, object};
use crate::slots::Slot;

impl Paths<'_> {
    /// Proves that the result of `inst` is the same object as `value`.
    pub fn same_object(&self, inst: Inst, value: Value) -> Proof {
        let Self { function, facts, .. } = self;
        let data = &function.insts[inst];
        match data.op {
            _ if data.results.contains(&value) => Ok(()),
            Op::Load | Op::Take => self.slot_holds(inst, Some(value)),
            Op::Strengthen => {
                let is_its_weak =
                    function.def_inst(data.args[0]).is_some_and(|made| made.op == Op::Weaken && made.args[0] == value);
                ensure(is_its_weak, inst, "the weaker reference was not made from the value")?;
                let is_alive = function.is_guaranteed_parameter(value) || self.is_live_after(inst, value);
                ensure(is_alive, inst, "the object may have died by the read")?;
                let may_be_dying =
                    function.ty(value).strong_class().is_none_or(|class| facts.classes.may_be_dying(class));
                ensure(!may_be_dying, inst, "the object's deinit may be running")
            }
            _ => object(inst, "nothing shows what its result is"),
        }
    }

    /// Proves that an assignment, or a `take` whose result is not used, finds nil.
    pub fn overwrites_nil(&self, overwrite: Inst) -> Proof {
        let is_blind = match &self.function.insts[overwrite] {
            InstData { op: Op::Take, results, .. } => !self.is_live_after(overwrite, results[0]),
            data => data.op == Op::Assign,
        };
        ensure(is_blind, overwrite, "it is not a blind overwrite")?;
        self.slot_holds(overwrite, None)
    }

    /// Proves that the slot which `access` works on holds `value` just before, or nil if that is `None`.
    fn slot_holds(&self, access: Inst, value: Option<Value>) -> Proof {
        match Slot::accessed_by(self.module, self.function, access) {
            Some(slot) => self.holds_before(access, slot, value),
            None => object(access, "nothing is known of its slot"),
        }
    }

    /// Proves that on every path to `end` a load or a store shows `slot` to hold `value`, and nothing since may write it.
    pub fn holds_before(&self, end: Inst, slot: Slot, value: Option<Value>) -> Proof {
        let Self { module, function, memory, .. } = self;
        self.backward(end, [slot.holder, slot.index, value], |inst, &[holder, index, value]| {
            let data = &function.insts[inst];
            let shown = match data.op {
                Op::Load => Some(data.results[0]),
                Op::Init | Op::Assign if memory.store_lasts(inst, slot.location) => Some(data.args[0]),
                _ => None,
            };
            let is_content = |shown| value.map_or(function.constant(shown) == Some(0), |value| shown == value);
            if shown.is_some_and(is_content)
                && Slot::accessed_by(module, function, inst) == Some(Slot { holder, index, ..slot })
            {
                return Ok(Step::Proven);
            }
            ensure(!memory.writes(inst).contains(slot.location), inst, "the slot may have been written")?;
            Ok(Step::Onward)
        })
    }
}
