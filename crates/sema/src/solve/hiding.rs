//! Finds the members that are never worth trying, since a better one can do all that they can.

use super::Solver;
use crate::declare::Entity;
use crate::*;

impl Solver<'_> {
    /// Whether `a`, as a member of `home`, ranks above `b`, has the same signature and asks for no more. So an array's
    /// `map` from `Collection` hides the one from `Sequence`.
    pub fn hides(&self, home: Type, a: Entity, b: Entity) -> bool {
        let program = self.program;
        if a == b || !are_alike(program, a, b) || program.is_existential(home) {
            return false;
        }
        // The answer for a generic type holds for all its instances.
        let (mut solver, home) = match program.as_nominal(home) {
            Some((id, _)) => (program.solver_in(program.nominal(id).detail.context), program.self_type(id)),
            None if program.contents(home).variable => return false,
            None => (Solver::new(program, self.environment()), home),
        };
        let environment = solver.environment();
        if let Some(&known) = environment.hidden.borrow().get(&(home, a, b)) {
            return known;
        }
        let answer = program.compare_overloads(a, b).is_lt() && solver.can_replace(home, a, b) == Some(true);
        environment.hidden.borrow_mut().insert((home, a, b), answer);
        answer
    }

    fn can_replace(&mut self, home: Type, a: Entity, b: Entity) -> Option<bool> {
        let program = self.program;
        let own = program.param_types(program.own_params(a));
        let mut substitution = |entity| {
            let outer = self.arguments_as(home, program.head(entity).owner?)?;
            Some(Substitution::new(program.entity_params(entity), &[outer, own.clone()].concat()))
        };
        let (for_a, for_b) = (substitution(a)?, substitution(b)?);
        let mut granted = program.requirements(program.head(b).context).to_vec();
        granted.retain(|&it| !own.is_empty() || !self.probe(|solver| solver.require_all(&[it], &for_b)));
        if !granted.is_empty() {
            let granted: Vec<_> = granted.iter().map(|it| it.map(|ty| program.replace_params(ty, &for_b))).collect();
            self.assume(&granted);
        }
        let mut types = program.entity_signature(a).types().zip(program.entity_signature(b).types());
        Some(
            self.require_all(program.requirements(program.head(a).context), &for_a)
                && types.all(|(x, y)| {
                    let (x, y) = (program.replace_params(x, &for_a), program.replace_params(y, &for_b));
                    let x = self.reduce(x);
                    x == self.reduce(y) && !program.contents(x).error
                }),
        )
    }
}

/// Whether the same uses fit both, their types aside.
fn are_alike(program: &Program, a: Entity, b: Entity) -> bool {
    let form = |param: &Param| (param.label, param.is_inout(), param.is_variadic, param.default.is_some());
    let (x, y) = (program.entity_signature(a), program.entity_signature(b));
    x.params.iter().map(form).eq(y.params.iter().map(form))
        && (x.is_async, x.throws) == (y.is_async, y.throws)
        && a.as_func().is_some() == b.as_func().is_some()
        && program.own_params(a).len() == program.own_params(b).len()
        && program.head(a).is_static == program.head(b).is_static
        && program.is_disfavored(a) == program.is_disfavored(b)
}

impl Program {
    pub(crate) fn is_disfavored(&self, entity: Entity) -> bool {
        match entity {
            Entity::Func(id) => self.func(id).attributes.iter().any(|&name| name == "_disfavoredOverload"),
            Entity::Var(id) => {
                self.var(id).detail.decl.as_ref().is_some_and(|decl| decl.attribute("_disfavoredOverload").is_some())
            }
            Entity::Case(_) => false,
        }
    }
}
