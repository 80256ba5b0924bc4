//! Turns `async` functions into ordinary ones that can return early and be called again to go on.
//!
//! `emit` builds an async function as if it never had to wait. This step gives it two more parameters, its task and a
//! *frame*, and one more result, also a frame:
//!
//! ```text
//! func @f(%x) -> (i64) {            func @f(%x, %task, %frame) -> (i64, $_Frame?) {
//!   %a = ...                          // If %frame is an object: move %a and %inner out of it, and go to bb1.
//!   %r = apply @g(%x)                 %a = ...
//!   ... %a ... %r ...               bb1(%inner):
//! }                                   %r, %waiting = apply @g(%x, %task, %inner)
//!                                     // If %waiting is an object: move it and %a into a new frame, and return that.
//!                                     ... %a ... %r ...
//! ```
//!
//! A call starts with no frame, and one that does not have to wait allocates none. To resume, the caller repeats the
//! call with the same arguments and the frame that it got. So an `inout` argument is found anew each time, and no
//! address is ever stored. A frame is an object like any other, of one class for each place where a function can wait.
//!
//! - `recursion` keeps the chain of repeated calls short.
//! - `points` gives each such place a block of its own.
//! - `addresses` computes again after a wait what cannot be kept in a frame.
//! - `variables` finds which slots hold something there.
//! - `frames` writes the code that saves and restores the rest.

mod addresses;
mod frames;
mod points;
mod recursion;
mod variables;

use arclight_ir::{self as ir, FuncId, Op, Param, SelectorId, Signature};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::context::Lowering;

/// The calls that may have to wait.
#[derive(Default)]
pub struct AsyncCallees {
    functions: IndexSet<FuncId, FxBuildHasher>,
    selectors: IndexSet<SelectorId, FxBuildHasher>,
    primitives: Option<Primitives>,
}

/// Functions whose calls only mark a place for this step.
#[derive(Clone, Copy)]
pub struct Primitives {
    /// Gives the running task.
    pub this_task: FuncId,
    /// Returns to the scheduler, and goes on when the task is resumed.
    pub suspend: FuncId,
}

/// The types of what an async function takes besides its own parameters.
#[derive(Clone, Copy)]
struct Convention {
    task: ir::Type,
    frame: ir::Type,
}

impl AsyncCallees {
    pub fn add(&mut self, call: Op) {
        match call {
            Op::Apply(function) => _ = self.functions.insert(function),
            Op::ClassMethod(selector) => _ = self.selectors.insert(selector),
            _ => unreachable!("an extern is never async"),
        }
    }

    fn contains(&self, call: Op) -> bool {
        match call {
            Op::Apply(function) => self.functions.contains(&function),
            Op::ClassMethod(selector) => self.selectors.contains(&selector),
            _ => false,
        }
    }
}

impl Convention {
    /// A call that resumes passes nil for what the first one gave away, and one that waits returns zeros.
    fn extend(self, signature: &mut Signature) {
        let owned = signature.params.iter_mut().filter(|param| param.ownership == ir::Ownership::Owned);
        owned.chain(&mut signature.results).for_each(|param| param.ty = param.ty.or_nil());
        signature.params.extend([Param::guaranteed(self.task), Param::owned(self.frame)]);
        signature.results.push(Param::owned(self.frame));
    }
}

impl Lowering<'_> {
    pub fn primitives(&mut self) -> Primitives {
        if let Some(primitives) = self.async_callees.primitives {
            return primitives;
        }
        let [this_task, suspend] = ["_taskMarker", "_suspensionMarker"].map(|name| self.prelude_function(name));
        *self.async_callees.primitives.insert(Primitives { this_task, suspend })
    }

    /// The type of a reference to a frame.
    pub fn frame_type(&mut self) -> ir::Type {
        ir::Type::nullable(self.class(self.prelude_type("_Frame")))
    }

    /// The function that a program starts in, given the one for its top-level code.
    pub fn entry_point(&mut self, top_level: FuncId) -> FuncId {
        if !self.program.signature(self.program.main()).is_async {
            return top_level;
        }
        let (run, function) = (self.prelude_function("_runMainTask"), &mut self.module.functions[top_level]);
        let name = std::mem::replace(&mut function.name, "top-level code".into());
        let mut b = ir::Builder::new(ir::Function::new(name, Signature::default(), function.span));
        // No one line is to blame for what the scheduler does.
        b.span = ir::Span::LIBRARY;
        b.effect(Op::Apply(run), &[]);
        b.ret(&[]);
        self.module.functions.push(b.finish())
    }

    /// Rewrites every async function, once all of them have been made.
    pub fn make_resumable(&mut self) {
        let mut callees = std::mem::take(&mut self.async_callees);
        if callees.functions.is_empty() && callees.selectors.is_empty() {
            return;
        }
        let methods = self.module.classes.values().flat_map(|class| &class.methods);
        callees.functions.extend(methods.filter(|method| callees.selectors.contains(&method.0)).map(|method| method.1));
        let task = ir::Type::object(self.class(self.prelude_type("_Task")));
        let convention = Convention { task, frame: self.frame_type() };
        for &selector in &callees.selectors {
            convention.extend(&mut self.module.selectors[selector].signature);
        }
        for &id in &callees.functions {
            convention.extend(&mut self.module.functions[id].signature);
        }
        for &id in &callees.functions {
            let mut function = self.module.functions[id].clone();
            let points = points::separate(&self.module, &mut function, &callees, convention);
            addresses::recompute_after_waits(&mut function, &points);
            frames::save_and_restore(self, &mut function, &points);
            crate::tidy::tidy(&mut function);
            self.module.functions[id] = function;
        }
    }
}
