//! Gathers what a component's constraints say about each of its variables.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::*;
use crate::solve::{Literals, Waiting};

/// The variables, under the positions by which they refer to each other.
#[derive(Default)]
pub(super) struct Survey {
    pub variables: IndexMap<Type, Bounds, FxBuildHasher>,
    /// The variables that are the types of literals, in source order.
    pub literals: Vec<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Bounds {
    /// The known types that convert to it, and those that it converts to.
    pub lower: SmallVec<[Type; 2]>,
    pub upper: SmallVec<[Type; 2]>,
    /// Those among them that it should be, if it can.
    pub same: SmallVec<[Type; 2]>,
    /// The variables that convert to it, and those that it converts to.
    pub sources: SmallVec<[usize; 2]>,
    pub targets: SmallVec<[usize; 2]>,
    /// The variables that convert to an optional of it.
    pub optional_sources: SmallVec<[usize; 2]>,
    /// What will say which type it is, once that is itself decided.
    pub awaits: Awaits,
    /// It is part of a type that is still to be related to others, so it may get more bounds.
    pub is_exposed: bool,
    /// It is an argument of something that cannot be looked up yet.
    pub is_early_argument: bool,
    /// It is the result of a closure, whose lone expression may be ignored.
    pub may_be_void: bool,
    pub default: Option<Type>,
    /// A `.name` is to be looked up in it.
    pub implicit_member: Option<ast::Ident>,
    /// It is the type of this key path.
    pub key_path: Option<KeyPathId>,
    pub blame: Option<Blame>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Awaits {
    #[default]
    Nothing,
    /// The statements of a body, which would rather be told.
    Body,
    Operator,
    /// A member, a call, a closure's context, or the type that it is associated with.
    Other,
}

impl Bounds {
    pub fn all_sources(&self) -> impl Iterator<Item = usize> {
        self.sources.iter().chain(&self.optional_sources).copied()
    }

    /// Whether to guess its type would be to forestall something that knows better.
    pub fn is_blocked(&self) -> bool {
        self.awaits >= Awaits::Operator
    }
}

impl Survey {
    pub fn ty(&self, position: usize) -> Type {
        *self.variables.get_index(position).expect("a surveyed variable").0
    }
}

struct Surveyor<'s, 'p> {
    solver: &'s Solver<'p>,
    survey: Survey,
}

impl Checker<'_> {
    pub(super) fn survey(&self, component: &[ConstraintId]) -> Survey {
        let mut surveyor = Surveyor { solver: &self.solver, survey: Survey::default() };
        component.iter().for_each(|&id| surveyor.read(&self.system, self.system.constraint(id)));
        let mut survey = surveyor.survey;
        for (&variable, bounds) in &mut survey.variables {
            for waiting in self.solver.waiting(variable) {
                match *waiting {
                    Waiting::ProjectionOf(base) if self.solver.is_unknown(base) => bounds.awaits = Awaits::Other,
                    Waiting::Subclass(class) => bounds.default = bounds.default.or(Some(class)),
                    _ => {}
                }
            }
        }
        survey
    }

    /// The kinds of the literals whose values reach the variable. A `nil` gets no further than an optional.
    pub(super) fn literals_into(&self, survey: &Survey, position: usize) -> Literals {
        let (mut pending, mut seen, mut all) = (vec![(position, true)], FxHashSet::default(), Literals::default());
        while let Some((current, carries_nil)) = pending.pop() {
            if seen.insert((current, carries_nil)) {
                let (kinds, bounds) = (self.solver.literals(survey.ty(current)), &survey.variables[current]);
                all = all.union(if carries_nil { kinds } else { kinds.without(Literal::Nil) });
                pending.extend(bounds.sources.iter().map(|&source| (source, carries_nil)));
                pending.extend(bounds.optional_sources.iter().map(|&source| (source, false)));
            }
        }
        all
    }
}

impl Surveyor<'_, '_> {
    fn position(&mut self, ty: Type) -> Option<usize> {
        let entry =
            self.survey.variables.entry(Some(self.solver.shallow(ty)).filter(|&ty| self.solver.is_unknown(ty))?);
        let position = entry.index();
        entry.or_default();
        Some(position)
    }

    /// Changes the bounds of `ty`, if it is a variable.
    fn note(&mut self, ty: Type, change: impl FnOnce(&mut Bounds)) {
        if let Some(position) = self.position(ty) {
            change(&mut self.survey.variables[position]);
        }
    }

    fn note_each(&mut self, ty: Type, change: impl Fn(&mut Bounds)) {
        let variables = &mut self.survey.variables;
        self.solver.each_variable(ty, &mut |_, variable| change(variables.entry(variable).or_default()));
    }

    fn expose(&mut self, ty: Type) {
        self.note_each(ty, |bounds| bounds.is_exposed = true);
    }

