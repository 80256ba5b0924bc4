//! What can be asked of the types in a statement, and the ways in which that can fail.

use cranelift_entity::entity_impl;

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LambdaId(u32);
entity_impl!(LambdaId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BodyId(u32);
entity_impl!(BodyId);

#[derive(Clone)]
pub enum Constraint {
    /// A value of type `from` is used as a `to`.
    Convert { from: Type, to: Type, blame: Blame },
    /// The same for an argument to a pointer parameter, which takes more. `from` is a place if `is_inout`.
    Pointer { from: Type, to: Type, is_inout: bool, blame: Blame },
    /// The payloads or elements of two types that convert. As in swiftc, they are the same if that has any solution.
    Parts { from: Type, to: Type, blame: Blame },
    /// A conversion of the lone expression of a body, which may instead never finish. A closure's may also be ignored.
    Returns { from: Type, to: Type, span: Span, is_call: bool, in_closure: bool },
    /// `value as Type`: a conversion, or else one between a value and the Foundation class that stands for it.
    Coerce { from: Type, to: Type, blame: Blame },
    /// `payload` is what `optional` wraps.
    Payload { optional: Type, payload: Type, by: Unwrapping, span: Span },
    /// `result` is a value that was declared `T!`: as it is, or else unwrapped.
    Unwrappable { optional: Type, result: Type, span: Span },
    /// Scores a literal that does not get its default type.
    Literal { ty: Type, kind: Literal, span: Span },
    /// Scores a collection that converts to another type.
    Upcast { from: Type, to: Type },
    /// `ty` must be decided in the end, and is `default` if nothing else does that.
    Decide { ty: Type, default: Option<Type>, span: Span },
    /// A closure must fit the function type that its context gives it.
    Lambda(LambdaId),
    /// A key path must fit the function type or the class that its context gives it.
    KeyPath(KeyPathId),
    /// The members of a key path must allow the writes that its class promises.
    Capability(KeyPathId),
    /// Statements that are checked once the types that they use are known.
    Body(BodyId),
    /// A name whose candidates depend on a base or on operands.
    Lookup(SiteId),
    /// An operator whose operands are literals of one type. It is looked up once that type is known.
    Uniform(SiteId),
    /// A name that means one of these.
    Overload(SiteId, Rc<[Candidate]>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unwrapping {
    /// `x!` or `x?`.
    Operator,
    /// `if let`.
    Condition,
    /// An optional chain, a `try?` or a weak capture, whose operand is itself the payload unless it is optional.
    Flattening,
}

/// A closure's own signature. What is not written is a variable.
pub struct Lambda {
    /// The type that its context gives it.
    pub ty: Type,
    pub params: Vec<LocalId>,
    pub signature: FunctionType,
    /// For each parameter and then the result, whether its type is written.
    pub is_written: Vec<bool>,
    pub is_sendable: bool,
    pub span: Span,
}

/// The whole conversion that a constraint is a part of, for a diagnostic.
#[derive(Clone, Copy)]
pub struct Blame {
    pub from: Type,
    pub to: Type,
    pub span: Span,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    Value,
    Argument(SiteId, usize),
    /// A branch of `?:`, with the types of both.
    Branch(Type, Type),
    /// A type that was tried for a variable.
    Guess,
    /// What a closure is called with, for a parameter whose type is written.
    Parameter,
}

pub enum Fault {
    Mismatch(Blame),
    /// The generic requirements of a declaration do not hold.
    Requirement(SiteId, Entity),
    /// An argument has `&` and its parameter is not `inout`, or the reverse.
    Ampersand(SiteId, usize, Type),
    /// Nothing has the name, or nothing that has it takes these labels.
    NoCandidate(SiteId),
    NoOverload(SiteId, Rc<[Candidate]>),
    NotOptional(Type, Unwrapping, Span),
    /// A closure has the wrong number of parameters, or throws where it may not.
    Signature(LambdaId),
    /// The errors of that attempt at a body.
    Body(BodyId, usize),
    /// Nothing says what the types in these constraints are.
    Undecided(Vec<Constraint>),
    /// A type that stems from an earlier error, or one that is too large.
    Unusable(Type, Span),
}

impl Blame {
    pub fn new(from: Type, to: Type, span: Span) -> Blame {
        Blame { from, to, span, reason: Reason::Value }
    }
}

impl Constraint {
    /// Whether simplifying it can mean trying overloads. Those wait until the others have done what they can.
    pub(super) fn is_heavy(&self) -> bool {
        matches!(self, Constraint::Lookup(_) | Constraint::Uniform(_) | Constraint::Overload(..))
    }
}

impl System {
    /// Calls `visit` with each type that the constraint speaks of.
    pub(super) fn each_type(&self, constraint: &Constraint, mut visit: impl FnMut(Type)) {
        match *constraint {
            Constraint::Convert { from: a, to: b, .. }
            | Constraint::Coerce { from: a, to: b, .. }
            | Constraint::Parts { from: a, to: b, .. }
            | Constraint::Returns { from: a, to: b, .. }
            | Constraint::Pointer { from: a, to: b, .. }
            | Constraint::Upcast { from: a, to: b }
            | Constraint::Payload { optional: a, payload: b, .. }
            | Constraint::Unwrappable { optional: a, result: b, .. } => [a, b].into_iter().for_each(visit),
            Constraint::Literal { ty, .. } | Constraint::Decide { ty, .. } => visit(ty),
            Constraint::Lambda(id) => {
                let Lambda { ty, signature, .. } = &*self.lambdas[id];
                signature.params.iter().map(|param| param.ty).chain([signature.result, *ty]).for_each(visit)
            }
            Constraint::KeyPath(id) | Constraint::Capability(id) => {
                let KeyPath { ty, root, value, ref links, .. } = self.key_paths[id];
                links.iter().map(|&link| self.sites[link].result).chain([ty, root, value]).for_each(visit)
            }
            Constraint::Body(id) => {
                let body = &self.bodies[id];
                let lambdas = body.lambdas.iter().map(|&lambda| self.lambdas[lambda].ty);
                body.inputs.iter().copied().chain(lambdas).chain(body.builder).chain([body.result]).for_each(visit)
            }
            Constraint::Lookup(id) | Constraint::Uniform(id) | Constraint::Overload(id, _) => {
                let site = &self.sites[id];
                site.arguments().iter().map(|arg| arg.ty).chain(site.base).chain([site.result]).for_each(visit)
            }
        }
    }
}
