//! Bodies that are checked statement by statement: closures with more than one expression, and `if` and `switch`
//! expressions. Nothing flows out of one but its result.

use std::ops::Range;

use super::*;
use crate::solve::Waiting;

/// The work that checking bodies again may take in one outermost statement, and how much a body with errors counts.
const RECHECK_LIMIT: usize = 20_000;
const FAILED_RECHECK: usize = 100;

/// Bodies inside one that is checked again are checked again too, which could take exponential time.
#[derive(Default)]
pub struct Rechecks {
    /// How many bodies are being checked, one inside the other, and how many of those not for the first time.
    depth: usize,
    repeated: usize,
    work: usize,
}

impl Rechecks {
    pub fn start_statement(&mut self) {
        if self.depth == 0 {
            self.work = 0;
        }
    }
}

pub struct DeferredBody {
    pub kind: BodyKind,
    pub syntax: Rc<ast::Block>,
    /// The closures of this statement that it stands in, its own last, and the locals that they declare.
    pub lambdas: Vec<LambdaId>,
    pub locals: Vec<(LocalId, Type)>,
    /// The types of those locals that it needs.
    pub inputs: Vec<Type>,
    pub result: Type,
    /// A variable that becomes the result builder, if the closure's parameter has one.
    pub builder: Option<Type>,
    pub is_async: bool,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyKind {
    Closure,
    Branches,
    /// The calls that a string literal stands for.
    Interpolation,
}

/// The body as it was checked with one set of types.
pub struct Attempt {
    types: Vec<Type>,
    /// The typed statements and their result, unless there are errors.
    pub checked: Option<(Block, Type)>,
    pub diagnostics: Vec<Diagnostic>,
    closures: Range<usize>,
}

impl Checker<'_> {
    pub(super) fn is_body_ready(&self, id: BodyId) -> bool {
        let body = &self.system.bodies[id];
        body.inputs.iter().all(|&ty| self.solver.is_decided(ty))
            && body.lambdas.iter().all(|&lambda| !self.solver.is_unknown(self.system.lambdas[lambda].ty))
    }

    pub(super) fn check_deferred(&mut self, id: BodyId) -> Result<(), Fault> {
        if !self.is_body_ready(id) && !self.scout(id) {
            let span = self.system.bodies[id].syntax.span;
            let undecided =
                self.system.bodies[id].inputs.iter().map(|&ty| Constraint::Decide { ty, default: None, span });
            return Err(Fault::Undecided(undecided.collect()));
        }
        let (types, body) = (self.deciding_types(id), &self.system.bodies[id]);
        let (wanted, span) = (body.result, body.syntax.span);
        let index = match body.attempts.iter().position(|attempt| attempt.types == types) {
            Some(index) => index,
            None => {
                let attempt = self.check_statements(id, types);
                self.system.bodies[id].attempts.push(attempt);
                self.system.bodies[id].attempts.len() - 1
            }
        };
        let Some(&(_, result)) = self.system.bodies[id].attempts[index].checked.as_ref() else {
            return Err(Fault::Body(id, index));
        };
        if self.program.contents(result).error {
            self.system.is_poisoned = true;
            return Err(Fault::Unusable(result, span));
        }
        self.system.decisions.push(Decision::Body(id, index));
        self.convert_type(result, wanted, Blame::new(result, wanted, span))
    }

    /// All that the outcome of checking the body depends on.
    fn deciding_types(&self, id: BodyId) -> Vec<Type> {
        fn blank(solver: &Solver, ty: Type) -> Type {
            let (program, ty) = (solver.program, solver.shallow(ty));
            match program.kind(ty) {
                TypeKind::Variable(_) => {
                    let known = solver.waiting(ty).iter().filter_map(|waiting| match *waiting {
                        Waiting::Conforms(protocol) => Some(program.existential_of(protocol)),
                        _ => Some(solver.resolve(waiting.ty().filter(|&ty| solver.is_decided(ty))?)),
                    });
                    program.tuple_of(&known.chain([Type::ERROR]).collect::<Vec<_>>())
                }
                _ if program.contents(ty).variable => program.map_parts(ty, |part| blank(solver, part)),
                _ => ty,
            }
        }
        let body = &self.system.bodies[id];
        let own = body.lambdas.last().filter(|_| body.kind == BodyKind::Closure).map(|&it| self.system.lambdas[it].ty);
        let inout = own.and_then(|ty| self.program.as_function(self.solver.shallow(ty))).into_iter();
        let inout = inout.flat_map(|function| &function.params).filter(|param| param.is_inout).map(|param| param.ty);
        body.inputs
            .iter()
            .copied()
            .chain(inout)
            .chain(body.builder)
            .chain([body.result])
            .map(|ty| blank(&self.solver, ty))
            .collect()
    }

