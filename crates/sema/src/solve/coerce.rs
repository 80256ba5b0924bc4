//! Implicit conversions: which exist, and what they cost.

use super::{Literal, Score, Solver};
use crate::*;

/// What a conversion costs so far, and the parts of it that cannot be decided until more is known.
#[derive(Default)]
pub(crate) struct Residue {
    pub cost: Score,
    /// The first type must convert to the second. The flag is set if they are payloads of optionals or elements of collections.
    pub conversions: Vec<(Type, Type, bool)>,
    /// Collections that cost an upcast, unless they turn out to have the same type.
    pub collections: Vec<(Type, Type)>,
}

impl Solver<'_> {
    /// Makes a value of type `from` usable as a `to`, and takes each variable to be the type that it meets. That is
    /// enough to compare declarations. On failure nothing is bound.
    pub fn coerce(&mut self, from: Type, to: Type) -> bool {
        self.coercion_cost(from, to).is_some()
    }

    /// Like [`Solver::coerce`], but no value may become an optional on the way.
    pub fn coerce_without_wrapping(&mut self, from: Type, to: Type) -> bool {
        self.strip_optionals(from).1 >= self.strip_optionals(to).1
            && self.coercion_cost(from, to).is_some_and(|cost| !cost.counts(Score::WRAP, Score::COLLECTION_UPCAST))
    }

    fn coercion_cost(&mut self, from: Type, to: Type) -> Option<Score> {
        let mut rest = Residue::default();
        let holds = self.attempt(|solver| {
            solver.relate(from, to, &mut rest)
                && std::mem::take(&mut rest.conversions).into_iter().all(|(from, to, _)| {
                    let mut again = Residue::default();
                    solver.unify(from, to) || solver.relate(from, to, &mut again) && again.conversions.is_empty()
                })
        });
        holds.then_some(rest.cost)
    }

    /// Takes a conversion apart, and binds only what it leaves no choice about. On failure, variables may be left bound.
    pub fn relate(&mut self, from: Type, to: Type, rest: &mut Residue) -> bool {
        let (from, to) = (self.shallow(from), self.shallow(to));
        let must_be_same = match (self.is_unknown(from), self.is_unknown(to)) {
            _ if from == to || from == Type::ERROR || to == Type::ERROR => true,
            (false, false) => return self.relate_known(from, to, rest),
            (true, false) if self.strip_optionals(to).0 == from => {
                rest.cost += Score::WRAP;
                return true;
            }
            (true, false) if self.is_literal(from) => return self.relate_literal(from, to, rest),
            (true, false) => self.has_no_subtypes(to),
            (true, true) if self.plain_protocols(to).next().is_none() => false,
            // A function conforms to nothing.
            (true, true) if self.literals(from).contains(Literal::Function) => return false,
            (true, true) => self.is_literal(from),
            (false, true) => !self.may_widen(from, to),
        };
        if must_be_same {
            return self.equate(from, to);
        }
        rest.conversions.push((from, to, false));
        true
    }

    fn relate_literal(&mut self, literal: Type, to: Type, rest: &mut Residue) -> bool {
        let (program, kinds) = (self.program, self.literals(literal));
        let is_accepted = kinds.iter().all(|kind| self.accepts(to, kind));
        match program.optional_payload(to) {
            Some(payload) if !is_accepted => {
                rest.cost += Score::WRAP;
                self.relate(literal, payload, rest)
            }
            // The literal gets its default type, which then converts.
            None if self.holds_other_types(to) && !is_accepted && !kinds.contains(Literal::Nil) => {
                rest.conversions.push((literal, to, false));
                true
            }
            _ => self.equate(literal, to),
        }
    }

    fn relate_known(&mut self, from: Type, to: Type, rest: &mut Residue) -> bool {
        let program = self.program;
        if let Some(payload) = program.optional_payload(to) {
            let Some(inner) = program.optional_payload(from) else {
                rest.cost += Score::WRAP;
                return self.relate(from, payload, rest);
            };
            return self.relate_parts(inner, payload, rest);
        }
        match (program.kind(from), program.kind(to)) {
            (_, TypeKind::Existential(_)) => {
                rest.cost += if to == Type::ANY { Score::TO_ANY } else { Score::ZERO };
                self.erase(from, to)
            }
            _ if program.is_known(Known::AnyHashable, to) => {
                rest.cost += Score::TO_HASHABLE;
                program.known(Known::Hashable).is_some_and(|id| self.erase(from, program.existential_of(id)))
            }
            (TypeKind::Tuple(given), TypeKind::Tuple(wanted)) => tuple_order(given, wanted).is_some_and(|order| {
                order.into_iter().zip(wanted).all(|(index, wanted)| self.relate(given[index].ty, wanted.ty, rest))
            }),
            (TypeKind::Function(a), TypeKind::Function(b)) => self.relate_functions(a, b, rest),
            (&TypeKind::Metatype(a), &TypeKind::Metatype(b)) if self.is_unknown(a) && self.has_instances(b) => {
                rest.conversions.push((from, to, false));
                true
            }
            (&TypeKind::Metatype(a), &TypeKind::Metatype(b)) => self.unify(a, b) || self.subtype(a, b),
            (TypeKind::Nominal(a, given), TypeKind::Nominal(b, wanted)) if a == b && self.is_covariant(to) => {
                rest.collections.push((from, to));
                given.iter().zip(wanted).all(|(&a, &b)| self.relate_parts(a, b, rest))
            }
            _ if self.are_double_and_cgfloat(from, to) => {
                let is_to_double = program.is_known(Known::Double, to);
                rest.cost += if is_to_double { Score::TO_DOUBLE } else { Score::TO_DOUBLE + Score::TO_DOUBLE };
                true
            }
            _ if program.is_class(to) => self.upcast(from, to),
            _ => self.equate(from, to),
        }
    }

    fn relate_parts(&mut self, from: Type, to: Type, rest: &mut Residue) -> bool {
        let (earlier, pair) = (rest.conversions.len(), (self.shallow(from), self.shallow(to)));
        let holds = !self.are_double_and_cgfloat(pair.0, pair.1) && self.relate(from, to, rest);
        rest.conversions[earlier..].iter_mut().for_each(|open| open.2 |= (open.0, open.1) == pair);
        holds
    }

    /// Each converts to the other, but not inside an optional or a collection.
    pub fn are_double_and_cgfloat(&self, a: Type, b: Type) -> bool {
        a != b && self.is_double_or_cgfloat(a) && self.is_double_or_cgfloat(b)
    }

    fn is_double_or_cgfloat(&self, ty: Type) -> bool {
        self.program.scalar_name(ty).is_some_and(|name| name == "f64")
    }

    fn relate_functions(&mut self, from: &FunctionType, to: &FunctionType, rest: &mut Residue) -> bool {
        let params_convert = match to.params.as_slice() {
            // `(A, B) -> R` may stand for `((A, B)) -> R`, and `() -> R` for `(Void) -> R`.
            [only] if from.params.len() != 1 && !only.is_inout => {
                let parts: Vec<_> = from.params.iter().map(|param| param.ty).collect();
                rest.cost += Score::FUNCTION_CONVERSION;
                self.relate(only.ty, self.program.tuple_of(&parts), rest)
            }
            params => {
                params.len() == from.params.len()
                    && params.iter().zip(&from.params).all(|(&given, &taken)| self.relate_params(given, taken, rest))
            }
        };
        if to.is_async && !from.is_async {
            rest.cost += Score::SYNC_IN_ASYNC;
        }
        // Swift 5 mode lets a function type lose its global actor.
        let changes_actor = !to.is_async && from.global_actor.zip(to.global_actor).is_some_and(|(a, b)| a != b);
        let effects_convert = (to.throws || !from.throws) && (to.is_async || !from.is_async) && !changes_actor;
        params_convert && effects_convert && self.relate(from.result, to.result, rest)
    }

    fn relate_params(&mut self, given: ParamType, taken: ParamType, rest: &mut Residue) -> bool {
        match (given.is_inout, taken.is_inout) {
            _ if given.is_variadic != taken.is_variadic => false,
            (false, false) => self.relate(given.ty, taken.ty, rest),
            (a, b) => a == b && self.equate(given.ty, taken.ty),
        }
    }

    /// Whether converting the elements converts the whole.
    pub fn is_covariant(&self, ty: Type) -> bool {
        [Known::Array, Known::Dictionary, Known::Set].into_iter().any(|known| self.program.is_known(known, ty))
    }

    /// An existential or `AnyHashable`: a box, which says little about the type of what is put in.
    pub fn holds_other_types(&self, ty: Type) -> bool {
        self.program.is_existential(ty) || self.program.is_known(Known::AnyHashable, ty)
    }

    /// Whether `ty.Type` has values other than `ty.self`.
    fn has_instances(&self, ty: Type) -> bool {
        let ty = self.shallow(ty);
        self.program.is_existential(ty) || self.program.is_class(ty)
    }

    /// Whether nothing but a `ty` converts to `ty`.
    fn has_no_subtypes(&self, ty: Type) -> bool {
        let (program, ty) = (self.program, self.shallow(ty));
        match program.kind(ty) {
            TypeKind::Nominal(_, args) if self.is_covariant(ty) => args.iter().all(|&arg| self.has_no_subtypes(arg)),
            TypeKind::Nominal(..) if program.may_use_cgfloat && self.is_double_or_cgfloat(ty) => false,
            // A class that is final can still be the bound of a generic parameter.
            TypeKind::Nominal(..) => {
                !program.is_class(ty) && program.optional_payload(ty).is_none() && !self.holds_other_types(ty)
            }
            TypeKind::Tuple(elements) => elements.is_empty(),
            _ => ty == Type::NEVER || program.is_abstract(ty),
        }
    }

    /// The protocols required of a variable that rule out optionals and boxes, to which nearly everything converts.
    fn plain_protocols(&self, variable: Type) -> impl Iterator<Item = NominalId> {
        let program = self.program;
        let states = move |known, protocol| {
            program.known(known).is_some_and(|id| program.conformances(id).contains_key(&protocol))
        };
        self.waiting_protocols(variable).filter(move |&protocol| {
            !program.is_universal(protocol)
                && program.known(Known::Error) != Some(protocol)
                && !states(Known::Optional, protocol)
                && !states(Known::AnyHashable, protocol)
        })
    }

    /// Whether a `from` could convert to `variable` and yet be another type.
    fn may_widen(&mut self, from: Type, variable: Type) -> bool {
        let program = self.program;
        if self.plain_protocols(variable).next().is_none() {
            return true;
        }
        match program.as_nominal(from) {
            Some((id, _)) if program.is_class(from) || self.is_covariant(from) => self
                .plain_protocols(variable)
                .all(|protocol| program.ancestors(id).any(|id| program.conformances(id).contains_key(&protocol))),
            _ if self.is_double_or_cgfloat(from) => !program.is_known(Known::Double, from),
            _ => self.class_of(from).is_some(),
        }
    }

    /// Whether `as` turns a value into the Foundation class that stands for it, or the reverse. A literal that the class
    /// does not take itself gets its default type first.
    pub fn bridges(&mut self, from: Type, to: Type) -> bool {
        let program = self.program;
        let conforms = |solver: &mut Self, ty: Type, protocol: &str| {
            let mut bounds = solver.bounds(ty).protocols.clone().into_iter();
            program.prelude_nominal(protocol).is_some_and(|id| bounds.any(|it| it == id) || solver.conforms(ty, id))
        };
        let (from, to) = match self.optional_payload(from).zip(self.optional_payload(to)) {
            Some((from, to)) => (self.shallow(from), self.shallow(to)),
            None => (self.shallow(from), self.shallow(to)),
        };
        let is_object = |solver: &mut Self, ty| program.is_class(ty) && conforms(solver, ty, "_BridgingObject");
        match (is_object(self, from), is_object(self, to)) {
            (false, true) if self.is_unknown(from) => !self.literals(from).iter().all(|kind| self.accepts(to, kind)),
            (false, true) => conforms(self, from, "_Bridgeable") || conforms(self, from, "Error"),
            (true, false) => !self.is_unknown(to) && conforms(self, to, "_Bridgeable"),
            _ => false,
        }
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
}

/// For each element of `wanted`, the element of `given` that it takes: the one with its label, or else the next.
pub(crate) fn tuple_order(given: &[TupleElement], wanted: &[TupleElement]) -> Option<Vec<usize>> {
    if given.len() != wanted.len() {
        return None;
    }
    let by_label = |element: &TupleElement| given.iter().position(|it| it.label.is_some() && it.label == element.label);
    let named: Vec<_> = wanted.iter().map(by_label).collect();
    let mut others = (0..given.len()).filter(|&index| given[index].label.is_none() || !named.contains(&Some(index)));
    let source = |(element, named): (&TupleElement, &Option<usize>)| {
        named.or_else(|| others.next().filter(|&index| element.label.is_none() || given[index].label.is_none()))
    };
    wanted.iter().zip(&named).map(source).collect()
}
