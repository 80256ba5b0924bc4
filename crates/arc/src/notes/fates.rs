//! Decides, once the passes are done, what became of each naive operation.

use std::collections::BTreeMap;

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A pass's word that one copy of an operation is gone. Another copy may be kept, and so may this one, if a later pass
/// needs the count after all.
pub(super) struct Finding {
    operation: OperationId,
    /// The function that held the copy, unless the pass looked at all of them.
    function: Option<Name>,
    elision: Elision,
}

impl Finding {
    pub fn new(operation: OperationId, function: Option<&Function>, elision: Elision) -> Self {
        Self { operation, function: function.map(|function| function.name.clone()), elision }
    }
}

/// For an operation whose instruction is still there, and that no pass has claimed.
const UNCLAIMED: Elision = Elision::needless("insert", "the optimized code needs no count here");

pub(super) fn settle(
    module: &Module,
    mut operations: BTreeMap<OperationId, Operation>,
    findings: &[Finding],
) -> BTreeMap<OperationId, Operation> {
    for function in module.functions.values() {
        let kept = function.body().filter_map(|(inst, _)| function.remarks.get(&inst)?.operation);
        for id in kept.unique() {
            operations.entry(id).and_modify(|operation| operation.kept_in.push(function.name.clone()));
        }
    }
    let remaining: FxHashSet<_> = module.functions.values().map(|function| &function.name).collect();
    let findings = findings.iter().into_group_map_by(|finding| finding.operation);
    for (id, operation) in &mut operations {
        let is_kept = match remaining.contains(&operation.function) {
            true => operation.kept_in.contains(&operation.function),
            false => !operation.kept_in.is_empty(),
        };
        // The operation's own function speaks first, and a pass with an argument before one that deleted the code.
        let rank = |finding: &&&Finding| {
            (finding.function.as_ref() != Some(&operation.function), finding.elision.argument.is_none())
        };
        let best = findings.get(id).and_then(|findings| findings.iter().min_by_key(rank));
        operation.elision = (!is_kept).then(|| best.map(|it| it.elision).or(operation.elision).unwrap_or(UNCLAIMED));
    }

    // A release that goes with its retain goes for the same reason.
    let of_retain = |release: &Operation| release.elision.and(operations.get(&release.undoes?)?.elision);
    let shared = operations.iter().filter_map(|(&id, release)| Some((id, of_retain(release)?))).collect_vec();
    for (id, elision) in shared {
        operations.entry(id).and_modify(|release| release.elision = Some(elision));
    }
    operations
}

/// What to say of the counting for an instruction that `pass` has deleted.
pub(super) fn deleted_by(pass: &'static str) -> Elision {
    let reason = match pass {
        "prune" => "the program never runs this code",
        "inline" => "the call is inlined",
        "tail-calls" => "the call has become a jump",
        "forward-loads" => "its value is at hand from an earlier read or write",
        "constant-globals" => "the global is a constant",
        "scalarize" => "the object is never made: its fields have become variables",
        "simplify" => "once the code is simplified, there is nothing to count here",
        _ => "the code that needed it is gone",
    };
    Elision::needless(pass, reason)
}
