//! Tuple patterns in the declarations of properties and lazy globals.

use arclight_syntax::ast;
use itertools::Itertools;

use super::*;

/// Gives each name in a tuple pattern a binding of its own: `var (a, b) = (0, 1)` declares what `var a = 0, b = 1` does.
///
/// Variables that are initialised on first use, if `are_lazy`, are all initialised together. So unless their values are
/// literals, constants take their parts from one hidden tuple.
pub(super) fn split_tuple_bindings(decl: &mut ast::Decl, are_lazy: bool) {
    let ast::DeclKind::Var(var) = &mut decl.kind else { return };
    for binding in std::mem::take(&mut var.bindings) {
        match &binding.value {
            Some(value)
                if are_lazy && matches!(binding.pattern.kind, ast::PatternKind::Tuple(_)) && !is_literal(value) =>
            {
                // The hidden tuple would keep a variable's first value alive.
                let is_constant = var.mutability == ast::Mutability::Let;
                var.bindings.extend(if is_constant { through_hidden_tuple(binding) } else { vec![binding] });
            }
            _ => var.bindings.extend(split_tuple_binding(binding)),
        }
    }
}

fn is_literal(value: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    match &value.kind {
        Tuple(parts) => parts.iter().all(|part| is_literal(&part.value)),
        Array(parts) => parts.iter().all(is_literal),
        kind => matches!(kind, Int(_) | Float(..) | Bool(_) | Nil | String(_)),
    }
}

fn through_hidden_tuple(binding: ast::VarBinding) -> Vec<ast::VarBinding> {
    fn parts(pattern: &ast::Pattern, value: ast::Expr) -> Vec<ast::VarBinding> {
        let (ast::PatternKind::Tuple(elements), span) = (&pattern.kind, pattern.span) else {
            let (pattern, span) = (pattern.clone(), pattern.span);
            return vec![ast::VarBinding { pattern, ty: None, value: Some(value), accessors: Vec::new(), span }];
        };
        let part = |index| ast::Expr { kind: ast::ExprKind::TupleIndex { base: Box::new(value.clone()), index }, span };
        (0..).zip(elements).flat_map(|(index, element)| parts(&element.pattern, part(index))).collect()
    }
    let span = binding.pattern.span;
    let name = ast::Ident {
        name: Name::new(&format!("$tuple({})", bound_names(&binding.pattern).iter().map(|it| it.name).join(", "))),
        span,
    };
    let mut bindings = parts(&binding.pattern, ast::Expr { kind: ast::ExprKind::Name(name.into()), span });
    let pattern = ast::Pattern { kind: ast::PatternKind::Binding { name, mutability: ast::Mutability::Let }, span };
    bindings.push(ast::VarBinding { pattern, ..binding });
    bindings
}

fn split_tuple_binding(binding: ast::VarBinding) -> Vec<ast::VarBinding> {
    let ast::PatternKind::Tuple(parts) = &binding.pattern.kind else { return vec![binding] };
    let values = match binding.value.as_ref().map(|value| &value.kind) {
        Some(ast::ExprKind::Tuple(values)) if values.len() == parts.len() => values.as_slice(),
        Some(_) => return vec![binding],
        None => &[],
    };
    let types = match binding.ty.as_ref().map(|ty| &ty.kind) {
        Some(ast::TypeKind::Tuple(types)) if types.len() == parts.len() => types.as_slice(),
        Some(_) => return vec![binding],
        None => &[],
    };
    let part = |(index, part): (usize, &ast::PatternElement)| ast::VarBinding {
        pattern: part.pattern.clone(),
        ty: types.get(index).map(|element| element.ty.clone()),
        value: values.get(index).map(|element| element.value.clone()),
        accessors: Vec::new(),
        span: binding.span,
    };
    parts.iter().enumerate().map(part).flat_map(split_tuple_binding).collect()
}
