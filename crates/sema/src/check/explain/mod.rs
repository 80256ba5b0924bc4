//! Puts into words why a search has failed. Each diagnostic is made in the state in which its [`Fault`] arose.

mod calls;
mod members;

use super::search::*;
use super::*;
use crate::solve::{Literal, Waiting};

pub(super) const UNWRAP_HINT: &str =
    "unwrap the optional with 'if let', give it a default with '??', or force it with '!'";

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Checker<'_> {
    pub fn explain(&mut self, fault: Fault) -> Vec<Diagnostic> {
        match fault {
            Fault::Body(id, attempt) => self.system.bodies[id].attempts[attempt].diagnostics.clone(),
            fault => vec![self.diagnose(fault)],
        }
    }

    fn diagnose(&mut self, fault: Fault) -> Diagnostic {
        match fault {
            Fault::Mismatch(blame) => self.mismatch(blame),
            Fault::Requirement(id, _) | Fault::Ampersand(id, ..) if self.system.sites[id].is_operator() => {
                self.operator_error(id)
            }
            Fault::Requirement(id, entity) => self.unmet_requirement(self.system.sites[id].span, entity),
            Fault::Ampersand(id, index, ty) => self.ampersand_error(self.system.sites[id].arguments()[index], ty),
            Fault::NoCandidate(id) => self.no_candidate(id),
            Fault::NoOverload(id, candidates) => self.no_overload(id, &candidates),
            Fault::NotOptional(ty, by, span) => {
                let shown = self.describe(ty);
                Diagnostic::error(
                    span,
                    match by {
                        Unwrapping::Condition => format!("a conditional binding needs an optional, not '{shown}'"),
                        _ => format!("a value of type '{shown}' is not optional, so it cannot be unwrapped"),
                    },
                )
            }
            Fault::Signature(id) => self.closure_error(id),
            Fault::Undecided(constraints) => self.undecided(&constraints),
            Fault::Unusable(ty, span) => match self.program.bounded_type(ty, span) {
                Err(diagnostic) => *diagnostic,
                Ok(_) => Diagnostic::error(span, "the type of this expression cannot be inferred"),
            },
            Fault::Body(..) => unreachable!("a body has diagnostics of its own"),
        }
    }

    /// The type as a diagnostic spells it. A variable is shown as the type that it is most likely to get.
    fn describe(&mut self, ty: Type) -> String {
        let likely = self.likely_type(ty, 8);
        self.program.display_type(likely)
    }

    fn likely_type(&mut self, ty: Type, depth: u32) -> Type {
        let (program, ty) = (self.program, self.solver.shallow(ty));
        if depth == 0 || !program.contents(ty).variable {
            return ty;
        }
        if !self.solver.is_unknown(ty) {
            return program.map_parts(ty, |part| self.likely_type(part, depth - 1));
        }
        let projected = self
            .solver
            .waiting(ty)
            .iter()
            .filter_map(|it| if let Waiting::Projects(_, ty) = *it { Some(ty) } else { None });
        let (parts, literals) = (projected.collect::<Vec<_>>(), self.solver.literals(ty));
        let default = literals.iter().find_map(Literal::default_type).and_then(|known| program.known(known));
        let source = self.system.all_constraints().find_map(|constraint| match *constraint {
            Constraint::Convert { from, to, .. } | Constraint::Returns { from, to, .. }
                if self.solver.shallow(to) == ty =>
            {
                Some(from)
            }
            Constraint::KeyPath(id) => {
                let KeyPath { ty: own, root, value, .. } = self.system.key_paths[id];
                (self.solver.shallow(own) == ty).then(|| Capability::Read.to_type(program, root, value))
            }
            Constraint::Decide { ty: own, default, .. }
                if literals.contains(Literal::Function) && self.solver.shallow(own) == ty =>
            {
                default
            }
            _ => None,
        });
        let likely = match default.map(|id| (id, program.nominal_params(id).len())) {
            Some((id, count)) if count <= parts.len() => {
                Some(program.intern(TypeKind::Nominal(id, parts[..count].to_vec())))
            }
            Some((id, _)) => Some(self.solver.fresh_instance(id)),
            None if literals.contains(Literal::Nil) => self.solver.default_of(Literal::Nil),
            None => source,
        };
        likely.map_or(ty, |likely| self.likely_type(likely, depth - 1))
    }

    fn mismatch(&mut self, Blame { from, to, span, reason }: Blame) -> Diagnostic {
        let program = self.program;
        let (core, _) = self.solver.strip_optionals(to);
        let is_open = !self.solver.is_decided(to) || program.is_existential(core);
        let unmet = self.solver.describe_unmet().filter(|_| is_open);
        let (found, wanted) = (self.describe(from), self.describe(to));
        let error = |message| Diagnostic::error(span, message);
        let is_number = |ty| program.scalar_name(self.solver.shallow(ty)).is_some_and(|name| name != "bool");
        let are_numbers = is_number(from) && is_number(to);
        match (reason, self.solver.optional_payload(from), unmet) {
            (Reason::Argument(id, _), ..) if self.system.sites[id].is_operator() => self.operator_error(id),
            (Reason::Branch(a, b), ..)
                if self.describe(a) != self.describe(b)
                    && !self.solver.probe(|it| it.coerce(a, b) || it.coerce(b, a)) =>
            {
                error(format!(
                    "the branches of '?:' have different types, '{}' and '{}'",
                    self.describe(a),
                    self.describe(b)
                ))
            }
            (Reason::Guess, ..) if let Some(id) = self.overloaded_call_of(to) => self.nothing_takes(id),
            (Reason::Guess, _, None) if self.solver.literals(to).iter().count() > 1 => {
                error("literals of different kinds must have one type here".to_owned())
            }
            (Reason::Parameter, ..) => {
                error(format!("this closure takes a '{wanted}', but is called with a '{found}'"))
            }
            _ if self.solver.literals(from).contains(Literal::Nil) => {
                error(format!("'nil' is not a value of type '{wanted}', which is not optional"))
            }
            (_, Some(payload), _) if self.solver.probe(|solver| solver.coerce(payload, to)) => {
                let wanted = if self.solver.is_unknown(to) { self.describe(payload) } else { wanted };
                error(format!("a value of optional type '{found}' must be unwrapped to be used as '{wanted}'"))
                    .with_hint(UNWRAP_HINT)
            }
            (Reason::Argument(id, _), _, Some(reason)) if !program.is_existential(core) => {
                error(format!("'{}' cannot be used here: {reason}", self.callee_name(id)))
            }
            (_, _, Some(reason)) => error(reason),
            _ => {
                let diagnostic = error(format!("a value of type '{found}' cannot be used as '{wanted}'"));
                if are_numbers { diagnostic.with_hint(format!("convert it with '{wanted}(...)'")) } else { diagnostic }
            }
        }
    }

    fn closure_error(&mut self, id: LambdaId) -> Diagnostic {
        let lambda = self.system.lambdas[id].clone();
        let (own, shown) = (&lambda.signature, self.describe(lambda.ty));
        let error = |message| Diagnostic::error(lambda.span, message);
        match self.program.as_function(self.solver.shallow(lambda.ty)) {
            Some(expected) if own.is_async && !expected.is_async => {
                error(format!("this closure is 'async', but a '{shown}' is not"))
                    .with_hint("await in a 'Task { }' inside it, or use a loop in place of the closure")
            }
            Some(expected) if own.throws && !expected.throws => {
                error(format!("this closure can throw, but a '{shown}' cannot"))
                    .with_hint("catch the error inside it, or use 'try?' or 'try!'")
            }
            Some(expected) if own.params.len() != expected.params.len() => {
                let (given, wanted) = (count(own.params.len(), "parameter"), expected.params.len());
                error(format!("this closure has {given}, but is called with {wanted}"))
                    .with_hint("name each parameter before 'in', or write '_' for one that it ignores")
            }
            _ => error(format!("the 'inout' parameters of this closure are not those of '{shown}'")),
        }
    }

    fn undecided(&mut self, constraints: &[Constraint]) -> Diagnostic {
        let sites = constraints
            .iter()
            .filter_map(|it| if let Constraint::Lookup(id) = *it { Some(&self.system.sites[id]) } else { None });
        if let Some(Site { name, .. }) = sites.map(|site| &**site).find(|site| site.target == Target::ImplicitMember) {
            let message = format!("nothing here says which type '.{}' belongs to", name.name);
            return Diagnostic::error(name.span, message).with_hint("write the type before the dot");
        }
        let is_decision = |it: &&Constraint| matches!(it, Constraint::Decide { .. });
        let first =
            constraints.iter().filter(is_decision).chain(constraints).find_map(|constraint| match *constraint {
                Constraint::Decide { span, .. } | Constraint::Returns { span, .. } => Some(span),
                Constraint::Convert { blame, .. } => Some(blame.span),
                _ => None,
            });
        let span = first.unwrap_or(self.func.span);
        let whole = self.system.all_constraints().find_map(|constraint| match *constraint {
            Constraint::Decide { ty, span: own, .. } | Constraint::Literal { ty, span: own, .. } if own == span => {
                Some(ty)
            }
            _ => None,
        });
        let known = whole.map(|ty| self.describe(ty)).filter(|shown| shown != "_");
        let so_far = known.map(|shown| format!("; so far it is '{shown}'")).unwrap_or_default();
        Diagnostic::error(span, "the type of this expression cannot be inferred")
            .with_hint(format!("add a type annotation{so_far}"))
    }

    pub fn ambiguity(&self, id: SiteId, rivals: [Entity; 2]) -> Diagnostic {
        let program = self.program;
        let [a, b] = rivals.map(|rival| program.entity_signature(rival));
        let hint = match a.params.iter().map(Param::param_type).eq(b.params.iter().map(Param::param_type)) {
            true if a.result != b.result => "its overloads differ only in their result; write the type that you want",
            _ => "two declarations fit equally well; choose one with 'as', or with more arguments",
        };
        let message = format!("the use of '{}' is ambiguous", program.full_name(rivals[0]));
        let diagnostic = Diagnostic::error(self.system.sites[id].span, message).with_hint(hint);
        rivals.into_iter().fold(diagnostic, |it, rival| it.with_note(program.head(rival).span, "this one fits"))
    }
}
