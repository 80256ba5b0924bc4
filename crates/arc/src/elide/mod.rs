//! The passes that remove counting. Each works on the uncounted form, and says which argument makes it sound.

mod borrow;
mod conventions;
mod dismantle;
mod look_back;
mod move_in;
mod move_out;
mod promote;
mod reload;
mod rename;
mod reuse;
mod shorten;
mod sink;
mod stack;

pub use borrow::borrow_anchored_values;
pub use conventions::own_consumed_parameters;
pub use dismantle::dismantle_dying_cells;
pub use move_in::move_into_slots;
pub use move_out::move_out_of_slots;
pub use promote::promote_slots;
pub use reload::reload_stored_values;
pub use reuse::reuse_unique_cells;
pub use shorten::shorten_silent_lifetimes;
pub use sink::sink_retains;
pub use stack::allocate_on_stack;
