//! Arclight's runtime: strong, unowned and weak counts, side tables, allocation and traps.
//!
//! A code generator describes its program in an [`abi::Image`] and starts it with [`abi::run`]. Each run owns its
//! heap, globals, stacks and output buffer, and gives them back when it ends; the process holds no state.
//!
//! A host meets the runtime in three places: an [`Environment`] supplies a run's input and output, an [`Outcome`] says
//! what happened, and [`Externs`] holds the Rust functions that the program may call.

#![allow(unsafe_code)]

pub mod abi;
mod bytes;
mod context;
mod counting;
mod counts;
pub mod debug_info;
mod destroy;
mod entries;
mod exclusivity;
mod externs;
mod guards;
mod heap;
mod huge_pages;
mod image;
mod instrument;
mod io;
mod library;
pub mod limits;
mod object;
pub mod object_file;
mod run;
mod session;
mod shadow;
mod stack;
mod stop;
mod threads;

/// What [`counts`] is built on. The loom models put their own versions here.
mod sync {
    pub use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
    pub use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize};
    pub use std::thread::yield_now;
}

pub use bytes::Bytes;
pub use context::Context;
pub use externs::{Address, Extern, ExternFn, Externs, Reader, Reference, WordKind, Words, Writer};
pub use huge_pages::on_huge_pages;
pub use image::{Instrumentation, Site, Strength};
pub use instrument::{
    BufferCount, ClassCount, Counts, Event, EventKind, HeapEdge, HeapObject, Identity, ObjectId, Observer, Owner,
    Place, SiteCount, Sizes, Snapshot, State, UnfinishedJob,
};
pub use library::testing::TestEvent;
pub use run::{Environment, Outcome};
pub use stop::{Ending, Fault, Stop, TrapKind, Waiter};
pub use threads::Scheduling;
