//! The changes that proven claims allow. Nothing is decided here.

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::handover::{Handovers, rename_after_handovers};
use crate::evidence::Claim;

#[derive(Default)]
pub(super) struct Edits {
    removed: FxHashSet<Inst>,
    /// The calls whose following markers go, and how many.
    calls: FxHashMap<Inst, usize>,
    replacements: FxHashMap<Value, Value>,
    handovers: Handovers,
}

impl Edits {
    pub fn add(&mut self, function: &mut Function, claim: Claim) {
        match claim {
            Claim::Hole { take, value } if value == function.result(take) => {}
            Claim::Handover { inst, value } | Claim::Hole { take: inst, value } => {
                self.handovers.extend([(inst, value)])
            }
            Claim::HoleInUnique { take, test, value } => {
                self.handovers.extend([(take, value), (test, function.insts[test].args[0])])
            }
            Claim::Redundant { inst, value } => {
                self.replacements.insert(function.result(inst), value);
                self.removed.insert(inst);
            }
            Claim::OverwritesNil { overwrite } if function.insts[overwrite].op == Op::Assign => {
                function.insts[overwrite].op = Op::Init
            }
            Claim::OverwritesNil { overwrite: inst } | Claim::NeedlessMarker { marker: inst } => {
                self.removed.extend([inst])
            }
            Claim::EndsInCallee { call, markers } => self.calls.extend([(call, markers)]),
        }
    }

    /// Adds to `waived` the markers that no longer stand for a death.
    pub fn make(self, function: &mut Function, waived: &mut Vec<Inst>) {
        function.replace_values(&self.replacements);
        let mut ended_in_callee = 0;
        function.retain_insts(|function, inst| {
            // A replacement may have made this the marker of a guaranteed parameter, which has no count to give up.
            let is_idle = function.marked_by(inst).is_some_and(|value| function.ownership(value) != Ownership::Owned);
            let goes = is_idle || ended_in_callee > 0 || self.removed.contains(&inst);
            ended_in_callee = self.calls.get(&inst).copied().unwrap_or(ended_in_callee.max(1) - 1);
            waived.extend(goes.then_some(inst));
            !goes
        });
        rename_after_handovers(function, &self.handovers);
    }
}
