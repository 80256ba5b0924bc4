//! Finds the declaration that a type's name refers to.

use arclight_syntax::ast;

use super::*;

/// A type's declaration, with the generic arguments of the types around it.
pub(super) enum Found {
    Generic(TypeEntity, Vec<Type>),
    Complete(Type),
}

impl TypeResolver<'_> {
    pub(super) fn find(&self, ident: ast::Ident) -> Option<Found> {
        let (program, name) = (self.program, ident.name);
        let (file, mut associated) = (self.viewpoint(ident), None);
        for id in program.enclosing(self.context) {
            let context = program.context(id);
            let inherited = match context.kind {
                ContextKind::Extension(_) => 0,
                ContextKind::Type(nominal) if program.is_protocol(nominal) => 0,
                _ => context.parent.map_or(0, |parent| program.context(parent).params.len()),
            };
            let own =
                context.params[inherited..].iter().rfind(|&&param| program.generic_params.get(param).name == name);
            if let Some(&param) = own {
                return Some(Found::Complete(program.param_type(param)));
            }
            let found = match context.kind {
                ContextKind::Type(nominal) | ContextKind::Extension(nominal) if name == "Self" => {
                    Some(Found::Complete(program.self_type(nominal)))
                }
                ContextKind::Type(nominal) | ContextKind::Extension(nominal) => {
                    self.find_in_type(id, nominal, name).filter(|found| self.is_exposed(found, file))
                }
                _ => program.type_in(id, name, file).map(|it| Found::Generic(it, program.param_types(&context.params))),
            };
            match found {
                // The user's own `Element` or `Index` is not hidden by an associated type that is only inferred.
                Some(Found::Complete(ty)) if self.is_inferred_member(ty) => associated = associated.or(found),
                // Nor is an alias such as `StringLiteralType`, with which people spell what is to be inferred.
                Some(Found::Generic(TypeEntity::Nominal(id), _))
                    if associated.is_some()
                        && program.nominal(id).in_prelude
                        && !(self.is_constraint && program.is_protocol(id)) =>
                {
                    break;
                }
                Some(_) => return found,
                None => {}
            }
        }
        associated.or_else(|| self.built_in(name).map(Found::Complete))
    }

    /// The file whose imports and access decide what `name` can mean. Generated code also sees the library's own names.
    pub(super) fn viewpoint(&self, name: ast::Ident) -> FileId {
        let file = self.program.context(self.context).file;
        if name.span.is_prelude() { file.generated() } else { file }
    }

    pub(super) fn is_exposed(&self, found: &Found, file: FileId) -> bool {
        let Found::Generic(entity, _) = *found else { return true };
        self.program.type_exposure(entity).is_none_or(|exposure| self.program.is_exposed_to(exposure, file))
    }

    fn is_inferred_member(&self, ty: Type) -> bool {
        matches!(self.program.kind(ty), TypeKind::Associated(base, _) if self.program.as_nominal(*base).is_some())
    }

    pub(super) fn built_in(&self, name: Name) -> Option<Type> {
        Some(match name.as_str() {
            "Any" => Type::ANY,
            "AnyObject" => Type::ANY_OBJECT,
            "AnyClass" => self.program.metatype_of(Type::ANY_OBJECT),
            "Void" => Type::VOID,
            "Never" => Type::NEVER,
            _ => return None,
        })
    }

    fn find_in_type(&self, context: ContextId, nominal: NominalId, name: Name) -> Option<Found> {
        let program = self.program;
        let self_type = program.self_type(nominal);
        if !program.is_protocol(nominal) {
            return self.find_member(self_type, name);
        }
        let mut protocols = program.protocol_closure(nominal);
        // `extension P where Self: Q` also sees the names of `Q`.
        if let Some(ast::DeclKind::Extension(extension)) = program.context(context).decl.as_ref().map(|decl| &decl.kind)
        {
            let is_self = |ty: &ast::TypeExpr| matches!(&ty.kind, ast::TypeKind::Named { base: None, name, .. } if name.name == "Self");
            let bounds = extension.requirements.iter().filter(|requirement| is_self(&requirement.subject));
            let bounds = bounds.filter_map(|requirement| program.extended_nominal(context, &requirement.constraint));
            protocols.extend(bounds.filter(|&id| program.is_protocol(id)).flat_map(|id| program.protocol_closure(id)));
        }
        self.find_in_protocols(self_type, protocols, name)
    }

    fn find_in_protocols(
        &self,
        base: Type,
        protocols: impl IntoIterator<Item = NominalId>,
        name: Name,
    ) -> Option<Found> {
        Some(match self.program.protocol_member_type(protocols, name)?.1 {
            TypeEntity::Associated => Found::Complete(self.program.intern(TypeKind::Associated(base, name))),
            entity => Found::Generic(entity, vec![base]),
        })
    }

    /// Falls back on a type that is out of reach, which may still be what meets an associated type.
    pub(super) fn find_member(&self, base: Type, name: Name) -> Option<Found> {
        let program = self.program;
        match program.kind(base) {
            TypeKind::Nominal(id, args) => {
                program.derive_coding_keys(*id, name);
                let (scope, file) = (program.nominal(*id).detail.context, program.context(self.context).file);
                let context = program.context(scope);
                if let Some(entity) = program.type_in(scope, name, file).or(context.types.named(name).first().copied())
                {
                    return Some(Found::Generic(entity, args.clone()));
                }
                if let Some(index) = context.params.iter().rposition(|&p| program.generic_params.get(p).name == name) {
                    return Some(Found::Complete(args[index]));
                }
                if program.is_in_progress(Query::Inheritance(*id)) {
                    return None;
                }
                let inherited = program.superclass_as_spelled(base).and_then(|class| self.find_member(class, name));
                inherited.or_else(|| self.find_in_protocols(base, program.conformances(*id).keys().copied(), name))
            }
            TypeKind::Existential(any) => {
                self.find_in_protocols(base, any.protocols.iter().flat_map(|&id| program.protocol_closure(id)), name)
            }
            _ if program.is_abstract(base) => Some(Found::Complete(program.intern(TypeKind::Associated(base, name)))),
            _ => None,
        }
    }
}
