//! Orders solutions that have the same score.

use super::*;
use crate::declare::FuncSource;

impl Checker<'_> {
    /// The candidates, with the best ranked of the first ones ahead, since its solution rules most others out.
    pub(super) fn best_first(&self, candidates: &[Candidate]) -> impl Iterator<Item = Candidate> + use<> {
        let mut all = candidates.to_vec();
        let cheapest = 0..all.iter().take_while(|it| it.cost == all[0].cost).count();
        if let Some(best) = cheapest.min_by(|&a, &b| self.compare(&all[a].meaning, &all[b].meaning)) {
            all[..=best].rotate_right(1);
        }
        all.into_iter()
    }

    /// `Less` if `new` wins over `leader` at the same score, and `Equal` if that is for the rest of their solutions to say.
    pub(super) fn rank(&self, new: &Alternative, leader: &Alternative) -> Ordering {
        let (Alternative::Candidate(a), Alternative::Candidate(b)) = (new, leader) else { return Ordering::Greater };
        let is_written = |candidate: &Candidate| candidate.meaning.entity().is_some_and(|it| self.is_users(it));
        match self.compare(&a.meaning, &b.meaning) {
            Ordering::Equal if !(is_written(a) && is_written(b) || self.are_other_functions(a, b)) => Ordering::Greater,
            rank => rank,
        }
    }

    /// Whether both name a function without calling it, and plainly take different arguments, as in `let f = Int.init`.
    fn are_other_functions(&self, a: &Candidate, b: &Candidate) -> bool {
        let params = |candidate: &Candidate| match candidate.meaning {
            Meaning::Entity { entity, form: Form::Reference, .. } => {
                Some(&self.program.entity_signature(entity).params)
            }
            _ => None,
        };
        let is_concrete = |param: &Param| !self.program.contents(param.ty).generic;
        let differ = |(a, b): (&Param, &Param)| a.ty != b.ty && is_concrete(a) && is_concrete(b);
        params(a).zip(params(b)).is_some_and(|(a, b)| a.len() != b.len() || a.iter().zip(b.iter()).any(differ))
    }

    /// The library has overloads that tie where Swift's are ranked, or are one. A call means the same with either.
    fn is_users(&self, entity: Entity) -> bool {
        let is_declared = |id| matches!(self.program.func(id).detail.source, FuncSource::Decl(_));
        !self.program.head(entity).span.is_prelude() && entity.as_func().is_none_or(is_declared)
    }

    /// As in swiftc, a generic operator is not tried once one on two operands of the same type has led to a solution.
    pub(super) fn is_superseded(&self, step: &Step, new: &Alternative, leader: &Alternative) -> bool {
        let (&Step::Choose(_, id, _), Alternative::Candidate(a), Alternative::Candidate(b)) = (step, new, leader)
        else {
            return false;
        };
        let is_generic = |entity| !self.program.own_params(entity).is_empty();
        let is_plain = |entity| !is_generic(entity) && self.program.is_uniform(entity);
        self.system.sites[id].is_operator()
            && a.meaning.entity().is_some_and(is_generic)
            && b.meaning.entity().is_some_and(is_plain)
    }

    /// `Less` if `a` is the better meaning of a name.
    fn compare(&self, a: &Meaning, b: &Meaning) -> Ordering {
        let program = self.program;
        let (Meaning::Entity { entity: x, form: form_x, .. }, Meaning::Entity { entity: y, form: form_y, .. }) = (a, b)
        else {
            return a.entity().is_some().cmp(&b.entity().is_some());
        };
        let count = |entity, form: &Form, counts: fn(&Param, bool) -> bool| match form {
            Form::Call(slots) => {
                let params = program.entity_signature(entity).params.iter().zip(slots);
                params.filter(|(param, slot)| counts(param, slot.is_empty())).count()
            }
            _ => 0,
        };
        let by = |counts| count(*x, form_x, counts).cmp(&count(*y, form_y, counts));
        // A number's own operators are written once, in a protocol's extension, but rank as members of each type.
        let is_built_in = |entity: Entity| {
            entity.as_func().is_some_and(|id| program.func(id).implementation != Implementation::Body)
                && program.is_uniform(entity)
        };
        let is_mixed = |entity: Entity| syntax::is_operator(program.head(entity).name) && !program.is_uniform(entity);
        (matches!(form_y, Form::Read).cmp(&matches!(form_x, Form::Read)))
            .then_with(|| (is_mixed(*x) && is_built_in(*y)).cmp(&(is_mixed(*y) && is_built_in(*x))))
            .then_with(|| by(|param, is_left_out| param.is_variadic && is_left_out))
            .then_with(|| program.compare_overloads(*x, *y))
            .then_with(|| by(|param, is_left_out| param.is_variadic || is_left_out))
    }

    /// Of two solutions that differ at a site whose candidates tie, the one with more of the better choices elsewhere.
    pub(super) fn break_tie<'a>(
        &self,
        step: &Step,
        mut leader: (&'a Alternative, Solution),
        new: (&'a Alternative, Solution),
    ) -> (&'a Alternative, Solution) {
        let choices = |solution: &'_ Solution| -> FxHashMap<SiteId, Meaning> {
            let choice = |it: &Decision| {
                if let Decision::Site(id, choice) = it { Some((*id, choice.meaning.clone())) } else { None }
            };
            solution.decisions.iter().filter_map(choice).collect()
        };
        let (old_choices, new_choices) = (choices(&leader.1), choices(&new.1));
        let votes =
            new_choices.iter().filter_map(|(id, meaning)| Some(self.compare(meaning, old_choices.get(id)?) as i32));
        let entity = |it: &Alternative| if let Alternative::Candidate(it) = it { it.meaning.entity() } else { None };
        match (votes.sum::<i32>(), step, entity(leader.0).zip(entity(new.0))) {
            (..0, ..) => return new,
            (0, &Step::Choose(_, id, _), Some((a, b))) => leader.1.decisions.push(Decision::Ambiguous(id, [a, b])),
            _ => {}
        }
        leader
    }
}
