//! Compiles lowered IR and runs it.

mod harness;
mod host;
mod instruments;
mod lifetimes;
mod limits;
mod scalars;
mod sharing;
mod threads;
