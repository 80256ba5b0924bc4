//! Runs the first trips of a [`VectorLoop`] in batches, and leaves the rest to the loop as it was written.
//!
//! A batch loads, computes and checks before it stores anything. If a lane would trap, the batch is dropped and the
//! plain loop takes over from its first trip, so each trap comes when it did, after the same stores.

use std::rc::Rc;

use arclight_ir::analysis::Loops;
use arclight_ir::{self as ir, CheckedOp, Comparison, InstData, Op};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, MemFlagsData, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::body::Body;
use super::memory::Region;
use super::{POINTER, machine_type};
use crate::plan::{Limit, Variation, VectorLoop};

/// In bytes. Cranelift has no wider vectors.
const VECTOR: i64 = 16;
/// How many bytes of each buffer a batch covers.
const BATCH: i64 = 2 * VECTOR;

/// A load or a store, with its address on the first trip.
struct Access {
    inst: ir::Inst,
    is_store: bool,
    start: Value,
}

/// By its header, each loop that starts in batches, with the block that runs them.
#[derive(Default)]
pub(super) struct Batches(FxHashMap<ir::Block, (Rc<VectorLoop>, clif::Block)>);

impl Batches {
    /// Where an edge leads instead, if it enters such a loop.
    pub fn entrance(&self, source: ir::Block, target: ir::Block) -> Option<clif::Block> {
        self.0.get(&target).filter(|(found, _)| !found.blocks.contains(&source)).map(|batches| batches.1)
    }
}

impl Body<'_, '_> {
    /// Vectors are worth their compile time in a loop that is entered often. Nothing could watch or guard their stores.
    pub(super) fn plan_batches(&mut self, loops: &Loops, runs_often: bool) {
        let plan = self.out.plan;
        if plan.instrumentation.any() || plan.is_guarded {
            return;
        }
        let worthy = loops.all.iter().filter(|found| runs_often || loops.depth(found.header) > 1);
        for found in worthy.filter_map(|found| VectorLoop::find(plan.module, self.function, found)) {
            self.batches.0.insert(found.blocks[0], (Rc::new(found), self.out.builder.create_block()));
        }
    }

    /// Emits the batches, if `header` is that of such a loop.
    pub(super) fn start_in_batches(&mut self, header: ir::Block) {
        let Some((found, entrance)) = self.batches.0.get(&header).cloned() else { return };
        let (params, plain) = (&self.function.blocks[header].params, self.target(header));
        let types = params.iter().map(|&param| machine_type(self.function.ty(param)));
        let first = types.map(|ty| self.out.builder.append_block_param(entrance, ty)).collect_vec();
        self.out.builder.switch_to_block(entrance);
        self.run_in_batches(&found, &first, plain);
        let own = self.out.builder.block_params(plain).to_vec();
        self.define_all(params, &own);
    }

    /// Goes on to the plain loop's `header`. `first` has the values of its parameters on the first trip.
    fn run_in_batches(&mut self, found: &VectorLoop, first: &[Value], header: clif::Block) {
        let function = self.function;
        let (width, is_ascending) = found.walk.expect("the loop has a store");
        self.define_all(&function.blocks[found.blocks[0]].params, first);
        found.scalars.iter().for_each(|&inst| self.instruction(inst));

        let trips = found.limits.iter().map(|&limit| self.trips_within(limit)).collect_vec();
        let trips = trips.into_iter().reduce(|a, b| self.out.ins().umin(a, b)).expect("the loop has a limit");
        let lanes = BATCH / width as i64;
        let plain = (header, first.iter().map(|&value| BlockArg::from(value)).collect_vec());
        let is_short = self.out.ins().icmp_imm_u(IntCC::UnsignedLessThan, trips, lanes);
        self.divert(is_short, plain.0, &plain.1);
        let accesses = found.vectors.iter().filter_map(|&inst| self.access(inst)).collect_vec();
        for (earlier, later) in accesses.iter().tuple_combinations().filter(|(a, b)| a.is_store || b.is_store) {
            let overlaps = self.overlaps(earlier, later, is_ascending);
            self.divert(overlaps, plain.0, &plain.1);
        }

        let [batch, done] = [(); 2].map(|()| self.out.builder.create_block());
        let [trip, trips_done] = [batch, done].map(|block| self.out.builder.append_block_param(block, POINTER));
        let (zero, last) = (self.out.word(0), self.out.offset(trips, -lanes));
        self.out.ins().jump(batch, &[zero.into()]);
        self.out.builder.switch_to_block(batch);
        self.batch(found, &accesses, trip, done);
        let next = self.out.offset(trip, lanes);
        let has_more = self.out.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, last);
        self.out.ins().brif(has_more, batch, &[next.into()], done, &[next.into()]);

