//! Gives names to types and binds their extensions. Nothing is resolved here but the types that extensions extend.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use arclight_syntax::{Diagnostic, FileId, Span, ast};

use super::*;

impl Program {
    /// Declares a nominal type or an alias that stands in `context`, under its name in the table of `scope`.
    pub(crate) fn declare_type(&self, context: ContextId, scope: ContextId, decl: ast::Decl) {
        let (name, entity) = match &decl.kind {
            ast::DeclKind::Nominal(nominal) => (nominal.name, TypeEntity::Nominal(self.declare_nominal(context, decl))),
            ast::DeclKind::TypeAlias(alias) => {
                let (name, own_params, decl) = (alias.name, alias.generics.params.len(), Rc::new(decl));
                let context = self.generic_context(context, &decl);
                self.aliases.push(Box::new(Alias { name, context, own_params, decl, ty: OnceCell::new() }));
                (name, TypeEntity::Alias(self.aliases.len() - 1))
            }
            _ => return,
        };
        let table = self.type_table(scope);
        for earlier in table.named(name.name) {
            // Conditional conformances may each repeat an alias, and a protocol may give its associated type one.
            let is_repeat = context != scope && !matches!(earlier, TypeEntity::Nominal(_));
            let exposures = self.type_exposure(earlier).zip(self.type_exposure(entity));
            if !is_repeat && exposures.is_none_or(|(a, b)| self.may_clash(a, b)) {
                return self.report(validate::redeclaration(name, self.type_name_span(earlier).unwrap_or(name.span)));
            }
        }
        table.add(name.name, entity);
    }

    /// Whether two declarations of one name in one scope are near enough to each other to be a redeclaration.
    pub(crate) fn may_clash(&self, a: Exposure, b: Exposure) -> bool {
        self.modules.of_file(a.file) == self.modules.of_file(b.file)
            && (a.file == b.file || a.access.min(b.access) > ast::Access::FilePrivate)
            && a.is_unavailable == b.is_unavailable
    }

    fn declare_nominal(&self, parent: ContextId, mut decl: ast::Decl) -> NominalId {
        let ast::DeclKind::Nominal(syntax) = &mut decl.kind else { unreachable!("the caller matched a nominal type") };
        let (name, is_actor, members) = (syntax.name, syntax.is_actor, std::mem::take(&mut syntax.members));
        let kind = match syntax.kind {
            ast::NominalKind::Class => NominalKind::Class,
            ast::NominalKind::Struct => NominalKind::Struct,
            ast::NominalKind::Enum => NominalKind::Enum,
            ast::NominalKind::Protocol => NominalKind::Protocol,
        };
        let is_noncopyable = matches!(kind, NominalKind::Struct | NominalKind::Enum)
            && syntax.inherited.iter().any(ast::TypeExpr::suppresses_copying);
        let params = if kind == NominalKind::Protocol {
            vec![self.generic_params.push(GenericParam { name: Name::new("Self"), span: name.span, bound: None })]
        } else {
            self.extend_params(parent, &syntax.generics, &[])
        };
        let associated_types = members.iter().filter_map(|member| match &member.kind {
            ast::DeclKind::AssociatedType(associated) if kind == NominalKind::Protocol => Some(associated.clone()),
            _ => None,
        });
        let argument = |attribute| decl.attribute(attribute).and_then(ast::Attribute::string_argument).map(Name::new);
        let representation = (argument("_scalar").map(Representation::Scalar))
            .or(argument("_opaque").map(Representation::Opaque))
            .unwrap_or(Representation::Declared);
        let (id, in_prelude, decl) = (self.nominals.next_id(), self.context(parent).in_prelude, Rc::new(decl));
        let context = self.new_context(parent, ContextKind::Type(id), params, Some(decl.clone()));
        let context = self.contexts.push(context);
        let is_final = decl.modifiers.is_final || matches!(kind, NominalKind::Struct | NominalKind::Enum);
        let detail = NominalDetail {
            context,
            decl,
            parts: RefCell::default(),
            undeclared: RefCell::default(),
            deferred: DeferredDecls::default(),
            associated_types: associated_types.collect(),
            required_members: OnceCell::new(),
            members: OnceCell::new(),
            complete_members: RefCell::default(),
            visible_members: RefCell::default(),
            inheritance: OnceCell::new(),
            conformances: OnceCell::new(),
            self_requirements: OnceCell::new(),
            type_witnesses: RefCell::default(),
            witnesses: RefCell::default(),
        };
        self.nominals.push(Nominal {
            name: name.name,
            kind,
            span: name.span,
            in_prelude,
            is_final,
            is_noncopyable,
            is_actor,
            representation,
            detail,
        });
        self.add_part(id, context, members);
        id
    }

