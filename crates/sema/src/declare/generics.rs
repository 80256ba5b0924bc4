//! Generic parameters, and the requirements that hold in a context.

use std::rc::Rc;

use arclight_syntax::ast;

use super::*;
use crate::program::cached;
use crate::solve::Solver;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Requirement {
    Conforms(Type, NominalId),
    Subclass(Type, Type),
    /// `T: AnyObject`
    Class(Type),
    Same(Type, Type),
}

impl Requirement {
    pub fn subject(self) -> Type {
        let (Self::Conforms(ty, _) | Self::Subclass(ty, _) | Self::Class(ty) | Self::Same(ty, _)) = self;
        ty
    }

    pub fn map(self, mut replace: impl FnMut(Type) -> Type) -> Requirement {
        match self {
            Self::Conforms(ty, protocol) => Self::Conforms(replace(ty), protocol),
            Self::Subclass(ty, class) => Self::Subclass(replace(ty), replace(class)),
            Self::Class(ty) => Self::Class(replace(ty)),
            Self::Same(a, b) => Self::Same(replace(a), replace(b)),
        }
    }
}

pub(crate) fn signature_syntax(decl: &ast::Decl) -> Option<&ast::Signature> {
    match &decl.kind {
        ast::DeclKind::Func(func) => Some(&func.signature),
        ast::DeclKind::Init(init) => Some(&init.signature),
        ast::DeclKind::Subscript(subscript) => Some(&subscript.signature),
        _ => None,
    }
}

fn generics_syntax(decl: &ast::Decl) -> Option<&ast::Generics> {
    match &decl.kind {
        ast::DeclKind::Nominal(nominal) => Some(&nominal.generics),
        ast::DeclKind::TypeAlias(alias) => Some(&alias.generics),
        _ => signature_syntax(decl).map(|signature| &signature.generics),
    }
}

/// Every `some P` in a parameter's type.
fn find_opaque_params<'a>(ty: &'a ast::TypeExpr, found: &mut Vec<&'a ast::TypeExpr>) {
    use ast::TypeKind::*;
    match &ty.kind {
        Some(bound) => {
            found.push(ty);
            find_opaque_params(bound, found);
        }
        Array(inner) | Optional(inner) | Metatype(inner) => find_opaque_params(inner, found),
        Dictionary(key, value) => [key, value].into_iter().for_each(|part| find_opaque_params(part, found)),
        Named { arguments, .. } => arguments.iter().for_each(|part| find_opaque_params(part, found)),
        Tuple(elements) => elements.iter().for_each(|element| find_opaque_params(&element.ty, found)),
        Function(function) => find_opaque_params(&function.result, found),
        _ => {}
    }
}

impl Program {
    /// The context of a function, subscript or alias: `parent` itself, unless the declaration adds to it.
    pub(super) fn generic_context(&self, parent: ContextId, decl: &Rc<ast::Decl>) -> ContextId {
        let Some(generics) = generics_syntax(decl) else { return parent };
        let mut opaque = Vec::new();
        for param in signature_syntax(decl).map_or(&[][..], |signature| &signature.params) {
            find_opaque_params(&param.ty.ty, &mut opaque);
        }
        // A function nested in a generic one must not pass that one's parameters off as its own.
        let is_nested = signature_syntax(decl).is_some()
            && self.context(parent).decl.as_ref().is_some_and(|outer| signature_syntax(outer).is_some());
        if generics.params.is_empty() && generics.requirements.is_empty() && opaque.is_empty() && !is_nested {
            return parent;
        }
        let params = self.extend_params(parent, generics, &opaque);
        self.contexts.push(self.new_context(parent, ContextKind::Inner, params, Some(decl.clone())))
    }

    /// The parameters of `parent`, then new ones.
    pub(super) fn extend_params(
        &self,
        parent: ContextId,
        generics: &ast::Generics,
        opaque: &[&ast::TypeExpr],
    ) -> Vec<GenericParamId> {
        let named = generics.params.iter().map(|param| (param.name.name, param.name.span, param.bound.clone()));
        let unnamed = opaque.iter().filter_map(|ty| match &ty.kind {
            ast::TypeKind::Some(bound) => Some((Name::new("some"), ty.span, Some((**bound).clone()))),
            _ => None,
        });
        let own = named
            .chain(unnamed)
            .map(|(name, span, bound)| self.generic_params.push(GenericParam { name, span, bound }));
        self.context(parent).params.iter().copied().chain(own).collect()
    }

