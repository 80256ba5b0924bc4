//! Concrete types for generic code that the program never uses, so that it can be lowered and shown all the same.

use itertools::Itertools;

use crate::declare::FuncSource;
use crate::*;

/// How many lists of arguments are tried for one declaration.
const MAX_TRIES: usize = 2_000;

impl Program {
    /// The functions whose bodies stand in the user's files, and the implicit initialisers of the user's classes.
    pub fn written_functions(&self) -> Vec<FuncId> {
        let is_written = |&id: &FuncId| match &self.func(id).detail.source {
            FuncSource::Decl(_) | FuncSource::Accessor(Some(_)) => true,
            FuncSource::Memberwise(_) => {
                self.func(id).owner.is_some_and(|owner| self.nominal(owner).kind == NominalKind::Class)
            }
            _ => false,
        };
        self.user_functions().into_iter().filter(is_written).filter(|&id| self.body(id).is_some()).collect()
    }

    /// One concrete type for each of the user's classes, structs and enums, and a few of the library's. Classes come
    /// first, since code that handles them has counting to show.
    pub fn stand_ins(&self) -> Vec<Type> {
        let nominal = |name, args| Some(self.intern(TypeKind::Nominal(self.prelude_nominal(name)?, args)));
        let scalars = ["String", "Int", "Double"].into_iter().filter_map(|name| nominal(name, Vec::new()));
        let library = scalars.clone().chain(scalars.filter_map(|element| nominal("Array", vec![element])));

        let is_candidate = |&id: &NominalId| {
            let declared = self.nominal(id);
            !declared.in_prelude && !declared.is_noncopyable && declared.kind != NominalKind::Protocol
        };
        let own = self.nominals.ids().filter(is_candidate);
        let own = own.sorted_by_key(|&id| self.nominal(id).kind != NominalKind::Class);
        let (plain, generic): (Vec<_>, Vec<_>) = own.partition(|&id| self.nominal_params(id).is_empty());
        let mut types =
            plain.into_iter().map(|id| self.intern(TypeKind::Nominal(id, Vec::new()))).chain(library).collect_vec();
        for id in generic {
            let args = self.arguments_among(self.nominal(id).detail.context, &types);
            types.extend(args.map(|args| self.intern(TypeKind::Nominal(id, args))));
        }
        types
    }

    /// `func` with generic arguments from `candidates` that meet its requirements, if any do.
    pub fn with_stand_ins(&self, func: FuncId, candidates: &[Type]) -> Option<FuncRef> {
        Some(FuncRef { func, args: self.arguments_among(self.func(func).detail.context, candidates)? })
    }

    fn arguments_among(&self, context: ContextId, candidates: &[Type]) -> Option<Vec<Type>> {
        let (params, requirements) = (&self.context(context).params, self.requirements(context));
        let meets = |requirements: &[_], params: &[_], args: &[_]| {
            self.concrete_solver().require_all(requirements, &Substitution::new(params, args))
        };
        // A parameter's own conformances rule out most candidates, before any list is tried.
        let choices = params.iter().map(|&param| {
            let own = requirements.iter().copied().filter(|requirement| {
                matches!(requirement, declare::Requirement::Conforms(subject, _) if *subject == self.param_type(param))
            });
            let own = own.collect_vec();
            candidates.iter().copied().filter(|&ty| meets(&own, &[param], &[ty])).collect_vec()
        });
        choices.multi_cartesian_product().take(MAX_TRIES).find(|args| meets(requirements, params, args))
    }
}
