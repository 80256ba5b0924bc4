//! Patterns.

use super::{Expr, Ident, TypeExpr};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// `let` and `var` are pushed down to the names they bind, and parentheses around one unlabelled
/// pattern leave no node.
#[derive(Clone, Debug)]
pub enum PatternKind {
    /// `_`
    Wildcard,
    /// A new variable.
    Binding { name: Ident, mutability: Mutability },
    /// `(a, label: b)`
    Tuple(Vec<PatternElement>),
    /// `.name`, `.name(payload)` or `Type.name(payload)`. It may turn out to name a static member,
    /// to be compared with `~=`. A bare `Type.name` arrives as [`PatternKind::Expr`].
    Case { ty: Option<TypeExpr>, name: Ident, payload: Option<Vec<PatternElement>> },
    /// `pattern?`
    Optional(Box<Pattern>),
    /// `is Type`
    Is(TypeExpr),
    /// `pattern as Type`
    As(Box<Pattern>, TypeExpr),
    /// A value to compare with `~=`; also `nil`, `true` and `false`.
    Expr(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct PatternElement {
    pub label: Option<Ident>,
    pub pattern: Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mutability {
    Let,
    Var,
}
