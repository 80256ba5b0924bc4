//! Proves, on the counted form, that every borrowed value's object is alive wherever the value is needed.
//!
//! The ownership verifier proves that the counting is balanced, and that no owner is consumed while something borrows
//! from it. Three things are left:
//!
//! 1. Each anchor is enough: it has all the conditions of the values and slots that its value comes from.
//! 2. Nothing in a value's live range breaks its anchor. The markers are still there, so a borrowed value whose death
//!    could be observed is proven alive for as long as the source keeps it.
//! 3. No owner whose death could be observed is kept past its own end for a borrower.

use std::cell::LazyCell;

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Objection, Proof, ensure, object};
use crate::evidence::{Anchor, Anchors, ResultAnchors};
use crate::facts::{Facts, Location, Root, relocated_by};
use crate::insert::KnownNils;

/// Proves one function. Gives its guaranteed values that are alive until it returns.
pub(crate) fn counting(module: &Module, facts: &Facts, anchors: &Anchors, id: FuncId) -> Proof<FxHashSet<Value>> {
    let function = &module.functions[id];
    let cfg = Cfg::new(function);
    verify_ownership(module, function, &cfg).map_err(|error| Objection { inst: None, reason: error.message })?;
    let checker = Checker { module, function, facts, cfg, anchors: &anchors.values[id], results: &anchors.results };
    checker.anchors_are_enough(id)?;
    checker.anchors_hold()?;

    let lasts =
        |&(&value, anchor): &(&Value, &Anchor)| !anchor.depends_on_memory() && function.owners_of(value).is_empty();
    let params = function.params().iter().filter(|&&param| function.ownership(param) == Ownership::Guaranteed);
    Ok(checker.anchors.iter().filter(lasts).map(|(value, _)| value).chain(params).copied().collect())
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    cfg: Cfg,
    /// The owners in these are out of date: the function's own table has them under their present names.
    anchors: &'a FxHashMap<Value, Anchor>,
    results: &'a ResultAnchors,
}

