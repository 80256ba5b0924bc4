//! The passes that remove counting. Each works on the uncounted form, and says which argument makes it sound.

mod promote;
mod shorten;

pub use promote::promote_slots;
pub use shorten::shorten_silent_lifetimes;
