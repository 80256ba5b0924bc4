//! While a call changes a variable through `inout`, its other arguments must leave that variable
//! alone. What cannot be seen here is checked at run time.

use arclight_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::Function;
use super::path::{self, Path, Root};
use crate::model::visit::read::{self as visit, Visitor};
use crate::{Argument, Block, Call, Callee, ClosureId, Convention, Expr, ExprKind, TypeKind};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Calls(function).block(block);
}

/// The storage that an `inout` argument holds for the whole call.
struct Held<'a> {
    path: Path,
    /// The argument is only a part of it, such as an array's element.
    is_partial: bool,
    place: &'a Expr,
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
                self.report(first, second.place.span, hint);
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
        let mut uses = Uses::new(self.0, &held.path, Some(bind));
        uses.expr(change);
        if let Some(span) = uses.first {
            self.report(&held, span, "compute that part into a constant first");
        }
    }

    fn is_in_frame(&self, path: &Path) -> bool {
        matches!(path.root, Root::Local(local) if !self.0.program.is_reference(self.0.body.locals[local].ty))
    }

    fn held(&self, argument: &'a Expr) -> Option<Held<'a>> {
        let bases = std::iter::successors(Some(argument), |place| path::written_base(self.0, place));
        let (depth, path) = bases.enumerate().find_map(|(depth, place)| Some((depth, Path::of(self.0, place)?)))?;
        Some(Held { path, is_partial: depth > 0, place: argument })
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

    /// Where the callee, or a non-escaping closure among the arguments and indices, uses the held storage.
    fn use_in_closures(&self, call: &'a Call, held: &Held<'a>) -> Option<Span> {
        if !self.is_in_frame(&held.path) {
            return None;
        }
        let mut uses = Uses::new(self.0, &held.path, None);
        let indices = std::iter::successors(Some(held.place), |place| path::written_base(self.0, place))
            .flat_map(|place| if let ExprKind::Accessor(access) = &place.kind { &access.indices[..] } else { &[] });
        let callee = if let Callee::Value(callee) = &call.callee { Some(callee) } else { None };
        for operand in call.args.iter().chain(indices).map(Argument::expr).chain(callee) {
            if let ExprKind::Closure { closure, .. } = operand.kind {
                uses.closure(closure);
            }
        }
        uses.callee(call);
        uses.first
    }

    fn report(&self, held: &Held, other: Span, hint: &str) {
        let message = format!(
            "overlapping accesses to '{}', but modification requires exclusive access",
            held.path.display(self.0)
        );
        let error = Diagnostic::error(held.place.span, message).with_label("modified here for the whole call");
        self.0.report(error.with_note(other, "the conflicting access is here").with_hint(hint));
    }
}

/// Finds the first use of storage that overlaps `path`.
struct Uses<'f, 'a> {
    function: &'f Function<'a>,
    path: &'f Path,
    /// The `?` that began the access. What leads up to it came earlier.
    after: Option<&'a Expr>,
    searched: FxHashSet<ClosureId>,
    first: Option<Span>,
}

impl<'f, 'a> Uses<'f, 'a> {
    fn new(function: &'f Function<'a>, path: &'f Path, after: Option<&'a Expr>) -> Self {
        Uses { function, path, after, searched: FxHashSet::default(), first: None }
    }

    /// What a nested function does to an `inout` parameter is checked here. Other variables are checked at run time.
    fn callee(&mut self, call: &Call) {
        if let (Callee::Nested(nested, ..), Root::Local(local)) = (&call.callee, self.path.root)
            && self.function.body.locals[local].convention == Some(Convention::Inout)
        {
            self.closure(*nested);
        }
    }
}

impl<'a> Visitor<'a> for Uses<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        let captures = matches!(self.path.root, Root::Local(local) if closure.captures.contains(&local));
        if captures && !closure.is_escaping && self.searched.insert(id) {
            self.block(&closure.block);
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match Path::of(self.function, expr) {
            _ if self.after.is_some_and(|bind| std::ptr::eq(bind, expr)) => {}
            Some(used) if used.overlaps(self.path) => _ = self.first.get_or_insert(expr.span),
            Some(_) => {}
            None => {
                if let ExprKind::Call(call) = &expr.kind {
                    self.callee(call);
                }
                visit::walk_expr(self, expr);
            }
        }
    }
}
