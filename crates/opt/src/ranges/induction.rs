//! Finds the loop parameters that only ever grow, or only ever shrink.

use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;

use super::bounds::Bounds;
use super::condition;
use crate::body;

/// How many definitions are followed from a back edge to the parameter.
const MOST_STEPS: usize = 16;
/// How many dominators of a step are searched for its guard.
const FURTHEST_GUARD: usize = 8;

/// The shape of one function.
pub(super) struct Inductions<'a> {
    pub cfg: &'a Cfg,
    pub dominators: &'a Dominators,
    pub homes: SecondaryMap<Value, Option<Block>>,
}

/// One way in which a parameter changes from round to round.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// In this direction, and without wrapping.
    Safe(i64),
    /// By one in this direction, unless the parameter equals this value from outside the loop.
    Until(i64, Value),
}

impl Inductions<'_> {
    /// Notes how the `index`th parameter of a loop's header is ordered against its first value and its limit.
    pub fn assume(&self, function: &Function, header: Block, index: usize, bounds: &mut Bounds) -> Option<()> {
        let param = function.blocks[header].params[index];
        let (mut start, mut pending) = (None, Vec::new());
        for (source, edge) in self.cfg.incoming(function, header) {
            if self.dominators.dominates(header, source) {
                pending.push(edge.args[index]);
            } else if *start.get_or_insert(edge.args[index]) != edge.args[index] {
                return None;
            }
        }
        let ordered = |direction: i64, from: Value, to: Value| if direction > 0 { (from, to) } else { (to, from) };
        let direction = match self.common_step(function, header, param, pending)? {
            Step::Safe(direction) => direction,
            Step::Until(direction, limit) => {
                let (low, high) = ordered(direction, start?, limit);
                bounds.proves(function, low, 0, high).then_some(())?;
                let (low, high) = ordered(direction, param, limit);
                bounds.order(function, low, 0, high);
                direction
            }
        };
        let (low, high) = ordered(direction, start?, param);
        bounds.order(function, low, 0, high);
        Some(())
    }

    /// The step that leads from `param` to each of `pending`, if they agree.
    fn common_step(&self, function: &Function, header: Block, param: Value, mut pending: Vec<Value>) -> Option<Step> {
        let (mut seen, mut common) = (vec![param], None);
        while let Some(value) = pending.pop() {
            if seen.contains(&value) {
                continue;
            }
            seen.push(value);
            if seen.len() > MOST_STEPS || !self.is_inside(header, value) {
                return None;
            }
            let data = match function.values[value].def {
                Def::Result(inst) => &function.insts[inst],
                Def::Param(block) => {
                    let index = function.blocks[block].params.iter().position(|&other| other == value)?;
                    (block != header).then_some(())?;
                    pending.extend(self.cfg.incoming(function, block).map(|(_, edge)| edge.args[index]));
                    continue;
                }
            };
            let (amount, is_checked) = match (data.op, function.constant(*data.args.get(1)?)?) {
                (Op::Checked(CheckedOp::Sadd), amount) => (amount, true),
                (Op::Checked(CheckedOp::Ssub), amount) => (amount.checked_neg()?, true),
                (Op::Binary(BinaryOp::Add), amount) => (amount, false),
                _ => return None,
            };
            let is_unit = matches!(amount, 1 | -1) && data.args[0] == param;
            let guarded = is_unit.then(|| self.guard(function, header, param, amount, self.homes[value]?)).flatten();
            let step = guarded.or(is_checked.then_some(Step::Safe(amount.signum())))?;
            (*common.get_or_insert(step) == step).then_some(())?;
            pending.push(data.args[0]);
        }
        common
    }

    /// What keeps a wrapping step of `param` in `block` from wrapping.
    fn guard(&self, function: &Function, header: Block, param: Value, direction: i64, block: Block) -> Option<Step> {
        let dominating = std::iter::successors(Some(block), |&block| self.dominators.parent(block));
        dominating.take_while(|&block| block != header).take(FURTHEST_GUARD).find_map(|block| {
            let (source, index) = body::only_edge_into(function, self.cfg, block)?;
            let branch = Some(&function.insts[function.terminator(source)]).filter(|branch| branch.op == Op::CondBr)?;
            let (comparison, a, b) = condition(function, branch.args[0], index == 0)?;
            let limit = if a == param { b } else { Some(a).filter(|_| b == param)? };
            match comparison {
                Comparison::Slt if (a == param) == (direction > 0) => Some(Step::Safe(direction)),
                Comparison::Ne if !self.is_inside(header, limit) => Some(Step::Until(direction, limit)),
                _ => None,
            }
        })
    }

    fn is_inside(&self, header: Block, value: Value) -> bool {
        self.homes[value].is_none_or(|home| self.dominators.dominates(header, home))
    }
}
