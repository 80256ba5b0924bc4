//! Computes each value once: folds constants, applies identities, reuses an equal value from a dominating instruction,
//! and uses what the dominating branches and checks have shown.
//!
//! ```text
//! %a = cmp [slt] %i, %n              %a = cmp [slt] %i, %n
//! cond_fail [index] %a, ""           cond_fail [index] %a, ""
//! %b = cmp [sle] %n, %i         =>   return %true
//! return %b
//! ```
//!
//! Only pure instructions and checks that an identical check dominates are removed, so no trap is lost or moved.
//! Constants gather in the entry block.

use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::algebra::{self, Simpler};
use crate::body;
use crate::knowledge::Knowledge;

/// How far a condition is taken apart into the conditions that it implies.
const DEEPEST_CONDITION: u32 = 4;

/// Folds the whole function, and tells whether that may let the control flow be simplified.
pub(super) fn fold(module: &Module, function: &mut Function, cfg: &Cfg, knowledge: &Knowledge) -> bool {
    let inst_count = cfg.order.iter().map(|&block| function.blocks[block].insts.len()).sum::<usize>();
    let mut folder = Folder {
        module,
        knowledge,
        equals: SecondaryMap::with_capacity(function.values.len()),
        function,
        constants: FxHashMap::with_capacity_and_hasher(inst_count.min(16), FxBuildHasher),
        pool: Vec::new(),
        computed: FxHashMap::with_capacity_and_hasher(inst_count / 2, FxBuildHasher),
        undo: Vec::with_capacity(inst_count / 2),
        affects_flow: false,
    };
    let mut scopes = Vec::new();
    for (block, depth) in body::dominator_preorder(cfg, &Dominators::new(cfg)) {
        if let Some(&mark) = scopes.get(depth) {
            folder.forget_since(mark);
            scopes.truncate(depth);
        }
        scopes.push(folder.undo.len());
        if let Some((source, index)) = body::only_edge_into(folder.function, cfg, block) {
            folder.assume_edge(source, index);
        }
        folder.fold_block(block);
    }
    let Folder { pool, affects_flow, .. } = folder;
    function.blocks[cfg.order[0]].insts.splice(0..0, pool);
    affects_flow
}

/// An operation with its operands, and the type of its result where they do not settle that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Expression(Op, [Option<Value>; 3], Option<Type>);

impl Expression {
    fn new(op: Op, args: &[Value]) -> Self {
        Self(op, [0, 1, 2].map(|index| args.get(index).copied()), None)
    }
}

/// What to take back on leaving the part of the function that a block dominates.
enum Undo {
    Computed(Expression, Option<Value>),
    Equals(Value),
}

struct Folder<'a> {
    module: &'a Module,
    knowledge: &'a Knowledge,
    function: &'a mut Function,
    /// What to use in place of a value.
    equals: SecondaryMap<Value, PackedOption<Value>>,
    constants: FxHashMap<(Type, i64), Value>,
    /// The instructions that define `constants`.
    pool: Vec<Inst>,
    computed: FxHashMap<Expression, Value>,
    undo: Vec<Undo>,
    affects_flow: bool,
}

