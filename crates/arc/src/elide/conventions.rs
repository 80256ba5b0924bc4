//! Passes an argument with its count when the callee would retain it and the caller would release it.
//!
//! ```text
//! func @push(%item: @guaranteed $Item) {      func @push(%item: @owned $Item) {
//!   store [init] %item, %slot            =>     store [init] %item, %slot
//!   return                                      end_lifetime %item
//!                                               return
//!   apply @push(%new)                           apply @push(%new)
//!   end_lifetime %new
//! ```
//!
//! Any choice is sound, so the choice goes by expected cost. A **silent** argument may die in the callee. Any other
//! lasts to the callee's end, and a caller that needs it for longer keeps a count of its own.

use arclight_ir::analysis::{Cfg, Frequencies, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::borrow::Plan;
use super::dismantle::cell_of;
use crate::Notes;
use crate::facts::Facts;
use crate::notes::{callee_name, describe};

/// A function's parameter, by index.
pub(crate) type Parameter = (FuncId, usize);

/// Makes owned each parameter for which that is expected to save retains, and gives those.
pub(crate) fn own_consumed_parameters(
    module: &mut Module,
    facts: &Facts,
    plan: &Plan,
    notes: &mut Notes,
) -> FxHashSet<Parameter> {
    let mut ledgers = Ledgers::default();
    for id in module.functions.keys() {
        Survey { module, facts, plan, id, function: &module.functions[id], ledgers: &mut ledgers }.run();
    }
    let owned = choose(&ledgers);
    for &(id, index) in owned.iter().sorted().rev() {
        make_owned(&mut module.functions[id], index, facts);
    }
    if !owned.is_empty() {
        module.edit_all(|module, function| hand_markers_to_callees(module, function, facts, &owned, notes));
    }
    owned
}

/// The evidence about one parameter. Weights are expected executions.
#[derive(Default)]
struct Ledger {
    /// Per call, how often the callee's last use needs a count...
    consumed: f32,
    /// ...and how often it passes the value on to a parameter that might.
    passed_on: Vec<(Parameter, f32)>,
    /// Per call, how often a part of the value is consumed after the value's own last use. If the value is owned and
    /// unique, `dismantle` takes the part out of it.
    parts_consumed: f32,
    calls: Vec<Call>,
}

struct Call {
    supply: Supply,
    /// The parameters whose arguments end first. Unless they are owned too, this one's cannot end in the callee.
    behind: Vec<Parameter>,
    weight: f32,
    /// Whether it is made by a recursive function.
    is_recursive: bool,
}

/// How many calls a recursion is taken to make for each one from outside.
const RECURSION_DEPTH: f32 = 8.0;

impl Ledger {
    /// The share of the calls that would have to retain.
    fn retaining_share(&self, must_retain: impl Fn(&Call) -> bool) -> f32 {
        let (mut share, mut total) = (0.0, 0.0);
        for (is_recursive, importance) in [(false, 1.0), (true, RECURSION_DEPTH)] {
            let calls = || self.calls.iter().filter(|call| call.is_recursive == is_recursive);
            let all: f32 = calls().map(|call| call.weight).sum();
            if all > 0.0 {
                share +=
                    importance * calls().filter(|call| must_retain(call)).map(|call| call.weight).sum::<f32>() / all;
                total += importance;
            }
        }
        if total > 0.0 { share / total } else { 1.0 }
    }

    /// The callers' own parameters that are passed to this one.
    fn suppliers(&self) -> impl Iterator<Item = Parameter> {
        self.calls.iter().filter_map(|call| if let Supply::Passed(outer) = call.supply { Some(outer) } else { None })
    }
}

type Ledgers = FxHashMap<Parameter, Ledger>;

/// What it costs a caller to give a count.
#[derive(Clone, Copy)]
enum Supply {
    /// Nothing: it was about to release one.
    Spare,
    /// Nothing if this parameter of its own is owned too.
    Passed(Parameter),
    Retain,
}

/// Starts from all parameters that may be consumed, and drops those that do not pay, until the rest all do.
fn choose(ledgers: &Ledgers) -> FxHashSet<Parameter> {
    let mut owned: FxHashSet<_> =
        ledgers.iter().filter(|entry| entry.1.consumed + entry.1.parts_consumed > 0.0).map(|entry| *entry.0).collect();
    let mut pending = owned.iter().copied().collect_vec();
    while let Some(parameter) = pending.pop() {
        pending.extend(ledgers[&parameter].suppliers().filter(|&outer| owned.insert(outer)));
    }

    let mut pending = owned.iter().copied().sorted().collect_vec();
    while let Some(parameter) = pending.pop() {
        let ledger = &ledgers[&parameter];
        let passed_on = ledger.passed_on.iter().filter(|(inner, _)| owned.contains(inner)).map(|(_, weight)| weight);
        let cost = ledger.retaining_share(|call| match call.supply {
            _ if !call.behind.iter().all(|sibling| owned.contains(sibling)) => true,
            Supply::Spare => false,
            Supply::Passed(outer) => !owned.contains(&outer),
            Supply::Retain => true,
        });
        // A caller that must retain makes the value shared, and the parts of a shared value cost more when it is owned.
        let parts = if cost == 0.0 { ledger.parts_consumed } else { 0.0 };
        let saving = (ledger.consumed + passed_on.sum::<f32>() + parts).min(1.0);
        if saving <= cost && owned.remove(&parameter) {
            let earlier = (0..parameter.1).map(|index| (parameter.0, index)).filter(|sibling| owned.contains(sibling));
            pending.extend(ledger.suppliers().chain(ledger.passed_on.iter().map(|passed| passed.0)).chain(earlier));
        }
    }
    owned
}

/// Enters one function's parameters and calls in the ledgers.
struct Survey<'a> {
    module: &'a Module,
    facts: &'a Facts,
    plan: &'a Plan,
    id: FuncId,
    function: &'a Function,
    ledgers: &'a mut Ledgers,
}

