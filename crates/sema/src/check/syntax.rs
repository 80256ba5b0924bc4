//! Builds the syntax that sugar stands for, and answers questions about the shape of syntax.

use arclight_syntax::{Name, Span, ast};

pub(super) fn ident(name: &str, span: Span) -> ast::Ident {
    ast::Ident { name: Name::new(name), span }
}

pub(super) fn member(base: ast::Expr, member: ast::Ident) -> ast::Expr {
    ast::Expr { kind: ast::ExprKind::Member { base: Box::new(base), member: member.into() }, span: member.span }
}

pub(super) fn without_parentheses(expr: &ast::Expr) -> &ast::Expr {
    match &expr.kind {
        ast::ExprKind::Paren(inner) => without_parentheses(inner),
        _ => expr,
    }
}

pub(super) fn is_nil(expr: &ast::Expr) -> bool {
    matches!(without_parentheses(expr).kind, ast::ExprKind::Nil)
}

pub(super) fn is_operator(name: Name) -> bool {
    name.starts_with(|c: char| "/=-+!*%<>&|^~?.".contains(c) || ('\u{2190}'..='\u{2bff}').contains(&c))
}

/// Whether a chain of members and calls starts with `.name`.
pub(super) fn starts_with_dot(expr: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    match &expr.kind {
        ImplicitMember(_) => true,
        Member { base, .. } | TupleIndex { base, .. } | Subscript { base, .. } | Call { callee: base, .. } => {
            starts_with_dot(base)
        }
        ForceUnwrap(inner) | BindOptional(inner) | OptionalChain(inner) => starts_with_dot(inner),
        _ => false,
    }
}

/// Whether the expression may be a call of a function that never returns.
pub(super) fn is_call(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Paren(inner) | ast::ExprKind::Try { value: inner, .. } => is_call(inner),
        kind => matches!(kind, ast::ExprKind::Call { .. }) && !starts_with_dot(expr),
    }
}

/// Whether it is `Self`, or an optional of that.
pub(super) fn is_self_type(ty: &ast::TypeKind) -> bool {
    match ty {
        ast::TypeKind::Optional(inner) | ast::TypeKind::ImplicitlyUnwrapped(inner) => is_self_type(&inner.kind),
        _ => matches!(ty, ast::TypeKind::Named { base: None, name, .. } if name.name == "Self"),
    }
}

/// Whether a block is one expression, or one `if` or `switch` whose branches all are.
pub(super) fn is_value(block: &ast::Block) -> bool {
    let is_branch = |block: &ast::Block| {
        is_value(block) || matches!(block.statements.last(), Some(ast::Stmt { kind: ast::StmtKind::Throw(_), .. }))
    };
    match block.statements.as_slice() {
        [only] => match &only.kind {
            ast::StmtKind::Expr(_) => true,
            ast::StmtKind::If(branch) => is_branch(&branch.then) && branch.otherwise.as_ref().is_some_and(is_branch),
            ast::StmtKind::Switch(switch) => switch.cases.iter().all(|case| is_branch(&case.body)),
            _ => false,
        },
        _ => false,
    }
}

/// Whether a callee is `type` or `Swift.type`, which look like functions but are part of the language.
pub(super) fn is_type_function(callee: &ast::Expr) -> bool {
    let is_named = |expr: &ast::Expr, text| matches!(&expr.kind, ast::ExprKind::Name(name) if name.ident.name == text);
    match &callee.kind {
        ast::ExprKind::Member { base, member } => member.ident.name == "type" && is_named(base, "Swift"),
        _ => is_named(callee, "type"),
    }
}
