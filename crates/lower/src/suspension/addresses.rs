//! Computes addresses and constants again at each use, if they would otherwise have to last through a wait.
//!
//! An exclusive access cannot stay open through a wait either, since the thread that keeps account of it goes on to
//! other tasks. It becomes a check where it began, and an access around each call that is given the address.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::{Access, Function, Inst, Op, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::points::Point;

/// Which values have a use ahead, whether or not they are counted.
pub fn liveness(function: &Function, cfg: &Cfg) -> Liveness {
    Liveness::of_uses(function, cfg, |inst| function.insts[inst].operands().collect())
}

pub fn recompute_after_waits(function: &mut Function, points: &[Point]) {
    let liveness = liveness(function, &Cfg::new(function));
    let lasting = points.iter().flat_map(|point| liveness.live_in(point.reentry)).copied();
    let lasting: FxHashSet<_> = lasting.filter(|&value| can_recompute(function, value)).collect();
    let opens_lasting = |(_, data): (_, &arclight_ir::InstData)| match data.op {
        Op::BeginAccess(kind) if lasting.contains(&data.args[0]) => Some((data.args[0], kind)),
        _ => None,
    };
    let accesses: FxHashMap<_, _> = function.body().filter_map(opens_lasting).collect();
    for block in function.order.clone() {
        let mut rewritten = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let mut rewriter = Rewriter { span: function.insts[inst].span, function, insts: &mut rewritten };
            rewriter.rewrite(inst, &lasting, &accesses);
        }
        function.blocks[block].insts = rewritten;
    }
}

fn can_recompute(function: &Function, value: Value) -> bool {
    let is_address = function.ty(value).pointee().is_some();
    function.def_inst(value).is_some_and(|data| data.op.is_pure() && (is_address || data.args.is_empty()))
}

/// Appends to a block what takes the place of one instruction.
struct Rewriter<'a> {
    function: &'a mut Function,
    insts: &'a mut Vec<Inst>,
    span: Span,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, inst: Inst, lasting: &FxHashSet<Value>, accesses: &FxHashMap<Value, Access>) {
        let mut data = self.function.insts[inst].clone();
        let mut opened = Vec::new();
        match data.op {
            Op::EndAccess if accesses.contains_key(&data.args[0]) => return,
            Op::BeginAccess(kind) if accesses.contains_key(&data.args[0]) => data.op = Op::CheckAccess(kind),
            op if op.is_call() => {
                let mut given: Vec<_> = data.args.iter().flat_map(|&arg| self.enclosing_addresses(arg)).collect();
                given.sort_unstable();
                given.dedup();
                for (address, &kind) in given.into_iter().filter_map(|it| Some((it, accesses.get(&it)?))) {
                    let address = self.recompute(address);
                    self.append(Op::BeginAccess(kind), address);
                    opened.push(address);
                }
            }
            _ => {}
        }
        for operand in data.operands_mut().filter(|operand| lasting.contains(operand)) {
            *operand = self.recompute(*operand);
        }
        self.function.insts[inst] = data;
        self.insts.push(inst);
        opened.into_iter().rev().for_each(|address| self.append(Op::EndAccess, address));
    }

    /// `address`, and the addresses of the records that it lies in.
    fn enclosing_addresses(&self, address: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(address), |&address| {
            self.function.def_inst(address).filter(|data| data.op.is_projection()).map(|data| data.args[0])
        })
    }

    fn append(&mut self, op: Op, address: Value) {
        self.insts.push(self.function.make_inst(op, &[address], &[], self.span));
    }

    fn recompute(&mut self, value: Value) -> Value {
        let Some(data) = self.function.def_inst(value).filter(|_| can_recompute(self.function, value)).cloned() else {
            return value;
        };
        let args: Vec<_> = data.args.iter().map(|&arg| self.recompute(arg)).collect();
        let copy = self.function.make_inst(data.op, &args, &[self.function.ty(value)], data.span);
        self.insts.push(copy);
        let result = self.function.result(copy);
        self.function.values[result].name = self.function.values[value].name.clone();
        result
    }
}