    /// A result that is known in part will still say what the rest is.
    fn await_from(&mut self, ty: Type, source: Awaits) {
        self.expose(ty);
        self.note(ty, |bounds| bounds.awaits = bounds.awaits.max(source));
    }

    fn read(&mut self, system: &System, constraint: &Constraint) {
        match *constraint {
            Constraint::Convert { from, to, blame }
            | Constraint::Coerce { from, to, blame }
            | Constraint::Pointer { from, to, blame, .. } => self.conversion(from, to, blame),
            Constraint::Parts { from, to, blame } => {
                self.conversion(from, to, blame);
                for (own, other) in [(from, to), (to, from)].into_iter().filter(|it| !self.solver.is_unknown(it.1)) {
                    self.note(own, |bounds| bounds.same.push(other));
                }
            }
            Constraint::Returns { from, to, span, in_closure, .. } => {
                if in_closure && self.solver.shallow(to) == Type::VOID {
                    return self.note(from, |bounds| bounds.default = bounds.default.or(Some(Type::VOID)));
                }
                self.conversion(from, to, Blame::new(from, to, span));
                self.note(to, |bounds| bounds.may_be_void |= in_closure);
            }
            Constraint::Payload { optional, payload, span, .. } => {
                let wanted = self.solver.program.optional_of(payload);
                self.note(optional, |bounds| {
                    bounds.upper.push(wanted);
                    bounds.blame.get_or_insert(Blame::new(optional, wanted, span));
                });
                self.await_from(payload, Awaits::Other);
            }
            Constraint::Unwrappable { result, .. } => self.await_from(result, Awaits::Other),
            Constraint::Literal { ty, .. } => {
                let position = self.position(ty);
                self.survey.literals.extend(position);
            }
            Constraint::Decide { ty, default, span } => self.note(ty, |bounds| {
                bounds.default = default.or(bounds.default);
                bounds.span.get_or_insert(span);
            }),
            Constraint::Lambda(id) => {
                let FunctionType { params, result, .. } = &system.lambdas[id].signature;
                params.iter().map(|param| param.ty).chain([*result]).for_each(|ty| self.await_from(ty, Awaits::Other));
            }
            Constraint::KeyPath(id) => {
                let KeyPath { ty, root, value, .. } = system.key_paths[id];
                self.note(ty, |bounds| bounds.key_path = Some(id));
                [root, value].into_iter().for_each(|ty| self.await_from(ty, Awaits::Other));
            }
            Constraint::Body(id) => self.note_each(system.bodies[id].result, |bounds| {
                (bounds.is_exposed, bounds.awaits) = (true, bounds.awaits.max(Awaits::Body));
            }),
            Constraint::Lookup(id) => self.site(&system.sites[id], false),
            Constraint::Overload(id, _) => self.site(&system.sites[id], true),
            Constraint::Capability(_) | Constraint::Upcast { .. } | Constraint::Uniform(_) => {}
        }
    }

    fn conversion(&mut self, from: Type, to: Type, blame: Blame) {
        let (program, from, to) = (self.solver.program, self.solver.shallow(from), self.solver.shallow(to));
        if let Some((from, to)) = program.instance_type(from).zip(program.instance_type(to)) {
            return self.conversion(from, to, blame);
        }
        let (core, _) = self.solver.strip_optionals(to);
        let (source, target) = (self.position(from), self.position(core));
        if let Some((source, target)) = source.zip(target) {
            self.survey.variables[source].targets.push(target);
            let Bounds { sources, optional_sources, .. } = &mut self.survey.variables[target];
            if core == to { sources } else { optional_sources }.push(source);
        }
        if source.is_none() {
            self.note(to, |bounds| bounds.lower.push(from));
            self.expose(from);
        } else if !self.solver.is_unknown(to) {
            self.note(from, |bounds| bounds.upper.push(to));
            self.expose(to);
        }
        [from, to].into_iter().for_each(|ty| self.note(ty, |bounds| bounds.blame = bounds.blame.or(Some(blame))));
    }

    fn site(&mut self, site: &Site, has_candidates: bool) {
        if site.target == Target::OperatorValue {
            return;
        }
        let is_open_operator = site.is_operator() && !has_candidates;
        self.await_from(site.result, if is_open_operator { Awaits::Operator } else { Awaits::Other });
        for arg in site.arguments() {
            // A variable that is itself an argument can only get upper bounds, which a guess from below respects.
            if self.solver.is_literal(arg.ty) || !self.solver.is_unknown(arg.ty) {
                self.expose(arg.ty);
            }
            self.note(arg.ty, |bounds| bounds.is_early_argument |= !has_candidates && !site.is_operator());
        }
        match site.base {
            Some(base) if has_candidates => self.expose(base),
            Some(base) if site.target == Target::ImplicitMember => {
                let home = self.solver.program.instance_type(base).unwrap_or(base);
                self.note(home, |bounds| bounds.implicit_member = Some(site.name));
            }
            _ => {}
        }
    }
}
