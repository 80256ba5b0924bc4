//! What may stand before a declaration: attributes and modifiers.

use super::{Argument, ExprKind, Ident, TypeExpr};
use crate::Span;

/// `@name<Generics>(arguments)`: a built-in attribute or a property wrapper.
///
/// Attributes that change nothing here (`@inlinable`, `@frozen`, most uses of `@available`, …) leave no node.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Ident,
    pub generic_arguments: Vec<TypeExpr>,
    /// `None` when no parentheses are written.
    pub arguments: Option<Vec<Argument>>,
    pub span: Span,
}

impl Attribute {
    /// Whether it names a type, such as a property wrapper. Built-in attributes start in lower case or with `_`.
    pub fn is_custom(&self) -> bool {
        !self.name.name.starts_with(|c: char| c.is_lowercase() || c == '_')
    }

    /// The text of `@name("text")`.
    pub fn string_argument(&self) -> Option<&str> {
        match &self.arguments.as_ref()?.first()?.value.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub access: Option<Access>,
    /// `private(set)` and its kin.
    pub setter_access: Option<Access>,
    pub ownership: Ownership,
    pub fixity: Option<Fixity>,
    pub is_static: bool,
    /// `class func`, `class var`, `class subscript`
    pub is_class: bool,
    pub is_final: bool,
    pub is_override: bool,
    pub is_required: bool,
    pub is_convenience: bool,
    pub is_lazy: bool,
    pub is_indirect: bool,
    pub is_mutating: bool,
    pub is_nonmutating: bool,
    /// `consuming func`
    pub is_consuming: bool,
    /// `borrowing func`
    pub is_borrowing: bool,
    /// `async let`
    pub is_async: bool,
    pub is_nonisolated: bool,
    /// `@MainActor`, or another attribute that names a global actor.
    pub global_actor: Option<Ident>,
    /// An `@available` attribute rules out every use.
    pub is_unavailable: bool,
}

/// From least to most visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    Private,
    FilePrivate,
    Internal,
    Package,
    Public,
    Open,
}

impl Access {
    pub fn keyword(self) -> &'static str {
        match self {
            Access::Private => "private",
            Access::FilePrivate => "fileprivate",
            Access::Internal => "internal",
            Access::Package => "package",
            Access::Public => "public",
            Access::Open => "open",
        }
    }
}

/// How a variable or a capture holds an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ownership {
    #[default]
    Strong,
    Weak,
    /// `unowned` or `unowned(safe)`
    Unowned,
    /// `unowned(unsafe)`
    UnownedUnsafe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}
