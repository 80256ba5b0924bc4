//! One run's counts, in the terms of the IR and the source.

use std::collections::BTreeMap;

use arclight_ir::{
    ClassId, ClassKind, FuncId, Function, Inst, Module, Name, Op, Origin, Remark, SourceMap, Span, Uniqueness,
};
use arclight_runtime::{Counts, Site, Sizes};
use indexmap::IndexMap;

use crate::names::{LIBRARY, Role, present};

/// What a module holds, and what one run of it did.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The name and position of each counting instruction in the module, and whether it is the library's.
    pub instructions: Vec<(&'static str, Span, bool)>,
    /// What each instruction did, for each position of the user's that it worked for.
    pub work: Vec<Work>,
    /// The storage of collections and strings that each position made or found shared.
    pub buffers: Vec<BufferWork>,
    /// The number of live objects of each class at the end.
    pub live_at_exit: BTreeMap<Name, u64>,
    /// The files that the positions are in.
    pub sources: SourceMap,
}

/// What one instruction did for one position in the user's source.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// That position: the instruction's own, or that of the call into the library.
    pub span: Span,
    /// The library function that holds the instruction, if it is not the user's.
    pub library_function: Option<Name>,
    /// Whether it is the library's work, there or inlined. Only a module with remarks can tell what was inlined.
    pub is_library: bool,
    /// What the instruction at the user's position calls, if it is a call.
    pub callee: Option<Name>,
    /// The instruction's name, if it is one that counts.
    pub instruction: Option<&'static str>,
    /// Why it is there, if the module was built with remarks.
    pub remark: Option<Remark>,
    /// How often it ran.
    pub executed: u64,
    /// How often it raised an object's strong count.
    pub increments: u64,
    /// How many objects it allocated on the heap.
    pub allocations: u64,
    /// How often it found a buffer shared, so that the buffer was copied before a write.
    pub copies: u64,
}

/// The storage of one type of collection that one position in the user's source handled.
#[derive(Clone, Debug)]
pub struct BufferWork {
    /// That position.
    pub span: Span,
    /// What the instruction there calls.
    pub callee: Option<Name>,
    /// The number of the storage's class.
    pub class: u32,
    /// The collection's type.
    pub collection: String,
    /// Whether the storage was found shared, and so copied before a write. If not, it was allocated.
    pub is_shared: bool,
    /// The sizes.
    pub sizes: Sizes,
}

impl Profile {
    /// Joins a run's `counts` to the module that ran. `locate` gives the instruction that a site stands for.
    pub fn new(module: &Module, counts: &Counts, locate: impl Fn(Site) -> Option<(FuncId, Inst)>) -> Self {
        let instructions = module.functions.values().flat_map(|function| {
            function.body().filter_map(|(inst, data)| {
                Some((counting_name(function, inst)?, data.span, is_library(function, inst)))
            })
        });
        let locate = |site| locate(site).map(|(function, inst)| (&module.functions[function], inst));
        let position = |user_site| match locate(user_site).map(|(function, inst)| &function.insts[inst]) {
            Some(data) => (data.span, module.callee_name(data.op).cloned()),
            None => (Span::LIBRARY, None),
        };
        let work = counts.sites.iter().map(|count| {
            let ((span, callee), increments, allocations) =
                (position(count.user_site), count.increments, count.allocations);
            let work = Work { span, callee, increments, allocations, is_library: true, ..Work::default() };
            let Some((function, inst)) = locate(count.site) else { return work };
            Work {
                library_function: (!function.insts[inst].span.is_user()).then(|| function.name.clone()),
                is_library: is_library(function, inst),
                instruction: counting_name(function, inst),
                remark: function.remarks.get(&inst).cloned(),
                executed: count.executed,
                copies: if guards_a_buffer(module, function, inst) { count.executed } else { 0 },
                ..work
            }
        });
        let mut buffers = IndexMap::new();
        for count in &counts.buffers {
            let (id, class, is_shared) = (ClassId::from_u32(count.class), count.class, count.is_shared);
            let ((span, callee), (role, collection)) = (position(count.user_site), present(module, id));
            if role == Role::Collection || id == ClassId::BYTES {
                let blank = || BufferWork { span, callee, class, collection, is_shared, sizes: Sizes::default() };
                buffers.entry((span, class, is_shared)).or_insert_with(blank).sizes.merge(&count.sizes);
            }
        }
        let mut live_at_exit = BTreeMap::new();
        for live in &counts.live_at_exit {
            let class = ClassId::from_u32(live.class);
            let (role, name) = present(module, class);
            let name = if role == Role::Plumbing { LIBRARY } else { &name };
            *live_at_exit.entry(name.into()).or_default() += live.objects;
        }
        Self {
            instructions: instructions.collect(),
            work: work.collect(),
            buffers: buffers.into_values().collect(),
            live_at_exit,
            sources: module.sources.clone(),
        }
    }

    /// Every increment of an object's strong count.
    pub fn increments(&self) -> u64 {
        self.work.iter().map(|work| work.increments).sum()
    }

    /// Every allocation of an object on the heap.
    pub fn allocations(&self) -> u64 {
        self.work.iter().map(|work| work.allocations).sum()
    }
}

/// Inlined library code may do one of the user's own operations, such as the release of an argument.
fn is_library(function: &Function, inst: Inst) -> bool {
    let (data, remark) = (&function.insts[inst], function.remarks.get(&inst));
    let is_inlined = matches!(data.origin, Origin::Inside(_)) || remark.is_some_and(|remark| remark.inside.is_some());
    let is_runtime = matches!(data.op, Op::ApplyExtern(_));
    !data.span.is_user() || is_runtime || (is_inlined && remark.is_none_or(|remark| remark.operation.is_none()))
}

/// Whether the instruction is the test before a copy on write. The optimiser also tests other objects, to reuse them.
fn guards_a_buffer(module: &Module, function: &Function, inst: Inst) -> bool {
    let data = &function.insts[inst];
    let tested = match data.op {
        Op::IsUnique(_) => function.ty(data.args[0]).pointee().and_then(|slot| module.slot_type(slot)),
        Op::BeginCow(Uniqueness::Internal | Uniqueness::Observed) => Some(function.ty(data.args[0])),
        _ => None,
    };
    tested.and_then(|ty| ty.strong_class()).is_some_and(|class| module.classes[class].kind == ClassKind::Buffer)
}

/// The name of an instruction that changes a count.
pub(crate) fn counting_name(function: &Function, inst: Inst) -> Option<&'static str> {
    let op = function.insts[inst].op;
    (raises_a_count(op) || matches!(op, Op::Release | Op::ManualRelease | Op::DestroyValue))
        .then(|| function.mnemonic(inst))
}

pub(crate) fn raises_a_count(op: Op) -> bool {
    matches!(op, Op::Retain | Op::StrongRetainUnowned | Op::LoadWeak | Op::StoreWeak | Op::ManualRetain | Op::CopyValue)
}
