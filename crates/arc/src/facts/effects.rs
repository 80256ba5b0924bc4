//! What an instruction may do to memory. A call does what its callees do, and *a release does what every deinit that
//! it may run does*.

use std::borrow::Cow;
use std::collections::VecDeque;

use arclight_ir::*;
use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::graph::{self, Edges};
use super::{CallGraph, Classes, Location, LocationSet, Root};

/// What some code may do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// The slots that it may overwrite, empty or test for uniqueness. Giving a field or variable its first value does
    /// not count, since nothing can have been loaded from there.
    pub writes: LocationSet,
    /// Where it may check for exclusivity in order to read: the first slot of each variable or field.
    pub read_checks: LocationSet,
    /// Likewise, in order to modify.
    pub modify_checks: LocationSet,
    /// The types of the references that it takes out of slots or makes, and may then let go of. One that it moves
    /// straight into another slot, as a swap does, is not among them.
    pub drops: Vec<ClassId>,
    /// Whether it may test any object for uniqueness.
    pub tests_uniqueness: bool,
}

impl Effects {
    fn absorb(&mut self, other: &Self) -> bool {
        let new_drops = other.drops.iter().filter(|&&class| self.add_drop(class)).count() > 0;
        let newly_tests = other.tests_uniqueness && !std::mem::replace(&mut self.tests_uniqueness, true);
        self.writes.absorb(&other.writes)
            | self.read_checks.absorb(&other.read_checks)
            | self.modify_checks.absorb(&other.modify_checks)
            | newly_tests
            | new_drops
    }

    /// Tells whether the type is new. A long list becomes the union of all classes.
    fn add_drop(&mut self, class: ClassId) -> bool {
        const MOST_DROPS: usize = 48;
        if self.drops.contains(&class) || self.drops.first() == Some(&ClassId::ANY) {
            return false;
        }
        self.drops.push(class);
        if self.drops.len() > MOST_DROPS || class == ClassId::ANY {
            self.drops = vec![ClassId::ANY];
        }
        true
    }

    fn renaming_writes(&self, rename: impl FnMut(Location) -> Option<Location>) -> Self {
        let (read_checks, modify_checks) = (self.read_checks.clone(), self.modify_checks.clone());
        Self { writes: self.writes.filter_map(rename), read_checks, modify_checks, drops: self.drops.clone(), ..*self }
    }
}

/// The effects of every function, selector and release.
pub struct Summaries {
    nodes: Nodes,
    effects: Vec<Effects>,
    ever_written: FxHashSet<Location>,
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
        let mut effects = match self.nodes.called_by(data.op).or(self.nodes.released_by(function, data)) {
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
        let mut summaries = Self { nodes, effects: vec![Effects::default(); edges.len()], ever_written };
        let dependents = graph::reversed(&edges);

        let mut pending: VecDeque<_> = graph::components(&edges).into_iter().flatten().collect();
        let mut is_pending = FixedBitSet::with_capacity(edges.len());
        is_pending.insert_range(..);
        while let Some(node) = pending.pop_front() {
            is_pending.remove(node);
            let found = summaries.summarise(module, node, &edges[node], &digests);
            if summaries.effects[node].absorb(&found) {
                // Within a cycle, what depends on this node may already have been summarised.
                dependents[node]
                    .iter()
                    .filter(|&&user| !is_pending.put(user))
                    .rev()
                    .for_each(|&user| pending.push_front(user));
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
        unstored_references(function).for_each(|class| _ = digest.direct.add_drop(class));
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
fn unstored_references(function: &Function) -> impl Iterator<Item = ClassId> {
    function.order.iter().flat_map(|&block| {
        let mut unstored = FxHashSet::default();
        for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            match data.op {
                Op::Take | Op::AllocRef(..) => _ = unstored.insert(data.results[0]),
                Op::Init => _ = unstored.remove(&data.args[0]),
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

/// The effects of an instruction, apart from the functions that it calls and the deinits that it runs.
fn direct_effects(module: &Module, function: &Function, data: &InstData) -> Effects {
    let mut effects = Effects::default();
    let slot = |index: usize| Location::of(module, function, data.args[index]);
    let only = |location| LocationSet::from_iter([location]);
    match data.op {
        Op::Take | Op::IsUnique(_) => effects.writes = only(slot(0)),
        Op::Assign => effects.writes = only(slot(1)),
        // Elements of a trivial type are removed without a `take`, so one may have been loaded from here before.
        Op::Init if matches!(slot(1), Location { root: Root::Element(_), holds: None, .. }) => {
            effects.writes = only(slot(1))
        }
        Op::MoveElements | Op::ApplyExtern(_) => effects.writes = addressed(module, function, data).collect(),
        Op::CheckAccess(Access::Read) | Op::BeginAccess(Access::Read) => effects.read_checks = only(slot(0)),
        Op::CheckAccess(Access::Modify) | Op::BeginAccess(Access::Modify) => effects.modify_checks = only(slot(0)),
        _ => {}
    }
    let (synchronises, may_append) = match data.op {
        Op::ApplyExtern(callee) => {
            let takes_bytes = data.args.iter().any(|&arg| function.ty(arg).pointee().is_some())
                || module.externs[callee].signature.params.iter().any(|param| param.ownership == Ownership::Owned);
            (
                module.externs[callee].effect == ExternEffect::Sync || module.externs[callee].spawns.is_some(),
                takes_bytes,
            )
        }
        _ => (false, false),
    };
    // Other threads may have written anything; a manual release gives up a count that no slot accounts for.
    if synchronises || data.op == Op::ManualRelease {
        effects.writes.absorb(&LocationSet::all_shared());
        effects.add_drop(ClassId::ANY);
    }
    if may_append {
        effects.add_drop(ClassId::BYTES);
    }
    effects.tests_uniqueness = may_append || matches!(data.op, Op::IsUnique(_) | Op::BeginCow(_));
    effects
}

/// Every slot that the instruction's address operands cover.
fn addressed<'a>(module: &'a Module, function: &'a Function, data: &'a InstData) -> impl Iterator<Item = Location> {
    let addresses = data.args.iter().filter(|&&arg| function.ty(arg).pointee().is_some());
    addresses.flat_map(|&address| Location::all_of(module, function, address))
}
