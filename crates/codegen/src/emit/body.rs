//! Walks an IR function: its values, blocks, calls and branches.

use arclight_ir::analysis::{Cfg, Dominators, Loops};
use arclight_ir::{self as ir, BinaryOp, Block, Edge, FuncId, Function, Inst, InstData, Op, RefType};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, BlockCall, InstBuilder, JumpTableData, SourceLoc, Value, types};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::calls::Values;
use super::vector::Batches;
use super::watch::Watch;
use super::{Effort, Emitter, POINTER, SiteOperand, machine_type};
use crate::plan::Cycles;

/// A switch with more edges than this jumps through a table.
const MAX_COMPARED_EDGES: usize = 4;

type Arguments = SmallVec<[BlockArg; 8]>;

pub(super) struct Body<'e, 'a> {
    pub out: &'e mut Emitter<'a>,
    pub id: FuncId,
    pub function: &'a Function,
    pub watch: Watch,
    /// Whether a guarded function has tags to clear when it returns.
    pub has_variables: bool,
    operands: SecondaryMap<ir::Value, Option<Operand>>,
    blocks: SecondaryMap<Block, Option<clif::Block>>,
    cfg: &'e Cfg,
    /// The loops, if there are any.
    loops: Option<Loops>,
    /// The block whose instructions are being emitted.
    current: Block,
    pub batches: Batches,
    /// The values that some instruction uses.
    pub used: EntitySet<ir::Value>,
}

/// What an IR value became. Constants and offsets are made again at each use, where they fold into the instruction
/// and take no register in between.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Constant(i64),
    At(Base, i64),
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Value(Value),
    Data,
    Stack(clif::StackSlot),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::At(Base::Value(value), 0)
    }
}

impl<'e, 'a> Body<'e, 'a> {
    pub fn emit(out: &mut Emitter<'a>, id: FuncId, params: &[Value]) -> Effort {
        let function = &out.plan.module.functions[id];
        out.has_pointers = function.body().any(|(_, data)| data.op == Op::PointerToAddress);
        let (cycles, runs_often) = (Cycles::new(function), out.plan.reach.runs_often(id));
        let is_hasty = out.plan.is_hasty;
        let operands = SecondaryMap::with_capacity(function.values.len());
        let loops = (!cycles.headers.is_empty()).then(|| Loops::new(&cycles.cfg, &Dominators::new(&cycles.cfg)));
        let has_variables = out.plan.is_guarded && function.body().any(|(_, data)| data.op == Op::AllocStack);
        let (blocks, current, batches) = (SecondaryMap::new(), function.entry(), Batches::default());
        let mut used = EntitySet::new();
        used.extend(function.body().flat_map(|(_, data)| data.operands()));
        let mut body = Body {
            out,
            id,
            function,
            watch: Watch::default(),
            has_variables,
            operands,
            blocks,
            cfg: &cycles.cfg,
            loops: None,
            current,
            batches,
            used,
        };
        body.define_all(function.params(), params);
        cycles.cfg.order[1..].iter().for_each(|&block| body.declare_block(block));
        loops.iter().for_each(|loops| body.plan_batches(loops, runs_often));
        body.loops = loops;

        for &block in &cycles.cfg.order {
            let insts = &function.blocks[block].insts;
            let repeats = runs_often || cycles.repeats.contains(block);
            body.out.is_hot = repeats && !is_hasty && !body.ends_in_trap(block);
            body.current = block;
            body.start_in_batches(block);
            body.move_to(insts[0]);
            match body.blocks[block] {
                Some(target) => body.out.builder.switch_to_block(target),
                None => body.prologue(),
            }
            if cycles.headers.contains(block) {
                body.out.poll();
            }
            body.watch_block();
            let first_new = body.out.builder.func.dfg.num_blocks();
            insts.iter().for_each(|&inst| body.instruction(inst));
            if body.is_rare(block) {
                let builder = &mut body.out.builder;
                (first_new..builder.func.dfg.num_blocks())
                    .for_each(|new| builder.set_cold_block(clif::Block::new(new)));
            }
        }
        if !is_hasty && (runs_often || !cycles.headers.is_empty()) { Effort::Full } else { Effort::Quick }
    }

    fn ends_in_trap(&self, block: Block) -> bool {
        matches!(self.function.insts[self.function.terminator(block)].op, Op::Trap(..))
    }

