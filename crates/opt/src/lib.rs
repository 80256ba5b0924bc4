//! Inlining, devirtualising and folding for Arclight's ownership IR.

use arclight_arc::Options;
use arclight_ir::Module;

/// Optimises a module in any form, and leaves it lowered.
pub fn optimize(module: &mut Module, options: &Options) {
    arclight_arc::count_optimally(module, options);
}

/// Every name that [`Options::disabled`] accepts, in the order in which the passes first run.
pub fn passes() -> Vec<&'static str> {
    arclight_arc::PASSES.to_vec()
}
