//! The effects of whole calls. A call does what its callees do, and *a release does what every deinit that it may run
//! does*.

use std::borrow::Cow;
use std::collections::VecDeque;

use arclight_ir::*;
use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::digest::{Digest, Nodes};
use super::effects::{direct_effects, synchronises};
use super::graph::{self, Edges};
use super::{CallGraph, Classes, Effects, Location, Root, Threads};

/// The effects of every function, selector and release.
pub struct Summaries {
    pub(super) nodes: Nodes,
    effects: Vec<Effects>,
    /// For each node, the nodes that have its effects too.
    dependents: Edges,
    ever_written: FxHashSet<Location>,
    /// What other threads may do while this one waits for them.
    waiting: Effects,
}

impl Summaries {
    /// What an instruction may do, in its own function's terms.
    pub fn of(&self, module: &Module, function: &Function, inst: Inst) -> Cow<'_, Effects> {
        let data = &function.insts[inst];
        let Some(node) = self.nodes.run_by(module, function, data) else {
            let mut effects = direct_effects(module, function, data);
            if synchronises(module, data.op) {
                effects.absorb(&self.waiting);
            }
            return Cow::Owned(effects);
        };
        let mut effects = self.in_caller(node, module, function, &data.args);
        if matches!(data.op, Op::Assign | Op::ManualRelease) {
            effects.to_mut().absorb(&direct_effects(module, function, data));
        }
        effects
    }

    /// What the deinits may do that releasing a reference of this type may run.
    pub fn of_release(&self, class: ClassId) -> &Effects {
        &self.effects[self.nodes.release(class)]
    }

    /// Whether the slot can ever change once it has its first value. A `let` field cannot.
    pub fn is_mutable(&self, location: Location) -> bool {
        !location.root.is_shared() || self.ever_written.contains(&location)
    }

    /// The nodes of the calls and releases that may run any of `functions`.
    pub(super) fn running(&self, functions: &[FuncId]) -> FixedBitSet {
        graph::reachable(&self.dependents, functions.iter().map(|id| id.index()))
    }

    fn in_caller(&self, node: usize, module: &Module, caller: &Function, args: &[Value]) -> Cow<'_, Effects> {
        let effects = &self.effects[node];
        match effects.writes.listed().first() {
            Some(Location { root: Root::Param(_), .. }) => {
                Cow::Owned(effects.renaming_writes(|location| Some(location.in_caller(module, caller, args))))
            }
            _ => Cow::Borrowed(effects),
        }
    }

    pub(super) fn new(
        module: &Module,
        classes: &Classes,
        calls: &CallGraph,
        threads: &Threads,
        digests: &[Digest],
    ) -> Self {
        let nodes = Nodes::of(module);
        let edges = dependencies(module, classes, calls, nodes, digests);
        let ever_written: FxHashSet<_> = digests.iter().flat_map(|digest| &digest.written).copied().collect();
        let (effects, dependents) = (vec![Effects::default(); edges.len()], graph::reversed(&edges));
        let waiting = threads.effects_of_waiting(module, &ever_written);
        let mut summaries = Self { nodes, effects, dependents, ever_written, waiting };

        let mut is_pending = FixedBitSet::with_capacity(edges.len());
        is_pending.insert_range(..);
        for component in graph::components(&edges) {
            // First in, first out, so that a selector hears from all its methods before they hear from it again.
            let mut pending = VecDeque::from_iter(component);
            while let Some(node) = pending.pop_front() {
                is_pending.remove(node);
                let found = summaries.summarise(module, node, &edges[node], digests);
                if summaries.effects[node].absorb(&found) {
                    // Within a cycle, what depends on this node may already have been summarised.
                    pending.extend(summaries.dependents[node].iter().filter(|&&user| !is_pending.put(user)));
                }
            }
        }
        summaries
    }

    fn summarise(&self, module: &Module, node: usize, dependencies: &[usize], digests: &[Digest]) -> Effects {
        let mut found = Effects::default();
        let Some(function) = module.functions.get(FuncId::new(node)) else {
            dependencies.iter().for_each(|&other| _ = found.absorb(&self.effects[other]));
            return found;
        };
        for &release in dependencies.iter().filter(|&&other| other >= self.nodes.release(ClassId::ANY)) {
            found.absorb(&self.effects[release]);
        }
        found.absorb(&digests[node].direct);
        if digests[node].synchronises {
            found.absorb(&self.waiting);
        }
        for (callee, args) in &digests[node].calls {
            found.absorb(&self.in_caller(*callee, module, function, args));
        }
        found.renaming_writes(|location| (!matches!(location.root, Root::Stack(_))).then_some(location))
    }
}

/// For each node, the nodes whose effects it has too.
fn dependencies(module: &Module, classes: &Classes, calls: &CallGraph, nodes: Nodes, digests: &[Digest]) -> Edges {
    let callees = |digest: &Digest| digest.calls.iter().map(|call| call.0).collect();
    let targets = |selector| calls.implementations(selector).iter().map(|method| method.index()).collect();
    let mut edges: Edges = digests.iter().map(callees).chain(module.selectors.keys().map(targets)).collect();

    // A function that only reads releases nothing but what it retained itself, so it runs no deinit.
    let droppers = (0..digests.len()).filter(|&node| digests[node].may_drop_last_reference);
    let may_kill = graph::reachable(&graph::reversed(&edges), droppers);
    for (node, digest) in digests.iter().enumerate().filter(|&(node, _)| may_kill.contains(node)) {
        edges[node].extend(&digest.releases);
    }

    edges.extend(module.classes.keys().map(|class| {
        let ancestors = classes.instances(class).iter().flat_map(|&exact| module.ancestry(exact));
        let deinits = ancestors.filter_map(|ancestor| module.classes[ancestor].deinit).map(FuncId::index);
        deinits.chain(classes.held_types(class).map(|held| nodes.release(held))).collect()
    }));
    for targets in &mut edges {
        targets.sort_unstable();
        targets.dedup();
    }
    edges
}
