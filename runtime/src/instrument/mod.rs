//! What an instrumented run watches: counts, events, misuse of freed memory, and the heap at the end.

mod checks;
mod event;
mod hooks;
mod identity;
mod jobs;
mod recorder;
mod sizes;
mod snapshot;
mod tally;

pub use event::{Event, EventKind, ObjectId, Observer, Owner, Place, State};
pub use identity::Identity;
pub use jobs::UnfinishedJob;
pub(crate) use recorder::Recorder;
pub use sizes::Sizes;
pub use snapshot::{HeapEdge, HeapObject, Snapshot};
pub use tally::{BufferCount, ClassCount, Counts, SiteCount};
pub(crate) use tally::{Tallies, Totals};