    /// Whether a block is a way to a trap, or calls a slow path.
    fn is_rare(&self, block: Block) -> bool {
        let calls_slow_path = |&inst: &Inst| self.out.plan.module.slow_path(self.function.insts[inst].op).is_some();
        block != self.function.entry()
            && (self.ends_in_trap(block) || self.function.blocks[block].insts.iter().any(calls_slow_path))
    }

    fn declare_block(&mut self, block: Block) {
        let target = if self.is_rare(block) { self.out.cold_block() } else { self.out.builder.create_block() };
        for &param in &self.function.blocks[block].params {
            let value = self.out.builder.append_block_param(target, machine_type(self.function.ty(param)));
            self.define(param, value);
        }
        self.blocks[block] = Some(target);
    }

    fn prologue(&mut self) {
        if self.out.plan.reach.checks_stack.contains(self.id) {
            self.out.check_stack();
        }
        self.watch_entry();
    }

    fn move_to(&mut self, inst: Inst) {
        let site = self.out.plan.sites.site(self.id, inst);
        self.out.site = SiteOperand::Known(site);
        self.out.builder.set_srcloc(SourceLoc::new(site.0));
    }

    pub fn instruction(&mut self, inst: Inst) {
        let data = &self.function.insts[inst];
        self.move_to(inst);
        self.watch_instruction(data);
        if self.out.plan.is_guarded {
            self.guard_instruction(data);
        }
        match data.op {
            Op::Const(bits) => self.define(data.results[0], Operand::Constant(bits)),
            Op::Unary(_) | Op::Binary(_) | Op::Checked(_) | Op::Overflows(_) => self.scalar(data),
            Op::Compare(_) | Op::Convert(_) | Op::Select => self.scalar(data),
            Op::CondFail(..) => {
                let failed = self.condition(data.args[0]);
                self.out.leave_when(failed, Emitter::fail);
            }
            Op::Apply(callee) => {
                let caller = self.id;
                self.call(data, |out, args| out.call_function(caller, callee, args))
            }
            Op::ClassMethod(selector) => self.call(data, |out, args| out.call_method(selector, args)),
            Op::ApplyExtern(callee) => self.call(data, |out, args| out.call_extern(callee, args)),
            Op::Br => {
                let (target, args) = self.edge(&data.edges[0]);
                self.out.ins().jump(target, &args);
            }
            Op::CondBr => self.conditional_branch(data),
            Op::Switch => self.switch(data),
            Op::Return => {
                self.watch_return();
                let results = self.values(&data.args);
                self.out.ins().return_(&results);
            }
            Op::Trap(..) => self.out.fail(),
            _ => self.object_instruction(data),
        }
    }