impl Survey<'_> {
    fn run(&mut self) {
        let function = self.function;
        let cfg = Cfg::new(function);
        let (liveness, frequencies) = (Liveness::new(function, &cfg), Frequencies::new(function, &cfg));
        for &block in &cfg.order {
            let (weight, mut live) = (frequencies.of(block), liveness.live_out(function, block));
            for edge in function.edges(block) {
                let is_moved = |&(&arg, &param): &(&Value, &Value)| {
                    self.plan.borrows[self.id].is_owned(function, param) && !liveness.is_live_in(arg, edge.target)
                };
                let moved = edge.args.iter().zip(&function.blocks[edge.target].params).filter(is_moved).collect_vec();
                moved
                    .into_iter()
                    .for_each(|(&arg, _)| self.note_consumed(arg, &live, weight / function.edges(block).len() as f32));
            }
            let insts = &function.blocks[block].insts;
            for (position, &inst) in insts.iter().enumerate().rev() {
                self.note_operands(&function.insts[inst], &insts[position + 1..], &live, weight);
                live.extend(function.references_used_by(inst));
            }
        }
    }

    fn note_operands(&mut self, data: &InstData, following: &[Inst], live: &FxHashSet<Value>, weight: f32) {
        for (index, &arg) in data.args.iter().enumerate() {
            let is_last_use = !live.contains(&arg);
            match data.op {
                Op::Apply(callee) if self.may_change((callee, index)) => {
                    let is_done = is_last_use && self.facts.is_silent(self.function, arg);
                    let behind = is_done.then(Vec::new).or_else(|| self.ends_with_call(callee, data, index, following));
                    self.note_call((callee, index), self.whole_of(arg, live), behind, weight);
                }
                Op::Return if self.plan.lends_result(self.id, index) => {}
                op if is_last_use && self.module.consumes(self.function, op, index) => {
                    self.note_consumed(arg, live, weight)
                }
                _ => {}
            }
        }
    }

    fn note_consumed(&mut self, value: Value, live: &FxHashSet<Value>, weight: f32) {
        let whole = self.whole_of(value, live);
        if let Some(parameter) = self.as_parameter(whole) {
            let ledger = self.ledgers.entry(parameter).or_default();
            *(if whole == value { &mut ledger.consumed } else { &mut ledger.parts_consumed }) += weight;
        }
    }

    /// The outermost cell that `value` could be taken out of, since that is not `live` any more; or else `value`.
    fn whole_of(&self, value: Value, live: &FxHashSet<Value>) -> Value {
        let outer =
            |&part: &Value| cell_of(self.module, self.function, self.facts, part).filter(|cell| !live.contains(cell));
        std::iter::successors(Some(value), outer).last().unwrap_or(value)
    }

    fn note_call(&mut self, parameter: Parameter, arg: Value, behind: Option<Vec<Parameter>>, weight: f32) {
        let (borrows, ends_here) = (&self.plan.borrows[self.id], behind.is_some());
        let supply = match self.as_parameter(arg) {
            _ if !self.function.is_counted(arg) => Supply::Spare,
            Some(outer) if ends_here => {
                self.ledgers.entry(outer).or_default().passed_on.push((parameter, weight));
                Supply::Passed(outer)
            }
            _ if ends_here && (borrows.is_owned(self.function, arg) || borrows.has_keeper(arg)) => Supply::Spare,
            _ => Supply::Retain,
        };
        let is_recursive = self.facts.calls.is_recursive(self.id);
        let call = Call { supply, behind: behind.unwrap_or_default(), weight, is_recursive };
        self.ledgers.entry(parameter).or_default().calls.push(call);
    }

    /// If the lifetime of the `index`th argument ends right after the call, the later parameters whose arguments end first.
    fn ends_with_call(
        &self,
        callee: FuncId,
        call: &InstData,
        index: usize,
        following: &[Inst],
    ) -> Option<Vec<Parameter>> {
        let (arg, mut behind) = (call.args[index], Vec::new());
        for &inst in following {
            let (next, marked) = (&self.function.insts[inst], self.function.marked_by(inst));
            let ends_with_frame =
                next.op == Op::Return && self.as_parameter(arg).is_some() && !next.args.contains(&arg);
            if marked == Some(arg) || ends_with_frame {
                return Some(behind);
            }
            behind.push((callee, (index..call.args.len()).find(|&later| marked == Some(call.args[later]))?));
        }
        None
    }

    fn as_parameter(&self, value: Value) -> Option<Parameter> {
        let index = self.function.params().iter().position(|&param| param == value)?;
        Some((self.id, index)).filter(|&parameter| self.may_change(parameter))
    }

    fn may_change(&self, (id, index): Parameter) -> bool {
        let function = &self.module.functions[id];
        let param = function.params()[index];
        // A deinit must not move into a callee that counts on having its `inout` memory to itself.
        let takes_address = || function.signature.params.iter().any(|param| param.ty.pointee().is_some());
        function.ownership(param) == Ownership::Guaranteed
            && !self.facts.calls.is_pinned(id)
            && !self.plan.lends_from_parameter(id, index)
            && (self.facts.is_silent(function, param) || !takes_address())
    }
}

