//! Splits live ranges, so that `borrow` can let one half go without a count.
//!
//! A value is either owned or borrowed for its whole life, and one threat anywhere in it decides. Splitting gives the
//! same object a second name from some point on. That is always legal and proves nothing: `borrow` judges both halves.
//! What this pass knows is where a split pays:
//!
//! | where | the first half | the second half |
//! | --- | --- | --- |
//! | [where a cell dies](cells) | borrows from the cell | takes the cell's count, by `reuse` |
//! | [after a store](stores) | moves into the slot | borrows from the slot |
//! | [before a rare threat](threats) | is borrowed | is retained, on that path only |

mod cells;
mod stores;
mod threats;

use arclight_ir::Module;
pub(super) use cells::cell_of;

use crate::Notes;
use crate::rewrite::Session;

/// How many levels of cells within cells are taken apart. A part that now has a count may be a dying cell in turn.
const DEEPEST_CELL: usize = 3;

pub(crate) fn split(session: &mut Session, module: &mut Module, notes: &mut Notes) {
    for _ in 0..DEEPEST_CELL {
        if !session.rewrite_with_plan("split", module, notes, cells::at_dying_cells) {
            break;
        }
    }
    session.rewrite_with_plan("split", module, notes, stores::after_stores);
    session.rewrite_with_plan("split", module, notes, threats::before_rare_threats);
}
