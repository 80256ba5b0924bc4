//! An expression between its syntax and the typed tree: its shape is known, and its types are not.

use super::*;

pub struct Term {
    pub kind: TermKind,
    pub ty: Type,
    pub span: Span,
}

pub enum TermKind {
    /// A node that needs nothing but its final type.
    Done(ExprKind),
    /// A constant, which its final type may turn into a call of an initialiser.
    Literal(ast::ExprKind),
    /// An element of a long literal, to be checked by itself once its type is known.
    Unchecked(Box<ast::Expr>),
    Interpolation(Vec<Term>),
    Array(Vec<Term>),
    Dictionary(Vec<[Term; 2]>),
    Tuple(Vec<Term>),
    Use {
        site: SiteId,
        base: Option<Box<Term>>,
        args: Vec<Term>,
    },
    /// A run-time cast to a class's `Self`, with that type and the metatype that it stands for when the cast runs.
    CastToSelf(ast::CastKind, Box<Term>, Type, Box<Expr>),
    Unary(Operation, Box<Term>),
    /// The target and the value.
    Assign(Box<[Term; 2]>),
    Ternary(Box<[Term; 3]>),
    /// With the local that stands for its root, and the path as an expression over that.
    KeyPath(KeyPathId, LocalId, Box<Term>),
    Closure {
        kind: ClosureKind,
        lambda: LambdaId,
        captures: Vec<(LocalId, Term)>,
        body: ClosureBody,
    },
    /// An `if` or `switch` expression, or a string literal that is built by calls.
    Branches(BodyId),
}

pub enum ClosureBody {
    Expression(Box<Term>),
    Statements(BodyId),
}

#[derive(Clone, Copy)]
pub enum Operation {
    /// An implicit conversion to the term's type.
    Convert,
    /// A local declared `T!`, which is unwrapped if the term's type says so.
    Unwrappable,
    Force,
    Bind,
    Chain,
    /// The operand, made optional unless it is already.
    Flatten,
    Try(ast::TryKind),
    Cast(ast::CastKind, Type),
    TypeOf,
    Copy,
    Consume,
}

/// What an expression names, before it is called or read.
pub(super) enum Named {
    Value(Term),
    Type(Type),
    /// `Self` in a class: written as a type, but a value at run time.
    DynamicType(Expr),
    Module(ModuleId),
    Reference(Reference),
}

/// The part of a [`Site`] that comes before the arguments.
pub(super) struct Reference {
    pub name: ast::Ident,
    pub labels: Option<Box<[Option<Name>]>>,
    pub target: Target,
    pub via: Via,
    pub base: Option<Term>,
}

impl Term {
    pub fn with(self, operation: Operation, ty: Type, span: Span) -> Term {
        Term { kind: TermKind::Unary(operation, Box::new(self)), ty, span }
    }

    pub(super) fn keeping_type(self, operation: Operation, span: Span) -> Term {
        let ty = self.ty;
        self.with(operation, ty, span)
    }
}

impl Reference {
    pub fn new(name: ast::Ident, target: Target, base: Option<Term>) -> Reference {
        Reference { name, labels: None, target, via: Via::Member, base }
    }
}

impl Named {
    pub fn member(base: Term, name: ast::Ident, via: Via) -> Named {
        Named::Reference(Reference { via, ..Reference::new(name, Target::Member, Some(base)) })
    }

    pub fn declared(name: ast::Ident, entities: Vec<Entity>, base: Option<Term>) -> Named {
        Named::Reference(Reference::new(name, Target::Declared(entities), base))
    }
}
