//! While a call changes a variable through `inout`, its other arguments must leave that variable
//! alone. What cannot be seen here is checked at run time.

use arclight_syntax::{Diagnostic, Span};

use super::Function;
use super::path::{self, Path, Root};
use crate::model::visit::read::{self as visit, Visitor};
use crate::{Argument, Block, Call, ClosureId, Expr, ExprKind, TypeKind};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Calls(function).block(block);
}

/// The storage that an `inout` argument holds for the whole call.
struct Held {
    path: Path,
    /// The argument is only a part of it, such as an array's element.
    is_partial: bool,
    span: Span,
}

struct Calls<'f, 'a>(&'f Function<'a>);

impl<'a> Visitor<'a> for Calls<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        self.block(&self.0.body.closures[closure].block);
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => {
                self.check_call(call);
                if let Some(Argument::Inout(place)) =
                    call.operands().find(|operand| matches!(operand, Argument::Inout(_)))
                {
                    self.check_chain(place, expr);
                }
            }
            ExprKind::Assign { target, .. } => self.check_chain(target, expr),
            _ => {}
        }
        visit::walk_expr(self, expr);
    }
}

impl<'a> Calls<'_, 'a> {
    fn check_call(&self, call: &'a Call) {
        let held = call.operands().filter_map(|operand| match operand {
            Argument::Inout(place) => self.held(place),
            _ => None,
        });
        let held: Vec<_> = held.collect();
        for (index, first) in held.iter().enumerate() {
            if let Some(second) = held[index + 1..].iter().find(|second| self.conflict(first, second)) {
                let hint = match first.is_partial && second.is_partial {
                    true => "use 'swapAt' to exchange elements, or copy one into a local variable",
                    false => "copy one of them into a local variable",
                };
                self.report(first, second.span, hint);
            } else if let Some(span) = self.use_in_closures(call, first) {
                self.report(first, span, "copy what the closure needs into a constant before the call");
            }
        }
    }

    /// In `lists[key]?.append(lists.count)` the change to `lists` begins at the `?`, before the rest is evaluated.
    fn check_chain(&self, place: &'a Expr, change: &'a Expr) {
        let bases = std::iter::successors(Some(place), |place| path::written_base(self.0, place));
        let Some(bind) = bases.filter(|base| matches!(base.kind, ExprKind::Bind(_))).last() else { return };
        let is_known = |held: &Held| matches!(held.path.root, Root::Global(_)) || self.is_in_frame(&held.path);
        let Some(held) = self.held(bind).filter(is_known) else { return };
        let mut uses = Uses { function: self.0, path: &held.path, after: Some(bind), first: None };
        uses.expr(change);
        if let Some(span) = uses.first {
            self.report(&held, span, "compute that part into a constant first");
        }
    }

    fn is_in_frame(&self, path: &Path) -> bool {
        matches!(path.root, Root::Local(local) if !self.0.program.is_reference(self.0.body.locals[local].ty))
    }

    fn held(&self, argument: &Expr) -> Option<Held> {
        let bases = std::iter::successors(Some(argument), |place| path::written_base(self.0, place));
        let (depth, path) = bases.enumerate().find_map(|(depth, place)| Some((depth, Path::of(self.0, place)?)))?;
        Some(Held { path, is_partial: depth > 0, span: argument.span })
    }

    fn conflict(&self, first: &Held, second: &Held) -> bool {
        let is_same_argument = first.path == second.path && !first.is_partial && !second.is_partial;
        is_same_argument || (first.path.overlaps(&second.path) && self.is_statically_known(&first.path))
    }

    /// A subclass may override a property, so only a final class's are known.
    fn is_statically_known(&self, path: &Path) -> bool {
        let Root::Local(local) = path.root else { return true };
        let ty = self.0.body.locals[local].ty;
        !self.0.program.is_reference(ty)
            || matches!(self.0.program.kind(ty), TypeKind::Nominal(class, _) if self.0.program.nominal(*class).is_final)
    }

    /// Where a non-escaping closure among the arguments uses the held storage.
    fn use_in_closures(&self, call: &'a Call, held: &Held) -> Option<Span> {
        if !self.is_in_frame(&held.path) {
            return None;
        }
        let mut uses = Uses { function: self.0, path: &held.path, after: None, first: None };
        for argument in &call.args {
            if let ExprKind::Closure { closure, .. } = argument.expr().kind
                && !self.0.body.closures[closure].is_escaping
            {
                uses.closure(closure);
            }
        }
        uses.first
    }

    fn report(&self, held: &Held, other: Span, hint: &str) {
        let message = format!(
            "overlapping accesses to '{}', but modification requires exclusive access",
            held.path.display(self.0)
        );
        let error = Diagnostic::error(held.span, message).with_label("modified here for the whole call");
        self.0.report(error.with_note(other, "the conflicting access is here").with_hint(hint));
    }
}

/// Finds the first use of storage that overlaps `path`.
struct Uses<'f, 'a> {
    function: &'f Function<'a>,
    path: &'f Path,
    /// The `?` that began the access. What leads up to it came earlier, and a closure's body runs later.
    after: Option<&'a Expr>,
    first: Option<Span>,
}

impl<'a> Visitor<'a> for Uses<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        if self.after.is_none() {
            self.block(&self.function.body.closures[closure].block);
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match Path::of(self.function, expr) {
            _ if self.after.is_some_and(|bind| std::ptr::eq(bind, expr)) => {}
            Some(used) if used.overlaps(self.path) => _ = self.first.get_or_insert(expr.span),
            Some(_) => {}
            None => visit::walk_expr(self, expr),
        }
    }
}
