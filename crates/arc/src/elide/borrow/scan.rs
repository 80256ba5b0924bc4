//! Walks each borrowed value's live range, looking for what could break its anchor.

use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::problem::{Event, Problem};
use super::releases::Releases;
use super::solve::Borrows;
use super::threat::{Damage, Refusal, Threat};
use crate::evidence::Anchor;
use crate::facts::Effects;

/// The first threat to each borrowed value in each block.
pub(super) fn threats(problem: &Problem, borrows: &Borrows) -> FxHashMap<Value, Refusal> {
    let mut fragile = SecondaryMap::with_capacity(problem.function.values.len());
    for (value, anchor) in borrows.anchors() {
        fragile[value] = (anchor.depends_on_memory() || !anchor.owners.is_empty()).then_some(anchor);
    }
    let (releases, live_in) = (Releases::new(problem, borrows), SecondaryMap::new());
    let mut scan = Scan { problem, borrows, releases, fragile, live_in, threats: FxHashMap::default() };
    for &block in &problem.cfg.order {
        scan.check_parameters(block);
        (0..problem.function.edges(block).len()).for_each(|index| scan.check_edge(block, index));
        scan.check_instructions(block);
    }
    scan.threats
}

struct Scan<'a> {
    problem: &'a Problem<'a>,
    borrows: &'a Borrows,
    releases: Releases<'a>,
    /// The anchors that anything could break.
    fragile: SecondaryMap<Value, Option<&'a Anchor>>,
    /// A value has a use of its own ahead, in the block that is being walked, if this names that block.
    live_in: SecondaryMap<Value, Option<Block>>,
    threats: FxHashMap<Value, Refusal>,
}

/// A borrowed value that must survive, with its anchor.
type Exposed<'a> = (Value, &'a Anchor);

