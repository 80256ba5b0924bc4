//! Expressions.

use super::{Block, Ident, If, Ownership, ParamType, Switch, TypeExpr};
use crate::{Name, Span};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A minus sign directly before a number is part of the literal.
    Int(i128),
    /// The number rounded to a `Double`, and to a `Float`, which is not always the same as rounding twice.
    Float(f64, f32),
    Bool(bool),
    Nil,
    String(String),
    /// A string literal with at least one `\(…)`.
    Interpolation(Vec<StringPart>),
    /// `#function` and its kin.
    Magic(Magic),
    Array(Vec<Expr>),
    Dictionary(Vec<(Expr, Expr)>),
    /// `()` or `(a, label: b)`.
    Tuple(Vec<Argument>),
    Paren(Box<Expr>),

    /// A variable, function or type; also `Self`, `Any`, `$0`, `$projection`, and an operator used
    /// as a value, as in `reduce(0, +)`.
    Name(NameRef),
    /// `self`
    SelfValue,
    /// `super`, always the base of a member or a subscript.
    Super,
    /// `_`
    Discard,
    /// A type that cannot be read as an expression: `any P`, `(A) -> B`. Sugar such as `[Int]`,
    /// `[K: V]` and `(A, B)` arrives as a literal of names, and `Int?` as a [`ExprKind::BindOptional`];
    /// [`Expr::to_type`] reads those as types.
    Type(Box<TypeExpr>),
    /// `base.member`; also `.init`, `.self` and `.Type`.
    Member {
        base: Box<Expr>,
        member: NameRef,
    },
    /// `base.0`
    TupleIndex {
        base: Box<Expr>,
        index: u32,
    },
    /// `.member`
    ImplicitMember(NameRef),
    /// Trailing closures are the last arguments.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Subscript {
        base: Box<Expr>,
        arguments: Vec<Argument>,
    },
    /// `value!`
    ForceUnwrap(Box<Expr>),
    /// The `value?` inside an optional chain; nil leaves the nearest [`ExprKind::OptionalChain`].
    BindOptional(Box<Expr>),
    /// The whole extent of a chain such as `a?.b.c()`. It also covers an assignment through the
    /// chain: `a?.b = c` and `a?.b += c` are chains around the `Assign` or `Binary`.
    OptionalChain(Box<Expr>),

    Prefix {
        operator: Ident,
        operand: Box<Expr>,
    },
    Postfix {
        operator: Ident,
        operand: Box<Expr>,
    },
    /// Any infix operator but `=`, so also `+=`, `&&` and `??`.
    Binary {
        operator: Ident,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    Ternary {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Cast {
        kind: CastKind,
        value: Box<Expr>,
        ty: Box<TypeExpr>,
    },
    /// Covers everything to its right: `try a + b` is `try (a + b)`.
    Try {
        kind: TryKind,
        value: Box<Expr>,
    },
    /// `&place`
    Inout(Box<Expr>),
    /// `consume x`
    Consume(Box<Expr>),
    /// `copy x`
    Copy(Box<Expr>),

    Closure(Box<Closure>),
    /// `\Root.a?.b`, as the chain `$root.a?.b` over a name `$root`. `\.self` is `$root` alone.
    KeyPath {
        root: Option<Box<TypeExpr>>,
        path: Box<Expr>,
    },
    If(Box<If>),
    Switch(Box<Switch>),
    /// Already reported.
    Error,
}

/// A use of a name: `f`, `Stack<Int>` or `move(from:to:)`.
#[derive(Clone, Debug)]
pub struct NameRef {
    pub ident: Ident,
    pub generic_arguments: Vec<TypeExpr>,
    /// The labels of a compound name, with `None` for `_`.
    pub labels: Option<Box<[Option<Name>]>>,
}

impl From<Ident> for NameRef {
    fn from(ident: Ident) -> NameRef {
        NameRef { ident, generic_arguments: Vec::new(), labels: None }
    }
}

/// An argument of a call, or an element of a tuple.
#[derive(Clone, Debug)]
pub struct Argument {
    pub label: Option<Ident>,
    pub value: Expr,
    /// A trailing closure. The first has no label, and matches a parameter whatever its label.
    pub is_trailing: bool,
}

#[derive(Clone, Debug)]
pub enum StringPart {
    Text(String),
    Value(Expr),
    /// `\(a, label: b)`: anything but one unlabelled value.
    Arguments(Vec<Argument>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magic {
    Function,
    /// `#file` or `#filePath`
    File,
    FileId,
    Line,
    Column,
    /// Swift Testing's `#_sourceLocation`
    SourceLocation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastKind {
    /// `is`
    Is,
    /// `as`
    Coerce,
    /// `as?`
    Conditional,
    /// `as!`
    Forced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TryKind {
    /// `try`
    Propagate,
    /// `try?`
    Optional,
    /// `try!`
    Forced,
}

/// `{ @GlobalActor [captures] (params) async throws -> Result in statements }`
#[derive(Clone, Debug, Default)]
pub struct Closure {
    pub captures: Vec<Capture>,
    /// `None` when no parameter list is written.
    pub params: Option<Vec<ClosureParam>>,
    /// One more than the highest `$n` in the body, nested closures aside; zero if there is none.
    pub anonymous_params: u32,
    /// It says `async`, or its body awaits.
    pub is_async: bool,
    pub throws: bool,
    pub global_actor: Option<Ident>,
    pub is_sendable: bool,
    pub result: Option<TypeExpr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct ClosureParam {
    /// May be `_`.
    pub name: Ident,
    pub ty: Option<ParamType>,
}

/// `weak name = value`. `[x]` arrives as `[x = x]`, and `[self]` as the name `self` with the value
/// [`ExprKind::SelfValue`].
#[derive(Clone, Debug)]
pub struct Capture {
    pub ownership: Ownership,
    pub name: Ident,
    pub value: Expr,
}
