//! The cleanup stack: what must happen, last to first, when a scope is left.

use std::rc::Rc;

use arclight_ir::{self as ir, Op, Ownership, Value, Values};
use arclight_sema::{Block, Stmt, Type};

use super::accessor::WriteBack;
use super::control::Target;
use super::incomplete::Progress;
use super::local::BoxedVariable;
use super::{Emitter, Exits};
use crate::types::Stored;

/// Jumps that cross more cleanups than this share the code for them, so that a long function stays linear in size.
const MAX_REPEATED_CLEANUPS: usize = 6;

/// One thing to do on the way out of a scope.
#[derive(Clone)]
pub enum Cleanup<'p> {
    /// Ends the lifetime of a temporary, first leaf to last.
    End(Values),
    /// The same for one that outlives the operation that it was made for.
    Linger(Values),
    Destroy(Value),
    EndAccess(Value),
    /// Runs a `defer` block of this frame.
    Defer(usize, &'p Block),
    /// Runs what follows the `yield` of this frame.
    Resume(usize, &'p [Stmt]),
    /// Ends the validity of the raw pointers to this address.
    EndPointer(Value),
    /// Moves an `inout` parameter out of its box, and back to the caller.
    GiveBack {
        variable: BoxedVariable,
        address: Value,
        stored: Stored,
    },
    /// Takes the task back to this executor.
    MoveTo(Values),
    /// Passes a temporary copy to a setter.
    WriteBack(Rc<WriteBack>),
    /// Ends this frame, a designated initialiser of an object that may die incomplete.
    Conclude {
        frame: usize,
        class: Type,
        progress: Rc<Progress>,
    },
    /// Moves a temporary copy back to memory that holds the value in another form.
    CopyBack {
        copy: Value,
        address: Value,
        stored: Stored,
    },
}

/// A cleanup on the stack.
pub struct Pending<'p> {
    pub cleanup: Cleanup<'p>,
    /// For each target, the block that runs this cleanup and those below it, and then jumps there.
    landings: Vec<(ir::Block, ir::Block)>,
}

/// Names the cleanup that holds a temporary.
#[derive(Clone, Copy)]
pub struct Hold(usize);

