//! A guess at how often each block runs.

use cranelift_entity::SecondaryMap;

use super::{Cfg, Dominators, Loops};
use crate::{Block, Function, Op};

/// How many times a loop is taken to repeat.
const TRIPS: f32 = 8.0;

/// Executions of each block per call, if every branch is a fair coin, except that loops repeat and traps are avoided.
pub struct Frequencies(SecondaryMap<Block, f32>);

impl Frequencies {
    /// Spreads one call over the blocks.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let loops = Loops::new(cfg, &Dominators::new(cfg));
        let can_return = cfg.reaching(function, |op| op == Op::Return);
        // The chance of reaching each block when no back edge is taken.
        let mut chances = SecondaryMap::<Block, f32>::new();
        let mut frequencies = SecondaryMap::new();
        chances[function.entry()] = 1.0;
        for &block in &cfg.order {
            frequencies[block] = chances[block] * TRIPS.powi(loops.depth(block).min(6) as i32);
            let is_likely = |&target: &Block| {
                cfg.rank(target) > cfg.rank(block) && (can_return.contains(target) || !can_return.contains(block))
            };
            let targets = || function.edges(block).iter().map(|edge| edge.target).filter(is_likely);
            let share = chances[block] / targets().count() as f32;
            let staying = targets().filter(|&target| loops.depth(target) >= loops.depth(block)).count();
            for target in targets() {
                // A loop's test passes nearly every time, and yet the loop is left in the end.
                let is_loop_test = staying < targets().count();
                let share = if is_loop_test { chances[block] / staying.max(1) as f32 } else { share };
                chances[target] = (chances[target] + share).min(1.0);
            }
        }
        Self(frequencies)
    }

    /// Executions of `block` per call.
    pub fn of(&self, block: Block) -> f32 {
        self.0[block]
    }
}
