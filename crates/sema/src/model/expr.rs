//! The expressions of the typed tree. Operands are listed in evaluation order.

use arclight_syntax::Span;

use super::decls::{CaseId, FuncId, VarId};
use super::tree::{ClosureId, LocalId, Pattern, Stmt};
use super::types::Type;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// The kinds from `Local` to `Bind` are *places*: they are read where a value is wanted, and may be written when they
/// are the target of `Assign`, an `Argument::Inout` or a `Yield`. Writing a place writes its base too, unless that base
/// is a reference (`Field`) or the accessor is not mutating (`Accessor`).
#[derive(Clone, Debug)]
pub enum ExprKind {
    Local(LocalId),
    /// `self` that the source leaves unwritten. Means the same as `Local`.
    ImplicitSelf(LocalId),
    /// The storage of a global or static variable.
    Global(VarId),
    /// The storage of a property of a struct or class. The base has exactly the type that declares it.
    Field(Box<Expr>, VarId),
    TupleElement(Box<Expr>, usize),
    /// A property or subscript that is reached through its accessors.
    Accessor(Box<Access>),
    /// A local computed variable. The getter takes nothing and the setter the new value.
    LocalAccessor {
        getter: ClosureId,
        setter: Option<ClosureId>,
    },
    /// `x!`, and the implicit unwrapping of a `T!`. Around a `SuperInit`, it traps if that fails.
    Force(Box<Expr>),
    /// `x?`: the payload, or else the innermost `Chain` is nil.
    Bind(Box<Expr>),

