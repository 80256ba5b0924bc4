//! What the ARC passes say about their decisions, at the moment that they make them.

use strum::{EnumString, IntoStaticStr};

use crate::Span;
use crate::op::choices;

/// Why a counting operation is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The variable, field or value that is counted, in the source's terms: `node.left`.
    pub subject: String,
    /// Why it was inserted: ``reads `node.left` ``.
    pub cause: String,
    /// What stopped the optimiser from removing it: `` `rebalance` on line 41 may overwrite `Node.left` ``.
    pub obstacle: Option<String>,
}

/// A retain and its release that the optimiser removed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Elision {
    /// Where the retain would have been.
    pub span: Span,
    /// The pass that removed it.
    pub pass: &'static str,
    /// Why that is sound.
    pub argument: Argument,
    /// The reason in the source's terms: `` `node` is borrowed from `self.head` ``.
    pub reason: String,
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
