//! Walks each borrowed value's live range, looking for what could break its anchor.

use arclight_ir::analysis::Liveness;
use arclight_ir::*;
use itertools::{Either, Itertools};
use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::Problem;
use super::solve::Borrows;
use super::threat::{Damage, Refusal, Threat};
use crate::evidence::Anchor;
use crate::facts::{Effects, relocated_by};

/// The first threat to each borrowed value in each block.
pub(super) fn threats(problem: &Problem, borrows: &Borrows) -> FxHashMap<Value, Refusal> {
    // An owner that is kept for a borrower runs no deinit, so only an anchor on a class cares when it is released.
    let has_class_anchor = borrows.anchors().any(|(_, anchor)| !anchor.classes.is_empty());
    let extended = has_class_anchor
        .then(|| Liveness::of_uses(problem.function, &problem.cfg, |inst| kept_by(problem, borrows, inst)));
    let held = extended.as_ref().unwrap_or(&problem.liveness);
    let mut scan = Scan { problem, borrows, held, threats: FxHashMap::default() };
    for &block in &problem.cfg.order {
        scan.check_parameters(block);
        (0..problem.function.edges(block).len()).for_each(|index| scan.check_edge(block, index));
        scan.check_instructions(block);
    }
    scan.threats
}

/// The references that `inst` uses, and their owners.
fn kept_by(problem: &Problem, borrows: &Borrows, inst: Inst) -> Values {
    let owners = |value| borrows.borrowed(value).into_iter().flat_map(|anchor| anchor.owners.iter().copied());
    problem.function.references_used_by(inst).flat_map(|value| owners(value).chain([value])).collect()
}

struct Scan<'a> {
    problem: &'a Problem<'a>,
    borrows: &'a Borrows,
    /// Where each value would still hold its count: while it, or what borrows from it, has a use ahead.
    held: &'a Liveness,
    threats: FxHashMap<Value, Refusal>,
}

/// The state of the backward walk through a block.
struct After<'a> {
    /// The values that have a use of their own ahead.
    live: FxHashSet<Value>,
    /// Those, and their owners.
    held: FxHashSet<Value>,
    /// The borrowed values that must survive.
    exposed: FxHashMap<Value, &'a Anchor>,
}

