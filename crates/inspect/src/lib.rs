//! Turns Arclight's remarks, counts and runtime events into reports.
//!
//! This crate runs nothing and does no I/O. It is given modules and what a run observed, and gives data and text.
//!
//! - [`Dump`] sets IR beside its source, with the reason for each counting operation.
//! - A [`Profile`] is one run's counts in the terms of the IR. Two of them make a [`Comparison`] or an [`Explanation`].
//! - [`leaks`] reads the heap that a run left, and [`trace`] retells a run's events.
//! - [`testing`] holds the results of a package's tests, each with what it leaked.
//! - A [`report`] holds all of these in one web page.

mod compare;
mod dump;
mod explain;
pub mod leaks;
mod names;
mod owners;
mod palette;
mod profile;
pub mod report;
mod swiftc;
mod table;
pub mod testing;
pub mod trace;

pub use compare::{Comparison, Difference, FunctionTotals, Measurement, PassEffect, Totals, Verdict};
pub use dump::{Dump, Selection};
pub use explain::{CopyKind, Copying, Explanation, HolderSearch, Kept, LineCost, Sharers};
pub use names::{Subject, UnknownClass};
pub use owners::Owners;
pub use palette::Palette;
pub use profile::{BufferWork, Profile, Work};
pub use swiftc::{ChangeKind, OptimizedSwiftc, OutputChange, SwiftcCounts, SwiftcLine, SwiftcReport};
