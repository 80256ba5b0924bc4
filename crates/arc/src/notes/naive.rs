//! The retains and releases of naive counting, each tied to the written instruction that needs it.
//!
//! ```text
//! %next = load %slot            retain #1: done by the load
//! store [assign] %next, %head   release #2: done by the store, whose first operand has the count of #1
//! ```
//!
//! If the load is borrowed and the store retains instead, that retain is still #1.

use std::collections::BTreeMap;

use arclight_ir::*;
use cranelift_entity::{EntityRef, SecondaryMap};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Notes;
use super::source::Shape;
use crate::facts::{Location, Root};
use crate::insert::{insert_counting, lower_counting, retain_passed_parameters};

/// For a retain of a parameter that no pass claims, such as the one that only naive counting puts around a call.
const HELD_BY_CALLER: Elision = Elision::anchored("insert", "it is a parameter, so the caller holds it throughout");

/// The operations in all of the user's functions.
#[derive(Default)]
pub(crate) struct NaiveCounting {
    pub(super) operations: BTreeMap<OperationId, Operation>,
    causes: FxHashMap<OperationId, String>,
    needs: SecondaryMap<WrittenId, Needs>,
    /// Lowering drops some operations, so this may exceed the number that are listed.
    numbered: usize,
}

/// The operations that concern one written instruction.
#[derive(Clone, Default)]
struct Needs {
    shape: Shape,
    /// The retain of a read, or the release at a marker or an assignment.
    own: Option<OperationId>,
    /// For each operand, the retain that gave it its count.
    operands: Vec<Option<OperationId>>,
    /// All that was inserted for this instruction, and would go with it.
    inserted: Vec<OperationId>,
    /// The releases of its results.
    releases: Vec<OperationId>,
}

impl NaiveCounting {
    /// Counts a copy of each of the user's functions, by the very steps of [`count_naively`](crate::count_naively).
    pub(super) fn of(module: &Module, notes: &Notes) -> Self {
        let (mut naive, mut notes) = (Self::default(), notes.fork());
        for original in module.functions.values().filter(|function| function.span.is_user()) {
            let mut function = original.clone();
            retain_passed_parameters(&mut function);
            insert_counting(module, &mut function, &mut notes);
            let undone = naive.link(module, &mut function);
            lower_counting(module, &mut function, &mut notes);
            naive.list(&function, &undone);
        }
        naive
    }

    /// Numbers the operations of a counted function, and ties them to their instructions. Gives the retain that each
    /// release undoes.
    fn link(&mut self, module: &Module, function: &mut Function) -> FxHashMap<OperationId, OperationId> {
        for inst in function.body().map(|(inst, _)| inst).collect_vec() {
            if let Some(remark) = function.remarks.get_mut(&inst) {
                remark.operation = Some(OperationId::new(self.numbered));
                self.numbered += 1;
            }
        }
        let (function, mut undone) = (&*function, FxHashMap::default());
        let operation = |inst| function.remarks.get(&inst)?.operation;
        let retain_of = |value: Value| match function.values[value].def {
            Def::Result(inst) => operation(inst),
            Def::Param(_) => None,
        };
        let constants = constants(module, function);
        for (inst, data) in function.body() {
            if let (Op::DestroyValue, Some(release)) = (data.op, operation(inst)) {
                let held = constants.get(&data.args[0]).copied().unwrap_or(data.args[0]);
                undone.extend(retain_of(held).map(|retain| (release, retain)));
                if let Some(&InstData { origin: Origin::Written(maker), .. }) = function.def_inst(held) {
                    self.needs[maker].releases.push(release);
                }
            }
            let Origin::Written(written) = data.origin else { continue };
            let needs = &mut self.needs[written];
            needs.inserted.extend(operation(inst));
            if data.op != Op::CopyValue {
                needs.own = needs.own.or(operation(inst));
            }
            if !matches!(data.op, Op::CopyValue | Op::DestroyValue) {
                (needs.shape, needs.operands) = (Shape::of(data), data.operands().map(retain_of).collect());
            }
        }
        undone
    }

