//! Relates types that may hold inference variables.
//!
//! There is no search here: that is in `check::search`. A variable keeps the requirements that wait for it, and binding
//! it checks them at once. Every change goes on a trail, so that callers can try alternatives.

mod coerce;
mod environment;
mod hiding;
mod literals;
mod require;
mod score;
mod variables;

use std::rc::Rc;

use rustc_hash::FxHashSet;

pub(crate) use self::coerce::{Residue, tuple_order};
pub(crate) use self::environment::Environment;
pub(crate) use self::literals::{Literal, Literals};
pub(crate) use self::score::Score;
use crate::declare::Requirement;
use crate::*;

pub(crate) struct Solver<'p> {
    pub program: &'p Program,
    environment: Rc<Environment>,
    reveals_opaque: bool,
    variables: Vec<Variable>,
    trail: Vec<Change>,
    /// The latest requirement that did not hold, for a diagnostic.
    pub unmet: Option<Requirement>,
}

#[derive(Default)]
struct Variable {
    binding: Option<Type>,
    literals: Literals,
    waiting: Vec<Waiting>,
}

/// What must hold of a variable once it is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Waiting {
    Conforms(NominalId),
    Subclass(Type),
    Class,
    /// Its associated type of that name is this type.
    Projects(Name, Type),
    /// It is an associated type of this type, which was not known either.
    ProjectionOf(Type),
}

enum Change {
    Bound(u32),
    Literals(u32, Literals),
    Waiting(u32),
}

/// A state that the solver can return to. Variables made since then remain, as they were when new.
#[derive(Clone, Copy, Default)]
pub(crate) struct Snapshot(usize);

impl<'p> Solver<'p> {
    pub fn new(program: &'p Program, environment: Rc<Environment>) -> Self {
        Solver { program, environment, reveals_opaque: false, variables: Vec::new(), trail: Vec::new(), unmet: None }
    }

    pub fn revealing(self) -> Self {
        Solver { reveals_opaque: true, ..self }
    }

    pub fn fresh(&mut self) -> Type {
        self.add_variable(Variable::default())
    }