    /// Adds a type's body or one of its extensions.
    fn add_part(&self, id: NominalId, context: ContextId, members: Vec<ast::Decl>) {
        let detail = &self.nominal(id).detail;
        detail.parts.borrow_mut().push(context);
        if let Some(decl) = &self.context(context).decl {
            detail.deferred.add(decl.span.file, Some(decl.span.start), context);
        }
        for member in members {
            match &member.kind {
                ast::DeclKind::Nominal(_) if self.is_protocol(id) => {
                    self.error(member.span, "a type cannot be nested in a protocol");
                }
                ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_) => {
                    self.declare_type(context, detail.context, member)
                }
                ast::DeclKind::AssociatedType(associated) if self.is_protocol(id) && context == detail.context => {
                    self.context(context).types.add(associated.name.name, TypeEntity::Associated);
                }
                _ => {
                    self.globals.overrides.borrow_mut().note(id, &member);
                    detail.undeclared.borrow_mut().push((context, member));
                }
            }
        }
    }

    /// An extension may extend a type that another extension declares, so binding goes in rounds.
    pub(super) fn bind_extensions(&self, mut waiting: Vec<ast::Decl>) {
        loop {
            let count = waiting.len();
            waiting = waiting.into_iter().filter_map(|decl| self.bind_extension(decl)).collect();
            if waiting.len() == count {
                break;
            }
        }
        for decl in waiting {
            if let ast::DeclKind::Extension(extension) = &decl.kind {
                let ty = self.resolve_type(file_context(decl.span.file), &extension.extended);
                if ty == Type::NEVER {
                    self.report(Diagnostic::unsupported(extension.extended.span, "an extension of 'Never'"));
                } else if ty != Type::ERROR {
                    self.error(extension.extended.span, format!("'{}' cannot be extended", self.display_type(ty)));
                }
            }
        }
    }

    /// Hands the extension back if its type is not known yet.
    fn bind_extension(&self, mut decl: ast::Decl) -> Option<ast::Decl> {
        let file = file_context(decl.span.file);
        let ast::DeclKind::Extension(extension) = &mut decl.kind else { return None };
        let Some(id) = self.extended_nominal(file, &extension.extended) else { return Some(decl) };
        let members = std::mem::take(&mut extension.members);
        let params = self.nominal_params(id).to_vec();
        let context = self.new_context(file, ContextKind::Extension(id), params, Some(Rc::new(decl)));
        self.add_part(id, self.contexts.push(context), members);
        None
    }

    /// The type that `context`, or the nearest one around it, itself declares under `name`.
    pub(super) fn declared_type_named(&self, context: ContextId, name: Name) -> Option<TypeEntity> {
        self.enclosing(context).find_map(|scope| self.type_in(scope, name, self.context(context).file))
    }

    /// The type that `scope` itself declares under `name`, as code in `file` sees it.
    pub(super) fn type_in(&self, scope: ContextId, name: Name, file: FileId) -> Option<TypeEntity> {
        let found = match self.context(scope) {
            Context { kind: ContextKind::File, .. } => self.global_types(name, file),
            Context { types, .. } => self.nearest_types(types.named(name), name, file),
        };
        found.first().copied()
    }

    /// Looks only at names declared directly, since inheritance is not known until all extensions are bound.
    pub(crate) fn extended_nominal(&self, context: ContextId, ty: &ast::TypeExpr) -> Option<NominalId> {
        let file = self.context(context).file;
        let entity = match &ty.kind {
            ast::TypeKind::Array(_) => return self.known(Known::Array),
            ast::TypeKind::Dictionary(..) => return self.known(Known::Dictionary),
            ast::TypeKind::Optional(_) => return self.known(Known::Optional),
            ast::TypeKind::Named { base: None, name, .. } => self.declared_type_named(context, name.name),
            ast::TypeKind::Named { base: Some(base), name, .. } => match self.extended_nominal(context, base) {
                Some(outer) => self.type_in(self.nominal(outer).detail.context, name.name, file),
                None => self.type_in_module(self.qualifying_module(base)?, name.name, file),
            },
            _ => None,
        };
        match entity? {
            TypeEntity::Nominal(id) => Some(id),
            TypeEntity::Alias(index) => {
                let alias = &self.aliases[index];
                self.unless_circular(Query::Alias(index), || self.extended_nominal(alias.context, alias.target()))?
            }
            TypeEntity::Associated => None,
        }
    }

    /// The module that the base of a qualified type's name stands for.
    pub(super) fn qualifying_module(&self, base: &ast::TypeExpr) -> Option<ModuleId> {
        match &base.kind {
            ast::TypeKind::Named { base: None, name, .. } => self.module_named(*name),
            _ => None,
        }
    }

    /// A function with the properties of a plain global one, for the caller to adjust.
    pub(crate) fn new_func(
        &self,
        name: Name,
        kind: FuncKind,
        span: Span,
        context: ContextId,
        source: FuncSource,
    ) -> Func {
        Func {
            name,
            kind,
            span,
            in_prelude: self.context(context).in_prelude,
            owner: None,
            receiver: Receiver::None,
            is_requirement: false,
            implementation: Implementation::Body,
            attributes: Vec::new(),
            inline: None,
            detail: FuncDetail {
                context,
                modifiers: ast::Modifiers::default(),
                source,
                is_nested: false,
                signature: OnceCell::new(),
                body: OnceCell::new(),
                overridden: OnceCell::new(),
                opaque_bound: OnceCell::new(),
                opaque_type: OnceCell::new(),
                adapters: RefCell::default(),
            },
        }
    }

    /// A context for the types that a block declares.
    pub(crate) fn block_context(&self, parent: ContextId) -> ContextId {
        self.contexts.push(self.new_context(parent, ContextKind::Inner, self.context(parent).params.clone(), None))
    }

    pub(super) fn new_context(
        &self,
        parent: ContextId,
        kind: ContextKind,
        params: Vec<GenericParamId>,
        decl: Option<Rc<ast::Decl>>,
    ) -> Context {
        Context { parent: Some(parent), kind, params, decl, ..Context::of_file(self.context(parent).file) }
    }
}

impl Context {
    pub(super) fn of_file(file: FileId) -> Context {
        let (parent, params, decl, types, requirements, environment) = Default::default();
        let (kind, in_prelude) = (ContextKind::File, file.is_prelude());
        Context { parent, kind, file, in_prelude, params, decl, types, requirements, environment }
    }
}

impl Alias {
    pub(super) fn target(&self) -> &ast::TypeExpr {
        match &self.decl.kind {
            ast::DeclKind::TypeAlias(alias) => &alias.ty,
            _ => unreachable!("an alias is made from a typealias declaration"),
        }
    }
}
