//! Implicit conversions: which exist, what they cost, and the common type of several values.

use super::Solver;
use crate::*;

impl Solver<'_> {
    /// Makes a value of type `from` usable as a `to`. On failure nothing is bound.
    pub fn coerce(&mut self, from: Type, to: Type) -> bool {
        self.attempt(|solver| solver.convert(from, to))
    }

    fn convert(&mut self, from: Type, to: Type) -> bool {
        let program = self.program;
        let (from, to) = (self.shallow(from), self.shallow(to));
        if from == to || from == Type::ERROR || to == Type::ERROR || self.is_unknown(to) {
            return self.equate(from, to);
        }
        if let Some(payload) = program.optional_payload(to) {
            return match program.optional_payload(from) {
                Some(inner) if self.strip_optionals(from).1 >= self.strip_optionals(to).1 => {
                    self.coerce(inner, payload) || self.convert(from, payload)
                }
                _ => self.convert(from, payload),
            };
        }
        match (program.kind(from), program.kind(to)) {
            (TypeKind::Never, _) => true,
            (TypeKind::Variable(_), TypeKind::Existential(_))
                if self.literal(from).is_none() && self.unify(from, to) =>
            {
                true
            }
            (_, TypeKind::Existential(_)) => self.erase(from, to),
            (_, _) if program.is_known(Known::AnyHashable, to) => self.conforms_to_known(from, Known::Hashable),
            (TypeKind::Variable(_), _) => self.equate(from, to),
            (TypeKind::Tuple(a), TypeKind::Tuple(b)) => {
                let labels_agree =
                    |a: &TupleElement, b: &TupleElement| a.label.zip(b.label).is_none_or(|(a, b)| a == b);
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| labels_agree(a, b) && self.convert(a.ty, b.ty))
            }
            (TypeKind::Function(a), TypeKind::Function(b)) => self.convert_function(a, b),
            (TypeKind::Metatype(a), TypeKind::Metatype(b)) => self.unify(*a, *b) || self.subtype(*a, *b),
            (TypeKind::Nominal(a, from_args), TypeKind::Nominal(b, to_args)) if a == b && self.is_covariant(to) => {
                self.unify(from, to) || from_args.iter().zip(to_args).all(|(&a, &b)| self.convert(a, b))
            }
            _ if program.is_class(to) => self.upcast(from, to),
            _ => self.equate(from, to),
        }
    }

    fn is_covariant(&self, ty: Type) -> bool {
        [Known::Array, Known::Dictionary, Known::Set].into_iter().any(|known| self.program.is_known(known, ty))
    }

    fn convert_function(&mut self, from: &FunctionType, to: &FunctionType) -> bool {
        let params_convert = match to.params.as_slice() {
            // `(A, B) -> R` may stand for `((A, B)) -> R`.
            [only] if from.params.len() > 1 && !only.is_inout => {
                let parts: Vec<_> = from.params.iter().map(|param| param.ty).collect();
                self.convert(only.ty, self.program.tuple_of(&parts))
            }
            params => {
                params.len() == from.params.len()
                    && params.iter().zip(&from.params).all(|(given, taken)| match (given.is_inout, taken.is_inout) {
                        (false, false) => self.convert(given.ty, taken.ty),
                        (a, b) => a == b && self.equate(given.ty, taken.ty),
                    })
            }
        };
        params_convert && (to.throws || !from.throws) && self.convert(from.result, to.result)
    }

    fn erase(&mut self, from: Type, existential: Type) -> bool {
        self.program.bound_requirements(from, existential).into_iter().all(|requirement| {
            let requirement = requirement.map(|ty| match self.program.kind(ty) {
                &TypeKind::Associated(base, name) if base == from => self.project(base, name),
                _ => ty,
            });
            self.require_of_content(requirement)
        })
    }

    fn subtype(&mut self, ty: Type, target: Type) -> bool {
        let target = self.shallow(target);
        match (self.kind(ty), self.kind(target)) {
            (_, TypeKind::Existential(_)) => self.erase(self.shallow(ty), target),
            (TypeKind::Metatype(a), TypeKind::Metatype(b)) => self.subtype(*a, *b),
            _ if self.program.is_class(target) => self.upcast(ty, target),
            _ => self.equate(ty, target),
        }
    }

    /// Whether every `ty` is a `target` as it stands, or in a box.
    pub fn is_subtype(&mut self, ty: Type, target: Type) -> bool {
        self.probe(|solver| solver.subtype(ty, target))
    }

    /// What a conversion that holds weighs against an overload that needs it.
    pub fn conversion_cost(&self, from: Type, to: Type) -> u32 {
        const TO_ANY: u32 = 1;
        const OPTIONAL_TO_ANY: u32 = 2;
        const WRAP: u32 = 1 << 4;
        const COLLECTION: u32 = 1 << 8;
        let ((from, from_depth), (to, to_depth)) = (self.strip_optionals(from), self.strip_optionals(to));
        let wraps = WRAP * to_depth.saturating_sub(from_depth) as u32;
        let parts = || self.kind(from).parts().into_iter().zip(self.kind(to).parts());
        wraps
            + match (self.kind(from), self.kind(to)) {
                _ if from_depth > to_depth => OPTIONAL_TO_ANY,
                _ if from == to => 0,
                _ if to == Type::ANY => TO_ANY,
                _ if self.program.is_known(Known::AnyHashable, to) => COLLECTION,
                (TypeKind::Tuple(_), TypeKind::Tuple(_)) => parts().map(|(a, b)| self.conversion_cost(a, b)).sum(),
                (TypeKind::Function(a), TypeKind::Function(b)) => self.conversion_cost(a.result, b.result),
                _ if self.is_covariant(to) && self.resolve(from) != self.resolve(to) => COLLECTION,
                _ => 0,
            }
    }

    /// The nearest type that values of both types convert to.
    pub fn join(&mut self, a: Type, b: Type) -> Option<Type> {
        let program = self.program;
        match (self.optional_payload(a), self.optional_payload(b)) {
            _ if self.shallow(a) == Type::NEVER => return Some(b),
            _ if self.shallow(b) == Type::NEVER || self.unify(a, b) => return Some(a),
            (None, None) => {}
            (x, y) => return self.join(x.unwrap_or(a), y.unwrap_or(b)).map(|payload| program.optional_of(payload)),
        }
        if let (TypeKind::Tuple(x), TypeKind::Tuple(y)) = (self.kind(a), self.kind(b))
            && x.len() == y.len()
        {
            let element = |(x, y): (&TupleElement, &TupleElement)| {
                Some(TupleElement { label: x.label.or(y.label), ty: self.join(x.ty, y.ty)? })
            };
            return x.iter().zip(y).map(element).collect::<Option<_>>().map(|all| program.intern(TypeKind::Tuple(all)));
        }
        if self.coerce(b, a) {
            return Some(a);
        }
        if self.coerce(a, b) {
            return Some(b);
        }
        match (self.kind(a), self.kind(b)) {
            (TypeKind::Metatype(x), TypeKind::Metatype(y)) => {
                self.common_superclass(*x, *y).map(|ty| program.metatype_of(ty))
            }
            (TypeKind::Nominal(x, xs), TypeKind::Nominal(y, ys)) if x == y && self.is_covariant(self.shallow(a)) => {
                let args = xs.iter().zip(ys).map(|(&x, &y)| self.join(x, y)).collect::<Option<_>>()?;
                Some(program.intern(TypeKind::Nominal(*x, args)))
            }
            _ => self.common_superclass(a, b),
        }
    }

    fn common_superclass(&mut self, a: Type, b: Type) -> Option<Type> {
        let mut class = self.class_of(a)?;
        while !self.coerce(b, class) {
            class = self.superclass(class)?;
        }
        Some(class)
    }

    pub fn join_all(&mut self, types: &[Type]) -> Option<Type> {
        let Some((&first, rest)) = types.split_first() else { return Some(self.fresh()) };
        let snapshot = self.snapshot();
        let joined = rest.iter().try_fold(first, |joined, &ty| self.join(joined, ty));
        if joined.is_none() {
            self.roll_back(snapshot);
        }
        joined
    }
}
