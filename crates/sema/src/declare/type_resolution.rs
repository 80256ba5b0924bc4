//! Turns a type as written into a [`Type`]. Associated types stay as spelled; the solver reduces them.

use arclight_syntax::{Diagnostic, Span, ast};

use super::type_lookup::Found;
use super::*;
use crate::program::cached;

pub(crate) struct TypeResolver<'a> {
    pub(super) program: &'a Program,
    pub(super) context: ContextId,
    /// Supplies the types that are left for inference, as in `Array` or `[_]`.
    holes: Option<&'a mut dyn FnMut(Option<Type>) -> Type>,
    /// The function whose result is being resolved, where `some P` may stand.
    opaque_owner: Option<FuncId>,
    /// Whether a protocol is expected, so that an inferred associated type does not hide one.
    pub(super) is_constraint: bool,
    is_quiet: bool,
}

impl Program {
    pub(crate) fn resolve_type(&self, context: ContextId, ty: &ast::TypeExpr) -> Type {
        TypeResolver::new(self, context).resolve(ty)
    }

    pub(crate) fn alias_type(&self, index: usize) -> Type {
        let alias = &self.aliases[index];
        *cached(&alias.ty, || {
            let resolve = || self.declared_type(alias.name.span, || self.resolve_type(alias.context, alias.target()));
            self.unless_circular(Query::Alias(index), resolve).unwrap_or_else(|| {
                self.error(alias.name.span, format!("the type alias '{}' refers to itself", alias.name.name));
                Type::ERROR
            })
        })
    }

    /// The type named in a protocol or in one that it inherits, and the protocol that has it.
    pub(crate) fn protocol_member_type(
        &self,
        protocols: impl IntoIterator<Item = NominalId>,
        name: Name,
    ) -> Option<(NominalId, TypeEntity)> {
        let declared = |id| Some((id, *self.context(self.nominal(id).detail.context).types.named(name).first()?));
        protocols.into_iter().filter_map(declared).min_by_key(|&(_, entity)| entity != TypeEntity::Associated)
    }
}

impl<'a> TypeResolver<'a> {
    pub fn new(program: &'a Program, context: ContextId) -> Self {
        TypeResolver { program, context, holes: None, opaque_owner: None, is_constraint: false, is_quiet: false }
    }

    /// `holes` is given the type to fall back on, if there is one.
    pub fn with_holes(self, holes: &'a mut dyn FnMut(Option<Type>) -> Type) -> Self {
        TypeResolver { holes: Some(holes), ..self }
    }

    pub fn for_result_of(self, func: Option<FuncId>) -> Self {
        TypeResolver { opaque_owner: func, ..self }
    }

    pub fn for_constraint(self) -> Self {
        TypeResolver { is_constraint: true, ..self }
    }

    pub fn quietly(self) -> Self {
        TypeResolver { is_quiet: true, ..self }
    }

    pub fn resolve(&mut self, ty: &ast::TypeExpr) -> Type {
        let program = self.program;
        match &ty.kind {
            ast::TypeKind::Named { base, name, arguments } => self.named(base.as_deref(), *name, arguments),
            ast::TypeKind::Array(element) => program.known_type(Known::Array, &[self.resolve(element)]),
            ast::TypeKind::Dictionary(key, value) => {
                program.known_type(Known::Dictionary, &[self.resolve(key), self.resolve(value)])
            }
            ast::TypeKind::Optional(inner) | ast::TypeKind::ImplicitlyUnwrapped(inner) => {
                program.optional_of(self.resolve(inner))
            }
            ast::TypeKind::Tuple(elements) => {
                let element = |e: &ast::TupleTypeElement| TupleElement {
                    label: e.label.map(|l| l.name),
                    ty: self.resolve(&e.ty),
                };
                program.intern(TypeKind::Tuple(elements.iter().map(element).collect()))
            }
            ast::TypeKind::Function(function) => {
                let params = function.params.iter().map(|param| self.param(param)).collect();
                let (result, is_async, throws) = (self.resolve(&function.result), function.is_async, function.throws);
                let global_actor =
                    function.global_actor.and_then(|name| program.global_actor_named(self.context, name));
                program.intern(TypeKind::Function(FunctionType { params, result, is_async, throws, global_actor }))
            }
            ast::TypeKind::Composition(parts) => self.composition(parts),
            ast::TypeKind::Any(inner) => match self.resolve(inner) {
                concrete
                    if program.as_nominal(concrete).is_some() && matches!(inner.kind, ast::TypeKind::Named { .. }) =>
                {
                    let message =
                        format!("'any' needs a protocol, and '{}' is not one", program.display_type(concrete));
                    self.fail(Diagnostic::error(ty.span, message))
                }
                existential => existential,
            },
            ast::TypeKind::Some(bound) => self.opaque(bound, ty.span),
            ast::TypeKind::Metatype(inner) => program.metatype_of(self.resolve(inner)),
            ast::TypeKind::Placeholder => match &mut self.holes {
                Some(hole) => hole(None),
                None => self.fail(Diagnostic::error(ty.span, "a type placeholder is not allowed here")),
            },
            ast::TypeKind::Error => Type::ERROR,
        }
    }

