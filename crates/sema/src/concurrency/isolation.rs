//! The actor on which each part of a body runs, and the operations that have to go to another.

use std::cmp::Reverse;

use arclight_syntax::Span;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Destination;
use crate::declare::FuncSource;
use crate::model::visit::read::{self as visit, Visitor};
use crate::*;

/// Where some code runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Isolation {
    /// On no actor.
    Nonisolated,
    Global(NominalId),
    /// On the actor that this local holds.
    Actor(LocalId),
    /// Wherever its caller does. That goes for the library, and for the functions that the checker writes.
    Caller,
}

/// The isolation of one function and of each closure in it.
pub struct Isolations<'p> {
    program: &'p Program,
    func: FuncId,
    body: &'p Body,
    own: Isolation,
    closures: FxHashMap<ClosureId, Isolation>,
    hints: Hints,
}

/// What the code around a closure says about it.
#[derive(Default)]
struct Hints {
    /// The closures that are passed to a `@Sendable` parameter, or that a dispatch queue runs later.
    sent: FxHashSet<ClosureId>,
    /// Those that are passed to a method of `DispatchQueue.main`.
    on_main_queue: FxHashSet<ClosureId>,
    /// For a capture-list entry such as `[self]`, the local that it copies.
    copies: FxHashMap<LocalId, LocalId>,
}

impl<'p> Isolations<'p> {
    pub fn new(program: &'p Program, func: FuncId, body: &'p Body) -> Self {
        let mut survey = Survey { program, body, hints: Hints::default() };
        survey.block(&body.block);
        body.closures.values().for_each(|closure| survey.block(&closure.block));
        let (own, closures) = (function_isolation(program, func, body), FxHashMap::default());
        let mut this = Self { program, func, body, own, closures, hints: survey.hints };

        // A nested function has no place in the tree, so positions tell which closure each one is in.
        let mut around: Vec<(Span, Isolation)> = Vec::new();
        let outermost_first = |&(id, closure): &(_, &Closure)| (closure.span.start, Reverse((closure.span.end, id)));
        let passed_on = this.passed_on();
        for (id, closure) in body.closures.iter().sorted_by_key(outermost_first) {
            around.retain(|(span, _)| span.contains(closure.span));
            let isolation = this.closure_isolation(id, around.last().map_or(passed_on, |outer| outer.1));
            this.closures.insert(id, isolation);
            around.extend((closure.kind != ClosureKind::Thunk).then_some((closure.span, isolation)));
        }
        this
    }

    /// That of a closure, or else of the function itself.
    pub fn of(&self, closure: Option<ClosureId>) -> Isolation {
        closure.map_or(self.own, |id| self.closures[&id])
    }

    /// What the function's closures may inherit. An initialiser that cannot wait for its actor does not run on it.
    fn passed_on(&self) -> Isolation {
        let is_method = matches!(self.program.func(self.func).kind, FuncKind::Function | FuncKind::Accessor(..));
        match self.own {
            Isolation::Actor(_) if !is_method && !self.program.signature(self.func).is_async => Isolation::Nonisolated,
            Isolation::Caller if !self.program.func(self.func).in_prelude => Isolation::Nonisolated,
            own => own,
        }
    }

    fn closure_isolation(&self, id: ClosureId, outer: Isolation) -> Isolation {
        let closure = &self.body.closures[id];
        let on_main_queue = self.program.main_actor().filter(|_| self.hints.on_main_queue.contains(&id));
        let typed = self.program.as_function(closure.ty).and_then(|function| function.global_actor);
        match (closure.attributes.global_actor.or(typed).or(on_main_queue), outer) {
            (Some(actor), _) => Isolation::Global(actor),
            _ if closure.kind == ClosureKind::Thunk || outer == Isolation::Caller => Isolation::Caller,
            _ if closure.attributes.is_nonisolated || self.hints.sent.contains(&id) => Isolation::Nonisolated,
            // A closure runs on the actor around it only if it holds that actor.
            (_, Isolation::Actor(actor)) => {
                let captured = closure.captures.iter().find(|&&local| self.original(local) == self.original(actor));
                captured.map_or(Isolation::Nonisolated, |&local| Isolation::Actor(local))
            }
            _ => outer,
        }
    }

    fn original(&self, mut local: LocalId) -> LocalId {
        while let Some(&copied) = self.hints.copies.get(&local) {
            local = copied;
        }
        local
    }

    /// The actor to which this very operation has to go, if it is not the one that `closure` runs on.
    pub fn crossing(&self, closure: Option<ClosureId>, expr: &Expr) -> Option<Destination> {
        let (destination, operand) = self.destination(expr)?;
        let is_there = match destination {
            Destination::Global(actor) => self.of(closure) == Isolation::Global(actor),
            Destination::Operand(_) => operand.is_some_and(|actor| self.runs_on(closure, actor)),
        };
        (!is_there).then_some(destination)
    }

    /// Whether `actor` is known to be the one that `closure` runs on.
    pub(crate) fn runs_on(&self, closure: Option<ClosureId>, actor: &Expr) -> bool {
        match (self.of(closure), local_read_by(actor)) {
            (Isolation::Actor(own), Some(local)) => self.original(local) == self.original(own),
            _ => false,
        }
    }

