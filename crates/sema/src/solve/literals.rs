//! The kinds of literal, and the types that each can have.

use super::{Solver, Variable};
use crate::*;

/// An expression whose type is the one that its context asks for, and otherwise a default.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Literal {
    Nil,
    Float,
    Integer,
    /// A string literal of one Unicode scalar.
    Scalar,
    /// A string literal of one grapheme cluster.
    Character,
    String,
    Interpolation,
    Bool,
    Array,
    Dictionary,
    /// A closure, or an operator that is used as a value.
    Function,
    /// `\.name`, which is an object or a function.
    KeyPath,
}

/// The kinds of all the literals that share one type.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Literals(u16);

impl Literal {
    /// In the order in which their defaults are tried, so that `1` and `2.5` meet as `Double`s.
    const ALL: [Literal; 12] = {
        use Literal::*;
        [Nil, Float, Integer, Scalar, Character, String, Interpolation, Bool, Array, Dictionary, Function, KeyPath]
    };

    pub fn default_type(self) -> Option<Known> {
        Some(match self {
            Literal::Integer => Known::Int,
            Literal::Float => Known::Double,
            Literal::Scalar | Literal::Character | Literal::String | Literal::Interpolation => Known::String,
            Literal::Bool => Known::Bool,
            Literal::Array => Known::Array,
            Literal::Dictionary => Known::Dictionary,
            Literal::Nil | Literal::Function | Literal::KeyPath => return None,
        })
    }

    fn protocol(self) -> Option<Known> {
        Some(match self {
            Literal::Nil => Known::ExpressibleByNilLiteral,
            Literal::Integer => Known::ExpressibleByIntegerLiteral,
            Literal::Float => Known::ExpressibleByFloatLiteral,
            Literal::Scalar => Known::ExpressibleByUnicodeScalarLiteral,
            Literal::Character => Known::ExpressibleByExtendedGraphemeClusterLiteral,
            Literal::String => Known::ExpressibleByStringLiteral,
            Literal::Interpolation => Known::ExpressibleByStringInterpolation,
            Literal::Bool => Known::ExpressibleByBooleanLiteral,
            Literal::Array => Known::ExpressibleByArrayLiteral,
            Literal::Dictionary => Known::ExpressibleByDictionaryLiteral,
            Literal::Function | Literal::KeyPath => return None,
        })
    }
}

impl Literals {
    pub fn of(literal: Literal) -> Literals {
        Literals(1 << literal as u16)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, literal: Literal) -> bool {
        self.0 & Literals::of(literal).0 != 0
    }

    /// Whether it is the type of a closure or a key path, which brings its own default.
    pub fn has_signature(self) -> bool {
        self.contains(Literal::Function) || self.contains(Literal::KeyPath)
    }

    pub fn union(self, other: Literals) -> Literals {
        Literals(self.0 | other.0)
    }

    pub fn without(self, literal: Literal) -> Literals {
        Literals(self.0 & !Literals::of(literal).0)
    }

    pub fn iter(self) -> impl Iterator<Item = Literal> {
        Literal::ALL.into_iter().filter(move |&literal| self.contains(literal))
    }
}

impl Solver<'_> {
    pub fn fresh_literal(&mut self, literal: Literal) -> Type {
        self.add_variable(Variable { literals: Literals::of(literal), ..Variable::default() })
    }

    /// Empty unless `ty` is the undecided type of a literal.
    pub fn literals(&self, ty: Type) -> Literals {
        self.variable(ty).map_or(Literals::default(), |index| self.variables[index as usize].literals)
    }

    pub fn is_literal(&self, ty: Type) -> bool {
        !self.literals(ty).is_empty()
    }

    /// Whether a literal of this kind can have the type `ty`, which is known.
    pub fn accepts(&mut self, ty: Type, literal: Literal) -> bool {
        let (program, ty) = (self.program, self.shallow(ty));
        match literal.protocol() {
            _ if literal.default_type().is_some_and(|default| program.is_known(default, ty)) => true,
            Some(protocol) => {
                // That a literal cannot have a type is not told as a requirement that does not hold.
                let (unmet, conforms) = (self.unmet, self.conforms_to_known(ty, protocol));
                self.unmet = unmet;
                conforms
            }
            None if literal == Literal::KeyPath && program.is_class(ty) => program.is_key_path(ty),
            None => matches!(program.kind(ty), TypeKind::Function(_) | TypeKind::Error),
        }
    }

    /// Like [`Solver::accepts`], but the conditions of the conformance go on to decide what is open in `ty`.
    pub(super) fn adopts(&mut self, ty: Type, literal: Literal) -> bool {
        let program = self.program;
        let is_open = program.contents(ty).variable
            && program.as_nominal(ty).is_some_and(|(id, _)| !program.nominal(id).in_prelude);
        let protocol = literal.protocol().filter(|_| is_open).and_then(|known| program.known(known));
        self.accepts(ty, literal) && protocol.is_none_or(|id| self.require(declare::Requirement::Conforms(ty, id)))
    }

    /// The default type of a kind of literal, with new variables for its elements.
    pub fn default_of(&mut self, literal: Literal) -> Option<Type> {
        let id =
            self.program.known(if literal == Literal::Nil { Known::Optional } else { literal.default_type()? })?;
        Some(self.fresh_instance(id))
    }

    /// A generic type with a new variable for each of its arguments.
    pub fn fresh_instance(&mut self, id: NominalId) -> Type {
        let args = self.program.nominal_params(id).iter().map(|_| self.fresh()).collect();
        let ty = self.program.intern(TypeKind::Nominal(id, args));
        if self.program.contents(ty).variable {
            self.require_well_formed(ty);
        }
        ty
    }

    /// What the elements of an array literal of this type are.
    pub fn array_literal_element(&mut self, ty: Type) -> Type {
        self.project(ty, Name::new("ArrayLiteralElement"))
    }

    pub fn dictionary_literal_entry(&mut self, ty: Type) -> (Type, Type) {
        (self.project(ty, Name::new("Key")), self.project(ty, Name::new("Value")))
    }
}
