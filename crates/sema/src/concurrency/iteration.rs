//! Whether iterating over an asynchronous sequence can throw.
//!
//! `AsyncIteratorProtocol` requires a `next()` that throws, but a function that is `rethrows` for such a conformance
//! throws only if the `next()` of the type at hand does.

use itertools::Itertools;

use crate::declare::Entity;
use crate::solve::Solver;
use crate::*;

/// The associated type for what an iterator throws. Its name cannot hide a program's own `Failure`.
const FAILURE: &str = "_Failure";

impl Program {
    /// Whether `id` may be `rethrows` without taking a function.
    pub(crate) fn is_generic_over_iteration(&self, id: FuncId) -> bool {
        !self.sequence_params(id).is_empty()
    }

    /// The positions of the generic parameters of `id` that are asynchronous sequences or their iterators.
    fn sequence_params(&self, id: FuncId) -> Vec<usize> {
        let Some((sequence, iterator)) = self.known(Known::AsyncSequence).zip(self.known(Known::AsyncIteratorProtocol))
        else {
            return Vec::new();
        };
        let mut solver = self.solver_in(self.func(id).detail.context);
        let params = self.param_types(self.func_params(id)).into_iter();
        params.positions(|param| solver.conforms(param, sequence) || solver.conforms(param, iterator)).collect()
    }

    fn next_method(&self, iterator: NominalId) -> Option<FuncId> {
        let members = self.members_named(iterator, Name::new("next"));
        members.iter().copied().filter_map(Entity::as_func).find(|&func| self.signature(func).params.is_empty())
    }

    /// The witness of the associated type `name`, if that is what the iterator `id` throws.
    pub(crate) fn failure_of_iterator(&self, id: NominalId, name: Name) -> Option<Type> {
        let next = (name == FAILURE).then(|| self.next_method(id))??;
        let signature = self.signature(next);
        Some(match self.sequence_params(next)[..] {
            _ if !signature.throws => Type::NEVER,
            [only] if signature.rethrows => {
                self.intern(TypeKind::Associated(self.param_type(self.func_params(next)[only]), name))
            }
            _ => self.known_type(Known::Error, &[]),
        })
    }
}

impl Solver<'_> {
    /// Whether a call of the `rethrows` function `callee` can throw because of the sequences among its generic `args`.
    pub(crate) fn rethrows_from_iteration(&mut self, callee: FuncId, args: &[Type]) -> bool {
        let sequences = self.program.sequence_params(callee).into_iter().filter_map(|index| args.get(index));
        sequences.copied().collect_vec().into_iter().any(|sequence| self.iteration_throws(sequence))
    }

    /// For a sequence or an iterator.
    pub(crate) fn iteration_throws(&mut self, ty: Type) -> bool {
        let (program, ty) = (self.program, self.resolve(ty));
        let Some((id, args)) = program.as_nominal(ty) else {
            let failure = self.project(ty, Name::new(FAILURE));
            return self.resolve(failure) != Type::NEVER;
        };
        let is_sequence = program.known(Known::AsyncSequence).is_some_and(|sequence| self.conforms(ty, sequence));
        let iterator = if is_sequence { self.project(ty, Name::new("AsyncIterator")) } else { ty };
        if self.resolve(iterator) != ty {
            return self.iteration_throws(iterator);
        }
        program.next_method(id).is_none_or(|next| {
            let signature = program.signature(next);
            signature.throws && (!signature.rethrows || self.rethrows_from_iteration(next, args))
        })
    }
}
