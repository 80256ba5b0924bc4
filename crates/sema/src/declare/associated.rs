//! Finds the type that a conforming type has for an associated type.

use itertools::Itertools;

use super::*;
use crate::solve::Solver;

impl Program {
    /// In terms of the type's generic parameters, and not yet reduced.
    pub(crate) fn type_witness(&self, id: NominalId, name: Name) -> Option<Type> {
        let cache = &self.nominal(id).detail.type_witnesses;
        if let Some(&known) = cache.borrow().get(&name) {
            return known;
        }
        let witness = self.unless_circular(Query::TypeWitness(id, name), || self.find_type_witness(id, name))?;
        // A failure may be due only to a question still open further up, so it is not kept.
        if witness.is_some() {
            cache.borrow_mut().insert(name, witness);
        }
        witness
    }

    fn find_type_witness(&self, id: NominalId, name: Name) -> Option<Type> {
        let (self_type, nominal) = (self.self_type(id), self.nominal(id));
        let ident = ast::Ident { name, span: nominal.span };
        let declared = TypeResolver::new(self, nominal.detail.context).quietly().member(self_type, ident, &[])?;
        let is_param = !nominal.in_prelude
            && matches!(self.kind(declared), TypeKind::Param(_))
            && self.context(nominal.detail.context).types.named(name).is_empty();
        if declared != self.intern(TypeKind::Associated(self_type, name)) && !is_param {
            return Some(declared);
        }
        let protocols = self.conformances(id).keys().copied();
        // The most refined protocol first, since its defaults replace those that it inherits.
        let protocols =
            protocols.sorted_by_key(|&protocol| std::cmp::Reverse(self.conformances(protocol).len())).collect_vec();
        let from_members = |from_extensions| {
            protocols
                .iter()
                .flat_map(move |&protocol| self.infer_from_members(id, protocol, name, from_extensions).flatten())
        };
        let from_same_type = || protocols.iter().find_map(|&protocol| self.infer_from_same_type(id, protocol, name));
        if is_param {
            // A `WeakArray<Element>` may be a collection of `Element?`.
            let inferred = from_members(false).collect_vec();
            let other = || inferred.first().copied().or_else(from_same_type);
            return (!inferred.contains(&declared)).then(other).flatten().or(Some(declared));
        }
        (self.failure_of_iterator(id, name))
            .or_else(|| self.agreed_by_members(id, &protocols, name))
            .or_else(from_same_type)
            .or_else(|| protocols.iter().find_map(|&protocol| self.default_type(id, protocol, name)))
            .or_else(|| from_members(true).next())
    }

    /// Whether the one requirement that mentions an associated type is met by members that disagree about it.
    pub(crate) fn is_type_witness_ambiguous(&self, id: NominalId, protocol: NominalId, name: Name) -> bool {
        let mentions = |protocol: NominalId| {
            let wanted = self.intern(TypeKind::Associated(self.self_type(protocol), name));
            let is_about_it = move |&it: &Entity| self.entity_signature(it).types().any(|ty| self.mentions(ty, wanted));
            self.protocol_requirements(protocol).filter(is_about_it)
        };
        let ident = ast::Ident { name, span: self.nominal(id).span };
        let declared =
            TypeResolver::new(self, self.nominal(id).detail.context).quietly().member(self.self_type(id), ident, &[]);
        !self.nominal(protocol).in_prelude
            && declared.is_some_and(|ty| matches!(self.kind(ty), TypeKind::Associated(..)))
            && self.self_requirements(protocol).is_empty()
            && self.conformances(id).keys().flat_map(|&it| mentions(it)).count() == 1
            && !self.infer_from_members(id, protocol, name, false).flatten().all_equal()
    }

    /// What the type's own members say. Where overloads offer several types, it is the first that suits every requirement
    /// and the associated type's own protocols.
    fn agreed_by_members(&self, id: NominalId, protocols: &[NominalId], name: Name) -> Option<Type> {
        let offers = protocols.iter().flat_map(|&protocol| self.infer_from_members(id, protocol, name, false));
        let mut offers = offers.map(|types| types.unique().collect_vec()).filter(|types| !types.is_empty());
        let first = offers.next()?;
        if first.len() == 1 {
            return Some(first[0]);
        }
        let others = offers.collect_vec();
        let meets_bounds = |ty: Type, protocol: NominalId| {
            let wanted = self.intern(TypeKind::Associated(self.self_type(protocol), name));
            self.self_requirements(protocol).iter().all(|&requirement| match requirement {
                Requirement::Conforms(subject, bound) if subject == wanted => {
                    self.solver_in(self.conformances(id)[&protocol].context).conforms(ty, bound)
                }
                _ => true,
            })
        };
        let suits = |&ty: &Type| {
            others.iter().all(|types| types.contains(&ty)) && protocols.iter().all(|&it| meets_bounds(ty, it))
        };
        first.iter().copied().find(suits).or(Some(first[0]))
    }

    fn as_conforming(&self, ty: Type, protocol: NominalId, id: NominalId) -> Type {
        self.replace_params(ty, &Substitution::new(self.nominal_params(protocol), &[self.self_type(id)]))
    }

