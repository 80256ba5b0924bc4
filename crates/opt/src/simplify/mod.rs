//! The local clean-ups, which run in turn until none of them opens the way for another.

mod algebra;
mod branches;
mod checks;
mod dead;
mod evaluate;
mod fold;
mod params;
mod thread;

use arclight_arc::elide::remove_unobservable_markers;
use arclight_arc::{Notes, Options};
use arclight_ir::{Function, Module};

use crate::knowledge::Knowledge;

/// A bound that keeps the time linear. What is left after this many rounds is correct, only less tidy.
const MOST_ROUNDS: usize = 8;

pub(crate) fn simplify(
    module: &Module,
    function: &mut Function,
    knowledge: &Knowledge,
    options: &Options,
    notes: &mut Notes,
) {
    for _ in 0..MOST_ROUNDS {
        let cfg = branches::simplify_branches(function);
        params::simplify_params(function, &cfg);
        let mut affects_flow = fold::fold(module, function, &cfg, knowledge);
        if options.enables("shorten") {
            remove_unobservable_markers(function, &knowledge.facts, notes);
        }
        affects_flow |= dead::remove_dead_code(module, function, &cfg);
        affects_flow |= options.enables("thread-jumps") && thread::thread_jumps(module, function, &cfg, knowledge);
        if !affects_flow {
            break;
        }
    }
}
