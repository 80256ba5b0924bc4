//! The code behind properties: initial values, memberwise initialisers, observers, `lazy` and wrappers.

use super::*;
use crate::declare::{BindingExt, Role};

/// The type of a variable that has only its initial value to go by.
pub(crate) fn infer_var_type(program: &Program, id: VarId) -> Type {
    let var = program.var(id);
    let is_lazy = matches!(var.detail.role, Role::Lazy { .. });
    let home = if is_lazy { program.accessor(id, AccessorKind::Get) } else { program.initial_value(id) };
    let mut checker = Checker::new(program, home.unwrap_or(program.main()));
    checker.context = var.detail.context;
    checker.solver = program.solver_in(var.detail.context);
    checker.bind_self(var.owner.filter(|_| is_lazy).map(|owner| program.self_type(owner)));
    let ty = match var.binding() {
        Some(_) if home.is_none() && matches!(var.detail.role, Role::WrapperStorage { .. }) => checker.wrapper_type(id),
        Some(binding) => {
            let ty = checker.initial_value(id, None).ty;
            checker.part_named(&binding.pattern, ty, var.span).unwrap_or(Type::ERROR)
        }
        None => Type::ERROR,
    };
    let ty = checker.known_type_of(ast::Ident { name: var.name, span: var.span }, ty);
    checker.publish_diagnostics();
    ty
}

