//! One run's counts, in the terms of the IR and the source.

use std::collections::BTreeMap;

use arclight_ir::{ClassId, ClassKind, FuncId, Function, Inst, Module, Name, Op, Remark, SourceMap, Span, Uniqueness};
use arclight_runtime::{Counts, Site};

use crate::names::{LIBRARY, Role, present};

/// What a module holds, and what one run of it did.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The name and position of each counting instruction in the module.
    pub instructions: Vec<(&'static str, Span)>,
    /// What each instruction did, for each position of the user's that it worked for.
    pub work: Vec<Work>,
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

impl Profile {
    /// Joins a run's `counts` to the module that ran. `locate` gives the instruction that a site stands for.
    pub fn new(module: &Module, counts: &Counts, locate: impl Fn(Site) -> Option<(FuncId, Inst)>) -> Self {
        let instructions = module.functions.values().flat_map(|function| {
            function.body().filter_map(|(inst, data)| Some((counting_name(function, inst)?, data.span)))
        });
        let locate = |site| locate(site).map(|(function, inst)| (&module.functions[function], inst));
        let work = counts.sites.iter().map(|count| {
            let span = locate(count.user_site).map_or(Span::LIBRARY, |(function, inst)| function.insts[inst].span);
            let work = Work { span, increments: count.increments, allocations: count.allocations, ..Work::default() };
            let Some((function, inst)) = locate(count.site) else { return work };
            Work {
                library_function: (!function.insts[inst].span.is_user()).then(|| function.name.clone()),
                instruction: counting_name(function, inst),
                remark: function.remarks.get(&inst).cloned(),
                executed: count.executed,
                copies: if guards_a_buffer(module, function, inst) { count.executed } else { 0 },
                ..work
            }
        });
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