    /// The operand has the same optional type, and is evaluated until a `Bind` in it finds nil.
    Chain(Box<Expr>),
    /// Of a built-in integer type, and in its range.
    Integer(i128),
    /// A `Double` or `Float`.
    Float(f64),
    Bool(bool),
    /// A `String` or `Character`.
    String(Box<str>),
    /// The concatenation of `String` operands. Each one's temporaries die before the next is evaluated.
    Interpolation(Vec<Expr>),
    Nil,
    Tuple(Vec<Expr>),
    /// An `Array`; also the arguments of a variadic parameter.
    Array(Vec<Expr>),
    /// An enum value, with one operand for each payload field. Never a case of `Optional`.
    Case(CaseId, Vec<Expr>),
    /// `T.self`, where the expression's type is `T.Type`.
    Metatype,
    /// `type(of: x)`: the dynamic type of an object or of an existential's content, otherwise the static type.
    TypeOf {
        value: Box<Expr>,
        /// False for a generic `T`, which gives `P` and not the content's type when it stands for `any P`.
        opens: bool,
    },
    /// In an initialiser, the metatype that it was called on.
    InitializedType,
    /// Initialises the capture-list locals in order, then makes the closure, which alone keeps them.
    Closure {
        closure: ClosureId,
        capture_list: Vec<(LocalId, Expr)>,
    },
    Call(Box<Call>),
    /// `super.init(...)`: runs the designated initialiser on `self`. If it fails, so does this one. No receiver.
    SuperInit(Box<Call>),
    /// `self.init(...)`: the operand, an ordinary initialiser call, becomes `self`. If it is optional and `self` is not,
    /// nil makes this initialiser fail.
    SelfInit(Box<Expr>),
    /// The target is a place, a `Discard`, or a `Tuple` of targets; the value has its type.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `_` as a target.
    Discard,
    Convert(Conversion, Box<Expr>),
    /// `x as? T`, a run-time cast; the expression's type is `T?`. `as!` is the same with `forced`, and has type `T`.
    Cast {
        value: Box<Expr>,
        forced: bool,
    },
    /// Whether the value matches a pattern that binds nothing: `x is T`, `x == nil`, `x != nil`.
    Matches(Box<Expr>, Box<Pattern>),
    Ternary {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Try(TryKind, Box<Expr>),
    /// `consume x`.
    Consume(LocalId),
    /// Binds a pattern that cannot fail while `body` is evaluated.
    Let {
        pattern: Box<Pattern>,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    /// An `if` or `switch` expression. Each path through the statement ends in `Produce`, or never ends.
    Statement(Box<Stmt>),
    /// Stands for what has been reported as wrong.
    Error,
}

/// Conversions of tuples, functions, collections and optionals' payloads are spelled out with these and other nodes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Conversion {
    /// `T` to `T?`.
    Wrap,
    /// The same value under another type: up a class hierarchy, down it for `Self`, between metatypes, between tuple
    /// labels, between an opaque type and what it hides. Of a place, it is a place.
    Reinterpret,
    /// To an existential, from a conforming type or from another existential.
    Erase,
    /// To the pointer, or optional pointer, that a parameter takes: from another pointer, from an array, or in an
    /// `Argument::Inout` from a place. One to an array or a place is valid until the call returns.
    Pointer,
    /// Takes the value out of a stored place, and leaves nothing there: for a noncopyable variable, or a key path.
    /// As the target of an assignment, it is such a place getting a value back.
    Move,
    /// From `Never`: the operand does not finish.
    Unreachable,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TryKind {
    /// Only a marker.
    Plain,
    /// `try?`: nil if the operand throws. The operand already has the expression's optional type.
    Optional,
    /// `try!`.
    Forced,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    /// `self`: `Inout` for a mutating method, a metatype for a static method, an operator member or an initialiser.
    pub receiver: Option<Argument>,
    /// One for each parameter, in the parameters' order.
    pub args: Vec<Argument>,
    /// Whether this call can throw: for a `rethrows` callee, whether one of its function arguments can.
    pub throws: bool,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Func(FuncRef, Dispatch),
    /// A nested function, with arguments for its own generic parameters. Its captures are in scope at the call. The
    /// dispatch is `Direct`, or `Opened` with `generic` counted among those arguments.
    Nested(ClosureId, Vec<Type>, Dispatch),
    Value(Expr),
}

/// A function with one type for each of `Program::func_params`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FuncRef {
    pub func: FuncId,
    pub args: Vec<Type>,
}

/// A property or subscript with one type for each of `Program::var_params`. Its accessors take the same types.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct VarRef {
    pub var: VarId,
    pub args: Vec<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Dispatch {
    /// Exactly this declaration; also `super.member`.
    Direct,
    /// The override in the receiver's dynamic class, if any: see `Program::override_of`.
    Class,
    /// A protocol requirement, with `Self` as the first generic argument: see `Program::witness`.
    Witness,
    /// Opens an existential. Generic argument number `generic` is an existential type, and stands for the dynamic type
    /// in one operand: argument number `argument`, or the receiver (a value, an `Inout` place or a metatype) for `None`.
    /// Nothing else in the signature depends on it. Once it is replaced, `Program::next_opening` says whether another
    /// existential follows.
    Opened { generic: usize, argument: Option<usize> },
}

#[derive(Clone, Debug)]
pub enum Argument {
    Value(Expr),
    /// A place.
    Inout(Expr),
    /// A default value, evaluated after all the written arguments.
    Default(Expr),
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    pub(crate) fn error(span: Span) -> Expr {
        Expr::new(ExprKind::Error, Type::ERROR, span)
    }
}

impl Call {
    /// The receiver, then the arguments.
    pub(crate) fn operands(&self) -> impl Iterator<Item = &Argument> {
        self.receiver.iter().chain(&self.args)
    }
}

impl Argument {
    pub(crate) fn expr_mut(&mut self) -> &mut Expr {
        let (Argument::Value(expr) | Argument::Inout(expr) | Argument::Default(expr)) = self;
        expr
    }

    pub fn expr(&self) -> &Expr {
        let (Argument::Value(expr) | Argument::Inout(expr) | Argument::Default(expr)) = self;
        expr
    }
}

#[derive(Clone, Debug)]
pub struct Access {
    pub storage: VarRef,
    pub dispatch: Dispatch,
    /// `None` for a global, a metatype for a static member. It is a place whenever a mutating accessor is needed.
    pub base: Option<Expr>,
    pub indices: Vec<Argument>,
}
