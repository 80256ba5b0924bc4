//! Objects whose initialiser fails before all their fields are set.
//!
//! Such an object starts with every field cleared, and a hidden flag keeps its `deinit` bodies from running. The class
//! whose initialiser gave up releases its fields first; the others follow, from the object's own class upward.

use std::rc::Rc;

use arclight_ir::{self as ir, BinaryOp, Op, Value};
use arclight_sema::{Type, VarId};
use indexmap::IndexMap;

use super::Emitter;
use super::cleanup::Cleanup;
use crate::dispatch::MethodKind;
use crate::types::FieldInfo;

/// What a designated initialiser has to do before its class's part of the object is complete.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Field(VarId),
    SuperInit,
}

/// For each step that an initialiser may fail before, a slot that says whether it has been taken.
pub type Progress = IndexMap<Step, Value>;

impl Emitter<'_, '_> {
    /// Starts to follow the initialiser of `class`, which has the fields `unset` still to set.
    pub fn track_progress(&mut self, class: Type, unset: &[FieldInfo], can_fail: bool) -> Rc<Progress> {
        let steps = match self.program.superclass(class) {
            _ if !can_fail => Vec::new(),
            Some(_) => vec![Step::SuperInit],
            None => unset.iter().map(|field| Step::Field(field.var)).collect(),
        };
        let add_slot = |step| {
            let not_yet = self.bool(false);
            (step, self.spill(self.cx.prelude_type("Bool"), &[not_yet]))
        };
        let progress: Rc<Progress> = Rc::new(steps.into_iter().map(add_slot).collect());
        if self.cx.completion_flag(class).is_some() {
            self.push_cleanup(Cleanup::Conclude { frame: self.frame, class, progress: progress.clone() });
        }
        progress
    }

    pub fn note_step(&mut self, progress: &Progress, step: Step) {
        if let Some(&slot) = progress.get(&step) {
            let is_taken = self.bool(true);
            self.b.effect(Op::Assign, &[is_taken, slot]);
        }
    }

    /// Ends the initialiser of `class`. If that is the root and has taken all its steps, the whole object is complete.
    pub fn conclude(&mut self, class: Type, progress: &Progress) {
        let local = self.body().self_local.expect("an initialiser has a self");
        let mut is_done = self.bool(true);
        for &slot in progress.values() {
            let is_taken = self.b.value(Op::Load, &[slot], ir::Type::Bool);
            is_done = self.b.binary(BinaryOp::And, is_done, is_taken);
        }
        if let Some(flag) = self.cx.completion_flag(class).filter(|_| self.program.superclass(class).is_none()) {
            let object = self.read_local(local)[0];
            let address = self.field_addr(object, flag);
            self.b.effect(Op::Assign, &[is_done, address]);
        }
        let has_given_up = self.not(is_done);
        self.when(has_given_up, |this| {
            let object = this.read_local(local)[0];
            this.release_fields(object, class);
            if this.cx.is_open_class(class) {
                this.query(class, MethodKind::Abandon, object);
            } else {
                this.abandon(object, class);
            }
        });
    }

    /// Releases what the fields of an incomplete object, whose exact class is `class`, still hold.
    pub fn abandon(&mut self, object: Value, class: Type) {
        if self.program.superclass(class).is_some() {
            self.cx.ancestry(class).for_each(|ancestor| self.release_fields(object, ancestor));
        }
    }

    fn release_fields(&mut self, object: Value, class: Type) {
        for field in self.cx.own_fields(class) {
            if self.cx.shape(field.stored).is_counted() {
                let (address, zeros) = (self.field_addr(object, field.id), self.zeros(field.stored));
                self.store(Op::Assign, address, &zeros);
            }
        }
    }

    /// Runs `emit` only if `object` was never completely initialised.
    pub fn when_incomplete(&mut self, class: Type, object: Value, emit: impl FnOnce(&mut Self)) {
        if let Some(flag) = self.cx.completion_flag(class) {
            let is_complete = self.load_field(object, flag, self.cx.prelude_type("Bool"))[0];
            let is_incomplete = self.not(is_complete);
            self.when(is_incomplete, emit);
        }
    }
}
