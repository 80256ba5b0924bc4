//! Builds the typed tree for a [`Term`] from the solution, and checks what needs no inference, such as mutability.
//!
//! A conversion is only marked here. `finish` spells it out when the whole body is done.

mod arguments;
mod closures;
mod conversions;
mod emit;
mod finish;
mod key_paths;
mod literals;
mod references;
mod uses;

pub(super) use self::emit::Use;
use super::generate::{Operation, Term, TermKind};
use super::places::Change;
use super::search::*;
use super::*;

impl Checker<'_> {
    pub fn write(&mut self, term: Term) -> Expr {
        let (ty, span) = (self.solver.resolve(term.ty), term.span);
        let kind = match term.kind {
            TermKind::Done(kind) => kind,
            TermKind::Literal(syntax) => return self.write_constant(&syntax, ty, span),
            TermKind::Unchecked(syntax) => return self.check(&syntax, ty),
            TermKind::Interpolation(parts) => return self.write_interpolation(parts, ty, span),
            TermKind::Array(elements) => return self.write_array(elements, ty, span),
            TermKind::Dictionary(entries) => return self.write_dictionary(entries, ty, span),
            TermKind::Tuple(parts) => ExprKind::Tuple(self.write_all(parts)),
            TermKind::Use { site, base, args } => {
                let (base, args) = (base.map(|base| self.write(*base)), self.write_all(args));
                return self.write_use(site, base, args);
            }
            TermKind::Unary(operation, operand) => {
                let operand = self.write(*operand);
                return self.write_unary(operation, operand, ty, span);
            }
            TermKind::CastToSelf(kind, operand, target, dynamic) => {
                let (operand, target) = (self.write(*operand), self.solver.resolve(target));
                let instance = self.instance_of(*dynamic, operand, target, span);
                // As an `Any`, a nil fails a forced cast as a cast, and not as an unwrapping.
                let instance = if kind == ast::CastKind::Forced { instance.converted(Type::ANY) } else { instance };
                return self.write_cast(kind, instance, target, span);
            }
            TermKind::Assign(parts) => {
                let [target, value] = parts.map(|part| self.write(part));
                return self.write_assignment(target, value);
            }
            TermKind::Ternary(parts) => {
                let [condition, then, otherwise] = parts.map(|part| self.write(part));
                let condition = Box::new(condition.converted(self.program.bool_type()));
                ExprKind::Ternary {
                    condition,
                    then: Box::new(then.converted(ty)),
                    otherwise: Box::new(otherwise.converted(ty)),
                }
            }
            TermKind::Closure { kind, lambda, captures, body } => {
                return self.write_closure(kind, lambda, captures, body).converted(ty);
            }
            TermKind::KeyPath(id, subject, path) => return self.write_key_path(id, subject, |this| this.write(*path)),
            TermKind::Branches(body) => {
                let (mut block, own) = self.take_body(body);
                return Expr::new(ExprKind::Statement(Box::new(block.stmts.remove(0))), own, span).converted(ty);
            }
        };
        Expr::new(kind, ty, span)
    }

    fn write_all(&mut self, terms: Vec<Term>) -> Vec<Expr> {
        terms.into_iter().map(|term| self.write(term)).collect()
    }

    fn write_unary(&mut self, operation: Operation, mut value: Expr, ty: Type, span: Span) -> Expr {
        let may_fail = self.is_failable_super_init(&value);
        let kind = match (operation, &mut value.kind) {
            (Operation::Convert, _) => return value.converted(ty),
            (Operation::Unwrappable, _) => return value.unwrapped_to(ty),
            (Operation::Flatten, _) => return self.made_optional(value, ty),
            (Operation::Force, ExprKind::SelfInit(made)) => {
                let this = self.solver.optional_payload(made.ty).unwrap_or(made.ty);
                **made = made.take().wrap(this, ExprKind::Force);
                return value;
            }
            (Operation::Force, ExprKind::SuperInit(_)) if !may_fail => return value,
            (Operation::Force, _) => ExprKind::Force(Box::new(value)),
            (Operation::Bind, _) => ExprKind::Bind(Box::new(value)),
            (Operation::Chain, _) => ExprKind::Chain(Box::new(self.made_optional(value, ty))),
            (Operation::Try(kind), _) => return self.write_try(kind, value, ty, span),
            (Operation::Cast(kind, target), _) => {
                return self.write_cast(kind, value, self.solver.resolve(target), span);
            }
            (Operation::TypeOf, _) => {
                let opens = !self.program.is_abstract(value.ty) || self.solver.is_reference(value.ty);
                ExprKind::TypeOf { value: Box::new(value), opens }
            }
            (Operation::Copy, _) => {
                self.explicit_copies.insert(value.span);
                return value;
            }
            (Operation::Consume, &mut ExprKind::Local(local)) => {
                self.local_mut(local).is_consumed = true;
                ExprKind::Consume(local)
            }
            (Operation::Consume, _) => {
                return self.error(span, "'consume' applies only to a local variable or a parameter");
            }
        };
        Expr::new(kind, ty, span)
    }

    /// The value as the optional `ty`, wrapped only if it is not optional itself.
    fn made_optional(&self, value: Expr, ty: Type) -> Expr {
        match (self.program.optional_payload(value.ty), self.program.optional_payload(ty)) {
            (None, Some(payload)) => value.converted(payload).wrap(ty, |it| ExprKind::Convert(Conversion::Wrap, it)),
            _ => value.converted(ty),
        }
    }

    fn write_try(&mut self, kind: ast::TryKind, mut value: Expr, ty: Type, span: Span) -> Expr {
        let (kind, value) = match (kind, &mut value.kind) {
            // `try? self.init(...)` delegates to something that may fail.
            (ast::TryKind::Optional, ExprKind::SelfInit(made)) if self.func.is_failable() => {
                let ty = self.program.optional_of(self.program.optional_payload(made.ty).unwrap_or(made.ty));
                **made = self.made_optional(made.take(), ty).wrap(ty, |inner| ExprKind::Try(TryKind::Optional, inner));
                return value;
            }
            (ast::TryKind::Optional, ExprKind::SelfInit(_)) => {
                return self.error(span, "an initialiser that cannot fail cannot delegate with 'try?'");
            }
            (ast::TryKind::Optional, ExprKind::SuperInit(_)) => {
                return self.error(span, "'try?' cannot be applied to a call of 'super.init'");
            }
            (ast::TryKind::Optional, _) => (TryKind::Optional, self.made_optional(value, ty)),
            (ast::TryKind::Propagate, _) => (TryKind::Plain, value),
            (ast::TryKind::Forced, _) => (TryKind::Forced, value),
        };
        Expr::new(ExprKind::Try(kind, Box::new(value)), ty, span)
    }

    /// `value` as an optional `class`, which is nil unless it is an instance of the very class that `metatype` is.
    fn instance_of(&mut self, metatype: Expr, value: Expr, class: Type, span: Span) -> Expr {
        let object = self.write_cast(ast::CastKind::Conditional, value, class, span);
        let (result, metatype) = (object.ty, metatype.converted(self.program.metatype_of(Type::ANY)));
        let mut call = self.call_prelude("_castToDynamicType", vec![Type::ANY, class], vec![metatype, object], result);
        if let ExprKind::Call(call) = &mut call.kind
            && let Callee::Func(_, dispatch) = &mut call.callee
        {
            *dispatch = Dispatch::Opened { generic: 0, argument: Some(0) };
        }
        call
    }

    fn write_cast(&mut self, kind: ast::CastKind, value: Expr, ty: Type, span: Span) -> Expr {
        let program = self.program;
        let cast = |value, forced, ty| Expr::new(ExprKind::Cast { value: Box::new(value), forced }, ty, span);
        match kind {
            ast::CastKind::Coerce if ty == Type::ANY_OBJECT => {
                let value = self.unwrap_implicitly(value);
                let is_object = self.solver.coerce(value.ty, ty);
                // The cast puts a value that is no object in a box.
                if is_object { value.converted(ty) } else { cast(value.converted(Type::ANY), true, ty) }
            }
            ast::CastKind::Coerce if self.solver.bridges(value.ty, ty) => cast(value, true, ty),
            ast::CastKind::Coerce => {
                self.declared_values.insert(span);
                // The result is a plain value, even if the operand is a place.
                Expr { span, ..value.wrap(ty, |inner| ExprKind::Convert(Conversion::Reinterpret, inner)) }
            }
            ast::CastKind::Is => {
                let inner = Pattern { kind: PatternKind::Wildcard, ty, span };
                let pattern = Pattern { kind: PatternKind::Cast(Box::new(inner)), ty: value.ty, span };
                Expr::new(ExprKind::Matches(Box::new(value), Box::new(pattern)), program.bool_type(), span)
            }
            ast::CastKind::Forced => cast(value, true, ty),
            ast::CastKind::Conditional => cast(value, false, program.optional_of(ty)),
        }
    }

    fn write_assignment(&mut self, target: Expr, value: Expr) -> Expr {
        let value = value.converted(target.ty);
        if let Some(storage) = self.unmade_wrapper(&target) {
            return self.wrap_into(storage, value);
        }
        self.require_assignable(&target);
        target.assign(value)
    }

    fn require_assignable(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Discard => {}
            ExprKind::Tuple(parts) => parts.iter().for_each(|part| self.require_assignable(part)),
            _ => self.require_mutable(target, Change::Assign),
        }
    }
}

impl Expr {
    /// A value that was declared `T!`, unwrapped unless it has the type `ty` as it is.
    fn unwrapped_to(self, ty: Type) -> Expr {
        if self.ty == ty { self } else { self.wrap(ty, ExprKind::Force) }
    }
}
