//! The dominator tree, by the iterative method of Cooper, Harvey and Kennedy.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Cfg;
use crate::Block;

/// Which blocks lie on every path from the entry to which others.
pub struct Dominators {
    parents: SecondaryMap<Block, Option<Block>>,
    children: SecondaryMap<Block, SmallVec<[Block; 4]>>,
    /// The preorder numbers of each block's subtree.
    subtrees: SecondaryMap<Block, Range<u32>>,
}

impl Dominators {
    /// Builds the tree of the reachable blocks.
    pub fn new(cfg: &Cfg) -> Self {
        let parents = immediate_dominators(cfg);
        let mut children = SecondaryMap::<Block, SmallVec<[Block; 4]>>::new();
        let mut sizes = SecondaryMap::with_default(1);
        for &block in cfg.order.iter().rev() {
            if let Some(parent) = parents[block] {
                sizes[parent] += sizes[block];
                children[parent].push(block);
            }
        }
        let mut subtrees = SecondaryMap::<Block, Range<u32>>::new();
        subtrees[cfg.order[0]] = 0..sizes[cfg.order[0]];
        for &block in &cfg.order {
            children[block].reverse();
            let mut next = subtrees[block].start + 1;
            for &child in &children[block] {
                subtrees[child] = next..next + sizes[child];
                next += sizes[child];
            }
        }
        Self { parents, children, subtrees }
    }

    /// The immediate dominator; the entry has none.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parents[block]
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    #[inline]
    pub fn children(&self, block: Block) -> &[Block] {
        &self.children[block]
    }

    /// The block's place in an order where each block is followed by all that it dominates.
    pub fn preorder(&self, block: Block) -> u32 {
        self.subtrees[block].start
    }

    /// Whether every path to `block` passes through `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.subtrees[dominator].contains(&self.subtrees[block].start)
    }
}

fn immediate_dominators(cfg: &Cfg) -> SecondaryMap<Block, Option<Block>> {
    let entry = cfg.order[0];
    let mut parents = SecondaryMap::<Block, Option<Block>>::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order[1..] {
            let common_ancestor = |mut a: Block, mut b: Block| {
                while a != b {
                    let later = if cfg.rank(a) > cfg.rank(b) { &mut a } else { &mut b };
                    *later = parents[*later].expect("a block that follows another is not the entry");
                }
                a
            };
            // Latest first: a long chain of early exits to one block is then climbed once.
            let sources = cfg.predecessors(block).iter().rev().copied();
            let parent = sources.filter(|&source| source == entry || parents[source].is_some()).reduce(common_ancestor);
            changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}
