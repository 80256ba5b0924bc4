//! Finds what a name can mean, once the type before its dot is known.

use super::propagate::{Progress, Simplified};
use super::*;

impl Checker<'_> {
    pub(super) fn look_up(&mut self, id: SiteId) -> Simplified {
        let site = self.system.sites[id].clone();
        let candidates = match site.target {
            Target::Operator(_) => self.known_operator_candidates(&site),
            Target::OperatorValue => {
                self.is_operator_value_known(&site).then(|| vec![Candidate::free(Meaning::OperatorValue)])
            }
            _ => self.candidates(&site),
        };
        match candidates {
            None => return Ok(Progress::Waiting),
            Some(all) if all.is_empty() => return Err(Fault::NoCandidate(id)),
            Some(all) => self.narrow(id, all.into())?,
        }
        Ok(Progress::Solved)
    }

    /// `None` while the base is not known well enough.
    fn candidates(&mut self, site: &Site) -> Option<Vec<Candidate>> {
        let mut found = Vec::new();
        let Some(base) = site.base else {
            self.add_candidates(site, None, &mut found);
            return Some(found);
        };
        if site.applies_key_path() {
            return self.key_path_subscripts(site, base);
        }
        let mut home = self.home_of(base);
        match (&site.target, self.solver.kind(base)) {
            _ if self.solver.is_unknown(home) => return None,
            (Target::Callee, TypeKind::Function(_)) => return Some(vec![Candidate::free(Meaning::Function)]),
            (_, TypeKind::Tuple(elements)) => {
                let index = match site.target {
                    Target::Element(index) => Some(index).filter(|&index| index < elements.len()),
                    _ => elements.iter().position(|element| element.label == Some(site.name.name)),
                };
                return Some(Vec::from_iter(index.map(|index| Candidate::free(Meaning::Element(index)))));
            }
            _ => self.add_candidates(site, Some(home), &mut found),
        }
        while let Some(payload) = self.solver.optional_payload(home).filter(|_| site.target == Target::ImplicitMember) {
            home = self.solver.shallow(payload);
            if self.solver.is_unknown(home) && found.is_empty() {
                return None;
            }
            let own = found.len();
            self.add_candidates(site, Some(home), &mut found);
            found[own..].iter_mut().for_each(|candidate| candidate.cost += Score::THROUGH_OPTIONAL);
        }
        Some(found)
    }

    /// The type whose members are reached through a value or a metatype of type `base`.
    pub fn home_of(&self, base: Type) -> Type {
        let base = self.solver.shallow(base);
        self.program.instance_type(base).map_or(base, |instance| self.solver.shallow(instance))
    }

    pub fn visible_members(&mut self, ty: Type, name: ast::Ident) -> Vec<Entity> {
        let mut members = self.solver.lookup(ty, name.name);
        members.retain(|&member| self.program.is_visible(member, name.span));
        members
    }

    /// The declarations of the site's name that its base can reach, whatever their labels and access levels.
    pub fn named_entities(&mut self, site: &Site, home: Option<Type>) -> Vec<Entity> {
        let program = self.program;
        let (home, base) = match (&site.target, home.zip(site.base)) {
            (Target::Declared(entities), _) => return entities.clone(),
            (_, Some(known)) => known,
            (_, None) => return Vec::new(),
        };
        let on_type = program.instance_type(self.solver.shallow(base)).is_some();
        let mut members = self.visible_members(home, site.name);
        members.retain(|&member| {
            let is_subscript = member.as_var().is_some_and(|var| program.var(var).is_subscript());
            let may_be_unapplied = on_type && member.as_func().is_some() && site.target == Target::Member;
            is_subscript == (site.target == Target::Subscript)
                && (program.head(member).is_static == on_type || may_be_unapplied)
        });
        members
    }

    pub(super) fn add_candidates(&mut self, site: &Site, home: Option<Type>, found: &mut Vec<Candidate>) {
        let (program, start) = (self.program, found.len());
        let mut entities = self.named_entities(site, home);
        entities.retain(|&it| {
            let head = program.head(it);
            program.may_access(head.owner, head.modifiers.access, self.context)
        });
        if let Some(home) = home.filter(|_| entities.is_empty()) {
            return self.add_dynamic_members(site, home, found);
        }
        let has_setter = |entity: &Entity| entity.as_var().is_some_and(|var| program.writer(var).is_some());
        if site.is_assigned && entities.len() > 1 && entities.iter().any(has_setter) {
            let fits = |it: &Entity| self.match_labels(*it, site.arguments()).is_ok();
            if entities.iter().any(|it| has_setter(it) && fits(it)) {
                entities.retain(has_setter);
            }
        }
        entities.into_iter().for_each(|entity| self.add_forms(site, entity, home, found));
        if let Some(home) = home {
            self.drop_hidden(home, found, start);
        }
        self.prefer_by_context(site, &mut found[start..]);
    }

    /// Where some overloads are `async` and some are not, those that match the code around the site come first.
    fn prefer_by_context(&self, site: &Site, candidates: &mut [Candidate]) {
        let is_async =
            |it: &Candidate| it.meaning.entity().is_some_and(|it| self.program.entity_signature(it).is_async);
        if candidates.len() > 1 && candidates.iter().any(is_async) && !candidates.iter().all(is_async) {
            let cost = if site.is_in_async_code { Score::SYNC_IN_ASYNC } else { Score::ASYNC_IN_SYNC };
            candidates.iter_mut().filter(|it| is_async(it) != site.is_in_async_code).for_each(|it| it.cost += cost);
        }
    }

    /// A type marked `@dynamicMemberLookup` answers for the names that it lacks through its subscripts.
    fn add_dynamic_members(&mut self, site: &Site, home: Type, found: &mut Vec<Candidate>) {
        let program = self.program;
        let is_marked = |&id: &NominalId| program.nominal(id).detail.decl.attribute("dynamicMemberLookup").is_some();
        let is_plain_name = matches!(site.target, Target::Member | Target::ImplicitMember) && site.name.name != "init";
        if !is_plain_name || !self.solver.member_owners(home).iter().any(is_marked) {
            return;
        }
        let subscripts =
            Site { name: syntax::ident("subscript", site.name.span), target: Target::Subscript, ..site.clone() };
        for entity in self.named_entities(&subscripts, Some(home)) {
            if let [param] = program.entity_signature(entity).params.as_slice()
                && param.label.is_some_and(|label| label == "dynamicMember")
                && (program.is_key_path(param.ty) || self.solver.accepts(param.ty, Literal::String))
            {
                let form = if program.is_key_path(param.ty) { Form::Forwarded(None) } else { Form::Dynamic };
                found.push(Candidate::free(Meaning::Entity { entity, home: Some(home), form }));
            }
        }
    }

    /// Drops the candidates from `start` on that another of them hides.
    pub(super) fn drop_hidden(&self, home: Type, found: &mut Vec<Candidate>, start: usize) {
        if found.len() > start + 1 {
            let all: Vec<_> = found[start..].iter().filter_map(|it| it.meaning.entity()).collect();
            let is_hidden = |entity| all.iter().any(|&rival| self.solver.hides(home, rival, entity));
            let mut added = found.split_off(start);
            added.retain(|candidate| !candidate.meaning.entity().is_some_and(is_hidden));
            found.append(&mut added);
        }
    }

    /// Adds each way in which the site can use the entity.
    pub(super) fn add_forms(&self, site: &Site, entity: Entity, home: Option<Type>, found: &mut Vec<Candidate>) {
        let (program, head) = (self.program, self.program.head(entity));
        let penalty = if program.is_disfavored(entity) { Score::DISFAVORED } else { Score::ZERO };
        let mut add = |form, cost| {
            found.push(Candidate { meaning: Meaning::Entity { entity, home, form }, cost: cost + penalty })
        };
        let on_type = site.base.is_some_and(|base| program.instance_type(self.solver.shallow(base)).is_some());
        let params = || program.entity_signature(entity).params.iter();
        let is_unlabelled = |args: &[Arg]| args.iter().all(|arg| arg.label.is_none());
        match (&site.labels, &site.args) {
            (None, _) if self.is_value(entity) => add(Form::Read, Score::ZERO),
            (Some(labels), _) if !params().map(|param| param.label).eq(labels.iter().copied()) => {}
            (_, args) if on_type && !head.is_static => {
                if args.as_deref().is_none_or(|args| args.len() == 1 && is_unlabelled(args)) {
                    add(Form::Unapplied, Score::UNAPPLIED);
                }
            }
            (None, Some(args)) => {
                let Ok(forward) = self.match_labels(entity, args) else { return };
                let backward = self.match_backward(entity, args, &forward);
                add(
                    Form::Call(forward),
                    if backward.is_some() { Score::FORWARD_TRAILING_CLOSURE } else { Score::ZERO },
                );
                backward.into_iter().for_each(|slots| add(Form::Call(slots), Score::ZERO));
            }
            // This library has one generic `init(_:)` where Swift's has one for each type, which would rank first.
            (None, None) if head.in_prelude && params().any(|param| param.label.is_some()) => {
                add(Form::Reference, Score::UNAPPLIED + Score::UNAPPLIED);
            }
            _ => add(Form::Reference, Score::UNAPPLIED),
        }
    }

    /// Whether naming the entity, with no arguments, reads a value.
    pub fn is_value(&self, entity: Entity) -> bool {
        match entity {
            Entity::Var(id) => !self.program.var(id).is_subscript(),
            Entity::Case(case) => self.program.payload(case).is_empty(),
            Entity::Func(_) => false,
        }
    }
}