    fn call(&mut self, data: &InstData, call: impl FnOnce(&mut Emitter<'a>, &[Value]) -> Values) {
        let args = self.values(&data.args);
        let results = call(self.out, &args);
        self.define_all(&data.results, &results);
    }

    /// A flag to branch on. A negated comparison becomes the opposite one, which fuses with the branch.
    pub fn condition(&mut self, flag: ir::Value) -> Value {
        match self.function.def_inst(flag) {
            Some(InstData { op: Op::Binary(BinaryOp::Xor), args, .. })
                if self.function.constant(args[1]) == Some(1) =>
            {
                let negated = self.value(args[0]);
                self.out.is_zero(negated)
            }
            _ => self.value(flag),
        }
    }

    pub fn target(&self, block: Block) -> clif::Block {
        self.blocks[block].expect("no edge leads to the entry")
    }

    fn edge(&mut self, edge: &Edge) -> (clif::Block, Arguments) {
        let target = self.batches.entrance(self.current, edge.target).unwrap_or_else(|| self.target(edge.target));
        (target, edge.args.iter().map(|&arg| self.value(arg).into()).collect())
    }

    /// The first target is laid out next, as in the source, unless it leaves a loop that the second stays in.
    fn conditional_branch(&mut self, data: &InstData) {
        let flag = self.condition(data.args[0]);
        let depth = |index: usize| self.loops.as_ref().map_or(0, |loops| loops.depth(data.edges[index].target));
        let is_overflow = self.function.def_inst(data.args[0]).is_some_and(|def| matches!(def.op, Op::Overflows(_)));
        let usual = usize::from(!self.out.is_hot || depth(0) < depth(1) || is_overflow);
        let (next, next_args) = self.edge(&data.edges[usual]);
        // Cranelift would put the moves of an edge to a join right here, for the usual path to jump over.
        let other = &data.edges[1 - usual];
        let has_detour =
            self.out.is_hot && self.cfg.predecessors(other.target).len() > 1 && !self.is_rare(other.target);
        let (away, away_args) =
            if has_detour { (self.out.builder.create_block(), Arguments::new()) } else { self.edge(other) };
        if usual == 0 {
            self.out.branch(flag, (next, &next_args), (away, &away_args));
        } else {
            self.out.ins().brif(flag, away, &away_args, next, &next_args);
        }
        if has_detour {
            self.out.builder.switch_to_block(away);
            let (target, args) = self.edge(other);
            self.out.ins().jump(target, &args);
        }
    }

    fn switch(&mut self, data: &InstData) {
        let mut index = self.value(data.args[0]);
        if self.type_of(index) != types::I64 {
            index = self.out.ins().uextend(types::I64, index);
        }
        let edges: Vec<_> = data.edges.iter().map(|edge| self.edge(edge)).collect();
        let (default, cases) = edges.split_last().expect("a switch has an edge");
        if edges.len() <= MAX_COMPARED_EDGES {
            for (case, (target, args)) in (0..).zip(cases) {
                let (matches, next) =
                    (self.out.ins().icmp_imm_s(IntCC::Equal, index, case), self.out.builder.create_block());
                self.out.ins().brif(matches, *target, args, next, &[]);
                self.out.builder.switch_to_block(next);
            }
            self.out.ins().jump(default.0, &default.1);
            return;
        }
        if self.function.ty(data.args[0]) == ir::Type::I64 {
            let limit = self.out.word(cases.len() as i64);
            index = self.out.ins().umin(index, limit);
        }
        let index = self.out.ins().ireduce(types::I32, index);
        let pool = &mut self.out.builder.func.dfg.value_lists;
        let calls: Vec<_> =
            edges.iter().map(|(target, args)| BlockCall::new(*target, args.iter().copied(), pool)).collect();
        let table = self.out.builder.create_jump_table(JumpTableData::new(calls[cases.len()], &calls[..cases.len()]));
        self.out.ins().br_table(index, table);
    }

    pub fn define(&mut self, value: ir::Value, operand: impl Into<Operand>) {
        self.operands[value] = Some(operand.into());
    }

    pub fn define_all(&mut self, values: &[ir::Value], results: &[Value]) {
        values.iter().zip(results).for_each(|(&value, &result)| self.define(value, result));
    }

    pub fn operand(&self, value: ir::Value) -> Operand {
        self.operands[value].expect("a definition dominates its uses")
    }

    pub fn value(&mut self, value: ir::Value) -> Value {
        match (self.operand(value), machine_type(self.function.ty(value))) {
            (Operand::Constant(bits), types::F64) => self.out.ins().f64const(f64::from_bits(bits as u64)),
            (Operand::Constant(bits), types::F32) => self.out.ins().f32const(f64::from_bits(bits as u64) as f32),
            (Operand::Constant(bits), ty) => self.out.ins().iconst(ty, bits & (u64::MAX >> (64 - ty.bits())) as i64),
            (Operand::At(..), _) => {
                let (base, offset) = self.address(value);
                self.out.offset(base, offset)
            }
        }
    }

    pub fn values(&mut self, values: &[ir::Value]) -> Values {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// An address or a reference, as a base and an offset.
    pub fn address(&mut self, value: ir::Value) -> (Value, i64) {
        match self.operand(value) {
            Operand::Constant(word) => (self.out.word(word), 0),
            Operand::At(Base::Value(base), offset) => (base, offset),
            Operand::At(Base::Data, offset) => self.out.data(offset),
            Operand::At(Base::Stack(slot), offset) => (self.out.ins().stack_addr(POINTER, slot, 0), offset),
        }
    }

    pub fn reference_type(&self, value: ir::Value) -> RefType {
        self.function.ty(value).reference().expect("the verifier checks operand types")
    }

    pub fn type_of(&self, value: Value) -> clif::Type {
        self.out.builder.func.dfg.value_type(value)
    }
}
