//! The arguments of a call: converted, gathered for a variadic parameter, defaulted, or wrapped in an autoclosure.

use super::uses::Instance;
use super::*;
use crate::declare::DefaultValue;

impl Checker<'_> {
    pub(super) fn arguments(
        &mut self,
        site: &Site,
        instance: &Instance,
        slots: &[std::ops::Range<usize>],
        values: Vec<Expr>,
    ) -> Vec<Argument> {
        let mut values = values.into_iter();
        let params = instance.signature.params.iter().zip(slots);
        params.map(|(param, slot)| self.argument(site, instance, param, values.by_ref().take(slot.len()))).collect()
    }

    fn argument(
        &mut self,
        site: &Site,
        instance: &Instance,
        param: &Param,
        mut written: impl Iterator<Item = Expr>,
    ) -> Argument {
        let (ty, span) = (self.program.argument_type(param), site.span);
        if param.is_variadic {
            return self.variadic(written, param.ty, span);
        }
        // `#line` and `#column` are those of the call's opening bracket.
        let bracket = Span { start: site.name.span.end, ..span };
        let span = if bracket.start < span.end && !site.is_operator() { bracket } else { span };
        let change = if site.is_operator() { Change::Operator } else { Change::Inout };
        let mut argument = match (written.next(), &param.default) {
            (Some(value), _) => self.passed(value, ParamType { ty, ..param.param_type() }, change),
            (None, Some(default @ DefaultValue::Inline(value))) if matches!(value.kind, ast::ExprKind::Magic(_)) => {
                Argument::Default(self.default_argument(default, ty, &instance.generic_args, span))
            }
            (None, Some(default)) => {
                Argument::Default(self.default_argument(default, ty, &instance.generic_args, site.span))
            }
            (None, None) => Argument::Default(Expr::error(span)),
        };
        if param.is_autoclosure {
            *argument.expr_mut() = self.autoclosure(argument.expr_mut().take(), param.ty);
        }
        argument
    }

    pub(super) fn variadic(&self, values: impl Iterator<Item = Expr>, array: Type, span: Span) -> Argument {
        let element = self.program.known_args(Known::Array, array).map_or(Type::ERROR, |args| args[0]);
        Argument::Value(Expr::new(ExprKind::Array(values.map(|value| value.converted(element)).collect()), array, span))
    }

    pub(super) fn passed(&mut self, value: Expr, param: ParamType, change: Change) -> Argument {
        if !param.is_inout {
            return self.passed_by_value(value, param.ty);
        }
        self.require_mutable(&value, change);
        Argument::Inout(value)
    }

    pub(super) fn passed_by_value(&mut self, value: Expr, ty: Type) -> Argument {
        let program = self.program;
        let Some(target) = program.as_nullable_pointer(ty) else { return Argument::Value(value.converted(ty)) };
        let to_pointer = |value: Expr| value.wrap(ty, |inner| ExprKind::Convert(Conversion::Pointer, inner));
        if self.ampersands.contains(&value.span) {
            self.require_mutable(&value, Change::Inout);
            return Argument::Inout(to_pointer(value));
        }
        let is_stronger = program.as_nullable_pointer(value.ty).is_some_and(|source| source.is_stronger_than(target));
        Argument::Value(if value.ty == program.string_type() {
            let bytes = program.prelude_func("_cString").map_or(Type::ERROR, |func| program.signature(func).result);
            to_pointer(self.call_prelude("_cString", Vec::new(), vec![value], bytes))
        } else if is_stronger || program.is_known(Known::Array, value.ty) {
            to_pointer(value)
        } else {
            value.converted(ty)
        })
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
                let args = args.into_iter().map(|arg| self.solver.resolve(arg)).collect();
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
        let throws = self.program.as_function(ty).is_some_and(|it| it.throws) && flow::may_throw(self.program, &value);
        let mut own_type = FunctionType::new(Vec::new(), value.ty, throws);
        if let Some(wanted) = self.program.as_function(ty) {
            (own_type.is_async, own_type.global_actor) = (wanted.is_async, wanted.global_actor);
        }
        let own_type = self.program.intern(TypeKind::Function(own_type));
        self.closure_expr(ClosureKind::Auto, own_type, Vec::new(), Block::returning(value), Vec::new()).converted(ty)
    }
}
