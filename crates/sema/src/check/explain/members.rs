//! Says why a name has no candidates.

use super::*;

impl Checker<'_> {
    pub(super) fn no_candidate(&mut self, id: SiteId) -> Diagnostic {
        let (program, site) = (self.program, self.system.sites[id].clone());
        let mut home = site.base.map(|base| self.home_of(base));
        let mut named = self.named_entities(&site, home);
        if site.target == Target::ImplicitMember && named.is_empty() {
            home = home.map(|home| self.solver.strip_optionals(home).0);
            named = self.named_entities(&site, home);
        }
        let is_accessible = |&entity: &Entity| {
            let head = program.head(entity);
            program.may_access(head.owner, head.modifiers.access, self.context)
        };
        let (open, private): (Vec<_>, Vec<_>) = named.into_iter().partition(is_accessible);
        let fits = |&&entity: &&Entity| open.is_empty() || self.match_labels(entity, site.arguments()).is_ok();
        let name = site.name;
        match (&site.target, site.base.zip(home), private.iter().find(fits)) {
            (Target::Operator(_) | Target::OperatorValue, ..) => self.operator_error(id),
            (_, _, Some(&hidden)) => {
                Diagnostic::error(name.span, format!("'{}' is private, so it cannot be used here", name.name))
                    .with_note(program.head(hidden).span, "declared here")
            }
            _ if site.labels.is_some() && !open.is_empty() => {
                Diagnostic::error(site.span, format!("no overload of '{}' has these labels", name.name))
            }
            (_, Some((base, home)), _) if site.args.is_some() && self.are_all_unapplied(base, &open) => {
                self.missing_member(base, home, name)
            }
            _ if !open.is_empty() => self.label_error(&site, home, &open),
            (Target::Callee, Some((base, _)), _) => self.uncallable(&site, base),
            (Target::Element(index), Some((base, _)), _) => Diagnostic::error(
                site.span,
                format!("a value of type '{}' has no element {index}", self.describe(base)),
            ),
            (_, Some((base, home)), _) => self.missing_member(base, home, name),
            (_, None, _) => Diagnostic::error(name.span, format!("cannot find '{}' in scope", name.name)),
        }
    }

    fn are_all_unapplied(&self, base: Type, members: &[Entity]) -> bool {
        self.program.instance_type(self.solver.shallow(base)).is_some()
            && !members.is_empty()
            && members.iter().all(|&member| !self.program.head(member).is_static)
    }

    fn uncallable(&mut self, site: &Site, ty: Type) -> Diagnostic {
        let (args, shown) = (site.arguments(), self.describe(ty));
        let diagnostic = Diagnostic::error(site.name.span, format!("a value of type '{shown}' cannot be called"));
        match (self.solver.kind(ty), args.iter().find(|arg| arg.label.is_some())) {
            (TypeKind::Function(_), Some(labelled)) => {
                Diagnostic::error(labelled.span, "the arguments of a function value have no labels")
            }
            (TypeKind::Function(function), None) => {
                let taken = count(function.params.len(), "argument");
                Diagnostic::error(site.span, format!("this function takes {taken}, not {}", args.len()))
            }
            (TypeKind::Metatype(_), _) => diagnostic.with_hint("write '.init(...)' to make an instance"),
            _ if self.solver.optional_payload(ty).is_some() => diagnostic.with_hint("unwrap it first, with '?' or '!'"),
            _ => diagnostic,
        }
    }

    fn missing_member(&mut self, base: Type, ty: Type, name: ast::Ident) -> Diagnostic {
        if let Some(diagnostic) = self.program.inaccessible(name, &self.solver.lookup(ty, name.name)) {
            return diagnostic;
        }
        let (text, shown) = (name.name, self.describe(ty));
        let is_of_other_kind = !self.visible_members(ty, name).is_empty();
        let is_type = self.program.instance_type(self.solver.shallow(base)).is_some();
        let error = |message| Diagnostic::error(name.span, message);
        match self.solver.optional_payload(ty) {
            _ if is_of_other_kind && is_type => {
                error(format!("the instance member '{text}' cannot be used on the type '{shown}'"))
            }
            _ if is_of_other_kind => {
                error(format!("the static member '{text}' cannot be used on an instance of '{shown}'"))
            }
            Some(payload) if !is_type && self.has_member(payload, name) => {
                let use_ = if text == "subscript" {
                    "be subscripted".to_owned()
                } else {
                    format!("reach its member '{text}'")
                };
                error(format!("a value of optional type '{shown}' must be unwrapped to {use_}"))
                    .with_hint("use '?' to go on only if there is a value, or '!' to trap if there is none")
            }
            _ if let Some(diagnostic) = left_out::member(&mut self.solver, ty, name) => diagnostic,
            _ if text == "subscript" => error(format!("a value of type '{shown}' has no subscripts")),
            _ if text == "init" => error(format!("'{shown}' has no initialiser that can be called")),
            _ => {
                let subject = if is_type { "the type" } else { "a value of type" };
                let diagnostic = error(format!("{subject} '{shown}' has no member '{text}'"));
                suggest::with_near_name(diagnostic, text, self.solver.member_names(ty))
            }
        }
    }

    fn has_member(&mut self, ty: Type, name: ast::Ident) -> bool {
        let is_label = matches!(self.solver.kind(ty), TypeKind::Tuple(parts) if parts.iter().any(|part| part.label == Some(name.name)));
        is_label || !self.visible_members(ty, name).is_empty()
    }
}
