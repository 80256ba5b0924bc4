//! Builds the node for a chosen function, property, subscript or enum case.

use super::arguments::{Operand, Style};
use super::fitting::Instance;
use super::overloads::{Choice, Site};
use super::places::Change;
use super::resolved::Via;
use super::*;
use crate::declare::DefaultValue;
use crate::model::visit::read::{Visitor, walk_expr};

/// A use of an entity with nothing left to decide.
pub(super) struct Use {
    pub entity: Entity,
    pub generic_args: Vec<Type>,
    pub dispatch: Dispatch,
    pub receiver: Option<Argument>,
    pub args: Vec<Argument>,
    pub throws: bool,
}

impl Program {
    /// Whether calling or reading the entity changes its receiver.
    pub(crate) fn mutates_receiver(&self, entity: Entity) -> bool {
        let func = match entity {
            Entity::Func(id) => Some(id),
            Entity::Var(id) if self.var(id).storage == Storage::Computed => self.accessor(id, AccessorKind::Get),
            _ => None,
        };
        func.is_some_and(|id| self.func(id).receiver == Receiver::Inout)
    }
}

impl Checker<'_> {
    /// `checked` holds the arguments that were typed only once the choice was made.
    pub(super) fn build(
        &mut self,
        site: Site,
        choice: &Choice,
        instance: Instance,
        checked: Vec<Option<Expr>>,
    ) -> Expr {
        let (program, entity) = (self.program, choice.candidate.entity);
        let Site { overloads, args, style, span, .. } = site;
        let mut values = Vec::with_capacity(args.len());
        for (index, (arg, checked)) in args.into_iter().zip(checked).enumerate() {
            let value = match arg.operand {
                Operand::Typed(value) if instance.forced.contains(&index) => self.unwrap_implicitly(value),
                Operand::Typed(value) => value,
                _ => checked.unwrap_or_else(|| Expr::error(arg.span)),
            };
            values.push(value);
        }
        let mut values = values.into_iter();
        let mut args = Vec::with_capacity(choice.slots.len());
        for (param, slot) in instance.signature.params.iter().zip(&choice.slots) {
            let written = values.by_ref().take(slot.len()).collect();
            args.push(self.argument(param, written, &instance, style, span));
        }
        let signature = &instance.signature;
        let throws =
            signature.throws && (!signature.rethrows || args.iter().any(|arg| self.passes_throwing_function(arg)));
        let dispatch = self.dispatch(entity, &instance, overloads.base.as_ref(), overloads.via, span);
        self.check_order_of_globals(entity, span);

        let receiver = signature.receiver.filter(|_| overloads.via != Via::SuperInit).map(|ty| match overloads.base {
            Some(base) if program.mutates_receiver(entity) => {
                self.require_mutable(&base, Change::Method(overloads.name));
                Argument::Inout(base)
            }
            // Without a conversion, the base of a property is still a place.
            Some(base) if self.solver.resolve(base.ty) == self.solver.resolve(ty) => Argument::Value(base),
            Some(base) => Argument::Value(base.converted(ty)),
            None => Argument::Value(Expr::new(ExprKind::Metatype, ty, overloads.name.span)),
        });
        let substitution = Substitution::new(program.entity_params(entity), &instance.generic_args);
        let declared = match entity {
            Entity::Func(_)
                if program
                    .head(entity)
                    .owner
                    .is_some_and(|owner| program.nominal(owner).kind == NominalKind::Class) =>
            {
                let declared = self.solver.substitute(program.entity_signature(entity).result, &substitution);
                Some(declared).filter(|&ty| program.is_class(self.solver.strip_optionals(ty).0))
            }
            _ => None,
        };
        let usage = Use { entity, generic_args: instance.generic_args, dispatch, receiver, args, throws };
        let value = self.emit(usage, declared.unwrap_or(signature.result), span);
        match overloads.via {
            Via::SuperInit | Via::SelfInit => self.delegate(value, entity, overloads.via),
            _ => value.converted(signature.result),
        }
    }

    fn argument(
        &mut self,
        param: &Param,
        mut written: Vec<Expr>,
        instance: &Instance,
        style: Style,
        span: Span,
    ) -> Argument {
        let program = self.program;
        let ty = if param.ty == Type::ERROR { param.ty } else { program.argument_type(param) };
        if param.is_variadic {
            let elements = written.into_iter().map(|value| value.converted(ty)).collect();
            return Argument::Value(Expr::new(ExprKind::Array(elements), param.ty, span));
        }
        let (value, pass): (Expr, fn(Expr) -> Argument) = match (written.pop(), &param.default) {
            (Some(place), _) if param.is_inout() => {
                self.require_mutable(&place, if style == Style::Operator { Change::Operator } else { Change::Inout });
                return Argument::Inout(place);
            }
            (Some(value), _) => (value.converted(ty), Argument::Value),
            (None, Some(default)) => {
                (self.default_argument(default, ty, &instance.generic_args, span), Argument::Default)
            }
            (None, None) => (Expr::error(span), Argument::Default),
        };
        pass(if param.is_autoclosure { self.autoclosure(value, param.ty) } else { value })
    }

    fn default_argument(&mut self, default: &DefaultValue, ty: Type, generic_args: &[Type], span: Span) -> Expr {
        match default {
            DefaultValue::Inline(value) if matches!(value.kind, ast::ExprKind::Magic(_)) || value.span.is_prelude() => {
                self.check(&ast::Expr { kind: value.kind.clone(), span }, ty)
            }
            DefaultValue::Inline(value) => self.check(value, ty),
            &DefaultValue::Computed(func) => {
                let program = self.program;
                // An inherited initialiser's defaults belong to the superclass, so their arguments come from the type.
                let (args, substitution) = match program.func_params(func) {
                    params if params.len() == generic_args.len() => {
                        (generic_args.to_vec(), Substitution::new(params, generic_args))
                    }
                    _ => self.solver.instantiate(Entity::Func(func), &[]).unwrap_or_default(),
                };
                let result = self.solver.substitute(program.signature(func).result, &substitution);
                self.solver.unify(result, ty);
                let callee = Callee::Func(FuncRef { func, args }, Dispatch::Direct);
                Expr::new(
                    ExprKind::Call(Box::new(Call { callee, receiver: None, args: Vec::new(), throws: false })),
                    ty,
                    span,
                )
            }
        }
    }

    /// The closure has a throwing type only if its expression can throw, which `rethrows` asks.
    fn autoclosure(&mut self, value: Expr, ty: Type) -> Expr {
        struct Throws(bool);
        impl Visitor<'_> for Throws {
            fn expr(&mut self, expr: &Expr) {
                match &expr.kind {
                    ExprKind::Try(TryKind::Optional | TryKind::Forced, _) => {}
                    ExprKind::Call(call) if call.throws => self.0 = true,
                    _ => walk_expr(self, expr),
                }
            }
        }
        let mut throws = Throws(false);
        if self.program.as_function(ty).is_some_and(|function| function.throws) {
            throws.expr(&value);
        }
        let own_type = self.program.function_of(Vec::new(), value.ty, throws.0);
        self.closure_expr(ClosureKind::Auto, own_type, Vec::new(), Block::returning(value), Vec::new()).converted(ty)
    }

    fn passes_throwing_function(&self, arg: &Argument) -> bool {
        let mut value = arg.expr();
        while let ExprKind::Convert(_, inner) = &value.kind {
            value = inner;
        }
        let is_function =
            matches!(self.solver.kind(self.solver.strip_optionals(value.ty).0), TypeKind::Function(it) if it.throws);
        is_function && !matches!(value.kind, ExprKind::Nil)
    }

    fn dispatch(&mut self, entity: Entity, instance: &Instance, base: Option<&Expr>, via: Via, span: Span) -> Dispatch {
        let (program, head) = (self.program, self.program.head(entity));
        let is_exact_type = base.is_some_and(|base| {
            matches!(base.kind, ExprKind::Metatype)
                && program.instance_type(base.ty).is_some_and(|ty| !program.is_abstract(ty))
        });
        if let Some((generic, argument)) = instance.opened {
            if is_exact_type && argument.is_none() {
                self.error(span, format!("the static member '{}' cannot be used on a protocol itself", head.name));
            }
            return Dispatch::Opened { generic, argument };
        }
        let dispatch = program.dispatch_of(entity);
        if head.name == "init"
            && via == Via::Member
            && !is_exact_type
            && !head.modifiers.is_required
            && program.is_overridable(entity)
        {
            self.error(span, "an initialiser that is called on a metatype value must be 'required'");
        }
        let is_direct = is_exact_type || matches!(via, Via::Super | Via::SuperInit);
        if dispatch == Dispatch::Class && is_direct { Dispatch::Direct } else { dispatch }
    }

    fn check_order_of_globals(&mut self, entity: Entity, span: Span) {
        let Some(var) = entity.as_var().map(|id| self.program.var(id)) else { return };
        let runs_in_order = self.func.kind == FuncKind::TopLevel && self.frame.kind == FrameKind::Function;
        if runs_in_order && var.storage == Storage::TopLevel && var.span.start > span.start {
            let diagnostic = Diagnostic::error(span, format!("'{}' is used before its declaration", var.name));
            self.report(diagnostic.with_note(var.span, "declared here"));
        }
    }

    fn delegate(&mut self, value: Expr, entity: Entity, via: Via) -> Expr {
        let span = value.span;
        let target = entity.as_func().map(|id| self.program.func(id));
        if via == Via::SuperInit && target.is_some_and(Func::delegates) {
            return self.error(span, "'super.init' must call a designated initialiser");
        }

        let this = self.self_local.map_or(Type::ERROR, |this| self.local(this).ty);
        let kind = match value.kind {
            ExprKind::Call(call) if via == Via::SuperInit => ExprKind::SuperInit(call),
            _ if target.is_some_and(Func::is_failable) => {
                ExprKind::SelfInit(Box::new(value.converted(self.program.optional_of(this))))
            }
            _ => ExprKind::SelfInit(Box::new(value.converted(this))),
        };
        Expr::new(kind, Type::VOID, span)
    }

    pub(super) fn is_failable_super_init(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::SuperInit(call)
            if matches!(&call.callee, Callee::Func(init, _) if self.program.func(init.func).is_failable()))
    }

    pub(super) fn emit(&mut self, usage: Use, ty: Type, span: Span) -> Expr {
        let program = self.program;
        let Use { entity, generic_args, dispatch, receiver, args, throws } = usage;
        let kind = match entity {
            Entity::Func(func) => {
                let callee = match self.nested_functions.get(&func) {
                    Some(&closure) => {
                        let outer = generic_args.len() - program.own_params(entity).len();
                        let dispatch = match dispatch {
                            Dispatch::Opened { generic, argument } => {
                                Dispatch::Opened { generic: generic - outer, argument }
                            }
                            _ => Dispatch::Direct,
                        };
                        Callee::Nested(closure, generic_args[outer..].to_vec(), dispatch)
                    }
                    None => Callee::Func(FuncRef { func, args: generic_args }, dispatch),
                };
                ExprKind::Call(Box::new(Call { callee, receiver, args, throws }))
            }
            Entity::Case(case) => {
                let mut payload: Vec<_> = args.into_iter().map(|mut arg| arg.expr_mut().take()).collect();
                match program.known(Known::Optional) == Some(program.case(case).owner) {
                    // Unlike a bare `nil`, `Int?.none` keeps its own type inside a deeper optional.
                    true if payload.is_empty() && !program.contents(self.solver.resolve(ty)).variable => {
                        ExprKind::Convert(Conversion::Reinterpret, Box::new(Expr::new(ExprKind::Nil, ty, span)))
                    }
                    true => payload
                        .pop()
                        .map_or(ExprKind::Nil, |value| ExprKind::Convert(Conversion::Wrap, Box::new(value))),
                    false => ExprKind::Case(case, payload),
                }
            }
            Entity::Var(var) => {
                let base = receiver.map(|mut receiver| receiver.expr_mut().take());
                if self.is_observing(var, base.as_ref()) {
                    return self.backing_place(var, span);
                }
                let is_direct = program.is_plain_stored(var) && dispatch == Dispatch::Direct;
                match (program.var(var).storage, base) {
                    (Storage::Field, Some(base)) if is_direct || self.skips_observers(&base, var) => {
                        ExprKind::Field(Box::new(base), var)
                    }
                    _ if is_direct => ExprKind::Global(var),
                    (_, base) => ExprKind::Accessor(Box::new(Access {
                        storage: VarRef { var, args: generic_args },
                        dispatch,
                        base,
                        indices: args,
                    })),
                }
            }
        };
        Expr::new(kind, ty, span)
    }

    fn is_self(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) | ExprKind::ImplicitSelf(local) if Some(local) == self.self_local)
    }

    /// A variable's own observers use it without setting themselves off, unless they are those of an override.
    fn is_observing(&self, var: VarId, base: Option<&Expr>) -> bool {
        matches!(self.func.kind, FuncKind::Accessor(own, AccessorKind::WillSet | AccessorKind::DidSet) if own == var)
            && (self.program.var(var).is_static || base.is_none_or(|base| self.is_self(base)))
            && self.program.overridden(Entity::Var(var)).is_none()
            && self.is_in_own_body()
    }

    /// Whether the code at hand is outside the function's closures, nested functions and `defer` blocks.
    fn is_in_own_body(&self) -> bool {
        matches!(self.frame.kind, FrameKind::Function | FrameKind::Branches)
    }

    /// Whether this is an initialiser or a deinitialiser using a stored property of its own type, which it does directly.
    fn skips_observers(&self, base: &Expr, var: VarId) -> bool {
        (self.func.is_initializer() || self.func.kind == FuncKind::Deinitializer)
            && self.func.owner == self.program.var(var).owner
            && self.is_self(base)
            && self.is_in_own_body()
    }

    /// The same, but not in an initialiser that delegates, which finds every property already set.
    pub(super) fn is_being_initialized(&self, base: &Expr, var: VarId) -> bool {
        self.skips_observers(base, var) && !self.func.delegates()
    }
}
