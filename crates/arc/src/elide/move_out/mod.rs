//! When a slot is read and then overwritten, gives the reader the slot's own count: rotations, splices and swaps.
//!
//! ```text
//! %head = load %slot                  %head = load [take] %slot
//!                                     store [init] nil, %slot
//! %sorted = apply @sort(%head)   =>   %sorted = apply @sort(%head)
//! store [assign] %sorted, %slot       store [init] %sorted, %slot
//! ```
//!
//! From the `take` to the overwrite the slot is a *hole*: it holds nil, where the program believes that it holds
//! `%head`. That is legal if
//!
//! - the slot holds the value where the hole opens;
//! - every path overwrites the slot before anything may read it;
//! - the object's death cannot be observed, or the value lasts for as long as the slot would have held it.
//!
//! The two analyses in [`slots`](crate::slots) answer all three. This pass only chooses where to ask.

mod holes;
mod overwrites;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::facts::Location;
use crate::rewrite::Rewriter;
use crate::slots::Slot;

pub(crate) fn move_out(rewriter: &mut Rewriter) {
    let locations = read_and_overwritten(rewriter.module, rewriter.function);
    if locations.is_empty() {
        return;
    }
    let cfg = Cfg::new(rewriter.function);
    let mut pass = MoveOut { rewriter, cfg, locations, with_holes: FxHashSet::default() };
    pass.open_holes_at_loads();
    pass.prolong_stored_values();
    pass.open_holes_at_uses();
    pass.settle_overwrites();
}

struct MoveOut<'a, 'r> {
    rewriter: &'a mut Rewriter<'r>,
    /// No step adds a block or an edge.
    cfg: Cfg,
    /// The locations that are worth analysing.
    locations: FxHashSet<Location>,
    with_holes: FxHashSet<Location>,
}

/// The locations of strong references that the function both empties, and reads or fills.
fn read_and_overwritten(module: &Module, function: &Function) -> FxHashSet<Location> {
    let accessed_by = |ops: [Op; 2]| {
        let moves_reference =
            |data: &InstData| data.results.iter().chain(&data.args).any(|&v| function.ty(v).is_counted());
        let accesses = function.body().filter(move |(_, data)| ops.contains(&data.op) && moves_reference(data));
        accesses.filter_map(|(inst, _)| Slot::accessed_by(module, function, inst)).map(|slot| slot.location)
    };
    let emptied: FxHashSet<_> = accessed_by([Op::Assign, Op::Take]).filter(|slot| slot.holds.is_some()).collect();
    if emptied.is_empty() {
        return emptied;
    }
    accessed_by([Op::Load, Op::Init]).filter(|location| emptied.contains(location)).collect()
}
