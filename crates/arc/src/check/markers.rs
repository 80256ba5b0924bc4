//! Proves that removing a marker moves no death that the program could observe.

use arclight_ir::analysis::Liveness;
use arclight_ir::*;
use rustc_hash::FxHashSet;

use super::paths::Paths;
use super::{Objection, Proof, ensure, object};
use crate::facts::{Death, Facts};

/// The markers at which an observable death may happen.
pub(crate) fn observable_markers(function: &Function, facts: &Facts) -> FxHashSet<Inst> {
    let is_observable = |value| function.ownership(value) == Ownership::Owned && facts.is_observable(function, value);
    function.body().map(|(inst, _)| inst).filter(|&inst| function.marked_by(inst).is_some_and(is_observable)).collect()
}

/// Proves that each of `markers` is still in the body.
pub(crate) fn markers_remain(function: &Function, markers: &FxHashSet<Inst>) -> Proof {
    let is_there = |(inst, data): &(Inst, &InstData)| data.op == Op::EndLifetime && markers.contains(inst);
    match markers.is_empty() || function.body().filter(is_there).count() == markers.len() {
        true => Ok(()),
        false => {
            Err(Objection { inst: None, reason: "the marker of an observable value has gone without a claim".into() })
        }
    }
}

/// Proves that a parameter which has been made owned still lives as long as its callers used to keep it.
pub(crate) fn owned_parameter(module: &Module, facts: &Facts, id: FuncId, index: usize) -> Proof {
    let function = &module.functions[id];
    let reason = match facts.is_observable(function, function.params()[index]) {
        _ if facts.calls.is_pinned(id) => "its callers are not all known",
        true if !facts.held_to_end(id).contains(&index) => "an observable parameter does not last to its end",
        _ => return Ok(()),
    };
    Err(Objection { inst: None, reason: reason.into() })
}

impl Paths<'_> {
    /// Proves that, without these markers, each weak or unowned read still finds the same values alive.
    pub fn needless_markers(&self, markers: &[Inst]) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let mut shortened = FxHashSet::default();
        for &marker in markers {
            let value = function.marked_by(marker).filter(|&value| facts.death(function, value) != Death::Observable);
            let Some(value) = value else { return object(marker, "the death can be observed without a weak read") };
            shortened.insert(value);
        }
        let markers: FxHashSet<_> = markers.iter().collect();
        let remaining_uses = |inst| if markers.contains(&inst) { Values::new() } else { function.kept_alive_by(inst) };
        let remaining = Liveness::of_uses(function, &self.cfg, remaining_uses);

        for &block in &self.cfg.order {
            let (mut was_alive, mut is_alive) =
                (self.liveness().live_out(function, block), remaining.live_out(function, block));
            was_alive.retain(|value| shortened.contains(value));
            for &inst in function.blocks[block].insts.iter().rev() {
                let data = &function.insts[inst];
                data.results.iter().for_each(|result| _ = was_alive.remove(result));
                if data.op.is_call() {
                    is_alive.extend(module.borrowed_operands(function, data));
                }
                if facts.may_read_weakly(module, function, inst) {
                    ensure(was_alive.is_subset(&is_alive), inst, "a weak read may find an object gone too soon")?;
                }
                was_alive.extend(function.references_used_by(inst).filter(|value| shortened.contains(value)));
                is_alive.extend(remaining_uses(inst));
            }
        }
        Ok(())
    }

    /// Proves that the callee's last acts are the releases that the first `markers` markers after `call` stand for, in order.
    pub fn ends_in_callee(&self, call: Inst, markers: usize) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let InstData { op: Op::Apply(callee), ref args, .. } = function.insts[call] else {
            return object(call, "it is not a direct call");
        };
        let takes_address = module.functions[callee].signature.params.iter().any(|param| param.ty.pointee().is_some());
        ensure(!takes_address, call, "a deinit would run while the callee has `inout` memory to itself")?;

        let mut still_to_end = facts.held_to_end(callee).iter().rev().map(|&index| args[index]);
        for &marker in self.around(call)?.2.iter().take(markers) {
            let value = function.marked_by(marker);
            ensure(
                still_to_end.any(|arg| Some(arg) == value),
                marker,
                "the callee does not end the value at this point",
            )?;
            let uses = function.references_used_by(call).filter(|&used| Some(used) == value);
            ensure(uses.count() == 1, call, "the value is passed twice")?;
        }
        Ok(())
    }
}
