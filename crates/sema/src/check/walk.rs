//! Questions about a closure's syntax that must be answered before its body is checked.

use arclight_syntax::Name;
use arclight_syntax::ast::{self, ExprKind, PatternKind, StmtKind};

#[derive(Clone, Copy)]
enum Node<'a> {
    Stmt(&'a ast::Stmt),
    Expr(&'a ast::Expr),
    Pattern(&'a ast::Pattern),
}

/// What a search does at one node.
enum Verdict {
    Found,
    Skip,
    Descend,
}

/// Whether an error can leave the block, which makes a closure's type a throwing one.
pub(super) fn can_throw(block: &ast::Block) -> bool {
    let takes_all = |item: &ast::CaseItem| {
        item.guard.is_none() && matches!(item.pattern.kind, PatternKind::Wildcard | PatternKind::Binding { .. })
    };
    find(block, &|node| match node {
        Node::Expr(ast::Expr { kind: ExprKind::Try { kind: ast::TryKind::Propagate, .. }, .. }) => Verdict::Found,
        Node::Expr(ast::Expr { kind: ExprKind::Try { .. } | ExprKind::Closure(_), .. }) => Verdict::Skip,
        Node::Stmt(stmt) => match &stmt.kind {
            StmtKind::Throw(_) => Verdict::Found,
            StmtKind::For(each) if each.has_try => Verdict::Found,
            StmtKind::Decl(decl) if decl.modifiers.is_async => Verdict::Skip,
            StmtKind::Decl(decl) if !matches!(decl.kind, ast::DeclKind::Var(_)) => Verdict::Skip,
            StmtKind::Do { catches, .. } if catches.iter().flat_map(|catch| &catch.items).any(takes_all) => {
                if catches.iter().any(|catch| can_throw(&catch.body)) { Verdict::Found } else { Verdict::Skip }
            }
            _ => Verdict::Descend,
        },
        _ => Verdict::Descend,
    })
}

/// Whether the name occurs in an expression of the block, whatever it means there.
pub(super) fn mentions(block: &ast::Block, name: Name) -> bool {
    find(block, &|node| match node {
        Node::Expr(ast::Expr { kind: ExprKind::Name(found), .. }) if found.ident.name == name => Verdict::Found,
        _ => Verdict::Descend,
    })
}

/// Whether the block has a `return` of its own, outside its closures and nested functions.
pub(super) fn has_return(block: &ast::Block) -> bool {
    find(block, &|node| match node {
        Node::Stmt(ast::Stmt { kind: StmtKind::Return(_), .. }) => Verdict::Found,
        Node::Stmt(ast::Stmt { kind: StmtKind::Decl(_), .. }) | Node::Expr(_) | Node::Pattern(_) => Verdict::Skip,
        Node::Stmt(_) => Verdict::Descend,
    })
}

fn find(block: &ast::Block, judge: &dyn Fn(Node) -> Verdict) -> bool {
    let mut pending = Pending(Vec::new());
    pending.block(block);
    while let Some(node) = pending.0.pop() {
        match (judge(node), node) {
            (Verdict::Found, _) => return true,
            (Verdict::Skip, _) => {}
            (Verdict::Descend, Node::Stmt(stmt)) => pending.parts_of_stmt(stmt),
            (Verdict::Descend, Node::Expr(expr)) => pending.parts_of_expr(expr),
            (Verdict::Descend, Node::Pattern(pattern)) => pending.parts_of_pattern(pattern),
        }
    }
    false
}

/// The nodes that are still to be looked at.
struct Pending<'a>(Vec<Node<'a>>);

impl<'a> Pending<'a> {
    fn block(&mut self, block: &'a ast::Block) {
        self.0.extend(block.statements.iter().map(Node::Stmt));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a ast::Expr>) {
        self.0.extend(exprs.into_iter().map(Node::Expr));
    }

    fn conditional(&mut self, conditions: &'a [ast::Condition], body: &'a ast::Block) {
        for condition in conditions {
            match &condition.kind {
                ast::ConditionKind::Expr(value) | ast::ConditionKind::Unwrap { value, .. } => self.exprs([value]),
                ast::ConditionKind::Case { pattern, value } => {
                    self.0.extend([Node::Pattern(pattern), Node::Expr(value)])
                }
            }
        }
        self.block(body);
    }

    fn branch(&mut self, branch: &'a ast::If) {
        self.conditional(&branch.conditions, &branch.then);
        branch.otherwise.iter().for_each(|block| self.block(block));
    }

    fn arm(&mut self, items: &'a [ast::CaseItem], body: &'a ast::Block) {
        self.0.extend(items.iter().map(|item| Node::Pattern(&item.pattern)));
        self.exprs(items.iter().flat_map(|item| &item.guard));
        self.block(body);
    }

    fn switch(&mut self, switch: &'a ast::Switch) {
        self.exprs([&switch.subject]);
        switch.cases.iter().for_each(|case| self.arm(&case.items, &case.body));
    }

    fn parts_of_stmt(&mut self, stmt: &'a ast::Stmt) {
        match &stmt.kind {
            StmtKind::Decl(decl) => match &decl.kind {
                ast::DeclKind::Var(var) => {
                    self.exprs(var.bindings.iter().flat_map(|binding| &binding.value));
                    let accessors = var.bindings.iter().flat_map(|binding| &binding.accessors);
                    accessors.flat_map(|accessor| &accessor.body).for_each(|body| self.block(body.block()));
                }
                ast::DeclKind::Func(func) => func.body.iter().for_each(|body| self.block(body.block())),
                _ => {}
            },
            StmtKind::Expr(value) | StmtKind::Throw(value) | StmtKind::Yield(value) => self.exprs([value]),
            StmtKind::Return(value) => self.exprs(value),
            StmtKind::If(branch) => self.branch(branch),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Guard { conditions, otherwise: body } | StmtKind::While { conditions, body } => {
                self.conditional(conditions, body)
            }
            StmtKind::Repeat { body, condition } => {
                self.block(body);
                self.exprs([&**condition]);
            }
            StmtKind::For(each) => {
                self.0.push(Node::Pattern(&each.pattern));
                self.exprs(each.filter.iter().chain([&each.sequence]));
                self.block(&each.body);
            }
            StmtKind::Do { body, catches, .. } => {
                self.block(body);
                catches.iter().for_each(|catch| self.arm(&catch.items, &catch.body));
            }
            StmtKind::Defer(body) => self.block(body),
            StmtKind::Labeled { statement, .. } => self.0.push(Node::Stmt(statement)),
            StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Fallthrough | StmtKind::Discard => {}
        }
    }

    fn parts_of_pattern(&mut self, pattern: &'a ast::Pattern) {
        match &pattern.kind {
            PatternKind::Tuple(parts) | PatternKind::Case { payload: Some(parts), .. } => {
                self.0.extend(parts.iter().map(|part| Node::Pattern(&part.pattern)))
            }
            PatternKind::Optional(inner) | PatternKind::As(inner, _) => self.0.push(Node::Pattern(inner)),
            PatternKind::Expr(value) => self.exprs([&**value]),
            PatternKind::Wildcard | PatternKind::Binding { .. } | PatternKind::Case { .. } | PatternKind::Is(_) => {}
        }
    }

    fn parts_of_expr(&mut self, expr: &'a ast::Expr) {
        use ExprKind::*;
        let values = |arguments: &'a [ast::Argument]| arguments.iter().map(|argument| &argument.value);
        match &expr.kind {
            Interpolation(parts) => parts.iter().for_each(|part| match part {
                ast::StringPart::Text(_) => {}
                ast::StringPart::Value(value) => self.exprs([value]),
                ast::StringPart::Arguments(arguments, _) => self.exprs(values(arguments)),
            }),
            Array(elements) => self.exprs(elements),
            Dictionary(entries) => self.exprs(entries.iter().flat_map(|(key, value)| [key, value])),
            Tuple(elements) => self.exprs(values(elements)),
            Call { callee: base, arguments } | Subscript { base, arguments } => {
                self.exprs(values(arguments).chain([&**base]))
            }
            Paren(inner)
            | ForceUnwrap(inner)
            | BindOptional(inner)
            | OptionalChain(inner)
            | Inout(inner)
            | Consume(inner)
            | Copy(inner)
            | Member { base: inner, .. }
            | TupleIndex { base: inner, .. }
            | Prefix { operand: inner, .. }
            | Postfix { operand: inner, .. }
            | Cast { value: inner, .. }
            | Try { value: inner, .. }
            | KeyPath { path: inner, .. } => self.exprs([&**inner]),
            Binary { left, right, .. } | Assign { target: left, value: right } => self.exprs([&**left, right]),
            Ternary { condition, then, otherwise } => self.exprs([&**condition, then, otherwise]),
            Closure(closure) => {
                self.exprs(closure.captures.iter().map(|capture| &capture.value));
                self.block(&closure.body);
            }
            If(branch) => self.branch(branch),
            Switch(switch) => self.switch(switch),
            Int(_) | Float(..) | Bool(_) | Nil | String(_) | Magic(_) | Name(_) | SelfValue | Super | Discard
            | Type(_) | ImplicitMember(_) | Error => {}
        }
    }
}
