//! Key paths. `\.name` is a function or an object, as its context asks, and the object's class depends on its members.

use cranelift_entity::entity_impl;

use super::propagate::{Progress, Simplified};
use super::*;

/// The work that forwarding one member counts as, which ends a type that forwards to itself.
const FORWARDING_WORK: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KeyPathId(u32);
entity_impl!(KeyPathId);

pub struct KeyPath {
    /// The type that its context gives it.
    pub ty: Type,
    pub root: Type,
    pub value: Type,
    /// Its members and subscripts, from the root on.
    pub links: Vec<SiteId>,
    /// It has a `?`.
    pub is_chained: bool,
    pub span: Span,
}

/// What a key path allows. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Capability {
    Read,
    /// Writing changes the root.
    Write,
    /// Writing changes something that the root refers to.
    WriteThrough,
}

impl Capability {
    const ALL: [Capability; 3] = [Capability::WriteThrough, Capability::Write, Capability::Read];

    /// That of a path which goes on with a link that allows `next`.
    pub fn then(self, next: Capability) -> Capability {
        if next == Capability::Write { self } else { next }
    }

    fn class(self) -> Known {
        match self {
            Capability::Read => Known::KeyPath,
            Capability::Write => Known::WritableKeyPath,
            Capability::WriteThrough => Known::ReferenceWritableKeyPath,
        }
    }

    pub fn of_type(program: &Program, ty: Type) -> Capability {
        Capability::ALL.into_iter().find(|it| program.is_known(it.class(), ty)).unwrap_or(Capability::Read)
    }

    pub fn to_type(self, program: &Program, root: Type, value: Type) -> Type {
        program.known_type(self.class(), &[root, value])
    }
}

impl Checker<'_> {
    pub fn post_key_path(&mut self, path: KeyPath) -> KeyPathId {
        let id = self.system.key_paths.push(path);
        self.system.post(Constraint::KeyPath(id));
        id
    }

    pub(super) fn fit_key_path(&mut self, id: KeyPathId) -> Simplified {
        let KeyPath { ty, root, value, span, .. } = self.system.key_paths[id];
        match self.solver.kind(ty) {
            TypeKind::Variable(_) => return Ok(Progress::Waiting),
            TypeKind::Function(function) => {
                let &[ParamType { ty: given, is_inout: false, .. }] = function.params.as_slice() else {
                    return Err(self.misfit(id, Capability::Read));
                };
                self.system.score += Score::UNAPPLIED;
                if self.solver.is_unknown(root) {
                    self.same_type(Blame::new(given, root, span))?;
                } else {
                    self.convert_type(given, root, Blame::new(given, root, span))?;
                }
                let (from, to) = (value, function.result);
                self.system.post(Constraint::Returns { from, to, span, is_call: false, in_closure: false });
            }
            class => {
                let fits = class.parts().iter().zip([root, value]).all(|(&given, own)| self.solver.unify(given, own));
                if !fits {
                    return Err(self.misfit(id, Capability::Read));
                }
                if Capability::of_type(self.program, self.solver.shallow(ty)) > Capability::Read {
                    self.post_waiting(Constraint::Capability(id));
                }
            }
        }
        Ok(Progress::Solved)
    }

    fn misfit(&self, id: KeyPathId, own: Capability) -> Fault {
        let KeyPath { ty, root, value, span, .. } = self.system.key_paths[id];
        Fault::Mismatch(Blame::new(own.to_type(self.program, root, value), ty, span))
    }

    /// `None` until all its members are chosen.
    fn capability(&self, id: KeyPathId) -> Option<Capability> {
        let (program, path) = (self.program, &self.system.key_paths[id]);
        let mut whole = Capability::Write;
        for link in &path.links {
            let meaning = self.system.decisions.iter().rev().find_map(|decision| match decision {
                Decision::Site(site, choice) if site == link => Some(&choice.meaning),
                _ => None,
            })?;
            let settable = |entity: Entity| entity.as_var().filter(|&var| program.may_set(var, self.context));
            whole = whole.then(match meaning.entity().map(|it| program.writer(settable(it)?)) {
                None => Capability::Write,
                Some(None) => Capability::Read,
                Some(Some(writer)) if program.func(writer).receiver == Receiver::Inout => Capability::Write,
                Some(Some(_)) => Capability::WriteThrough,
            });
        }
        Some(if path.is_chained { Capability::Read } else { whole })
    }

    /// The types to try for a key path that its context has given none.
    pub(super) fn key_path_types(&self, id: KeyPathId) -> Vec<Type> {
        let (program, KeyPath { root, value, .. }) = (self.program, &self.system.key_paths[id]);
        let known = self.capability(id);
        let classes = Capability::ALL.into_iter().filter(|&it| known.is_none_or(|known| known == it));
        let function = program.function_of(vec![ParamType::plain(*root)], *value, false);
        classes.map(|it| it.to_type(program, *root, *value)).chain([function]).collect()
    }

    /// A check of a key path's capability, which with `is_ready` must be known.
    pub(super) fn grant(&self, component: &[ConstraintId], is_ready: bool) -> Option<Step> {
        component.iter().find_map(|&id| match *self.system.constraint(id) {
            Constraint::Capability(path) if !is_ready || self.capability(path).is_some() => Some(Step::Grant(id, path)),
            _ => None,
        })
    }

    /// One that is not known here is checked when the key path is written.
    pub(super) fn check_capability(&self, id: KeyPathId) -> Result<(), Fault> {
        let promised = Capability::of_type(self.program, self.solver.shallow(self.system.key_paths[id].ty));
        self.capability(id).filter(|&own| own < promised).map_or(Ok(()), |own| Err(self.misfit(id, own)))
    }

    /// The `subscript(keyPath:)` that every type has, and those that the base declares. `None` while it is not known.
    pub(super) fn key_path_subscripts(&mut self, site: &Site, base: Type) -> Option<Vec<Candidate>> {
        let (program, mut found) = (self.program, Vec::new());
        let home = Some(self.solver.shallow(base)).filter(|&it| !self.solver.is_unknown(it))?;
        self.add_candidates(site, Some(home), &mut found);
        for &entity in program.members_named(program.known(Known::_KeyPathRoot)?, site.name.name).iter() {
            if !site.is_assigned || entity.as_var().is_some_and(|var| program.writer(var).is_some()) {
                self.add_forms(&Site { base: None, ..site.clone() }, entity, Some(home), &mut found);
            }
        }
        Some(found)
    }

    /// The key path of type `ty` to the name of a site, for a `subscript(dynamicMember:)`.
    pub(super) fn forward_member(&mut self, id: SiteId, ty: Type) -> Result<KeyPathId, Fault> {
        if !self.system.spend(FORWARDING_WORK) {
            return Err(Fault::NoCandidate(id));
        }
        let (name, root, value) = (self.system.sites[id].name, self.solver.fresh(), self.solver.fresh());
        let links = vec![self.system.post_site(Site::new(name, Target::Member, Some(root), value, name.span))];
        Ok(self.post_key_path(KeyPath { ty, root, value, links, is_chained: false, span: name.span }))
    }
}
