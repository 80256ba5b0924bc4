//! What the whole of the user's file says about its classes: which have subclasses, overrides or initialisers that fail.

use arclight_sema::{FuncKind, Name, NominalId, NominalKind, Program, TypeKind};
use rustc_hash::FxHashSet;

use crate::context::Lowering;

/// Facts about class declarations, whatever their generic arguments.
#[derive(Default)]
pub struct Hierarchy {
    /// Each class with the names of the members that its subclasses declare.
    redeclared: FxHashSet<(NominalId, Name)>,
    /// The root classes under which a designated initialiser can fail or throw.
    fallible_roots: FxHashSet<NominalId>,
}

impl Hierarchy {
    pub fn new(program: &Program) -> Self {
        let mut hierarchy = Self::default();
        for id in program.user_functions() {
            let func = program.func(id);
            let Some(class) = func.owner.filter(|&owner| program.nominal(owner).kind == NominalKind::Class) else {
                continue;
            };
            hierarchy.redeclared.extend(ancestry(program, class).skip(1).map(|ancestor| (ancestor, func.name)));
            if let FuncKind::Initializer { failable, delegates: false } = func.kind
                && (failable || program.signature(id).throws)
            {
                hierarchy.fallible_roots.extend(ancestry(program, class).last());
            }
        }
        hierarchy
    }
}

impl Lowering<'_> {
    pub fn may_have_subclasses(&self, class: NominalId) -> bool {
        !self.program.nominal(class).is_final
    }

    /// Whether a subclass of `class` may override its member `name`.
    pub fn may_be_overridden(&self, class: NominalId, name: Name) -> bool {
        let in_prelude = self.program.nominal(class).in_prelude;
        self.may_have_subclasses(class) && (in_prelude || self.hierarchy.redeclared.contains(&(class, name)))
    }

    /// Whether an instance of `class`, or of a relative, can die before it is completely initialised.
    pub fn may_die_incomplete(&self, class: NominalId) -> bool {
        let roots = &self.hierarchy.fallible_roots;
        !roots.is_empty() && ancestry(self.program, class).last().is_some_and(|root| roots.contains(&root))
    }
}

fn ancestry(program: &Program, class: NominalId) -> impl Iterator<Item = NominalId> {
    std::iter::successors(Some(class), |&class| {
        let params = program.nominal_params(class).iter().map(|&param| program.intern(TypeKind::Param(param)));
        let superclass = program.superclass(program.intern(TypeKind::Nominal(class, params.collect())))?;
        if let TypeKind::Nominal(id, _) = program.kind(superclass) { Some(*id) } else { None }
    })
}
