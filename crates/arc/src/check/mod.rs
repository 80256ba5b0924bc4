//! The static checker. It proves, in every optimised compile, that elision has not changed what the program does:
//!
//! | it proves | from | in |
//! | --- | --- | --- |
//! | a value that takes over from another is the same object | each [`Claim`] | [`identity`] |
//! | nothing reads an emptied slot, and its object dies when it did | each [`Claim`] | [`holes`] |
//! | no observable death has moved with a marker, and no marker has gone unclaimed | each [`Claim`] | [`markers`] |
//! | the counting is balanced, and every borrowed value is anchored wherever it is needed | the counted form and its [`Anchors`] | [`anchors`] |
//! | no retain that `lend` or `reuse` drops or delays was needed | each [`Loan`](crate::evidence::Loan) and [`Teardown`](crate::evidence::Teardown) | [`lowered`] |
//!
//! It shares no search with the passes. They use dataflow analyses to find what might be done; it follows each path from
//! a claim, one instruction at a time. They predict where releases will go; it looks at where they went.
//!
//! It does trust the [facts](crate::facts), and the mechanical steps: renaming, lowering and SSA construction. An audited
//! run checks those too.

mod anchors;
mod holes;
mod identity;
mod lowered;
mod markers;
mod paths;
#[cfg(test)]
mod tests;

pub(crate) use anchors::counting;
use arclight_ir::text::FunctionText;
use arclight_ir::*;
pub(crate) use lowered::{loans, teardowns};
pub(crate) use markers::{markers_remain, observable_markers, owned_parameter};
use paths::Paths;

#[cfg(doc)]
use crate::evidence::Anchors;
use crate::evidence::Claim;
use crate::facts::Facts;

/// Why something could not be proven, and the instruction that stands in the way.
#[derive(Clone, Debug)]
pub(crate) struct Objection {
    inst: Option<Inst>,
    reason: String,
}

pub(crate) type Proof<T = ()> = Result<T, Objection>;

fn object<T>(inst: Inst, reason: &str) -> Proof<T> {
    Err(Objection { inst: Some(inst), reason: reason.into() })
}

fn ensure(holds: bool, inst: Inst, reason: &str) -> Proof {
    if holds { Ok(()) } else { object(inst, reason) }
}

/// Stops the compile unless `proof` holds. Input is verified long before this, so the fault is in the pass.
pub(crate) fn require<T>(module: &Module, function: &Function, pass: &str, proof: Proof<T>) -> T {
    proof.unwrap_or_else(|Objection { inst, reason }| {
        let text = FunctionText::new(module, function);
        let place = inst.map(|inst| format!(", at `{}`", text.inst(inst))).unwrap_or_default();
        panic!("the ARC checker refuses what `{pass}` did to `{}`: {reason}{place}\n{text}", function.name)
    })
}

/// Proves each of `claims`, of a function in the uncounted form.
pub(crate) fn claims(module: &Module, function: &Function, facts: &Facts, claims: &[Claim]) -> Proof {
    let paths = Paths::new(module, function, facts);
    let mut needless = Vec::new();
    for &claim in claims {
        match claim {
            Claim::Handover { inst, value } | Claim::Redundant { inst, value } => paths.same_object(inst, value)?,
            Claim::Hole { take, value } => {
                paths.same_object(take, value)?;
                paths.hole(take, value)?
            }
            Claim::HoleInUnique { take, test, value } => {
                paths.same_object(take, value)?;
                paths.hole_in_unique(take, test, value)?
            }
            Claim::OverwritesNil { overwrite } => paths.overwrites_nil(overwrite)?,
            Claim::NeedlessMarker { marker } => needless.push(marker),
            Claim::EndsInCallee { call, markers } => paths.ends_in_callee(call, markers)?,
        }
    }
    if needless.is_empty() { Ok(()) } else { paths.needless_markers(&needless) }
}
