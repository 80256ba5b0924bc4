//! What the whole of the user's file says about its classes: which have subclasses, overrides or initialisers that fail.

use arclight_sema::{AccessorKind, FuncKind, Name, NominalId, NominalKind, Program, Receiver, TypeKind};
use rustc_hash::FxHashSet;

use crate::context::Lowering;
use crate::dispatch::{Method, MethodKind};

/// Facts about class declarations, whatever their generic arguments.
#[derive(Default)]
pub struct Hierarchy {
    /// Each class with the names of the members that its subclasses declare.
    redeclared: FxHashSet<(NominalId, Name)>,
    /// The root classes under which a designated initialiser can fail or throw.
    fallible_roots: FxHashSet<NominalId>,
    /// The protocols that some class conforms to.
    class_protocols: FxHashSet<NominalId>,
    /// The names of the mutating members that protocols' extensions implement, which may assign to `self`.
    mutating_defaults: FxHashSet<Name>,
    /// The names of the properties and subscripts for which a `_modify` is written.
    modifiers: FxHashSet<Name>,
}

impl Hierarchy {
    pub fn new(program: &Program) -> Self {
        let mut hierarchy = Self::default();
        for id in program.user_functions() {
            let func = program.func(id);
            let in_protocol = func.owner.is_some_and(|owner| program.nominal(owner).kind == NominalKind::Protocol);
            if in_protocol && func.receiver == Receiver::Inout && !func.is_requirement {
                hierarchy.mutating_defaults.insert(func.name);
            }
            if matches!(func.kind, FuncKind::Accessor(_, AccessorKind::Modify)) && program.is_coroutine(id) {
                hierarchy.modifiers.insert(func.name);
            }
            let Some(class) = func.owner.filter(|&owner| program.nominal(owner).kind == NominalKind::Class) else {
                continue;
            };
            hierarchy.redeclared.extend(ancestry(program, class).skip(1).map(|ancestor| (ancestor, func.name)));
            if matches!(func.kind, FuncKind::Initializer { .. }) {
                hierarchy
                    .class_protocols
                    .extend(ancestry(program, class).flat_map(|class| program.protocols_of(class)));
            }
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

    /// Whether the user has written a `_modify` for any property or subscript of this name.
    pub fn may_have_modifier(&self, name: Name) -> bool {
        self.hierarchy.modifiers.contains(&name)
    }

    /// Whether a mutating method may put another object in the place of the one that its existential holds.
    pub fn may_replace_object(&self, method: &Method) -> bool {
        let (name, is_requirement) = match &method.kind {
            MethodKind::Opened { func, .. } => {
                (self.program.func(func.func).name, self.program.func(func.func).is_requirement)
            }
            MethodKind::Change(change) => (self.program.var(change.storage.var).name, true),
            _ => return false,
        };
        let TypeKind::Existential(any) = self.program.kind(method.receiver) else { return false };
        any.protocols.iter().all(|protocol| self.hierarchy.class_protocols.contains(protocol))
            && (!is_requirement || self.hierarchy.mutating_defaults.contains(&name))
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
