//! Builds the syntax that sugar stands for, and answers questions about the shape of syntax.

use arclight_syntax::{Name, Span, ast};

pub(super) fn ident(name: &str, span: Span) -> ast::Ident {
    ast::Ident { name: Name::new(name), span }
}

pub(super) fn name(ident: ast::Ident) -> ast::Expr {
    ast::Expr { kind: ast::ExprKind::Name(ident.into()), span: ident.span }
}

pub(super) fn member(base: ast::Expr, member: ast::Ident) -> ast::Expr {
    ast::Expr { kind: ast::ExprKind::Member { base: Box::new(base), member: member.into() }, span: member.span }
}

/// `Outer(wrappedValue: Inner(wrappedValue: value, arguments), arguments)`, for one wrapper or more.
pub(super) fn wrapper_call(attributes: &[&ast::Attribute], value: Option<ast::Expr>) -> ast::Expr {
    let (attribute, inner) = attributes.split_first().expect("a wrapped variable has a wrapper");
    let value = if inner.is_empty() || value.is_none() { value } else { Some(wrapper_call(inner, value)) };
    let span = attribute.span;
    let callee =
        ast::NameRef { ident: attribute.name, generic_arguments: attribute.generic_arguments.clone(), labels: None };
    let wrapped =
        value.map(|value| ast::Argument { label: Some(ident("wrappedValue", span)), value, is_trailing: false });
    let arguments = wrapped.into_iter().chain(attribute.arguments.iter().flatten().cloned()).collect();
    let callee = Box::new(ast::Expr { kind: ast::ExprKind::Name(callee), span });
    ast::Expr { kind: ast::ExprKind::Call { callee, arguments }, span }
}

/// `{ body }`, where `body` uses `$0` and its kin up to `arity`.
pub(super) fn closure(arity: u32, body: ast::Expr) -> ast::Closure {
    let span = body.span;
    let body = ast::Block { statements: vec![ast::Stmt { kind: ast::StmtKind::Expr(body), span }], span };
    ast::Closure { captures: Vec::new(), params: None, anonymous_params: arity, throws: false, result: None, body }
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

/// Whether the expression has the form `optional ?? 0`.
pub(super) fn falls_back_on_integer(expr: &ast::Expr) -> bool {
    matches!(&without_parentheses(expr).kind, ast::ExprKind::Binary { operator, right, .. }
        if operator.name == "??" && matches!(right.kind, ast::ExprKind::Int(_)))
}

pub(super) fn is_operator(name: Name) -> bool {
    name.starts_with(|c: char| "/=-+!*%<>&|^~?.".contains(c) || ('\u{2190}'..='\u{2bff}').contains(&c))
}

/// Whether a chain of members and calls starts with `.name`.
pub(super) fn starts_with_dot(expr: &ast::Expr) -> bool {
    leading_dot(expr).is_some()
}

pub(super) fn leading_dot(expr: &ast::Expr) -> Option<ast::Ident> {
    use ast::ExprKind::*;
    match &expr.kind {
        ImplicitMember(name) => Some(name.ident),
        Member { base, .. } | Subscript { base, .. } | Call { callee: base, .. } => leading_dot(base),
        ForceUnwrap(inner) | BindOptional(inner) | OptionalChain(inner) => leading_dot(inner),
        _ => None,
    }
}

/// Whether the expression can only be typed once its expected type is known.
pub(super) fn needs_context(expr: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    match &expr.kind {
        Closure(_) | KeyPath { .. } => true,
        Name(name) => is_operator(name.ident.name),
        Paren(inner) | Try { value: inner, .. } | Prefix { operand: inner, .. } => needs_context(inner),
        Array(elements) => elements.iter().any(needs_context),
        Dictionary(entries) => entries.iter().any(|(key, value)| needs_context(key) || needs_context(value)),
        Tuple(elements) => elements.iter().any(|element| needs_context(&element.value)),
        Ternary { then, otherwise, .. } => needs_context(then) || needs_context(otherwise),
        Binary { operator, left, .. } if matches!(operator.name.as_str(), "+" | "-") && starts_with_dot(left) => true,
        Binary { left, right, .. } => needs_context(right) && needs_context(left),
        _ => starts_with_dot(expr),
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