    fn list(&mut self, lowered: &Function, undone: &FxHashMap<OperationId, OperationId>) {
        for (inst, data) in lowered.body() {
            let Some(Remark { operation: Some(id), subject, cause, .. }) = lowered.remarks.get(&inst) else { continue };
            let is_of_parameter = data.op == Op::Retain && lowered.params().contains(&data.args[0]);
            let operation = Operation {
                function: lowered.name.clone(),
                inst,
                span: data.span,
                mnemonic: lowered.mnemonic(inst),
                subject: subject.clone(),
                undoes: undone.get(id).copied(),
                kept_in: Vec::new(),
                elision: is_of_parameter.then_some(HELD_BY_CALLER),
            };
            self.operations.insert(*id, operation);
            self.causes.insert(*id, cause.clone());
        }
    }

    /// The retain of a read, or the release at a marker or an assignment.
    pub fn done_by(&self, data: &InstData) -> Option<OperationId> {
        self.listed(self.needs_of(data)?.own?)
    }

    /// The retain that gives the `index`th operand its count.
    pub fn retain_for(&self, data: &InstData, index: usize) -> Option<OperationId> {
        let needs = self.needs_of(data).filter(|needs| needs.shape.has_operand(data, index))?;
        self.listed(needs.operands[index]?)
    }

    /// The retain of the value that an instruction stores, even if it has since become a load of that slot.
    pub fn retain_of_stored(&self, data: &InstData) -> Option<OperationId> {
        self.listed((*self.needs_of(data)?.operands.first()?)?)
    }

    /// A release of what an instruction made, or of what the call did that it was inlined for.
    pub fn release_of_result(&self, data: &InstData) -> Option<OperationId> {
        let (Origin::Written(written) | Origin::Inside(written)) = data.origin else { return None };
        self.needs[written].releases.iter().rev().find_map(|&release| self.listed(release))
    }

    pub fn is_release(&self, operation: OperationId) -> bool {
        self.operations[&operation].mnemonic.ends_with("release")
    }

    /// What an operation counts, and why it was inserted.
    pub fn words(&self, operation: OperationId) -> (&str, &str) {
        (&self.operations[&operation].subject, &self.causes[&operation])
    }

    pub(super) fn made_for(&self, written: WrittenId) -> impl Iterator<Item = OperationId> {
        self.needs[written].inserted.iter().copied()
    }

    fn needs_of(&self, data: &InstData) -> Option<&Needs> {
        if let Origin::Written(written) = data.origin { Some(&self.needs[written]) } else { None }
    }

    fn listed(&self, operation: OperationId) -> Option<OperationId> {
        self.operations.contains_key(&operation).then_some(operation)
    }
}

/// For each value that is taken out of a variable with only one store, as a `let` is at its end: the value stored.
fn constants(module: &Module, function: &Function) -> FxHashMap<Value, Value> {
    let variable =
        |address| Some(Location::of(module, function, address)).filter(|it| matches!(it.root, Root::Stack(_)));
    let calls = function.body().filter(|(_, data)| data.op.is_call());
    let passed = calls.flat_map(|(_, data)| &data.args).map(|&arg| function.base(arg)).counts();
    let stores = function.body().filter(|(_, data)| matches!(data.op, Op::Init | Op::Assign));
    let stores = stores.filter_map(|(_, data)| Some((variable(data.args[1])?, data.args[0]))).into_group_map();
    let takes = function.body().filter(|(_, data)| data.op == Op::Take);
    let takes = takes.filter(|(_, data)| !passed.contains_key(&function.base(data.args[0])));
    let stored = |(_, data): (_, &InstData)| {
        Some((data.results[0], *stores.get(&variable(data.args[0])?)?.iter().exactly_one().ok()?))
    };
    takes.filter_map(stored).collect()
}