impl<'a> Scan<'a> {
    fn check_parameters(&mut self, block: Block) {
        let (problem @ Problem { function, cfg, .. }, borrows) = (self.problem, self.borrows);
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            let Some(anchor) = borrows.borrowed(param) else { continue };
            let args = || cfg.incoming(function, block).map(|(_, edge)| edge.args[index]);
            let has_count_to_spare = |arg| {
                let ends_here = borrows.is_owned(function, arg) && !problem.liveness().is_live_in(arg, block);
                arg == param || !function.is_counted(arg) || ends_here
            };
            // What borrows from the last trip's keeper is lost, unless this trip's is handed that count.
            let loses_keeper =
                |arg| borrows.owners_of(arg).contains(&param) && borrows.kept_owner(param, arg) != Some(param);
            let is_absent =
                |owner| if owner == param { args().any(loses_keeper) } else { !problem.precedes(owner, param) };

            if args().all(has_count_to_spare) {
                self.record([(param, Threat::NothingToGain)]);
            } else if let Some(&owner) = anchor.owners.iter().find(|&&owner| is_absent(owner)) {
                self.record([(param, Threat::OwnerOnSomePaths(owner))]);
            }
        }
    }

    fn check_edge(&mut self, block: Block, index: usize) {
        let (Problem { function, facts, .. }, liveness) = (self.problem, self.problem.liveness());
        let (branch, edge) = (function.terminator(block), &function.edges(block)[index]);
        let params = &function.blocks[edge.target].params;
        let (handed_on, lent): (Values, Values) = edge.args.iter().zip(params).partition_map(|(&arg, &param)| {
            if self.borrows.is_owned(function, param) { Either::Left(arg) } else { Either::Right(arg) }
        });
        let ends = |value| !liveness.is_live_in(value, edge.target);
        let wastes_keeper = |&&arg: &&Value| ends(arg) && self.borrows.keeps_a_count(arg);
        let mut found =
            handed_on.iter().filter(wastes_keeper).map(|&arg| (arg, Threat::Consumed(branch))).collect_vec();

        let arriving = liveness.live_in(edge.target).iter().chain(params).filter_map(|&value| self.exposed(value));
        let mut released = None;
        for (value, anchor) in arriving.chain(lent.iter().filter_map(|&arg| self.exposed(arg))) {
            let is_lost =
                |&owner: &Value| ends(owner) && (handed_on.contains(&owner) || facts.is_observable(function, owner));
            let goes_on = !ends(value) || params.contains(&value);
            let owner_ends = anchor.owners.iter().copied().find(is_lost).filter(|_| goes_on);
            let released = released.get_or_insert_with(|| self.releases.on_edge(block, index, &handed_on));
            let threat = owner_ends.map(|owner| Threat::OwnerEnds(branch, owner));
            found.extend(threat.or_else(|| self.by_releases(branch, anchor, released)).map(|threat| (value, threat)));
        }
        self.record(found);
    }

    /// Walks backward, so that the last threat that it finds to a value is the block's first.
    fn check_instructions(&mut self, block: Block) {
        let Problem { function, ends, events, .. } = self.problem;
        let (mut exposed, mut found) = (Vec::new(), FxHashMap::default());
        ends.live_out(function, block).for_each(|value| self.enter_range(value, block, &mut exposed));
        for event in events[block].iter().rev() {
            let (data, last_used) = (&function.insts[event.inst], ends.last_used_by(event.inst));
            if data.edges.is_empty() && !matches!(data.op, Op::Trap(..)) {
                let arguments = last_used.iter().filter_map(|&value| self.exposed(value));
                let arguments = arguments.filter(|&(value, anchor)| self.is_needed_throughout(event, value, anchor));
                self.check_consumed(event, block, &mut found);
                self.check_survivors(event, block, exposed.iter().copied().chain(arguments), &mut found);
            }
            if data.results.iter().any(|&result| self.fragile[result].is_some()) {
                exposed.retain(|(value, _)| !data.results.contains(value));
            }
            last_used.iter().for_each(|&value| self.enter_range(value, block, &mut exposed));
        }

        let (first, unused) = (function.blocks[block].insts[0], self.releases.on_entry(block));
        let by_unused = |(value, anchor)| Some((value, self.by_releases(first, anchor, &unused)?));
        found.extend(exposed.into_iter().filter(|_| !unused.is_empty()).filter_map(by_unused));
        self.record(found);
    }

    /// Whether a value must survive the instruction that last uses it.
    fn is_needed_throughout(&self, event: &Event, value: Value, anchor: &Anchor) -> bool {
        let Problem { module, function, facts, .. } = self.problem;
        let data = &function.insts[event.inst];
        let is_only_lent = || module.borrowed_operands(function, data).any(|operand| function.base(operand) == value);
        match data.op {
            // The frame's values are released first, and the result may yet turn out to be borrowed.
            Op::Return => true,
            // A callee relies on its guaranteed arguments until it returns: `appraise(worn.gem)` may replace `worn`.
            op if op.is_call() => is_only_lent(),
            // In `node.list[0] = node` the owner would be copied into the slot, and released only after the assignment.
            _ => {
                anchor
                    .owners
                    .iter()
                    .any(|&owner| event.consumed.contains(&owner) && facts.is_observable(function, owner))
                    && is_only_lent()
            }
        }
    }

    fn enter_range(&mut self, value: Value, block: Block, exposed: &mut Vec<Exposed<'a>>) {
        self.live_in[value] = Some(block);
        exposed.extend(self.exposed(value));
    }

    /// What an instruction consumes is retained just before it, so borrowing it is safe. It may still not pay.
    fn check_consumed(&self, event: &Event, block: Block, found: &mut FxHashMap<Value, Threat>) {
        let Problem { function, ends, .. } = self.problem;
        for &value in &event.consumed {
            let is_last_use =
                function.insts[event.inst].op != Op::MoveValue && ends.last_used_by(event.inst).contains(&value);
            if is_last_use && self.borrows.keeps_a_count(value) {
                found.insert(value, Threat::Consumed(event.inst));
            } else if let Some(owner) =
                self.borrows.owners_of(value).find(|&owner| self.would_share(event, block, owner))
            {
                found.insert(value, Threat::OwnerEnds(event.inst, owner));
            }
        }
    }

    fn check_survivors(
        &self,
        event: &Event,
        block: Block,
        survivors: impl Iterator<Item = Exposed<'a>>,
        found: &mut FxHashMap<Value, Threat>,
    ) {
        let (Problem { function, facts, ends, .. }, inst) = (self.problem, event.inst);
        // An unobservable owner can be kept past its own last use, unless that would cost a retain or a copy of a buffer.
        let must_end = |&owner: &Value| {
            let cannot_wait = || facts.is_observable(function, owner) || event.consumed.contains(&owner);
            (ends.last_used_by(inst).contains(&owner) && cannot_wait()) || self.would_share(event, block, owner)
        };
        let mut releases = None;
        for (value, anchor) in survivors {
            let (released, given_away) = releases.get_or_insert_with(|| self.releases.at(event));
            // An instruction's own result comes after its effects.
            let effects = event.effects.as_ref().filter(|_| !function.insts[inst].results.contains(&value));
            let damage = effects.and_then(|effects| self.damage(anchor, effects));
            let threat = (damage.map(|damage| Threat::Effect { inst, released: None, damage }))
                .or_else(|| anchor.owners.iter().copied().find(must_end).map(|owner| Threat::OwnerEnds(inst, owner)))
                .or_else(|| self.by_loss_of_holder(inst, anchor, given_away))
                .or_else(|| self.by_releases(inst, anchor, released));
            if let Some(threat) = threat {
                found.insert(value, threat);
            }
        }
    }

    /// Whether `owner` is done with, and keeping it for longer might make the instruction copy a buffer.
    fn would_share(&self, event: &Event, block: Block, owner: Value) -> bool {
        let Problem { module, function, facts, .. } = self.problem;
        let effects = event.effects.as_ref().filter(|_| self.live_in[owner] != Some(block));
        let may_share = |(effects, class): (&_, _)| facts.classes.may_share_buffer(module, class, effects);
        effects.map(AsRef::as_ref).zip(function.ty(owner).strong_class()).is_some_and(may_share)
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
    fn by_releases(&self, inst: Inst, anchor: &Anchor, released: &[Value]) -> Option<Threat> {
        let Problem { function, facts, .. } = self.problem;
        let by_deinit = |&value: &Value| {
            let class = function.ty(value).strong_class().filter(|&class| facts.classes.may_run_deinit(class))?;
            let damage = self.damage(anchor, facts.summaries.of_release(class))?;
            Some(Threat::Effect { inst, released: Some(value), damage })
        };
        released.iter().find_map(by_deinit).or_else(|| self.by_loss_of_holder(inst, anchor, released))
    }

    fn by_loss_of_holder(&self, inst: Inst, anchor: &Anchor, ending: &[Value]) -> Option<Threat> {
        let Problem { module, function, facts, .. } = self.problem;
        let holder_of = |&class| ending.iter().find(|&&value| facts.may_hold(module, function, value, class));
        anchor.classes.iter().find_map(holder_of).map(|&holder| Threat::HolderEnds(inst, holder))
    }

    fn exposed(&self, value: Value) -> Option<Exposed<'a>> {
        Some((value, self.fragile[value]?))
    }

    fn record(&mut self, found: impl IntoIterator<Item = (Value, Threat)>) {
        found.into_iter().for_each(|(value, threat)| self.threats.entry(value).or_default().push(threat));
    }
}
