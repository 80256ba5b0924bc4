//! The effects of whole calls. A call does what its callees do, and *a release does what every deinit that it may run
//! does*.

use std::borrow::Cow;
use std::collections::VecDeque;

use arclight_ir::*;
use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::effects::{addressed, direct_effects, relocated_by, relocated_class};
use super::graph::{self, Edges};
use super::{CallGraph, Classes, Effects, Location, Root};

/// The effects of every function, selector and release.
pub struct Summaries {
    nodes: Nodes,
    effects: Vec<Effects>,
    /// For each node, the nodes that have its effects too.
    dependents: Edges,
    ever_written: FxHashSet<Location>,
}

/// A set of calls and releases.
pub(super) struct Runners(Nodes, FixedBitSet);

impl Runners {
    pub fn contains(&self, function: &Function, data: &InstData) -> bool {
        self.0.run_by(function, data).is_some_and(|node| self.1.contains(node))
    }
}

/// Numbers the things that have effects: functions, then selectors, then the release of each type.
#[derive(Clone, Copy)]
struct Nodes {
    functions: usize,
    selectors: usize,
}

impl Nodes {
    fn selector(self, selector: SelectorId) -> usize {
        self.functions + selector.index()
    }

    fn release(self, class: ClassId) -> usize {
        self.functions + self.selectors + class.index()
    }

    fn called_by(self, op: Op) -> Option<usize> {
        match op {
            Op::Apply(callee) => Some(callee.index()),
            Op::ClassMethod(selector) => Some(self.selector(selector)),
            _ => None,
        }
    }

    /// The call or release that the instruction is.
    fn run_by(self, function: &Function, data: &InstData) -> Option<usize> {
        self.called_by(data.op).or_else(|| self.released_by(function, data))
    }

    fn released_by(self, function: &Function, data: &InstData) -> Option<usize> {
        let releases = matches!(data.op, Op::EndLifetime | Op::ManualRelease | Op::DestroyValue | Op::Release);
        let reference = *data.args.first().filter(|&&arg| releases && function.is_counted(arg))?;
        Some(self.release(function.ty(reference).strong_class()?))
    }
}

impl Summaries {
    /// What an instruction may do, in its own function's terms.
    pub fn of(&self, module: &Module, function: &Function, inst: Inst) -> Cow<'_, Effects> {
        let data = &function.insts[inst];
        let mut effects = match self.nodes.run_by(function, data) {
            None => return Cow::Owned(direct_effects(module, function, data)),
            Some(node) => self.in_caller(node, module, function, &data.args),
        };
        if data.op == Op::ManualRelease {
            effects.to_mut().absorb(&direct_effects(module, function, data));
        }
        effects
    }

    /// Whether the slot can ever change once it has its first value. A `let` field cannot.
    pub fn is_mutable(&self, location: Location) -> bool {
        !location.root.is_shared() || self.ever_written.contains(&location)
    }

    /// The calls and releases that may run any of `functions`.
    pub(super) fn running(&self, functions: &[FuncId]) -> Runners {
        Runners(self.nodes, graph::reachable(&self.dependents, functions.iter().map(|id| id.index())))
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

    pub(super) fn new(module: &Module, classes: &Classes, calls: &CallGraph) -> Self {
        let nodes = Nodes { functions: module.functions.len(), selectors: module.selectors.len() };
        let digests = module.map_functions(|_, function| Digest::of(module, function, nodes));
        let edges = dependencies(module, classes, calls, nodes, &digests);
        let ever_written = digests.iter().flat_map(|digest| &digest.written).copied().collect();
        let (effects, dependents) = (vec![Effects::default(); edges.len()], graph::reversed(&edges));
        let mut summaries = Self { nodes, effects, dependents, ever_written };

        let mut is_pending = FixedBitSet::with_capacity(edges.len());
        is_pending.insert_range(..);
        for component in graph::components(&edges) {
            // First in, first out, so that a selector hears from all its methods before they hear from it again.
            let mut pending = VecDeque::from_iter(component);
            while let Some(node) = pending.pop_front() {
                is_pending.remove(node);
                let found = summaries.summarise(module, node, &edges[node], &digests);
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
        for (callee, args) in &digests[node].calls {
            found.absorb(&self.in_caller(*callee, module, function, args));
        }
        found.renaming_writes(|location| (!matches!(location.root, Root::Stack(_))).then_some(location))
    }
}

/// All that the summaries need to know of one body.
#[derive(Default)]
struct Digest {
    /// What it does apart from its calls and releases.
    direct: Effects,
    /// The node and the arguments of each call.
    calls: Vec<(usize, Values)>,
    /// The node of each release.
    releases: Vec<usize>,
    may_drop_last_reference: bool,
    /// The shared slots that it writes, or passes the address of.
    written: Vec<Location>,
}

impl Digest {
    fn of(module: &Module, function: &Function, nodes: Nodes) -> Self {
        let mut digest = Self { may_drop_last_reference: may_drop_last_reference(function), ..Self::default() };
        unstored_references(module, function).for_each(|class| _ = digest.direct.drops.insert(class));
        let is_shared = |location: &Location| location.root.is_shared();
        for (_, data) in function.body().filter(|(_, data)| may_have_effects(data.op)) {
            digest.releases.extend(nodes.released_by(function, data));
            if data.op.is_call() || data.op == Op::MoveElements {
                digest.written.extend(addressed(module, function, data).filter(is_shared));
            }
            if let Some(callee) = nodes.called_by(data.op) {
                digest.calls.push((callee, data.args.clone()));
            } else {
                let effects = direct_effects(module, function, data);
                digest.written.extend(effects.writes.listed().iter().copied().filter(is_shared));
                digest.direct.absorb(&effects);
            }
        }
        // What borrows the container itself must fear this as it fears a copy on write. Its contents have nothing to fear.
        if let Some(container) = relocated_class(function) {
            (digest.releases, digest.direct.drops) = Default::default();
            digest.direct.tests.insert(container);
        }
        digest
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

/// The types of what the function takes or allocates, and does not store again before the end of the block.
fn unstored_references(module: &Module, function: &Function) -> impl Iterator<Item = ClassId> {
    function.order.iter().flat_map(|&block| {
        let mut unstored = FxHashSet::default();
        for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            match data.op {
                Op::Take | Op::AllocRef(..) => _ = unstored.insert(data.results[0]),
                Op::Init => _ = unstored.remove(&data.args[0]),
                _ if relocated_by(module, data).is_some() => {
                    unstored.remove(&data.args[0]);
                    unstored.insert(data.results[0]);
                }
                _ => {}
            }
        }
        unstored.into_iter().filter_map(|value| function.ty(value).strong_class())
    })
}

fn may_drop_last_reference(function: &Function) -> bool {
    let takes_count = |data: &InstData| match data.op {
        Op::Take => {
            function.is_counted(data.results[0])
                && function.def_inst(function.base(data.args[0])).is_none_or(|base| base.op != Op::AllocStack)
        }
        // Another thread may drop every other reference to what is loaded here.
        Op::AllocRef(..)
        | Op::ManualRelease
        | Op::Strengthen
        | Op::LoadWeak
        | Op::StrongRetainUnowned
        | Op::ApplyExtern(_) => true,
        _ => false,
    };
    function.signature.params.iter().any(|param| param.ownership == Ownership::Owned)
        || function.body().any(|(_, data)| takes_count(data))
}

fn may_have_effects(op: Op) -> bool {
    !(op.is_pure() || op.is_terminator() || op == Op::Load)
}