    /// All that the generic parameters in scope must satisfy.
    pub(crate) fn requirements(&self, id: ContextId) -> &[Requirement] {
        let context = self.context(id);
        cached::<Vec<_>>(&context.requirements, || {
            let outer = match context.kind {
                ContextKind::Type(nominal) if self.is_protocol(nominal) => {
                    return vec![Requirement::Conforms(self.self_type(nominal), nominal)];
                }
                ContextKind::Extension(nominal) => self.nominal(nominal).detail.context,
                _ => match context.parent {
                    Some(parent) => parent,
                    None => return Vec::new(),
                },
            };
            let mut requirements = self.requirements(outer).to_vec();
            let own = &context.params[self.context(outer).params.len()..];
            for &param in own {
                if let Some(bound) = &self.generic_params.get(param).bound {
                    self.add_bound(id, self.param_type(param), bound, &mut requirements);
                }
            }
            if let Some(decl) = &context.decl {
                self.add_written_requirements(id, decl, !own.is_empty(), &mut requirements);
            }
            requirements
        })
    }

    fn add_written_requirements(&self, id: ContextId, decl: &ast::Decl, is_generic: bool, out: &mut Vec<Requirement>) {
        if let (ast::DeclKind::Extension(extension), ContextKind::Extension(nominal)) =
            (&decl.kind, self.context(id).kind)
        {
            self.add_extended_arguments(id, nominal, &extension.extended, out);
            self.add_where_clause(id, &extension.requirements, out);
        }
        if let Some(generics) = generics_syntax(decl) {
            self.add_where_clause(id, &generics.requirements, out);
        }
        if let Some(signature) = signature_syntax(decl).filter(|_| is_generic) {
            let equated = signature.generics.requirements.iter().filter(|it| it.kind == ast::RequirementKind::SameType);
            let params = signature.params.iter().map(|param| &param.ty.ty);
            for ty in params.chain(&signature.result).chain(equated.map(|it| &it.constraint)) {
                let ty = TypeResolver::new(self, id).quietly().resolve(ty);
                self.add_implied_requirements(ty, out);
            }
        }
    }

    /// `extension [Int]` means `extension Array where Element == Int`, and `extension Sequence<Int>` likewise.
    fn add_extended_arguments(
        &self,
        id: ContextId,
        nominal: NominalId,
        ty: &ast::TypeExpr,
        out: &mut Vec<Requirement>,
    ) {
        let file = file_context(self.context(id).file);
        // The bare name of a generic type is no type, and no mistake either.
        let is_bare = matches!(&ty.kind, ast::TypeKind::Named { arguments, .. } if arguments.is_empty());
        let resolver = TypeResolver::new(self, file);
        let resolved = if is_bare { resolver.quietly() } else { resolver }.resolve(ty);
        match self.kind(resolved) {
            _ if self.contents(resolved).error => {}
            TypeKind::Nominal(_, args) => {
                let params = self.param_types(self.nominal_params(nominal));
                out.extend(params.into_iter().zip(args).map(|(param, &arg)| Requirement::Same(param, arg)));
            }
            _ => {
                let bounds = self.bound_requirements(self.self_type(nominal), resolved).into_iter();
                out.extend(bounds.filter(|requirement| matches!(requirement, Requirement::Same(..))));
            }
        }
    }

    /// A signature that mentions `Set<T>` requires `T: Hashable` without saying so.
    fn add_implied_requirements(&self, ty: Type, out: &mut Vec<Requirement>) {
        if !self.contents(ty).generic {
            return;
        }
        if let Some((nominal, args)) = self.as_nominal(ty) {
            let substitution = Substitution::new(self.nominal_params(nominal), args);
            for requirement in self.requirements(self.nominal(nominal).detail.context) {
                let implied = requirement.map(|part| self.replace_params(part, &substitution));
                self.add_implied(implied, out);
            }
        }
        self.kind(ty).parts().into_iter().for_each(|part| self.add_implied_requirements(part, out));
    }

