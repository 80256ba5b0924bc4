//! Declarations. `operator` and `precedencegroup` declarations act in the parser and leave no node.

use super::{Attribute, Body, Expr, Ident, Modifiers, Mutability, ParamType, Pattern, TypeExpr};
use crate::{Name, Span};

#[derive(Clone, Debug)]
pub struct Decl {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub kind: DeclKind,
    /// From the first modifier or the keyword; attributes lie before it.
    pub span: Span,
}

impl Decl {
    /// The attribute spelled `@name`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.name == name)
    }
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Import(ImportDecl),
    Var(VarDecl),
    Func(FuncDecl),
    Init(InitDecl),
    Deinit(Body),
    Subscript(SubscriptDecl),
    /// A class, actor, struct, enum or protocol.
    Nominal(NominalDecl),
    Extension(ExtensionDecl),
    /// `case a, b(Int), c = 3`
    Cases(Vec<EnumCase>),
    TypeAlias(TypeAliasDecl),
    AssociatedType(AssociatedTypeDecl),
}

/// `import Module`, or `import struct Module.Name`. Importing a submodule imports its whole module.
#[derive(Clone, Copy, Debug)]
pub struct ImportDecl {
    pub module: Ident,
    /// The one declaration that is imported.
    pub only: Option<Ident>,
}

/// `let a = 1, b: Int`
#[derive(Clone, Debug)]
pub struct VarDecl {
    pub mutability: Mutability,
    pub bindings: Vec<VarBinding>,
}

#[derive(Clone, Debug)]
pub struct VarBinding {
    /// Names, wildcards and tuples of them.
    pub pattern: Pattern,
    /// In `var a, b: Int` both bindings have the type.
    pub ty: Option<TypeExpr>,
    pub value: Option<Expr>,
    /// Empty for a plain stored variable.
    pub accessors: Vec<Accessor>,
    pub span: Span,
}

/// A getter written without `get` arrives as one [`AccessorKind::Get`].
#[derive(Clone, Debug)]
pub struct Accessor {
    pub kind: AccessorKind,
    /// `mutating get`
    pub is_mutating: bool,
    /// `nonmutating set`
    pub is_nonmutating: bool,
    /// `_read` or `_modify`, which yields where the others return.
    pub is_coroutine: bool,
    /// `get async`
    pub is_async: bool,
    /// `get throws`
    pub throws: bool,
    /// The name in `set(name)`, `willSet(name)` or `didSet(name)`.
    pub param: Option<Ident>,
    /// `None` in a protocol's `{ get set }`.
    pub body: Option<Body>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessorKind {
    Get,
    Set,
    WillSet,
    DidSet,
    /// `_address`, in the prelude only.
    Address,
    /// `_modify`
    Modify,
}

#[derive(Clone, Debug)]
pub struct FuncDecl {
    /// An identifier or an operator.
    pub name: Ident,
    pub is_operator: bool,
    pub signature: Signature,
    /// `None` for a protocol requirement, a builtin or an extern.
    pub body: Option<Body>,
}

#[derive(Clone, Debug)]
pub struct InitDecl {
    /// `init?` or `init!`
    pub is_failable: bool,
    pub signature: Signature,
    pub body: Option<Body>,
}

#[derive(Clone, Debug)]
pub struct SubscriptDecl {
    pub signature: Signature,
    pub accessors: Vec<Accessor>,
}

/// `<Generics>(params) async throws -> Result where …`
#[derive(Clone, Debug)]
pub struct Signature {
    pub generics: Generics,
    pub params: Vec<Param>,
    pub is_async: bool,
    pub effect: Effect,
    /// The `E` of `throws(E)`.
    pub thrown: Option<TypeExpr>,
    pub result: Option<TypeExpr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    None,
    Throws,
    Rethrows,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub attributes: Vec<Attribute>,
    /// What callers write. The parser has applied the rules: operators have no labels, and
    /// subscripts only those that are spelled out.
    pub label: Option<Name>,
    /// May be `_`.
    pub name: Ident,
    pub ty: ParamType,
    pub default: Option<Expr>,
    pub span: Span,
}

/// A declaration's `<T: P>` and its `where` clause. Either may be empty.
#[derive(Clone, Debug, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct GenericParam {
    pub name: Ident,
    pub bound: Option<TypeExpr>,
}

/// `subject: constraint` or `subject == constraint`
#[derive(Clone, Debug)]
pub struct Requirement {
    pub kind: RequirementKind,
    pub subject: TypeExpr,
    pub constraint: TypeExpr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequirementKind {
    Conforms,
    SameType,
}

#[derive(Clone, Debug)]
pub struct NominalDecl {
    pub kind: NominalKind,
    /// An actor arrives as a class with this flag.
    pub is_actor: bool,
    pub name: Ident,
    /// A protocol has no parameters here, only requirements.
    pub generics: Generics,
    /// The `Element` of `protocol P<Element>`.
    pub primary_associated_types: Vec<Ident>,
    /// The superclass or raw type, and protocols.
    pub inherited: Vec<TypeExpr>,
    pub members: Vec<Decl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NominalKind {
    Class,
    Struct,
    Enum,
    Protocol,
}

#[derive(Clone, Debug)]
pub struct ExtensionDecl {
    pub extended: TypeExpr,
    pub inherited: Vec<TypeExpr>,
    pub requirements: Vec<Requirement>,
    pub members: Vec<Decl>,
}

#[derive(Clone, Debug)]
pub struct EnumCase {
    pub name: Ident,
    /// Empty for a case without associated values.
    pub payload: Vec<PayloadField>,
    pub raw_value: Option<Expr>,
}

/// `label: Type = default`
#[derive(Clone, Debug)]
pub struct PayloadField {
    pub label: Option<Ident>,
    pub ty: TypeExpr,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct TypeAliasDecl {
    pub name: Ident,
    pub generics: Generics,
    pub ty: TypeExpr,
}

/// `associatedtype Name: Inherited = Default where …`
#[derive(Clone, Debug)]
pub struct AssociatedTypeDecl {
    pub name: Ident,
    pub inherited: Vec<TypeExpr>,
    pub default: Option<TypeExpr>,
    pub requirements: Vec<Requirement>,
}
