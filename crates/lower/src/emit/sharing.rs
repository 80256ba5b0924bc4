//! Decides, once for a whole body, which variables are shared with closures.
//!
//! Such a variable has one home for as long as it exists, which the closures refer to. So an address into it stays
//! good when a closure is made, as in `counts?[key, default: start] += 1`.

use arclight_sema::visit::{self, Visitor};
use arclight_sema::{Body, Closure, ClosureId, ClosureKind, Expr, ExprKind, LocalId, Program, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::transparent::expanded_autoclosures;

/// The dynamic exclusivity checks on a shared variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Checks {
    /// No closure that captures it escapes, and the static check sees every overlap.
    None,
    /// A closure or nested function that captures it is handed a closure, which may capture it too. Its parts may
    /// still be accessed together.
    ByPart,
    /// An escaping closure captures it.
    Whole,
}

/// The variables of `body` that a closure object captures. A nested function needs only their addresses.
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
    for (id, closure) in &body.closures {
        if matches!(closure.kind, ClosureKind::Function(_)) || expanded.closures.contains(&id) {
            continue;
        }
        for local in variables(closure) {
            let checks = match (closure.is_escaping, reentered.contains(&local)) {
                (true, _) => Checks::Whole,
                (false, true) => Checks::ByPart,
                (false, false) => Checks::None,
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
