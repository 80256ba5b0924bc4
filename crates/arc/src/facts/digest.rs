//! All that the whole-program facts need to know of one function's body.

use arclight_ir::*;
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::effects::{addressed, direct_effects, released_class, relocated_by, relocated_class, synchronises, touched};
use super::{Effects, Location};

/// Numbers the things that have effects: functions, then selectors, then the release of each type.
#[derive(Clone, Copy)]
pub(super) struct Nodes {
    functions: usize,
    selectors: usize,
}

impl Nodes {
    pub fn of(module: &Module) -> Self {
        Self { functions: module.functions.len(), selectors: module.selectors.len() }
    }

    pub fn release(self, class: ClassId) -> usize {
        self.functions + self.selectors + class.index()
    }

    /// The call or release that the instruction makes.
    pub fn run_by(self, module: &Module, function: &Function, data: &InstData) -> Option<usize> {
        self.called_by(data.op).or_else(|| released_class(module, function, data).map(|class| self.release(class)))
    }

    fn called_by(self, op: Op) -> Option<usize> {
        match op {
            Op::Apply(callee) => Some(callee.index()),
            Op::ClassMethod(selector) => Some(self.functions + selector.index()),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Digest {
    /// What it does apart from its calls and releases.
    pub direct: Effects,
    /// The node and the arguments of each call.
    pub calls: Vec<(usize, Values)>,
    /// The node of each release.
    pub releases: Vec<usize>,
    pub may_drop_last_reference: bool,
    /// The shared slots that it writes, or passes the address of.
    pub written: Vec<Location>,
    /// The shared slots whose strong references it looks at, moves or replaces.
    pub touched: Vec<Location>,
    pub reads_weakly: bool,
    pub synchronises: bool,
}

impl Digest {
    pub fn of(module: &Module, function: &Function) -> Self {
        let nodes = Nodes::of(module);
        let owns_parameter = function.signature.params.iter().any(|param| param.ownership == Ownership::Owned);
        let mut digest = Self { may_drop_last_reference: owns_parameter, ..Self::default() };
        digest.direct.drops.extend(unstored_references(module, function));
        let is_shared = |location: &Location| location.root.is_shared();
        for (_, data) in function.body().filter(|(_, data)| !data.op.is_pure() && !data.op.is_terminator()) {
            digest.touched.extend(touched(module, function, data).into_iter().filter(is_shared));
            if data.op == Op::Load {
                continue;
            }
            digest.reads_weakly |= data.op == Op::Strengthen;
            digest.synchronises |= synchronises(module, data.op);
            digest.may_drop_last_reference |= may_get_last_reference(function, data);
            digest.releases.extend(released_class(module, function, data).map(|class| nodes.release(class)));
            if let Some(callee) = nodes.called_by(data.op) {
                digest.written.extend(addressed(module, function, data).filter(is_shared));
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

/// The types of what the function takes or allocates, and does not store again before the end of the block.
fn unstored_references(module: &Module, function: &Function) -> impl Iterator<Item = ClassId> {
    function.order.iter().flat_map(|&block| {
        let mut unstored = FxHashSet::default();
        for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            match data.op {
                Op::Take | Op::AllocRef(..) => _ = unstored.insert(data.results[0]),
                Op::Init | Op::Assign => _ = unstored.remove(&data.args[0]),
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

/// Whether the instruction may put the last reference to an object in the function's hands.
fn may_get_last_reference(function: &Function, data: &InstData) -> bool {
    let is_outside_frame =
        |address| function.def_inst(function.base(address)).is_none_or(|base| base.op != Op::AllocStack);
    match data.op {
        Op::Take => function.is_counted(data.results[0]) && is_outside_frame(data.args[0]),
        Op::Assign => function.ty(data.args[0]).is_counted() && is_outside_frame(data.args[1]),
        Op::AllocRef(..) | Op::ManualRelease | Op::ApplyExtern(_) => true,
        // Another thread may drop every other reference to what is read here.
        Op::Strengthen | Op::LoadWeak | Op::StrongRetainUnowned => true,
        _ => false,
    }
}