    /// `Set<[T]>` asks `[T]: Hashable`, which comes down to the conditions of that conformance.
    fn add_implied(&self, implied: Requirement, out: &mut Vec<Requirement>) {
        if self.is_abstract(implied.subject()) && !out.contains(&implied) {
            out.push(implied);
        } else if let (Requirement::Conforms(ty, protocol), Some((id, args))) =
            (implied, self.as_nominal(implied.subject()))
            && let Some(conformance) = self.conformances(id).get(&protocol).filter(|_| self.contents(ty).generic)
        {
            let substitution = Substitution::new(self.nominal_params(id), args);
            for condition in self.requirements(conformance.context) {
                let condition = condition.map(|part| self.replace_params(part, &substitution));
                if self.contents(condition.subject()).depth < self.contents(ty).depth {
                    self.add_implied(condition, out);
                }
            }
        }
    }

    fn add_where_clause(&self, context: ContextId, clause: &[ast::Requirement], out: &mut Vec<Requirement>) {
        for requirement in clause {
            let subject = self.resolve_type(context, &requirement.subject);
            match requirement.kind {
                ast::RequirementKind::Conforms => self.add_bound(context, subject, &requirement.constraint, out),
                ast::RequirementKind::SameType => {
                    out.push(Requirement::Same(subject, self.resolve_type(context, &requirement.constraint)));
                }
            }
        }
    }

    fn add_bound(&self, context: ContextId, subject: Type, syntax: &ast::TypeExpr, out: &mut Vec<Requirement>) {
        let bound = TypeResolver::new(self, context).for_constraint().resolve(syntax);
        if bound != Type::ERROR && !self.is_existential(bound) && !self.is_class(bound) {
            let name = self.display_type(bound);
            self.error(
                syntax.span,
                format!("'{name}' is neither a protocol nor a class, so it cannot be a constraint"),
            );
        }
        out.extend(self.bound_requirements(subject, bound));
    }

    /// What `subject: bound` means, where `bound` is an existential or a class.
    pub(crate) fn bound_requirements(&self, subject: Type, bound: Type) -> Vec<Requirement> {
        let TypeKind::Existential(any) = self.kind(bound) else {
            return if self.is_class(bound) { vec![Requirement::Subclass(subject, bound)] } else { Vec::new() };
        };
        let fixed = |&(name, ty)| Requirement::Same(self.intern(TypeKind::Associated(subject, name)), ty);
        (any.protocols.iter().map(|&protocol| Requirement::Conforms(subject, protocol)))
            .chain(any.superclass.map(|class| Requirement::Subclass(subject, class)))
            .chain(any.any_object.then_some(Requirement::Class(subject)))
            .chain(any.fixed.iter().map(fixed))
            .collect()
    }

    /// What a protocol itself says of `Self` and of its associated types.
    pub(crate) fn self_requirements(&self, protocol: NominalId) -> &[Requirement] {
        let detail = &self.nominal(protocol).detail;
        cached::<Vec<_>>(&detail.self_requirements, || {
            let self_type = self.self_type(protocol);
            let bounds = self.inheritance(protocol).bounds.iter();
            let mut requirements = bounds.flat_map(|&bound| self.bound_requirements(self_type, bound)).collect();
            if let Some(generics) = generics_syntax(&detail.decl) {
                self.add_where_clause(detail.context, &generics.requirements, &mut requirements);
            }
            for associated in &detail.associated_types {
                let subject = self.intern(TypeKind::Associated(self_type, associated.name.name));
                for bound in &associated.inherited {
                    self.add_bound(detail.context, subject, bound, &mut requirements);
                }
                self.add_where_clause(detail.context, &associated.requirements, &mut requirements);
            }
            requirements
        })
    }

    /// A solver that assumes the requirements of `context`.
    pub(crate) fn solver_in(&self, id: ContextId) -> Solver<'_> {
        let context = self.context(id);
        let environment = cached(&context.environment, || {
            let mut solver = Solver::new(self, Rc::default());
            solver.assume(self.requirements(id));
            solver.environment()
        });
        Solver::new(self, environment.clone())
    }
}
