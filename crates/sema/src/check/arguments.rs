//! Matches a call's arguments to parameters by their labels.

use std::ops::Range;

use super::resolved::Resolved;
use super::*;

#[derive(Clone)]
pub(super) struct Arg<'a> {
    pub label: Option<Name>,
    pub span: Span,
    pub is_trailing: bool,
    /// Written with `&`.
    pub is_inout: bool,
    pub operand: Operand<'a>,
    /// Its syntax, if it is a call.
    pub call: Option<&'a ast::Expr>,
}

#[derive(Clone)]
pub(super) enum Operand<'a> {
    /// Not typed yet.
    Syntax(&'a ast::Expr),
    /// The name of a function, which is chosen by the parameter's type.
    Reference(Box<Resolved>, &'a ast::Expr),
    Typed(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Call,
    /// The first operand may be `inout` without `&`.
    Operator,
    /// The call inside a function reference, which has no labels to give.
    Unlabelled,
}

/// For each parameter, the arguments that it takes: none for a default, several if it is variadic.
pub(super) type Slots = Vec<Range<usize>>;

pub(super) enum LabelError {
    /// The parameter that has no argument.
    Missing(usize),
    /// The first argument that has no parameter.
    Extra(usize),
    Mislabelled {
        argument: usize,
        param: usize,
    },
}

impl<'a> Arg<'a> {
    pub fn written(argument: &'a ast::Argument) -> Self {
        Arg {
            label: argument.label.map(|label| label.name),
            is_trailing: argument.is_trailing,
            ..Arg::untyped(&argument.value)
        }
    }

    pub fn untyped(value: &'a ast::Expr) -> Self {
        let (is_inout, syntax) = match &value.kind {
            ast::ExprKind::Inout(place) => (true, &**place),
            _ => (false, value),
        };
        let call = matches!(value.kind, ast::ExprKind::Call { .. }).then_some(value);
        Arg { label: None, span: value.span, is_trailing: false, is_inout, operand: Operand::Syntax(syntax), call }
    }

    pub fn typed(value: Expr) -> Self {
        Arg {
            label: None,
            span: value.span,
            is_trailing: false,
            is_inout: false,
            operand: Operand::Typed(value),
            call: None,
        }
    }

    pub fn value(&self) -> Option<&Expr> {
        match &self.operand {
            Operand::Typed(value) => Some(value),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn match_labels(&self, entity: Entity, args: &[Arg], style: Style) -> Result<Slots, LabelError> {
        let params = &self.program.entity_signature(entity).params;
        let mut slots = Slots::with_capacity(params.len());
        let mut next = 0;
        for (index, param) in params.iter().enumerate() {
            let is_optional = param.default.is_some() || param.is_variadic;
            let takes = args.get(next).is_some_and(|arg| match arg.label {
                None if arg.is_trailing => !is_optional || self.takes_trailing_closure(&params[index..], &args[next..]),
                label => label == param.label || style == Style::Unlabelled,
            });
            let start = next;
            next += usize::from(takes);
            if takes && param.is_variadic {
                next += args[next..].iter().take_while(|arg| arg.label.is_none() && !arg.is_trailing).count();
            } else if !takes && !is_optional {
                let is_for_later =
                    |arg: &Arg| params[index + 1..].iter().any(|later| later.label == arg.label && arg.label.is_some());
                return Err(match args.get(next) {
                    Some(arg) if !is_for_later(arg) => LabelError::Mislabelled { argument: next, param: index },
                    _ => LabelError::Missing(index),
                });
            }
            slots.push(start..next);
        }
        if next < args.len() { Err(LabelError::Extra(next)) } else { Ok(slots) }
    }

    /// A parameter that may be left out takes the first trailing closure, unless a later one needs it.
    fn takes_trailing_closure(&self, params: &[Param], args: &[Arg]) -> bool {
        let program = self.program;
        let ty = program.argument_type(&params[0]);
        let is_function = program.as_function(program.optional_payload(ty).unwrap_or(ty)).is_some();
        let later = params[1..].iter().take_while(|param| args.get(1).is_none_or(|next| next.label != param.label));
        is_function && later.into_iter().all(|param| param.default.is_some() || param.is_variadic)
    }

    /// Types an argument, unless it must wait for its parameter's type.
    pub(super) fn infer_operand(&mut self, arg: &mut Arg, hint: Option<Type>) {
        let Operand::Syntax(syntax) = arg.operand else { return };
        if syntax::needs_context(syntax) {
            return;
        }
        arg.operand = match syntax.kind {
            ast::ExprKind::Name(_) | ast::ExprKind::Member { .. } => match self.resolve(syntax, hint) {
                Resolved::Overloads(overloads) if !overloads.candidates.iter().any(|it| self.is_value(it.entity)) => {
                    Operand::Reference(Box::new(Resolved::Overloads(overloads)), syntax)
                }
                resolved => Operand::Typed(self.value_of(resolved, syntax, hint)),
            },
            _ => {
                let checkpoint = self.checkpoint();
                let value = self.infer(syntax, hint);
                if self.last_ambiguity.take() == Some(syntax.span) && self.retries_left > 0 {
                    self.roll_back(checkpoint);
                    self.retries_left = self.retries_left.saturating_sub(1);
                    return;
                }
                Operand::Typed(value)
            }
        };
    }

    /// `second_hint` is a likely type, which is tried only if the argument does not check, as `map { .some($0) }` may not.
    pub(super) fn infer_operand_or_retry(&mut self, arg: &mut Arg, hint: Option<Type>, second_hint: Option<Type>) {
        let (checkpoint, Operand::Syntax(syntax)) = (self.checkpoint(), &arg.operand) else { return };
        let untyped = Operand::Syntax(syntax);
        self.infer_operand(arg, hint);
        if second_hint.is_some() && self.has_failed_since(&checkpoint) && self.retries_left > 0 {
            self.retries_left -= 1;
            self.roll_back(checkpoint);
            arg.operand = untyped;
            self.infer_operand(arg, second_hint);
        }
    }

    /// The argument's value, converted to `ty`.
    pub(super) fn check_operand(&mut self, operand: Operand, ty: Type) -> Expr {
        let value = match operand {
            Operand::Syntax(syntax) => return self.check(syntax, ty),
            Operand::Reference(resolved, syntax) => self.value_of(*resolved, syntax, Some(ty)),
            Operand::Typed(value) => value,
        };
        self.coerce(value, ty)
    }

    /// An argument of a call whose parameter types are already known.
    pub(super) fn checked_argument(&mut self, arg: Arg, param: ParamType) -> Argument {
        if arg.is_inout != param.is_inout {
            let diagnostic = self.ampersand_error(&arg, param.ty);
            return Argument::Value(self.report(diagnostic));
        }
        match arg.operand {
            Operand::Syntax(syntax) if param.is_inout => {
                let place = self.infer(syntax, Some(param.ty));
                if !self.solver.unify(place.ty, param.ty) {
                    let diagnostic = self.mismatch(&place, param.ty);
                    self.report(diagnostic);
                }
                self.require_mutable(&place, places::Change::Inout);
                Argument::Inout(place)
            }
            operand => Argument::Value(self.check_operand(operand, param.ty)),
        }
    }
}
