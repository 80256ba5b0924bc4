//! Declarations. What needs name resolution, such as a signature, is a query on `Program`, answered on first use.

pub use arclight_syntax::Name;
use arclight_syntax::Span;
use cranelift_entity::entity_impl;

use super::types::Type;
use crate::declare::{CaseDetail, DefaultValue, FuncDetail, NominalDetail, VarDetail};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

handles! {
    /// A struct, enum, class or protocol.
    NominalId "nominal",
    /// Anything with a body: a function, initialiser, deinitialiser, accessor, initial value or the top-level code.
    FuncId "func",
    /// A global variable, property or subscript.
    VarId "var",
    CaseId "case",
    GenericParamId "param",
    /// A place where declarations stand: it gives their type names and generic parameters.
    ContextId "context",
}

pub struct Nominal {
    pub name: Name,
    pub kind: NominalKind,
    pub span: Span,
    pub in_prelude: bool,
    pub is_final: bool,
    /// A struct or enum that is declared `~Copyable`.
    pub is_noncopyable: bool,
    /// It is declared `actor`, and its kind is `Class`.
    pub is_actor: bool,
    pub representation: Representation,
    pub(crate) detail: NominalDetail,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NominalKind {
    Struct,
    Enum,
    Class,
    Protocol,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Representation {
    /// Its stored properties or cases.
    Declared,
    /// `@_scalar("i64")`.
    Scalar(Name),
    /// `@_opaque("buffer")`.
    Opaque(Name),
}

pub struct Func {
    /// The base name: `append`, `+`, `init`; an accessor has its variable's.
    pub name: Name,
    pub kind: FuncKind,
    pub span: Span,
    pub in_prelude: bool,
    /// The type or protocol that it is a member of, directly or through an extension.
    pub owner: Option<NominalId>,
    pub receiver: Receiver,
    /// A protocol requirement, or an accessor of one.
    pub is_requirement: bool,
    pub implementation: Implementation,
    /// The names of its attributes, without `@`.
    pub attributes: Vec<Name>,
    /// What `@inline` asks for: `never` or `__always`.
    pub inline: Option<Name>,
    pub(crate) detail: FuncDetail,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FuncKind {
    Function,
    /// Its result is the type, or an optional of it if `failable`. One that `delegates` makes `self` with
    /// `ExprKind::SelfInit` (a class's convenience initialiser); any other fills in the stored properties, starting with
    /// `Program::preset_fields`.
    Initializer {
        failable: bool,
        delegates: bool,
    },
    Deinitializer,
    Accessor(VarId, AccessorKind),
    /// Computes a variable's initial value or a default argument. It has no receiver and no parameters.
    Value,
    TopLevel,
}

/// Each takes the subscript's indices; a setter takes the new value before them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AccessorKind {
    Get,
    Set,
    /// `_address`: returns `(_Buffer<E>, Int)`.
    Address,
    /// `_modify`: runs one `StmtKind::Yield` on each path. So does a `Get` that is written `_read`.
    Modify,
    /// Only ever called by the setter that the checker writes.
    WillSet,
    DidSet,
}

/// How a function takes `self`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Receiver {
    None,
    Value,
    Inout,
    /// A static member or an initialiser.
    Metatype,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Implementation {
    /// `Program::body` has it, unless it is a requirement.
    Body,
    /// `@_builtin("name")`; on a variable or subscript, its accessors have it.
    Builtin(Name),
    /// `@_extern("name")`.
    Extern(Name),
}

#[derive(Clone, Debug)]
pub struct Signature {
    /// The type of `self`, a metatype for `Receiver::Metatype`.
    pub receiver: Option<Type>,
    pub params: Vec<Param>,
    pub result: Type,
    pub is_async: bool,
    /// Also true for `rethrows`.
    pub throws: bool,
    pub rethrows: bool,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub label: Option<Name>,
    pub name: Name,
    pub span: Span,
    /// The type inside the function: an array if variadic, a function if an autoclosure.
    pub ty: Type,
    pub convention: Convention,
    pub is_variadic: bool,
    pub is_autoclosure: bool,
    /// Of function type, and not `@escaping`.
    pub is_non_escaping: bool,
    /// If it takes a function, which of that function's parameters are written `@escaping`.
    pub(crate) escaping_params: Vec<bool>,
    /// It takes a `@Sendable` function, so a closure that is written for it does not run on the caller's actor.
    pub(crate) is_sendable: bool,
    /// The function runs on this actor.
    pub(crate) is_isolated: bool,
    pub(crate) is_implicitly_unwrapped: bool,
    pub(crate) default: Option<DefaultValue>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Convention {
    Default,
    Inout,
    Borrowing,
    Consuming,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Strength {
    Strong,
    Weak,
    Unowned,
    UnownedUnsafe,
}

pub struct Var {
    /// `subscript` for a subscript.
    pub name: Name,
    pub span: Span,
    pub in_prelude: bool,
    pub owner: Option<NominalId>,
    pub is_static: bool,
    pub is_let: bool,
    pub is_requirement: bool,
    pub strength: Strength,
    pub storage: Storage,
    pub(crate) detail: VarDetail,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    /// Only accessors. A lazy or wrapped property is computed, over a separate stored one.
    Computed,
    /// A stored instance property.
    Field,
    /// A variable of the top-level code, which initialises it in order.
    TopLevel,
    /// A static, or a global outside top-level code: `Program::initial_value` runs on first access.
    OnFirstAccess,
}

pub struct Case {
    pub name: Name,
    pub span: Span,
    pub owner: NominalId,
    /// Its position among the enum's cases.
    pub index: usize,
    /// It has a payload, and it or its enum is `indirect`.
    pub is_indirect: bool,
    /// No code can make it, so no `switch` needs it.
    pub is_unavailable: bool,
    pub(crate) detail: CaseDetail,
}
