//! Finds where each parameter is consumed, and what each caller has to give.

use arclight_ir::analysis::{Cfg, Frequencies, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ledger::{Call, Ledgers, Supply};
use super::{Parameter, takes_address};
use crate::elide::borrow::Plan;
use crate::elide::split::cell_of;
use crate::facts::Facts;

/// A ledger for each parameter that is consumed or passed anything.
pub(super) fn survey(module: &Module, facts: &Facts, plan: &Plan) -> Ledgers {
    let findings = module.map_functions(|id, function| {
        let mut ledgers = Ledgers::default();
        Survey { module, facts, plan, id, function, ledgers: &mut ledgers }.run();
        ledgers
    });
    let mut ledgers = Ledgers::default();
    for (parameter, found) in findings.into_iter().flatten() {
        ledgers.entry(parameter).or_default().absorb(found);
    }
    ledgers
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
                    let is_done = is_last_use && !self.facts.is_observable(self.function, arg);
                    let behind = is_done.then(Vec::new).or_else(|| self.ends_with_call(callee, data, index, following));
                    self.note_call((callee, index), self.whole_of(arg, live), behind, weight);
                }
                Op::Return if self.plan.returns_borrowed(self.id, index) => {}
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
        let could_end_in_callee = !self.facts.is_observable(function, param) || !takes_address(function);
        let is_free = !self.facts.calls.is_pinned(id) && !self.plan.returns_borrowed_from(id, index);
        function.ownership(param) == Ownership::Guaranteed && is_free && could_end_in_callee
    }
}
