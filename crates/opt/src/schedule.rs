//! The order of the ordinary passes over the whole module.

use arclight_arc::Pipeline;

use crate::editor::{edit_all, edit_copies};
use crate::exclusivity::remove_exclusivity_checks;
use crate::globals::{fold_constant_globals, localize_globals};
use crate::heat;
use crate::inline::Inliner;
use crate::knowledge::Knowledge;
use crate::order::callees_first;
use crate::prune::Pruned;
use crate::specialize::specialize;

/// The passes that [`run`] may run, in the order in which they first do.
pub(crate) const PASSES: &[&str] = &[
    "prune",
    "exclusivity",
    "promote",
    "simplify",
    "shorten",
    "thread-jumps",
    "constant-globals",
    "specialize",
    "devirtualize",
    "inline",
    "scalarize",
    "fold-pointers",
    "forward-loads",
    "guard-dispatch",
    "tail-calls",
    "local-globals",
    "select",
    "hoist",
    "ranges",
    "uniqueness",
    "unroll",
    "version",
];

/// Optimises an uncounted module.
pub(crate) fn run(pipeline: &mut Pipeline) {
    let mut pruned = Pruned::new(pipeline.options.keep_inlined);
    let mut knowledge = survey(pipeline, &mut pruned);
    edit_all(pipeline, &knowledge, |editor| {
        if pruned.is_reachable(editor.id) {
            editor.promote();
            editor.simplify();
        }
    });
    pipeline.run("constant-globals", |module, _| fold_constant_globals(module, &knowledge.facts));

    let mut heats = heat::of_functions(pipeline.module, &knowledge);
    let mut has_copies = false;
    pipeline.run("specialize", |module, _| has_copies = specialize(module, &knowledge.facts, &mut heats));
    if has_copies {
        knowledge = survey(pipeline, &mut pruned);
    }
    let mut inliner = Inliner::new(pipeline.module, &knowledge);
    for batch in callees_first(pipeline.module) {
        let reports =
            edit_copies(pipeline, batch, &knowledge, |editor| editor.absorb_callees(&inliner, heats[editor.id]));
        reports.into_iter().for_each(|report| inliner.record(report));
    }

    // Direct calls and fewer objects make the facts sharper.
    let knowledge = survey(pipeline, &mut pruned);
    pipeline.run("constant-globals", |module, _| fold_constant_globals(module, &knowledge.facts));
    pipeline.run("local-globals", |module, _| localize_globals(module));
    edit_all(pipeline, &knowledge, |editor| {
        if pruned.is_reachable(editor.id) {
            editor.finish(heats[editor.id]);
        }
    });
    pipeline.run("prune", |module, _| pruned.finish(module));
}

/// Gathers the facts about the code that can run, and removes the exclusivity checks that they prove needless.
fn survey(pipeline: &mut Pipeline, pruned: &mut Pruned) -> Knowledge {
    pipeline.run("prune", |module, _| pruned.prune(module));
    let knowledge = Knowledge::new(pipeline.module);
    pipeline.run("exclusivity", |module, _| remove_exclusivity_checks(module, &knowledge.facts));
    knowledge
}
