//! The order of the ordinary passes over the whole module.

use arclight_arc::Pipeline;
use arclight_ir::*;
use cranelift_entity::EntitySet;

use crate::editor::edit;
use crate::exclusivity::remove_exclusivity_checks;
use crate::globals::{fold_constant_globals, localize_globals};
use crate::heat;
use crate::inline::Inliner;
use crate::knowledge::Knowledge;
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
    "forward-loads",
    "guard-dispatch",
    "tail-calls",
    "local-globals",
    "select",
    "hoist",
    "ranges",
];

/// Optimises an uncounted module.
pub(crate) fn run(pipeline: &mut Pipeline) {
    let mut pruned = Pruned::new(pipeline.options.keep_inlined);
    let mut knowledge = survey(pipeline, &mut pruned);
    for id in callees_first(pipeline.module) {
        edit(pipeline, id, &knowledge, |editor| {
            editor.promote();
            editor.simplify();
        });
    }
    pipeline.run("constant-globals", |module, _| fold_constant_globals(module, &knowledge.facts));

    let mut heats = heat::of_functions(pipeline.module, &knowledge);
    let mut has_copies = false;
    pipeline.run("specialize", |module, _| has_copies = specialize(module, &knowledge.facts, &mut heats));
    if has_copies {
        knowledge = survey(pipeline, &mut pruned);
    }
    let mut inliner = Inliner::new(pipeline.module, &knowledge);
    for id in callees_first(pipeline.module) {
        edit(pipeline, id, &knowledge, |editor| editor.absorb_callees(&mut inliner, heats[id]));
    }

    // Direct calls and fewer objects make the facts sharper.
    let knowledge = survey(pipeline, &mut pruned);
    pipeline.run("constant-globals", |module, _| fold_constant_globals(module, &knowledge.facts));
    pipeline.run("local-globals", |module, _| localize_globals(module));
    for id in callees_first(pipeline.module) {
        edit(pipeline, id, &knowledge, |editor| editor.finish(heats[id]));
    }
    pipeline.run("prune", |module, _| pruned.finish(module));
}

/// Gathers the facts about the code that can run, and removes the exclusivity checks that they prove needless.
fn survey(pipeline: &mut Pipeline, pruned: &mut Pruned) -> Knowledge {
    pipeline.run("prune", |module, _| pruned.prune(module));
    let knowledge = Knowledge::new(pipeline.module);
    pipeline.run("exclusivity", |module, _| remove_exclusivity_checks(module, &knowledge.facts));
    knowledge
}

/// The reachable functions, each after those that it calls or makes closures of, as far as recursion allows.
fn callees_first(module: &Module) -> Vec<FuncId> {
    let (mut order, mut seen, mut classes) = (Vec::new(), EntitySet::new(), EntitySet::new());
    let mut pending: Vec<_> = module.exports.iter().map(|&root| (root, false)).collect();
    while let Some((id, is_ready)) = pending.pop() {
        if is_ready {
            order.push(id);
        } else if seen.insert(id) {
            pending.push((id, true));
            for (_, data) in module.functions[id].body() {
                match data.op {
                    Op::Apply(callee) => pending.push((callee, false)),
                    Op::AllocRef(class, _) | Op::StaticRef(class) => {
                        for class in module.ancestry(class).take_while(|&class| classes.insert(class)) {
                            let Class { methods, deinit, .. } = &module.classes[class];
                            pending.extend(methods.iter().map(|method| method.1).chain(*deinit).map(|id| (id, false)));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    order
}
