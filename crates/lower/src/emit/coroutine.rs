//! `_read` and `_modify`, which yield a value or a place and go on once it has been used.
//!
//! A `_read` is a getter that keeps a copy of what it yields. A `_modify` with one plain `yield` is expanded around the
//! use. Any other is a function that takes the use as a [`Change`], and does that at each `yield`.

use std::rc::Rc;

use arclight_ir::{Op, Value, Values};
use arclight_sema::visit::{self, Visitor};
use arclight_sema::{Body, Expr, ExprKind, FuncKind, FuncRef, Stmt, StmtKind, Type, VarId};

use super::change::Change;
use super::cleanup::Cleanup;
use super::control::Target;
use super::invoke::Operand;
use super::place::Intent;
use super::{Emitter, Exits};

/// Accessors that yield each other's places are expanded this deep at most.
const MOST_EXPANSIONS: usize = 32;

/// What a `yield` does in an accessor that is a function of its own.
#[derive(Clone)]
pub struct Yielding {
    /// The slot for the value that is read, or for the result of the change.
    result: Value,
    change: Option<(Rc<Change>, Vec<Operand>)>,
    /// An error from the change passes the accessor's own handlers by.
    throws: Option<Target>,
}

impl<'p> Emitter<'_, 'p> {
    /// Runs the body at hand, a coroutine whose parameters are bound. It gives what it yields, or what `change` gives.
    pub fn run_coroutine(&mut self, ty: Type, change: Option<(Rc<Change>, Vec<Operand>)>) -> Values {
        let zeros = self.zeros(ty);
        let (result, done) = (self.scratch_copy(ty.into(), &zeros), self.target());
        self.frame_mut().yielding = Some(Yielding { result, change, throws: self.exits.throws });
        self.with_exits(Exits { returns: Some(done), ..self.exits }, |this| this.block(&this.body().block));
        self.fall_into(done.block, &[]);
        self.load(result, ty)
    }

    pub fn yield_stmt(&mut self, yielded: &'p Expr) {
        let Yielding { result, change, throws } = self.frame().yielding.clone().expect("a coroutine of its own");
        let values = match change {
            None => self.expr(yielded),
            Some((change, operands)) => self.in_expression(|this| {
                this.scoped(|this| {
                    let place = this.place(yielded, true);
                    this.with_exits(Exits { throws, ..this.exits }, |this| this.change_at(&change, place, operands))
                })
            }),
        };
        self.store(Op::Assign, result, &values);
    }

    /// Makes a frame for `modifier`, and binds its parameters there. `None` if the program is refused.
    pub fn enter_modifier(&mut self, modifier: &FuncRef, operands: &[Operand]) -> Option<usize> {
        let (interface, frame) = (self.cx.interface(modifier), self.add_frame(modifier.clone().into()));
        self.in_frame(frame, Self::admit_frame).then_some(())?;
        let params: Values =
            operands.iter().zip(&interface.params).flat_map(|(it, &param)| self.pass(it, param)).collect();
        self.in_frame(frame, |this| {
            let locals: Vec<_> = this.body().self_local.iter().chain(&this.body().params).copied().collect();
            this.bind_parameters(&interface.params, &locals, &params);
        });
        Some(frame)
    }

    /// Runs a `_modify` accessor up to its `yield`, and leaves the rest for when the current scope is left. `None` if the
    /// program is refused.
    pub fn expand_modify(&mut self, modifier: &FuncRef, operands: &[Operand]) -> Option<Value> {
        let FuncKind::Accessor(var, _) = self.program.func(modifier.func).kind else { unreachable!("an accessor") };
        if !self.is_expandable(modifier) || self.expansions >= MOST_EXPANSIONS {
            self.refuse_held_open(var);
            return None;
        }
        let (span, frame) = (self.b.span, self.enter_modifier(modifier, operands)?);
        self.expansions += 1;
        let address = self.in_frame(frame, |this| {
            let stmts = &this.body().block.stmts;
            for (index, stmt) in stmts.iter().enumerate() {
                if let StmtKind::Yield(yielded) = &stmt.kind {
                    this.push_cleanup(Cleanup::Resume(frame, &stmts[index + 1..]));
                    let place = this.place(yielded, true);
                    return this.open(&place, Intent::Modify);
                }
                this.stmt_even_if_dead(stmt);
            }
            unreachable!("a _modify accessor yields")
        });
        (self.expansions, self.b.span) = (self.expansions - 1, span);
        Some(address)
    }

    /// Whether a `_modify` accessor has one `yield`, among its outermost statements, which does not lead back to it.
    pub fn is_expandable(&self, modifier: &FuncRef) -> bool {
        let declaration = self.program.func(modifier.func);
        let is_written = self.program.is_coroutine(modifier.func) && !declaration.in_prelude;
        match (declaration.kind, self.program.body(modifier.func)) {
            (FuncKind::Accessor(var, _), Some(body)) if is_written => has_plain_yield(body, var),
            _ => true,
        }
    }

    pub fn refuse_held_open(&self, var: VarId) {
        let name = self.program.var(var).name;
        self.cx.refuse(
            format!("holding '{name}' open through '?' or beside another computed 'inout' argument is not supported"),
            "give it a setter and make its '_modify' one plain 'yield', or change a copy and assign that",
        );
    }
}

fn has_plain_yield(body: &Body, var: VarId) -> bool {
    let mut search = Obstacles { var, is_found: false };
    for stmt in &body.block.stmts {
        match &stmt.kind {
            StmtKind::Yield(place) => {
                search.expr(place);
                return !search.is_found;
            }
            _ => search.stmt(stmt),
        }
    }
    false
}

/// Looks for another `yield`, and for a use of `var` itself.
struct Obstacles {
    var: VarId,
    is_found: bool,
}

impl<'b> Visitor<'b> for Obstacles {
    fn stmt(&mut self, stmt: &'b Stmt) {
        self.is_found |= matches!(stmt.kind, StmtKind::Yield(_));
        visit::walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &'b Expr) {
        if let ExprKind::Accessor(access) = &expr.kind {
            self.is_found |= access.storage.var == self.var;
        }
        visit::walk_expr(self, expr);
    }
}
