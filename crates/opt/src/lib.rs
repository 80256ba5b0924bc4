//! Ordinary optimisation of Arclight's ownership IR: inlining, devirtualising, folding and removing proven checks.
//!
//! The passes work on the uncounted form, before `arclight-arc` decides what to count. Nothing is consumed there, so
//! they can treat references like any other values, provided that they keep every `end_lifetime` whose death the program
//! can observe in its place.

mod body;
mod copies;
mod devirtualize;
mod editor;
mod exclusivity;
mod globals;
mod heat;
mod hoist;
mod inline;
mod knowledge;
mod loads;
mod loops;
mod order;
mod pointers;
mod prune;
mod ranges;
mod scalarize;
mod schedule;
mod select;
mod simplify;
mod specialize;
mod tail_calls;
mod uniqueness;

use arclight_arc::{Options, Pipeline};
use arclight_ir::{Form, Module};
use itertools::Itertools;

/// Optimises a module in any form, and leaves it lowered.
pub fn optimize(module: &mut Module, options: &Options) {
    let mut pipeline = Pipeline::start(module, options);
    if pipeline.module.form == Form::Uncounted {
        pipeline.begin_optimising();
        schedule::run(&mut pipeline);
        pipeline.elide();
    }
    pipeline.count();
}

/// Every name that [`Options::disabled`] accepts, in the order in which the passes first run.
pub fn passes() -> Vec<&'static str> {
    schedule::PASSES.iter().chain(arclight_arc::PASSES).copied().unique().collect()
}
