//! The types of literals: open to any type that can be written that way, until something decides.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Change, Constraint, Snapshot, Solver, Variable};
use crate::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Literal {
    Integer,
    Float,
    /// A string literal of one Unicode scalar.
    Scalar,
    /// A string literal of one grapheme cluster.
    Character,
    String,
    Array,
    Dictionary,
}

impl Literal {
    /// The stricter of two literals that one type can have.
    pub(super) fn meet(self, other: Literal) -> Option<Literal> {
        (self.default_type() == other.default_type() || self.max(other) == Literal::Float).then_some(self.max(other))
    }

    pub fn default_type(self) -> Known {
        match self {
            Literal::Integer => Known::Int,
            Literal::Float => Known::Double,
            Literal::Scalar | Literal::Character | Literal::String => Known::String,
            Literal::Array => Known::Array,
            Literal::Dictionary => Known::Dictionary,
        }
    }

    fn protocols(self) -> &'static [Known] {
        const TEXT: &[Known] = &[
            Known::ExpressibleByStringLiteral,
            Known::ExpressibleByExtendedGraphemeClusterLiteral,
            Known::ExpressibleByUnicodeScalarLiteral,
        ];
        match self {
            Literal::Integer => &[Known::ExpressibleByIntegerLiteral],
            Literal::Float => &[Known::ExpressibleByFloatLiteral],
            Literal::Scalar => TEXT,
            Literal::Character => &TEXT[..2],
            Literal::String => &TEXT[..1],
            Literal::Array => &[Known::ExpressibleByArrayLiteral],
            Literal::Dictionary => &[Known::ExpressibleByDictionaryLiteral],
        }
    }
}

