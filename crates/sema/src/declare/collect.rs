//! Gives names to what a file declares. Nothing is resolved here but the types that extensions extend.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use arclight_syntax::{Diagnostic, Span, ast};

use super::*;

const MODULES: &[&str] = &["Foundation", "Dispatch", "Swift", "Glibc", "Darwin"];

impl Program {
    /// Returns the top-level code.
    pub(crate) fn declare_files(&self, prelude: Vec<ast::Stmt>, file: ast::SourceFile) -> FuncId {
        let prelude_context = self.contexts.push(Context::new(None, ContextKind::File, true, Vec::new(), None));
        let user = self.contexts.push(Context::new(Some(prelude_context), ContextKind::File, false, Vec::new(), None));
        self.declare_file(prelude_context, prelude);
        let statements = self.declare_file(user, file.statements);
        self.globals.overrides.borrow_mut().note_local_ones(&file.overriding_properties);
        let source = FuncSource::TopLevel(ast::Block { statements, span: file.span });
        self.funcs.push(self.new_func(Name::new("main"), FuncKind::TopLevel, file.span, user, source))
    }

    /// Returns the statements that run.
    fn declare_file(&self, context: ContextId, statements: Vec<ast::Stmt>) -> Vec<ast::Stmt> {
        let mut code = Vec::new();
        let mut extensions = Vec::new();
        for stmt in statements {
            let ast::StmtKind::Decl(decl) = stmt.kind else {
                code.push(stmt);
                continue;
            };
            match &decl.kind {
                ast::DeclKind::Import(_) if decl.span.is_prelude() => {}
                ast::DeclKind::Import(module) => self.check_import(*module),
                ast::DeclKind::Extension(_) => extensions.push(*decl),
                ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_) => self.declare_type(context, context, *decl),
                ast::DeclKind::Func(_) => {
                    self.add_global(Entity::Func(self.declare_func(context, Rc::new(*decl), false)))
                }
                ast::DeclKind::Var(_) => {
                    for var in self.declare_vars(context, &Rc::new((*decl).clone())) {
                        self.globals.by_binding.borrow_mut().insert(self.var(var).span, var);
                        self.add_global(Entity::Var(var));
                    }
                    code.push(ast::Stmt { kind: ast::StmtKind::Decl(decl), span: stmt.span });
                }
                _ => self.error(decl.span, "this declaration is only valid inside a type"),
            }
        }
        self.bind_extensions(context, extensions);
        code
    }

    pub(crate) fn add_global(&self, entity: Entity) {
        self.globals.values.borrow_mut().entry(self.head(entity).name).or_default().push(entity);
    }

    fn check_import(&self, module: ast::Ident) {
        if !MODULES.contains(&module.name.as_str()) {
            let diagnostic = Diagnostic::unsupported(module.span, &format!("the module '{}'", module.name));
            self.report(
                diagnostic.with_hint("'import Foundation' and 'import Dispatch' work; use plain classes and 'print'"),
            );
        }
    }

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
        let mut types = self.context(scope).types.borrow_mut();
        let Some(&earlier) = types.get(&name.name) else {
            types.insert(name.name, entity);
            return;
        };
        // Conditional conformances may each repeat an alias, and a protocol may give its associated type one.
        let is_repeat = context != scope && !matches!((earlier, entity), (TypeEntity::Nominal(_), _));
        if !is_repeat {
            self.error(name.span, format!("invalid redeclaration of '{}'", name.name));
        }
    }

    fn declare_nominal(&self, parent: ContextId, mut decl: ast::Decl) -> NominalId {
        let ast::DeclKind::Nominal(syntax) = &mut decl.kind else { unreachable!("the caller matched a nominal type") };
        let (name, members) = (syntax.name, std::mem::take(&mut syntax.members));
        let kind = match syntax.kind {
            ast::NominalKind::Class => NominalKind::Class,
            ast::NominalKind::Struct => NominalKind::Struct,
            ast::NominalKind::Enum => NominalKind::Enum,
            ast::NominalKind::Protocol => NominalKind::Protocol,
        };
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
        let context = Context::new(Some(parent), ContextKind::Type(id), in_prelude, params, Some(decl.clone()));
        let context = self.contexts.push(context);
        let is_final = decl.modifiers.is_final || matches!(kind, NominalKind::Struct | NominalKind::Enum);
        let detail = NominalDetail {
            context,
            decl,
            parts: RefCell::default(),
            undeclared: RefCell::default(),
            associated_types: associated_types.collect(),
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
        for member in members {
            match &member.kind {
                ast::DeclKind::Nominal(_) if self.is_protocol(id) => {
                    self.error(member.span, "a type cannot be nested in a protocol");
                }
                ast::DeclKind::Nominal(_) | ast::DeclKind::TypeAlias(_) => {
                    self.declare_type(context, detail.context, member)
                }
                ast::DeclKind::AssociatedType(associated) if self.is_protocol(id) && context == detail.context => {
                    self.context(context).types.borrow_mut().insert(associated.name.name, TypeEntity::Associated);
                }
                _ => {
                    self.globals.overrides.borrow_mut().note(id, &member);
                    detail.undeclared.borrow_mut().push((context, member));
                }
            }
        }
    }

    /// An extension may extend a type that another extension declares, so binding goes in rounds.
    fn bind_extensions(&self, file: ContextId, mut waiting: Vec<ast::Decl>) {
        loop {
            let count = waiting.len();
            waiting = waiting.into_iter().filter_map(|decl| self.bind_extension(file, decl)).collect();
            if waiting.len() == count {
                break;
            }
        }
        for decl in waiting {
            if let ast::DeclKind::Extension(extension) = &decl.kind {
                let ty = self.resolve_type(file, &extension.extended);
                if ty != Type::ERROR {
                    self.error(extension.extended.span, format!("'{}' cannot be extended", self.display_type(ty)));
                }
            }
        }
    }

    /// Hands the extension back if its type is not known yet.
    fn bind_extension(&self, file: ContextId, mut decl: ast::Decl) -> Option<ast::Decl> {
        let ast::DeclKind::Extension(extension) = &mut decl.kind else { return None };
        let Some(id) = self.extended_nominal(file, &extension.extended) else { return Some(decl) };
        let members = std::mem::take(&mut extension.members);
        let (in_prelude, params) = (self.context(file).in_prelude, self.nominal_params(id).to_vec());
        let context = Context::new(Some(file), ContextKind::Extension(id), in_prelude, params, Some(Rc::new(decl)));
        self.add_part(id, self.contexts.push(context), members);
        None
    }

    /// The type that `context`, or the nearest one around it, itself declares under `name`.
    pub(super) fn declared_type_named(&self, context: ContextId, name: Name) -> Option<TypeEntity> {
        self.enclosing(context).find_map(|id| self.context(id).types.borrow().get(&name).copied())
    }

    /// Looks only at names declared directly, since inheritance is not known until all extensions are bound.
    pub(crate) fn extended_nominal(&self, context: ContextId, ty: &ast::TypeExpr) -> Option<NominalId> {
        let declared_in = |context: ContextId, name: Name| self.context(context).types.borrow().get(&name).copied();
        let entity = match &ty.kind {
            ast::TypeKind::Array(_) => return self.known(Known::Array),
            ast::TypeKind::Dictionary(..) => return self.known(Known::Dictionary),
            ast::TypeKind::Optional(_) => return self.known(Known::Optional),
            ast::TypeKind::Named { base: None, name, .. } => self.declared_type_named(context, name.name),
            ast::TypeKind::Named { base: Some(base), name, .. } => match self.extended_nominal(context, base) {
                Some(outer) => declared_in(self.nominal(outer).detail.context, name.name),
                None => declared_in(self.module_named(base)?, name.name),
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

    /// The file that `Swift` or `main` stands for in a qualified name.
    pub(crate) fn module_named(&self, ty: &ast::TypeExpr) -> Option<ContextId> {
        match &ty.kind {
            ast::TypeKind::Named { base: None, name, .. } => module_context(name.name),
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
        let outer = self.context(parent);
        self.contexts.push(Context::new(Some(parent), ContextKind::Inner, outer.in_prelude, outer.params.clone(), None))
    }
}

pub(crate) fn module_context(name: Name) -> Option<ContextId> {
    (name == "main" || MODULES.contains(&name.as_str())).then(|| file_context(name != "main"))
}

impl Context {
    pub(super) fn new(
        parent: Option<ContextId>,
        kind: ContextKind,
        in_prelude: bool,
        params: Vec<GenericParamId>,
        decl: Option<Rc<ast::Decl>>,
    ) -> Context {
        let (types, requirements, environment) = Default::default();
        Context { parent, kind, in_prelude, params, decl, types, requirements, environment }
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
