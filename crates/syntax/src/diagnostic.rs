//! Errors and warnings as plain data. Rendering them is the caller's job.

use crate::Span;

const UNSUPPORTED: &str = " is not supported";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// One problem in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong: lower case, no final full stop, code in 'single quotes'.
    pub message: String,
    pub span: Span,
    /// A few words to show under the span.
    pub label: Option<String>,
    /// What to do about it.
    pub hint: Option<String>,
    pub notes: Vec<Note>,
}

/// A second place that helps to explain a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span,
            label: None,
            hint: None,
            notes: Vec::new(),
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    /// The error for valid Swift outside the subset: "`construct` is not supported".
    pub fn unsupported(span: Span, construct: &str) -> Diagnostic {
        Diagnostic::error(span, format!("{construct}{UNSUPPORTED}"))
    }

    pub fn with_label(mut self, label: impl Into<String>) -> Diagnostic {
        self.label = Some(label.into());
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it was made by [`Diagnostic::unsupported`].
    pub fn is_unsupported(&self) -> bool {
        self.message.ends_with(UNSUPPORTED)
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        Self::error(span, format!("code is nested more than {} levels deep", crate::MAX_NESTING))
            .with_hint("move the inner part into a function or a variable")
    }
}
