//! Types as written.

use super::Ident;
use crate::Span;

#[derive(Clone, Debug)]
pub struct TypeExpr {
    pub kind: TypeKind,
    pub span: Span,
}

/// Parentheses around one unlabelled type leave no node.
#[derive(Clone, Debug)]
pub enum TypeKind {
    /// `Name<Arguments>` or `Base.Name<Arguments>`; also `Self`, `Any` and `AnyObject`.
    /// The `class` of `protocol P: class` arrives as `AnyObject`.
    Named {
        base: Option<Box<TypeExpr>>,
        name: Ident,
        arguments: Vec<TypeExpr>,
    },
    /// `[Element]`
    Array(Box<TypeExpr>),
    /// `[Key: Value]`
    Dictionary(Box<TypeExpr>, Box<TypeExpr>),
    /// `Wrapped?`
    Optional(Box<TypeExpr>),
    /// `Wrapped!`
    ImplicitlyUnwrapped(Box<TypeExpr>),
    /// `()` or `(a: A, B)`: never exactly one element.
    Tuple(Vec<TupleTypeElement>),
    Function(Box<FunctionType>),
    /// `P & Q`
    Composition(Vec<TypeExpr>),
    /// `any P`
    Any(Box<TypeExpr>),
    /// `some P`
    Some(Box<TypeExpr>),
    /// `T.Type` or `P.Protocol`
    Metatype(Box<TypeExpr>),
    /// `_`
    Placeholder,
    /// Already reported.
    Error,
}

#[derive(Clone, Debug)]
pub struct TupleTypeElement {
    pub label: Option<Ident>,
    pub ty: TypeExpr,
}

/// `@GlobalActor @Sendable (Parameters) async throws -> Result`
#[derive(Clone, Debug)]
pub struct FunctionType {
    pub global_actor: Option<Ident>,
    /// `@Sendable`, or the type of a `sending` parameter.
    pub is_sendable: bool,
    pub params: Vec<ParamType>,
    pub is_async: bool,
    pub throws: bool,
    pub result: TypeExpr,
}

/// A type in parameter position, with what may only be written there.
#[derive(Clone, Debug)]
pub struct ParamType {
    pub convention: Convention,
    /// `@escaping`
    pub is_escaping: bool,
    /// `@autoclosure`
    pub is_autoclosure: bool,
    /// `isolated`
    pub is_isolated: bool,
    /// `T...`, where `ty` is `T`.
    pub is_variadic: bool,
    pub ty: TypeExpr,
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    #[default]
    Default,
    Inout,
    Borrowing,
    Consuming,
}

impl TypeExpr {
    /// Whether this is `~Copyable`, alone or in a composition. As a type it is the empty composition, which is `Any`.
    pub fn suppresses_copying(&self) -> bool {
        matches!(&self.kind, TypeKind::Composition(parts) if parts.is_empty() || parts.iter().any(Self::suppresses_copying))
    }
}
