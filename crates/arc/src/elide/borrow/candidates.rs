//! The values that might be borrowed, and where each gets its object.

use arclight_ir::*;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::problem::Problem;
use super::solve::Borrows;
use super::threat::{Refusal, Threat};
use crate::evidence::{Anchor, ResultAnchors};
use crate::facts::Location;

/// Where a value that might be borrowed gets its object.
pub(super) struct Candidate {
    pub value: Value,
    /// The conditions that it adds itself.
    pub own: Anchor,
    /// The values that must stay alive for it: it borrows from the owned ones, and shares the others' anchors.
    pub sources: Values,
    /// Whether it is a block parameter that may have a keeper.
    pub may_keep: bool,
    pub is_anchored_by_class: bool,
}

impl Candidate {
    fn new(value: Value, own: Anchor, sources: Values) -> Self {
        Self { value, own, sources, may_keep: false, is_anchored_by_class: false }
    }

    /// A value whose slot may be overwritten is still safe if nothing of its class is freed, as when it is only swapped.
    /// Gives the candidate with that anchor instead, if it is worth a try after this `refusal`.
    pub fn anchored_by_class(&self, problem: &Problem, refusal: &Refusal) -> Option<Self> {
        let class = problem.function.ty(self.value).strong_class()?;
        let was_tried = self.is_anchored_by_class || (self.sources.is_empty() && self.own.slots.is_empty());
        // A block parameter still borrows from its arguments' owners, so the end of one of those would remain a threat.
        let is_param = problem.function.def_inst(self.value).is_none();
        let may_help = |threat: &Threat| !is_param || matches!(threat, Threat::Effect { .. } | Threat::HolderEnds(..));
        (!was_tried && !problem.facts.threads.may_free(class) && refusal.iter().all(may_help)).then(|| Self {
            own: Anchor { classes: smallvec![class], ..Anchor::default() },
            sources: if is_param { self.sources.clone() } else { Values::new() },
            is_anchored_by_class: true,
            ..*self
        })
    }
}

impl Problem<'_> {
    /// The values that might be borrowed, each after the sources that dominate it.
    pub fn candidates(&self, results: &ResultAnchors, borrows: &mut Borrows) -> Vec<Candidate> {
        let function = self.function;
        let is_owned = |value| function.ownership(value) == Ownership::Owned;
        let mut candidates = Vec::new();
        for &block in &self.cfg.order {
            let params = function.blocks[block].params.iter().enumerate().filter(|_| block != function.entry());
            for (index, &value) in params.filter(|&(_, &value)| is_owned(value)) {
                let sources = self.cfg.incoming(function, block).map(|(_, edge)| edge.args[index]).collect();
                candidates.push(Candidate::new(value, Anchor::default(), sources));
            }
            for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
                for (index, &value) in data.results.iter().enumerate().filter(|&(_, &value)| is_owned(value)) {
                    match self.origin(data, index, results) {
                        Some((own, _)) if own.classes.iter().any(|&class| self.facts.threads.may_free(class)) => {
                            borrows.refused.insert(value, smallvec![smallvec![Threat::OtherThread]]);
                        }
                        Some((own, sources)) => candidates.push(Candidate::new(value, own, sources)),
                        None => {}
                    }
                }
            }
        }

        let reads: FxHashSet<_> = candidates.iter().map(|candidate| candidate.value).collect();
        let worthwhile = self.worth_keeping(|value| match function.def_inst(value) {
            Some(_) => reads.contains(&value),
            None => !is_owned(value),
        });
        candidates.iter_mut().for_each(|candidate| candidate.may_keep = worthwhile.contains(&candidate.value));
        candidates
    }

    /// The conditions and sources of an instruction's `index`th result, if it can be had without a count.
    fn origin(&self, data: &InstData, index: usize, results: &ResultAnchors) -> Option<(Anchor, Values)> {
        let (module, function) = (self.module, self.function);
        let holder = |address| Some(function.base(address)).filter(|&base| function.is_counted(base));
        let mut own = Anchor::default();
        let (mut sources, mut is_tracked) = (Values::new(), true);
        let mut depend_on = |slot: Location, address: Option<Value>| {
            sources.extend(address.and_then(holder));
            is_tracked &= slot.is_tracked();
            if self.facts.summaries.is_mutable(slot)
                && !address.is_some_and(|address| Location::is_immutable(function, address))
            {
                own.absorb(&Anchor { slots: smallvec![slot], ..Anchor::default() });
            }
        };
        match data.op {
            Op::Load => depend_on(Location::of(module, function, data.args[0]), Some(data.args[0])),
            Op::Strengthen => own.classes.extend(function.ty(data.results[0]).strong_class()),
            Op::Apply(callee) => {
                let returned = results[callee].get(index)?.as_ref()?;
                for &slot in &returned.slots {
                    depend_on(
                        slot.in_caller(module, function, &data.args),
                        slot.root.param().map(|param| data.args[param]),
                    );
                }
                own.classes.clone_from(&returned.classes);
                sources.extend(returned.params.iter().map(|&param| data.args[param]));
            }
            _ => return None,
        }
        is_tracked.then_some((own, sources))
    }
}
