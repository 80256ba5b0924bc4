//! Narrows a name's candidates to those that can still fit.

use itertools::Itertools;

use super::*;

impl Checker<'_> {
    /// Chooses the one candidate that is left, or posts those that are.
    pub(super) fn narrow(&mut self, id: SiteId, candidates: Rc<[Candidate]>) -> Result<(), Fault> {
        let site = self.system.sites[id].clone();
        let is_explaining = self.system.mode == Mode::Explaining;
        let mut plausible: Vec<_> =
            candidates.iter().filter(|it| is_explaining || self.is_plausible(&site, it)).collect();
        let mut results = Vec::new();
        if plausible.len() > 1 {
            (plausible, results) = self.viable(id, plausible).into_iter().unzip();
        }
        match plausible.as_slice() {
            [] => Err(Fault::NoOverload(id, candidates.clone())),
            [only] if !self.awaits_existential(&site, only) => self.attempt(id, only),
            _ => {
                self.post_waiting(Constraint::Overload(id, plausible.into_iter().cloned().collect()));
                // A result on which all agree cuts the use off from the expression around it.
                match results.into_iter().all_equal_value() {
                    Ok(Some(result)) => self.same_type(Blame::new(result, site.result, site.span)),
                    _ => Ok(()),
                }
            }
        }
    }

    /// The candidates that fit when tried by themselves, cheapest first, each with its result if that is decided.
    pub(super) fn viable<'c>(
        &mut self,
        id: SiteId,
        candidates: Vec<&'c Candidate>,
    ) -> Vec<(&'c Candidate, Option<Type>)> {
        self.system.spend(candidates.len());
        let result = self.system.sites[id].result;
        let fitting = candidates.into_iter().filter_map(|candidate| {
            self.trying(id, candidate, |this, fault| {
                let result = this.solver.is_decided(result).then(|| this.solver.resolve(result));
                fault.is_none().then_some((this.system.score, candidate, result))
            })
        });
        fitting.sorted_by_key(|&(score, ..)| score).map(|(_, candidate, result)| (candidate, result)).collect()
    }

    /// Looks at what choosing the candidate leads to, short of choosing anything else, and then takes it back.
    pub fn trying<T>(
        &mut self,
        id: SiteId,
        candidate: &Candidate,
        look: impl FnOnce(&mut Self, Option<Fault>) -> T,
    ) -> T {
        let (mode, start) = (std::mem::replace(&mut self.system.mode, Mode::Trying), self.mark());
        let fault = self.attempt(id, candidate).and_then(|()| self.propagate()).err();
        let seen = look(self, fault);
        self.roll_back_to(start);
        self.system.mode = mode;
        seen
    }

    /// A quick test that needs no generic arguments: false if an argument is plainly of another kind than its parameter.
    pub(super) fn is_plausible(&self, site: &Site, candidate: &Candidate) -> bool {
        let Meaning::Entity { entity, form: Form::Call(slots), .. } = &candidate.meaning else { return true };
        let program = self.program;
        program.entity_signature(*entity).params.iter().zip(slots).all(|(param, slot)| {
            let (to, _) = self.solver.strip_optionals(program.argument_type(param));
            site.arguments()[slot.clone()].iter().all(|arg| {
                use TypeKind::*;
                match (program.kind(self.solver.strip_optionals(arg.ty).0), program.kind(to)) {
                    (Nominal(a, _), Nominal(b, _)) => {
                        a == b || program.is_class(to) || self.solver.holds_other_types(to)
                    }
                    (Nominal(..), Tuple(_) | Function(_) | Metatype(_)) => false,
                    (Tuple(_) | Function(_) | Metatype(_), Nominal(..)) => false,
                    _ => true,
                }
            })
        })
    }
}
