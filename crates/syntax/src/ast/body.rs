//! Function bodies, which may be parsed on demand.

use std::sync::OnceLock;

use super::Block;
use crate::Span;
use crate::parser::Parser;

/// The body of a function, initialiser, deinitialiser or accessor.
#[derive(Clone, Debug)]
pub struct Body(State);

#[derive(Clone, Debug)]
enum State {
    Parsed(Block),
    Deferred { file_text: &'static str, span: Span, block: OnceLock<Block> },
}

impl Body {
    pub(crate) fn deferred(file_text: &'static str, span: Span) -> Body {
        Body(State::Deferred { file_text, span, block: OnceLock::new() })
    }

    /// The body's statements. In a [deferred declaration](crate::outline) the first call parses them.
    pub fn block(&self) -> &Block {
        match &self.0 {
            State::Parsed(block) => block,
            State::Deferred { file_text, span, block } => block.get_or_init(|| Parser::deferred_body(file_text, *span)),
        }
    }

    /// From brace to brace. This parses nothing.
    pub fn span(&self) -> Span {
        match &self.0 {
            State::Parsed(block) => block.span,
            State::Deferred { span, .. } => *span,
        }
    }
}

impl From<Block> for Body {
    fn from(block: Block) -> Body {
        Body(State::Parsed(block))
    }
}
