//! Foresees where insertion will release counts, if a given set of values is borrowed.

use arclight_ir::*;
use cranelift_entity::EntitySet;

use super::ends::Ends;
use super::problem::{Event, Problem};
use super::solve::Borrows;
use crate::facts::relocated_by;

pub(super) struct Releases<'a> {
    problem: &'a Problem<'a>,
    borrows: &'a Borrows,
    /// The owners, which last as long as what borrows from them, and where that is.
    extended: Option<(EntitySet<Value>, Ends)>,
}

impl<'a> Releases<'a> {
    pub fn new(problem: &'a Problem<'a>, borrows: &'a Borrows) -> Self {
        let Problem { function, cfg, .. } = problem;
        let mut owners = EntitySet::new();
        // An owner that is kept for a borrower runs no deinit, so only an anchor on a class cares when it is released.
        if borrows.anchors().any(|(_, anchor)| !anchor.classes.is_empty()) {
            owners.extend(borrows.anchors().flat_map(|(_, anchor)| anchor.owners.iter().copied()));
        }
        let uses = |inst| {
            let with_owners =
                function.references_used_by(inst).flat_map(|value| borrows.owners_of(value).chain([value]));
            with_owners.filter(|&value| owners.contains(value)).collect()
        };
        let ends = (!owners.is_empty()).then(|| Ends::new(function, cfg, |value| owners.contains(value), uses));
        Self { problem, borrows, extended: ends.map(|ends| (owners, ends)) }
    }

    /// The values that are released right after an instruction, and those whose counts it gives to a callee that may
    /// release them. A count that goes into a slot lives on, and so do the contents of an array that grows.
    pub fn at(&self, Event { inst, consumed, .. }: &Event) -> (Values, Values) {
        let Problem { module, function, .. } = self.problem;
        let data = &function.insts[*inst];
        let (mut released, mut given_away) = (Values::new(), Values::new());
        for value in self.counts_among(|ends| ends.after(*inst)) {
            if !(consumed.contains(&value) && self.is_moved(data, value)) {
                released.push(value);
            } else if data.op.is_call() && relocated_by(module, data) != Some(value) {
                given_away.push(value);
            }
        }
        (released, given_away)
    }

    /// The values that are released on the `index`th edge of `block`. Releasing nil does nothing.
    pub fn on_edge(&self, block: Block, index: usize, handed_on: &[Value]) -> Values {
        let function = self.problem.function;
        let (edge, nil) = (&function.edges(block)[index], function.nil_on_edge(block, index));
        let is_released =
            |&value: &Value| self.borrows.has_keeper(value) || !(handed_on.contains(&value) || nil == Some(value));
        self.counts_among(|ends| ends.on_edge(function, block, edge)).filter(is_released).collect()
    }

    /// The parameters that are released as soon as `block` is entered.
    pub fn on_entry(&self, block: Block) -> Values {
        self.counts_among(|ends| ends.on_entry(block)).collect()
    }

    /// Those of the values that end at some place whose end releases anything: their own count, or their keeper's.
    fn counts_among<'s, I: Iterator<Item = Value>>(
        &'s self,
        ending: impl Fn(&'s Ends) -> I,
    ) -> impl Iterator<Item = Value> {
        let is_extended = |value| self.extended.as_ref().is_some_and(|(owners, _)| owners.contains(value));
        let on_time = ending(&self.problem.ends).filter(move |&value| !is_extended(value));
        let late = self.extended.as_ref().map(|(_, ends)| ending(ends));
        let has_count =
            |&value: &Value| self.borrows.is_owned(self.problem.function, value) || self.borrows.has_keeper(value);
        on_time.chain(late.into_iter().flatten()).filter(has_count)
    }

    /// Whether the last use of `value` takes its own count. If the instruction also borrows it, it takes a copy.
    fn is_moved(&self, data: &InstData, value: Value) -> bool {
        let Problem { module, function, .. } = self.problem;
        let mut borrowed = module.borrowed_operands(function, data).map(|operand| function.base(operand));
        self.borrows.is_owned(function, value)
            && !borrowed.any(|base| base == value || self.borrows.owners_of(base).any(|owner| owner == value))
    }
}