    fn check_statements(&mut self, id: BodyId, types: Vec<Type>) -> Attempt {
        let body = &self.system.bodies[id];
        let (kind, syntax, locals, wanted) = (body.kind, body.syntax.clone(), body.locals.clone(), body.result);
        let builder = body.builder.filter(|&builder| !self.solver.is_unknown(builder));
        let is_async = body.is_async;
        let is_repeated = usize::from(!body.attempts.is_empty());
        (self.rechecks.depth, self.rechecks.repeated) = (self.rechecks.depth + 1, self.rechecks.repeated + is_repeated);
        body.lambdas.clone().into_iter().for_each(|lambda| self.settle_params(lambda));
        let (checkpoint, mut copies) = (self.checkpoint(), FxHashMap::default());
        let result = self.solver.detach(wanted, &mut copies);
        let builder = builder.map(|builder| self.solver.detach(builder, &mut copies));
        let block = (self.rechecks.work <= RECHECK_LIMIT).then(|| {
            self.in_scope(|this| {
                for (local, ty) in locals {
                    this.local_mut(local).ty = this.solver.resolve(ty);
                    this.scopes.shadow(this.local(local).name, Binding::Local(local));
                }
                this.with_async(is_async, |this| match kind {
                    BodyKind::Closure => this.closure_statements(&syntax, result, builder),
                    BodyKind::Interpolation => this.interpolated(&syntax, result),
                    BodyKind::Branches => this.branches(&syntax, result),
                })
            })
        });
        if self.rechecks.repeated > 0 {
            self.rechecks.work += if self.has_failed_since(&checkpoint) { FAILED_RECHECK } else { 1 };
        }
        (self.rechecks.depth, self.rechecks.repeated) = (self.rechecks.depth - 1, self.rechecks.repeated - is_repeated);
        if block.is_none() {
            self.system.work_left = 0;
        }
        let (result, closures) = (self.solver.resolve(result), checkpoint.closures..self.closures.len());
        if block.is_none() || self.has_failed_since(&checkpoint) {
            return Attempt { types, checked: None, diagnostics: self.roll_back(checkpoint), closures: 0..0 };
        }
        self.solver.roll_back(checkpoint.solver);
        let diagnostics = self.diagnostics.split_off(checkpoint.diagnostics);
        Attempt { types, checked: block.map(|block| (block, result)), diagnostics, closures }
    }

    /// Gives a closure's parameters the types and conventions that they have in the current solution.
    pub fn settle_params(&mut self, id: LambdaId) {
        let lambda = self.system.lambdas[id].clone();
        let Some(function) = self.program.as_function(self.solver.shallow(lambda.ty)) else { return };
        for (index, (&id, own)) in lambda.params.iter().zip(&lambda.signature.params).enumerate() {
            let is_whole = function.params.len() == lambda.params.len();
            let is_inout = is_whole && function.params[index].is_inout;
            let ty = self.solver.resolve(own.ty);
            let local = self.local_mut(id);
            (local.ty, local.is_mutable) = (ty, is_inout);
            local.convention = is_whole.then_some(if is_inout { Convention::Inout } else { Convention::Default });
        }
    }

    /// The errors of the first body that had any when it was first checked.
    pub fn first_body_errors(&self) -> Option<Vec<Diagnostic>> {
        let mut first_attempts = self.system.bodies.values().filter_map(|body| body.attempts.first());
        first_attempts.find(|it| it.diagnostics.iter().any(Diagnostic::is_error)).map(|it| it.diagnostics.clone())
    }

    /// Empties the closures inside the attempts that the solution has not taken.
    pub fn drop_unused_attempts(&mut self) {
        let attempts = self.system.bodies.values().flat_map(|body| &body.attempts);
        for index in attempts.filter(|attempt| attempt.checked.is_some()).flat_map(|attempt| attempt.closures.clone()) {
            let closure = &mut self.closures[index];
            closure.block.stmts.clear();
            closure.params.clear();
            closure.ty = self.program.function_of(Vec::new(), Type::VOID, false);
        }
    }
}
