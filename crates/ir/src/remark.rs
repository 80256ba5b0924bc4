//! What the ARC passes say about their decisions, at the moment that they make them.
//!
//! With remarks on, each instruction of the user's gets an [`Origin`] before any pass runs, and naive counting's retains
//! and releases are listed as [`Operation`]s. Every copy of an instruction keeps its origin. So a counting instruction
//! that is left can say in its [`Remark`] which operation it is, and every other operation has an [`Elision`].

use strum::{EnumString, IntoStaticStr};

use crate::op::choices;
use crate::{Inst, Name, OperationId, Span, WrittenId};

/// Which of the user's instructions an instruction stands for. No pass may decide anything by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// None: it is the library's, a pass made it, or remarks are off.
    #[default]
    Unknown,
    /// It is that instruction, or a copy of it.
    Written(WrittenId),
    /// It is library code that was inlined in place of that call.
    Inside(WrittenId),
}

impl Origin {
    /// The origin of library code that is inlined in place of a call with this origin.
    pub fn inside(self) -> Self {
        if let Self::Written(call) = self { Self::Inside(call) } else { self }
    }
}

/// Why a counting instruction is there. Its names are those in scope on the instruction's line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remark {
    /// What is counted: `` `node.left` ``, or `` a `Node` `` if it has no name.
    pub subject: String,
    /// Why it was inserted: ``reads `node.left` ``.
    pub cause: String,
    /// What stopped the optimiser from removing it: `` `rebalance` on line 41 may overwrite `Node.left` ``.
    pub obstacle: Option<String>,
    /// In an optimised module, the naive operation that it is. There is none for the library's counting, or for what
    /// a pass has put in place of other operations.
    pub operation: Option<OperationId>,
    /// The library function that it was inlined from, as the user's line calls it.
    pub inside: Option<Name>,
}

/// A retain or a release that naive counting puts in one of the user's functions, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// The function's name.
    pub function: Name,
    /// The instruction, in the naive build of the same module.
    pub inst: Inst,
    /// Its position.
    pub span: Span,
    /// Its name in the text form, such as `strong_retain`.
    pub mnemonic: &'static str,
    /// What it counts; see [`Remark::subject`].
    pub subject: String,
    /// For a release, the retain whose count it gives up, if it is always the same one.
    pub undoes: Option<OperationId>,
    /// The optimised functions that still have it: its own, and those that it was inlined into.
    pub kept_in: Vec<Name>,
    /// Why its own function does not have it. This is `None` exactly if that function is among `kept_in`, or was
    /// inlined into some that are and is gone.
    pub elision: Option<Elision>,
}

impl Operation {
    /// Why the optimised program does not have it anywhere, if that is so.
    pub fn removal(&self) -> Option<Elision> {
        self.elision.filter(|_| self.kept_in.is_empty())
    }
}

/// Why an [`Operation`] could go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Elision {
    /// The pass that removed it.
    pub pass: &'static str,
    /// Why that is sound. There is none if the code that needed the count is gone.
    pub argument: Option<Argument>,
    /// The reason, in which "it" is the operation's subject: `the variable already holds it`.
    pub reason: &'static str,
}

choices! {
    /// The two arguments that justify removing or moving a count.
    Argument {
        /// Another strong reference holds the object throughout, so the release was never the last.
        Anchored,
        /// Nothing can observe when the object dies.
        Unobservable,
    }
}

impl Elision {
    /// Something else holds the object.
    pub const fn anchored(pass: &'static str, reason: &'static str) -> Self {
        Self { pass, argument: Some(Argument::Anchored), reason }
    }

    /// The object's death cannot be seen.
    pub const fn unobservable(pass: &'static str, reason: &'static str) -> Self {
        Self { pass, argument: Some(Argument::Unobservable), reason }
    }

    /// There is nothing left to count.
    pub const fn needless(pass: &'static str, reason: &'static str) -> Self {
        Self { pass, argument: None, reason }
    }
}