impl<'p> Emitter<'_, 'p> {
    pub fn push_cleanup(&mut self, cleanup: Cleanup<'p>) {
        self.cleanups.push(Pending { cleanup, landings: Vec::new() });
    }

    /// Keeps a temporary alive until the current scope is left.
    pub fn hold(&mut self, values: &[Value]) -> Option<Hold> {
        let owned = self.owned(values);
        (!owned.is_empty()).then(|| {
            self.push_cleanup(Cleanup::End(owned));
            Hold(self.cleanups.len() - 1)
        })
    }

    /// Stops holding a temporary that is about to be handed on.
    pub fn hand_on(&mut self, hold: Option<Hold>) {
        if let Some(Hold(index)) = hold {
            self.cleanups[index].cleanup = Cleanup::End(Values::new());
            self.cleanups[index..].iter_mut().for_each(|pending| pending.landings.clear());
        }
    }

    /// Makes a held temporary [linger](Cleanup::Linger).
    pub fn let_linger(&mut self, hold: Option<Hold>) {
        if let Some(Hold(index)) = hold
            && let Cleanup::End(values) = &mut self.cleanups[index].cleanup
        {
            self.cleanups[index].cleanup = Cleanup::Linger(std::mem::take(values));
        }
    }

    /// Takes `values` out of the temporary that has just been made to linger, if they are part of it.
    pub fn stop_lingering(&mut self, values: &[Value]) {
        if let Some(Pending { cleanup: Cleanup::Linger(lingering), landings }) = self.cleanups.last_mut() {
            lingering.retain(|value| !values.contains(value));
            landings.clear();
        }
    }

    /// Ends the lifetime of a temporary here.
    pub fn end(&mut self, values: &[Value]) {
        for value in self.owned(values) {
            self.b.effect(Op::EndLifetime, &[value]);
        }
    }

    /// Ends the lifetime of those of `values` that are not among `kept`.
    pub fn end_except(&mut self, values: &[Value], kept: &[Value]) {
        let kept: rustc_hash::FxHashSet<_> = kept.iter().collect();
        self.end(&values.iter().filter(|value| !kept.contains(value)).copied().collect::<Values>());
    }

    fn owned(&self, values: &[Value]) -> Values {
        values.iter().copied().filter(|&value| self.b.function.ownership(value) == Ownership::Owned).collect()
    }

    /// The temporaries whose lifetimes have not ended.
    pub fn held_values(&self) -> Vec<Value> {
        let mut held = self.owned(&self.in_flight).to_vec();
        for pending in &self.cleanups {
            if let Cleanup::End(values) | Cleanup::Linger(values) = &pending.cleanup {
                held.extend(values);
            }
        }
        held
    }

    /// Runs `emit` in a scope of its own, and gives its value, which outlives the scope.
    pub fn scoped(&mut self, emit: impl FnOnce(&mut Self) -> Values) -> Values {
        let depth = self.cleanups.len();
        let values = emit(self);
        self.carrying(&values, |this| this.leave_scope(depth));
        values
    }

    /// Runs `emit` in a scope of its own.
    pub fn scope(&mut self, emit: impl FnOnce(&mut Self)) {
        let depth = self.cleanups.len();
        emit(self);
        self.leave_scope(depth);
    }

    /// Runs and removes the cleanups above `depth`.
    pub fn leave_scope(&mut self, depth: usize) {
        while self.cleanups.len() > depth
            && let Some(pending) = self.cleanups.pop()
        {
            self.run(pending.cleanup);
        }
    }

    /// Leaves the scopes between here and `target`, and jumps there with `args`.
    pub fn jump(&mut self, target: Target, args: &[Value]) {
        let is_shared = self.cleanups.len() > target.depth + MAX_REPEATED_CLEANUPS;
        let is_throw = self.exits.throws.is_some_and(|handler| handler.block == target.block);
        let (mut args, mut crossed) = (Values::from(args), Vec::new());
        while self.is_live
            && self.cleanups.len() > target.depth
            && let Some(mut pending) = self.cleanups.pop()
        {
            if let Some(&(_, landing)) = pending.landings.iter().find(|landing| landing.0 == target.block) {
                self.br(landing, &args);
            } else if is_shared {
                let params = &self.b.function.blocks[target.block].params;
                let types: Vec<_> = params.iter().map(|&param| self.b.function.ty(param)).collect();
                let landing = self.b.block(&types);
                args = self.fall_into(landing, &args);
                pending.landings.push((target.block, landing));
            }
            if !(is_throw && self.is_observer(&pending.cleanup)) {
                self.carrying(&args, |this| this.run(pending.cleanup.clone()));
            }
            crossed.push(pending);
        }
        self.br(target.block, &args);
        self.cleanups.extend(crossed.into_iter().rev());
    }

    /// Whether it runs the `didSet` of a property that is changed in place, which a thrown error skips.
    fn is_observer(&self, cleanup: &Cleanup) -> bool {
        matches!(*cleanup, Cleanup::Resume(frame, _) if !self.program.func(self.frames[frame].instance.func.func).in_prelude)
    }

    fn carrying(&mut self, values: &[Value], emit: impl FnOnce(&mut Self)) {
        let count = self.in_flight.len();
        self.in_flight.extend(values);
        emit(self);
        self.in_flight.truncate(count);
    }

    fn run(&mut self, cleanup: Cleanup<'p>) {
        if !self.is_live {
            return;
        }
        let span = self.b.span;
        match cleanup {
            Cleanup::End(values) | Cleanup::Linger(values) => self.end(&values),
            Cleanup::Destroy(address) => {
                self.paths.note_out_of_scope(address);
                self.b.effect(Op::DestroyAddr, &[address]);
            }
            Cleanup::EndAccess(address) => self.b.effect(Op::EndAccess, &[address]),
            Cleanup::Defer(frame, block) => self.in_frame(frame, |this| this.block(block)),
            Cleanup::Resume(frame, stmts) => self.in_frame(frame, |this| {
                let done = this.target();
                let exits = Exits { returns: Some(done), ..this.exits };
                this.with_exits(exits, |this| this.scope(|this| this.stmts(stmts)));
                this.fall_into(done.block, &[]);
            }),
            Cleanup::EndPointer(address) => _ = self.pointer_to(address),
            Cleanup::GiveBack { variable, address, stored } => self.give_back(variable, address, stored),
            Cleanup::MoveTo(executor) => self.move_to_executor(executor),
            Cleanup::WriteBack(write_back) => self.write_back(&write_back),
            Cleanup::Conclude { frame, class, progress } => {
                self.in_frame(frame, |this| this.conclude(class, &progress))
            }
            Cleanup::CopyBack { copy, address, stored } => {
                let values = self.take(copy, stored.ty);
                self.assign_stored(address, stored, &values);
            }
        }
        self.b.span = span;
    }
}
