//! Decides, once for a whole body, which variables are shared with closures.
//!
//! Such a variable never moves: a local lives in a box from its declaration on, and a closure points at an `inout`
//! parameter where it is. So an address into it stays good when a closure is made, as in `counts?[key, default: start] += 1`.

use arclight_sema::visit::{self, Visitor};
use arclight_sema::{
    Body, Callee, Closure, ClosureId, ClosureKind, Convention, Expr, ExprKind, LocalId, Program, TypeKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::transparent::expanded_autoclosures;

/// The dynamic exclusivity checks on a shared variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Checks {
    /// Only closures that do not escape capture it, and the static check sees every overlap.
    None,
    /// A closure or nested function that captures it is handed a closure, which may capture it too. Its parts may
    /// still be accessed together.
    ByPart,
    /// An escaping closure captures it, or a nested function if it is no `inout` parameter.
    Whole,
}

/// The variables of `body` that are shared, with their checks. An `inout` parameter that only nested functions capture
/// is not: they get its address.
pub fn shared_variables(program: &Program, body: &Body) -> FxHashMap<LocalId, Checks> {
    let variables = |closure| variables_captured_by(body, closure);
    let mut shared = FxHashMap::default();
    if body.closures.values().flat_map(variables).next().is_none() {
        return shared;
    }
    let mut expanded = Expanded { program, body, closures: FxHashSet::default() };
    expanded.block(&body.block);
    body.closures.values().for_each(|closure| expanded.block(&closure.block));

    let is_function = |&param: &LocalId| matches!(program.kind(body.locals[param].ty), TypeKind::Function(_));
    let reentered: FxHashSet<_> =
        body.closures.values().filter(|closure| closure.params.iter().any(is_function)).flat_map(variables).collect();
    for (_, closure) in body.closures.iter().filter(|(id, _)| !expanded.closures.contains(id)) {
        for local in variables(closure) {
            let checks = match closure.kind {
                ClosureKind::Function(_) if body.locals[local].convention == Some(Convention::Inout) => continue,
                ClosureKind::Function(_) => Checks::Whole,
                _ if closure.is_escaping => Checks::Whole,
                _ if reentered.contains(&local) => Checks::ByPart,
                _ => Checks::None,
            };
            shared.entry(local).and_modify(|known| *known = checks.max(*known)).or_insert(checks);
        }
    }
    shared
}

fn variables_captured_by<'b>(body: &'b Body, closure: &'b Closure) -> impl Iterator<Item = LocalId> + use<'b> {
    closure.captures.iter().copied().filter(|&local| body.locals[local].is_mutable)
}

/// Finds the autoclosures that never become objects.
struct Expanded<'b> {
    program: &'b Program,
    body: &'b Body,
    closures: FxHashSet<ClosureId>,
}

impl<'b> Visitor<'b> for Expanded<'b> {
    fn expr(&mut self, expr: &'b Expr) {
        if let ExprKind::Call(call) = &expr.kind {
            self.closures.extend(expanded_autoclosures(self.program, self.body, call));
        }
        visit::walk_expr(self, expr);
    }
}

/// Whether the code of `closure` uses `local`, which its capture list may name without that.
pub fn mentions(body: &Body, closure: &Closure, local: LocalId) -> bool {
    let mut search = Mentions { body, local, is_found: false };
    search.block(&closure.block);
    search.is_found
}

struct Mentions<'b> {
    body: &'b Body,
    local: LocalId,
    is_found: bool,
}

impl<'b> Visitor<'b> for Mentions<'b> {
    fn closure(&mut self, closure: ClosureId) {
        self.is_found |= self.body.closures[closure].captures.contains(&self.local);
    }

    fn expr(&mut self, expr: &'b Expr) {
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => self.is_found |= *local == self.local,
            ExprKind::Call(call) if let Callee::Nested(nested, ..) = call.callee => self.closure(nested),
            _ => {}
        }
        visit::walk_expr(self, expr);
    }
}