/// Called for the last parameter first, which is the order in which arguments are released.
fn make_owned(function: &mut Function, index: usize, facts: &Facts) {
    let param = function.params()[index];
    function.signature.params[index].ownership = Ownership::Owned;
    function.values[param].ownership = Ownership::Owned;
    if facts.is_silent(function, param) {
        return;
    }
    // `present(Frame())` must keep its frame to the end, even if it stores it and clears the store.
    for block in function.order.clone() {
        let exit = function.terminator(block);
        match function.insts[exit].op {
            Op::Trap(..) => function.insts[exit].args.push(param),
            Op::Return => {
                let marker = function.make_inst(Op::EndLifetime, &[param], &[], function.insts[exit].span);
                let insts = &mut function.blocks[block].insts;
                insts.insert(insts.len() - 1, marker);
            }
            _ => {}
        }
    }
}

/// Removes the markers right after each call that the callee now has itself, as long as their order is the same.
fn hand_markers_to_callees(
    module: &Module,
    function: &mut Function,
    facts: &Facts,
    owned: &FxHashSet<Parameter>,
    notes: &mut Notes,
) {
    for block in function.order.clone() {
        let mut in_callee: Vec<(Value, Inst)> = Vec::new();
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| {
            let data = &function.insts[inst];
            let is_next = |&mut (arg, _): &mut (Value, Inst)| data.op == Op::EndLifetime && data.args[0] == arg;
            if let Some((arg, call)) = in_callee.pop_if(is_next) {
                let call = &function.insts[call];
                let reason = || {
                    format!(
                        "`{}` takes over the count of `{}`",
                        callee_name(module, call.op),
                        describe(module, function, arg)
                    )
                };
                notes.elided(call.span, "own-parameters", Argument::Anchored, reason);
                return false;
            }
            in_callee.clear();
            if let Op::Apply(callee) = data.op {
                let callee_marks = |index: usize| {
                    let class = module.functions[callee].signature.params[index].ty.strong_class();
                    owned.contains(&(callee, index)) && class.is_some_and(|class| !facts.classes.is_silent(class))
                };
                // If the call also borrows the argument, the callee's release is not the last.
                let is_passed_once = |arg| function.references_used_by(inst).filter(|&used| used == arg).count() == 1;
                let handed =
                    data.args.iter().enumerate().filter(|&(index, &arg)| callee_marks(index) && is_passed_once(arg));
                in_callee.extend(handed.map(|(_, &arg)| (arg, inst)));
            }
            true
        });
        function.blocks[block].insts = insts;
    }
}
