//! Finds the entities that a name can mean, and ranks overloads by how specialised they are.

use std::cmp::Ordering;
use std::rc::Rc;

use super::*;
use crate::solve::Solver;

impl Program {
    /// The members that a type declares or inherits, and those of its protocols' extensions.
    fn visible_members(&self, id: NominalId, name: Name) -> Rc<[Entity]> {
        let cache = &self.nominal(id).detail.visible_members;
        if let Some(members) = cache.borrow().get(&name) {
            return members.clone();
        }
        let mut members: Vec<Entity> = Vec::new();
        for class in self.ancestors(id).take(if name == "init" { 1 } else { usize::MAX }) {
            let hidden: Vec<_> = members.iter().flat_map(|&member| self.override_chain(member)).collect();
            members.extend(self.members_named(class, name).iter().filter(|member| !hidden.contains(member)));
        }
        for &protocol in self.ancestors(id).flat_map(|class| self.conformances(class).keys()) {
            for &member in self.members_named(protocol, name).iter() {
                if !self.head(member).is_requirement && !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        cache.borrow_mut().entry(name).or_insert(members.into()).clone()
    }

    /// `Less` if `a` is the better overload, when both fit a call equally well.
    pub(crate) fn compare_overloads(&self, a: Entity, b: Entity) -> Ordering {
        let (head_a, head_b) = (self.head(a), self.head(b));
        let in_protocol = |head: Head| head.owner.is_some_and(|owner| self.is_protocol(owner));
        let in_protocol_extension = |head: Head| in_protocol(head) && !head.is_requirement;
        let is_generic = |entity| !self.own_params(entity).is_empty();
        let by_home = match (head_a.owner, head_b.owner) {
            (Some(_), Some(_)) => in_protocol_extension(head_a).cmp(&in_protocol_extension(head_b)),
            _ => Ordering::Equal,
        };
        (is_generic(a).cmp(&is_generic(b)).then(by_home))
            .then_with(|| self.is_as_specialized(b, a).cmp(&self.is_as_specialized(a, b)))
            .then(in_protocol(head_a).cmp(&in_protocol(head_b)))
            .then(head_a.in_prelude.cmp(&head_b.in_prelude))
            .then(self.own_params(a).len().cmp(&self.own_params(b).len()))
    }

    /// Whether `b` accepts every receiver and every argument that `a` does.
    fn is_as_specialized(&self, a: Entity, b: Entity) -> bool {
        if let Some(&known) = self.specializations.borrow().get(&(a, b)) {
            return known;
        }
        let (head_a, head_b) = (self.head(a), self.head(b));
        let mut solver = self.solver_in(head_a.context);
        let answer = solver.instantiate(b, &[]).is_some_and(|(_, substitution)| {
            let (narrow, wide) = (self.entity_signature(a), self.entity_signature(b));
            let receivers = head_a.owner.zip(head_b.owner).map(|(a, b)| (self.self_type(a), self.self_type(b)));
            let params = narrow.params.iter().zip(&wide.params).filter(|(a, b)| a.label == b.label);
            let mut pairs =
                receivers.into_iter().chain(params.map(|(a, b)| (self.argument_type(a), self.argument_type(b))));
            pairs.all(|(narrow, wide)| {
                let (narrow, wide) = (solver.reduce(narrow), solver.substitute(wide, &substitution));
                solver.coerce_without_wrapping(narrow, wide)
            })
        });
        self.specializations.borrow_mut().insert((a, b), answer);
        answer
    }

    /// The type of what a caller writes for a parameter.
    pub(crate) fn argument_type(&self, param: &Param) -> Type {
        match self.kind(param.ty) {
            TypeKind::Nominal(_, element) if param.is_variadic => element[0],
            TypeKind::Function(function) if param.is_autoclosure => function.result,
            _ => param.ty,
        }
    }
}

impl Solver<'_> {
    /// The members of `ty` with that name, whether static or not, and whatever their access level.
    pub fn lookup(&mut self, ty: Type, name: Name) -> Vec<Entity> {
        let program = self.program;
        let ty = self.shallow(ty);
        if let Some((id, _)) = program.as_nominal(ty) {
            return program.visible_members(id, name).to_vec();
        }
        let bounds = self.bounds(ty);
        let mut members = bounds.superclass.map(|class| self.lookup(class, name)).unwrap_or_default();
        for &protocol in &bounds.protocols {
            members.extend(program.members_named(protocol, name).iter());
        }
        members
    }

    /// The types and protocols that `ty` gets its members from, the nearest first.
    pub fn member_owners(&mut self, ty: Type) -> Vec<NominalId> {
        let program = self.program;
        match program.as_nominal(self.shallow(ty)) {
            Some((id, _)) => {
                let protocols = program.ancestors(id).flat_map(|id| program.conformances(id).keys().copied());
                program.ancestors(id).chain(protocols).collect()
            }
            None => self.bounds(ty).protocols.clone(),
        }
    }

    /// The names of all the members of `ty`, for suggestions.
    pub fn member_names(&mut self, ty: Type) -> Vec<Name> {
        self.member_owners(ty).into_iter().flat_map(|id| self.program.declared_member_names(id)).collect()
    }
}
