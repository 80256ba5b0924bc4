//! Superclasses, raw types, and which protocols a type conforms to.

use arclight_syntax::{Span, ast};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::*;
use crate::program::cached;

/// What follows the colon in a type's declaration and in its extensions.
#[derive(Default)]
pub(crate) struct Inheritance {
    pub superclass: Option<Type>,
    pub raw_type: Option<Type>,
    pub protocols: Vec<(NominalId, Conformance)>,
    /// For a protocol, each entry as written.
    pub bounds: Vec<Type>,
    /// The length of the longest chain of superclasses or protocols above it.
    depth: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Conformance {
    /// The type or extension that states it, whose requirements are its conditions.
    pub context: ContextId,
    pub span: Span,
}

impl Program {
    pub(crate) fn inheritance(&self, id: NominalId) -> &Inheritance {
        let detail = &self.nominal(id).detail;
        if let Some(inheritance) = detail.inheritance.get() {
            return inheritance;
        }
        let resolved = self.unless_circular(Query::Inheritance(id), || {
            let mut inheritance = Inheritance::default();
            for &context in detail.parts.borrow().iter() {
                let entries = match self.context(context).decl.as_ref().map(|decl| &decl.kind) {
                    Some(ast::DeclKind::Nominal(nominal)) => &nominal.inherited,
                    Some(ast::DeclKind::Extension(extension)) => &extension.inherited,
                    _ => continue,
                };
                for (index, entry) in entries.iter().enumerate() {
                    self.add_inherited(id, context, entry, index == 0 && context == detail.context, &mut inheritance);
                }
            }
            inheritance
        });
        cached(&detail.inheritance, || resolved.unwrap_or_default())
    }

    fn add_inherited(
        &self,
        id: NominalId,
        context: ContextId,
        entry: &ast::TypeExpr,
        is_first: bool,
        out: &mut Inheritance,
    ) {
        let nominal = self.nominal(id);
        if self.refuses_dependency(entry.span) {
            return;
        }
        let ty = self.resolve_type(context, entry);
        let parents = match self.kind(ty) {
            TypeKind::Existential(any) => any.protocols.clone(),
            TypeKind::Nominal(class, _) if self.is_class(ty) => vec![*class],
            _ => Vec::new(),
        };
        for &parent in &parents {
            if self.is_in_progress(Query::Inheritance(parent)) {
                return self.error(entry.span, format!("'{}' inherits from itself", nominal.name));
            }
            let depth = self.inheritance(parent).depth + 1;
            out.depth = out.depth.max(depth);
            if !self.allows_inheritance(depth, entry.span) {
                return;
            }
        }
        match (self.kind(ty), nominal.kind) {
            (TypeKind::Error, _) => return,
            (_, NominalKind::Protocol) if context != nominal.detail.context => {
                return self.error(entry.span, "an extension of a protocol cannot add a conformance");
            }
            (TypeKind::Existential(_), _) => {
                out.protocols
                    .extend(parents.iter().map(|&protocol| (protocol, Conformance { context, span: entry.span })));
            }
            (_, NominalKind::Protocol) if self.is_class(ty) => {}
            (_, NominalKind::Class) if nominal.is_actor => return self.error(entry.span, "an actor has no superclass"),
            (_, NominalKind::Class) if self.is_class(ty) && is_first => out.superclass = Some(ty),
            (_, NominalKind::Class) if self.is_class(ty) => {
                return self.error(entry.span, "a class has one superclass, which comes first after the colon");
            }
            (_, NominalKind::Enum) if is_first && !self.is_class(ty) => out.raw_type = Some(ty),
            _ => {
                let message = format!("'{}' cannot inherit from '{}'", nominal.name, self.display_type(ty));
                return self.error(entry.span, message);
            }
        }
        out.bounds.push(ty);
    }

    /// The protocols that a type itself conforms to, or that a protocol inherits, at any distance.
    pub(crate) fn conformances(&self, id: NominalId) -> &IndexMap<NominalId, Conformance, FxBuildHasher> {
        let nominal = self.nominal(id);
        cached(&nominal.detail.conformances, || {
            let implicit = Conformance { context: nominal.detail.context, span: nominal.span };
            let mut stated = self.inheritance(id).protocols.clone();
            stated.extend(self.implicit_protocols(id).iter().filter_map(|&known| Some((self.known(known)?, implicit))));
            let is_global_actor = nominal.detail.decl.attribute("globalActor").is_some();
            stated.extend(is_global_actor.then(|| Some((self.known(Known::GlobalActor)?, implicit))).flatten());
            let mut all = IndexMap::default();
            for &(protocol, conformance) in &stated {
                all.entry(protocol).or_insert(conformance);
            }
            // A `Comparable` subclass of an `Equatable` class keeps that class's `==`.
            let parent_has = |it| self.ancestors(id).skip(1).any(|class| self.conformances(class).contains_key(it));
            for &(protocol, conformance) in &stated {
                for &inherited in self.conformances(protocol).keys().filter(|&it| !parent_has(it)) {
                    all.entry(inherited).or_insert(conformance);
                }
            }
            all
        })
    }

    fn implicit_protocols(&self, id: NominalId) -> &'static [Known] {
        match self.nominal(id).kind {
            NominalKind::Enum if self.inheritance(id).raw_type.is_some() => {
                &[Known::RawRepresentable, Known::Equatable, Known::Hashable]
            }
            NominalKind::Enum if !self.has_payloads(id) => &[Known::Equatable, Known::Hashable],
            NominalKind::Class if self.nominal(id).is_actor => &[Known::Actor],
            _ => &[],
        }
    }

    pub(crate) fn has_payloads(&self, id: NominalId) -> bool {
        self.cases(id).iter().any(|&case| !self.case(case).detail.syntax.payload.is_empty())
    }

    /// A protocol and all that it inherits.
    pub(crate) fn protocol_closure(&self, protocol: NominalId) -> Vec<NominalId> {
        if self.is_in_progress(Query::Inheritance(protocol)) {
            return vec![protocol];
        }
        [protocol].into_iter().chain(self.conformances(protocol).keys().copied()).collect()
    }

    /// A type, then its superclasses.
    pub(crate) fn ancestors(&self, id: NominalId) -> impl Iterator<Item = NominalId> {
        std::iter::successors(Some(id), |&id| Some(self.as_nominal(self.inheritance(id).superclass?)?.0))
    }

    /// The superclass, with associated types not yet reduced.
    pub(crate) fn superclass_as_spelled(&self, class: Type) -> Option<Type> {
        let (id, args) = self.as_nominal(class)?;
        Some(self.replace_params(self.inheritance(id).superclass?, &Substitution::new(self.nominal_params(id), args)))
    }

    /// The one spelling of an existential: protocols sorted, and none that another implies.
    pub(crate) fn canonical_existential(&self, mut any: Existential) -> Type {
        any.protocols.sort();
        any.protocols.dedup();
        let implied: Vec<_> = any.protocols.iter().flat_map(|&id| self.protocol_closure(id).split_off(1)).collect();
        any.protocols.retain(|id| !implied.contains(id));
        match any.superclass {
            Some(class) if any.protocols.is_empty() => class,
            _ => self.intern(TypeKind::Existential(any)),
        }
    }
}
