//! Statements.

use super::{Decl, Expr, Ident, Pattern, TypeExpr};
use crate::Span;

/// `{ statements }`; for a switch case, the statements after its colon.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Decl(Box<Decl>),
    Expr(Expr),
    /// An `if` that starts a statement, even where it gives a body's implicit result.
    If(Box<If>),
    /// A `switch` that starts a statement, even where it gives a body's implicit result.
    Switch(Box<Switch>),
    Guard {
        conditions: Vec<Condition>,
        otherwise: Block,
    },
    While {
        conditions: Vec<Condition>,
        body: Block,
    },
    Repeat {
        body: Block,
        condition: Box<Expr>,
    },
    For(Box<For>),
    Do {
        /// The `E` of `do throws(E)`.
        thrown: Option<TypeExpr>,
        body: Block,
        catches: Vec<Catch>,
    },
    Defer(Block),
    /// `label: statement`, on a loop, `if`, `switch` or `do`.
    Labeled {
        label: Ident,
        statement: Box<Stmt>,
    },
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Fallthrough,
    Return(Option<Expr>),
    Throw(Expr),
    /// `discard self`
    Discard,
    /// `yield &place` in a `_modify` accessor, without its `&`, or `yield value` in a `_read` one.
    Yield(Expr),
}

#[derive(Clone, Debug)]
pub struct If {
    pub conditions: Vec<Condition>,
    pub then: Block,
    /// `else if` is a block whose one statement is that `if`.
    pub otherwise: Option<Block>,
}

/// One comma-separated clause of an `if`, `guard` or `while`.
#[derive(Clone, Debug)]
pub struct Condition {
    pub kind: ConditionKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ConditionKind {
    /// A Boolean. `#available(…)` arrives as `true`, and `#unavailable(…)` as `false`.
    Expr(Expr),
    /// `let pattern: Type = value`, which unwraps an optional. `let x` arrives as `let x = x`, and
    /// `let self` as a binding named `self` with the value [`super::ExprKind::SelfValue`].
    Unwrap { pattern: Pattern, ty: Option<TypeExpr>, value: Expr },
    /// `case pattern = value`
    Case { pattern: Pattern, value: Expr },
}

/// `for pattern: Type in sequence where filter { body }`
#[derive(Clone, Debug)]
pub struct For {
    /// `for try await`
    pub has_try: bool,
    /// `for await`
    pub is_async: bool,
    /// `for case`: elements that do not match are skipped.
    pub is_case: bool,
    pub pattern: Pattern,
    pub ty: Option<TypeExpr>,
    pub sequence: Expr,
    pub filter: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub subject: Expr,
    pub cases: Vec<SwitchCase>,
}

#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// `default` is one wildcard.
    pub items: Vec<CaseItem>,
    pub body: Block,
    /// From the keyword to the colon.
    pub span: Span,
}

/// `pattern where guard`
#[derive(Clone, Debug)]
pub struct CaseItem {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Catch {
    /// A `catch` with no pattern is one binding, `let error`.
    pub items: Vec<CaseItem>,
    pub body: Block,
    /// From the keyword to the last pattern.
    pub span: Span,
}