impl Checker<'_> {
    /// Whether `value` is guaranteed, and is neither a parameter nor immortal.
    fn is_borrowed(&self, value: Value) -> bool {
        self.function.ownership(value) == Ownership::Guaranteed
            && match self.function.values[value].def {
                Def::Result(inst) => !self.function.insts[inst].op.is_pure(),
                Def::Param(block) => block != self.function.entry(),
            }
    }

    fn anchors_are_enough(&self, id: FuncId) -> Proof {
        let function = self.function;
        for (inst, data) in function.body() {
            for (index, &result) in data.results.iter().enumerate().filter(|&(_, &result)| self.is_borrowed(result)) {
                if let Some(anchor) =
                    self.anchors.get(&result).filter(|anchor| !self.is_anchored_by_class(result, anchor))
                {
                    ensure(
                        self.covers_origin(anchor, data, index),
                        inst,
                        "the anchor lacks a condition of the value's origin",
                    )?;
                }
            }
            for (&arg, &param) in
                data.edges.iter().flat_map(|edge| edge.args.iter().zip(&function.blocks[edge.target].params))
            {
                if let Some(anchor) =
                    self.anchors.get(&param).filter(|anchor| !self.is_anchored_by_class(param, anchor))
                {
                    ensure(self.covers(anchor, arg), inst, "a parameter's anchor lacks a condition of its argument")?;
                }
            }
            let is_guaranteed =
                |&(index, _): &(usize, _)| function.signature.results[index].ownership == Ownership::Guaranteed;
            for (index, &value) in data.args.iter().enumerate().filter(|_| data.op == Op::Return).filter(is_guaranteed)
            {
                let is_enough = |anchor: &Anchor| {
                    self.covers(anchor, value) && !anchor.slots.iter().any(|slot| matches!(slot.root, Root::Stack(_)))
                };
                ensure(!self.facts.calls.is_pinned(id), inst, "an unknown caller expects an owned result")?;
                let anchor = self.results[id].get(index).and_then(Option::as_ref);
                ensure(
                    anchor.is_some_and(is_enough) && function.owners_of(value).is_empty(),
                    inst,
                    "a borrowed result may not outlive the frame",
                )?;
            }
        }
        Ok(())
    }

    /// Whether the anchor says that nothing of the value's own class is freed. It then matters not where the value came
    /// from. Another thread could free it at any time, though.
    fn is_anchored_by_class(&self, value: Value, anchor: &Anchor) -> bool {
        let class = self.function.ty(value).strong_class();
        class.is_some_and(|class| anchor.classes.contains(&class) && !self.facts.threads.may_free(class))
    }

    /// Whether `anchor` has the conditions under which `source` stays alive, apart from its owners.
    fn covers(&self, anchor: &Anchor, source: Value) -> bool {
        match self.anchors.get(&source) {
            Some(inner) => {
                inner.slots.iter().all(|slot| anchor.slots.contains(slot))
                    && inner.classes.iter().all(|class| anchor.classes.contains(class))
                    && inner.params.iter().all(|param| anchor.params.contains(param))
            }
            None if self.function.ownership(source) != Ownership::Guaranteed => true,
            None => {
                let param = self.function.params().iter().position(|&param| param == source);
                !self.is_borrowed(source) && param.is_none_or(|index| anchor.params.contains(&index))
            }
        }
    }

    /// Whether `anchor` is enough for the `index`th result of a load or a call.
    fn covers_origin(&self, anchor: &Anchor, data: &InstData, index: usize) -> bool {
        let Self { module, function, facts, .. } = *self;
        let owners = function.owners_of(data.results[index]);
        let covers = |source| {
            self.covers(anchor, source) && function.owners_of(source).iter().all(|owner| owners.contains(owner))
        };
        let covers_slot = |slot: Location, address: Option<Value>| {
            let is_constant = !facts.summaries.is_mutable(slot)
                || address.is_some_and(|address| Location::is_immutable(function, address));
            slot.is_tracked()
                && (is_constant || anchor.slots.contains(&slot))
                && address.is_none_or(|address| covers(function.base(address)))
        };
        match data.op {
            Op::Load => covers_slot(Location::of(module, function, data.args[0]), Some(data.args[0])),
            Op::Apply(callee) => self.results[callee].get(index).and_then(Option::as_ref).is_some_and(|returned| {
                let address = |slot: Location| slot.root.param().map(|param| data.args[param]);
                returned
                    .slots
                    .iter()
                    .all(|&slot| covers_slot(slot.in_caller(module, function, &data.args), address(slot)))
                    && returned.classes.iter().all(|class| anchor.classes.contains(class))
                    && returned.params.iter().all(|&param| covers(data.args[param]))
            }),
            _ => false,
        }
    }

    fn anchors_hold(&self) -> Proof {
        let Self { module, function, facts, .. } = *self;
        // A borrowed value with no anchor is a call's result, and must be copied at once.
        let can_break =
            |value| self.is_borrowed(value) && self.anchors.get(&value).is_none_or(Anchor::depends_on_memory);
        let observable_owners = |value| {
            function.owners.get(&value).into_iter().flatten().filter(|&&owner| facts.is_observable(function, owner))
        };
        let mut watched: FxHashSet<_> = function.values.keys().filter(|&value| can_break(value)).collect();
        let mut owners = FxHashSet::default();
        for &value in function.owners.keys().filter(|&&value| observable_owners(value).next().is_some()) {
            watched.insert(value);
            owners.extend(observable_owners(value).copied());
        }
        if watched.is_empty() {
            return Ok(());
        }
        let own_uses = |inst: Inst| {
            let used = function.references_used_by(inst).filter(|used| watched.contains(used) || owners.contains(used));
            used.filter(|_| function.insts[inst].op != Op::DestroyValue).collect::<Values>()
        };
        let (liveness, nils) =
            (Liveness::of_uses(function, &self.cfg, own_uses), LazyCell::new(|| KnownNils::new(function)));

        for &block in &self.cfg.order {
            let (mut live, insts) = (liveness.live_out(function, block), &function.blocks[block].insts);
            for (position, &inst) in insts.iter().enumerate().rev() {
                let data = &function.insts[inst];
                data.results.iter().for_each(|result| _ = live.remove(result));
                if data.op.is_call() {
                    live.extend(
                        module
                            .borrowed_operands(function, data)
                            .map(|arg| function.base(arg))
                            .filter(|arg| watched.contains(arg)),
                    );
                }
                let acts = !data.op.is_pure()
                    && !data.op.is_terminator()
                    && !matches!(data.op, Op::Load | Op::CopyValue | Op::EndLifetime);
                if acts && !live.is_empty() {
                    let survivors = live.iter().copied().filter(|value| watched.contains(value));
                    let is_harmless = || data.op == Op::DestroyValue && nils.is_nil(data.args[0], block);
                    self.survive(inst, &insts[..position], survivors)
                        .or_else(|objection| is_harmless().then_some(()).ok_or(objection))?;
                }
                live.extend(own_uses(inst));
                // The copies and destroys that follow an owner's last use belong to that use.
                if !owners.is_empty() && !data.op.is_pure() && !matches!(data.op, Op::CopyValue | Op::DestroyValue) {
                    let is_extended = |&value: &Value| observable_owners(value).any(|owner| !live.contains(owner));
                    ensure(!live.iter().any(is_extended), inst, "an observable owner is kept past its end")?;
                }
            }
        }
        Ok(())
    }

    /// Proves that `inst`, which follows `earlier` in its block, breaks the anchor of none of the `survivors`.
    fn survive(&self, inst: Inst, earlier: &[Inst], survivors: impl Iterator<Item = Value>) -> Proof {
        let Self { module, function, facts, .. } = *self;
        let data = &function.insts[inst];
        let effects = facts.summaries.of(module, function, inst);
        // A copy that was made just for this call is never the last reference: what it copies is still held.
        let fresh_copies =
            || earlier.iter().rev().map(|&inst| &function.insts[inst]).take_while(|data| data.op == Op::CopyValue);
        let lives_on =
            |value| relocated_by(module, data) == Some(value) || fresh_copies().any(|copy| copy.results[0] == value);
        let given_up = || {
            let is_given_up = |&value: &Value| data.op == Op::DestroyValue || (data.op.is_call() && !lives_on(value));
            module
                .consumed_operands(function, data)
                .filter(|&value| function.is_counted(value))
                .filter(is_given_up)
                .collect::<Values>()
        };
        for value in survivors {
            let Some(anchor) = self.anchors.get(&value) else { return object(inst, "a borrowed value has no anchor") };
            let is_overwritten = anchor.slots.iter().any(|&slot| effects.writes.contains(slot));
            ensure(!is_overwritten, inst, "a slot that anchors a borrowed value may be overwritten")?;
            for &class in &anchor.classes {
                ensure(
                    !facts.classes.may_be_tested(class, &effects),
                    inst,
                    "a uniqueness test may miss a borrowed value",
                )?;
                let may_be_freed = facts.may_free(module, &effects, class).is_some()
                    || given_up().iter().any(|&holder| facts.may_hold(module, function, holder, class));
                ensure(!may_be_freed, inst, "a borrowed value's object may be freed")?;
            }
        }
        Ok(())
    }
}
