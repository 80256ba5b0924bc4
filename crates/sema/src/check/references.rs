//! Functions, methods, initialisers and key paths used as values. Each becomes a closure that makes the call.

use super::arguments::{Arg, Style};
use super::resolved::Overloads;
use super::*;

impl Checker<'_> {
    pub(super) fn function_reference(
        &mut self,
        mut overloads: Overloads,
        labels: Option<&[Option<Name>]>,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let program = self.program;
        let params_of = |entity| &program.entity_signature(entity).params;
        overloads.candidates.retain(|it| {
            !self.is_value(it.entity)
                && labels.is_none_or(|labels| params_of(it.entity).iter().map(|p| p.label).eq(labels.iter().copied()))
        });
        let Some(first) = overloads.candidates.first() else {
            return self.error(span, format!("no overload of '{}' has these labels", overloads.name.name));
        };
        if overloads.candidates.iter().all(|it| program.mutates_receiver(it.entity)) {
            return self
                .error(span, format!("the mutating method '{}' cannot be used as a value", overloads.name.name));
        }
        let expected = hint.and_then(|hint| program.as_function(self.solver.strip_optionals(hint).0));
        let is_single = overloads.candidates.len() == 1;
        let arity = params_of(first.entity).len();
        let param_types: Vec<ParamType> = match expected {
            Some(expected)
                if !is_single || arity == expected.params.len() || expected.params.len() == 1 && arity > 1 =>
            {
                expected.params.clone()
            }
            _ => {
                let substitution = self.solver.instantiate(first.entity, &first.outer).unwrap_or_default().1;
                let param = |it: &Param| ParamType {
                    ty: self.solver.substitute(it.ty, &substitution),
                    is_inout: it.is_inout(),
                };
                params_of(first.entity).iter().map(param).collect()
            }
        };
        let params = self.thunk_params(&param_types, span);
        let takes_one = overloads.candidates.iter().any(|it| params_of(it.entity).len() == 1);
        let operands = self.spread(&params, !takes_one, span);
        let is_inout = |value: &Expr| matches!(value.kind, ExprKind::Local(local) if self.local(local).is_mutable);
        let args = operands.into_iter().map(|value| Arg { is_inout: is_inout(&value), ..Arg::typed(value) }).collect();

        let mut capture_list = Vec::new();
        if let Some(base) = overloads.base.as_mut().filter(|base| !matches!(base.kind, ExprKind::Metatype)) {
            let local = match self.spelling(base) {
                Some(path) => self.new_local(Name::new(path.trim_end_matches(['!', '?'])), base.ty, base.span),
                None => self.temporary(base.ty, base.span),
            };
            capture_list.push((local, std::mem::replace(base, self.read_local(local, span))));
        }
        let result = expected.map(|expected| expected.result);
        let call = self
            .in_frame(Frame::new(FrameKind::Closure, Type::ERROR), |this| {
                this.apply(overloads, args, Style::Unlabelled, result, span)
            })
            .0;
        self.thunk(param_types, params, call, result, capture_list)
    }

    /// A chain of variables and stored properties as the source writes it, so that reports can name a receiver.
    fn spelling(&self, expr: &Expr) -> Option<String> {
        let program = self.program;
        Some(match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => {
                Some(self.local(*local).name.to_string()).filter(|name| name != "$temporary")?
            }
            ExprKind::Global(var) => match program.var(*var).owner {
                Some(owner) => format!("{}.{}", program.nominal(owner).name, program.var(*var).name),
                None => program.var(*var).name.to_string(),
            },
            ExprKind::Field(base, var) if matches!(base.kind, ExprKind::ImplicitSelf(_)) => {
                program.var(*var).name.to_string()
            }
            ExprKind::Field(base, var) => format!("{}.{}", self.spelling(base)?, program.var(*var).name),
            ExprKind::Convert(_, inner) if self.spelling(inner)? == "self" => "super".to_owned(),
            ExprKind::Force(inner) => self.spelling(inner)? + "!",
            ExprKind::Bind(inner) => self.spelling(inner)? + "?",
            _ => return None,
        })
    }

    /// The parameters' values, or the elements of the only one if `splits_tuple` and it is a tuple.
    pub(super) fn spread(&self, params: &[LocalId], splits_tuple: bool, span: Span) -> Vec<Expr> {
        if let &[only] = params
            && let (true, TypeKind::Tuple(elements)) = (splits_tuple, self.solver.kind(self.local(only).ty))
        {
            let element = |(index, part): (usize, &TupleElement)| {
                self.read_local(only, span).wrap(part.ty, |it| ExprKind::TupleElement(it, index))
            };
            return elements.iter().enumerate().map(element).collect();
        }
        params.iter().map(|&param| self.read_local(param, span)).collect()
    }

    /// A closure that returns `call`, as `result` if it converts to that.
    fn thunk(
        &mut self,
        types: Vec<ParamType>,
        params: Vec<LocalId>,
        call: Expr,
        result: Option<Type>,
        capture_list: Vec<(LocalId, Expr)>,
    ) -> Expr {
        if call.ty == Type::ERROR {
            return call;
        }
        let inner = if let ExprKind::Convert(_, inner) = &call.kind { inner } else { &call };
        let throws = matches!(&inner.kind, ExprKind::Call(call) if call.throws);
        let result = result.filter(|&result| self.solver.coerce(call.ty, result)).unwrap_or(call.ty);
        let mut value = call.converted(result);
        if throws {
            value = value.wrap(result, |inner| ExprKind::Try(TryKind::Plain, inner));
        }
        let ty = self.program.function_of(types, result, throws);
        self.closure_expr(ClosureKind::Thunk, ty, params, Block::returning(value), capture_list)
    }

    /// `Type.method` takes an instance, and returns the method of that instance.
    pub(super) fn unapplied_method(&mut self, ty: Type, name: ast::Ident, syntax: &ast::Expr) -> Expr {
        let types = vec![ParamType { ty, is_inout: false }];
        let params = self.thunk_params(&types, syntax.span);
        let method = self.member_of(self.read_local(params[0], syntax.span), name);
        let method = self.value_of(method, syntax, None);
        self.thunk(types, params, method, None, Vec::new())
    }

    pub(super) fn key_path(
        &mut self,
        root: Option<&ast::TypeExpr>,
        path: &ast::Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let payload = hint.map(|hint| self.solver.strip_optionals(hint).0);
        if !payload.is_some_and(|ty| self.program.as_function(ty).is_some() || self.is_poisoned(ty)) {
            let diagnostic = Diagnostic::unsupported(span, "a key path as a value");
            return self.report(diagnostic.with_hint("give it a function type, such as '(Root) -> Value'"));
        }
        let mut closure = syntax::closure(1, path.clone());
        if let Some(root) = root {
            let convention = ast::Convention::Default;
            let ty = ast::ParamType {
                convention,
                is_escaping: false,
                is_autoclosure: false,
                is_variadic: false,
                ty: root.clone(),
            };
            closure.params = Some(vec![ast::ClosureParam { name: syntax::ident("$0", span), ty: Some(ty) }]);
        }
        self.closure(&closure, ClosureKind::Thunk, hint, span)
    }
}
