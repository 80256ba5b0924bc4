//! Carries an emptied cell forward to the next allocation of its class, and frees it on the paths that have none.

use std::collections::BTreeMap;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::teardown::Teardown;

/// How many blocks a spare cell may be carried through.
const FARTHEST: usize = 100;

/// Where the emptied cells go.
pub(super) struct Spares(Vec<Spare>);

struct Spare {
    release: Inst,
    class: ClassId,
    /// The allocations that use the cell: at most one on any path.
    claims: Vec<Inst>,
    /// The edges after which none can, by source and index.
    losses: Vec<(Block, usize)>,
}

impl Spares {
    pub fn plan(function: &Function, cfg: &Cfg, teardowns: &[Teardown]) -> Self {
        let mut claimed = FxHashSet::default();
        let spares = teardowns.iter().map(|teardown| Spare::follow(function, cfg, teardown, &mut claimed));
        Self(spares.filter(|spare| !spare.claims.is_empty()).collect())
    }

    /// Frees each cell where it is lost. Gives the block that receives each release's cell, and the cell for each
    /// allocation.
    pub fn commit(self, function: &mut Function, cfg: &Cfg) -> (FxHashMap<Inst, Block>, FxHashMap<Inst, Value>) {
        let (mut joins, mut claims) = (FxHashMap::default(), FxHashMap::default());
        let mut frees = BTreeMap::<_, Vec<_>>::new();
        for Spare { release, class, claims: allocations, losses } in self.0 {
            // The block joins the body once the teardown leads to it.
            let join = function.blocks.push(BlockData::default());
            let cell = function.add_param(join, Param::owned(Type::nullable(class)));
            function.values[cell].name = Some("spare".into());
            joins.insert(release, join);
            claims.extend(allocations.into_iter().map(|allocation| (allocation, cell)));
            for edge in losses {
                let free = function.make_inst(Op::DeallocRef(class), &[cell], &[], function.insts[release].span);
                frees.entry(edge).or_default().push(free);
            }
        }
        for ((block, index), insts) in frees {
            function.insert_on_edge(cfg, block, index, insts);
        }
        (joins, claims)
    }
}

impl Spare {
    fn follow(function: &Function, cfg: &Cfg, teardown: &Teardown, claimed: &mut FxHashSet<Inst>) -> Self {
        let class = teardown.cell.class;
        let mut spare = Self { release: teardown.release, class, claims: Vec::new(), losses: Vec::new() };
        // A block has the cell if all its predecessors pass it on, so no loop is ever entered with it.
        let (mut passing, mut wanting) = (Vec::new(), FxHashSet::default());
        let mut frontier = BTreeMap::from([(cfg.rank(teardown.block), teardown.block)]);
        while let Some((_, block)) = frontier.pop_first().filter(|_| passing.len() < FARTHEST) {
            if block != teardown.block && !cfg.predecessors(block).iter().all(|source| passing.contains(source)) {
                continue;
            }
            let mut ahead = function.blocks[block]
                .insts
                .iter()
                .copied()
                .skip_while(|&inst| block == teardown.block && inst != teardown.release);
            match ahead
                .find(|&inst| function.insts[inst].op == Op::AllocRef(class, Placement::Heap) && claimed.insert(inst))
            {
                Some(allocation) => {
                    spare.claims.push(allocation);
                    wanting.insert(block);
                }
                None => {
                    passing.push(block);
                    let onward = function.edges(block).iter().map(|edge| (cfg.rank(edge.target), edge.target));
                    frontier.extend(onward.filter(|&(rank, _)| rank > cfg.rank(block)));
                }
            }
        }

        for &block in passing.iter().rev() {
            let is_wanted = |edge: &Edge| cfg.rank(edge.target) > cfg.rank(block) && wanting.contains(&edge.target);
            let edges = function.edges(block);
            if edges.iter().any(is_wanted) {
                spare
                    .losses
                    .extend((0..edges.len()).filter(|&index| !is_wanted(&edges[index])).map(|index| (block, index)));
                wanting.insert(block);
            }
        }
        spare
    }
}

/// Ends `block` with a choice between the spare cell and `allocation`, and gives the block that follows.
pub(super) fn allocate_in(function: &mut Function, block: Block, allocation: Inst, spare: Value) -> Block {
    let InstData { op, span, .. } = function.insts[allocation];
    let ty = function.ty(function.result(allocation));
    let (fresh, done) = (function.add_block(), function.continuation(allocation));
    Builder::extend(function, block, span, |builder| {
        let is_spare = builder.value(Op::IsObject, &[spare], Type::Bool);
        builder.cond_br(is_spare, Edge::new(done, &[spare]), fresh);
        builder.switch_to(fresh);
        let new = builder.value(op, &[], ty);
        builder.br(done, &[new]);
    });
    done
}
