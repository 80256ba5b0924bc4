//! From lifetimes to retains and releases, in three steps that decide nothing: mark, count, lower.

mod count;
mod lower;
mod mark;
mod wording;

pub(crate) use count::insert_counting;
pub(crate) use lower::{KnownNils, lower_counting, split_assignment};
pub(crate) use mark::{mark_last_uses, mark_lifetimes, own_results, retain_passed_parameters};