impl Folder<'_> {
    fn fold_block(&mut self, block: Block) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        let had_work = insts.len() > 1;
        insts.retain(|&inst| self.fold_inst(inst));
        self.affects_flow |= had_work && insts.len() == 1 && block != self.function.entry();
        self.function.blocks[block].insts = insts;
    }

    /// Tells whether the instruction is still needed.
    fn fold_inst(&mut self, inst: Inst) -> bool {
        let data = &mut self.function.insts[inst];
        let mut is_changed = false;
        for operand in data.operands_mut() {
            while let Some(equal) = self.equals[*operand].expand() {
                (*operand, is_changed) = (equal, true);
            }
        }
        match (data.op, data.args.first().copied()) {
            (Op::Const(bits), _) => {
                let result = data.results[0];
                let pooled = *self.constants.entry((self.function.ty(result).or_nil(), bits)).or_insert(result);
                if pooled == result {
                    self.pool.push(inst);
                } else {
                    self.equals[result] = pooled.into();
                }
                false
            }
            (Op::CondFail(..), Some(flag)) => {
                if !self.shows_nil(flag, false, 0) {
                    self.assume(flag, false, 0);
                }
                self.function.constant(flag) != Some(0)
            }
            (Op::EndLifetime, Some(value)) => self.known_object(value) != Some(false),
            (Op::Load, Some(address)) if self.is_size_of_empty_buffer(address) => {
                let zero = self.constant(Type::I64, 0);
                self.replace(inst, zero)
            }
            (Op::MoveValue, Some(value)) => self.replace(inst, value),
            (Op::Br | Op::CondBr | Op::Switch, _) => {
                self.affects_flow |= is_changed;
                self.fold_branch(inst);
                true
            }
            (op, _) if op.is_pure() || matches!(op, Op::Checked(_)) => self.fold_expression(inst),
            _ => true,
        }
    }

    fn fold_expression(&mut self, inst: Inst) -> bool {
        let ty = self.function.ty(self.function.result(inst));
        loop {
            let InstData { op, ref args, .. } = self.function.insts[inst];
            let simpler = self.decide(op, args).map(|answer| Simpler::Const(answer.into()));
            let (op, args): (Op, &[Value]) = match simpler.or_else(|| algebra::simplify(self.function, op, args, ty)) {
                None => break,
                Some(Simpler::Value(value)) => return self.replace(inst, value),
                Some(Simpler::Const(bits)) => {
                    let constant = self.constant(ty, bits);
                    return self.replace(inst, constant);
                }
                Some(Simpler::Single(op, a)) => (op, &[a]),
                Some(Simpler::Pair(op, a, b)) => (op, &[a, b]),
                Some(Simpler::WithConst(op, a, bits)) => (op, &[a, self.constant(self.function.ty(a), bits)]),
            };
            (self.function.insts[inst].op, self.function.insts[inst].args) = (op, args.into());
        }
        let data = &self.function.insts[inst];
        let mut expression = Expression::new(data.op, &data.args);
        expression.2 = matches!(data.op, Op::Convert(_) | Op::PointerToAddress).then_some(ty);
        if let Some(&earlier) = self.computed.get(&expression) {
            return self.replace(inst, earlier);
        }
        self.record(expression, data.results[0]);
        true
    }

    /// Whether `address` is the count or capacity of a class's immortal buffer, which has no room for any element.
    fn is_size_of_empty_buffer(&self, address: Value) -> bool {
        let ops = [address, self.function.base(address)].map(|value| self.function.def_inst(value).map(|data| data.op));
        let [Some(Op::RefElementAddr(field, _)), Some(Op::StaticRef(class))] = ops else { return false };
        let Class { element, fields, .. } = &self.module.classes[class];
        element.is_some() && fields[..2].contains(&field)
    }

    /// Answers a test of a reference from its possible classes, or from an earlier test.
    fn decide(&self, op: Op, args: &[Value]) -> Option<bool> {
        match (op, args) {
            (Op::IsInstance(class), &[object]) => self.knowledge.is_instance(self.module, self.function, object, class),
            (Op::Compare(comparison), &[a, b]) if self.function.ty(a).reference().is_some() => {
                let differ = self.function.constant(b).is_some() && self.known_object(a) == Some(true);
                differ.then_some(comparison == Comparison::Ne)
            }
            _ => None,
        }
    }

    fn known_object(&self, value: Value) -> Option<bool> {
        let answer = self.computed.get(&Expression::new(Op::IsObject, &[value]))?;
        self.function.constant(*answer).map(|bits| bits != 0)
    }

    fn fold_branch(&mut self, branch: Inst) {
        let Some(&tested) = self.function.insts[branch].args.first() else { return };
        self.affects_flow |= self.function.constant(tested).is_some();
        if self.function.insts[branch].op == Op::CondBr
            && let Some(flag) = algebra::negated(self.function, tested)
        {
            self.function.insts[branch].args[0] = flag;
            self.function.insts[branch].edges.swap(0, 1);
        }
    }

    fn assume_edge(&mut self, source: Block, index: usize) {
        let branch = &self.function.insts[self.function.terminator(source)];
        match (branch.op, &branch.args[..]) {
            (Op::CondBr, &[flag]) => self.assume(flag, index == 0, 0),
            (Op::Switch, &[tag]) if index + 1 < branch.edges.len() => {
                let ty = self.function.ty(tag);
                let case = self.constant(ty, super::evaluate::wrap(ty, index as i64));
                self.assume_equal(tag, case);
            }
            _ => {}
        }
    }

    /// Notes that `flag` is `holds` from here on.
    fn assume(&mut self, flag: Value, holds: bool, depth: u32) {
        let answer = self.constant(Type::Bool, holds.into());
        self.assume_equal(flag, answer);
        let Some(data) = self.function.def_inst(flag).filter(|_| depth < DEEPEST_CONDITION) else { return };
        match (data.op, &data.args.clone()[..]) {
            (Op::Binary(BinaryOp::Xor), &[a, b]) if self.function.constant(b) == Some(1) => {
                self.assume(a, !holds, depth + 1)
            }
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[a, b]) if holds == (op == BinaryOp::And) => {
                self.assume(a, holds, depth + 1);
                self.assume(b, holds, depth + 1);
            }
            (Op::Compare(comparison), &[a, b]) => {
                let Some((other, x, y)) = comparison.opposite(a, b) else { return };
                let contrary = self.constant(Type::Bool, (!holds).into());
                self.record(Expression::new(Op::Compare(other), &[x, y]), contrary);
                if (if holds { comparison } else { other }) == Comparison::Eq && self.function.constant(b).is_some() {
                    self.assume_equal(a, b);
                }
            }
            (Op::IsObject, &[reference]) => self.record(Expression::new(Op::IsObject, &[reference]), answer),
            _ => {}
        }
    }

    /// Whether `flag` being `holds` would show a reference with an observable death to be no object. A check must not
    /// teach that: if it fails, only the markers after it keep the object alive up to the trap.
    fn shows_nil(&self, flag: Value, holds: bool, depth: u32) -> bool {
        let Some(data) = self.function.def_inst(flag).filter(|_| depth < DEEPEST_CONDITION) else { return false };
        let must_last = || self.knowledge.facts.must_last(self.function, data.args[0]);
        match data.op {
            Op::Binary(op) => {
                data.args.iter().any(|&part| self.shows_nil(part, holds != (op == BinaryOp::Xor), depth + 1))
            }
            Op::IsObject | Op::Compare(Comparison::Ne) => !holds && must_last(),
            Op::Compare(Comparison::Eq) => holds && must_last(),
            _ => false,
        }
    }

    fn assume_equal(&mut self, value: Value, constant: Value) {
        if self.function.constant(value).is_none() && self.equals[value].is_none() {
            self.equals[value] = constant.into();
            self.undo.push(Undo::Equals(value));
        }
    }

    fn record(&mut self, expression: Expression, value: Value) {
        self.undo.push(Undo::Computed(expression, self.computed.insert(expression, value)));
    }

    fn forget_since(&mut self, mark: usize) {
        for undo in self.undo.drain(mark..).rev() {
            match undo {
                Undo::Computed(expression, Some(earlier)) => _ = self.computed.insert(expression, earlier),
                Undo::Computed(expression, None) => _ = self.computed.remove(&expression),
                Undo::Equals(value) => self.equals[value] = None.into(),
            }
        }
    }

    /// Uses `value` in place of the instruction's result, and tells that the instruction is not needed.
    fn replace(&mut self, inst: Inst, value: Value) -> bool {
        let result = self.function.result(inst);
        self.equals[result] = value.into();
        if self.function.is_counted(value) && self.function.values[value].name.is_none() {
            self.function.values[value].name = self.function.values[result].name.take();
        }
        false
    }

    fn constant(&mut self, ty: Type, bits: i64) -> Value {
        *self.constants.entry((ty.or_nil(), bits)).or_insert_with(|| {
            let inst = self.function.make_inst(Op::Const(bits), &[], &[ty.or_nil()], self.function.span);
            self.pool.push(inst);
            self.function.result(inst)
        })
    }
}
