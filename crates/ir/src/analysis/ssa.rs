//! Puts a variable with several definitions into SSA form.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::{Block, Function, Name, Param, Type, Value};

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
        let mut merges = FxHashSet::default();
        let mut pending: Vec<_> = at_exit.keys().copied().collect();
        while let Some(block) = pending.pop() {
            pending.extend(self.frontiers[block].iter().filter(|&&merge| merges.insert(merge)));
        }
        Variable { updater: self, ty, name, at_exit, at_entry: FxHashMap::default(), merges }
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
            if self.merges.contains(&block) {
                unfed.push(block);
                let param = function.add_param(block, Param::owned(self.ty));
                function.values[param].name = self.name.clone();
                break param;
            }
            let Some(parent) = self.updater.dominators.parent(block) else { break function.zero(self.ty) };
            if let Some(&defined) = self.at_exit.get(&parent) {
                break defined;
            }
            block = parent;
        };
        self.at_entry.extend(climbed.into_iter().map(|block| (block, value)));
        value
    }
}
