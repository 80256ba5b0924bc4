//! Builds the code that runs before a loop's fast copy, and works out there what the loop's values will be.
//!
//! A guard runs instructions that the loop might never reach, so it does not lean on the loop's own checks. It tests for
//! itself that each object is there, that each index is in range and that no sum overflows. It never traps: if a test
//! fails, the original loop runs.

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::{Bound, Step};
use super::trip::{Motion, Trip, signed_check, without_promise};
use crate::body;

/// One trip of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Moment {
    First,
    /// The last that passes the loop's [`Bound`].
    Last,
    /// The one after it, which runs as far as that test.
    Leaving,
}

pub(super) struct Guard<'a> {
    module: &'a Module,
    pub function: &'a mut Function,
    trip: &'a Trip,
    bound: Option<Bound>,
    /// The projections whose promise the fast copy breaks.
    unpromised: &'a FxHashSet<Value>,
    /// The header of the original loop.
    original: Block,
    /// Where the next instruction goes.
    pub block: Block,
    span: Span,
    /// What the header's parameters are at this point.
    pub arguments: Values,
    /// Whether one trip of the original may mend what fails from here on.
    may_retry: bool,
    /// Leads to the original with `arguments` and `may_retry`.
    fallback: Option<Block>,
    known: FxHashMap<(Value, Moment), Value>,
}

impl<'a> Guard<'a> {
    /// Starts in the empty block that was the header. The `original` header takes `may_retry` as one more argument.
    pub fn new(
        module: &'a Module,
        function: &'a mut Function,
        (trip, bound, unpromised): (&'a Trip, Option<Bound>, &'a FxHashSet<Value>),
        original: Block,
    ) -> Self {
        let (block, span) = (trip.header, function.insts[function.terminator(original)].span);
        let (arguments, known) = (function.blocks[block].params.as_slice().into(), FxHashMap::default());
        Self {
            module,
            function,
            trip,
            bound,
            unpromised,
            original,
            block,
            span,
            arguments,
            may_retry: true,
            fallback: None,
            known,
        }
    }

    /// Makes the loop's uniqueness test. No reference that the guard has loaded outlives it, or the test would fail.
    pub fn require_unique(&mut self, test: Inst) {
        let InstData { op, ref args, span, .. } = self.function.insts[test];
        let operand = self.trip.resolve(args[0]);
        let flag = if let Op::IsUnique(_) = op {
            let address = self.slot(operand);
            self.function.append(self.block, op, &[address], &[Type::Bool], span)[0]
        } else {
            let index = self.position(operand);
            let ty = self.function.ty(self.arguments[index]);
            let results = self.function.append(self.block, op, &[self.arguments[index]], &[Type::Bool, ty], span);
            self.function.values[results[1]].name = self.function.values[operand].name.clone();
            (self.arguments[index], self.fallback) = (results[1], None);
            results[0]
        };
        self.known.clear();
        self.require(flag, true);
    }

    /// What fails from here on would fail again on the next trip.
    pub fn stop_retrying(&mut self) {
        (self.may_retry, self.fallback) = (false, None);
    }

    /// Makes sure that `flag` is `holds` on every trip up to `last`. [`can_require`] says for which flags this works.
    pub fn require_throughout(&mut self, flag: Value, holds: bool, last: Moment) {
        let data = self.function.def_inst(flag).filter(|_| !self.trip.is_fixed(flag)).cloned();
        let Some(InstData { args, .. }) = data else {
            let flag = self.value(flag, Moment::First);
            return self.require(flag, holds);
        };
        let Some((comparison, a, b)) = self.function.comparison(flag, holds) else {
            return args.iter().for_each(|&part| self.require_throughout(part, holds, last));
        };
        // The difference of two linear values is linear, so what holds at both ends holds in between.
        for moment in [Moment::First, last] {
            let (a, b) = (self.value(a, moment), self.value(b, moment));
            if matches!(comparison, Comparison::Ult | Comparison::Ule) {
                let zero = self.constant(0);
                self.require_order(Comparison::Sle, zero, b);
            }
            self.require_order(comparison, a, b);
        }
    }

