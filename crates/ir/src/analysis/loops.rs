//! Natural loops and how they nest.

use cranelift_entity::SecondaryMap;

use super::{Cfg, Dominators};
use crate::Block;

/// A header, and the blocks that can return to it without leaving the part of the graph that it dominates.
pub struct Loop {
    /// The only way in.
    pub header: Block,
    /// All its blocks, those of inner loops included, in reverse postorder.
    pub blocks: Vec<Block>,
}

/// The loops of a function.
pub struct Loops {
    /// Each loop comes before those that it contains.
    pub all: Vec<Loop>,
    depths: SecondaryMap<Block, u32>,
}

impl Loops {
    /// Finds the loops from their back edges.
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops = Self { all: Vec::new(), depths: SecondaryMap::new() };
        let mut innermost_header = SecondaryMap::<Block, Option<Block>>::new();
        for &header in &cfg.order {
            let sources = cfg.predecessors(header).iter().copied();
            let mut pending: Vec<_> = sources.filter(|&source| dominators.dominates(header, source)).collect();
            if pending.is_empty() {
                continue;
            }
            let mut blocks = vec![header];
            innermost_header[header] = Some(header);
            while let Some(block) = pending.pop() {
                if innermost_header[block].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_by_key(|&block| cfg.rank(block));
            for &block in &blocks {
                loops.depths[block] += 1;
            }
            loops.all.push(Loop { header, blocks });
        }
        loops
    }

    /// How many loops contain `block`.
    pub fn depth(&self, block: Block) -> u32 {
        self.depths[block]
    }
}
