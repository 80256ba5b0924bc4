//! Result builders: a body whose statements are combined into one value by the static methods of a type.
//!
//! Each expression gets a constant of its own, and is typed by itself. The branches of an `if` or `switch` are typed
//! together, since each is wrapped in a type that names them all.

use super::generate::{Term, TermKind};
use super::patterns::Binder;
use super::statements::Tail;
use super::*;

impl Checker<'_> {
    pub(super) fn builder_type(&mut self, builder: declare::BuilderUse, substitution: &Substitution) -> Type {
        let ast::Attribute { name, generic_arguments, .. } = builder.attribute;
        let mut hole = |_| self.solver.fresh();
        let spelled = TypeResolver::new(self.program, builder.context).with_holes(&mut hole).named(
            None,
            *name,
            generic_arguments,
        );
        self.solver.substitute(spelled, substitution)
    }

    /// The written body of a function, which a builder may transform.
    pub(super) fn function_body(&mut self, id: FuncId, body: &ast::Block) -> Block {
        let builder = self.program.body_builder(id).map(|builder| self.builder_type(builder, &Substitution::default()));
        self.with_declared_error(id, |this| match builder {
            Some(builder) => this.built_body(builder, body),
            None => this.body_block(body),
        })
    }

    /// A body with a `return` is an ordinary one.
    pub(super) fn built_body(&mut self, builder: Type, body: &ast::Block) -> Block {
        if walk::has_return(body) {
            return self.body_block(body);
        }
        (self.frame.builder, self.frame.returns_value) = (Some(builder), true);
        let result = self.frame.result;
        self.in_scope(|this| {
            let (mut stmts, parts) = this.built_parts(body);
            let outer = this.program.tuple_of(&[builder, result]);
            let (value, _) = this.solve_with(outer, body.span, |this| {
                let mut value = this.combined(parts, body.span);
                if this.builder_has("buildFinalResult") {
                    value = this.build("buildFinalResult", vec![(None, value)], body.span);
                }
                this.coerced(value, result)
            });
            stmts.push(Stmt { kind: StmtKind::Return(Some(value)), span: body.span });
            Block { stmts, span: body.span }
        })
    }

    /// A block inside the body. It ends by producing its value.
    pub(super) fn built_block(&mut self, block: &ast::Block) -> Block {
        self.in_scope(|this| {
            let (mut stmts, parts) = this.built_parts(block);
            let value = this.solve_built(block.span, |this| this.combined(parts, block.span));
            stmts.push(Stmt { kind: StmtKind::Produce(value), span: block.span });
            Block { stmts, span: block.span }
        })
    }

    /// The block's statements, and the constants that hold their values.
    fn built_parts(&mut self, block: &ast::Block) -> (Vec<Stmt>, Vec<Expr>) {
        self.hoist_declarations(block);
        let (mut stmts, mut parts, mut postponed) = (Vec::new(), Vec::new(), Vec::new());
        for stmt in &block.statements {
            let span = stmt.span;
            let value = match &stmt.kind {
                ast::StmtKind::Decl(decl) => {
                    self.declaration(decl, &mut stmts, &mut postponed);
                    continue;
                }
                ast::StmtKind::Throw(_) => {
                    stmts.push(Stmt { kind: self.statement(stmt, None, Tail::Discard), span });
                    continue;
                }
                _ => self.built_statement(stmt),
            };
            let part = self.temporary(value.ty, span);
            parts.push(self.read_local(part, span));
            stmts.push(Stmt {
                kind: StmtKind::Let(Pattern { kind: PatternKind::Bind(part), ty: value.ty, span }, value),
                span,
            });
        }
        postponed.into_iter().for_each(|id| self.nested_function(id));
        (stmts, parts)
    }

    fn built_statement(&mut self, stmt: &ast::Stmt) -> Expr {
        let span = stmt.span;
        let (mut kind, is_optional) = match &stmt.kind {
            ast::StmtKind::Expr(value) => {
                return self.solve_built(span, |this| {
                    let value = this.term(value);
                    if this.builder_has("buildExpression") {
                        this.build("buildExpression", vec![(None, value)], span)
                    } else {
                        value
                    }
                });
            }
            ast::StmtKind::For(each) => return self.built_loop(each, span),
            ast::StmtKind::If(branch) => self.built_if(branch, span),
            ast::StmtKind::Switch(switch) => (self.switch(switch, None, Tail::Build), false),
            ast::StmtKind::Do { body, catches, .. } if catches.is_empty() => {
                let (target, body) = self.with_jump(JumpKind::Block, None, |this| this.built_block(body));
                (StmtKind::Do { target, body }, false)
            }
            _ => return self.error(span, "this kind of statement cannot be used with a result builder"),
        };
        let ty = self.join_branches(produced(&mut kind), is_optional, span);
        Expr::new(ExprKind::Statement(Box::new(Stmt { kind, span })), ty, span)
    }

    /// Also says whether the last `else` is missing. It gets one that produces a stand-in.
    fn built_if(&mut self, branch: &ast::If, span: Span) -> (StmtKind, bool) {
        let (conditions, then) = self
            .in_scope(|this| (this.conditions(&branch.conditions, Binder::Condition), this.built_block(&branch.then)));
        let (otherwise, is_optional) = match branch.otherwise.as_ref().map(|block| (block, block.statements.as_slice()))
        {
            None => (Block::of([StmtKind::Produce(Expr::error(span))], span), true),
            Some((block, [ast::Stmt { kind: ast::StmtKind::If(next), span }])) if span.start == block.span.start => {
                let (kind, is_optional) = self.built_if(next, *span);
                (Block::of([kind], *span), is_optional)
            }
            Some((block, _)) => (self.built_block(block), false),
        };
        (StmtKind::If { conditions, then, otherwise: Some(otherwise) }, is_optional)
    }

    /// Wraps each branch's value by `buildEither` and `buildOptional`, and returns the type that they then share.
    fn join_branches(&mut self, mut values: Vec<&mut Expr>, is_optional: bool, span: Span) -> Type {
        let count = values.len() - usize::from(is_optional);
        let joined = self.solve_built(span, |this| {
            let (shared, either) = (this.solver.fresh(), this.solver.fresh());
            let mut branch = |(index, value): (usize, &mut &mut Expr)| {
                let mut term = match index < count {
                    true => this.done(value.take()),
                    false => this.term(&ast::Expr { kind: ast::ExprKind::Nil, span }),
                };
                for side in sides(index, if index < count { count } else { 1 }).into_iter().rev() {
                    term = this.build("buildEither", vec![(Some(side), term)], span);
                }
                if is_optional {
                    let payload = if index < count { this.coerced(term, either) } else { term };
                    let optional = this.coerced(payload, this.program.optional_of(either));
                    let method = if this.builder_has("buildIf") { "buildIf" } else { "buildOptional" };
                    term = this.build(method, vec![(None, optional)], span);
                }
                this.coerced(term, shared)
            };
            let branches = values.iter_mut().enumerate().map(&mut branch).collect();
            Term { kind: TermKind::Tuple(branches), ty: shared, span }
        });
        if let ExprKind::Tuple(wrapped) = joined.kind {
            values.into_iter().zip(wrapped).for_each(|(value, wrapped)| *value = wrapped);
        }
        joined.ty
    }

    /// `var all = []; for ... { all.append(value) }; buildArray(all)`
    fn built_loop(&mut self, each: &ast::For, span: Span) -> Expr {
        let mut kind = self.in_scope(|this| this.for_loop(each, None, Tail::Build));
        let StmtKind::For(each) = &mut kind else { return Expr::error(span) };
        let Some(Stmt { kind: StmtKind::Produce(value), .. }) = each.body.stmts.pop() else { return Expr::error(span) };
        let ty = self.program.known_type(Known::Array, &[value.ty]);
        let all = self.temporary(ty, span);
        self.local_mut(all).is_mutable = true;
        let append = self.solve(span, |this| {
            let (all, value) = (this.done(this.read_local(all, span)), this.done(value));
            this.method_term(all, "append", vec![(None, value)], span)
        });
        each.body.stmts.push(Stmt { kind: StmtKind::Expr(append), span });
        let value = self.solve_built(span, |this| {
            let all = this.done(this.read_local(all, span));
            this.build("buildArray", vec![(None, all)], span)
        });
        let start = StmtKind::Let(
            Pattern { kind: PatternKind::Bind(all), ty, span },
            Expr::new(ExprKind::Array(Vec::new()), ty, span),
        );
        let (ty, target) = (value.ty, self.with_jump(JumpKind::Block, None, |_| ()).0);
        let kind = StmtKind::Do { target, body: Block::of([start, kind, StmtKind::Produce(value)], span) };
        Expr::new(ExprKind::Statement(Box::new(Stmt { kind, span })), ty, span)
    }

    /// The values of a block's statements as one.
    fn combined(&mut self, parts: Vec<Expr>, span: Span) -> Term {
        let mut parts: Vec<_> = parts.into_iter().map(|part| (None, self.done(part))).collect();
        if parts.is_empty() || !self.builder_has("buildPartialBlock") {
            return self.build("buildBlock", parts, span);
        }
        let first = vec![(Some("first"), parts.remove(0).1)];
        let first = self.build("buildPartialBlock", first, span);
        parts.into_iter().fold(first, |so_far, (_, next)| {
            self.build("buildPartialBlock", vec![(Some("accumulated"), so_far), (Some("next"), next)], span)
        })
    }

    fn builder(&self) -> Type {
        self.frame.builder.unwrap_or(Type::ERROR)
    }

    fn builder_has(&mut self, method: &str) -> bool {
        !self.solver.lookup(self.builder(), Name::new(method)).is_empty()
    }

    fn build(&mut self, method: &str, args: Vec<(Option<&str>, Term)>, span: Span) -> Term {
        let builder = self.done(self.metatype(self.builder(), span));
        self.method_term(builder, method, args, span)
    }

    /// The first use of a generic builder decides its generic arguments.
    fn solve_built(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> Term) -> Expr {
        self.solve_with(self.builder(), span, generate).0
    }
}

/// The value that each branch of a built statement produces, in order.
fn produced(kind: &mut StmtKind) -> Vec<&mut Expr> {
    let blocks: Vec<_> = match kind {
        StmtKind::Produce(value) => return vec![value],
        StmtKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
        StmtKind::Switch { arms, .. } => arms.iter_mut().map(|arm| &mut arm.body).collect(),
        StmtKind::Do { body, .. } => vec![body],
        _ => Vec::new(),
    };
    blocks.into_iter().filter_map(|block| block.stmts.last_mut()).flat_map(|last| produced(&mut last.kind)).collect()
}

/// The way to branch `index` of `count` in a balanced tree of `buildEither` calls, from its root.
fn sides(mut index: usize, mut count: usize) -> Vec<&'static str> {
    let mut sides = Vec::new();
    while count > 1 {
        let left = count.next_power_of_two() / 2;
        sides.push(if index < left { "first" } else { "second" });
        (index, count) = if index < left { (index, left) } else { (index - left, count - left) };
    }
    sides
}