    /// What a fixed or linear value will be on one trip. Linear arithmetic is made sure not to overflow there.
    pub fn value(&mut self, value: Value, moment: Moment) -> Value {
        let value = self.trip.resolve(value);
        let is_linear = self.trip.motion(value) == Some(Motion::Linear);
        let moment = if is_linear { moment } else { Moment::First };
        if let Some(&known) = self.known.get(&(value, moment)).or((!self.trip.defines(value)).then_some(&value)) {
            return known;
        }
        let result = match self.function.def_inst(value).cloned() {
            None if moment == Moment::First => self.arguments[self.position(value)],
            None => self.counter(value, moment),
            Some(InstData { op: Op::Load, args, span, .. }) => {
                let address = self.slot(args[0]);
                let ty = self.module.type_at(self.function, address).expect("the address of a slot");
                let loaded = self.function.append(self.block, Op::Load, &[address], &[ty], span)[0];
                self.function.values[loaded].name = self.function.values[value].name.clone();
                loaded
            }
            Some(InstData { op, args, .. }) => {
                let args: Values = args.iter().map(|&arg| self.value(arg, moment)).collect();
                match (op, signed_check(op).filter(|_| is_linear)) {
                    (Op::Checked(check), _) | (_, Some(check)) => self.exact(check, args[0], args[1]),
                    _ if self.unpromised.contains(&value) => {
                        self.emit(without_promise(op), &args, self.function.ty(value))
                    }
                    _ => self.emit(op, &args, self.function.ty(value)),
                }
            }
        };
        self.known.insert((value, moment), result);
        result
    }

    /// Whether anything so far rests on which trip is the last.
    pub fn has_looked_ahead(&self) -> bool {
        self.known.keys().any(|&(_, moment)| moment != Moment::First)
    }

    /// A fixed address, which is made sure to be that of a slot that exists.
    fn slot(&mut self, address: Value) -> Value {
        let address = self.value(address, Moment::First);
        let mut outermost = self.function.def_inst(address);
        while let Some(part) = outermost.filter(|data| matches!(data.op, Op::StructElementAddr(_))) {
            outermost = self.function.def_inst(part.args[0]);
        }
        let Some(InstData { op, args, .. }) = outermost.filter(|data| data.op.is_projection()).cloned() else {
            return address;
        };
        let is_object = self.emit(Op::IsObject, &args[..1], Type::Bool);
        self.require(is_object, true);
        if let Op::TailAddr(class, _) = op {
            let field = self.module.all_fields(class)[0];
            let projection = Op::RefElementAddr(field, Mutability::Mutable);
            let slot = self.emit(projection, &args[..1], Type::Addr(self.module.fields[field].layout));
            let count = self.emit(Op::Load, &[slot], Type::I64);
            self.require_order(Comparison::Ult, args[1], count);
        }
        address
    }

    /// A counter's value on a later trip than the first.
    fn counter(&mut self, counter: Value, moment: Moment) -> Value {
        let bound = self.bound.expect("only a loop with a bound has a last trip");
        let Step { amount, is_subtracted } = self.trip.counters[&counter];
        let (first, amount) = (self.value(counter, Moment::First), self.value(amount, Moment::First));
        let advance = if is_subtracted { CheckedOp::Ssub } else { CheckedOp::Sadd };
        if moment == Moment::Leaving {
            let last = self.value(counter, Moment::Last);
            return self.exact(advance, last, amount);
        }
        let (steps, furthest) = self.steps_to_limit(bound);
        if counter == bound.counter && matches!(bound.step.constant(self.function), Some(1 | -1)) {
            return furthest;
        }
        let zero = self.constant(0);
        self.require_order(Comparison::Sle, zero, steps);
        let distance = self.exact(CheckedOp::Smul, steps, amount);
        self.exact(advance, first, distance)
    }