impl Checker<'_> {
    /// The type of the part of a value that the name at `span` binds.
    fn part_named(&self, pattern: &ast::Pattern, ty: Type, span: Span) -> Option<Type> {
        match (&pattern.kind, self.solver.kind(ty)) {
            (ast::PatternKind::Binding { name, .. }, _) => (name.span == span).then_some(ty),
            (ast::PatternKind::Tuple(parts), TypeKind::Tuple(elements)) => {
                parts.iter().zip(elements).find_map(|(part, element)| self.part_named(&part.pattern, element.ty, span))
            }
            _ => None,
        }
    }

    pub(super) fn initial_value(&mut self, id: VarId, known: Option<Type>) -> Expr {
        let var = self.program.var(id);
        let Some(binding) = var.binding() else { return Expr::error(var.span) };
        match (var.detail.role, var.wrapper(), known) {
            (_, _, Some(_)) if matches!(binding.pattern.kind, ast::PatternKind::Tuple(_)) => Expr::error(var.span),
            (Role::LazyStorage { .. }, _, Some(ty)) => Expr::new(ExprKind::Nil, ty, var.span),
            (Role::WrapperStorage { .. }, Some(_), _) => {
                let ty = known.unwrap_or_else(|| self.wrapper_type(id));
                let starts_as_nil =
                    binding.starts_as_nil() && self.program.wrapper_has_initializer(id, Some("wrappedValue"));
                let nil = starts_as_nil.then_some(ast::Expr { kind: ast::ExprKind::Nil, span: var.span });
                self.new_wrapper(&var.wrappers(), binding.value.as_ref().or(nil.as_ref()), ty)
            }
            (_, _, Some(ty)) => match &binding.value {
                Some(value) => self.check_declared(value, ty),
                None => self.all_nil(ty, var.span),
            },
            (_, _, None) => self.binding_value(binding, var.strength),
        }
    }

    pub(super) fn new_wrapper(&mut self, attributes: &[&ast::Attribute], value: Option<&ast::Expr>, ty: Type) -> Expr {
        self.solve_as(ty, attributes[0].span, |this| {
            let value = value.map(|value| this.term(value));
            this.wrapper_term(attributes, value)
        })
    }

    /// The wrapper's type, as far as the attribute and the property's written type tell.
    fn wrapper_type(&mut self, storage: VarId) -> Type {
        let var = self.program.var(storage);
        var.binding().map_or(Type::ERROR, |binding| self.wrapper_for(&var.wrappers(), binding))
    }

    /// The type of the first of `attributes`, each of which wraps the next.
    pub(super) fn wrapper_for(&mut self, attributes: &[&ast::Attribute], binding: &ast::VarBinding) -> Type {
        let Some((attribute, inner)) = attributes.split_first() else { return Type::ERROR };
        let spelled = self.with_resolver(|resolver| resolver.named(None, attribute.name, &attribute.generic_arguments));
        let ty = self.usable_type(spelled, attribute.span);
        let is_wrapper = |(id, _)| self.program.nominal(id).detail.decl.attribute("propertyWrapper").is_some();
        if ty != Type::ERROR && !self.program.as_nominal(ty).is_some_and(is_wrapper) {
            return self.error(attribute.span, format!("'{}' is not a property wrapper", attribute.name.name)).ty;
        }
        let (declared, span) = match (inner.first(), &binding.ty) {
            (Some(next), _) => (self.wrapper_for(inner, binding), next.span),
            (None, Some(written)) => (self.written_type(written), written.span),
            (None, None) => return ty,
        };
        let wrapped = self.program.wrapper_member_type(ty, "wrappedValue");
        let wrapped = self.solver.reduce(wrapped);
        if !self.solver.unify(declared, wrapped) {
            let (declared, wrapped) = (self.solver.describe(declared), self.solver.describe(wrapped));
            return self
                .error(span, format!("the property has type '{declared}', but its wrapper holds '{wrapped}'"))
                .ty;
        }
        ty
    }

    pub(super) fn wrapped_value(&mut self, storage: Expr, wrappers: &[&ast::Attribute]) -> Expr {
        wrappers.iter().fold(storage, |wrapper, _| self.property(wrapper, "wrappedValue"))
    }

    /// In an initialiser, `name = value` makes the wrapper of a property that has none yet. Returns its storage.
    pub(super) fn unmade_wrapper(&self, target: &Expr) -> Option<VarId> {
        let ExprKind::Accessor(access) = &target.kind else { return None };
        let Role::Wrapped { storage } = self.program.var(access.storage.var).detail.role else { return None };
        let is_first =
            self.is_being_initialized(access.base.as_ref()?, storage) && self.program.initial_value(storage).is_none();
        (is_first && self.program.wrapper_has_initializer(storage, Some("wrappedValue"))).then_some(storage)
    }

    pub(super) fn wrap_into(&mut self, storage: VarId, value: Expr) -> Expr {
        let (field, wrappers) = (self.own_storage(storage, value.span), self.program.var(storage).wrappers());
        let wrapper = self.solve_as(field.ty, value.span, |this| {
            let value = this.done(value);
            this.wrapper_term(&wrappers, Some(value))
        });
        field.assign(wrapper)
    }

    pub(super) fn memberwise_block(&mut self, fields: &[VarId], params: &[LocalId]) -> Block {
        let span = self.func.span;
        let store = |(field, &param): (VarId, &LocalId)| {
            StmtKind::Expr(match self.program.memberwise_wrapped(field) {
                Some(_) => self.wrap_into(field, self.read_local(param, span)),
                None => self.own_storage(field, span).assign(self.read_local(param, span)),
            })
        };
        Block::of(fields.iter().copied().zip(params).map(store), span)
    }

    /// The storage of a variable of the current type, or of a global.
    fn own_storage(&mut self, id: VarId, span: Span) -> Expr {
        let ty = self.solver.reduce(self.program.var_type(id));
        match self.self_local.filter(|_| self.program.var(id).storage == Storage::Field) {
            Some(this) => self.read_local(this, span).wrap(ty, |base| ExprKind::Field(base, id)),
            None => Expr::new(ExprKind::Global(id), ty, span),
        }
    }

    /// Where the value of a variable really is, behind its observers.
    pub(super) fn backing_place(&mut self, id: VarId, span: Span) -> Expr {
        let var = self.program.var(id);
        match var.detail.role {
            Role::Wrapped { storage } | Role::Projection { storage }
                if let Some(subscript) = self.program.enclosing_subscript(id) =>
            {
                self.enclosed_place(id, storage, subscript, span)
            }
            Role::Wrapped { storage } => {
                let wrapper = self.own_storage(storage, span);
                self.wrapped_value(wrapper, &var.wrappers())
            }
            Role::Projection { storage } => {
                let wrapper = self.own_storage(storage, span);
                self.property(wrapper, "projectedValue")
            }
            Role::Lazy { storage } => self.own_storage(storage, span),
            _ if var.storage != Storage::Computed => self.own_storage(id, span),
            _ if self.program.overridden(Entity::Var(id)).is_none() => Expr::error(span),
            _ => {
                let inherited =
                    syntax::member(ast::Expr { kind: ast::ExprKind::Super, span }, ast::Ident { name: var.name, span });
                self.infer(&inherited)
            }
        }
    }

    /// `Wrapper[_enclosingInstance: self, wrapped: \.name, storage: \._name]`
    fn enclosed_place(&mut self, id: VarId, storage: VarId, subscript: VarId, span: Span) -> Expr {
        let (program, expr) = (self.program, |kind| ast::Expr { kind, span });
        let path = |var| {
            let root = expr(ast::ExprKind::Name(syntax::ident("$root", span).into()));
            let path = Box::new(syntax::member(root, ast::Ident { name: program.var(var).name, span }));
            ast::ExprKind::KeyPath { root: None, path }
        };
        let labels = program.entity_signature(Entity::Var(subscript)).params.iter().map(|param| param.label);
        let wrapper = self.solver.reduce(program.var_type(storage));
        self.solve(span, |this| {
            let values = [ast::ExprKind::SelfValue, path(id), path(storage)].map(|kind| this.term(&expr(kind)));
            let base = this.done(this.metatype(wrapper, span));
            this.subscript_term(base, labels.zip(values).collect(), span)
        })
    }

    pub(super) fn implicit_accessor(&mut self, id: VarId, kind: AccessorKind, params: &[LocalId]) -> Block {
        let var = self.program.var(id);
        let span = var.span;
        let place = self.backing_place(id, span);
        match (kind, params.first()) {
            (AccessorKind::Set, Some(&new_value)) => self.observed_store(id, place, new_value),
            (AccessorKind::Modify, _) => {
                let did_set = self.call_observer(id, AccessorKind::DidSet, None);
                Block::of([StmtKind::Yield(place)].into_iter().chain(did_set), span)
            }
            _ if matches!(var.detail.role, Role::Lazy { .. }) => {
                let value = self.initial_value(id, Some(self.frame.result));
                self.lazy_read(place, value)
            }
            _ => Block::returning(place.converted(self.frame.result)),
        }
    }

    /// `if let known = cache { return known }; let fresh = value; cache = fresh; return fresh`
    pub(super) fn lazy_read(&mut self, cache: Expr, value: Expr) -> Block {
        let (ty, span) = (value.ty, cache.span);
        let (known, fresh) = (self.temporary(ty, span), self.temporary(ty, span));
        let bind = |local| Pattern { kind: PatternKind::Bind(local), ty, span };
        let is_set = Pattern { kind: PatternKind::Some(Box::new(bind(known))), ty: cache.ty, span };
        let conditions = vec![Condition::Match(is_set, cache.clone())];
        let stored = self.read_local(fresh, span).wrap(cache.ty, |inner| ExprKind::Convert(Conversion::Wrap, inner));
        let statements = [
            StmtKind::If { conditions, then: Block::returning(self.read_local(known, span)), otherwise: None },
            StmtKind::Let(bind(fresh), value),
            StmtKind::Expr(cache.assign(stored)),
            StmtKind::Return(Some(self.read_local(fresh, span))),
        ];
        Block::of(statements, span)
    }

    fn observed_store(&mut self, id: VarId, place: Expr, new_value: LocalId) -> Block {
        let (ty, span) = (self.local(new_value).ty, place.span);
        let did_set = self.program.accessor(id, AccessorKind::DidSet);
        let uses_old_value = did_set.is_some_and(|observer| !self.program.signature(observer).params.is_empty());
        let old_value = uses_old_value.then(|| self.temporary(ty, span));
        let current = if place.ty == ty { place.clone() } else { place.clone().wrap(ty, ExprKind::Force) };
        let save = old_value.map(|local| StmtKind::Let(Pattern { kind: PatternKind::Bind(local), ty, span }, current));
        let will_set = self.call_observer(id, AccessorKind::WillSet, Some(new_value));
        let value = self.read_local(new_value, span).converted(place.ty);
        let did_set = self.call_observer(id, AccessorKind::DidSet, old_value);
        Block::of([save, will_set, Some(StmtKind::Expr(place.assign(value))), did_set].into_iter().flatten(), span)
    }

    fn call_observer(&mut self, id: VarId, kind: AccessorKind, value: Option<LocalId>) -> Option<StmtKind> {
        let (program, span) = (self.program, self.program.var(id).span);
        let func = program.accessor(id, kind)?;
        let pass = if program.func(func).receiver == Receiver::Inout { Argument::Inout } else { Argument::Value };
        let call = Call {
            callee: Callee::Func(
                FuncRef { func, args: program.param_types(program.func_params(func)) },
                Dispatch::Direct,
            ),
            receiver: self.self_local.map(|this| pass(self.read_local(this, span))),
            args: Vec::from_iter(value.map(|value| Argument::Value(self.read_local(value, span)))),
            throws: false,
        };
        Some(StmtKind::Expr(Expr::new(ExprKind::Call(Box::new(call)), Type::VOID, span)))
    }
}
