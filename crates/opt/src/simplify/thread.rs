//! Jump threading: an edge that settles its target's branch gets a copy of the target that does not branch.
//!
//! ```text
//!   br merge(%nil)                          br none
//! merge(%found: $Node?):             =>
//!   %some = is_object %found
//!   cond_br %some, use, none
//! ```
//!
//! Every path runs the same instructions as before. Loop headers are not copied, since that would give a loop two ways
//! in, and nothing is done if a loop would lose its last exit.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::algebra::is_never_nil;
use super::branches::edge_taken;
use super::evaluate::evaluate;
use crate::body::{self, passed_along};
use crate::copies::{Copies, Renaming, can_copy};
use crate::knowledge::Knowledge;

/// The most that a copied block may cost.
const LARGEST_COPY: usize = 8;
/// How many instructions deep a condition is evaluated.
const DEEPEST_CONDITION: u32 = 4;
/// How many blocks back an earlier test is looked for.
const FURTHEST_TEST: usize = 6;

/// An edge, as its source and its index there.
type EdgeId = (Block, usize);

/// Tells whether any edge was threaded.
pub(super) fn thread_jumps(module: &Module, function: &mut Function, cfg: &Cfg, knowledge: &Knowledge) -> bool {
    let candidates = cfg.order.iter().copied().filter(|&block| is_candidate(function, cfg, block)).collect_vec();
    if candidates.is_empty() {
        return false;
    }
    let mut incoming = SecondaryMap::<Block, SmallVec<[EdgeId; 2]>>::with_capacity(function.blocks.len());
    for &block in &cfg.order {
        function.edges(block).iter().enumerate().for_each(|(index, edge)| incoming[edge.target].push((block, index)));
    }

    let (mut copies, mut redirected) = (Copies::default(), Vec::new());
    for block in candidates {
        let evaluator = Evaluator { module, function, cfg, knowledge, block };
        let settled = incoming[block].iter().filter_map(|&edge| Some((evaluator.outcome(edge)?, edge)));
        let settled = settled.sorted_unstable().collect_vec();
        for group in settled.chunk_by(|a, b| a.0 == b.0) {
            let copy = copy_with_outcome(&mut copies, function, block, group[0].0);
            incoming[function.edges(copy)[0].target].push((copy, 0));
            for &(_, edge) in group {
                redirect(function, edge, copy);
                redirected.push((edge, block));
            }
        }
    }
    if redirected.is_empty() {
        return false;
    }

    let threaded = Cfg::new(function);
    let ending = body::blocks_that_end(function, &threaded);
    if !threaded.order.iter().all(|&block| ending.contains(block)) {
        redirected.into_iter().for_each(|(edge, original)| redirect(function, edge, original));
        function.order.clone_from(&cfg.order);
        return false;
    }
    copies.repair_uses(function, &threaded);
    true
}

fn is_candidate(function: &Function, cfg: &Cfg, block: Block) -> bool {
    let insts = || function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]);
    cfg.predecessors(block).len() > 1
        && function.edges(block).len() > 1
        && !body::is_loop_header(cfg, block)
        && can_copy(function, block)
        && insts().len() <= 3 * LARGEST_COPY
        && insts().rev().skip(1).map(body::cost).sum::<usize>() <= LARGEST_COPY
}

fn redirect(function: &mut Function, (source, index): EdgeId, target: Block) {
    let terminator = function.terminator(source);
    function.insts[terminator].edges[index].target = target;
}

/// A copy of `block` that always leaves by the edge with index `outcome`.
fn copy_with_outcome(copies: &mut Copies, function: &mut Function, block: Block, outcome: usize) -> Block {
    copies.copy_block(function, block, &mut Renaming::default(), |_, mut data, _| {
        if let Some(taken) = data.edges.get(outcome).cloned() {
            body::make_jump(&mut data, taken);
        }
        Some(data)
    })
}

/// Works out what the values of `block` are when it is entered along a given edge.
struct Evaluator<'a> {
    module: &'a Module,
    function: &'a Function,
    cfg: &'a Cfg,
    knowledge: &'a Knowledge,
    block: Block,
}

impl Evaluator<'_> {
    /// The index of the edge by which the block is then left.
    fn outcome(&self, edge: EdgeId) -> Option<usize> {
        let branch = &self.function.insts[self.function.terminator(self.block)];
        Some(edge_taken(self.function, branch, self.constant(edge, branch.args[0], 0)?))
    }

    fn constant(&self, edge: EdgeId, value: Value, depth: u32) -> Option<i64> {
        let function = self.function;
        let before = |value| passed_along(function, &function.edges(edge.0)[edge.1], value);
        let is_local = |inst| function.blocks[self.block].insts.contains(&inst);
        let data = match function.values[value].def {
            Def::Result(inst) if is_local(inst) && depth < DEEPEST_CONDITION => &function.insts[inst],
            Def::Result(inst) if is_local(inst) => return None,
            _ => {
                let earlier = || self.earlier_test(edge, |flag| flag == before(value)).map(i64::from);
                return function.constant(before(value)).or_else(earlier);
            }
        };
        let is_object = |reference| {
            let tests_it = |flag| {
                function.def_inst(flag).is_some_and(|test| test.op == Op::IsObject && test.args[0] == before(reference))
            };
            is_never_nil(function, before(reference)).then_some(true).or_else(|| self.earlier_test(edge, tests_it))
        };
        let answer = match (data.op, &data.args[..]) {
            (Op::Const(bits), _) => return Some(bits),
            (Op::IsObject, &[reference]) => is_object(reference),
            (Op::IsInstance(class), &[object]) => {
                self.knowledge.is_instance(self.module, function, before(object), class)
            }
            (Op::Compare(comparison), &[a, b]) if function.constant(b).is_some() && is_object(a) == Some(true) => {
                Some(comparison == Comparison::Ne)
            }
            _ => None,
        };
        answer.map(i64::from).or_else(|| {
            let from = function.ty(*data.args.first().filter(|_| data.op.is_pure())?);
            let operands = data.args.iter().map(|&arg| self.constant(edge, arg, depth + 1));
            evaluate(data.op, from, function.ty(value), &operands.collect::<Option<SmallVec<[i64; 3]>>>()?)
        })
    }

    /// The outcome of a branch on a wanted flag, on the only way to `edge`.
    fn earlier_test(&self, edge: EdgeId, is_wanted: impl Fn(Value) -> bool) -> Option<bool> {
        let path = std::iter::successors(Some(edge), |edge| body::only_edge_into(self.function, self.cfg, edge.0));
        path.take(FURTHEST_TEST).find_map(|(source, index)| {
            let branch = &self.function.insts[self.function.terminator(source)];
            (branch.op == Op::CondBr && is_wanted(branch.args[0])).then_some(index == 0)
        })
    }
}
