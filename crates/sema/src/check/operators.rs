//! Operators: their candidates come from the operands' types and from the globals.

use super::arguments::{Arg, Operand, Style};
use super::resolved::Candidate;
use super::*;
use crate::solve::Literal;

/// How the standard operators relate their operands and result.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// `(T, T) -> T`
    Arithmetic,
    /// `(T, U) -> T`
    Shift,
    /// `(T, T) -> Bool`
    Comparison,
    /// `(inout T, T) -> Void`
    Update,
}

fn shape(name: Name) -> Option<Shape> {
    Some(match name.as_str() {
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~" | "&+" | "&-" | "&*" => Shape::Arithmetic,
        "<<" | ">>" | "&<<" | "&>>" => Shape::Shift,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Shape::Comparison,
        "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "&+=" | "&-=" | "&*=" => Shape::Update,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn binary(
        &mut self,
        operator: ast::Ident,
        left: &ast::Expr,
        right: &ast::Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let text = operator.name.as_str();
        if matches!(text, "==" | "!=") && syntax::is_nil(left) != syntax::is_nil(right) {
            let (operand, nil) = if syntax::is_nil(left) { (right, left) } else { (left, right) };
            return self.compare_with_nil(operator, operand, nil, span);
        }
        let (mut lhs, mut rhs) = (Arg::untyped(left), Arg::untyped(right));
        let like_result = match text {
            "??" => hint.map(|hint| self.program.optional_of(hint)),
            _ => hint.filter(|_| shape(operator.name) == Some(Shape::Arithmetic)),
        };
        self.infer_operand_or_retry(&mut lhs, None, like_result);
        // The result of a user's operator says nothing about a function on its left, as in `{ ... } >>> { ... }`.
        let waits = text != "??" && matches!(left.kind, ast::ExprKind::Closure(_) | ast::ExprKind::KeyPath { .. });
        if lhs.value().is_none() && syntax::needs_context(right) && !waits {
            let bound = hint.map(|hint| self.solver.shallow(hint)).filter(|_| matches!(text, "..." | "..<"));
            let hint = bound.and_then(|range| self.program.kind(range).parts().pop()).or(hint);
            lhs.operand = Operand::Typed(self.infer(left, hint));
        }
        if text == "??" && hint == Some(Type::ANY) && matches!(right.kind, ast::ExprKind::Int(_)) {
            self.keep_integer_fallback(&mut lhs);
        }
        let like_left = lhs.value().map(|value| value.ty).and_then(|ty| match text {
            "??" => self.solver.optional_payload(ty).filter(|_| !matches!(right.kind, ast::ExprKind::Binary { .. })),
            "+" | "-" | "+=" | "-=" => Some(ty),
            _ => (shape(operator.name) == Some(Shape::Comparison)).then_some(ty),
        });
        let fallback = lhs.value().map(|value| value.ty).filter(|_| text == "??").and_then(|ty| match right.kind {
            ast::ExprKind::Binary { .. } => hint.or_else(|| self.solver.optional_payload(ty)),
            _ => Some(ty),
        });
        self.infer_operand_or_retry(&mut rhs, like_left, fallback);
        if text == "??" {
            self.retype_as_array(&mut lhs, left, &rhs);
        }
        if shape(operator.name) == Some(Shape::Arithmetic) {
            self.type_dotted_operand(&mut lhs, &rhs, hint, true);
            self.type_dotted_operand(&mut rhs, &lhs, hint, false);
        }
        self.operator(operator, ast::Fixity::Infix, vec![lhs, rhs], hint, span)
    }

    /// In `items?.reversed() ?? []`, the call chooses its overload again, to give an array and not a view.
    fn retype_as_array(&mut self, optional: &mut Arg, syntax: &ast::Expr, fallback: &Arg) {
        let program = self.program;
        let (Some(value), Some(fallback)) = (optional.value(), fallback.value()) else { return };
        let payload = self.solver.strip_optionals(value.ty).0;
        let wants_array = self.solver.literal(fallback.ty) == Some(Literal::Array)
            || program.is_known(Known::Array, self.solver.shallow(fallback.ty));
        if wants_array
            && self.retries_left > 0
            && program.as_nominal(payload).is_some()
            && !self.solver.accepts(payload, Literal::Array)
        {
            let array = program.known_type(Known::Array, &[self.solver.fresh()]);
            if let Some(value) = self.retyped(syntax, program.optional_of(array)) {
                *optional = Arg::typed(value);
            }
        }
    }

    /// Where `Any` is wanted, Swift leaves the `0` of `optionalDouble ?? 0` an `Int`, so it prints with no fraction.
    fn keep_integer_fallback(&mut self, optional: &mut Arg) {
        let program = self.program;
        if let Operand::Typed(value) = &mut optional.operand
            && let Some(payload) = self.solver.optional_payload(value.ty)
            && program.scalar_name(self.solver.shallow(payload)).is_some_and(|name| name.starts_with('f'))
        {
            *value = self.coerce(value.take(), program.optional_of(Type::ANY));
        }
    }

    /// In `.now() + delay` and `2 * .pi`, the other operand does not tell where to look, so the expected type does.
    fn type_dotted_operand(&mut self, operand: &mut Arg, other: &Arg, hint: Option<Type>, is_left: bool) {
        let Operand::Syntax(syntax) = operand.operand else { return };
        let Some(name) = syntax::leading_dot(syntax) else { return };
        let literal = other.value().map(|value| value.ty).filter(|&ty| self.solver.literal(ty).is_some());
        let is_foreign = other.value().is_some_and(|value| self.visible_members(value.ty, name).is_empty());
        let needs_hint = is_left || is_foreign || literal.is_some();
        let expected = hint.map(|hint| self.solver.strip_optionals(hint).0).filter(|_| needs_hint);
        if let Some(ty) = expected.filter(|&ty| !self.visible_members(ty, name).is_empty()).or(literal) {
            operand.operand = Operand::Typed(self.infer(syntax, Some(ty)));
        }
    }

    pub(super) fn unary(
        &mut self,
        operator: ast::Ident,
        fixity: ast::Fixity,
        operand: &ast::Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let operand = self.infer(operand, hint.filter(|_| syntax::needs_context(operand)));
        self.operator(operator, fixity, vec![Arg::typed(operand)], hint, span)
    }

    /// Any optional can be compared with `nil`, whether or not its payload is `Equatable`.
    fn compare_with_nil(&mut self, operator: ast::Ident, operand: &ast::Expr, nil: &ast::Expr, span: Span) -> Expr {
        let mut value = self.infer(operand, None);
        let ty = self.solver.settle(value.ty);
        if self.solver.optional_payload(ty).is_none() && !self.is_poisoned(ty) {
            if self.solver.conforms_to_known(ty, Known::ExpressibleByNilLiteral) && !self.solver.is_unknown(ty) {
                let args = vec![Arg::typed(value), Arg::typed(self.check(nil, ty))];
                return self.choose_operator(operator, ast::Fixity::Infix, args, None, span);
            }
            let message = format!("a value of type '{}' is never nil", self.solver.describe(ty));
            self.report(Diagnostic::warning(span, message));
            value = value.converted(self.program.optional_of(ty));
        }
        let payload = Pattern {
            kind: PatternKind::Wildcard,
            ty: self.solver.optional_payload(value.ty).unwrap_or(Type::ERROR),
            span,
        };
        let kind = if operator.name == "==" { PatternKind::Nil } else { PatternKind::Some(Box::new(payload)) };
        let pattern = Pattern { kind, ty: value.ty, span };
        Expr::new(ExprKind::Matches(Box::new(value), Box::new(pattern)), self.program.bool_type(), span)
    }

    pub(super) fn operator(
        &mut self,
        name: ast::Ident,
        fixity: ast::Fixity,
        args: Vec<Arg>,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        if let Some(ty) = self.pending_result(name.name, &args).filter(|_| fixity != ast::Fixity::Postfix) {
            let operands = args
                .into_iter()
                .filter_map(|arg| if let Operand::Typed(value) = arg.operand { Some(value) } else { None });
            return Expr::new(ExprKind::Pending(name.name, operands.collect()), ty, span);
        }
        self.choose_operator(name, fixity, args, hint, span)
    }

    /// A standard operator on undecided types waits until they are known, so `1 / 2` can still become a `Double`.
    fn pending_result(&mut self, name: Name, args: &[Arg]) -> Option<Type> {
        let types: Vec<_> = args
            .iter()
            .map(|arg| arg.value().map(|it| it.ty).filter(|&ty| self.solver.is_unknown(ty)))
            .collect::<Option<_>>()?;
        let (shape, first, last) = (shape(name)?, *types.first()?, *types.last()?);
        let literal = self.solver.literal(first).max(self.solver.literal(last));
        let is_joining = matches!(name.as_str(), "+" | "+=");
        if literal > Some(Literal::Float) && !is_joining && shape != Shape::Comparison {
            return None;
        }
        if shape != Shape::Shift && !self.solver.unify(first, last) {
            return None;
        }
        if is_joining && matches!(literal, Some(Literal::Scalar | Literal::Character)) {
            let text = self.solver.fresh_literal(Literal::String);
            self.solver.unify(first, text);
        }
        Some(match shape {
            Shape::Arithmetic | Shape::Shift => first,
            Shape::Comparison => self.program.bool_type(),
            Shape::Update => Type::VOID,
        })
    }

    pub(super) fn choose_operator(
        &mut self,
        name: ast::Ident,
        fixity: ast::Fixity,
        args: Vec<Arg>,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let program = self.program;
        let mut overloads = self.global_overloads(name);
        let mut searched = Vec::new();
        let mut types: Vec<_> = args.iter().filter_map(Arg::value).map(|operand| operand.ty).collect();
        // Literals alone, as in `"a" | "b"`, may all turn out to have the expected type.
        if types.iter().all(|&ty| self.solver.is_unknown(ty)) {
            types.extend(hint);
        }
        for ty in types {
            let mut next = Some(self.solver.shallow(ty));
            while let Some(ty) = next {
                next = self.solver.optional_payload(ty).map(|payload| self.solver.shallow(payload));
                let home = self
                    .solver
                    .literal(ty)
                    .and_then(|literal| program.known(literal.default_type()))
                    .map_or(ty, |id| program.self_type(id));
                if searched.contains(&home) {
                    continue;
                }
                searched.push(home);
                for entity in self.visible_members(home, name) {
                    if !overloads.candidates.iter().any(|known| known.entity == entity) {
                        overloads.candidates.push(Candidate { entity, outer: Vec::new() });
                    }
                }
            }
        }
        overloads
            .candidates
            .retain(|it| program.head(it.entity).modifiers.fixity.unwrap_or(ast::Fixity::Infix) == fixity);
        self.apply(overloads, args, Style::Operator, hint, span)
    }

    /// `+` as a value is the closure `{ $0 + $1 }`.
    pub(super) fn operator_reference(&mut self, operator: ast::Ident, hint: Option<Type>) -> Expr {
        let span = operator.span;
        let expected = hint.and_then(|hint| self.program.as_function(self.solver.strip_optionals(hint).0));
        let is_unary = expected.is_some_and(
            |it| matches!(it.params.as_slice(), [only] if !matches!(self.solver.kind(only.ty), TypeKind::Tuple(_))),
        );
        let [first, second] = ["$0", "$1"].map(|name| Box::new(syntax::name(syntax::ident(name, span))));
        let kind = match operator.name.as_str() {
            "..." if is_unary => ast::ExprKind::Postfix { operator, operand: first },
            _ if is_unary => ast::ExprKind::Prefix { operator, operand: first },
            _ => ast::ExprKind::Binary { operator, left: first, right: second },
        };
        self.closure(
            &syntax::closure(2 - u32::from(is_unary), ast::Expr { kind, span }),
            ClosureKind::Thunk,
            hint,
            span,
        )
    }
}
