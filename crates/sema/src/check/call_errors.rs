//! Says why no overload fits a call.

use itertools::Itertools;

use super::arguments::{Arg, LabelError, Style};
use super::fitting::Misfit;
use super::overloads::{Choice, Site};
use super::*;

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Checker<'_> {
    pub(super) fn report_labels(&mut self, site: &Site) {
        let program = self.program;
        if site.style == Style::Operator {
            return self.report_operator(site);
        }
        let progress = |entity: Entity| {
            let params = &program.entity_signature(entity).params;
            let shared = site.args.iter().filter(|arg| params.iter().any(|param| param.label == arg.label)).count();
            (std::cmp::Reverse(shared), params.len().abs_diff(site.args.len()))
        };
        let Some(nearest) = site.overloads.candidates.iter().map(|it| it.entity).min_by_key(|&entity| progress(entity))
        else {
            return;
        };
        let Err(error) = self.match_labels(nearest, &site.args, site.style) else { return };
        let labels: Vec<_> = site.args.iter().map(|arg| arg.label).collect();
        let base = site.overloads.base.as_ref().map(|base| self.solver.shallow(base.ty));
        let receiver = base.map(|ty| program.instance_type(ty).unwrap_or(ty));
        let candidates: Vec<_> = site.overloads.candidates.iter().map(|it| it.entity).collect();
        if let Some(diagnostic) =
            left_out::overload(&mut self.solver, receiver, site.overloads.name, &candidates, &labels)
        {
            self.report(diagnostic);
            return;
        }
        let (name, params) = (program.full_name(nearest), &program.entity_signature(nearest).params);
        let diagnostic = match error {
            LabelError::Missing(param) => {
                let param = params[param].label.unwrap_or(params[param].name);
                Diagnostic::error(site.span, format!("the call of '{name}' has no argument for '{param}' in its place"))
            }
            LabelError::Extra(argument) => {
                Diagnostic::error(site.args[argument].span, format!("'{name}' has no parameter for this argument"))
            }
            LabelError::Mislabelled { argument, param } => {
                let message = match (site.args[argument].label, params[param].label) {
                    (Some(given), Some(wanted)) => {
                        format!("the argument label is '{given}:', but '{name}' expects '{wanted}:'")
                    }
                    (None, Some(wanted)) => format!("this argument of '{name}' needs the label '{wanted}:'"),
                    _ => format!("this argument of '{name}' takes no label"),
                };
                Diagnostic::error(site.args[argument].span, message)
            }
        };
        self.report(diagnostic.with_note(program.head(nearest).span, "declared here"));
    }

    pub(super) fn report_misfit(&mut self, site: &Site, choices: &[Choice]) {
        let program = self.program;
        let operands = site.args.iter().filter_map(Arg::value).chain(&site.overloads.base);
        if operands.into_iter().any(|value| self.is_poisoned(value.ty)) {
            return;
        }
        if site.style == Style::Operator {
            return self.report_operator(site);
        }
        let mut explanations: Vec<_> = choices.iter().filter_map(|choice| self.explain(site, choice)).collect();
        explanations.sort_by_key(|&(progress, _)| std::cmp::Reverse(progress));
        let is_tied = explanations.len() > 2 && explanations[0].0 == explanations[2].0;
        let types: Option<Vec<_>> = site.args.iter().map(|arg| Some(self.solver.describe(arg.value()?.ty))).collect();
        let diagnostic = match (explanations.into_iter().next(), types) {
            (Some((_, diagnostic)), None) => diagnostic,
            (Some((_, diagnostic)), _) if !is_tied => diagnostic,
            (_, types) => {
                let head = program.head(choices[0].candidate.entity);
                let owner = site
                    .overloads
                    .base
                    .as_ref()
                    .and_then(|base| program.instance_type(base.ty))
                    .filter(|_| head.name == "init");
                let name = owner.map_or(head.name.to_string(), |ty| self.solver.describe(ty));
                let types = types.unwrap_or_default().join(", ");
                let diagnostic = Diagnostic::error(site.span, format!("no overload of '{name}' takes ({types})"));
                let is_text = |base: &Expr| self.solver.shallow(base.ty) == program.string_type();
                if name == "subscript" && site.overloads.base.as_ref().is_some_and(is_text) {
                    diagnostic.with_hint("a string takes a 'String.Index'; 'Array(text)' gives characters by number")
                } else {
                    diagnostic
                }
            }
        };
        self.report(diagnostic);
    }

    /// The error for one candidate, and how many arguments it accepted first.
    fn explain(&mut self, site: &Site, choice: &Choice) -> Option<(usize, Diagnostic)> {
        let snapshot = self.solver.snapshot();
        let misfit = self.fit(site, choice).err();
        let name = self.program.full_name(choice.candidate.entity);
        let unmet = self.solver.describe_unmet().map(|reason| format!("'{name}' cannot be used here: {reason}"));
        let explanation = misfit.map(|misfit| match misfit {
            Misfit::Requirement => {
                (0, Diagnostic::error(site.span, unmet.unwrap_or_else(|| format!("'{name}' cannot be used here"))))
            }
            Misfit::Argument(index, param) => {
                let arg = &site.args[index];
                let diagnostic = match (arg.value(), unmet) {
                    _ if arg.is_inout != param.is_inout => self.ampersand_error(arg, param.ty),
                    (Some(_), Some(unmet)) if self.program.contents(param.ty).variable => {
                        Diagnostic::error(arg.span, unmet)
                    }
                    (Some(value), _) => self.mismatch(value, param.ty),
                    (None, _) => {
                        let expected = self.solver.describe(param.ty);
                        Diagnostic::error(
                            arg.span,
                            format!("this function does not fit a parameter of type '{expected}'"),
                        )
                    }
                };
                (index + 1, diagnostic)
            }
        });
        self.solver.roll_back(snapshot);
        explanation
    }

    pub(super) fn ampersand_error(&mut self, arg: &Arg, ty: Type) -> Diagnostic {
        let shown = self.solver.describe(ty);
        if arg.is_inout {
            Diagnostic::error(arg.span, format!("'&' is only for 'inout' parameters, and this one takes '{shown}'"))
        } else {
            Diagnostic::error(arg.span, format!("an argument for 'inout {shown}' needs '&'"))
                .with_hint("put '&' before it")
        }
    }

    fn report_operator(&mut self, site: &Site) {
        let values: Vec<_> = site.args.iter().filter_map(Arg::value).collect();
        if values.iter().any(|value| self.is_poisoned(value.ty)) {
            return;
        }
        let types: Vec<_> = values.iter().map(|value| self.solver.settle(value.ty)).collect();
        let shown = types.iter().map(|&ty| format!("'{}'", self.solver.describe(ty))).join(" and ");
        let name = site.overloads.name;
        let diagnostic =
            Diagnostic::error(name.span, format!("the operator '{}' cannot be applied to {shown}", name.name));
        let program = self.program;
        let is_number = |&ty: &Type| program.scalar_name(ty).is_some_and(|name| name != "bool");
        self.report(match types.as_slice() {
            _ if types.iter().any(|&ty| program.optional_payload(ty).is_some()) => {
                diagnostic.with_hint(expressions::UNWRAP_HINT)
            }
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
        });
    }
}
