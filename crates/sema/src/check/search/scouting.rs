//! Lets a closure's statements decide a generic argument of its own parameter, as in
//! `AsyncStream { continuation in continuation.yield(1); continuation.finish() }`.
//!
//! When nothing else is left to try, the body is checked once only to see what its statements make of those types. The
//! first statement that settles them wins. Then the body is checked like any other.

use super::*;

/// The types that are sought, as a tuple, and what a statement has made of them.
#[derive(Clone, Copy)]
pub struct Scouting {
    sought: Type,
    found: Option<Type>,
}

impl Checker<'_> {
    /// Whether the body's parameters are known but for their generic arguments.
    pub(super) fn can_scout(&self, id: BodyId) -> bool {
        let body = &self.system.bodies[id];
        let mut types =
            body.lambdas.iter().map(|&lambda| self.system.lambdas[lambda].ty).chain(body.inputs.iter().copied());
        body.kind == BodyKind::Closure && self.scouting.is_none() && !types.any(|ty| self.solver.is_unknown(ty))
    }

    /// False if no statement settles the body's inputs.
    pub(super) fn scout(&mut self, id: BodyId) -> bool {
        let body = &self.system.bodies[id];
        let (syntax, locals, result, is_async) = (body.syntax.clone(), body.locals.clone(), body.result, body.is_async);
        let inputs = self.program.tuple_of(&body.inputs);
        body.lambdas.clone().into_iter().for_each(|lambda| self.settle_params(lambda));
        let (checkpoint, mut copies) = (self.checkpoint(), FxHashMap::default());
        self.scouting = Some(Scouting { sought: self.solver.detach(inputs, &mut copies), found: None });
        self.in_scope(|this| {
            for (local, ty) in locals {
                this.local_mut(local).ty = this.solver.detach(ty, &mut copies);
                this.scopes.shadow(this.local(local).name, Binding::Local(local));
            }
            let result = this.solver.detach(result, &mut copies);
            this.with_async(is_async, |this| this.closure_statements(&syntax, result, None))
        });
        self.roll_back(checkpoint);
        self.scouting.take().and_then(|scouting| scouting.found).is_some_and(|found| self.solver.unify(inputs, found))
    }

    /// Looks at the solution of one statement, while that is in force.
    pub fn note_scouted_types(&mut self) {
        if let Some(Scouting { sought, found: found @ None }) = &mut self.scouting {
            let ty = self.solver.resolve(*sought);
            let contents = self.program.contents(ty);
            *found = (!contents.variable && !contents.error).then_some(ty);
        }
    }
}
