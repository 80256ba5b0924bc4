//! Walks each borrowed value's live range, looking for what could break its anchor.

use std::borrow::Cow;
use std::cell::LazyCell;

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::anchor::{Anchor, Breach};
use super::scene::Scene;
use super::solve::Borrows;
use crate::facts::relocated_by;

/// Why a value needs a count of its own.
#[derive(Clone, Copy, Debug)]
pub(in crate::elide) enum Threat {
    /// The instruction, or a function or deinit that it runs, may overwrite a slot of the anchor.
    Overwrite(Inst, Breach),
    /// The lender is released or handed on by the instruction, or is already gone there.
    LenderEnds(Inst, Value),
    /// The instruction or its edge may release this value, which may be the unknown holder.
    HolderEnds(Inst, Value),
    /// The value is a block parameter, and this lender exists on only some of the paths to it.
    LenderOnSomePaths(Value),
    /// The value has a keeper that may hold this lender's count, and the instruction or its edge needs that count.
    Consumed(Inst, Value),
    /// The value is a block parameter, and every argument has a count to spare.
    NothingToGain,
    /// The object's strong holder is unknown, and may belong to another thread.
    OtherThread,
}

impl Threat {
    /// The instruction by which the value must have its count, unless it needs one from the start.
    pub fn site(self) -> Option<Inst> {
        match self {
            Self::Overwrite(inst, _)
            | Self::LenderEnds(inst, _)
            | Self::HolderEnds(inst, _)
            | Self::Consumed(inst, _) => Some(inst),
            Self::LenderOnSomePaths(_) | Self::NothingToGain | Self::OtherThread => None,
        }
    }
}

/// The threats to one anchor of one value.
pub(in crate::elide) type Refusal = SmallVec<[Threat; 2]>;

type Threats = FxHashMap<Value, Refusal>;

/// The first threat to each borrowed value in each block.
pub(super) fn find(scene: &Scene, borrows: &Borrows) -> Threats {
    let mut hunt = Hunt { scene, borrows, threats: Threats::default() };
    for &block in &scene.cfg.order {
        hunt.check_parameters(block);
        hunt.check_edges(block);
        hunt.check_instructions(block);
    }
    hunt.threats
}

/// The borrowed values that must survive an instruction.
type Exposed<'a> = FxHashMap<Value, &'a Anchor>;

struct Hunt<'a> {
    scene: &'a Scene<'a>,
    borrows: &'a Borrows,
    threats: Threats,
}

