//! Arclight's ownership IR.
//!
//! The IR is SSA with block parameters, and it is *flat*: a [`Value`] is one scalar, one reference or one address.
//! A front end spreads a struct over several values, and a function has as many results as it needs. Closures, boxes
//! and array buffers are objects like any other, so one set of rules covers every reference.
//!
//! A [`Module`] is in one of three [`Form`]s. A front end builds the first with a [`Builder`], and says only where
//! lifetimes end; `arclight-arc` derives the other two.

pub mod analysis;
mod builder;
mod compact;
mod edit;
mod entities;
mod exports;
mod function;
mod module;
mod names;
mod op;
mod parallel;
mod remark;
mod size;
mod source_map;
pub mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use entities::*;
pub use function::*;
pub use module::*;
pub use names::*;
pub use op::*;
pub use remark::*;
pub use size::Extent;
pub use source_map::*;
pub use text::{ParseError, parse};
pub use types::*;
pub use verify::{VerifyError, verify, verify_declarations, verify_function, verify_ownership};
