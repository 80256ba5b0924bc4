//! Why a module cannot be compiled or called.

use arclight_ir::{Name, VerifyError};

/// Why a module cannot be compiled or called. A trap is no error, but an [`Ending`](arclight_runtime::Ending).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("only a module in the lowered form can be compiled")]
    NotLowered,
    #[error(transparent)]
    Invalid(VerifyError),
    #[error("the extern `{0}` is not defined by the runtime or the host")]
    UnknownExtern(Name),
    #[error("the extern `{name}` is declared as {declared}, but defined as {defined}")]
    ExternMismatch { name: Name, declared: String, defined: String },
    #[error("the extern `{0}` is a C function, which only a program made by `arclight build` can call")]
    CFunction(Name),
    #[error("`{0}` must take and give only what C does: i1, i32, i64, f32, f64 or an address, and at most one result")]
    NotCSignature(Name),
    #[error("{0} is too large")]
    TooLarge(String),
    #[error("cannot generate code for `{0}`; the targets are x86_64 and aarch64, on Linux and macOS")]
    UnknownTarget(String),
    #[error("no function named `{0}` is exported")]
    UnknownExport(String),
    #[error(
        "`{0}` cannot be called from the host, which passes only a few scalars, and strong references to an instance"
    )]
    NotCallable(Name),
    #[error("expected {expected} as argument {position} of `{name}`, found {found}")]
    Argument { name: Name, position: usize, expected: String, found: String },
    #[error("the instance exports no field `{field}` of this `{class}`")]
    UnknownField { class: Name, field: String },
    #[error("the field is not one value; call the export `{0}` for all that it holds")]
    SeveralValues(String),
    #[error("`{name}` takes {expected} arguments, but was given {given}")]
    ArgumentCount { name: Name, expected: usize, given: usize },
    #[error("the system refused a thread: {0}")]
    NoThread(String),
    #[error("Cranelift failed on {subject}: {message}")]
    Backend { subject: String, message: String },
}

impl Error {
    pub(crate) fn linking(error: impl ToString) -> Self {
        Self::Backend { subject: "linking".into(), message: error.to_string() }
    }
}
