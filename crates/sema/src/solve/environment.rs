//! What is assumed of generic parameters, and what follows for their associated types.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Solver, Waiting};
use crate::declare::{Entity, Requirement, TypeEntity};
use crate::*;

#[derive(Default)]
pub(crate) struct Environment {
    /// Requirements other than same-type ones, on reduced subjects.
    facts: Vec<Requirement>,
    /// Each abstract type here reduces to the other type.
    rules: Vec<(Type, Type)>,
    bounds: RefCell<FxHashMap<Type, Rc<Bounds>>>,
    projections: RefCell<FxHashMap<Type, Type>>,
    /// The answers of [`Solver::hides`].
    pub(super) hidden: RefCell<FxHashMap<(Type, Entity, Entity), bool>>,
}

/// All that is known of an abstract or existential type.
#[derive(Default)]
pub(crate) struct Bounds {
    /// With those that they inherit.
    pub protocols: Vec<NominalId>,
    pub superclass: Option<Type>,
    pub is_class: bool,
}

impl Solver<'_> {
    pub fn environment(&self) -> Rc<Environment> {
        self.environment.clone()
    }

    fn change_environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let (facts, rules) = (self.environment.facts.clone(), self.environment.rules.clone());
        let mut environment = Environment { facts, rules, ..Environment::default() };
        change(&mut environment);
        self.environment = Rc::new(environment);
    }

    /// Takes the requirements as true from now on.
    pub fn assume(&mut self, requirements: &[Requirement]) {
        let facts = requirements.iter().filter(|requirement| !matches!(requirement, Requirement::Same(..)));
        self.change_environment(|environment| environment.facts.extend(facts));
        for &requirement in requirements {
            if let Requirement::Same(a, b) = requirement {
                self.reduce_facts();
                self.assume_same(a, b);
            }
        }
        self.reduce_facts();
    }

    fn reduce_facts(&mut self) {
        let facts: Vec<_> =
            self.environment.facts.clone().into_iter().map(|fact| fact.map(|ty| self.reduce_or_keep(ty))).collect();
        if facts != self.environment.facts {
            self.change_environment(|environment| environment.facts = facts);
        }
    }

    /// A fact's subject may only become valid through a rule that is still to come.
    fn reduce_or_keep(&mut self, ty: Type) -> Type {
        Some(self.reduce(ty)).filter(|&reduced| reduced != Type::ERROR).unwrap_or(ty)
    }

    fn assume_same(&mut self, a: Type, b: Type) {
        let program = self.program;
        let (a, b) = (self.reduce(a), self.reduce(b));
        let Some((from, to)) = self.orient(a, b) else {
            if a != b && !program.is_abstract(a) && !program.is_abstract(b) {
                let parts = program.kind(a).parts().into_iter().zip(program.kind(b).parts());
                parts.for_each(|(a, b)| self.assume_same(a, b));
            }
            return;
        };
        let bounds = self.bounds(from);
        let inherited = bounds.protocols.iter().map(|&protocol| Requirement::Conforms(to, protocol));
        self.change_environment(|environment| {
            environment.rules.push((from, to));
            environment.facts.extend(inherited);
        });
    }

    /// Which of two equal types gives way to the other: the abstract one, then the longer, then the later.
    fn orient(&self, a: Type, b: Type) -> Option<(Type, Type)> {
        let program = self.program;
        let weight = |ty| {
            let path: Vec<_> = self.path(ty).collect();
            let root = match path.last().map(|&root| program.kind(root)) {
                Some(TypeKind::Param(param)) => Some(*param),
                _ => None,
            };
            (program.is_abstract(ty), path.len(), root, ty)
        };
        let (from, to) = if weight(a) > weight(b) { (a, b) } else { (b, a) };
        (program.is_abstract(from) && !program.mentions(to, from)).then_some((from, to))
    }

    /// `T.A.B`, `T.A`, `T`.
    fn path(&self, ty: Type) -> impl Iterator<Item = Type> + use<'_> {
        std::iter::successors(Some(ty), |&ty| match self.program.kind(ty) {
            TypeKind::Associated(base, _) => Some(*base),
            _ => None,
        })
    }

    /// Applies the rule for exactly this type, if there is one.
    pub(super) fn rewrite(&mut self, ty: Type) -> Type {
        match self.environment.rules.iter().find(|&&(from, _)| from == ty) {
            Some(&(_, to)) => self.reduce(to),
            None => ty,
        }
    }

    /// What the protocols of `ty`'s bases, and the opaque type at its root, say about their associated types.
    fn inherited_requirements(&mut self, ty: Type) -> Vec<Requirement> {
        let program = self.program;
        let mut requirements = Vec::new();
        for base in self.path(ty).collect::<Vec<_>>() {
            if let TypeKind::Opaque(func, args) = program.kind(base) {
                let bound = program.func(*func).detail.opaque_bound.get().copied().unwrap_or(Type::ANY);
                let bound = program.replace_params(bound, &Substitution::new(program.func_params(*func), args));
                requirements.extend(program.bound_requirements(base, bound));
            }
            if base != ty {
                for &protocol in &self.bounds(base).protocols {
                    let substitution = Substitution::new(program.nominal_params(protocol), &[base]);
                    let own = program.self_requirements(protocol).iter();
                    requirements.extend(own.map(|r| r.map(|part| program.replace_params(part, &substitution))));
                }
            }
        }
        requirements
    }

    /// Empty for a type that is neither abstract nor existential.
    pub fn bounds(&mut self, ty: Type) -> Rc<Bounds> {
        let program = self.program;
        if let Some(bounds) = self.environment.bounds.borrow().get(&ty) {
            return bounds.clone();
        }
        let mut facts = match program.kind(ty) {
            TypeKind::Existential(_) => program.bound_requirements(ty, ty),
            _ if program.is_abstract(ty) => [self.inherited_requirements(ty), self.environment.facts.clone()].concat(),
            _ => return Rc::default(),
        };
        let mut bounds = Bounds::default();
        facts.reverse();
        while let Some(fact) = facts.pop() {
            match fact {
                _ if fact.subject() != ty => {}
                Requirement::Conforms(_, protocol) if !bounds.protocols.contains(&protocol) => {
                    bounds.protocols.push(protocol);
                    facts.extend(
                        program.inheritance(protocol).bounds.iter().flat_map(|&b| program.bound_requirements(ty, b)),
                    );
                    let substitution = Substitution::new(program.nominal_params(protocol), &[ty]);
                    let on_self = program
                        .self_requirements(protocol)
                        .iter()
                        .filter(|r| r.subject() == program.self_type(protocol));
                    facts.extend(on_self.map(|r| r.map(|part| program.replace_params(part, &substitution))));
                }
                Requirement::Subclass(_, class) => (bounds.superclass, bounds.is_class) = (Some(class), true),
                Requirement::Class(_) => bounds.is_class = true,
                Requirement::Conforms(..) | Requirement::Same(..) => {}
            }
        }
        let bounds = Rc::new(bounds);
        if !program.contents(ty).variable {
            self.environment.bounds.borrow_mut().insert(ty, bounds.clone());
        }
        bounds
    }

    /// The associated type `base.name`, reduced.
    pub fn project(&mut self, base: Type, name: Name) -> Type {
        let program = self.program;
        let base = self.shallow(base);
        match program.kind(base) {
            TypeKind::Variable(_) => self.waiting_projection(base, name).unwrap_or_else(|| {
                let result = self.fresh();
                self.constrain(result, Waiting::ProjectionOf(base));
                self.constrain(base, Waiting::Projects(name, result));
                result
            }),
            TypeKind::Nominal(id, args) => match program.type_witness(*id, name) {
                Some(witness) => self.substitute(witness, &Substitution::new(program.nominal_params(*id), args)),
                None => Type::ERROR,
            },
            TypeKind::Existential(any) => match any.fixed.iter().find(|&&(fixed, _)| fixed == name) {
                Some(&(_, ty)) => ty,
                None => {
                    let member = self.project_abstract(base, name);
                    self.upper_bound(member)
                }
            },
            _ if program.is_abstract(base) => self.project_abstract(self.resolve(base), name),
            _ => Type::ERROR,
        }
    }

    /// The existential that holds any value of an abstract type.
    fn upper_bound(&mut self, ty: Type) -> Type {
        if !matches!(self.program.kind(ty), TypeKind::Associated(base, _) if self.program.is_existential(*base)) {
            return ty;
        }
        let bounds = self.bounds(ty);
        let any = Existential {
            protocols: bounds.protocols.clone(),
            superclass: bounds.superclass,
            ..Existential::default()
        };
        self.program.canonical_existential(any)
    }

    fn project_abstract(&mut self, base: Type, name: Name) -> Type {
        let program = self.program;
        let ty = program.intern(TypeKind::Associated(base, name));
        if let Some(&known) = self.environment.projections.borrow().get(&ty) {
            return known;
        }
        // Requirements that lead back to this type find it as it is.
        self.environment.projections.borrow_mut().insert(ty, ty);
        let bounds = self.bounds(base);
        let reduced = match program.protocol_member_type(bounds.protocols.iter().copied(), name) {
            Some((protocol, TypeEntity::Alias(index))) => self
                .substitute(program.alias_type(index), &Substitution::new(program.nominal_params(protocol), &[base])),
            Some(_) => {
                let rule = self.inherited_requirements(ty).into_iter().find_map(|requirement| match requirement {
                    Requirement::Same(a, b) => self.orient(a, b).filter(|&(from, _)| from == ty),
                    _ => None,
                });
                match rule {
                    Some((_, to)) => self.reduce(to),
                    None => self.rewrite(ty),
                }
            }
            None => bounds.superclass.map_or(Type::ERROR, |class| self.project(class, name)),
        };
        let mut projections = self.environment.projections.borrow_mut();
        if program.contents(ty).variable {
            projections.remove(&ty)
        } else {
            projections.insert(ty, reduced)
        };
        reduced
    }
}
