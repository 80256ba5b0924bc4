//! What a `return`, a `throw` or a `break` can leave.

use super::*;

/// The innermost function, closure or `defer` block.
pub(super) struct Frame {
    pub kind: FrameKind,
    pub result: Type,
    pub jumps: Vec<Jump>,
    pub returns_value: bool,
    /// The one type of error that may be thrown, if there is such a type.
    pub thrown: Option<Type>,
    /// The result builder that combines its statements.
    pub builder: Option<Type>,
    /// The branch of an `if` or `switch` expression that has decided `result`.
    pub deciding_branch: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameKind {
    Function,
    Closure,
    Defer,
    /// The branches of an `if` or `switch` expression.
    Branches,
}

/// A statement that `break` or `continue` can name.
pub(super) struct Jump {
    pub target: JumpTarget,
    pub label: Option<Name>,
    pub kind: JumpKind,
    pub is_continued: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JumpKind {
    Loop,
    Switch,
    /// A labelled `do`, which `continue` starts again.
    Do,
    Block,
}

impl Frame {
    pub fn new(kind: FrameKind, result: Type) -> Frame {
        Frame {
            kind,
            result,
            jumps: Vec::new(),
            returns_value: false,
            thrown: None,
            builder: None,
            deciding_branch: None,
        }
    }
}
