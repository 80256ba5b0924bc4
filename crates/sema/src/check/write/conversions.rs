//! Spells out a conversion between two final types, which the solver has already allowed.

use super::*;

impl Checker<'_> {
    pub(super) fn convert(&mut self, value: Expr, to: Type) -> Expr {
        let (program, from) = (self.program, value.ty);
        let primitive = |value: Expr, conversion| value.wrap(to, |inner| ExprKind::Convert(conversion, inner));
        if from == to || from == Type::ERROR || to == Type::ERROR {
            return value;
        }
        if let Some(payload) = program.optional_payload(to).filter(|_| from != Type::NEVER) {
            return self.convert_to_optional(value, payload, to);
        }
        match (program.kind(from), program.kind(to)) {
            (TypeKind::Never, _) => primitive(value, Conversion::Unreachable),
            (_, TypeKind::Existential(_)) => primitive(value, Conversion::Erase),
            (TypeKind::Tuple(_), TypeKind::Tuple(_)) => self.convert_tuple(value, to),
            (TypeKind::Function(from), TypeKind::Function(function)) => {
                self.convert_function(value, from, function, to)
            }
            _ if program.is_known(Known::AnyHashable, to) => self.erase_to_hashable(value, to),
            (TypeKind::Nominal(a, from_args), TypeKind::Nominal(b, to_args)) if a == b && !program.is_class(to) => {
                let name = format!("_convert{}", program.nominal(*a).name);
                let mut args = vec![value];
                for (&from, &to) in from_args.iter().zip(to_args) {
                    args.push(self.converter(from, to, args[0].span));
                }
                self.call_prelude(&name, [from_args.as_slice(), to_args].concat(), args, to)
            }
            _ => primitive(value, Conversion::Reinterpret),
        }
    }

    fn convert_to_optional(&mut self, mut value: Expr, payload: Type, to: Type) -> Expr {
        let wrap = |value: Expr| value.wrap(to, |inner| ExprKind::Convert(Conversion::Wrap, inner));
        let ((from_core, from_depth), (to_core, to_depth)) =
            (self.solver.strip_optionals(value.ty), self.solver.strip_optionals(to));
        // An optional is wrapped whole only if nothing else about it changes: a nil `Int?` is the outermost nil of `Any??`.
        let mut is_wrapped_whole = from_depth < to_depth && from_core == to_core;
        // In Swift, a failed `x?.y` or `try?` is the outermost nil of a deeper optional, unless `y` is itself optional
        // or a declaration or an `as` has fixed its type.
        if from_depth < to_depth
            && let ExprKind::Chain(success) | ExprKind::Try(TryKind::Optional, success) = &mut value.kind
            && let ExprKind::Convert(Conversion::Wrap, plain) = &mut success.kind
        {
            if !self.declared_values.contains(&value.span) {
                **success = self.convert(plain.take(), to);
                return Expr { ty: to, ..value };
            }
            is_wrapped_whole = true;
        }
        let inner = self.program.optional_payload(value.ty).filter(|_| !is_wrapped_whole);
        match inner {
            Some(inner) if self.program.is_class(inner) && self.program.is_class(payload) => {
                value.wrap(to, |inner| ExprKind::Convert(Conversion::Reinterpret, inner))
            }
            // The payload gets a name, or its unwrapping would end the chain that converts it, and not this one.
            Some(inner) if from_depth > 1 => {
                let unwrapped = value.wrap(inner, ExprKind::Bind);
                let named = self.temporary(inner, unwrapped.span);
                let body = wrap(self.convert(Expr::new(ExprKind::Local(named), inner, unwrapped.span), payload));
                bind(named, unwrapped, body).wrap(to, ExprKind::Chain)
            }
            Some(inner) => wrap(self.convert(value.wrap(inner, ExprKind::Bind), payload)).wrap(to, ExprKind::Chain),
            None => wrap(self.convert(value, payload)),
        }
    }

    fn convert_tuple(&mut self, value: Expr, to: Type) -> Expr {
        let (from_parts, to_parts, span) =
            (self.program.kind(value.ty).parts(), self.program.kind(to).parts(), value.span);
        let rebuild = |this: &mut Self, parts: Vec<Expr>| {
            Expr::new(
                ExprKind::Tuple(parts.into_iter().zip(&to_parts).map(|(part, &ty)| this.convert(part, ty)).collect()),
                to,
                span,
            )
        };
        let order = match (self.program.kind(value.ty), self.program.kind(to)) {
            (TypeKind::Tuple(given), TypeKind::Tuple(wanted)) => solve::tuple_order(given, wanted).unwrap_or_default(),
            _ => Vec::new(),
        };
        match value.kind {
            ExprKind::Tuple(parts) if order.is_sorted() => rebuild(self, parts),
            _ if from_parts == to_parts && order.is_sorted() => {
                value.wrap(to, |inner| ExprKind::Convert(Conversion::Reinterpret, inner))
            }
            _ => {
                let whole = self.temporary(value.ty, span);
                let parts = self.spread(&[whole], true, span);
                bind(whole, value, rebuild(self, order.into_iter().map(|index| parts[index].clone()).collect()))
            }
        }
    }

    fn convert_function(&mut self, mut value: Expr, from: &FunctionType, function: &FunctionType, to: Type) -> Expr {
        let span = value.span;
        let mut capture_list = Vec::new();
        match value.kind {
            // A closure that does not throw can simply be given a throwing type.
            ExprKind::Closure { closure, .. } if from.params == function.params && from.result == function.result => {
                self.closures[closure.index()].ty = to;
                return Expr { ty: to, ..value };
            }
            ExprKind::Local(local) if !self.local(local).is_mutable => {}
            _ => {
                let local = self.temporary(value.ty, span);
                capture_list.push((local, std::mem::replace(&mut value, self.read_local(local, span))));
            }
        }
        let params = self.thunk_params(&function.params, span);
        let operands = self.spread(&params, params.len() != from.params.len(), span).into_iter().zip(&from.params);
        let args = operands.map(|(arg, param)| {
            if param.is_inout { Argument::Inout(arg) } else { Argument::Value(self.convert(arg, param.ty)) }
        });
        let call = Call { args: args.collect(), callee: Callee::Value(value), receiver: None, throws: from.throws };
        let mut result = Expr::new(ExprKind::Call(Box::new(call)), from.result, span);
        if from.throws {
            result = result.wrap(from.result, |inner| ExprKind::Try(TryKind::Plain, inner));
        }
        let block = Block::returning(self.convert(result, function.result));
        self.closure_expr(ClosureKind::Thunk, to, params, block, capture_list)
    }

    /// A closure that converts one element of a collection.
    fn converter(&mut self, from: Type, to: Type, span: Span) -> Expr {
        let types = vec![ParamType::plain(from)];
        let params = self.thunk_params(&types, span);
        let element = self.read_local(params[0], span);
        // Swift converts the elements by a cast, which wraps a nil where a conversion would make it the outermost one.
        let block = Block::returning(match (self.solver.strip_optionals(from).1, self.solver.strip_optionals(to).1) {
            (depth @ 1.., deeper) if deeper > depth => element.wrap(to, |value| ExprKind::Cast { value, forced: true }),
            _ => self.convert(element, to),
        });
        self.closure_expr(ClosureKind::Thunk, self.program.function_of(types, to, false), params, block, Vec::new())
    }

    fn erase_to_hashable(&mut self, value: Expr, to: Type) -> Expr {
        let (program, span) = (self.program, value.span);
        let inits = program.known(Known::AnyHashable).map(|id| program.members_named(id, Name::new("init")));
        let Some(&entity) =
            inits.iter().flat_map(|inits| inits.iter()).find(|&&init| program.own_params(init).len() == 1)
        else {
            return Expr::error(span);
        };
        let (receiver, generic_args) = (Some(Argument::Value(self.metatype(to, span))), vec![value.ty]);
        let usage = Use {
            entity,
            generic_args,
            dispatch: Dispatch::Direct,
            receiver,
            args: vec![Argument::Value(value)],
            throws: false,
        };
        self.emit(usage, to, span)
    }
}

/// `body`, evaluated while `local` holds `value`.
fn bind(local: LocalId, value: Expr, body: Expr) -> Expr {
    let (ty, span) = (body.ty, value.span);
    let pattern = Box::new(Pattern { kind: PatternKind::Bind(local), ty: value.ty, span });
    Expr::new(ExprKind::Let { pattern, value: Box::new(value), body: Box::new(body) }, ty, span)
}
