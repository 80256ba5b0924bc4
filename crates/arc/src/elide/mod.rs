//! The passes that remove counting. Each works on the uncounted form, and says which argument makes it sound.

mod borrow;
mod conventions;
mod look_back;
mod move_in;
mod move_out;
mod promote;
mod rename;
mod shorten;
mod sink;

pub use borrow::borrow_anchored_values;
pub use conventions::own_consumed_parameters;
pub use move_in::move_into_slots;
pub use move_out::move_out_of_slots;
pub use promote::promote_slots;
pub use shorten::shorten_silent_lifetimes;
pub use sink::sink_retains;
