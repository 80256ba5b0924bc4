//! The control-flow graph.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::{Block, Edge, Function, Op};

/// The predecessors and the order of the blocks that the entry can reach.
pub struct Cfg {
    /// Reverse postorder: a block comes before its successors, except along the back edges of loops.
    pub order: Vec<Block>,
    ranks: SecondaryMap<Block, u32>,
    predecessors: SecondaryMap<Block, SmallVec<[Block; 4]>>,
}

const UNREACHABLE: u32 = u32::MAX;

impl Cfg {
    /// Walks `function` from its entry.
    pub fn new(function: &Function) -> Self {
        let order = reverse_postorder(function);
        let mut ranks = SecondaryMap::with_default(UNREACHABLE);
        ranks.resize(function.blocks.len());
        let mut predecessors = SecondaryMap::<_, SmallVec<_>>::with_capacity(function.blocks.len());
        for (rank, &block) in (0..).zip(&order) {
            ranks[block] = rank;
            for edge in function.edges(block) {
                predecessors[edge.target].push(block);
            }
        }
        Self { order, ranks, predecessors }
    }

    /// The source of each edge into `block`, in reverse postorder.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// Each edge into `block`, with its source.
    pub fn incoming<'a>(&'a self, function: &'a Function, block: Block) -> impl Iterator<Item = (Block, &'a Edge)> {
        let sources = self.predecessors(block).chunk_by(Block::eq).map(|repeats| repeats[0]);
        sources.flat_map(move |source| {
            function.edges(source).iter().filter(move |edge| edge.target == block).map(move |edge| (source, edge))
        })
    }

    /// The position of `block` in [`Cfg::order`].
    #[inline]
    pub fn rank(&self, block: Block) -> u32 {
        self.ranks[block]
    }

    /// Whether the entry can reach `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.ranks[block] != UNREACHABLE
    }

    /// The blocks that have a path to a terminator for which `is_goal` holds.
    pub fn reaching(&self, function: &Function, is_goal: impl Fn(Op) -> bool) -> EntitySet<Block> {
        let ends_in_goal = |&block: &Block| is_goal(function.insts[function.terminator(block)].op);
        let mut pending: Vec<_> = self.order.iter().copied().filter(ends_in_goal).collect();
        let mut found = EntitySet::new();
        while let Some(block) = pending.pop() {
            if found.insert(block) {
                pending.extend(self.predecessors(block));
            }
        }
        found
    }
}

/// Visits the last successor first, so that the first one follows its branch, as in the source.
fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen = EntitySet::with_capacity(function.blocks.len());
    let mut postorder = Vec::with_capacity(function.order.len());
    let mut path = SmallVec::<[_; 32]>::new();
    path.push((function.entry(), function.edges(function.entry()).iter()));
    seen.insert(function.entry());
    while let Some((block, edges)) = path.last_mut() {
        match edges.next_back() {
            Some(edge) if seen.insert(edge.target) => path.push((edge.target, function.edges(edge.target).iter())),
            Some(_) => {}
            None => {
                postorder.push(*block);
                path.pop();
            }
        }
    }
    postorder.reverse();
    postorder
}

impl Function {
    /// Drops the blocks that the entry cannot reach, and puts the rest in reverse postorder.
    pub fn remove_unreachable_blocks(&mut self) {
        self.order = reverse_postorder(self);
    }
}
