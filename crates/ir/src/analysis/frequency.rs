//! A guess at how often each block runs.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Cfg, Dominators, Loops};
use crate::{Block, Function, Op};

/// How many times a loop is taken to repeat.
const TRIPS: f32 = 8.0;

/// Executions of each block per call, if every branch is a fair coin, except that loops repeat and traps are avoided.
pub struct Frequencies(SecondaryMap<Block, f32>);

/// For each block, its successors and the share of its executions that goes on to each.
type Odds = SecondaryMap<Block, SmallVec<[(Block, f32); 2]>>;

impl Frequencies {
    /// Spreads one call over the blocks.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let loops = Loops::new(cfg, &Dominators::new(cfg));
        let mut odds = branch_odds(function, cfg, &loops);
        let mut chances = SecondaryMap::new();
        // One trip hardly ever leaves a loop, and yet the loop is left in the end, so its exits share a certainty.
        for blocks in loops.all.iter().rev().map(|found| &found.blocks) {
            let leaves = |target| blocks.binary_search_by_key(&cfg.rank(target), |&block| cfg.rank(block)).is_err();
            spread(cfg, blocks, &odds, &mut chances);
            let leaving = |&block: &Block| {
                chances[block] * odds[block].iter().filter(|exit| leaves(exit.0)).map(|exit| exit.1).sum::<f32>()
            };
            let total = blocks.iter().map(leaving).sum::<f32>().max(f32::MIN_POSITIVE);
            for &block in blocks {
                odds[block].iter_mut().filter(|exit| leaves(exit.0)).for_each(|exit| exit.1 /= total);
            }
        }
        spread(cfg, &cfg.order, &odds, &mut chances);
        for &block in &cfg.order {
            chances[block] *= TRIPS.powi(loops.depth(block).min(6) as i32);
        }
        Self(chances)
    }

    /// Executions of `block` per call.
    pub fn of(&self, block: Block) -> f32 {
        self.0[block]
    }
}

fn branch_odds(function: &Function, cfg: &Cfg, loops: &Loops) -> Odds {
    let can_return = cfg.reaching(function, |op| op == Op::Return);
    let mut odds = Odds::new();
    for &block in &cfg.order {
        let weight = |target| match can_return.contains(target) || !can_return.contains(block) {
            true if loops.depth(target) < loops.depth(block) => 1.0 / TRIPS,
            true => 1.0,
            false => 0.0,
        };
        let targets = || function.edges(block).iter().map(|edge| edge.target);
        let total: f32 = targets().map(weight).sum();
        odds[block] = targets().map(|target| (target, weight(target) / total)).collect();
    }
    odds
}

/// Finds the chance of reaching each of `blocks` from the first, when no back edge is taken.
fn spread(cfg: &Cfg, blocks: &[Block], odds: &Odds, chances: &mut SecondaryMap<Block, f32>) {
    blocks.iter().for_each(|&block| chances[block] = 0.0);
    chances[blocks[0]] = 1.0;
    for &block in blocks {
        for &(target, share) in odds[block].iter().filter(|(target, _)| cfg.rank(*target) > cfg.rank(block)) {
            chances[target] = (chances[target] + chances[block] * share).min(1.0);
        }
    }
}
