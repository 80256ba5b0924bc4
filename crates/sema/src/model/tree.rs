//! The typed tree: function bodies with every name resolved, every conversion explicit and all sugar removed.
//!
//! Types in a body may mention the generic parameters of its function.

use arclight_syntax::Span;
use cranelift_entity::{PrimaryMap, entity_impl};

use super::decls::{CaseId, Convention, GenericParamId, Name, NominalId, Strength, VarId};
use super::expr::Expr;
use super::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClosureId(u32);
entity_impl!(ClosureId, "closure");

/// Names a statement that `break` or `continue` may leave. Unique within a [`Body`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct JumpTarget(pub u32);

/// The code of one function, with the locals and closures of everything nested in it.
#[derive(Clone, Debug)]
pub struct Body {
    pub locals: PrimaryMap<LocalId, Local>,
    pub closures: PrimaryMap<ClosureId, Closure>,
    /// `self`: an `inout` parameter if the function is mutating, a metatype if it is static. In an initialiser it is
    /// the value being built, not a parameter.
    pub self_local: Option<LocalId>,
    pub params: Vec<LocalId>,
    /// An implicit return is explicit here; a function that returns `Void`, or an initialiser, may run off the end.
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    /// The type that reading it gives: optional for a weak variable.
    pub ty: Type,
    pub span: Span,
    /// A `var`, or an `inout` or `consuming` parameter.
    pub is_mutable: bool,
    /// How it is passed, if it is a parameter.
    pub convention: Option<Convention>,
    pub strength: Strength,
    /// A parameter of function type without `@escaping`.
    pub is_non_escaping: bool,
    /// If it holds a function, which of that function's parameters are written `@escaping`.
    pub(crate) escaping_params: Vec<bool>,
    /// Declared without a value, by [`StmtKind::Declare`]. Such a `let` is assigned once, which `flow` checks.
    pub is_deferred: bool,
    /// It is the operand of a written `consume` somewhere.
    pub(crate) is_consumed: bool,
    /// Some closure or nested function lists it in `captures`.
    pub is_captured: bool,
    /// The closure that declares it; `None` for the function itself.
    pub owner: Option<ClosureId>,
    pub(crate) is_implicitly_unwrapped: bool,
}

/// A closure expression or a nested function.
#[derive(Clone, Debug)]
pub struct Closure {
    pub kind: ClosureKind,
    pub span: Span,
    /// Its function type.
    pub ty: Type,
    /// A generic nested function's own parameters.
    pub generics: Vec<GenericParamId>,
    pub params: Vec<LocalId>,
    /// The outer locals that it uses, in order of first mention, with those that the closures in it and the nested
    /// functions that it mentions need. Capture-list entries are among them; unmentioned ones come last.
    pub captures: Vec<LocalId>,
    /// False only for a closure expression that is called on the spot or passed to a non-escaping parameter, and for a
    /// nested function, whose uses decide.
    pub is_escaping: bool,
    pub(crate) attributes: ClosureAttributes,
    pub block: Block,
}

/// What a closure itself says about the actor that it runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClosureAttributes {
    pub global_actor: Option<NominalId>,
    /// It does not take the actor of the code around it.
    pub is_nonisolated: bool,
    /// It is the nested function that stands for a name of an `async let`.
    pub reads_async_let: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub enum ClosureKind {
    Explicit,
    /// An `@autoclosure` argument.
    Auto,
    /// Made by the checker: a method reference, a key path, a function conversion.
    Thunk,
    /// A nested function or a local variable's accessor.
    Function(Name),
}

/// A scope: its locals die, and its `defer`s run, at its end.
#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Evaluates and discards.
    Expr(Expr),
    /// `let` or `var` with a value. The pattern cannot fail. An optional `var` without a value gets `nil` here.
    Let(Pattern, Expr),
    /// A local without a value yet.
    Declare(LocalId),
    /// A top-level variable without a value yet.
    DeclareGlobal(VarId),
    If {
        conditions: Vec<Condition>,
        then: Block,
        otherwise: Option<Block>,
    },
    /// The bindings are locals of the enclosing block.
    Guard {
        conditions: Vec<Condition>,
        otherwise: Block,
    },
    While {
        target: JumpTarget,
        conditions: Vec<Condition>,
        body: Block,
    },
    Repeat {
        target: JumpTarget,
        body: Block,
        condition: Expr,
    },
    For(Box<ForLoop>),
    Switch {
        target: JumpTarget,
        subject: Expr,
        arms: Vec<Arm>,
    },
    /// `do { }`. A labelled `if` or `do`-`catch` is wrapped in one, to give `break` its target.
    Do {
        target: JumpTarget,
        body: Block,
    },
    /// The arms match the thrown `any Error`; if none does, it is thrown on.
    DoCatch {
        body: Block,
        arms: Vec<Arm>,
    },
    Defer(Block),
    Break(JumpTarget),
    Continue(JumpTarget),
    /// Goes to the body of the next arm of the innermost switch, which binds nothing.
    Fallthrough,
    /// `None` returns `Void`, or `self` from an initialiser.
    Return(Option<Expr>),
    /// `return nil` in a failable initialiser.
    FailInit,
    /// The operand is an `any Error`.
    Throw(Expr),
    /// Leaves the innermost [`ExprKind::Statement`](crate::ExprKind::Statement) with this value.
    Produce(Expr),
    /// `yield &place` in a `_modify` accessor, or `yield value` in a `_read` one.
    Yield(Expr),
}

/// `var iterator = make_iterator; while let pattern = next { if filter { body } }`, going round again when the pattern
/// does not match.
#[derive(Clone, Debug)]
pub struct ForLoop {
    pub target: JumpTarget,
    pub iterator: LocalId,
    /// A call of `makeIterator`, whose receiver is the sequence.
    pub make_iterator: Expr,
    /// A call of `next` on `iterator`.
    pub next: Expr,
    /// Matches the element, not the optional.
    pub pattern: Pattern,
    pub filter: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Bool(Expr),
    /// `case pattern = value`; `let x = value` has the pattern `Some(x)`.
    Match(Pattern, Expr),
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// Each has an optional `where` clause, and all bind the same locals. `default` is a wildcard.
    pub patterns: Vec<(Pattern, Option<Expr>)>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    /// The type of the value matched.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    /// Declares and initialises a local.
    Bind(LocalId),
    /// Initialises a top-level variable.
    Global(VarId),
    Tuple(Vec<Pattern>),
    /// One pattern for each payload field, none to ignore the payload, or one `Bind` for several fields as a tuple.
    /// Never a case of `Optional`.
    Case(CaseId, Vec<Pattern>),
    Some(Box<Pattern>),
    Nil,
    Bool(bool),
    /// The value is a built-in integer.
    Integer(i128),
    /// A run-time cast to the inner pattern's type.
    Cast(Box<Pattern>),
    /// Binds the value to the local for as long as it takes to evaluate the `Bool` expression.
    Test(LocalId, Box<Expr>),
}
