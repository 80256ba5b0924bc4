//! All that generated code knows about the runtime: layouts, offsets and entry points.
//!
//! An object opens with one header word. Its unowned count follows only if its class may be the target of an unowned
//! reference, and the address of its side table only if it may be the target of a weak one; see [`ClassInfo`].
//!
//! Generated code keeps its thread's [`Context`](crate::Context) in the pinned register (`r15` or `x21`), and keeps
//! frame pointers.

pub use crate::context::offsets as context;
pub use crate::counts::header;
pub use crate::entries::Entry;
pub use crate::exclusivity::encoding as access;
pub use crate::externs::MAX_WORDS;
pub use crate::guards::{Guards, tag};
pub use crate::heap::{DONATION_BYTES, MAX_CELL};
pub use crate::image::{Blueprint, ClassInfo, Elements, Image, Slot};
pub use crate::library::testing::TEST_END;
pub use crate::run::run;
pub use crate::session::Session;
pub use crate::threads::SPAWN_ON_FREE_CORE;

/// The size of a reference, and the alignment of every object.
pub const WORD: usize = 8;

/// Where an object's unowned count is, if it has one. All strong references together hold one of it.
pub const UNOWNED_COUNT: usize = WORD;

/// The word of the program's data that is set when all threads must stop.
pub const STOP_FLAG: usize = 0;

/// The layout of a side table.
pub mod side_table {
    use std::mem::offset_of;

    use crate::counts::SideTable;

    /// The object while it is live, and then zero.
    pub const OBJECT: usize = offset_of!(SideTable, object);
    /// The weak count. The object's memory holds one of it.
    pub const WEAK_COUNT: usize = offset_of!(SideTable, weak);
    /// The size in bytes.
    pub const SIZE: usize = size_of::<SideTable>();
}

/// The layout of string bytes: a buffer with no fields but its count and capacity.
pub mod bytes {
    /// The class's number in object headers.
    pub const CLASS: usize = 0;
    /// How many of the first bytes have not changed since they were indexed for UTF-16. For a literal, its length.
    pub const COUNT: usize = 8;
    /// How many bytes there is room for.
    pub const CAPACITY: usize = 16;
    /// The first byte.
    pub const DATA: usize = 24;
}