        self.out.builder.switch_to_block(done);
        let advance = |(&start, &step): (&Value, &i64)| {
            let distance = (step != 0).then(|| self.out.ins().imul_imm_s(trips_done, step));
            BlockArg::from(distance.map_or(start, |distance| self.out.ins().iadd(start, distance)))
        };
        let rest = first.iter().zip(&found.steps).map(advance).collect_vec();
        self.out.ins().jump(header, &rest);
    }

    /// How many trips are sure to keep a limit: those before its counter meets the other operand, or wraps around.
    /// `i < n` lasts for `n - i` trips if `i` ascends. If it descends, and has no sign, it lasts for `i`.
    fn trips_within(&mut self, Limit { comparison, operands, moving, is_ascending }: Limit) -> Value {
        let values = operands.map(|operand| self.value(operand));
        let wall = match (comparison, is_ascending) {
            _ if comparison == Comparison::Ne || is_ascending == (moving == 0) => values[1 - moving],
            (Comparison::Slt | Comparison::Sle, _) => self.out.word(if is_ascending { i64::MAX } else { i64::MIN }),
            _ => self.out.word(if is_ascending { -1 } else { 0 }),
        };
        let (low, high) = if is_ascending { (values[moving], wall) } else { (wall, values[moving]) };
        let (holds, distance, zero) =
            (self.compare(comparison, values[0], values[1]), self.out.ins().isub(high, low), self.out.word(0));
        self.out.ins().select(holds, distance, zero)
    }

    fn access(&mut self, inst: ir::Inst) -> Option<Access> {
        let InstData { op, args, .. } = &self.function.insts[inst];
        let address = args.last().filter(|_| matches!(op, Op::Load | Op::Init | Op::Assign))?;
        Some(Access { inst, is_store: *op != Op::Load, start: self.value(*address) })
    }

    /// Whether a batch would change the order of two accesses to one element. All move in step, so one test is enough.
    /// `a[i + 1] = a[i]` overlaps, since each trip reads what the last has stored. `a[i] = a[i + 1]` does not.
    fn overlaps(&mut self, earlier: &Access, later: &Access, is_ascending: bool) -> Value {
        let (behind, ahead) = if is_ascending { (earlier.start, later.start) } else { (later.start, earlier.start) };
        let lead = self.out.ins().isub(ahead, behind);
        // A load may read what its own trip or a later one overwrites.
        let least = if earlier.is_store { 1 - BATCH } else { 1 };
        let excess = self.out.offset(lead, -least);
        self.out.ins().icmp_imm_u(IntCC::UnsignedLessThan, excess, BATCH - least)
    }

    /// One batch, which starts with `trip` and leaves for `done` if a lane would trap.
    fn batch(&mut self, found: &VectorLoop, accesses: &[Access], trip: Value, done: clif::Block) {
        let (width, is_ascending) = found.walk.expect("the loop has a store");
        let (stride, lowest) = if is_ascending { (width as i64, 0) } else { (-(width as i64), width as i64 - BATCH) };
        let moved = self.out.ins().imul_imm_s(trip, stride);
        let (mut stores, mut faults) = (Vec::new(), Vec::new());
        for offset in (lowest..lowest + BATCH).step_by(VECTOR as usize) {
            let mut vectors = FxHashMap::default();
            for &inst in &found.vectors {
                let data = &self.function.insts[inst];
                let mut operand = |this: &mut Self, index: usize| this.lanes(found, &mut vectors, data.args[index]);
                let result = match accesses.iter().find(|access| access.inst == inst) {
                    Some(access) => {
                        let ty = self.slot_type(data.args[usize::from(access.is_store)]);
                        let flags = self.out.unaligned_flags(Region::of(ty));
                        let address = self.out.ins().iadd(access.start, moved);
                        if access.is_store {
                            stores.push((flags, operand(self, 0), address, offset as i32));
                            continue;
                        }
                        self.out.ins().load(vector_of(machine_type(ty)), flags, address, offset as i32)
                    }
                    None => {
                        let operands = (0..data.args.len()).map(|index| operand(self, index)).collect_vec();
                        self.lanewise(data, &operands, &mut faults)
                    }
                };
                vectors.extend(data.results.first().map(|&value| (value, result)));
            }
        }
        if let Some(faults) = faults.into_iter().reduce(|a, b| self.out.ins().bor(a, b)) {
            let would_trap = self.out.ins().vhigh_bits(clif::types::I32, faults);
            self.divert(would_trap, done, &[trip.into()]);
        }
        stores
            .into_iter()
            .for_each(|(flags, value, address, offset)| _ = self.out.ins().store(flags, value, address, offset));
    }

    fn lanes(&mut self, found: &VectorLoop, vectors: &mut FxHashMap<ir::Value, Value>, value: ir::Value) -> Value {
        if let Some(Variation::Step(_)) = found.variation(value) {
            let (scalar, ty) = (self.value(value), machine_type(self.function.ty(value)));
            return self.out.ins().splat(vector_of(ty), scalar);
        }
        vectors[&value]
    }

    /// Adds to `faults` a vector whose top bit is set in each lane that would trap.
    fn lanewise(&mut self, data: &InstData, operands: &[Value], faults: &mut Vec<Value>) -> Value {
        use ir::BinaryOp::{Ashr, Lshr, Shl};
        match (data.op, operands) {
            (Op::Unary(op), &[a]) => self.unary(op, a),
            (Op::Binary(op @ (Shl | Lshr | Ashr)), &[a, _]) => {
                let amount = self.value(data.args[1]);
                self.binary(op, a, amount)
            }
            (Op::Binary(op), &[a, b]) => self.binary(op, a, b),
            (Op::Compare(comparison), &[a, b]) => self.compare(comparison, a, b),
            (Op::Select, &[mask, a, b]) => {
                let ty = self.type_of(a);
                let mask = self.out.ins().bitcast(ty, MemFlagsData::new(), mask);
                self.out.ins().bitselect(mask, a, b)
            }
            (Op::Checked(check), &[a, b]) => {
                let result = self.binary(check.wrapping(), a, b);
                faults.push(self.overflowed(check, a, b, result));
                result
            }
            (Op::CondFail(..), &[mask]) => {
                faults.push(mask);
                mask
            }
            (op, _) => unreachable!("{op:?} does not work on lanes"),
        }
    }

    fn overflowed(&mut self, check: CheckedOp, a: Value, b: Value, result: Value) -> Value {
        // A signed sum has overflowed if its sign is that of neither term. `a - b = r` is the sum `r + b = a`.
        let (sum, terms) = match check {
            CheckedOp::Uadd => return self.compare(Comparison::Ult, result, a),
            CheckedOp::Usub => return self.compare(Comparison::Ult, a, b),
            CheckedOp::Sadd => (result, [a, b]),
            _ => (a, [result, b]),
        };
        let [first, second] = terms.map(|term| self.out.ins().bxor(sum, term));
        self.out.ins().band(first, second)
    }

    /// Goes to `target` if `condition` is not zero.
    fn divert(&mut self, condition: Value, target: clif::Block, args: &[BlockArg]) {
        let next = self.out.builder.create_block();
        self.out.ins().brif(condition, target, args, next, &[]);
        self.out.builder.switch_to_block(next);
    }
}

fn vector_of(lane: clif::Type) -> clif::Type {
    lane.by(VECTOR as u32 / lane.bytes()).expect("each scalar has a vector")
}
