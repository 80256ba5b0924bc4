//! The passes that remove counting. All but the last two work on the uncounted form. Each says which argument makes it sound.
//!
//! The two that are public also serve ordinary optimisation. [`Pipeline::elide`](crate::Pipeline::elide) runs the rest.

mod borrow;
mod conventions;
mod detach;
mod dismantle;
mod hasten;
mod lend;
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
mod unweaken;
mod vacate;

pub(crate) use borrow::{Plan, borrow_anchored_values};
pub(crate) use conventions::own_consumed_parameters;
pub(crate) use detach::detach_from_unique_holders;
pub(crate) use dismantle::dismantle_dying_cells;
pub(crate) use hasten::hasten_quiet_deaths;
pub(crate) use lend::lend_to_stack_objects;
pub(crate) use move_in::move_into_slots;
pub(crate) use move_out::move_out_of_slots;
pub use promote::promote_slots;
pub(crate) use reload::reload_stored_values;
pub(crate) use reuse::reuse_unique_cells;
pub use shorten::shorten_silent_lifetimes;
pub(crate) use sink::sink_retains;
pub(crate) use stack::allocate_on_stack;
pub(crate) use unweaken::bypass_weak_references;
pub(crate) use vacate::vacate_dead_slots;
