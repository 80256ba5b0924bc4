//! Function bodies, which may be parsed on demand.

use super::Block;
use crate::Span;

/// The body of a function, initialiser, deinitialiser or accessor.
#[derive(Clone, Debug)]
pub struct Body(Block);

impl Body {
    /// The body's statements. Under [`crate::parse_lazily`] the first call parses them.
    pub fn block(&self) -> &Block {
        &self.0
    }

    /// From brace to brace. This parses nothing.
    pub fn span(&self) -> Span {
        self.0.span
    }
}

impl From<Block> for Body {
    fn from(block: Block) -> Body {
        Body(block)
    }
}
