//! Replaces calls by their callees' bodies: generously where code is hot, and elsewhere only if that adds no code.
//!
//! ```text
//! %n = apply @count(%list)      =>   %slot = ref_element_addr %list, $List.count
//! end_lifetime %list                 %n = load %slot
//!                                    end_lifetime %list
//! ```
//!
//! Arguments and results are the same values on both sides, and every marker stays, so each lifetime ends where it did.
//! A `trap` of the callee also lists the caller's values that outlive the call, since a trap releases nothing.

mod splice;

use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::body;
use crate::heat::{self, HOTTEST, Heat};
use crate::knowledge::Knowledge;

/// By heat, how much larger than its call a callee may be.
const ALLOWANCE: [usize; HOTTEST as usize + 1] = [2, 30, 60, 90];
/// By heat, the size up to which a function moves into its only caller.
const ONLY_CALL_ALLOWANCE: [usize; HOTTEST as usize + 1] = [60, 300, 300, 300];
/// A caller of this size takes only callees that do not make it larger.
const LARGEST_CALLER: usize = 1200;
/// A caller of this size ignores even `@inline(__always)`, which can ask for exponential growth.
const LARGEST_FORCED_CALLER: usize = 20_000;
/// How much any program may grow, besides by half its own size.
const FREE_GROWTH: usize = 4000;
/// The most that inlining a function into itself may add.
const LARGEST_UNROLLING: usize = 80;

/// Decides what to inline, over one module.
pub(crate) struct Inliner {
    shapes: SecondaryMap<FuncId, Shape>,
    /// How many `apply`s name each function, in the functions that are still called themselves.
    calls: SecondaryMap<FuncId, usize>,
    /// The functions that stay even with no `apply` left.
    pinned: EntitySet<FuncId>,
    /// How much more the module may grow.
    budget: usize,
}

/// One function's turn to take in its callees. It leaves the inliner as it is, so that several turns can run at once.
pub(crate) struct Turn<'a> {
    inliner: &'a Inliner,
    id: FuncId,
    /// How many calls of each function no longer count: this function's own, and those of the callees that moved in.
    forgotten: FxHashMap<FuncId, usize>,
    spent: usize,
}

/// What a turn has changed.
pub(crate) struct Report {
    id: FuncId,
    shape: Shape,
    callees: Vec<FuncId>,
    forgotten: FxHashMap<FuncId, usize>,
    spent: usize,
}

/// What the decision needs to know of a callee.
#[derive(Clone, Copy, Default)]
struct Shape {
    size: usize,
    calls_itself: bool,
}

impl Inliner {
    pub fn new(module: &Module, knowledge: &Knowledge) -> Self {
        let mut pinned = EntitySet::new();
        pinned.extend(module.functions.keys().filter(|&id| knowledge.facts.calls.is_pinned(id)));
        let mut inliner = Self { shapes: SecondaryMap::new(), calls: SecondaryMap::new(), pinned, budget: 0 };
        module.map_functions(Report::new).into_iter().for_each(|report| inliner.record(report));
        inliner.budget = FREE_GROWTH + inliner.shapes.values().map(|shape| shape.size).sum::<usize>() / 2;
        inliner
    }

    pub fn start_turn(&self, id: FuncId, function: &Function) -> Turn<'_> {
        let mut turn = Turn { inliner: self, id, forgotten: FxHashMap::default(), spent: 0 };
        turn.forget(function);
        turn
    }

    pub fn record(&mut self, Report { id, shape, callees, forgotten, spent }: Report) {
        for (callee, calls) in forgotten {
            self.calls[callee] = self.calls[callee].saturating_sub(calls);
        }
        callees.into_iter().for_each(|callee| self.calls[callee] += 1);
        (self.shapes[id], self.budget) = (shape, self.budget.saturating_sub(spent));
    }
}

