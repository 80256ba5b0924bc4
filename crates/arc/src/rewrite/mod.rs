//! How a pass changes a function: it makes claims, the checker proves them, and only then are they acted on.
//!
//! A pass sees the facts only through a [`Rewriter`], and the [`Session`] that lends those drops whatever a proven claim
//! has made untrue. So no pass can read a stale fact.

mod edits;
mod handover;
mod lowered;
mod session;

use arclight_ir::*;
use edits::Edits;
pub(crate) use handover::split_ranges;
use rustc_hash::FxHashSet;
pub(crate) use session::Session;

use crate::evidence::{Claim, Loan, Teardown};
use crate::facts::Facts;
use crate::{Notes, check};

/// One function, on loan to a pass.
pub(crate) struct Rewriter<'a> {
    /// The rest of the module. Its functions have no bodies meanwhile.
    pub module: &'a Module,
    pub facts: &'a Facts,
    pub id: FuncId,
    pub function: &'a mut Function,
    pub notes: &'a mut Notes,
    pass: &'static str,
    change: Change,
    /// The markers that proven claims have removed.
    waived: Vec<Inst>,
}

/// How much a pass has changed. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// Where values begin and end. The facts still hold, but what can be borrowed must be found again.
    Lifetimes,
    /// What the function does to memory.
    Effects,
}

impl Rewriter<'_> {
    /// Proves `claims`, and makes the changes that they allow.
    pub fn commit(&mut self, claims: &[Claim]) {
        if claims.is_empty() {
            return;
        }
        self.require(check::claims(self.module, self.function, self.facts, claims));
        let makes_hole = |claim: &Claim| matches!(claim, Claim::Hole { .. } | Claim::HoleInUnique { .. });
        self.change = self.change.max(if claims.iter().any(makes_hole) { Change::Effects } else { Change::Lifetimes });

        let mut edits = Edits::default();
        claims.iter().for_each(|&claim| edits.add(self.function, claim));
        edits.make(self.function, &mut self.waived);
    }

    /// Notes that the pass has changed the function by [`split_ranges`] alone, which needs no proof.
    pub fn note_splits(&mut self) {
        self.change = self.change.max(Change::Lifetimes);
    }

    /// Proves `loans`, given the values that are anchored for the whole call, and drops their retains.
    pub fn commit_loans(&mut self, loans: &[Loan], lasting: &FxHashSet<Value>) {
        if !loans.is_empty() {
            self.require(check::loans(self.module, self.function, self.facts, loans, lasting));
            lowered::make_loans(self.function, loans);
        }
    }

    /// Proves `teardowns`, and spells them out.
    pub fn commit_teardowns(&mut self, teardowns: Vec<Teardown>) {
        if !teardowns.is_empty() {
            self.require(check::teardowns(self.module, self.function, self.facts, &teardowns));
            lowered::make_teardowns(self.module, self.function, teardowns);
        }
    }

    fn require(&self, proof: check::Proof) {
        check::require(self.module, self.function, self.pass, proof);
    }
}

/// The instructions that store nil in the empty slot at `address`.
pub(crate) fn fill_with_nil(function: &mut Function, address: Value, ty: Type, span: Span) -> [Inst; 2] {
    let nil = function.make_inst(Op::Const(0), &[], &[ty.or_nil()], span);
    [nil, function.make_inst(Op::Init, &[function.result(nil), address], &[], span)]
}