    /// A parameter's type as its function sees it.
    pub fn param(&mut self, param: &ast::ParamType) -> ParamType {
        let ty = self.resolve(&param.ty);
        let ty = if param.is_variadic { self.program.known_type(Known::Array, &[ty]) } else { ty };
        ParamType { ty, is_inout: param.convention == ast::Convention::Inout, is_variadic: param.is_variadic }
    }

    /// Whether the bare `name` is a type here.
    pub fn knows(&self, name: ast::Ident) -> bool {
        self.find(name).is_some()
    }

    /// The member type `base.name`, if there is one.
    pub fn member(&mut self, base: Type, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Option<Type> {
        let (program, found) = (self.program, self.find_member(base, name.name)?);
        if let Found::Generic(entity, _) = found
            && !self.is_quiet
            && !self.is_exposed(&found, self.viewpoint(name))
        {
            let error =
                program.explain_hidden(name, program.type_exposure(entity)?, program.type_name_span(entity)?)?;
            return Some(self.fail(error));
        }
        Some(self.apply(found, name, arguments))
    }

    /// The type `Module.name`.
    pub fn in_module(&mut self, module: ModuleId, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Type {
        let program = self.program;
        let declared = program.type_in_module(module, name.name, self.viewpoint(name));
        let built_in = || self.built_in(name.name).filter(|_| module == ModuleId::SWIFT).map(Found::Complete);
        match declared.map(|entity| Found::Generic(entity, Vec::new())).or_else(built_in) {
            Some(found) => self.apply(found, name, arguments),
            None => {
                self.fail(program.inaccessible_global(name).or(left_out::global(program, name)).unwrap_or_else(|| {
                    let module = program.modules.get(module).name;
                    Diagnostic::error(name.span, format!("the module '{module}' has no member '{}'", name.name))
                }))
            }
        }
    }

    fn fail(&self, diagnostic: Diagnostic) -> Type {
        if !self.is_quiet {
            self.program.report(diagnostic);
        }
        Type::ERROR
    }

    pub fn named(&mut self, base: Option<&ast::TypeExpr>, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Type {
        let program = self.program;
        let Some(base) = base else {
            return match self.find(name) {
                Some(found) => match self.ambiguity(&found, name) {
                    Some(error) => self.fail(error),
                    None => self.apply(found, name, arguments),
                },
                None if self.is_quiet => Type::ERROR,
                None => self.fail(suggest::unknown_type(program, self.context, name)),
            };
        };
        let is_type = || matches!(base.kind, ast::TypeKind::Named { name, .. } if self.knows(name));
        if let Some(module) = program.qualifying_module(base).filter(|_| !is_type()) {
            return self.in_module(module, name, arguments);
        }
        let base = self.resolve(base);
        let missing = || format!("'{}' has no member type '{}'", program.display_type(base), name.name);
        match self.member(base, name, arguments) {
            Some(ty) => ty,
            None if program.contents(base).error => Type::ERROR,
            None if self.is_quiet => Type::ERROR,
            None => {
                let left_out = left_out::member(&mut program.concrete_solver(), base, name);
                self.fail(left_out.unwrap_or_else(|| Diagnostic::error(name.span, missing())))
            }
        }
    }

    /// The error if `found` is a type at file scope, and another imported module has one of the same name.
    fn ambiguity(&self, found: &Found, name: ast::Ident) -> Option<Diagnostic> {
        let (program, &Found::Generic(TypeEntity::Nominal(id), _)) = (self.program, found) else { return None };
        if program.nominal(id).in_prelude {
            return None;
        }
        let [TypeEntity::Nominal(first), TypeEntity::Nominal(second), ..] =
            program.global_types(name.name, self.viewpoint(name))[..]
        else {
            return None;
        };
        let [a, b] = [first, second].map(|id| format!("'{}.{}'", program.module_name(id), name.name));
        let error = Diagnostic::error(name.span, format!("the type '{}' is ambiguous", name.name));
        (first == id).then(|| error.with_hint(format!("write {a} or {b}")))
    }

    fn apply(&mut self, found: Found, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Type {
        let program = self.program;
        let (entity, mut args) = match found {
            Found::Generic(entity, outer) => (entity, outer),
            Found::Complete(ty) if arguments.is_empty() => return ty,
            Found::Complete(_) => return self.wrong_argument_count(name, 0),
        };
        let (context, own) = match entity {
            TypeEntity::Nominal(id) if program.is_protocol(id) => return self.protocol(id, name, arguments),
            TypeEntity::Nominal(id) => {
                let context = program.nominal(id).detail.context;
                let outer = program.context(context).parent.map_or(0, |parent| program.context(parent).params.len());
                (context, program.nominal_params(id).len() - outer)
            }
            TypeEntity::Alias(index) => (program.aliases[index].context, program.aliases[index].own_params),
            TypeEntity::Associated => return Type::ERROR,
        };
        let params = &program.context(context).params;
        args.truncate(params.len() - own);
        if arguments.len() == own {
            args.extend(arguments.iter().map(|argument| self.resolve(argument)));
        } else if arguments.is_empty() {
            // Inside a generic type, its bare name stands for the type itself.
            let is_inside = params.last().is_some_and(|param| program.context(self.context).params.contains(param));
            for &param in &params[params.len() - own..] {
                let fallback = is_inside.then(|| program.param_type(param));
                match (&mut self.holes, fallback) {
                    (Some(hole), _) => args.push(hole(fallback)),
                    (None, Some(fallback)) => args.push(fallback),
                    (None, None) => return self.wrong_argument_count(name, own),
                }
            }
        } else {
            return self.wrong_argument_count(name, own);
        }
        match entity {
            _ if args.contains(&Type::ERROR) => Type::ERROR,
            TypeEntity::Nominal(id) => program.intern(TypeKind::Nominal(id, args)),
            TypeEntity::Alias(index) => {
                program.replace_params(program.alias_type(index), &Substitution::new(params, &args))
            }
            TypeEntity::Associated => Type::ERROR,
        }
    }

    fn wrong_argument_count(&self, name: ast::Ident, expected: usize) -> Type {
        let message = match expected {
            0 => format!("'{}' takes no generic arguments", name.name),
            1 => format!("'{}' needs one generic argument in <...>", name.name),
            _ => format!("'{}' needs {expected} generic arguments in <...>", name.name),
        };
        self.fail(Diagnostic::error(name.span, message))
    }

    fn protocol(&mut self, id: NominalId, name: ast::Ident, arguments: &[ast::TypeExpr]) -> Type {
        let program = self.program;
        let ast::DeclKind::Nominal(syntax) = &program.nominal(id).detail.decl.kind else { return Type::ERROR };
        let primary = &syntax.primary_associated_types;
        if !arguments.is_empty() && arguments.len() != primary.len() {
            return self.wrong_argument_count(name, primary.len());
        }
        let fixed = primary.iter().zip(arguments).map(|(name, argument)| (name.name, self.resolve(argument))).collect();
        program.intern(TypeKind::Existential(Existential { protocols: vec![id], fixed, ..Existential::default() }))
    }

    fn composition(&mut self, parts: &[ast::TypeExpr]) -> Type {
        let program = self.program;
        let mut all = Existential::default();
        for part in parts {
            let ty = self.resolve(part);
            match program.kind(ty) {
                TypeKind::Existential(any) => {
                    all.protocols.extend(&any.protocols);
                    all.fixed.extend(&any.fixed);
                    all.superclass = all.superclass.or(any.superclass);
                    all.any_object |= any.any_object;
                }
                TypeKind::Error => return Type::ERROR,
                _ if program.is_class(ty) => all.superclass = Some(ty),
                _ => {
                    let message = format!("'{}' is neither a protocol nor a class", program.display_type(ty));
                    return self.fail(Diagnostic::error(part.span, message));
                }
            }
        }
        program.canonical_existential(all)
    }

    fn opaque(&mut self, bound: &ast::TypeExpr, span: Span) -> Type {
        let program = self.program;
        let params = &program.context(self.context).params;
        if let Some(&param) = params.iter().find(|&&param| program.generic_params.get(param).span == span) {
            return program.param_type(param);
        }
        if let Some(func) = self.opaque_owner.take() {
            let bound = self.resolve(bound);
            cached(&program.func(func).detail.opaque_bound, || bound);
            return program.intern(TypeKind::Opaque(func, program.param_types(params)));
        }
        match &mut self.holes {
            Some(hole) => hole(None),
            None => self.fail(
                Diagnostic::unsupported(span, "'some' in this position").with_hint("use 'any', or a generic parameter"),
            ),
        }
    }
}