    fn default_type(&self, id: NominalId, protocol: NominalId, name: Name) -> Option<Type> {
        let detail = &self.nominal(protocol).detail;
        let associated = detail.associated_types.iter().find(|associated| associated.name.name == name)?;
        Some(self.as_conforming(self.resolve_type(detail.context, associated.default.as_ref()?), protocol, id))
    }

    /// `Element` from `Iterator.Element == Element`.
    fn infer_from_same_type(&self, id: NominalId, protocol: NominalId, name: Name) -> Option<Type> {
        let wanted = self.intern(TypeKind::Associated(self.self_type(protocol), name));
        self.self_requirements(protocol).iter().find_map(|&requirement| match requirement {
            Requirement::Same(a, b) if a == wanted || b == wanted => {
                self.usable_witness(id, protocol, self.as_conforming(if a == wanted { b } else { a }, protocol, id))
            }
            _ => None,
        })
    }

    /// The type may exist only under the conditions of the conformance, as `Base.Index` does `where Base: Collection`.
    fn usable_witness(&self, id: NominalId, protocol: NominalId, ty: Type) -> Option<Type> {
        let conditional = self.conformances(id).get(&protocol).map(|conformance| conformance.context);
        let contexts = [self.nominal(id).detail.context].into_iter().chain(conditional);
        contexts.map(|context| self.solver_in(context).reduce(ty)).find(|&reduced| !self.contents(reduced).error)
    }

    /// For each requirement that mentions the type, reads it off each member that has that name and shape.
    fn infer_from_members(
        &self,
        id: NominalId,
        protocol: NominalId,
        name: Name,
        from_extensions: bool,
    ) -> impl Iterator<Item = impl Iterator<Item = Type>> {
        let wanted = self.intern(TypeKind::Associated(self.self_type(protocol), name));
        let is_declared = self.protocol_member_type(self.protocol_closure(protocol), name).is_some();
        let requirements = self.protocol_requirements(protocol).filter(move |&requirement| {
            is_declared && self.entity_signature(requirement).types().any(|ty| self.mentions(ty, wanted))
        });
        requirements.map(move |requirement| {
            let mut solver = self.solver_in(self.conformances(id)[&protocol].context);
            let self_type = solver.reduce(self.self_type(id));
            let members = solver.lookup(self_type, self.head(requirement).name);
            let is_candidate = move |&member: &Entity| {
                self.head(member).owner.is_some_and(|owner| self.is_protocol(owner) == from_extensions)
            };
            // Of several defaults, the one that would be called decides.
            let mut members = members.into_iter().filter(is_candidate).collect_vec();
            if let Some(best) = members.iter().position_min_by(|&&a, &&b| self.compare_overloads(a, b)) {
                members[..=best].rotate_right(1);
            }
            members
                .into_iter()
                .filter_map(move |member| self.infer_from_member(&mut solver, id, requirement, member, wanted))
        })
    }

    fn infer_from_member(
        &self,
        solver: &mut Solver,
        id: NominalId,
        requirement: Entity,
        member: Entity,
        wanted: Type,
    ) -> Option<Type> {
        let (head, member_head) = (self.head(requirement), self.head(member));
        let (protocol, owner, required) = (head.owner?, member_head.owner?, self.entity_signature(requirement));
        let is_alike = member_head.is_static == head.is_static
            && member.as_var().is_some() == requirement.as_var().is_some()
            && self.own_params(member).len() == self.own_params(requirement).len()
            && self.entity_signature(member).has_labels_of(required);
        let self_type = solver.reduce(self.self_type(id));
        let args = solver.arguments_as(self_type, owner).filter(|_| is_alike)?;
        if self.is_protocol(owner) {
            solver.probe(|solver| solver.instantiate(member, &args))?;
        }
        let substitution = Substitution::new(self.nominal_params(owner), &args);
        let mut found = None;
        let fits = required.types().zip(self.entity_signature(member).types()).all(|(pattern, actual)| {
            let actual = solver.substitute(actual, &substitution);
            if self.mentions(pattern, wanted) {
                return self.read_off(pattern, actual, wanted, &mut found);
            }
            let expected = solver.reduce(self.as_conforming(pattern, protocol, id));
            !self.own_params(member).is_empty() || solver.unify(expected, actual)
        });
        let is_local = |ty| self.own_params(member).iter().any(|&param| self.mentions(ty, self.param_type(param)));
        self.usable_witness(id, protocol, found.filter(|&ty| fits && !is_local(ty))?)
    }

    /// Whether `actual` has the shape of `pattern`. Sets `found` to what stands where `pattern` has `wanted`.
    fn read_off(&self, pattern: Type, actual: Type, wanted: Type, found: &mut Option<Type>) -> bool {
        if pattern == wanted {
            found.get_or_insert(actual);
            return true;
        }
        let (a, b) = (self.kind(pattern), self.kind(actual));
        let same_shape = match (a, b) {
            _ if !self.mentions(pattern, wanted) => return true,
            (TypeKind::Associated(..), _) => return true,
            (TypeKind::Nominal(a, _), TypeKind::Nominal(b, _)) => a == b,
            _ => std::mem::discriminant(a) == std::mem::discriminant(b) && a.parts().len() == b.parts().len(),
        };
        same_shape && a.parts().into_iter().zip(b.parts()).all(|(a, b)| self.read_off(a, b, wanted, found))
    }
}
