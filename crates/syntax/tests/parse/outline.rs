//! Prints the structure of a tree on one line, with parentheses around every operation.

use arclight_syntax::ast::*;

pub fn statements(statements: &[Stmt]) -> String {
    join(statements, "; ", statement)
}

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn statement(stmt: &Stmt) -> String {
    match &stmt.kind {
        StmtKind::Expr(value) => expr(value),
        StmtKind::Return(value) => format!("return[{}]", join(value.as_slice(), "", expr)),
        StmtKind::If(branch) => format!("if {} {{…}}", join(&branch.conditions, ", ", condition)),
        StmtKind::Labeled { label, .. } => format!("{}: …", label.name),
        _ => "…".into(),
    }
}

fn condition(condition: &Condition) -> String {
    match &condition.kind {
        ConditionKind::Expr(value) => expr(value),
        ConditionKind::Unwrap { pattern: bound, value, .. } => format!("{} = {}", pattern(bound), expr(value)),
        ConditionKind::Case { pattern: case, value } => format!("case {} = {}", pattern(case), expr(value)),
    }
}

fn expr(node: &Expr) -> String {
    match &node.kind {
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value, _) => format!("{value:?}"),
        ExprKind::Interpolation(parts) => join(parts, "~", |part| match part {
            StringPart::Text(text) => format!("{text:?}"),
            StringPart::Value(value) => expr(value),
            StringPart::Arguments(arguments, _) => format!("({} arguments)", arguments.len()),
        }),
        ExprKind::Name(used) => name(used),
        ExprKind::Type(written) => format!("type[{}]", ty(written)),
        ExprKind::Array(elements) => format!("[{}]", join(elements, ", ", expr)),
        ExprKind::Paren(inner) => expr(inner),
        ExprKind::Member { base, member } => format!("{}.{}", expr(base), name(member)),
        ExprKind::ImplicitMember(member) => format!(".{}", name(member)),
        ExprKind::TupleIndex { base, index } => format!("{}.#{index}", expr(base)),
        ExprKind::Call { callee, arguments } => format!("{}({})", expr(callee), join(arguments, ", ", argument)),
        ExprKind::Subscript { base, arguments } => format!("{}[{}]", expr(base), join(arguments, ", ", argument)),
        ExprKind::ForceUnwrap(value) => format!("{}!", expr(value)),
        ExprKind::BindOptional(value) => format!("{}?", expr(value)),
        ExprKind::OptionalChain(chain) => format!("chain[{}]", expr(chain)),
        ExprKind::Prefix { operator, operand } => format!("({}{})", operator.name, expr(operand)),
        ExprKind::Postfix { operator, operand } => format!("({}{})", expr(operand), operator.name),
        ExprKind::Binary { operator, left, right } => format!("({} {} {})", expr(left), operator.name, expr(right)),
        ExprKind::Assign { target, value } => format!("({} = {})", expr(target), expr(value)),
        ExprKind::Ternary { condition, then, otherwise } => {
            format!("({} ? {} : {})", expr(condition), expr(then), expr(otherwise))
        }
        ExprKind::Cast { kind, value, ty: target } => format!("({} {kind:?} {})", expr(value), ty(target)),
        ExprKind::Try { kind, value } => format!("{kind:?}[{}]", expr(value)),
        ExprKind::Consume(value) => format!("consume[{}]", expr(value)),
        ExprKind::KeyPath { path, .. } => format!("path[{}]", expr(path)),
        ExprKind::Closure(inner) => closure(inner),
        ExprKind::If(_) => "if…".into(),
        other => format!("{other:?}"),
    }
}

fn closure(closure: &Closure) -> String {
    let captures =
        join(&closure.captures, "", |c| format!("[{:?} {} = {}] ", c.ownership, c.name.name, expr(&c.value)));
    let params = match &closure.params {
        Some(params) => join(params, ", ", |param| param.name.name.to_string()),
        None => closure.anonymous_params.to_string(),
    };
    format!("{{{captures}|{params}| {}}}", statements(&closure.body.statements))
}

fn argument(argument: &Argument) -> String {
    labelled(argument.label, expr(&argument.value))
}

fn labelled(label: Option<Ident>, value: String) -> String {
    label.map_or_else(String::new, |label| format!("{}: ", label.name)) + &value
}

fn name(name: &NameRef) -> String {
    let labels = name.labels.as_ref().map_or_else(String::new, |labels| format!("{labels:?}"));
    format!("{}{}{labels}", name.ident.name, generics(&name.generic_arguments))
}

fn generics(arguments: &[TypeExpr]) -> String {
    if arguments.is_empty() { String::new() } else { format!("‹{}›", join(arguments, ", ", ty)) }
}

fn ty(node: &TypeExpr) -> String {
    match &node.kind {
        TypeKind::Named { name, arguments, .. } => format!("{}{}", name.name, generics(arguments)),
        TypeKind::Optional(wrapped) => format!("{}?", ty(wrapped)),
        TypeKind::Any(constraint) => format!("any {}", ty(constraint)),
        TypeKind::Composition(parts) => join(parts, " & ", ty),
        TypeKind::Function(function) => {
            format!("({}) -> {}", join(&function.params, ", ", |param| ty(&param.ty)), ty(&function.result))
        }
        other => format!("{other:?}"),
    }
}

fn pattern(node: &Pattern) -> String {
    let elements =
        |elements| format!("({})", join(elements, ", ", |e: &PatternElement| labelled(e.label, pattern(&e.pattern))));
    match &node.kind {
        PatternKind::Wildcard => "_".into(),
        PatternKind::Binding { name, mutability } => format!("{mutability:?} {}", name.name),
        PatternKind::Tuple(parts) => elements(parts),
        PatternKind::Case { ty: owner, name, payload } => {
            format!(
                "{}.{}{}",
                join(owner.as_slice(), "", ty),
                name.name,
                payload.as_deref().map_or_else(String::new, elements)
            )
        }
        PatternKind::Optional(inner) => format!("{}?", pattern(inner)),
        PatternKind::Is(target) => format!("is {}", ty(target)),
        PatternKind::As(inner, target) => format!("{} as {}", pattern(inner), ty(target)),
        PatternKind::Expr(value) => format!("value[{}]", expr(value)),
    }
}