impl Solver<'_> {
    pub fn fresh_literal(&mut self, literal: Literal) -> Type {
        self.add_variable(Variable { literal: Some(literal), ..Variable::default() })
    }

    pub fn fresh_array(&mut self, elements: Rc<[Type]>) -> Type {
        self.add_variable(Variable {
            binding: None,
            literal: Some(Literal::Array),
            constraints: vec![Constraint::Elements(elements)],
        })
    }

    pub fn fresh_dictionary(&mut self, keys: Rc<[Type]>, values: Rc<[Type]>) -> Type {
        let constraints = vec![Constraint::Entries(keys, values)];
        self.add_variable(Variable { binding: None, literal: Some(Literal::Dictionary), constraints })
    }

    /// The kind of literal, if `ty` is the undecided type of one.
    pub fn literal(&self, ty: Type) -> Option<Literal> {
        self.variables[self.unbound(ty)? as usize].literal
    }

    pub fn accepts(&mut self, ty: Type, literal: Literal) -> bool {
        self.program.is_known(literal.default_type(), self.shallow(ty))
            || literal.protocols().iter().any(|&protocol| self.conforms_to_known(ty, protocol))
    }

    /// What the elements of an array literal of this type are.
    pub fn array_literal_element(&mut self, ty: Type) -> Type {
        match self.program.known_args(Known::Array, self.shallow(ty)) {
            Some(args) => args[0],
            None => self.project(ty, Name::new("ArrayLiteralElement")),
        }
    }

    pub fn dictionary_literal_entry(&mut self, ty: Type) -> (Type, Type) {
        (self.project(ty, Name::new("Key")), self.project(ty, Name::new("Value")))
    }

    /// Converts the elements of the collection literals that have just got the type `ty`.
    pub(super) fn fill_literal(&mut self, ty: Type, constraints: &[Constraint]) -> bool {
        let (mut elements, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for constraint in constraints {
            match constraint {
                Constraint::Elements(types) => elements.extend(types.iter()),
                Constraint::Entries(more_keys, more_values) => {
                    keys.extend(more_keys.iter());
                    values.extend(more_values.iter());
                }
                _ => {}
            }
        }
        if !elements.is_empty() {
            // What is already asked of the element type goes first, so that the elements convert to it.
            let projections = constraints.iter().filter(|constraint| matches!(constraint, Constraint::Projects(..)));
            let element = self.array_literal_element(ty);
            return projections.cloned().all(|c| self.constrain(ty, c)) && self.coerce_all(&elements, element);
        }
        keys.is_empty() || {
            let (key, value) = self.dictionary_literal_entry(ty);
            self.coerce_all(&keys, key) && self.coerce_all(&values, value)
        }
    }

    fn coerce_all(&mut self, types: &[Type], target: Type) -> bool {
        if self.program.contents(self.resolve(target)).variable {
            let joined =
                self.attempt(|solver| solver.join_all(types).is_some_and(|joined| solver.coerce(joined, target)));
            if !joined && self.is_unknown(target) {
                self.unify(target, Type::ANY);
            }
        }
        types.iter().all(|&ty| self.coerce(ty, target))
    }

    /// Gives an undecided type its default, if it has one. Returns the type as it then stands.
    pub fn settle(&mut self, ty: Type) -> Type {
        self.try_default(ty);
        self.shallow(ty)
    }

    /// Like [`Solver::settle`], but also settles what `ty` is an associated type of: the literal in `Array("text")`.
    pub fn settle_with_sources(&mut self, ty: Type) -> Type {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while self.is_unknown(ty)
            && let Some(next) = pending.pop()
        {
            self.try_default(next);
            let Some(index) = self.unbound(next).filter(|&index| seen.insert(index)) else { continue };
            pending.extend(self.variables[index as usize].constraints.iter().filter_map(
                |constraint| match constraint {
                    Constraint::ProjectionOf(source) => Some(*source),
                    _ => None,
                },
            ));
        }
        self.settle(ty)
    }

    /// False if `ty` has defaults and none of them fits.
    pub fn try_default(&mut self, ty: Type) -> bool {
        let program = self.program;
        let Some(index) = self.unbound(ty) else { return true };
        let variable = &self.variables[index as usize];
        let literal = variable.literal;
        let fallback = variable.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Fallback(fallback) => Some(*fallback),
            _ => None,
        });
        if fallback.map(|ty| self.reduce(ty)).is_some_and(|fallback| self.unify(ty, fallback)) {
            return true;
        }
        let Some(literal) = literal else { return true };
        let (arity, second_choice) = match literal {
            Literal::Integer => (0, Some(Known::Double)),
            Literal::Scalar | Literal::Character => (0, Some(Known::Character)),
            Literal::Float | Literal::String => (0, None),
            Literal::Array => (1, Some(Known::Set)),
            Literal::Dictionary => (2, None),
        };
        let mut unmet = None;
        let has_default = [literal.default_type()].into_iter().chain(second_choice).any(|known| {
            let args: Vec<_> = (0..arity).map(|_| self.fresh()).collect();
            let candidate = program.known_type(known, &args);
            let fits = self.attempt(|solver| solver.require_well_formed(candidate) && solver.equate(ty, candidate));
            unmet = unmet.or(self.unmet);
            fits
        });
        self.unmet = unmet;
        has_default
    }

    /// Settles every undecided part of `ty`. False if some literal in it can have no type.
    pub fn settle_all(&mut self, ty: Type) -> bool {
        if !self.program.contents(ty).variable {
            return true;
        }
        let mut all_settled = self.try_default(ty);
        self.kind(ty).parts().into_iter().for_each(|part| all_settled &= self.settle_all(part));
        all_settled
    }

    /// Whether the type of a literal among the first `count` variables has been decided since the snapshot.
    pub fn has_decided_literal(&self, since: Snapshot, count: usize) -> bool {
        self.trail[since.0..].iter().any(|change| {
        matches!(*change, Change::Bound(index) if (index as usize) < count && self.variables[index as usize].literal.is_some())
    })
    }

    /// Settles the variables made since there were `start` of them. False if some literal can have no type.
    pub fn settle_since(&mut self, start: usize) -> bool {
        let mut all_settled = true;
        // Collections go first, outermost first, since they join their elements. Then `1 / 2.0` must not meet an `Int`.
        let rounds: [fn(Option<Literal>) -> bool; 3] =
            [|literal| literal >= Some(Literal::Array), |literal| literal == Some(Literal::Float), |_| true];
        for (round, applies) in rounds.into_iter().enumerate() {
            let mut index = start;
            while index < self.variables.len() {
                let end = self.variables.len();
                for offset in 0..end - index {
                    let position = if round == 0 { end - 1 - offset } else { index + offset };
                    let variable = &self.variables[position];
                    if variable.binding.is_none() && applies(variable.literal) {
                        let ty = self.program.intern(TypeKind::Variable(position as u32));
                        if !self.try_default(ty) {
                            all_settled = false;
                            self.variables[position].binding = Some(Type::ERROR);
                            self.trail.push(Change::Bound(position as u32));
                        }
                    }
                }
                index = end;
            }
        }
        all_settled
    }
}
