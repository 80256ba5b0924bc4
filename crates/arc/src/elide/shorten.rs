//! Lets a silent value die at its last use, which then takes its count instead of a copy.
//!
//! ```text
//! store [init] %node, %slot         store [init] %node, %slot
//! apply @work()                =>   apply @work()
//! end_lifetime %node
//! ```
//!
//! **Silent:** nothing that the value can keep alive has a deinit, a weak or unowned reference, or a count or address
//! that the program looks at. See [`Classes::is_silent`](crate::facts::Classes::is_silent).

use arclight_ir::*;

use crate::facts::Facts;

/// Removes the markers of silent values, and of those that hold no count.
pub fn shorten_silent_lifetimes(function: &mut Function, facts: &Facts) {
    // A guard object with a deinit, or an object that a weak reference watches, must last to the end of its scope.
    let must_last =
        |function: &Function, value| function.ownership(value) == Ownership::Owned && !facts.is_silent(function, value);
    function.retain_insts(|function, inst| function.marked_by(inst).is_none_or(|value| must_last(function, value)));
    for block in function.order.clone() {
        let terminator = function.terminator(block);
        if let Op::Trap(..) = function.insts[terminator].op {
            let kept = function.insts[terminator].args.iter().copied().filter(|&value| must_last(function, value));
            function.insts[terminator].args = kept.collect();
        }
    }
}
