//! Statements and blocks.

use super::patterns::Binder;
use super::*;

/// What becomes of the value of a block's lone expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tail {
    Discard,
    Return,
    /// It is the value of an `if` or `switch` expression.
    Produce,
    /// A result builder combines it with those of the other statements.
    Build,
}

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, tail: Tail) -> Block {
        if tail == Tail::Build {
            return self.built_block(block);
        }
        let ends_in_throw = matches!(block.statements.last(), Some(ast::Stmt { kind: ast::StmtKind::Throw(_), .. }));
        let tail = match block.statements.as_slice() {
            [ast::Stmt { kind: ast::StmtKind::Expr(_) | ast::StmtKind::If(_) | ast::StmtKind::Switch(_), .. }] => tail,
            _ if tail == Tail::Produce && !ends_in_throw => {
                self.error(block.span, "each branch of an 'if' or 'switch' expression must be a single expression");
                Tail::Discard
            }
            _ => Tail::Discard,
        };
        self.in_scope(|this| {
            this.hoist_declarations(block);
            let mut stmts = Vec::with_capacity(block.statements.len());
            let mut postponed = Vec::new();
            for stmt in &block.statements {
                match &stmt.kind {
                    ast::StmtKind::Decl(decl) => this.declaration(decl, &mut stmts, &mut postponed),
                    _ => stmts.push(Stmt { kind: this.statement(stmt, None, tail), span: stmt.span }),
                }
            }
            postponed.into_iter().for_each(|id| this.nested_function(id));
            Block { stmts, span: block.span }
        })
    }

    pub(super) fn statement(&mut self, stmt: &ast::Stmt, label: Option<Name>, tail: Tail) -> StmtKind {
        use ast::StmtKind as Syntax;
        let span = stmt.span;
        match &stmt.kind {
            Syntax::Expr(value) => self.expression_statement(value, tail),
            Syntax::Do { .. } if label.is_some() => self.labeled_do(stmt, label, tail),
            Syntax::If(_) if label.is_some() => {
                let (target, kind) = self.with_jump(JumpKind::Block, label, |this| this.statement(stmt, None, tail));
                StmtKind::Do { target, body: Block::of([kind], span) }
            }
            Syntax::If(branch) => self.if_statement(branch, tail, span),
            Syntax::Switch(switch) => self.switch(switch, label, tail),
            Syntax::Guard { conditions, otherwise } => {
                let otherwise = self.block(otherwise, Tail::Discard);
                let is_top_level = self.is_top_level();
                StmtKind::Guard { conditions: self.conditions(conditions, Binder::Guard { is_top_level }), otherwise }
            }
            Syntax::While { conditions, body } => self.in_scope(|this| {
                let conditions = this.conditions(conditions, Binder::Condition);
                let (target, body) = this.with_jump(JumpKind::Loop, label, |this| this.block(body, Tail::Discard));
                StmtKind::While { target, conditions, body }
            }),
            Syntax::Repeat { body, condition } => {
                let (target, body) = self.with_jump(JumpKind::Loop, label, |this| this.block(body, Tail::Discard));
                StmtKind::Repeat { target, body, condition: self.boolean(condition) }
            }
            Syntax::For(each) => self.in_scope(|this| this.for_loop(each, label, Tail::Discard)),
            Syntax::Do { body, catches, .. } if catches.is_empty() => {
                let (target, body) = self.with_jump(JumpKind::Block, None, |this| this.block(body, Tail::Discard));
                StmtKind::Do { target, body }
            }
            Syntax::Do { thrown, body, catches } => self.do_catch(thrown.as_ref(), body, catches),
            Syntax::Defer(body) => StmtKind::Defer(
                self.in_frame(Frame::new(FrameKind::Defer, Type::VOID), |this| this.block(body, Tail::Discard)).0,
            ),
            Syntax::Labeled { label, statement } => self.statement(statement, Some(label.name), tail),
            Syntax::Break(label) => self.jump(*label, false, span),
            Syntax::Continue(label) => self.jump(*label, true, span),
            Syntax::Fallthrough if self.frame.jumps.iter().any(|jump| jump.kind == JumpKind::Switch) => {
                StmtKind::Fallthrough
            }
            Syntax::Fallthrough => StmtKind::Expr(self.error(span, "'fallthrough' is only allowed in a 'switch'")),
            Syntax::Return(value) => self.return_statement(value.as_ref(), span),
            Syntax::Throw(error) => self.throw_statement(error, span),
            Syntax::Yield(value) => self.yield_statement(value),
            Syntax::Discard => StmtKind::Expr(self.discard_self(span)),
            Syntax::Decl(_) => StmtKind::Expr(self.error(span, "a declaration cannot have a label")),
        }
    }

    /// Whether this is the outermost scope of the top-level code, whose variables are globals.
    pub(super) fn is_top_level(&self) -> bool {
        self.func.kind == FuncKind::TopLevel && self.scopes.depth() == 1
    }

    fn expression_statement(&mut self, syntax: &ast::Expr, tail: Tail) -> StmtKind {
        if tail == Tail::Discard {
            let value = self.infer(syntax);
            self.check_discarded(&value);
            return StmtKind::Expr(self.unread(value));
        }
        self.frame.returns_value = true;
        let result = self.frame.result;
        let value = if tail == Tail::Produce { self.branch_value(syntax) } else { self.check_result(syntax, result) };
        if self.frame.kind != FrameKind::Closure {
            self.declared_values.insert(value.span);
        }
        match tail {
            _ if self.solver.shallow(value.ty) == Type::NEVER => StmtKind::Expr(value),
            Tail::Produce => StmtKind::Produce(value),
            _ => StmtKind::Return(Some(value)),
        }
    }

    /// Where no type is expected, the first branch decides it, and the others must agree.
    fn branch_value(&mut self, syntax: &ast::Expr) -> Expr {
        let (result, checkpoint) = (self.frame.result, self.checkpoint());
        let was_open = self.solver.is_unknown(result);
        let value = self.check_result(syntax, result);
        if was_open && !self.solver.is_unknown(result) {
            self.frame.deciding_branch = Some(syntax.span);
        } else if let Some(first) = self.frame.deciding_branch.filter(|_| self.has_failed_since(&checkpoint)) {
            self.roll_back(checkpoint);
            let own = self.infer(syntax).ty;
            if !self.is_poisoned(own) {
                let (a, b) = (self.solver.describe(result), self.solver.describe(own));
                let error = Diagnostic::error(first, format!("the branches have different types, '{a}' and '{b}'"));
                self.report(
                    error.with_note(syntax.span, "this is the other").with_hint("write the type that you want"),
                );
            }
        }
        value
    }

    /// A statement that only names a property which could be changed evaluates its base, but does not call its getter.
    fn unread(&mut self, value: Expr) -> Expr {
        let is_unread =
            matches!(&value.kind, ExprKind::Accessor(access) if access.indices.is_empty()) && self.is_mutable(&value);
        match value.kind {
            ExprKind::Accessor(access) if is_unread => match access.base {
                Some(base) => self.unread(base),
                None => Expr::new(ExprKind::Tuple(Vec::new()), Type::VOID, value.span),
            },
            _ => value,
        }
    }

    pub(super) fn check_discarded(&mut self, value: &Expr) {
        match &value.kind {
            ExprKind::Try(_, inner) => self.check_discarded(inner),
            _ if self.is_failable_super_init(value) && !self.func.is_failable() => {
                let diagnostic =
                    Diagnostic::error(value.span, "an initialiser that cannot fail cannot call one that can");
                self.report(diagnostic.with_hint("declare this one as 'init?', or force the call with '!'"));
            }
            ExprKind::Closure { .. } => {
                let diagnostic = Diagnostic::error(value.span, "this function is never called");
                self.report(diagnostic.with_hint("add '()' to call it, or write 'do { }' for a scope"));
            }
            ExprKind::SelfInit(made) if self.solver.optional_payload(made.ty).is_some() && !self.func.is_failable() => {
                let is_own_optional =
                    self.self_local.is_some_and(|this| self.solver.optional_payload(self.local(this).ty).is_some());
                if !is_own_optional {
                    self.error(value.span, "an initialiser that cannot fail cannot call one that can, except with '!'");
                }
            }
            _ => {}
        }
    }

    fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> StmtKind {
        let result = self.frame.result;
        let in_initializer = self.func.is_initializer() && self.frame.kind == FrameKind::Function;
        let problem = match (self.frame.kind, value) {
            (FrameKind::Defer, _) => "'return' cannot leave a 'defer' block",
            (FrameKind::Branches, _) => "'return' cannot leave an 'if' or 'switch' expression",
            (FrameKind::Function, _) if self.func.kind == FuncKind::TopLevel => {
                "'return' is only allowed in a function"
            }
            (_, Some(value)) if in_initializer && syntax::is_nil(value) && self.func.is_failable() => {
                return StmtKind::FailInit;
            }
            (_, Some(value)) if in_initializer && syntax::is_nil(value) => "only an 'init?' can return 'nil'",
            (_, Some(_)) if in_initializer => "an initialiser cannot return a value",
            (_, Some(value)) => {
                self.frame.returns_value = true;
                let check = if self.frame.kind == FrameKind::Closure { Self::check } else { Self::check_declared };
                return StmtKind::Return(Some(check(self, value, result)));
            }
            (_, None) if self.solver.unify(result, Type::VOID) => return StmtKind::Return(None),
            (_, None) => "this function must return a value",
        };
        StmtKind::Expr(self.error(span, problem))
    }

    fn yield_statement(&mut self, value: &ast::Expr) -> StmtKind {
        let (FuncKind::Accessor(var, kind), FrameKind::Function) = (self.func.kind, self.frame.kind) else {
            return StmtKind::Expr(self.error(value.span, "'yield' is only allowed in '_read' or '_modify' itself"));
        };
        let ty = self.solver.reduce(self.program.entity_signature(Entity::Var(var)).result);
        if kind == AccessorKind::Get {
            return StmtKind::Yield(self.check(value, ty));
        }
        let place = self.infer(value);
        if !self.solver.equate(place.ty, ty) {
            let (found, wanted) = (self.solver.describe(place.ty), self.solver.describe(ty));
            self.error(place.span, format!("this yields a '{found}', but the accessor is for a '{wanted}'"));
        } else if !self.func.in_prelude {
            self.require_mutable(&place, places::Change::Inout);
        }
        StmtKind::Yield(place)
    }

    pub(super) fn with_jump<T>(
        &mut self,
        kind: JumpKind,
        label: Option<Name>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (JumpTarget, T) {
        let target = JumpTarget(self.jump_targets);
        self.jump_targets += 1;
        self.frame.jumps.push(Jump { target, label, kind, is_continued: false });
        let result = check(self);
        self.frame.jumps.pop();
        (target, result)
    }

    /// One that is continued becomes `while true { do { ... }; break }`.
    fn labeled_do(&mut self, stmt: &ast::Stmt, label: Option<Name>, tail: Tail) -> StmtKind {
        let (target, (kind, is_continued)) = self.with_jump(JumpKind::Do, label, |this| {
            (this.statement(stmt, None, tail), this.frame.jumps.last().is_some_and(|jump| jump.is_continued))
        });
        if !is_continued {
            return StmtKind::Do { target, body: Block::of([kind], stmt.span) };
        }
        let always = Condition::Bool(Expr::new(ExprKind::Bool(true), self.program.bool_type(), stmt.span));
        StmtKind::While {
            target,
            conditions: vec![always],
            body: Block::of([kind, StmtKind::Break(target)], stmt.span),
        }
    }

    fn jump(&mut self, label: Option<ast::Ident>, is_continue: bool, span: Span) -> StmtKind {
        let found = self.frame.jumps.iter_mut().rfind(|jump| match label {
            Some(label) => jump.label == Some(label.name),
            None => jump.kind == JumpKind::Loop || jump.kind == JumpKind::Switch && !is_continue,
        });
        let problem = match (found, label) {
            (Some(jump), _) if !is_continue => return StmtKind::Break(jump.target),
            (Some(jump), _) if matches!(jump.kind, JumpKind::Loop | JumpKind::Do) => {
                jump.is_continued = true;
                return StmtKind::Continue(jump.target);
            }
            (None, Some(label)) => format!("no enclosing statement has the label '{}'", label.name),
            _ if is_continue => "'continue' is only allowed in a loop".to_owned(),
            _ => "'break' is only allowed in a loop or a 'switch'".to_owned(),
        };
        StmtKind::Expr(self.error(span, problem))
    }
}
