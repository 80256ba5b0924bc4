//! Local variables that are computed, observed, lazy or wrapped.

use super::statements::Tail;
use super::*;
use crate::declare::{BindingExt, wrapper_attributes};

impl Checker<'_> {
    /// A local that is computed, observed, lazy or wrapped becomes a getter and a setter, over hidden storage.
    pub(super) fn variable_with_code(
        &mut self,
        decl: &ast::Decl,
        binding: &ast::VarBinding,
        name: ast::Ident,
    ) -> Vec<StmtKind> {
        let accessor = |kind| binding.accessors.iter().find(|accessor| accessor.kind == kind);
        if let Some(coroutine) = binding.accessors.iter().find(|accessor| accessor.is_coroutine) {
            let diagnostic = Diagnostic::unsupported(coroutine.span, "'_read' or '_modify' on a local variable");
            self.report(diagnostic.with_hint("use 'get' and 'set'"));
            let unusable = self.new_local(name.name, Type::ERROR, name.span);
            self.bind(name, Binding::Local(unusable));
            return Vec::new();
        }
        if let Some(getter) = accessor(ast::AccessorKind::Get) {
            let ty = binding.ty.as_ref().map_or(Type::ERROR, |ty| self.standalone_type(ty));
            let getter = self.local_getter(name, ty, |this| this.accessor_block(getter, Tail::Return, None));
            let setter = accessor(ast::AccessorKind::Set).map(|setter| {
                self.local_setter(name, ty, |this, value| {
                    this.accessor_block(setter, Tail::Discard, Some(("newValue", value)))
                })
            });
            self.bind(name, Binding::Computed { getter, setter, ty });
            return Vec::new();
        }
        let wrappers = wrapper_attributes(decl);
        let mut value = match wrappers.first() {
            Some(_) => {
                let ty = self.wrapper_for(&wrappers, binding);
                self.new_wrapper(&wrappers, binding.value.as_ref(), ty)
            }
            None if binding.value.is_none() && !binding.starts_as_nil() => {
                self.report(Diagnostic::unsupported(binding.span, "an observed or lazy local without an initial value"))
            }
            None => self.binding_value(binding, decl.modifiers.ownership.into()),
        };
        let (mut ty, span) = (value.ty, name.span);
        let lazy_value = decl
            .modifiers
            .is_lazy
            .then(|| std::mem::replace(&mut value, Expr::new(ExprKind::Nil, self.program.optional_of(ty), span)));
        let storage = self.new_local(Name::new(&format!("_{}", name.name)), value.ty, span);
        (self.local_mut(storage).is_mutable, self.local_mut(storage).strength) =
            (true, decl.modifiers.ownership.into());
        let mut place = self.read_local(storage, span);
        if !wrappers.is_empty() {
            self.scopes.shadow(self.local(storage).name, Binding::Local(storage));
            if !self.visible_members(place.ty, syntax::ident("projectedValue", span)).is_empty() {
                let projection = self.property(place.clone(), "projectedValue");
                let (name, ty) = (syntax::ident(&format!("${}", name.name), span), projection.ty);
                let getter = self.local_getter(name, ty, |_| Block::returning(projection));
                self.bind(name, Binding::Computed { getter, setter: None, ty });
            }
            place = self.wrapped_value(place, &wrappers);
            ty = place.ty;
        }
        let getter = self.local_getter(name, ty, |this| match lazy_value {
            Some(value) => this.lazy_read(place.clone(), value),
            None => Block::returning(place.clone()),
        });
        let setter = self.is_mutable(&place).then(|| {
            self.local_setter(name, ty, |this, new_value| {
                this.scopes.shadow(
                    name.name,
                    if place.ty == this.local(storage).ty {
                        Binding::Local(storage)
                    } else {
                        Binding::Computed { getter, setter: None, ty }
                    },
                );
                this.local_observed_store(binding, place, new_value)
            })
        });
        self.bind(name, Binding::Computed { getter, setter, ty });
        vec![StmtKind::Let(Pattern { kind: PatternKind::Bind(storage), ty: value.ty, span }, value)]
    }

    fn local_observed_store(&mut self, binding: &ast::VarBinding, place: Expr, new_value: LocalId) -> Block {
        let span = place.span;
        let observer = |kind| binding.accessors.iter().find(|accessor| accessor.kind == kind);
        let old_value = self.temporary(place.ty, span);
        let mut run = |kind, name, value| {
            let body = self.accessor_block(observer(kind)?, Tail::Discard, Some((name, value)));
            let ty = self.program.function_of(Vec::new(), Type::VOID, false);
            let callee = Callee::Nested(
                self.new_closure(ClosureKind::Function(Name::new(name)), ty, Vec::new(), body),
                Vec::new(),
                Dispatch::Direct,
            );
            let call = Call { callee, receiver: None, args: Vec::new(), throws: false };
            Some(StmtKind::Expr(Expr::new(ExprKind::Call(Box::new(call)), Type::VOID, span)))
        };
        let (will_set, did_set) = (
            run(ast::AccessorKind::WillSet, "newValue", new_value),
            run(ast::AccessorKind::DidSet, "oldValue", old_value),
        );
        let is_kept = self
            .closures
            .iter()
            .rev()
            .take_while(|it| binding.span.contains(it.span))
            .any(|it| captures::mentions(&it.block, old_value));
        let save = is_kept
            .then(|| StmtKind::Let(Pattern { kind: PatternKind::Bind(old_value), ty: place.ty, span }, place.clone()));
        let value = self.read_local(new_value, span).converted(place.ty);
        Block::of([save, will_set, Some(StmtKind::Expr(place.assign(value))), did_set].into_iter().flatten(), span)
    }

    /// An accessor's statements, with its parameter under its written or its usual name.
    fn accessor_block(&mut self, accessor: &ast::Accessor, tail: Tail, value: Option<(&str, LocalId)>) -> Block {
        let Some(body) = &accessor.body else { return Block::of([], accessor.span) };
        self.in_scope(|this| {
            if let Some((name, local)) = value {
                this.scopes.shadow(accessor.param.map_or(Name::new(name), |param| param.name), Binding::Local(local));
            }
            if tail == Tail::Return { this.body_block(body.block()) } else { this.block(body.block(), tail) }
        })
    }

    fn local_getter(&mut self, name: ast::Ident, ty: Type, body: impl FnOnce(&mut Self) -> Block) -> ClosureId {
        let (block, _) = self.in_frame(Frame::new(FrameKind::Closure, ty), body);
        self.new_closure(
            ClosureKind::Function(name.name),
            self.program.function_of(Vec::new(), ty, false),
            Vec::new(),
            block,
        )
    }

    fn local_setter(
        &mut self,
        name: ast::Ident,
        ty: Type,
        body: impl FnOnce(&mut Self, LocalId) -> Block,
    ) -> ClosureId {
        let types = vec![ParamType::plain(ty)];
        let params = self.thunk_params(&types, name.span);
        let (block, _) = self
            .in_frame(Frame::new(FrameKind::Closure, Type::VOID), |this| this.in_scope(|this| body(this, params[0])));
        self.new_closure(
            ClosureKind::Function(name.name),
            self.program.function_of(types, Type::VOID, false),
            params,
            block,
        )
    }
}
