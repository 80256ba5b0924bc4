//! Lowers a checked Swift program to uncounted ownership IR.
//!
//! Lowering starts from the top-level code and makes one function for each use of a declaration with concrete types,
//! so only what is reached costs anything. It emits no counting: slots and markers say where each lifetime ends.
//!
//! - `types` decides how each type is spread over IR values, memory and classes.
//! - `instances` and `tables` find the functions to make, the second by filling method tables to a fixed point.
//! - `growth` bounds generic code that uses itself with ever larger types.
//! - `emit` builds one function's body.
//! - `suspension` then lets the async functions wait.

mod context;
mod dispatch;
mod emit;
mod globals;
mod growth;
mod hierarchy;
mod instances;
mod once;
mod suspension;
mod tables;
mod tidy;
mod types;
mod unreached;

use arclight_ir::Module;
use arclight_sema::{FuncId, FuncRef, Program};
use arclight_syntax::Diagnostic;

use crate::context::{Lowering, Namespace};

/// Lowers a program that has no errors to a module that exports `main`.
///
/// Fails if the program needs too many generic instances, or a value too wide to flatten.
pub fn lower(program: &Program) -> Result<Module, Vec<Diagnostic>> {
    finish(start(program))
}

/// Like [`lower`], but the module also has the user's classes and functions that `main` does not reach.
pub fn lower_everything(program: &Program) -> Result<Module, Vec<Diagnostic>> {
    let mut cx = start(program);
    cx.lower_reached();
    cx.request_unreached();
    finish(cx)
}

fn start(program: &Program) -> Lowering<'_> {
    let mut cx = Lowering::new(program);
    let main = cx.function(&FuncRef { func: program.main(), args: Vec::new() });
    let entry_point = cx.entry_point(main);
    cx.module.exports.push(entry_point);
    cx
}

/// Like [`lower`], but the module exports these synchronous functions, in order, and has no top-level code. The first
/// is called `name`, and the others get names like it.
pub fn lower_entries(program: &Program, name: &str, entries: &[FuncId]) -> Result<Module, Vec<Diagnostic>> {
    let mut cx = Lowering::new(program);
    for &func in entries {
        let entry = cx.function(&FuncRef { func, args: Vec::new() });
        cx.module.functions[entry].name = cx.unique_name(Namespace::Function, name);
        cx.module.exports.push(entry);
    }
    finish(cx)
}

fn finish(mut cx: Lowering) -> Result<Module, Vec<Diagnostic>> {
    cx.lower_reached();
    cx.bound_async_recursion();
    cx.lower_reached();
    if let Some(refusal) = cx.refusal.take() {
        return Err(vec![refusal]);
    }
    cx.fill_unions();
    cx.make_resumable();
    cx.synchronize_first_accesses();
    Ok(cx.module)
}
