//! Removes the overflow, bounds and division checks that the ranges of their operands prove needless.
//!
//! ```text
//! %more = cmp [slt] %i, %count               %more = cmp [slt] %i, %count
//! cond_br %more, body, done                  cond_br %more, body, done
//! body:                                =>  body:
//!   %next = checked [sadd] %i, %one          %next = add %i, %one
//! ```
//!
//! Ranges come from constants, from the branches and checks that dominate an instruction, from the counts of buffers,
//! and from loop counters that move one way. A check that is not proven stays.

mod bounds;
mod induction;
mod interval;

use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;

use self::bounds::Bounds;
use self::induction::Inductions;
use self::interval::Interval;
use crate::body;

/// No machine has addresses for more. So a sum of a few indices, or a small multiple of one, cannot overflow.
const MOST_ELEMENTS: i64 = 1 << 56;

/// Tells whether any comparison was decided.
pub(crate) fn remove_proven_checks(module: &Module, function: &mut Function) -> bool {
    if !body::contains(function, |op| matches!(op, Op::Checked(_) | Op::CondFail(..))) {
        return false;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let inductions = Inductions { cfg: &cfg, dominators: &dominators, homes: function.defining_blocks() };
    let mut prover =
        Prover { module, function, bounds: Bounds::default(), arriving: SecondaryMap::new(), has_decided: false };
    let mut scopes = Vec::new();
    for (block, depth) in body::dominator_preorder(&cfg, &dominators) {
        if let Some(&mark) = scopes.get(depth) {
            prover.bounds.forget_since(mark);
            scopes.truncate(depth);
        }
        scopes.push(prover.bounds.mark());
        prover.enter(block, &inductions);
        for index in 0..prover.function.blocks[block].insts.len() {
            prover.visit(prover.function.blocks[block].insts[index]);
        }
    }
    prover.has_decided
}

/// The comparison of integers that is true when `flag` is `holds`.
pub(crate) fn condition(function: &Function, flag: Value, holds: bool) -> Option<(Comparison, Value, Value)> {
    function.comparison(flag, holds).filter(|&(_, a, _)| is_integer(function.ty(a)))
}

fn is_integer(ty: Type) -> bool {
    ty.int_bits().is_some_and(|bits| bits > 1)
}

struct Prover<'a> {
    module: &'a Module,
    function: &'a mut Function,
    bounds: Bounds,
    /// What the edges seen so far pass to each block parameter.
    arriving: SecondaryMap<Value, Option<Interval>>,
    has_decided: bool,
}

