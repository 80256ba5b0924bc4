//! A use of a name, what it might mean, and what it was found to mean.

use cranelift_entity::entity_impl;

use super::labels::Slots;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SiteId(u32);
entity_impl!(SiteId);

/// A name, a member, a subscript or an operator, with its arguments if it is called.
#[derive(Clone)]
pub struct Site {
    pub name: ast::Ident,
    pub target: Target,
    pub via: Via,
    /// The type of the value or the metatype before the dot.
    pub base: Option<Type>,
    /// The labels of a name such as `move(from:to:)`.
    pub labels: Option<Box<[Option<Name>]>>,
    pub args: Option<Vec<Arg>>,
    pub result: Type,
    /// It is the target of an assignment.
    pub is_assigned: bool,
    pub is_in_async_code: bool,
    /// The type of an operator's only operand that is not itself overloaded. swiftc tries that type's operator first.
    pub favored: Option<Type>,
    pub span: Span,
}

/// Where the candidates come from.
#[derive(Clone, PartialEq)]
pub enum Target {
    /// Name lookup has found them already.
    Declared(Vec<Entity>),
    Member,
    /// `.name`, which may also be a member of what an optional wraps.
    ImplicitMember,
    Subscript,
    /// `.0`
    Element(usize),
    /// The base itself is called.
    Callee,
    Operator(ast::Fixity),
    /// `+` in `reduce(0, +)`.
    OperatorValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via {
    /// A bare name, behind which there may be globals.
    Name,
    Member,
    Super,
    SuperInit,
    SelfInit,
}

#[derive(Clone, Copy)]
pub struct Arg {
    pub label: Option<Name>,
    pub ty: Type,
    pub span: Span,
    pub is_trailing: bool,
    /// Written with `&`.
    pub is_inout: bool,
    /// It is an operand that is plainly no variable.
    pub is_constant: bool,
    /// For a closure, the variable that stands for its result builder.
    pub builder: Option<Type>,
}

#[derive(Clone)]
pub struct Candidate {
    pub meaning: Meaning,
    /// What choosing it costs, before any conversion.
    pub cost: Score,
}

#[derive(Clone)]
pub enum Meaning {
    /// `home` is the type that a member is reached through.
    Entity {
        entity: Entity,
        home: Option<Type>,
        form: Form,
    },
    Element(usize),
    /// A call of a function value.
    Function,
    /// `x == nil` or `x != nil`, which any optional allows.
    NilTest,
    /// An operator on literals, which all have one type; see [`Constraint::Uniform`].
    Uniform,
    /// A closure that applies an operator to its parameters.
    OperatorValue,
}

/// How a declaration is used. In all forms but the first, the site's arguments go to a call of the value that results.
#[derive(Clone)]
pub enum Form {
    Call(Slots),
    Read,
    /// A `subscript(dynamicMember:)`, which is given the name as a string.
    Dynamic,
    /// One that is given a key path to the name, which is made when the candidate is taken.
    Forwarded(Option<KeyPathId>),
    /// A function as a value.
    Reference,
    /// An instance method named through its type: a function from an instance to that instance's method.
    Unapplied,
}

#[derive(Clone)]
pub struct Choice {
    pub meaning: Meaning,
    pub generic_args: Vec<Type>,
    /// The first existential that is opened: its generic parameter, and its function parameter unless it is the receiver.
    pub opened: Option<(usize, Option<usize>)>,
    /// The type that it gives, before any implicit unwrapping.
    pub ty: Type,
    /// The call of the value that it gives, or the use of the operator that it stands for.
    pub next: Option<SiteId>,
}

impl Site {
    pub fn new(name: ast::Ident, target: Target, base: Option<Type>, result: Type, span: Span) -> Site {
        Site {
            name,
            target,
            via: Via::Member,
            base,
            labels: None,
            args: None,
            result,
            is_assigned: false,
            is_in_async_code: false,
            favored: None,
            span,
        }
    }

    pub fn arguments(&self) -> &[Arg] {
        self.args.as_deref().unwrap_or_default()
    }

    /// Whether it is `x[keyPath: path]`.
    pub fn applies_key_path(&self) -> bool {
        self.target == Target::Subscript
            && matches!(self.arguments(), [Arg { label: Some(it), .. }] if *it == "keyPath")
    }

    pub fn is_operator(&self) -> bool {
        matches!(self.target, Target::Operator(_))
    }
}

impl Arg {
    pub fn plain(ty: Type, span: Span) -> Arg {
        Arg { label: None, ty, span, is_trailing: false, is_inout: false, is_constant: false, builder: None }
    }
}

impl Candidate {
    pub fn free(meaning: Meaning) -> Candidate {
        Candidate { meaning, cost: Score::ZERO }
    }
}

impl Meaning {
    pub fn entity(&self) -> Option<Entity> {
        if let Meaning::Entity { entity, .. } = *self { Some(entity) } else { None }
    }
}

impl Choice {
    pub(super) fn plain(meaning: Meaning, ty: Type) -> Choice {
        Choice { meaning, generic_args: Vec::new(), opened: None, ty, next: None }
    }
}
