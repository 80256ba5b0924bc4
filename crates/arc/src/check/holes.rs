//! Proves that nothing can tell that a slot was emptied early.

use arclight_ir::*;

use super::paths::{Paths, Step};
use super::{Proof, ensure, object};
use crate::facts::Root;
use crate::slots::Slot;

impl Paths<'_> {
    /// Proves that every path from `take` overwrites its slot before anything may read it, and that `value` keeps the
    /// object for as long as the slot would have.
    pub fn hole(&self, take: Inst, value: Value) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let (slot, refill) = self.emptied_by(take)?;
        let is_observable = facts.holds_observable(slot.location);
        self.forward(refill, [slot.holder, slot.index, Some(value)], |inst, &[holder, index, heir]| {
            let data = &function.insts[inst];
            // What a `take` gives is released only later, so it overwrites blindly only if nobody can tell when.
            let is_blind = match data.op {
                Op::Assign => true,
                Op::Take => !is_observable && !self.is_live_after(inst, data.results[0]),
                _ => false,
            };
            if is_blind && Slot::accessed_by(module, function, inst) == Some(Slot { holder, index, ..slot }) {
                let is_on_time = !is_observable || self.outlasts_assignment(inst, heir)?;
                return ensure(is_on_time, inst, "the object may die before the slot would have let go of it")
                    .map(|()| Step::Proven);
            }
            let may_read = (!is_blind && facts.touches(module, function, inst, slot.location))
                || facts.others_may_touch(module, function, inst, slot.location);
            ensure(!may_read, inst, "the emptied slot may be read")?;
            if let Op::Trap(..) = data.op {
                let is_kept = !is_observable || heir.is_some_and(|heir| data.args.contains(&heir));
                return ensure(is_kept, inst, "the object may die on the way to a trap").map(|()| Step::Proven);
            }
            Ok(Step::Onward)
        })
    }

    /// Whether `heir` lasts past `assign`, is stored by it, or ends with nothing between that and it.
    fn outlasts_assignment(&self, assign: Inst, heir: Option<Value>) -> Proof<bool> {
        let function = self.function;
        let (_, before, _) = self.around(assign)?;
        let just_ended =
            before.iter().rfind(|&&inst| !function.insts[inst].op.is_pure()).and_then(|&inst| function.marked_by(inst));
        let lasts = |heir: Value| {
            Some(heir) == just_ended || heir == function.insts[assign].args[0] || self.is_live_after(assign, heir)
        };
        Ok(heir.is_some_and(lasts))
    }

    /// Proves that `take` runs only once `test` has found its slot's holder unique, that the one call before the slot is
    /// overwritten cannot reach the holder, and that this call keeps `value` to its very end.
    pub fn hole_in_unique(&self, take: Inst, test: Inst, value: Value) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let (slot, refill) = self.emptied_by(take)?;
        let (Root::Field(field), Some(holder)) = (slot.location.root, slot.holder) else {
            return object(take, "its slot is not a field");
        };
        ensure(!facts.classes.is_watched(module.fields[field].class), take, "a weaker reference may reach the holder")?;

        let ((home, before_take, _), (tester, _, after_test)) = (self.around(take)?, self.around(test)?);
        let (tested, branch) = (&function.insts[test], &function.insts[function.terminator(tester)]);
        let is_guarded = tested.op == Op::BeginCow(Uniqueness::Internal)
            && tested.args[0] == holder
            && (after_test.len(), before_take.len()) == (1, 0)
            && (branch.op, &branch.args[..]) == (Op::CondBr, &tested.results[..1])
            && branch.edges[0].target == home
            && self.cfg.predecessors(home) == [tester];
        ensure(is_guarded, take, "its holder has not just been found unique")?;

        let InstData { op: Op::Br, ref edges, .. } = function.insts[function.terminator(home)] else {
            return object(take, "it is not followed by one call");
        };
        let following = self.around(refill)?.2.iter().chain(&function.blocks[edges[0].target].insts);
        let mut acting =
            following.filter(|&&inst| !function.insts[inst].op.is_pure() && function.insts[inst].op != Op::Br);
        let (Some(&call), Some(&assign)) = (acting.next(), acting.next()) else {
            return object(take, "it is not followed by one call");
        };
        let InstData { op: Op::Apply(callee), ref args, .. } = function.insts[call] else {
            return object(call, "it is not a direct call");
        };
        ensure(args.iter().all(|&arg| function.base(arg) != holder), call, "the callee can reach the holder")?;
        let is_overwritten =
            function.insts[assign].op == Op::Assign && Slot::accessed_by(module, function, assign) == Some(slot);
        ensure(is_overwritten, assign, "the slot is not overwritten right after the call")?;
        let ends_last = facts.held_to_end(callee).first().is_some_and(|&index| args[index] == value);
        ensure(
            ends_last || !facts.holds_observable(slot.location),
            call,
            "the callee may let go of the object too soon",
        )
    }

    /// The slot that `take` empties, and the store that leaves nil there.
    fn emptied_by(&self, take: Inst) -> Proof<(Slot, Inst)> {
        let Self { module, function, .. } = *self;
        let slot = Slot::accessed_by(module, function, take).filter(|slot| slot.location.holds.is_some());
        let refill = self.around(take)?.2.iter().copied().find(|&inst| !function.insts[inst].op.is_pure());
        let stores_nil = |&store: &Inst| {
            let data = &function.insts[store];
            data.op == Op::Init
                && function.constant(data.args[0]) == Some(0)
                && Slot::accessed_by(module, function, store) == slot
        };
        match slot.zip(refill.filter(stores_nil)) {
            Some(emptied) if function.insts[take].op == Op::Take => Ok(emptied),
            _ => object(take, "it does not leave nil in a strong slot"),
        }
    }
}