impl<'a> Scan<'a> {
    fn check_parameters(&mut self, block: Block) {
        let Problem { function, cfg, liveness, .. } = self.problem;
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            let Some(anchor) = self.borrows.borrowed(param) else { continue };
            let args = || cfg.incoming(function, block).map(|(_, edge)| edge.args[index]);
            // What borrows from the last trip's keeper is lost, unless this trip's is handed that count.
            let loses_keeper = |arg| {
                self.borrows.borrowed(arg).is_some_and(|anchor| anchor.owners.contains(&param))
                    && self.borrows.kept_owner(param, arg) != Some(param)
            };
            let is_absent = |&&owner: &&Value| match owner == param {
                true => args().any(loses_keeper),
                false => !self.problem.precedes(owner, param),
            };
            let is_spare = |arg| {
                arg == param
                    || !function.is_counted(arg)
                    || (self.borrows.is_owned(function, arg) && !liveness.is_live_in(arg, block))
            };
            let threat = if args().all(is_spare) {
                Some(Threat::NothingToGain)
            } else {
                anchor.owners.iter().find(is_absent).map(|&owner| Threat::OwnerOnSomePaths(owner))
            };
            self.record(threat.map(|threat| (param, threat)));
        }
    }

    fn check_edge(&mut self, block: Block, index: usize) {
        let Problem { function, facts, liveness, .. } = self.problem;
        let (branch, edge) = (function.terminator(block), &function.edges(block)[index]);
        let params = &function.blocks[edge.target].params;
        let pairs = edge.args.iter().copied().zip(params);
        let (to_owned, to_borrowed): (Values, Values) = pairs.partition_map(|(arg, &param)| {
            if self.borrows.is_owned(function, param) { Either::Left(arg) } else { Either::Right(arg) }
        });
        let ends = |value| !liveness.is_live_in(value, edge.target);
        let is_handed_on = |value| to_owned.contains(&value);
        let moved = to_owned.iter().copied().filter(|&arg| ends(arg));
        let mut found: Vec<_> = moved.filter_map(|arg| Some((arg, self.needs_kept_count(branch, arg)?))).collect();

        let arriving = || liveness.live_in(edge.target).iter().chain(params).filter_map(|&value| self.fragile(value));
        let must_end = |&&owner: &&Value| ends(owner) && (is_handed_on(owner) || facts.is_observable(function, owner));
        let owner_ends = |(value, anchor): (Value, &Anchor)| {
            Some((value, Threat::OwnerEnds(branch, *anchor.owners.iter().find(must_end)?)))
        };
        found.extend(arriving().filter_map(owner_ends));

        let mut crossing = arriving().chain(to_borrowed.iter().filter_map(|&arg| self.fragile(arg))).peekable();
        if crossing.peek().is_some() {
            let is_nil = |value| function.nil_on_edge(block, index) == Some(value) && !self.borrows.has_keeper(value);
            let is_released = |&value: &Value| {
                self.has_count(value)
                    && !self.held.is_live_in(value, edge.target)
                    && !is_nil(value)
                    && (self.borrows.has_keeper(value) || !is_handed_on(value))
            };
            let held = function.edges(block).iter().flat_map(|edge| self.held.live_in(edge.target)).copied();
            let released: Values =
                held.chain(kept_by(self.problem, self.borrows, branch)).filter(is_released).collect();
            found.extend(
                crossing.filter_map(|(value, anchor)| Some((value, self.release_threat(branch, anchor, &released)?))),
            );
        }
        self.record(found);
    }

    fn check_instructions(&mut self, block: Block) {
        let Problem { module, function, liveness, .. } = self.problem;
        let live = liveness.live_out(function, block);
        let exposed = live.iter().filter_map(|&value| self.fragile(value)).collect();
        let mut after = After { live, held: self.held.live_out(function, block), exposed };
        let mut earliest = FxHashMap::default();
        for &inst in function.blocks[block].insts.iter().rev() {
            let data = &function.insts[inst];
            // A callee relies on its guaranteed arguments until it returns: `appraise(worn.gem)` may replace `worn`.
            if data.op.is_call() || data.op == Op::Return {
                after.exposed.extend(
                    module.borrowed_operands(function, data).filter_map(|arg| self.fragile(function.base(arg))),
                );
            }
            if data.edges.is_empty() && !matches!(data.op, Op::Trap(..)) {
                earliest.extend(self.threats_at(inst, &after));
            }
            for result in &data.results {
                after.live.remove(result);
                after.held.remove(result);
                after.exposed.remove(result);
            }
            for used in function.references_used_by(inst) {
                after.live.insert(used);
                after.held.insert(used);
                if let Some((used, anchor)) = self.fragile(used) {
                    after.held.extend(anchor.owners.iter().copied());
                    after.exposed.insert(used, anchor);
                }
            }
        }
        let is_unused = |&param: &Value| self.has_count(param) && !after.held.contains(&param);
        let unused: Values = function.blocks[block].params.iter().copied().filter(is_unused).collect();
        let first = function.blocks[block].insts[0];
        earliest.extend(
            after
                .exposed
                .iter()
                .filter_map(|(&value, anchor)| Some((value, self.release_threat(first, anchor, &unused)?))),
        );
        self.record(earliest);
    }

    /// The threats that one instruction poses.
    fn threats_at(&self, inst: Inst, after: &After) -> Vec<(Value, Threat)> {
        let Problem { module, function, facts, .. } = self.problem;
        let data = &function.insts[inst];
        let consumed: Values = module.consumed_operands(function, data).collect();
        if after.exposed.is_empty() && consumed.is_empty() {
            return Vec::new();
        }
        // A marker does nothing itself. Its release is among those below.
        let effects =
            if data.op == Op::EndLifetime { Default::default() } else { facts.summaries.of(module, function, inst) };
        let dying = kept_by(self.problem, self.borrows, inst).into_iter().chain(data.results.iter().copied());
        let (handed_on, released): (Values, Values) = dying
            .filter(|&value| self.has_count(value) && !after.held.contains(&value))
            .partition(|&value| consumed.contains(&value) && self.is_moved(inst, value));
        // A count that goes into a slot lives on. One that goes to a callee may not, though the contents of an array
        // that grows do.
        let given_away: Values = handed_on
            .into_iter()
            .filter(|&value| data.op.is_call() && relocated_by(module, data) != Some(value))
            .collect();

        // An unobservable owner can be kept past its own last use, unless that would cost a retain or a copy of a buffer.
        let would_share = |owner| {
            let class = function.ty(owner).strong_class();
            class.is_some_and(|class| facts.classes.may_share_buffer(module, class, &effects))
        };
        let must_end = |owner| facts.is_observable(function, owner) || consumed.contains(&owner) || would_share(owner);
        let ended = |anchor: &Anchor, ends: &dyn Fn(Value) -> bool| {
            let owner = anchor.owners.iter().find(|&&owner| !after.live.contains(&owner) && ends(owner))?;
            Some(Threat::OwnerEnds(inst, *owner))
        };

        let to_exposed = after.exposed.iter().filter_map(|(&value, anchor)| {
            let damage = self.damage(anchor, &effects).filter(|_| !data.results.contains(&value));
            let threat = (damage.map(|damage| Threat::Effect { inst, released: None, damage }))
                .or_else(|| ended(anchor, &must_end))
                .or_else(|| self.holder_ends(inst, anchor, &given_away))
                .or_else(|| self.release_threat(inst, anchor, &released));
            Some((value, threat?))
        });
        // What the instruction consumes is retained just before it, so only a shared buffer matters.
        let to_consumed = consumed.iter().filter_map(|&value| {
            let is_last_use = data.op != Op::MoveValue && !after.live.contains(&value);
            let wasted = self.needs_kept_count(inst, value).filter(|_| is_last_use);
            Some((value, wasted.or_else(|| ended(self.borrows.borrowed(value)?, &would_share))?))
        });
        to_consumed.chain(to_exposed).collect()
    }

    /// Whether the last use of `value` takes its own count. If the instruction also borrows it, it takes a copy.
    fn is_moved(&self, inst: Inst, value: Value) -> bool {
        let Problem { module, function, .. } = self.problem;
        let relies_on_it = |operand| {
            let base = function.base(operand);
            base == value || self.borrows.borrowed(base).is_some_and(|anchor| anchor.owners.contains(&value))
        };
        self.borrows.is_owned(function, value)
            && !module.borrowed_operands(function, &function.insts[inst]).any(relies_on_it)
    }

    /// How code with these effects may break an anchor.
    fn damage(&self, anchor: &Anchor, effects: &Effects) -> Option<Damage> {
        let Problem { module, facts, .. } = self.problem;
        let overwritten = anchor.slots.iter().find(|&&slot| effects.writes.contains(slot));
        let to_class = |&class: &ClassId| match facts.classes.may_be_tested(class, effects) {
            true => Some(Damage::TestsCount),
            false => facts.may_free(module, effects, class).map(Damage::Frees),
        };
        overwritten.map(|&slot| Damage::Overwrites(slot)).or_else(|| anchor.classes.iter().find_map(to_class))
    }

    /// How releasing these values may break an anchor: by the deinits that run, or by freeing the object itself.
    fn release_threat(&self, inst: Inst, anchor: &Anchor, released: &[Value]) -> Option<Threat> {
        let Problem { function, facts, .. } = self.problem;
        let by_deinit = |&value: &Value| {
            let damage = self.damage(anchor, facts.summaries.of_release(function.ty(value).strong_class()?))?;
            Some(Threat::Effect { inst, released: Some(value), damage })
        };
        released.iter().find_map(by_deinit).or_else(|| self.holder_ends(inst, anchor, released))
    }

    fn holder_ends(&self, inst: Inst, anchor: &Anchor, ending: &[Value]) -> Option<Threat> {
        let Problem { module, function, facts, .. } = self.problem;
        let holder_of = |&class| ending.iter().find(|&&value| facts.may_hold(module, function, value, class));
        anchor.classes.iter().find_map(holder_of).map(|&holder| Threat::HolderEnds(inst, holder))
    }

    /// A value that is consumed had better own the count that its keeper would hold.
    fn needs_kept_count(&self, inst: Inst, value: Value) -> Option<Threat> {
        self.borrows.kept_owners(value).next().map(|_| Threat::Consumed(inst))
    }

    /// Whether the end of `value` releases anything: its own count, or its keeper's.
    fn has_count(&self, value: Value) -> bool {
        self.borrows.is_owned(self.problem.function, value) || self.borrows.has_keeper(value)
    }

    /// A borrowed value with its anchor, if anything could break that.
    fn fragile(&self, value: Value) -> Option<(Value, &'a Anchor)> {
        let anchor = self.borrows.borrowed(value)?;
        (anchor.depends_on_memory() || !anchor.owners.is_empty()).then_some((value, anchor))
    }

    fn record(&mut self, found: impl IntoIterator<Item = (Value, Threat)>) {
        found.into_iter().for_each(|(value, threat)| self.threats.entry(value).or_default().push(threat));
    }
}