    /// How many steps the bounding counter can take and still pass its test, without sign, and the furthest value that
    /// would pass. Makes sure that it passes on the first trip, and moves toward its limit.
    fn steps_to_limit(&mut self, bound: Bound) -> (Value, Value) {
        let [first, limit, amount] =
            [bound.counter, bound.limit, bound.step.amount].map(|value| self.value(value, Moment::First));
        let ordered = |from, to| if bound.is_ascending { (from, to) } else { (to, from) };
        let ((low, high), zero) = (ordered(first, limit), self.constant(0));
        self.require_order(if bound.is_inclusive { Comparison::Sle } else { Comparison::Slt }, low, high);
        let margin = self.constant(i64::from(!bound.is_inclusive) * if bound.is_ascending { -1 } else { 1 });
        let furthest = self.emit(Op::Binary(BinaryOp::Add), &[limit, margin], Type::I64);
        let stride = match bound.is_ascending == bound.step.is_subtracted {
            true => self.emit(Op::Binary(BinaryOp::Sub), &[zero, amount], Type::I64),
            false => amount,
        };
        self.require_order(Comparison::Slt, zero, stride);
        let (low, high) = ordered(first, furthest);
        let distance = self.emit(Op::Binary(BinaryOp::Sub), &[high, low], Type::I64);
        (self.emit(Op::Binary(BinaryOp::Udiv), &[distance, stride], Type::I64), furthest)
    }

    fn exact(&mut self, check: CheckedOp, a: Value, b: Value) -> Value {
        let overflows = self.emit(Op::Overflows(check), &[a, b], Type::Bool);
        self.require(overflows, false);
        self.emit(Op::Binary(check.wrapping()), &[a, b], self.function.ty(a))
    }

    fn require_order(&mut self, comparison: Comparison, a: Value, b: Value) {
        let flag = self.emit(Op::Compare(comparison), &[a, b], Type::Bool);
        self.require(flag, true);
    }

    fn require(&mut self, flag: Value, holds: bool) {
        let fallback = self.fallback.unwrap_or_else(|| self.new_fallback());
        let next = self.function.add_block();
        let edges = if holds { [next, fallback] } else { [fallback, next] };
        body::terminate(self.function, self.block, Op::CondBr, &[flag], edges.map(Edge::from).into(), self.span);
        (self.block, self.fallback) = (next, Some(fallback));
    }

    fn new_fallback(&mut self) -> Block {
        let (block, mut args) = (self.function.add_block(), self.arguments.clone());
        args.push(self.function.append(block, Op::Const(self.may_retry.into()), &[], &[Type::Bool], self.span)[0]);
        body::terminate(self.function, block, Op::Br, &[], vec![Edge { target: self.original, args }], self.span);
        block
    }

    fn position(&self, param: Value) -> usize {
        let params = &self.function.blocks[self.original].params;
        params.iter().position(|&other| other == param).expect("other parameters are neither fixed nor linear")
    }

    fn constant(&mut self, bits: i64) -> Value {
        self.emit(Op::Const(bits), &[], Type::I64)
    }

    fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.function.append(self.block, op, args, &[ty], self.span)[0]
    }
}

/// Whether a guard can tell that `flag` will be `holds` on every trip. Linear values count only if they `are_bounded`.
pub(super) fn can_require(function: &Function, trip: &Trip, flag: Value, holds: bool, are_bounded: bool) -> bool {
    use Comparison::*;
    let is_order = |data: &InstData| match data.op {
        Op::Compare(Slt | Sle | Ult | Ule) => data.args.iter().all(|&arg| trip.motion(arg).is_some()),
        _ => false,
    };
    let is_made_of_orders = |data: &InstData| {
        let is_part = |&part: &Value| trip.is_fixed(part) || function.def_inst(part).is_some_and(is_order);
        data.op == Op::Binary(if holds { BinaryOp::And } else { BinaryOp::Or }) && data.args.iter().all(is_part)
    };
    trip.is_fixed(flag)
        || (are_bounded && function.def_inst(flag).is_some_and(|data| is_order(data) || is_made_of_orders(data)))
}
