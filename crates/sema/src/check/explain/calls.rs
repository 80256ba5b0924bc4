//! Says why no overload fits a call.

use itertools::Itertools;

use super::*;

impl Checker<'_> {
    pub(super) fn label_error(&mut self, site: &Site, home: Option<Type>, entities: &[Entity]) -> Diagnostic {
        let (program, args) = (self.program, site.arguments());
        let progress = |entity: Entity| {
            let params = &program.entity_signature(entity).params;
            let shared = args.iter().filter(|arg| params.iter().any(|param| param.label == arg.label)).count();
            (std::cmp::Reverse(shared), params.len().abs_diff(args.len()))
        };
        let nearest = entities.iter().copied().min_by_key(|&entity| progress(entity)).expect("there is one");
        let error = self.match_labels(nearest, args).err().unwrap_or(LabelError::Extra(0));
        let labels: Vec<_> = args.iter().map(|arg| arg.label).collect();
        if let Some(diagnostic) = left_out::overload(&mut self.solver, home, site.name, entities, &labels) {
            return diagnostic;
        }
        let (name, params) = (program.full_name(nearest), &program.entity_signature(nearest).params);
        let diagnostic = match error {
            LabelError::Missing(param) => {
                let param = params[param].label.unwrap_or(params[param].name);
                Diagnostic::error(site.span, format!("the call of '{name}' has no argument for '{param}' in its place"))
            }
            LabelError::Extra(argument) => {
                Diagnostic::error(args[argument].span, format!("'{name}' has no parameter for this argument"))
            }
            LabelError::Mislabelled { argument, param } => {
                let message = match (args[argument].label, params[param].label) {
                    (Some(given), Some(wanted)) => {
                        format!("the argument label is '{given}:', but '{name}' expects '{wanted}:'")
                    }
                    (None, Some(wanted)) => format!("this argument of '{name}' needs the label '{wanted}:'"),
                    _ => format!("this argument of '{name}' takes no label"),
                };
                Diagnostic::error(args[argument].span, message)
            }
        };
        diagnostic.with_note(program.head(nearest).span, "declared here")
    }

    /// The error of the candidate that comes furthest, unless several come as far.
    pub(super) fn no_overload(&mut self, id: SiteId, candidates: &[Candidate]) -> Diagnostic {
        let site = self.system.sites[id].clone();
        let mut faults = Vec::new();
        for candidate in candidates {
            faults.extend(self.trying(id, candidate, |this, fault| {
                let fault = fault?;
                let progress = match fault {
                    Fault::Requirement(..) | Fault::NoCandidate(_) => 0,
                    Fault::Mismatch(Blame { reason: Reason::Argument(own, index), .. })
                    | Fault::Ampersand(own, index, _)
                        if own == id =>
                    {
                        index + 1
                    }
                    _ => usize::MAX,
                };
                Some((progress, this.diagnose(fault)))
            }));
        }
        faults.sort_by_key(|&(progress, _)| std::cmp::Reverse(progress));
        let is_about_arguments = faults.first().is_none_or(|&(progress, _)| progress < usize::MAX);
        let is_tied = faults.len() > 2 && faults[0].0 == faults[2].0;
        match faults.into_iter().next() {
            _ if is_about_arguments && site.is_operator() => self.operator_error(id),
            Some((_, diagnostic)) if !is_about_arguments || !is_tied => diagnostic,
            _ => self.nothing_takes(id),
        }
    }

    /// The use of an overloaded name to which a value of this undecided type is given.
    pub(super) fn overloaded_call_of(&mut self, ty: Type) -> Option<SiteId> {
        let takes_it = |site: &Site| site.arguments().iter().any(|arg| self.solver.shallow(arg.ty) == ty);
        let (id, site) =
            self.system.sites.iter().find(|(_, site)| takes_it(site)).map(|(id, site)| (id, site.clone()))?;
        let home = site.base.map(|base| self.home_of(base));
        let mut fitting = self.named_entities(&site, home);
        fitting.retain(|&entity| self.match_labels(entity, site.arguments()).is_ok());
        (site.is_operator() || fitting.len() > 1).then_some(id)
    }

    pub(super) fn nothing_takes(&mut self, id: SiteId) -> Diagnostic {
        let site = self.system.sites[id].clone();
        if site.is_operator() {
            return self.operator_error(id);
        }
        let types = site.arguments().iter().map(|arg| self.describe(arg.ty)).join(", ");
        let diagnostic =
            Diagnostic::error(site.span, format!("no overload of '{}' takes ({types})", self.callee_name(id)));
        let is_text = site.base.is_some_and(|base| self.solver.shallow(base) == self.program.string_type());
        if site.target == Target::Subscript && is_text {
            diagnostic.with_hint("a string takes a 'String.Index'; 'Array(text)' gives characters by number")
        } else {
            diagnostic
        }
    }

    /// An initialiser goes by the name of its type.
    pub(super) fn callee_name(&mut self, id: SiteId) -> String {
        let Site { name, base, .. } = *self.system.sites[id];
        match base.filter(|_| name.name == "init") {
            Some(base) => self.describe(self.home_of(base)),
            None => name.name.to_string(),
        }
    }

    pub(super) fn unmet_requirement(&mut self, span: Span, entity: Entity) -> Diagnostic {
        let reason = self.solver.describe_unmet().map(|reason| format!(": {reason}")).unwrap_or_default();
        Diagnostic::error(span, format!("'{}' cannot be used here{reason}", self.program.full_name(entity)))
    }

    pub(super) fn ampersand_error(&mut self, arg: Arg, ty: Type) -> Diagnostic {
        let shown = self.describe(ty);
        if arg.is_inout {
            Diagnostic::error(arg.span, format!("'&' is only for 'inout' parameters, and this one takes '{shown}'"))
        } else {
            Diagnostic::error(arg.span, format!("an argument for 'inout {shown}' needs '&'"))
                .with_hint("put '&' before it")
        }
    }

    pub(super) fn operator_error(&mut self, id: SiteId) -> Diagnostic {
        let (program, site) = (self.program, self.system.sites[id].clone());
        let types: Vec<_> = site.arguments().iter().map(|arg| self.likely_type(arg.ty, 8)).collect();
        let (name, shown) =
            (site.name, types.iter().map(|&ty| format!("'{}'", program.display_type(ty))).join(" and "));
        let diagnostic =
            Diagnostic::error(name.span, format!("the operator '{}' cannot be applied to {shown}", name.name));
        let is_number = |&ty: &Type| program.scalar_name(ty).is_some_and(|name| name != "bool");
        match types.as_slice() {
            _ if types.iter().any(|&ty| program.optional_payload(ty).is_some()) => diagnostic.with_hint(UNWRAP_HINT),
            [a, b] if a != b && is_number(a) && is_number(b) => {
                diagnostic.with_hint(format!("convert one side, as in '{}(...)'", program.display_type(*b)))
            }
            [a, b] if a == b && matches!(name.name.as_str(), "==" | "!=") => {
                diagnostic.with_hint(if program.is_class(*a) {
                    "use '===' for identity, or conform to 'Equatable'"
                } else {
                    "conform to 'Equatable'"
                })
            }
            _ => diagnostic,
        }
    }
}