impl Prover<'_> {
    fn enter(&mut self, block: Block, inductions: &Inductions) {
        let function = &*self.function;
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            match self.arriving[param] {
                Some(_) if body::is_loop_header(inductions.cfg, block) => {
                    inductions.assume(function, block, index, &mut self.bounds);
                }
                Some(interval) => self.bounds.restrict(function, param, interval),
                None => {}
            }
        }
        if let Some((source, index)) = body::only_edge_into(function, inductions.cfg, block)
            && let InstData { op: Op::CondBr, args, .. } = &function.insts[function.terminator(source)]
        {
            self.assume(args[0], index == 0);
        }
    }

    fn assume(&mut self, flag: Value, holds: bool) {
        let Some((comparison, a, b)) = condition(self.function, flag, holds) else { return };
        let (function, bounds) = (&*self.function, &mut self.bounds);
        match comparison {
            Comparison::Slt | Comparison::Sle => bounds.order(function, a, (comparison == Comparison::Slt).into(), b),
            Comparison::Ult | Comparison::Ule if bounds.interval(function, b).is_natural() => {
                bounds.restrict(function, a, Interval { low: 0, high: i64::MAX.into() });
                bounds.order(function, a, (comparison == Comparison::Ult).into(), b);
            }
            Comparison::Eq => [(a, b), (b, a)].into_iter().for_each(|(a, b)| bounds.order(function, a, 0, b)),
            Comparison::Ne if bounds.proves(function, a, 0, b) => bounds.order(function, a, 1, b),
            Comparison::Ne if bounds.proves(function, b, 0, a) => bounds.order(function, b, 1, a),
            _ => {}
        }
    }

    fn visit(&mut self, inst: Inst) {
        let data = &self.function.insts[inst];
        match (data.op, &data.args[..], &data.results[..]) {
            (Op::CondFail(..), &[flag], _) => self.assume(flag, false),
            (Op::Compare(_), _, &[flag]) => {
                let is_certain =
                    |&holds: &bool| condition(self.function, flag, holds).is_some_and(|it| self.proves(it));
                if let Some(answer) = [true, false].into_iter().find(is_certain) {
                    let data = &mut self.function.insts[inst];
                    (data.op, data.args, self.has_decided) = (Op::Const(answer.into()), Values::new(), true);
                }
            }
            (Op::Binary(_) | Op::Checked(_), &[a, b], &[result]) if is_integer(self.function.ty(a)) => {
                self.visit_arithmetic(inst, a, b, result)
            }
            (Op::Select, &[flag, a, b], &[result]) if is_integer(self.function.ty(a)) => {
                self.visit_select(flag, a, b, result)
            }
            (_, _, &[result]) => {
                if let Some(interval) = self.interval_of(data).filter(|it| it.fits(self.function.ty(result))) {
                    self.bounds.restrict(self.function, result, interval);
                }
            }
            _ => {
                let passed =
                    data.edges.iter().flat_map(|edge| edge.args.iter().zip(&self.function.blocks[edge.target].params));
                for (&arg, &param) in passed.filter(|&(&arg, _)| is_integer(self.function.ty(arg))) {
                    let interval = self.bounds.interval(self.function, arg);
                    self.arriving[param] = Some(self.arriving[param].map_or(interval, |other| other.union(interval)));
                }
            }
        }
    }

    fn proves(&self, (comparison, a, b): (Comparison, Value, Value)) -> bool {
        let below = |a, gap, b| self.bounds.proves(self.function, a, gap, b);
        let is_natural = || self.bounds.interval(self.function, a).is_natural();
        match comparison {
            Comparison::Slt => below(a, 1, b),
            Comparison::Sle => below(a, 0, b),
            Comparison::Ult => is_natural() && below(a, 1, b),
            Comparison::Ule => is_natural() && below(a, 0, b),
            Comparison::Ne => below(a, 1, b) || below(b, 1, a),
            _ => false,
        }
    }

    /// The range of a result that is not arithmetic.
    fn interval_of(&self, data: &InstData) -> Option<Interval> {
        let operand = |index: usize| self.bounds.interval(self.function, data.args[index]);
        let bits = || self.function.ty(data.args[0]).int_bits().filter(|&bits| bits > 1);
        match data.op {
            Op::Convert(Conversion::Zext) if operand(0).is_natural() => Some(operand(0)),
            Op::Convert(Conversion::Zext) => Some(Interval { low: 0, high: (1 << bits()?) - 1 }),
            Op::Convert(Conversion::Sext | Conversion::Trunc) => bits().map(|_| operand(0)),
            Op::Unary(UnaryOp::Clz | UnaryOp::Ctz | UnaryOp::Popcount) => {
                Some(Interval { low: 0, high: bits()?.into() })
            }
            Op::Load => {
                let Op::RefElementAddr(field, _) = self.function.def_inst(data.args[0])?.op else { return None };
                let class = &self.module.classes[self.module.fields[field].class];
                let element = class.element.filter(|_| class.fields.iter().take(2).any(|&header| header == field))?;
                let takes_room = self.module.slot_type(element).is_some() || !self.module.leaves(element).is_empty();
                Some(Interval { low: 0, high: if takes_room { MOST_ELEMENTS } else { i64::MAX }.into() })
            }
            _ => None,
        }
    }

    /// Each choice is bounded under its own condition, which makes sense of `min`, `max` and their kin.
    fn visit_select(&mut self, flag: Value, a: Value, b: Value, result: Value) {
        let [first, second] = [(a, true), (b, false)].map(|(chosen, holds)| {
            let mark = self.bounds.mark();
            self.assume(flag, holds);
            let is_below = [a, b].map(|other| self.bounds.proves(self.function, chosen, 0, other));
            let interval = self.bounds.interval(self.function, chosen);
            self.bounds.forget_since(mark);
            (interval, is_below)
        });
        self.bounds.restrict(self.function, result, first.0.union(second.0));
        for (index, other) in [a, b].into_iter().enumerate() {
            if first.1[index] && second.1[index] {
                self.bounds.order(self.function, result, 0, other);
            }
        }
    }

    fn visit_arithmetic(&mut self, inst: Inst, a: Value, b: Value, result: Value) {
        use {BinaryOp::*, CheckedOp::*};
        let (function, bounds) = (&*self.function, &mut self.bounds);
        let (ty, left, right) = (function.ty(a), bounds.interval(function, a), bounds.interval(function, b));
        let (op, check) = match function.insts[inst].op {
            Op::Checked(check) => (check.wrapping(), Some(check)),
            Op::Binary(op) => (op, None),
            _ => return,
        };
        let Some(mut exact) = Interval::apply(op, ty, left, right) else { return };
        if op == Sub && bounds.proves(function, b, 0, a) {
            exact.low = exact.low.max(bounds.proves(function, b, 1, a).into());
        }
        let are_natural = left.is_natural() && right.is_natural();
        let is_signed_check = matches!(check, Some(Sadd | Ssub | Smul));
        if !exact.fits(ty) && !is_signed_check {
            return;
        }

        // The result has not wrapped, so it keeps its distance from its operand.
        bounds.restrict(function, result, exact);
        match op {
            Add | Sub => {
                let (least, most) = if op == Add { (right.low, right.high) } else { (-right.high, -right.low) };
                if most <= 0 || least == most {
                    bounds.order(function, result, -most, a);
                }
                if least >= 0 {
                    bounds.order(function, a, least, result);
                }
            }
            Srem | Urem if right.is_natural() => bounds.order(function, result, 1, b),
            And if right.is_natural() => bounds.order(function, result, 0, b),
            Sdiv | Udiv | Ashr | Lshr if are_natural => bounds.order(function, result, 0, a),
            _ => {}
        }
        let cannot_trap = exact.fits(ty) && (is_signed_check || (are_natural && exact.is_natural()));
        self.function.insts[inst].op = match op {
            Sdiv if are_natural => Op::Binary(Udiv),
            Srem if are_natural => Op::Binary(Urem),
            _ if cannot_trap => Op::Binary(op),
            _ => return,
        };
    }
}
