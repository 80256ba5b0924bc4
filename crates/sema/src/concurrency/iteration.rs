//! Whether iterating over an asynchronous sequence can throw.
//!
//! `AsyncIteratorProtocol` requires a `next()` that throws, but a function that is `rethrows` for such a conformance
//! throws only if the `next()` of the type at hand does.

use crate::declare::Entity;
use crate::*;

impl Program {
    /// Whether a call of the `rethrows` function `callee` can throw because of the sequences among its generic `args`.
    pub(crate) fn rethrows_from_iteration(&self, callee: FuncId, args: &[Type]) -> bool {
        if self.iteration_protocols().next().is_none() {
            return false;
        }
        let mut solver = self.solver_in(self.func(callee).detail.context);
        let params = self.param_types(self.func_params(callee));
        params.into_iter().zip(args).any(|(param, &arg)| {
            self.iteration_protocols().any(|protocol| solver.conforms(param, protocol)) && self.iteration_throws(arg)
        })
    }

    /// Whether `id` may be `rethrows` without taking a function.
    pub(crate) fn is_generic_over_iteration(&self, id: FuncId) -> bool {
        self.rethrows_from_iteration(id, &self.param_types(self.func_params(id)))
    }

    fn iteration_protocols(&self) -> impl Iterator<Item = NominalId> {
        [Known::AsyncSequence, Known::AsyncIteratorProtocol].into_iter().filter_map(|known| self.known(known))
    }

    /// For a sequence or an iterator. One whose type is not known may throw.
    pub(crate) fn iteration_throws(&self, ty: Type) -> bool {
        let Some((id, args)) = self.as_nominal(ty) else { return true };
        let next = self.members_named(id, Name::new("next"));
        let is_next = |&func: &FuncId| self.signature(func).params.is_empty();
        let Some(next) = next.iter().copied().filter_map(Entity::as_func).find(is_next) else {
            let iterator = self.type_witness(id, Name::new("AsyncIterator"));
            let substitution = Substitution::new(self.nominal_params(id), args);
            let iterator = iterator.map(|iterator| self.replace_params(iterator, &substitution));
            return iterator.is_none_or(|iterator| iterator == ty || self.iteration_throws(iterator));
        };
        let signature = self.signature(next);
        signature.throws && (!signature.rethrows || self.rethrows_from_iteration(next, args))
    }
}
