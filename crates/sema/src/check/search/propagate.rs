//! Simplifies constraints for as long as that takes no choice.

use super::*;
use crate::solve::Residue;

/// What became of a constraint.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    /// It holds, or others stand in its place.
    Solved,
    Waiting,
}

pub(super) type Simplified = Result<Progress, Fault>;

impl Checker<'_> {
    pub(super) fn propagate(&mut self) -> Result<(), Fault> {
        while let Some(id) = self.dequeue() {
            self.solver.unmet = None;
            match self.simplify(self.system.constraint(id).clone())? {
                Progress::Solved => self.system.retire(id),
                Progress::Waiting => self.watch(id),
            }
        }
        Ok(())
    }

    fn simplify(&mut self, constraint: Constraint) -> Simplified {
        let solver = &self.solver;
        match constraint {
            Constraint::Convert { from, to, blame } => self.convert_type(from, to, blame)?,
            Constraint::Pointer { is_inout, blame, .. } => return self.convert_to_pointer(is_inout, blame),
            Constraint::Coerce { from, .. } if solver.is_unknown(from) && !solver.is_literal(from) => {
                return Ok(Progress::Waiting);
            }
            Constraint::Coerce { from, to, blame } => {
                if !self.solver.bridges(from, to) {
                    self.convert_type(from, to, blame)?;
                }
            }
            Constraint::Parts { from, to, blame } => {
                self.convert_type(self.program.optional_of(from), self.program.optional_of(to), blame)?
            }
            Constraint::Returns { from, to, span, is_call, in_closure } => {
                return self.returns(Blame::new(from, to, span), is_call, in_closure);
            }
            Constraint::Payload { optional, .. } if solver.is_unknown(optional) => return Ok(Progress::Waiting),
            Constraint::Payload { optional, payload, by, span } => self.unwrap_type(optional, payload, by, span)?,
            Constraint::Unwrappable { result, .. } if solver.is_unknown(result) => return Ok(Progress::Waiting),
            Constraint::Unwrappable { optional, result, span } => {
                if !self.solver.unify(optional, result) {
                    self.force(optional, result, span)?;
                }
            }
            Constraint::Literal { ty, .. } if solver.is_unknown(ty) => return Ok(Progress::Waiting),
            Constraint::Literal { ty, kind, .. } => {
                if kind.default_type().is_some_and(|default| !self.program.is_known(default, solver.shallow(ty))) {
                    self.system.score += Score::OTHER_LITERAL_TYPE;
                }
            }
            Constraint::Upcast { from, to } => return Ok(self.score_upcast(from, to)),
            Constraint::Decide { ty, .. } if solver.is_unknown(ty) => return Ok(Progress::Waiting),
            Constraint::Decide { ty, span, .. } => self.require_decided(ty, span),
            Constraint::Lambda(id) => return self.fit_lambda(id),
            Constraint::KeyPath(id) => return self.fit_key_path(id),
            Constraint::Body(_) | Constraint::Capability(_) => return Ok(Progress::Waiting),
            Constraint::Uniform(id) if solver.is_unknown(self.system.sites[id].arguments()[0].ty) => {
                return Ok(Progress::Waiting);
            }
            Constraint::Lookup(id) | Constraint::Uniform(id) => return self.look_up(id),
            Constraint::Overload(id, candidates) => self.narrow(id, candidates)?,
        }
        Ok(Progress::Solved)
    }

    /// Posts what remains of a conversion once it has been taken apart.
    pub(super) fn convert_type(&mut self, from: Type, to: Type, blame: Blame) -> Result<(), Fault> {
        let (mut rest, start) = (Residue::default(), self.solver.snapshot());
        if !self.solver.relate(from, to, &mut rest) {
            self.solver.roll_back(start);
            return Err(Fault::Mismatch(blame));
        }
        self.system.score += rest.cost;
        // What a chain wraps in an optional may convert first, so nothing speaks for its having the same type.
        let operand = self.solver.optional_payload(from).and_then(|payload| self.system.flattened.get(&payload));
        let is_loose = operand.is_some_and(|&operand| self.solver.optional_payload(operand).is_none());
        // One part may have bound a variable that an earlier part was left waiting for.
        let may_go_on = self.solver.changed_since(start).next().is_some();
        for (from, to, are_parts) in rest.conversions {
            let part = match are_parts && !is_loose {
                true => Constraint::Parts { from, to, blame },
                false => Constraint::Convert { from, to, blame },
            };
            if may_go_on { self.system.post(part) } else { self.post_waiting(part) }
        }
        for (from, to) in rest.collections {
            if self.score_upcast(from, to) == Progress::Waiting {
                self.post_waiting(Constraint::Upcast { from, to });
            }
        }
        Ok(())
    }

    pub(super) fn same_type(&mut self, blame: Blame) -> Result<(), Fault> {
        if self.solver.unify(blame.from, blame.to) { Ok(()) } else { Err(Fault::Mismatch(blame)) }
    }

    /// Asks that each variable in `ty` be decided.
    pub fn require_decided(&mut self, ty: Type, span: Span) {
        if self.system.mode != Mode::Trying {
            let system = &mut self.system;
            self.solver.each_variable(ty, &mut |_, ty| system.post(Constraint::Decide { ty, default: None, span }));
        }
    }

    fn score_upcast(&mut self, from: Type, to: Type) -> Progress {
        if self.solver.resolve(from) != self.solver.resolve(to) {
            if self.solver.probe(|solver| solver.equate(from, to)) {
                return Progress::Waiting;
            }
            self.system.score += Score::COLLECTION_UPCAST;
        }
        Progress::Solved
    }

    fn returns(&mut self, blame: Blame, is_call: bool, in_closure: bool) -> Simplified {
        let (from, to) = (self.solver.shallow(blame.from), self.solver.shallow(blame.to));
        let is_open = self.solver.is_unknown(from) && !self.solver.is_literal(from);
        let is_ignored = in_closure && to == Type::VOID;
        match from {
            _ if from == to => {}
            Type::NEVER if !in_closure => {}
            _ if is_open && (is_call || is_ignored) || in_closure && self.solver.is_unknown(to) => {
                return Ok(Progress::Waiting);
            }
            _ if from == Type::NEVER || is_ignored => self.system.score += Score::FUNCTION_CONVERSION,
            _ => self.convert_type(from, to, blame)?,
        }
        Ok(Progress::Solved)
    }

    fn unwrap_type(&mut self, optional: Type, payload: Type, by: Unwrapping, span: Span) -> Result<(), Fault> {
        let found = match self.solver.optional_payload(optional) {
            Some(found) => found,
            None if by == Unwrapping::Flattening => optional,
            None => return Err(Fault::NotOptional(optional, by, span)),
        };
        let blame = Blame::new(found, payload, span);
        if by == Unwrapping::Flattening && !self.solver.is_unknown(payload) {
            return self.convert_type(found, payload, blame);
        }
        self.same_type(blame)
    }

    /// Unwraps a `T!`.
    pub(super) fn force(&mut self, optional: Type, result: Type, span: Span) -> Result<(), Fault> {
        self.system.score += Score::FORCE;
        self.same_type(Blame::new(self.solver.optional_payload(optional).unwrap_or(optional), result, span))
    }

    fn fit_lambda(&mut self, id: LambdaId) -> Simplified {
        let lambda = self.system.lambdas[id].clone();
        let TypeKind::Function(expected) = self.solver.kind(lambda.ty) else { return Ok(Progress::Waiting) };
        let (own, span) = (&lambda.signature, lambda.span);
        let given = match expected.params.as_slice() {
            all if all.len() == own.params.len() => all.to_vec(),
            // `{ a, b in }` takes one pair apart, and `{ }` ignores a `Void`.
            [only] if !only.is_inout => {
                let parts: Vec<_> = match self.solver.kind(only.ty) {
                    kind @ TypeKind::Tuple(_) => kind.parts().to_vec(),
                    TypeKind::Variable(_) => {
                        let parts: Vec<_> = own.params.iter().map(|param| param.ty).collect();
                        let tuple = self.program.tuple_of(&parts);
                        self.convert_type(only.ty, tuple, Blame::new(only.ty, tuple, span))?;
                        parts
                    }
                    _ => return Err(Fault::Signature(id)),
                };
                self.system.score += Score::FUNCTION_CONVERSION;
                parts.into_iter().map(ParamType::plain).collect()
            }
            _ => return Err(Fault::Signature(id)),
        };
        if given.len() != own.params.len() || own.throws && !expected.throws || own.is_async && !expected.is_async {
            return Err(Fault::Signature(id));
        }
        if expected.is_async && !own.is_async {
            self.system.score += Score::SYNC_IN_ASYNC;
        }
        for ((given, taken), &is_written) in given.iter().zip(&own.params).zip(&lambda.is_written) {
            let blame = Blame { reason: Reason::Parameter, ..Blame::new(given.ty, taken.ty, span) };
            match (is_written, given.is_inout) {
                (true, is_inout) if is_inout != taken.is_inout => return Err(Fault::Signature(id)),
                (true, false) => self.convert_type(given.ty, taken.ty, blame)?,
                _ => self.same_type(blame)?,
            }
        }
        let blame = Blame::new(own.result, expected.result, span);
        if lambda.is_written[own.params.len()] {
            self.convert_type(own.result, expected.result, blame)?;
        } else {
            self.same_type(blame)?;
        }
        Ok(Progress::Solved)
    }
}
