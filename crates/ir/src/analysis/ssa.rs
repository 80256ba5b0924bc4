//! Puts a variable with several definitions into SSA form.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::{Block, Function, Name, Param, Type, Value};

/// Up to this many definitions and merges, trying each is faster than climbing the dominator tree.
const FEW_BLOCKS: usize = 16;

/// Makes [`Variable`]s for one function. It stays valid until an edge is added, removed or redirected.
pub struct SsaUpdater<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: SecondaryMap<Block, SmallVec<[Block; 2]>>,
}

/// One variable, which gains a block parameter only where its definitions meet and its value is asked for.
pub struct Variable<'a> {
    updater: &'a SsaUpdater<'a>,
    ty: Type,
    name: Option<Name>,
    at_exit: FxHashMap<Block, Value>,
    at_entry: FxHashMap<Block, Value>,
    merges: FxHashSet<Block>,
    /// The nearest block that dominates every definition.
    root: Block,
    /// Merges that are not below `root`, and whose own frontiers are still to be followed. They lead to no merge below
    /// it, and most variables are never asked for elsewhere.
    outer_merges: Vec<Block>,
}

impl<'a> SsaUpdater<'a> {
    /// Computes the dominance frontiers.
    pub fn new(cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        let mut frontiers = SecondaryMap::<Block, SmallVec<[Block; 2]>>::new();
        for &merge in &cfg.order {
            for &source in cfg.predecessors(merge) {
                let mut block = Some(source);
                while let Some(runner) = block.filter(|_| block != dominators.parent(merge)) {
                    if frontiers[runner].last() == Some(&merge) {
                        break;
                    }
                    frontiers[runner].push(merge);
                    block = dominators.parent(runner);
                }
            }
        }
        Self { cfg, dominators, frontiers }
    }

    /// A variable that each block in `at_exit` leaves with that value. Where no definition reaches, it is zero or nil.
    pub fn variable(&'a self, ty: Type, name: Option<Name>, at_exit: FxHashMap<Block, Value>) -> Variable<'a> {
        let mut pending: Vec<_> = at_exit.keys().copied().filter(|&block| self.cfg.is_reachable(block)).collect();
        let root = self.common_dominator(&pending);
        let (mut merges, mut outer_merges) = (FxHashSet::default(), Vec::new());
        while let Some(block) = pending.pop() {
            for &merge in self.frontiers[block].iter().filter(|&&merge| merges.insert(merge)) {
                if self.is_below(merge, root) { &mut pending } else { &mut outer_merges }.push(merge);
            }
        }
        Variable { updater: self, ty, name, at_exit, at_entry: FxHashMap::default(), merges, root, outer_merges }
    }

    fn common_dominator(&self, blocks: &[Block]) -> Block {
        let first = blocks.iter().copied().min_by_key(|&block| self.cfg.rank(block));
        blocks.iter().fold(first.unwrap_or(self.cfg.order[0]), |mut common, &block| {
            while !self.dominators.dominates(common, block)
                && let Some(parent) = self.dominators.parent(common)
            {
                common = parent;
            }
            common
        })
    }

    /// Whether `ancestor` strictly dominates `block`.
    fn is_below(&self, block: Block, ancestor: Block) -> bool {
        let are_reachable = self.cfg.is_reachable(block) && self.cfg.is_reachable(ancestor);
        are_reachable && block != ancestor && self.dominators.dominates(ancestor, block)
    }
}

impl Variable<'_> {
    /// The variable's value on entry to `block`. This may add parameters, and a constant at the top of the function.
    pub fn on_entry(&mut self, function: &mut Function, block: Block) -> Value {
        let mut unfed = Vec::new();
        let value = self.look_up(function, block, &mut unfed);
        while let Some(merge) = unfed.pop() {
            for repeats in self.updater.cfg.predecessors(merge).chunk_by(Block::eq) {
                let source = repeats[0];
                let defined = self.at_exit.get(&source).copied();
                let incoming = defined.unwrap_or_else(|| self.look_up(function, source, &mut unfed));
                let terminator = function.terminator(source);
                for edge in function.insts[terminator].edges.iter_mut().filter(|edge| edge.target == merge) {
                    edge.args.push(incoming);
                }
            }
        }
        value
    }

    /// Climbs the dominator tree to a definition or a merge, and notes in `unfed` a parameter that it had to add.
    fn look_up(&mut self, function: &mut Function, mut block: Block, unfed: &mut Vec<Block>) -> Value {
        let mut climbed = SmallVec::<[Block; 8]>::new();
        let value = loop {
            if let Some(&known) = self.at_entry.get(&block) {
                break known;
            }
            climbed.push(block);
            if !self.updater.is_below(block, self.root) {
                self.find_outer_merges();
            }
            if self.merges.contains(&block) {
                unfed.push(block);
                let param = function.add_param(block, Param::owned(self.ty));
                function.values[param].name = self.name.clone();
                break param;
            }
            let Some(parent) = self.step_up(block) else { break function.zero(self.ty) };
            if let Some(&defined) = self.at_exit.get(&parent) {
                break defined;
            }
            block = parent;
        };
        self.at_entry.extend(climbed.into_iter().map(|block| (block, value)));
        value
    }

    fn find_outer_merges(&mut self) {
        while let Some(block) = self.outer_merges.pop() {
            self.outer_merges.extend(self.updater.frontiers[block].iter().filter(|&&merge| self.merges.insert(merge)));
        }
    }

    /// A strict dominator of `block`, with no definition or merge in between.
    fn step_up(&self, block: Block) -> Option<Block> {
        let updater = self.updater;
        if self.at_exit.len() + self.merges.len() > FEW_BLOCKS || !updater.is_below(block, self.root) {
            return updater.dominators.parent(block);
        }
        let stops = self.at_exit.keys().chain(&self.merges).chain([&self.root]).copied();
        stops.filter(|&stop| updater.is_below(block, stop)).max_by_key(|&stop| updater.cfg.rank(stop))
    }
}
