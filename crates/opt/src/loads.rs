//! Reuses what an earlier load or store has shown a slot to hold.
//!
//! ```text
//! store [assign] %new, %count        store [assign] %new, %count
//! apply @log()                  =>   apply @log()
//! %again = load %count               return %new
//! return %again
//! ```
//!
//! Nothing on any path between the two may write that location: no store, no uniqueness test, no callee, and no deinit
//! that a marker may run. A reference then lives longer only while the slot holds it too.

use arclight_arc::facts::Facts;
use arclight_arc::slots::{Contents, Holding, Known, Memory};
use arclight_ir::analysis::Cfg;
use arclight_ir::*;

use crate::body;

/// Tells whether any load was removed.
pub(crate) fn forward_loads(module: &Module, function: &mut Function, facts: &Facts) -> bool {
    if !body::contains(function, |op| op == Op::Load) {
        return false;
    }
    let (memory, cfg) = (Memory::new(module, function, facts), Cfg::new(function));
    let choose = |known: &Known| known.in_slot().find_map(|fact| worth_forwarding(module, function, fact));
    let replacements = Contents::new(&memory, &cfg, |_| true).redundant_loads(choose);
    function.retain_insts(|function, inst| {
        function.insts[inst].results.first().is_none_or(|result| !replacements.contains_key(result))
    });
    function.replace_values(&replacements);
    !replacements.is_empty()
}

/// A stored reference hands its count to the slot, and a later load can borrow from there. Using the reference itself
/// would cost a retain, which only knowing a closure's class makes up for.
fn worth_forwarding(module: &Module, function: &Function, fact: &Holding) -> Option<Value> {
    let is_loaded = fact.witness.is_some_and(|witness| function.insts[witness].op == Op::Load);
    let is_closure =
        |value| function.exact_class(value).is_some_and(|class| module.classes[class].kind == ClassKind::Closure);
    fact.content.value().filter(|&value| is_loaded || !function.is_counted(value) || is_closure(value))
}