    /// Where an operation has to run, and the operand that says so.
    fn destination<'e>(&self, expr: &'e Expr) -> Option<(Destination, Option<&'e Expr>)> {
        let program = self.program;
        let of_type = |ty| program.as_function(ty)?.global_actor.map(Destination::Global);
        let (destination, operands): (_, Vec<_>) = match &expr.kind {
            ExprKind::Call(call) => match &call.callee {
                Callee::Func(callee, _) => {
                    (program.func_actor(callee.func)?, call.operands().map(Argument::expr).collect())
                }
                Callee::Value(callee) => (of_type(callee.ty)?, Vec::new()),
                Callee::Nested(id, ..) => match self.of(Some(*id)) {
                    Isolation::Global(actor) => (Destination::Global(actor), Vec::new()),
                    _ => return None,
                },
            },
            ExprKind::Field(base, var) => (program.var_actor(*var)?, vec![base]),
            ExprKind::Accessor(access) => {
                let operands = access.base.iter().chain(access.indices.iter().map(Argument::expr));
                (program.var_actor(access.storage.var)?, operands.collect())
            }
            ExprKind::Global(var) => {
                (program.var_actor(*var).or_else(|| self.top_level_actor(*var, expr))?, Vec::new())
            }
            _ => return None,
        };
        let operand = if let Destination::Operand(index) = destination { operands.get(index).copied() } else { None };
        Some((destination, operand))
    }

    /// The variables of top-level code that awaits belong to the main actor, but Swift 5 mode lets a use ignore that.
    fn top_level_actor(&self, var: VarId, read: &Expr) -> Option<Destination> {
        let (program, var) = (self.program, self.program.var(var));
        let is_shared = var.storage == Storage::TopLevel && !var.is_let && program.signature(program.main()).is_async;
        let is_awaited = is_shared && program.is_awaited(read.span, self.body.block.span);
        program.main_actor().filter(|_| is_awaited).map(Destination::Global)
    }
}

fn function_isolation(program: &Program, id: FuncId, body: &Body) -> Isolation {
    let func = program.func(id);
    let is_actor = func.owner.is_some_and(|owner| program.nominal(owner).is_actor);
    let is_life_cycle = matches!(func.kind, FuncKind::Initializer { delegates: false, .. } | FuncKind::Deinitializer);
    match (program.func_actor(id), &func.detail.source) {
        (Some(Destination::Global(actor)), _) => Isolation::Global(actor),
        _ if func.in_prelude => Isolation::Caller,
        (Some(Destination::Operand(index)), _) => {
            body.self_local.iter().chain(&body.params).nth(index).map_or(Isolation::Caller, |&it| Isolation::Actor(it))
        }
        _ if is_actor && is_life_cycle => body.self_local.map_or(Isolation::Caller, Isolation::Actor),
        (_, FuncSource::Forward(_) | FuncSource::InitialValue(_) | FuncSource::DefaultArgument(..)) => {
            Isolation::Caller
        }
        _ => Isolation::Nonisolated,
    }
}

fn local_read_by(expr: &Expr) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => Some(*local),
        ExprKind::Convert(_, inner) | ExprKind::Force(inner) | ExprKind::Bind(inner) => local_read_by(inner),
        _ => None,
    }
}

struct Survey<'p> {
    program: &'p Program,
    body: &'p Body,
    hints: Hints,
}

impl<'p> Visitor<'p> for Survey<'p> {
    fn expr(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Closure { closure, capture_list } => {
                for (local, value) in capture_list {
                    let is_weak = self.body.locals[*local].strength == Strength::Weak;
                    if !is_weak && self.body.closures[*closure].kind != ClosureKind::Thunk {
                        self.hints.copies.extend(local_read_by(value).map(|copied| (*local, copied)));
                    }
                }
            }
            ExprKind::Call(call) if let Callee::Func(callee, _) = &call.callee => {
                let is_of_queue = self.is_dispatch_queue(self.program.func(callee.func).owner);
                let is_main_queue = call.receiver.as_ref().is_some_and(|queue| self.is_main_queue(queue.expr()));
                for (arg, param) in call.args.iter().zip(&self.program.signature(callee.func).params) {
                    let closure = self.written_closure(arg.expr());
                    self.hints
                        .sent
                        .extend(closure.filter(|_| param.is_sendable || (is_of_queue && !param.is_non_escaping)));
                    self.hints.on_main_queue.extend(closure.filter(|_| is_main_queue));
                }
            }
            _ => {}
        }
        visit::walk_expr(self, expr);
    }
}

impl Survey<'_> {
    /// The closure that an argument spells out, under any conversions.
    fn written_closure(&self, expr: &Expr) -> Option<ClosureId> {
        match &expr.kind {
            ExprKind::Closure { closure, capture_list } if self.body.closures[*closure].kind == ClosureKind::Thunk => {
                self.written_closure(&capture_list.first()?.1)
            }
            ExprKind::Closure { closure, .. } => Some(*closure),
            ExprKind::Convert(_, inner) => self.written_closure(inner),
            _ => None,
        }
    }

    fn is_main_queue(&self, expr: &Expr) -> bool {
        let ExprKind::Global(var) = expr.kind else { return false };
        let var = self.program.var(var);
        var.name == "main" && self.is_dispatch_queue(var.owner)
    }

    fn is_dispatch_queue(&self, owner: Option<NominalId>) -> bool {
        owner.map(|id| self.program.nominal(id)).is_some_and(|owner| owner.in_prelude && owner.name == "DispatchQueue")
    }
}
