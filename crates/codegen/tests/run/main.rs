//! Compiles lowered IR and runs it.

mod guards;
mod harness;
mod host;
mod instruments;
mod lifetimes;
mod limits;
mod scalars;
mod sharing;
mod threads;