impl<'a> Hunt<'a> {
    fn check_parameters(&mut self, block: Block) {
        let Scene { function, cfg, liveness, .. } = self.scene;
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            let Some(anchor) = self.borrows.borrowed(param) else { continue };
            let args = || cfg.incoming(function, block).map(|(_, edge)| edge.args[index]);
            // What borrows from the last trip's keeper is lost, unless this trip's is handed that count.
            let loses_keeper = |arg| {
                self.borrows.borrowed(arg).is_some_and(|anchor| anchor.lenders.contains(&param))
                    && self.borrows.kept_lender(param, arg) != Some(param)
            };
            let is_absent = |&&lender: &&Value| match lender == param {
                true => args().any(loses_keeper),
                false => !self.scene.precedes(lender, param),
            };
            let is_spare = |arg| {
                arg == param
                    || !function.is_counted(arg)
                    || (self.borrows.is_owned(function, arg) && !liveness.is_live_in(arg, block))
            };
            let threat = if args().all(is_spare) {
                Some(Threat::NothingToGain)
            } else {
                anchor.lenders.iter().find(is_absent).map(|&lender| Threat::LenderOnSomePaths(lender))
            };
            if let Some(threat) = threat {
                self.threats.entry(param).or_default().push(threat);
            }
        }
    }

    fn check_edges(&mut self, block: Block) {
        let Scene { function, facts, liveness, .. } = self.scene;
        let branch = function.terminator(block);
        for (index, edge) in function.edges(block).iter().enumerate() {
            let params = &function.blocks[edge.target].params;
            let crossing = liveness.live_in(edge.target).iter().chain(params).filter_map(|&value| self.fragile(value));
            let is_handed_on = |value| {
                edge.args
                    .iter()
                    .zip(params)
                    .any(|(&arg, &param)| arg == value && self.borrows.is_owned(function, param))
            };
            let ends = |value| !liveness.is_live_in(value, edge.target);
            let released = LazyCell::new(|| {
                let live = liveness.live_out(function, block).into_iter().chain(function.references_used_by(branch));
                let dying = live.filter(|&value| ends(value) && function.nil_on_edge(block, index) != Some(value));
                self.owners_of(dying).filter(|&owner| ends(owner) && !is_handed_on(owner)).collect::<Values>()
            });
            let threat_to = |(value, anchor): (Value, &Anchor)| {
                let must_end =
                    |&&lender: &&Value| ends(lender) && (is_handed_on(lender) || !facts.is_silent(function, lender));
                let lender_ends =
                    anchor.lenders.iter().find(must_end).map(|&lender| Threat::LenderEnds(branch, lender));
                Some((value, lender_ends.or_else(|| self.holder_ends(branch, anchor, || &released))?))
            };
            let moved = edge.args.iter().filter(|&&arg| ends(arg) && is_handed_on(arg));
            let to_moved = moved.filter_map(|&arg| Some((arg, self.needs_kept_count(branch, arg)?)));
            for (value, threat) in crossing.filter_map(threat_to).chain(to_moved).collect::<Vec<_>>() {
                self.threats.entry(value).or_default().push(threat);
            }
        }
    }

    fn check_instructions(&mut self, block: Block) {
        let Scene { module, function, liveness, .. } = self.scene;
        let mut live = liveness.live_out(function, block);
        let mut exposed: Exposed = live.iter().filter_map(|&value| self.fragile(value)).collect();
        let mut earliest = FxHashMap::default();
        for &inst in function.blocks[block].insts.iter().rev() {
            let data = &function.insts[inst];
            // A callee relies on its guaranteed arguments until it returns: `appraise(worn.gem)` may replace `worn`.
            if data.op.is_call() {
                exposed.extend(module.lent_operands(function, data).filter_map(|arg| self.fragile(function.base(arg))));
            }
            if data.op == Op::Return {
                exposed.extend(data.args.iter().filter_map(|&arg| self.fragile(arg)));
            }
            if data.edges.is_empty() && !matches!(data.op, Op::Trap(..)) {
                earliest.extend(self.threats_at(inst, &exposed, &live));
            }
            for result in &data.results {
                live.remove(result);
                exposed.remove(result);
            }
            for used in function.references_used_by(inst) {
                live.insert(used);
                exposed.extend(self.fragile(used));
            }
        }
        let unused: Values = self
            .owners_of(function.blocks[block].params.iter().copied().filter(|param| !live.contains(param)))
            .collect();
        let first = function.blocks[block].insts[0];
        earliest.extend(
            exposed.iter().filter_map(|(&value, anchor)| Some((value, self.holder_ends(first, anchor, || &unused)?))),
        );
        for (value, threat) in earliest {
            self.threats.entry(value).or_default().push(threat);
        }
    }

    /// The threats that one instruction poses, given what is `live` after it.
    fn threats_at(&self, inst: Inst, exposed: &Exposed, live: &FxHashSet<Value>) -> Vec<(Value, Threat)> {
        let Scene { module, function, facts, .. } = self.scene;
        let data = &function.insts[inst];
        let consumed: Values = module.consumed_operands(function, data).collect();
        if exposed.is_empty() && consumed.is_empty() {
            return Vec::new();
        }
        let effects =
            if self.is_idle_marker(data, live) { Cow::default() } else { facts.summaries.of(module, function, inst) };
        // A count that goes into a slot or to the caller lives on. One that goes to a callee may not, though the contents
        // of an array that grows do.
        let released = LazyCell::new(|| {
            let dying = function
                .references_used_by(inst)
                .chain(data.results.iter().copied())
                .filter(|value| !live.contains(value));
            let is_kept = |owner: Value| !data.op.is_call() || relocated_by(module, data) == Some(owner);
            let lives_on = |owner: &Value| live.contains(owner) || (consumed.contains(owner) && is_kept(*owner));
            self.owners_of(dying).filter(|owner| !lives_on(owner)).collect::<Values>()
        });
        // A silent lender can be kept past its own last use, unless that would cost a retain or a copy of a buffer.
        let would_share = |lender| {
            let class = function.ty(lender).strong_class();
            class.is_some_and(|class| facts.classes.may_share_buffer(module, class, &effects))
        };
        let must_end = |lender| !facts.is_silent(function, lender) || consumed.contains(&lender) || would_share(lender);
        let ended = |anchor: &Anchor, ends: &dyn Fn(Value) -> bool| {
            let lender = anchor.lenders.iter().find(|&&lender| !live.contains(&lender) && ends(lender))?;
            Some(Threat::LenderEnds(inst, *lender))
        };

        let to_exposed = exposed.iter().filter_map(|(&value, anchor)| {
            let breach = anchor.broken_by(module, facts, &effects).filter(|_| !data.results.contains(&value));
            let threat = breach.map(|breach| Threat::Overwrite(inst, breach)).or_else(|| ended(anchor, &must_end));
            Some((value, threat.or_else(|| self.holder_ends(inst, anchor, || &released))?))
        });
        // What the instruction consumes is retained just before it, so only a shared buffer matters.
        let to_consumed = consumed.iter().filter_map(|&value| {
            let is_moved = data.op != Op::MoveValue && !live.contains(&value);
            let wasted = self.needs_kept_count(inst, value).filter(|_| is_moved);
            Some((value, wasted.or_else(|| ended(self.borrows.borrowed(value)?, &would_share))?))
        });
        to_consumed.chain(to_exposed).collect()
    }

    /// A value that is consumed had better own the count that its keeper would hold.
    fn needs_kept_count(&self, inst: Inst, value: Value) -> Option<Threat> {
        self.borrows.kept_lenders(value).next().map(|lender| Threat::Consumed(inst, lender))
    }

    /// The owned values that may be released when `values` are last used: themselves, or silent lenders kept for them.
    fn owners_of(&self, values: impl Iterator<Item = Value>) -> impl Iterator<Item = Value> {
        values.flat_map(|value| {
            let lenders = self.borrows.borrowed(value).into_iter().flat_map(|anchor| anchor.lenders.iter().copied());
            let kept = lenders.filter(|&lender| self.scene.facts.is_silent(self.scene.function, lender));
            kept.chain(self.borrows.is_owned(self.scene.function, value).then_some(value))
        })
    }

    /// The threat to an anchor with an unknown holder, if one of the `released` values may be that holder.
    fn holder_ends<'v>(&self, inst: Inst, anchor: &Anchor, released: impl Fn() -> &'v Values) -> Option<Threat> {
        let Scene { module, function, facts, .. } = self.scene;
        let holder_of = |&class| released().iter().find(|&&value| facts.may_hold(module, function, value, class));
        anchor.holders_of.iter().find_map(holder_of).map(|&holder| Threat::HolderEnds(inst, holder))
    }

    /// A borrowed value with its anchor, if anything could break that.
    fn fragile(&self, value: Value) -> Option<(Value, &'a Anchor)> {
        let anchor = self.borrows.borrowed(value)?;
        (anchor.depends_on_memory() || !anchor.lenders.is_empty()).then_some((value, anchor))
    }

    /// Only the last marker of an owned value releases it, and so may run a deinit.
    fn is_idle_marker(&self, data: &InstData, live: &FxHashSet<Value>) -> bool {
        let releases = |value| self.borrows.is_owned(self.scene.function, value) && !live.contains(&value);
        data.op == Op::EndLifetime && !releases(data.args[0])
    }
}
