//! Conditions, and the statements that choose by them: `if` and `switch`.

use super::patterns::Binder;
use super::search::Unwrapping;
use super::statements::Tail;
use super::*;

impl Checker<'_> {
    pub(super) fn boolean(&mut self, condition: &ast::Expr) -> Expr {
        self.check(condition, self.program.bool_type())
    }

    pub(super) fn conditions(&mut self, conditions: &[ast::Condition], binder: Binder) -> Vec<Condition> {
        let condition = |condition: &ast::Condition| match &condition.kind {
            ast::ConditionKind::Expr(test) => Condition::Bool(self.boolean(test)),
            ast::ConditionKind::Case { pattern, value } => {
                let value = self.infer(value);
                Condition::Match(self.pattern(pattern, value.ty, binder), value)
            }
            ast::ConditionKind::Unwrap { pattern, ty, value } => {
                let value = match ty.as_ref().map(|ty| self.written_type(ty)) {
                    Some(ty) => self.check(value, self.program.optional_of(ty)),
                    None => self.solve(value.span, |this| {
                        let term = this.term(value);
                        this.payload(&term, Unwrapping::Condition);
                        term
                    }),
                };
                let payload = self.payload_of(value.ty).unwrap_or(Type::ERROR);
                let inner = Box::new(self.pattern(pattern, payload, binder));
                Condition::Match(Pattern { kind: PatternKind::Some(inner), ty: value.ty, span: pattern.span }, value)
            }
        };
        conditions.iter().map(condition).collect()
    }

    /// What an optional type wraps.
    pub(super) fn payload_of(&self, ty: Type) -> Option<Type> {
        if ty == Type::ERROR { Some(ty) } else { self.solver.optional_payload(ty) }
    }

    pub(super) fn if_statement(&mut self, branch: &ast::If, tail: Tail, span: Span) -> StmtKind {
        if tail == Tail::Produce && branch.otherwise.is_none() {
            self.error(span, "an 'if' expression needs an 'else'");
        }
        let (conditions, then) = self
            .in_scope(|this| (this.conditions(&branch.conditions, Binder::Condition), this.block(&branch.then, tail)));
        StmtKind::If { conditions, then, otherwise: branch.otherwise.as_ref().map(|block| self.block(block, tail)) }
    }

    pub(super) fn switch(&mut self, switch: &ast::Switch, label: Option<Name>, tail: Tail) -> StmtKind {
        let subject = self.infer(&switch.subject);
        let (target, arms) = self.with_jump(JumpKind::Switch, label, |this| {
            switch.cases.iter().map(|case| this.arm(&case.items, &case.body, subject.ty, tail)).collect::<Vec<_>>()
        });
        for (index, arm) in arms.iter().enumerate() {
            let Some(last) = arm.body.stmts.last().filter(|last| matches!(last.kind, StmtKind::Fallthrough)) else {
                continue;
            };
            match switch.cases.get(index + 1) {
                None => drop(self.error(last.span, "there is no next case to fall through to")),
                Some(next) if next.items.iter().any(|item| !declare::bound_names(&item.pattern).is_empty()) => {
                    self.report(Diagnostic::unsupported(last.span, "'fallthrough' into a case that binds names"));
                }
                Some(_) => {}
            }
        }
        StmtKind::Switch { target, subject, arms }
    }

    pub(super) fn arm(&mut self, items: &[ast::CaseItem], body: &ast::Block, ty: Type, tail: Tail) -> Arm {
        self.in_scope(|this| {
            let names = |item: &ast::CaseItem| declare::bound_names(&item.pattern).len();
            if let Some(odd) = items.iter().find(|item| names(item) != names(&items[0])) {
                this.error(odd.pattern.span, "every pattern of a case must bind the same names");
            }
            let item = |(index, item): (usize, &ast::CaseItem)| {
                let pattern =
                    this.pattern(&item.pattern, ty, if index == 0 { Binder::Plain } else { Binder::Alternative });
                (pattern, item.guard.as_ref().map(|guard| this.boolean(guard)))
            };
            Arm { patterns: items.iter().enumerate().map(item).collect(), body: this.block(body, tail) }
        })
    }
}
