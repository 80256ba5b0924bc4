//! The ways in which a run ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Site;

/// Why a program trapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum TrapKind {
    Unowned,
    NilUnwrap,
    Overflow,
    Index,
    Divide,
    Cast,
    Exclusivity,
    Precondition,
    Fatal,
    Stack,
    Memory,
    UseAfterFree,
    Deadlock,
    Timeout,
    Audit,
    /// A guard has caught a mistake in IR that nobody vouches for.
    Guard,
}

impl fmt::Display for TrapKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.into())
    }
}

/// How a run ended. `T` describes a trap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending<T> {
    /// The function returned these words. A float is its bits, and a narrow integer is zero-extended.
    Returned(Vec<u64>),
    /// The program asked to exit with this code.
    Exited(i32),
    /// The output could not be written. [`std::io::ErrorKind::BrokenPipe`] means that its reader has gone.
    OutputFailed(std::io::ErrorKind),
    /// The observer asked to stop.
    Cancelled,
    /// The program trapped.
    Trapped(T),
}

/// A trap as the runtime sees it. The code generator turns sites and addresses into source positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The kind and the message, or nothing if the instruction at `site` is a failed check that gives them.
    pub reason: Option<(TrapKind, String)>,
    /// The instruction that was running.
    pub site: Site,
    /// The return addresses of the innermost frames, innermost first.
    pub callers: Vec<usize>,
    /// Other places that explain the trap.
    pub notes: Vec<(&'static str, Site)>,
    /// In a deadlock, where the other threads wait.
    pub waiters: Vec<Waiter>,
}

/// Where a thread is blocked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Waiter {
    /// The call of the extern that it waits in.
    pub site: Site,
    /// As [`Fault::callers`].
    pub callers: Vec<usize>,
}

/// A request to end the run, which an extern returns as its error. The host's writer may wrap one in its own error.
#[derive(Debug)]
pub struct Stop(pub(crate) Box<Ending<Fault>>);

impl Stop {
    /// Traps at the call.
    #[cold]
    pub fn trap(kind: TrapKind, message: impl Into<String>) -> Self {
        Self::fault(Some((kind, message.into())), Vec::new())
    }

    /// Ends the run with an exit code.
    pub fn exit(code: i32) -> Self {
        Ending::Exited(code).into()
    }

    pub(crate) fn fault(reason: Option<(TrapKind, String)>, notes: Vec<(&'static str, Site)>) -> Self {
        Ending::Trapped(Fault { reason, site: Site::NONE, callers: Vec::new(), notes, waiters: Vec::new() }).into()
    }

    /// Ends this thread, because another has ended the run.
    pub(crate) fn follow() -> Self {
        Ending::Cancelled.into()
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the run was told to stop")
    }
}

impl std::error::Error for Stop {}

impl From<Ending<Fault>> for Stop {
    fn from(ending: Ending<Fault>) -> Self {
        Self(Box::new(ending))
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Ending::OutputFailed(error.kind()).into())
    }
}