impl Turn<'_> {
    pub fn finish(self, function: &Function) -> Report {
        Report { forgotten: self.forgotten, spent: self.spent, ..Report::new(self.id, function) }
    }

    fn forget(&mut self, function: &Function) {
        callees(function).for_each(|callee| *self.forgotten.entry(callee).or_default() += 1);
    }

    fn is_called_elsewhere(&self, id: FuncId) -> bool {
        self.inliner.pinned.contains(id) || self.inliner.calls[id] > self.forgotten.get(&id).copied().unwrap_or(0)
    }

    /// Inlines the calls in `caller` that are worth it, but not those that this brings in. Tells whether there were any.
    pub fn inline_calls(&mut self, module: &Module, caller: &mut Function, heat: Heat, knowledge: &Knowledge) -> bool {
        let mut own_calls = FxHashMap::<FuncId, usize>::default();
        callees(caller).for_each(|callee| *own_calls.entry(callee).or_default() += 1);
        if own_calls.is_empty() {
            return false;
        }
        let mut blocks = heat::of_blocks(caller, heat);
        blocks.sort_by_key(|&(_, heat)| std::cmp::Reverse(heat));

        let (mut size, mut sites) = (body::size(caller), FxHashMap::default());
        for (block, heat) in blocks {
            for &inst in &caller.blocks[block].insts {
                let call = &caller.insts[inst];
                let Op::Apply(target) = call.op else { continue };
                let callee = &module.functions[target];
                if target == self.id || callee.inline == Inline::Never {
                    continue;
                }
                let shape = self.inliner.shapes[target];
                let growth = shape.size.saturating_sub(body::cost(call));
                let is_only_call = own_calls[&target] == 1 && !self.is_called_elsewhere(target);
                let fits = size + growth <= LARGEST_CALLER;
                if shape.calls_itself {
                    continue;
                } else if is_only_call && fits && shape.size <= ONLY_CALL_ALLOWANCE[heat as usize] {
                    self.forget(callee);
                } else if fits && growth <= allowance(module, caller, call, heat).min(self.inliner.budget - self.spent)
                {
                    self.spent += if growth > ALLOWANCE[0] { growth } else { 0 };
                } else if growth > ALLOWANCE[0] && (callee.inline != Inline::Always || size > LARGEST_FORCED_CALLER) {
                    continue;
                }
                size += growth;
                sites.insert(inst, callee);
            }
        }
        if !sites.is_empty() {
            splice::splice(caller, &sites, knowledge);
        }
        !sites.is_empty()
    }
}

impl Report {
    fn new(id: FuncId, function: &Function) -> Self {
        let callees: Vec<_> = callees(function).collect();
        let shape = Shape { size: body::size(function), calls_itself: callees.contains(&id) };
        Self { id, shape, callees, forgotten: FxHashMap::default(), spent: 0 }
    }
}

/// Inlines a tiny recursive function into itself once, which halves its calls. Tells whether it did.
pub(crate) fn unroll_recursion(id: FuncId, function: &mut Function, knowledge: &Knowledge) -> bool {
    let calls: Vec<_> = function.body().filter(|(_, data)| data.op == Op::Apply(id)).map(|(inst, _)| inst).collect();
    if calls.is_empty() || function.inline == Inline::Never || calls.len() * body::size(function) > LARGEST_UNROLLING {
        return false;
    }
    // Two rounds in one body could no longer hand a dying cell on to the next allocation.
    if body::contains(function, |op| matches!(op, Op::AllocRef(..))) {
        return false;
    }
    let original = function.clone();
    splice::splice(function, &calls.into_iter().map(|call| (call, &original)).collect(), knowledge);
    true
}

/// The functions that `function` applies, once for each call.
pub(crate) fn callees(function: &Function) -> impl Iterator<Item = FuncId> {
    function.body().filter_map(|(_, data)| if let Op::Apply(callee) = data.op { Some(callee) } else { None })
}

/// How much code a call is worth. An argument that the callee's body could make good use of adds to that.
fn allowance(module: &Module, caller: &Function, call: &InstData, heat: Heat) -> usize {
    let is_temporary = |class: ClassId| matches!(module.classes[class].kind, ClassKind::Closure | ClassKind::Box);
    let is_promising = |&arg: &Value| {
        let is_variable = || caller.def_inst(caller.base(arg)).is_some_and(|data| data.op == Op::AllocStack);
        caller.exact_class(arg).is_some_and(is_temporary) || is_variable()
    };
    ALLOWANCE[heat as usize] * if heat > 0 && call.args.iter().any(is_promising) { 2 } else { 1 }
}