    fn add_variable(&mut self, variable: Variable) -> Type {
        self.variables.push(variable);
        self.program.intern(TypeKind::Variable(self.variables.len() as u32 - 1))
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.trail.len())
    }

    pub fn roll_back(&mut self, snapshot: Snapshot) {
        for change in self.trail.drain(snapshot.0..).rev() {
            match change {
                Change::Bound(index) => self.variables[index as usize].binding = None,
                Change::Literals(index, literals) => self.variables[index as usize].literals = literals,
                Change::Waiting(index) => drop(self.variables[index as usize].waiting.pop()),
            }
        }
    }

    /// Keeps what `relate` binds only if it succeeds.
    pub fn attempt(&mut self, relate: impl FnOnce(&mut Self) -> bool) -> bool {
        let snapshot = self.snapshot();
        let holds = relate(self);
        if !holds {
            self.roll_back(snapshot);
        }
        holds
    }

    /// Keeps nothing that `relate` binds.
    pub fn probe<T>(&mut self, relate: impl FnOnce(&mut Self) -> T) -> T {
        let snapshot = self.snapshot();
        let answer = relate(self);
        self.roll_back(snapshot);
        answer
    }

    /// Follows bound variables at the top of `ty`.
    pub fn shallow(&self, mut ty: Type) -> Type {
        while let TypeKind::Variable(index) = self.program.kind(ty)
            && let Some(binding) = self.variables[*index as usize].binding
        {
            ty = binding;
        }
        ty
    }

    /// Replaces every bound variable in `ty`.
    pub fn resolve(&self, ty: Type) -> Type {
        let ty = self.shallow(ty);
        if self.program.contents(ty).variable { self.program.map_parts(ty, |part| self.resolve(part)) } else { ty }
    }

    pub fn kind(&self, ty: Type) -> &'p TypeKind {
        self.program.kind(self.shallow(ty))
    }

    /// The number of the variable that `ty` is, if it is still unbound.
    pub fn variable(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Variable(index) => Some(*index),
            _ => None,
        }
    }

    pub fn is_unknown(&self, ty: Type) -> bool {
        self.variable(ty).is_some()
    }

    pub fn optional_payload(&self, ty: Type) -> Option<Type> {
        self.program.optional_payload(self.shallow(ty))
    }

    /// `ty` without any of its layers of `Optional`, and their number.
    pub fn strip_optionals(&self, ty: Type) -> (Type, usize) {
        match self.optional_payload(ty) {
            Some(payload) => {
                let (core, depth) = self.strip_optionals(payload);
                (core, depth + 1)
            }
            None => (self.shallow(ty), 0),
        }
    }

    /// Makes two types the same. On failure nothing is bound.
    pub fn unify(&mut self, a: Type, b: Type) -> bool {
        self.attempt(|solver| solver.equate(a, b))
    }

    /// Like [`Solver::unify`], but on failure variables may be left bound.
    pub fn equate(&mut self, a: Type, b: Type) -> bool {
        let (a, b) = (self.shallow(a), self.shallow(b));
        let (kind_a, kind_b) = (self.program.kind(a), self.program.kind(b));
        let same_shape = match (kind_a, kind_b) {
            _ if a == b => return true,
            // The newer variable joins the older, which therefore stays open as long as its own statement does.
            (&TypeKind::Variable(x), &TypeKind::Variable(y)) => return self.merge(x.max(y), x.min(y)),
            (&TypeKind::Variable(x), _) => return self.bind(x, b),
            (_, &TypeKind::Variable(y)) => return self.bind(y, a),
            (TypeKind::Error, _) | (_, TypeKind::Error) => return true,
            (TypeKind::Nominal(x, _), TypeKind::Nominal(y, _)) => x == y,
            (TypeKind::Opaque(x, _), TypeKind::Opaque(y, _)) => x == y,
            (TypeKind::Associated(_, x), TypeKind::Associated(_, y)) => x == y,
            (TypeKind::Metatype(_), TypeKind::Metatype(_)) => true,
            (TypeKind::Tuple(x), TypeKind::Tuple(y)) => x.iter().map(|e| e.label).eq(y.iter().map(|e| e.label)),
            (TypeKind::Function(x), TypeKind::Function(y)) => {
                (x.is_async, x.throws, x.global_actor) == (y.is_async, y.throws, y.global_actor)
                    && x.params
                        .iter()
                        .map(|p| (p.is_inout, p.is_variadic))
                        .eq(y.params.iter().map(|p| (p.is_inout, p.is_variadic)))
            }
            (TypeKind::Existential(x), TypeKind::Existential(y)) => {
                (&x.protocols, x.any_object, x.fixed.len()) == (&y.protocols, y.any_object, y.fixed.len())
                    && x.superclass.is_some() == y.superclass.is_some()
            }
            _ => false,
        };
        same_shape && kind_a.parts().into_iter().zip(kind_b.parts()).all(|(a, b)| self.equate(a, b))
    }

    fn merge(&mut self, newer: u32, older: u32) -> bool {
        let old = self.variables[older as usize].literals;
        let literals = old.union(self.variables[newer as usize].literals);
        if literals != old {
            self.trail.push(Change::Literals(older, old));
            self.variables[older as usize].literals = literals;
        }
        self.set_and_wake(newer, self.program.intern(TypeKind::Variable(older)))
    }

    fn bind(&mut self, index: u32, ty: Type) -> bool {
        !self.occurs(index, ty, &mut FxHashSet::default())
            && self.variables[index as usize].literals.iter().all(|literal| self.adopts(ty, literal))
            && self.set_and_wake(index, ty)
    }

    fn occurs(&self, index: u32, ty: Type, followed: &mut FxHashSet<Type>) -> bool {
        let target = self.shallow(ty);
        match self.program.kind(target) {
            TypeKind::Variable(other) => *other == index,
            _ if !self.program.contents(target).variable || target != ty && !followed.insert(target) => false,
            kind => kind.parts().into_iter().any(|part| self.occurs(index, part, followed)),
        }
    }

    fn set_and_wake(&mut self, index: u32, ty: Type) -> bool {
        self.trail.push(Change::Bound(index));
        self.variables[index as usize].binding = Some(ty);
        (0..self.variables[index as usize].waiting.len())
            .all(|position| self.constrain(ty, self.variables[index as usize].waiting[position]))
    }

    /// Checks what must hold of `ty`, or leaves it to wait if `ty` is not known yet.
    fn constrain(&mut self, ty: Type, demand: Waiting) -> bool {
        let Some(index) = self.variable(ty) else {
            return match demand {
                Waiting::Conforms(protocol) => self.require(Requirement::Conforms(ty, protocol)),
                Waiting::Subclass(class) => self.require(Requirement::Subclass(ty, class)),
                Waiting::Class => self.require(Requirement::Class(ty)),
                Waiting::Projects(name, result) => {
                    let actual = self.project(ty, name);
                    actual != Type::ERROR && self.require(Requirement::Same(actual, result))
                }
                Waiting::ProjectionOf(_) => true,
            };
        };
        if let Waiting::Projects(name, result) = demand
            && let Some(earlier) = self.waiting_projection(ty, name)
        {
            return self.equate(earlier, result);
        }
        // A long chain of operators asks the same few things again and again.
        let is_repeated = |it: &Waiting| match (*it, demand) {
            (Waiting::ProjectionOf(a), Waiting::ProjectionOf(b)) => self.shallow(a) == self.shallow(b),
            (it, _) => it == demand,
        };
        let is_moot = matches!(demand, Waiting::ProjectionOf(base) if !self.is_unknown(base));
        if !is_moot && !self.waiting(ty).iter().any(is_repeated) {
            self.variables[index as usize].waiting.push(demand);
            self.trail.push(Change::Waiting(index));
        }
        true
    }

    /// The type that stands for `variable.name` until the variable is known.
    fn waiting_projection(&self, variable: Type, name: Name) -> Option<Type> {
        self.waiting(variable).iter().find_map(|waiting| match *waiting {
            Waiting::Projects(other, result) if other == name => Some(result),
            _ => None,
        })
    }

    /// Replaces generic parameters, and reduces what remains under the assumptions in force.
    pub fn substitute(&mut self, ty: Type, substitution: &Substitution) -> Type {
        let program = self.program;
        if !program.contents(ty).generic {
            return ty;
        }
        match program.kind(ty) {
            TypeKind::Param(param) => substitution.get(*param).unwrap_or_else(|| self.rewrite(ty)),
            TypeKind::Associated(base, name) => {
                let base = self.substitute(*base, substitution);
                self.project(base, *name)
            }
            TypeKind::Opaque(func, args) if self.reveals_opaque => {
                let args: Vec<_> = args.iter().map(|&arg| self.substitute(arg, substitution)).collect();
                program.body(*func);
                let hidden = program.func(*func).detail.opaque_type.get().copied().unwrap_or(Type::ERROR);
                self.substitute(hidden, &Substitution::new(program.func_params(*func), &args))
            }
            _ => program.map_parts(ty, |part| self.substitute(part, substitution)),
        }
    }

    /// The one spelling of `ty` under the assumptions in force.
    pub fn reduce(&mut self, ty: Type) -> Type {
        self.substitute(ty, &Substitution::default())
    }
}
