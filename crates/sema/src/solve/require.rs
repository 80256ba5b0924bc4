//! Checks generic requirements, and gives declarations fresh generic arguments.

use super::{Solver, Waiting};
use crate::declare::{Entity, Requirement};
use crate::*;

impl Solver<'_> {
    pub fn conforms(&mut self, ty: Type, protocol: NominalId) -> bool {
        self.probe(|solver| solver.require(Requirement::Conforms(ty, protocol)))
    }

    pub fn conforms_to_known(&mut self, ty: Type, known: Known) -> bool {
        self.program.known(known).is_some_and(|protocol| self.conforms(ty, protocol))
    }

    /// Makes the requirement hold, now or when its subject is known. On failure, variables may be left bound.
    pub fn require(&mut self, requirement: Requirement) -> bool {
        let subject = self.shallow(requirement.subject());
        let is_unknown = self.is_unknown(subject);
        let holds = match requirement {
            // A tuple's labels count: lowering gives `[(a: Int, b: Int)]` and `[(Int, Int)]` different classes.
            Requirement::Same(a, b) => self.equate(a, b),
            _ if subject == Type::ERROR => true,
            Requirement::Conforms(_, protocol) if is_unknown => self.constrain(subject, Waiting::Conforms(protocol)),
            Requirement::Subclass(_, class) if is_unknown => self.constrain(subject, Waiting::Subclass(class)),
            Requirement::Class(_) if is_unknown => self.constrain(subject, Waiting::Class),
            Requirement::Conforms(_, protocol) => self.require_conformance(subject, protocol),
            Requirement::Subclass(_, class) => self.upcast(subject, class),
            Requirement::Class(_) => self.is_reference(subject),
        };
        if !holds {
            self.unmet = Some(requirement.map(|ty| self.resolve(ty)));
        }
        holds
    }

    fn require_conformance(&mut self, ty: Type, protocol: NominalId) -> bool {
        let program = self.program;
        let is = |known| program.known(known) == Some(protocol);
        match program.kind(ty) {
            _ if program.is_universal(protocol) => true,
            TypeKind::Never => is(Known::Error),
            TypeKind::Nominal(id, _) => {
                let stated =
                    program.ancestors(*id).find_map(|class| Some((class, program.conformances(class).get(&protocol)?)));
                let Some((class, conformance)) = stated else { return false };
                let unconditional = program.requirements(program.nominal(class).detail.context).len();
                let conditions = &program.requirements(conformance.context)[unconditional..];
                conditions.is_empty()
                    || self.arguments_as(ty, class).is_some_and(|args| {
                        self.require_all(conditions, &Substitution::new(program.nominal_params(class), &args))
                    })
            }
            // An existential is a box, and the box does not conform. Only `any Error` does.
            TypeKind::Existential(_) => is(Known::Error) && ty == program.existential_of(protocol),
            _ => self.is_bounded_by(ty, protocol),
        }
    }

    fn is_bounded_by(&mut self, ty: Type, protocol: NominalId) -> bool {
        let bounds = self.bounds(ty);
        bounds.protocols.contains(&protocol)
            || bounds.superclass.is_some_and(|class| self.require_conformance(class, protocol))
    }

    pub fn require_all(&mut self, requirements: &[Requirement], substitution: &Substitution) -> bool {
        requirements.iter().all(|requirement| {
            let requirement = requirement.map(|ty| self.substitute(ty, substitution));
            self.require(requirement)
        })
    }

    /// Like [`Solver::require`], but an existential subject stands for the type of its content.
    pub(super) fn require_of_content(&mut self, requirement: Requirement) -> bool {
        match requirement {
            Requirement::Conforms(ty, protocol) if self.program.is_existential(self.shallow(ty)) => {
                self.is_bounded_by(self.shallow(ty), protocol) || self.require(requirement)
            }
            _ => self.require(requirement),
        }
    }

    /// The protocols of an existential, or those that a type not yet known must conform to.
    pub fn required_protocols(&self, ty: Type) -> Vec<NominalId> {
        let boxed = if let TypeKind::Existential(any) = self.kind(ty) { any.protocols.as_slice() } else { &[] };
        let stated = boxed.iter().copied().chain(self.waiting_protocols(ty));
        stated.flat_map(|protocol| self.program.protocol_closure(protocol)).collect()
    }

    pub fn is_reference(&mut self, ty: Type) -> bool {
        let ty = self.shallow(ty);
        self.program.is_class(ty) || self.bounds(ty).is_class
    }

    /// The class that `ty` is, or that bounds it.
    pub fn class_of(&mut self, ty: Type) -> Option<Type> {
        let ty = self.shallow(ty);
        if self.program.is_class(ty) { Some(ty) } else { self.bounds(ty).superclass.map(|class| self.reduce(class)) }
    }

    pub fn superclass(&mut self, class: Type) -> Option<Type> {
        let program = self.program;
        let (id, args) = program.as_nominal(self.shallow(class))?;
        Some(self.substitute(program.inheritance(id).superclass?, &Substitution::new(program.nominal_params(id), args)))
    }

    /// The generic arguments that `ty` gives to `owner`: itself, one of its superclasses, or one of its protocols.
    pub fn arguments_as(&mut self, ty: Type, owner: NominalId) -> Option<Vec<Type>> {
        let program = self.program;
        let ty = self.shallow(ty);
        match program.as_nominal(ty) {
            _ if program.is_protocol(owner) => Some(vec![ty]),
            Some((id, args)) if id == owner => Some(args.to_vec()),
            Some(_) => self.superclass(ty).and_then(|parent| self.arguments_as(parent, owner)),
            None => self.class_of(ty).and_then(|class| self.arguments_as(class, owner)),
        }
    }

    /// Makes `class` a superclass of `ty`, or `ty` itself.
    pub(super) fn upcast(&mut self, ty: Type, class: Type) -> bool {
        let Some((id, expected)) = self.program.as_nominal(self.shallow(class)) else { return false };
        self.arguments_as(ty, id).is_some_and(|args| args.iter().zip(expected).all(|(&a, &b)| self.equate(a, b)))
    }

    /// Generic arguments for the entity that start with `outer` and meet its requirements.
    pub fn instantiate(&mut self, entity: Entity, outer: &[Type]) -> Option<(Vec<Type>, Substitution)> {
        self.instantiate_opening(entity, outer, &[])
    }

    /// Whether the entity requires of its generic parameter `param` what only the content of `existential` can do.
    pub fn needs_content(&mut self, entity: Entity, param: Type, existential: Type) -> bool {
        self.program.requirements(self.program.head(entity).context).iter().any(|requirement| {
        matches!(*requirement, Requirement::Conforms(subject, protocol) if subject == param && !self.conforms(existential, protocol))
    })
    }

    /// `opened` gives some generic arguments an existential type, which stands for the type of a value's content.
    pub fn instantiate_opening(
        &mut self,
        entity: Entity,
        outer: &[Type],
        opened: &[(usize, Type)],
    ) -> Option<(Vec<Type>, Substitution)> {
        let program = self.program;
        let context = program.head(entity).context;
        let params = &program.context(context).params;
        let argument = |index: usize| match opened.iter().find(|&&(position, _)| position == index) {
            Some(&(_, existential)) => existential,
            None => outer.get(index).copied().unwrap_or_else(|| self.fresh()),
        };
        let args: Vec<_> = (0..params.len()).map(argument).collect();
        let substitution = Substitution::new(params, &args);

        let holds = program.requirements(context).iter().all(|requirement| {
            let is_opened = opened
                .iter()
                .any(|&(index, _)| program.mentions(requirement.subject(), program.param_type(params[index])));
            let requirement = requirement.map(|ty| self.substitute(ty, &substitution));
            if is_opened { self.require_of_content(requirement) } else { self.require(requirement) }
        });
        holds.then_some((args, substitution))
    }

    /// Requires what the generic types in `ty` ask of their arguments.
    pub fn require_well_formed(&mut self, ty: Type) -> bool {
        let program = self.program;
        let is_valid = program.as_nominal(ty).is_none_or(|(id, args)| {
            let requirements = program.requirements(program.nominal(id).detail.context);
            let substitution = Substitution::new(program.nominal_params(id), args);
            self.require_all(requirements, &substitution)
                && requirements.iter().all(|&requirement| self.is_met_without_opening(requirement, &substitution))
        });
        is_valid && program.kind(ty).parts().into_iter().all(|part| self.require_well_formed(part))
    }

    /// A call opens an `any P` to find the class in it. A generic type cannot, so there only `AnyObject` is a class.
    fn is_met_without_opening(&mut self, requirement: Requirement, substitution: &Substitution) -> bool {
        let Requirement::Class(subject) = requirement else { return true };
        let subject = self.substitute(subject, substitution);
        let is_box = matches!(self.kind(subject), TypeKind::Existential(any) if !any.protocols.is_empty());
        if is_box {
            self.unmet = Some(Requirement::Class(subject));
        }
        !is_box
    }

    /// Says why the latest requirement did not hold.
    pub fn describe_unmet(&mut self) -> Option<String> {
        let program = self.program;
        let unmet = self.unmet.take()?;
        let subject = self.describe(unmet.subject());
        Some(match unmet {
            Requirement::Conforms(_, protocol) => {
                format!("'{subject}' does not conform to '{}'", program.nominal(protocol).name)
            }
            Requirement::Subclass(_, class) => format!("'{subject}' does not inherit from '{}'", self.describe(class)),
            Requirement::Class(_) => format!("'{subject}' is not a class"),
            Requirement::Same(_, other) => format!("'{subject}' and '{}' are not the same type", self.describe(other)),
        })
    }

    /// The type as a diagnostic spells it, with literals at their default types.
    pub fn describe(&mut self, ty: Type) -> String {
        self.probe(|solver| {
            let mut variables = Vec::new();
            solver.each_variable(ty, &mut |_, variable| variables.push(variable));
            for variable in variables {
                if let Some(default) = solver.literals(variable).iter().find_map(|kind| solver.default_of(kind)) {
                    solver.rebind(&Vec::from_iter(solver.variable(variable).map(|index| (index, default))));
                }
            }
            solver.program.display_type(solver.resolve(ty))
        })
    }
}
