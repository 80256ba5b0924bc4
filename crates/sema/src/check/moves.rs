//! A `consuming` or `borrowing` parameter is never copied implicitly: where a value is taken over, the first is moved
//! and the second is an error.

use cranelift_entity::PrimaryMap;
use itertools::Itertools;

use super::*;
use crate::model::visit::rewrite::{Rewriter, walk_conditions, walk_expr, walk_stmt};

struct Moves<'m, 'p> {
    checker: &'m mut Checker<'p>,
    locals: &'m PrimaryMap<LocalId, Local>,
    /// The locals that the statements so far consume, on a path that goes on.
    consumed: Vec<LocalId>,
    /// The locals that get a new value somewhere.
    assigned: FxHashSet<LocalId>,
}

impl Checker<'_> {
    pub(super) fn find_moves(&mut self, body: &mut Body) {
        let is_explicit =
            |local: &Local| matches!(local.convention, Some(Convention::Consuming | Convention::Borrowing));
        if self.func.in_prelude || !body.locals.values().any(is_explicit) {
            return;
        }
        let mut moves =
            Moves { checker: self, locals: &body.locals, consumed: Vec::new(), assigned: FxHashSet::default() };
        moves.block(&mut body.block);
        body.closures.values_mut().for_each(|closure| moves.block(&mut closure.block));
    }
}

impl Moves<'_, '_> {
    /// Something takes the value of `expr` over.
    fn take(&mut self, expr: &mut Expr) {
        let id = match &mut expr.kind {
            ExprKind::Local(id) | ExprKind::ImplicitSelf(id) => *id,
            ExprKind::Convert(Conversion::Erase | Conversion::Wrap, inner) => return self.take(inner),
            ExprKind::Tuple(parts) => return parts.iter_mut().for_each(|part| self.take(part)),
            _ => return,
        };
        let local = &self.locals[id];
        match local.convention {
            _ if local.is_captured || self.checker.explicit_copies.contains(&expr.span) => {}
            Some(Convention::Consuming) => expr.kind = ExprKind::Consume(id),
            Some(Convention::Borrowing) => {
                let error =
                    Diagnostic::error(expr.span, format!("'{}' is borrowed, so it cannot be consumed", local.name));
                self.checker.report(error.with_hint(format!("write 'copy {}'", local.name)));
            }
            _ => {}
        }
    }

    fn take_arguments(&mut self, call: &mut Call) {
        let (program, Callee::Func(callee, _)) = (self.checker.program, &call.callee) else { return };
        let (func, signature) = (program.func(callee.func), program.signature(callee.func));
        if func.in_prelude {
            return;
        }
        let is_taken = |param: &Param| {
            param.convention == Convention::Consuming
                || func.is_initializer() && param.convention == Convention::Default
        };
        let receiver = call.receiver.iter_mut().filter(|_| func.detail.modifiers.is_consuming);
        let args = call.args.iter_mut().zip(&signature.params).filter(|(_, param)| is_taken(param));
        receiver.chain(args.map(|(arg, _)| arg)).for_each(|arg| self.take(arg.expr_mut()));
    }

    /// What one branch consumes dies at the end of the others.
    fn balance(&mut self, branches: Vec<&mut Block>) {
        let mut going_on = Vec::new();
        for branch in branches {
            let start = self.consumed.len();
            self.block(branch);
            let consumed = self.consumed.split_off(start);
            going_on.extend(may_go_on(branch).then_some((branch, consumed)));
        }
        let all: Vec<_> = going_on.iter().flat_map(|(_, consumed)| consumed.clone()).unique().collect();
        for (branch, consumed) in going_on {
            let span = branch.span.last_byte();
            let is_left = |id: &&LocalId| {
                self.locals[**id].convention.is_some() && !consumed.contains(id) && !self.assigned.contains(id)
            };
            let release = |&id: &LocalId| StmtKind::Expr(Expr::new(ExprKind::Consume(id), self.locals[id].ty, span));
            branch.stmts.extend(Block::of(all.iter().filter(is_left).map(release), span).stmts);
        }
        self.consumed.extend(all);
    }
}

/// False if control plainly never reaches the end of `block`.
pub(super) fn may_go_on(block: &Block) -> bool {
    block.stmts.last().is_none_or(|last| match &last.kind {
        StmtKind::Expr(value) => value.ty != Type::NEVER,
        StmtKind::If { then, otherwise, .. } => may_go_on(then) || otherwise.as_ref().is_none_or(may_go_on),
        StmtKind::Let(..) | StmtKind::For(_) => true,
        _ => false,
    })
}

impl Rewriter for Moves<'_, '_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Let(_, value) | StmtKind::Return(Some(value)) | StmtKind::Produce(value) => self.take(value),
            StmtKind::If { conditions, then, otherwise } => {
                walk_conditions(self, conditions);
                return self.balance(vec![then, otherwise.get_or_insert_with(|| Block::of([], stmt.span))]);
            }
            StmtKind::Guard { conditions, otherwise } => {
                walk_conditions(self, conditions);
                let count = self.consumed.len();
                self.block(otherwise);
                return self.consumed.truncate(count);
            }
            _ => {}
        }
        walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Consume(local) => self.consumed.push(*local),
            ExprKind::Assign { target, value } => {
                if let ExprKind::Local(local) = target.kind {
                    self.assigned.insert(local);
                }
                self.take(value);
            }
            ExprKind::Array(parts) | ExprKind::Case(_, parts) => parts.iter_mut().for_each(|part| self.take(part)),
            ExprKind::Call(call) | ExprKind::SuperInit(call) => self.take_arguments(call),
            _ => {}
        }
        walk_expr(self, expr);
    }
}
