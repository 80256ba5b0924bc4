//! Refuses types and chains of declarations that would take without bound to check.

use arclight_syntax::{Diagnostic, MAX_CHAIN, MAX_NESTING, Span};

use crate::*;

const MAX_TYPE_DEPTH: u32 = 128;
const MAX_TYPE_NODES: u32 = 10_000;

impl Program {
    /// Whether `ty` is too large to write out in full. A type can double in size with each line that names the last.
    pub fn is_oversized(&self, ty: Type) -> bool {
        let contents = self.contents(ty);
        contents.depth > MAX_TYPE_DEPTH || contents.nodes > MAX_TYPE_NODES
    }

    /// `ty`, unless it is oversized. One that is built on an earlier error gets no second.
    pub(crate) fn bounded_type(&self, ty: Type, span: Span) -> Result<Type, Box<Diagnostic>> {
        let contents = self.contents(ty);
        let message = match self.is_oversized(ty) {
            false => return Ok(ty),
            true if contents.error => return Ok(Type::ERROR),
            true if contents.depth > MAX_TYPE_DEPTH => {
                format!("this type is nested more than {MAX_TYPE_DEPTH} levels deep")
            }
            true => format!("this type has more than {MAX_TYPE_NODES} parts when written out"),
        };
        Err(Box::new(Diagnostic::error(span, message).with_hint("wrap part of it in a struct or a class")))
    }

    /// The type that `find` gives for the declaration at `span`, if it and the way to it are within the limits.
    pub(crate) fn declared_type(&self, span: Span, find: impl FnOnce() -> Type) -> Type {
        if self.refuses_dependency(span) {
            return Type::ERROR;
        }
        self.bounded_type(find(), span).unwrap_or_else(|diagnostic| {
            self.report(*diagnostic);
            Type::ERROR
        })
    }

    /// Reports an error if too many declarations are waiting, each for the next, on the one at `span`.
    pub(crate) fn refuses_dependency(&self, span: Span) -> bool {
        let is_refused = self.queries_in_progress() > MAX_CHAIN as usize && !span.is_prelude();
        if is_refused {
            self.error(span, format!("more than {MAX_CHAIN} declarations in a row each depend on the next"));
        }
        is_refused
    }

    /// Whether a type may have `depth` levels of ancestors. Only the first level past the limit is reported.
    pub(crate) fn allows_inheritance(&self, depth: u32, span: Span) -> bool {
        if depth == MAX_NESTING + 1 {
            self.error(span, format!("inheritance is more than {MAX_NESTING} levels deep"));
        }
        depth <= MAX_NESTING
    }
}
