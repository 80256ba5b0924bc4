//! The passes that copy innermost loops. Both read a loop through one model of [a trip](trip) round it.

mod aliases;
mod counters;
mod guard;
mod trip;
mod unroll;
mod version;

use arclight_arc::slots::Memory;
use arclight_ir::analysis::{Cfg, Dominators, Loop, Loops};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub(crate) use self::unroll::unroll_loops;
pub(crate) use self::version::version_loops;
use crate::body;
use crate::copies::can_copy;
use crate::heat::{HOTTEST, Heat};
use crate::knowledge::Knowledge;

/// A function with loops, before any is changed. Innermost loops share no block, so all are planned at once.
struct Survey<'a> {
    module: &'a Module,
    function: &'a Function,
    knowledge: &'a Knowledge,
    memory: Memory<'a>,
    cfg: Cfg,
    dominators: Dominators,
    homes: SecondaryMap<Value, Option<Block>>,
}

impl<'a> Survey<'a> {
    fn new(module: &'a Module, function: &'a Function, knowledge: &'a Knowledge) -> Option<Self> {
        let cfg = Some(Cfg::new(function)).filter(body::has_loop)?;
        let (memory, dominators) = (Memory::new(module, function, &knowledge.facts), Dominators::new(&cfg));
        Some(Self { module, function, knowledge, memory, cfg, dominators, homes: function.defining_blocks() })
    }

    /// The loops that hold no other cycle and can be copied, each with its heat, given that of the function's entry.
    fn innermost_loops(&self, entry: Heat) -> Vec<(Loop, Heat)> {
        let mut loops = Loops::new(&self.cfg, &self.dominators);
        let all = std::mem::take(&mut loops.all);
        let is_plain = |Loop { blocks, .. }: &Loop| {
            blocks[1..].iter().all(|&block| !body::is_loop_header(&self.cfg, block))
                && blocks.iter().all(|&block| can_copy(self.function, block))
        };
        let with_heat = |found: Loop| {
            let heat = (entry + loops.depth(found.header)).min(HOTTEST);
            (found, heat)
        };
        all.into_iter().filter(is_plain).map(with_heat).collect()
    }
}

/// Moves all of a loop's header to a new block, and gives that. The edges from outside the loop still lead to the old
/// block, which gets new parameters and awaits its instructions. So no other loop's exit needs to change.
fn move_header(function: &mut Function, header: Block, blocks: &mut [Block]) -> Block {
    let moved = function.add_block();
    function.blocks[moved] = std::mem::take(&mut function.blocks[header]);
    let params = function.blocks[moved].params.clone();
    params.iter().for_each(|&param| function.values[param].def = Def::Param(moved));
    body::add_params_like(function, header, &params);
    blocks[0] = moved;
    retarget(function, blocks, &FxHashMap::from_iter([(header, moved)]));
    moved
}

/// Makes each edge out of `blocks` that leads to a key of `targets` lead to its value.
fn retarget(function: &mut Function, blocks: &[Block], targets: &FxHashMap<Block, Block>) {
    for &block in blocks {
        let terminator = function.terminator(block);
        for edge in &mut function.insts[terminator].edges {
            edge.target = targets.get(&edge.target).copied().unwrap_or(edge.target);
        }
    }
}
