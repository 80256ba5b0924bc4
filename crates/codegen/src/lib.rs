//! Compiles Arclight's lowered IR to machine code with Cranelift, for x86-64 and aarch64.
//!
//! [`compile`] plans the whole program (what is reached, what is hot, where everything lies in memory), turns each
//! function into CLIF, compiles the functions in parallel, and links them into an [`Executable`].
//! That code is guarded unless the front end vouches for it; see [`Trust`]. An [`Instance`] keeps its heap between
//! calls. [`compile_object`] puts the same code into an object file.
//!
//! ```
//! use arclight_codegen::runtime::{Ending, Environment, Externs, Instrumentation};
//!
//! let module = arclight_ir::parse(
//!     "air 1 lowered
//!     func @double(%n: i64) -> (i64) {
//!       %twice = checked [sadd] %n, %n
//!       return %twice
//!     }
//!     export @double
//!     ",
//! )?;
//! let executable = arclight_codegen::compile(&module, &Externs::default(), Instrumentation::default())?;
//! let outcome = executable.run("double", &[21], Environment::new(&mut std::io::sink()))?;
//! assert_eq!(outcome.ending, Ending::Returned(vec![42]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blueprint;
mod emit;
mod error;
mod executable;
mod externs;
mod instance;
mod jit;
mod listing;
mod machine;
mod object;
mod plan;
mod slot_name;
mod trap;
mod trust;
mod value;

pub use arclight_runtime as runtime;
pub use error::Error;
pub use executable::{Executable, compile, compile_with};
pub use externs::check_extern;
pub use instance::{CallError, Instance};
pub use listing::{Listing, listing};
pub use machine::parse_target;
pub use object::{Object, compile_object};
pub use slot_name::{SlotName, SlotRoot};
pub use trap::Trap;
pub use trust::Trust;
pub use value::{Handle, Value};
