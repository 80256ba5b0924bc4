//! The types worth trying for a variable that only conversions constrain.

use itertools::Itertools;

use super::survey::{Awaits, Bounds, Survey};
use super::*;
use crate::solve::Literals;

/// The types that it should be, the types that meet it, wider ones, then `Double` for an integer literal, and last its default.
pub(super) const TIERS: usize = 5;

pub(super) struct Guess {
    variable: Type,
    bounds: Bounds,
    /// The kinds of the literals whose values reach it.
    literals: Literals,
    /// Values whose types are not known yet convert to it.
    has_open_sources: bool,
    /// The types in which a protocol's extension offers its `.name`, each with that member.
    offers: Vec<(Entity, Type)>,
}

impl Checker<'_> {
    pub(super) fn guess(&self, survey: &Survey, position: usize) -> Step {
        let mut bounds = survey.variables[position].clone();
        let distinct = |types: &[Type]| types.iter().map(|&ty| self.solver.resolve(ty)).unique().collect();
        (bounds.lower, bounds.upper) = (distinct(&bounds.lower), distinct(&bounds.upper));
        bounds.same = distinct(&bounds.same);
        let is_open = |source: usize| {
            let kinds = self.solver.literals(survey.ty(source));
            kinds.is_empty() || kinds.has_signature()
        };
        Step::Guess(Box::new(Guess {
            variable: survey.ty(position),
            literals: self.literals_into(survey, position),
            has_open_sources: bounds.awaits == Awaits::Body || bounds.all_sources().any(is_open),
            offers: self.offers(survey, position),
            bounds,
        }))
    }

    pub(super) fn has_offers(&self, survey: &Survey, position: usize) -> bool {
        !self.offers(survey, position).is_empty()
    }

    /// Where any `P` is expected, `.name` may come from an `extension P where Self == T`. Returns each such `T`.
    fn offers(&self, survey: &Survey, position: usize) -> Vec<(Entity, Type)> {
        let (program, bounds) = (self.program, &survey.variables[position]);
        let Some(name) = bounds.implicit_member else { return Vec::new() };
        let upper = bounds.upper.iter().map(|&ty| self.solver.strip_optionals(ty).0);
        let expected = upper.chain(bounds.targets.iter().chain([&position]).map(|&target| survey.ty(target)));
        let mut offers = Vec::new();
        for protocol in expected.flat_map(|ty| self.solver.required_protocols(ty)) {
            for &member in program.members_named(protocol, name.name).iter() {
                offers.extend(program.requirements(program.head(member).context).iter().find_map(|it| match *it {
                    declare::Requirement::Same(subject, ty) if subject == program.self_type(protocol) => {
                        Some((member, ty))
                    }
                    _ => None,
                }));
            }
        }
        offers
    }

    pub(super) fn guesses(&mut self, guess: &Guess, tier: usize) -> Vec<Type> {
        let mut types = match tier {
            0 => return guess.bounds.same.to_vec(),
            1 => self.nearest_types(guess),
            2 => self.wider_types(guess),
            3 if guess.bounds.lower.is_empty() && guess.literals == Literals::of(Literal::Integer) => {
                vec![self.program.known_type(Known::Double, &[])]
            }
            3 => Vec::new(),
            _ => Vec::from_iter(guess.bounds.default),
        };
        types.retain(|&ty| !guess.bounds.same.contains(&ty));
        if types.len() > 1 { types.into_iter().unique().collect() } else { types }
    }

    /// The join of the lower bounds goes first, so that it wins a tie.
    fn nearest_types(&mut self, guess: &Guess) -> Vec<Type> {
        let Bounds { lower, upper, default, .. } = &guess.bounds;
        if let Some(id) = guess.bounds.key_path {
            return self.key_path_types(id);
        }
        if self.solver.literals(guess.variable).contains(Literal::Function) {
            return Vec::from_iter(*default);
        }
        if !guess.offers.is_empty() && lower.is_empty() {
            let open = |&(member, ty): &(Entity, Type)| {
                let params = self.program.own_params(member);
                let args: Vec<_> = params.iter().map(|_| self.solver.fresh()).collect();
                self.solver.substitute(ty, &Substitution::new(params, &args))
            };
            return guess.offers.iter().map(open).collect();
        }
        let mut types = Vec::from_iter(self.join(lower, guess.literals));
        if lower.is_empty() && !upper.iter().any(|&ty| self.is_telling(ty)) {
            types.extend(self.defaults(guess));
        }
        let is_alone = types.is_empty();
        types.extend(upper.iter().filter(|&&ty| is_alone || !self.is_vague(ty)));
        types
    }

    /// An optional of another variable says only that a value may be optional.
    fn is_vague(&self, ty: Type) -> bool {
        self.solver.is_unknown(self.solver.strip_optionals(ty).0)
    }

    /// Whether converting to `ty` says much about a value's own type.
    pub(super) fn is_telling(&self, ty: Type) -> bool {
        let (core, _) = self.solver.strip_optionals(ty);
        !self.solver.is_unknown(core) && !self.solver.holds_other_types(core)
    }

    /// The default types of the literals that reach it.
    fn defaults(&mut self, guess: &Guess) -> Vec<Type> {
        guess.literals.iter().filter_map(|kind| self.solver.default_of(kind)).collect()
    }

    fn wider_types(&mut self, guess: &Guess) -> Vec<Type> {
        let (program, Bounds { lower, upper, .. }) = (self.program, &guess.bounds);
        let mut types = Vec::new();
        for &ty in upper.iter().filter(|&&ty| !self.is_vague(ty)) {
            types.extend(std::iter::successors(program.optional_payload(ty), |&ty| program.optional_payload(ty)));
        }
        let Some(joined) = self.join(lower, Literals::default()) else {
            if upper.iter().any(|&ty| self.is_telling(ty)) {
                types.extend(self.defaults(guess));
            }
            return types;
        };
        let mut class = self.solver.class_of(joined);
        while let Some(ancestor) = class {
            types.extend(Some(ancestor).filter(|&ancestor| ancestor != joined));
            class = self.solver.superclass(ancestor);
        }
        match program.kind(joined) {
            TypeKind::Nominal(id, _) if self.solver.is_covariant(joined) && lower.len() == 1 => {
                types.push(self.solver.fresh_instance(*id));
            }
            TypeKind::Function(function) if guess.has_open_sources => {
                let widest = FunctionType { result: self.solver.fresh(), throws: true, ..function.clone() };
                types.push(program.intern(TypeKind::Function(widest)));
            }
            _ => {}
        }
        types.extend(guess.has_open_sources.then(|| program.optional_of(joined)));
        types.extend(guess.bounds.may_be_void.then_some(Type::VOID));
        types
    }

    /// The outermost layer of the nearest type to which all of `types` convert. Its parts are new variables, whose own
    /// bounds are then joined in turn. Where there is no such type, any of them will show that.
    fn join(&mut self, types: &[Type], literals: Literals) -> Option<Type> {
        let (program, &first) = (self.program, types.first()?);
        let is_optional = |&ty: &Type| program.optional_payload(ty).is_some();
        let needs_nil = literals.contains(Literal::Nil) && !self.solver.accepts(first, Literal::Nil);
        if needs_nil || types.len() > 1 && types.iter().any(is_optional) {
            return Some(program.optional_of(self.solver.fresh()));
        }
        if let Some(&boxed) = types.iter().find(|&&ty| types.len() == 1 || self.solver.holds_other_types(ty)) {
            let takes_all = |&&ty: &&Type| {
                self.solver.holds_other_types(ty)
                    && self.solver.probe(|it| types.iter().all(|&from| it.coerce(from, ty)))
            };
            return Some(types.iter().skip_while(|_| types.len() == 1).find(takes_all).copied().unwrap_or(boxed));
        }
        let kinds = || types.iter().map(|&ty| program.kind(ty));
        Some(match program.kind(first) {
            TypeKind::Tuple(elements) => {
                let label = |index: usize| {
                    let labels = kinds()
                        .filter_map(|kind| if let TypeKind::Tuple(it) = kind { it.get(index)?.label } else { None });
                    labels.into_iter().all_equal_value().ok()
                };
                let element = |index| TupleElement { label: label(index), ty: self.solver.fresh() };
                program.intern(TypeKind::Tuple((0..elements.len()).map(element).collect()))
            }
            TypeKind::Function(function) => {
                let throws = kinds().any(|kind| matches!(kind, TypeKind::Function(it) if it.throws));
                let params = function.params.iter().map(|&it| ParamType { ty: self.solver.fresh(), ..it }).collect();
                let is_async = kinds().any(|kind| matches!(kind, TypeKind::Function(it) if it.is_async));
                let global_actor = types.iter().find_map(|&ty| program.as_function(ty)?.global_actor);
                let result = self.solver.fresh();
                program.intern(TypeKind::Function(FunctionType { params, result, is_async, throws, global_actor }))
            }
            TypeKind::Metatype(_) => {
                let instances: Vec<_> = types.iter().map(|&ty| program.instance_type(ty).unwrap_or(ty)).collect();
                program.metatype_of(self.common_superclass(&instances).unwrap_or(Type::ANY))
            }
            TypeKind::Nominal(id, _) if self.solver.is_covariant(first) => self.solver.fresh_instance(*id),
            _ if self.solver.are_double_and_cgfloat(first, types[1]) => program.known_type(Known::Double, &[]),
            _ if first == Type::NEVER => types[1],
            _ => self.common_superclass(types).unwrap_or(first),
        })
    }

    fn common_superclass(&mut self, types: &[Type]) -> Option<Type> {
        let mut class = self.solver.class_of(types[0])?;
        while !self.solver.probe(|solver| types.iter().all(|&ty| solver.coerce(ty, class))) {
            class = self.solver.superclass(class)?;
        }
        Some(class)
    }

    pub(super) fn take_guess(&mut self, guess: &Guess, ty: Type) -> Result<(), Fault> {
        let span = guess.bounds.blame.map(|blame| blame.span).or(guess.bounds.span).unwrap_or(self.func.span);
        if self.program.is_oversized(ty) {
            return Err(Fault::Unusable(ty, span));
        }
        self.solver.unmet = None;
        if !self.solver.unify(guess.variable, ty) {
            return Err(Fault::Mismatch(Blame { reason: Reason::Guess, ..Blame::new(ty, guess.variable, span) }));
        }
        self.require_decided(ty, span);
        Ok(())
    }
}
