//! The ways to change a function's body.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::*;

impl Function {
    /// Appends an empty block to the body.
    pub fn add_block(&mut self) -> Block {
        let block = self.blocks.push(BlockData::default());
        self.order.push(block);
        block
    }

    /// Appends a parameter to `block`.
    pub fn add_param(&mut self, block: Block, Param { ty, ownership }: Param) -> Value {
        let value = self.values.push(ValueData { ty, ownership, def: Def::Param(block), name: None });
        self.blocks[block].params.push(value);
        value
    }

    /// Makes an instruction that is in no block yet. Its counted results are owned, unless they are constants.
    pub fn make_inst(&mut self, op: Op, args: &[Value], result_types: &[Type], span: Span) -> Inst {
        let inst = self.insts.next_key();
        let result = |&ty: &Type| {
            let ownership = match op {
                Op::Const(_) | Op::Convert(_) => Ownership::Trivial,
                Op::StaticRef(_) | Op::StringLiteral(_) => Ownership::Guaranteed,
                _ => Param::owned(ty).ownership,
            };
            self.values.push(ValueData { ty, ownership, def: Def::Result(inst), name: None })
        };
        let results = result_types.iter().map(result).collect();
        self.insts.push(InstData { op, args: args.into(), results, edges: Vec::new(), span, origin: Origin::Unknown })
    }

    /// Like [`Function::make_inst`], for an instruction that does part of the work of `original`, and so has its position
    /// and its origin.
    pub fn make_inst_for(&mut self, original: Inst, op: Op, args: &[Value], result_types: &[Type]) -> Inst {
        let inst = self.make_inst(op, args, result_types, self.insts[original].span);
        self.insts[inst].origin = self.insts[original].origin;
        inst
    }

    /// Puts a new block on the `index`th edge of `source`, and gives it. The edge's arguments move to the new block.
    pub fn split_edge(&mut self, source: Block, index: usize) -> Block {
        let (middle, terminator) = (self.add_block(), self.terminator(source));
        let onward = std::mem::replace(&mut self.insts[terminator].edges[index], middle.into());
        let jump = self.make_inst(Op::Br, &[], &[], self.insts[terminator].span);
        self.insts[jump].edges.push(onward);
        self.blocks[middle].insts.push(jump);
        middle
    }

    /// Appends an instruction to `block`, and gives its results.
    pub fn append(&mut self, block: Block, op: Op, args: &[Value], result_types: &[Type], span: Span) -> Values {
        let inst = self.make_inst(op, args, result_types, span);
        self.blocks[block].insts.push(inst);
        self.insts[inst].results.clone()
    }

    /// Removes the instructions for which `keep` does not hold. It must not look at the lists of instructions.
    pub fn retain_insts(&mut self, mut keep: impl FnMut(&Self, Inst) -> bool) {
        for index in 0..self.order.len() {
            let block = self.order[index];
            let mut insts = std::mem::take(&mut self.blocks[block].insts);
            insts.retain(|&inst| keep(self, inst));
            self.blocks[block].insts = insts;
        }
    }

    /// Removes the instructions that define, or take as an argument, a value for which `is_unwanted` holds.
    pub fn remove_mentions(&mut self, is_unwanted: impl Fn(Value) -> bool) {
        self.retain_insts(|function, inst| {
            let data = &function.insts[inst];
            !data.results.iter().chain(&data.args).any(|&value| is_unwanted(value))
        });
    }

    /// A new block whose parameters are the results of `inst`, which is about to be replaced by code that jumps there.
    pub fn continuation(&mut self, inst: Inst) -> Block {
        let block = self.add_block();
        for result in std::mem::take(&mut self.insts[inst].results) {
            self.values[result].def = Def::Param(block);
            self.blocks[block].params.push(result);
        }
        block
    }

    /// A new zero or nil, at the top of the function.
    pub fn zero(&mut self, ty: Type) -> Value {
        let (entry, zero) = (self.entry(), self.make_inst(Op::Const(0), &[], &[ty.or_nil()], self.span));
        self.blocks[entry].insts.insert(0, zero);
        self.result(zero)
    }

    /// Runs `insts` whenever the `index`th edge of `source` is taken, before it passes its arguments.
    pub fn insert_on_edge(&mut self, cfg: &Cfg, source: Block, index: usize, insts: Vec<Inst>) {
        if insts.is_empty() {
            return;
        }
        let edges = self.edges(source);
        let (block, position) = match &edges[index] {
            _ if edges.len() == 1 => (source, self.blocks[source].insts.len() - 1),
            edge if edge.args.is_empty() && cfg.predecessors(edge.target).len() == 1 => (edge.target, 0),
            _ => (self.split_edge(source, index), 0),
        };
        self.blocks[block].insts.splice(position..position, insts);
    }

    /// Puts the instructions that `before` lists for each instruction of the body just before it.
    pub fn insert_before(&mut self, mut before: FxHashMap<Inst, Vec<Inst>>) {
        for &block in &self.order {
            let insts = &mut self.blocks[block].insts;
            if !before.is_empty() && insts.iter().any(|inst| before.contains_key(inst)) {
                *insts =
                    insts.iter().flat_map(|inst| before.remove(inst).into_iter().flatten().chain([*inst])).collect();
            }
        }
    }

    /// Each instruction of the body but the terminators, with the one that follows it.
    pub fn successive(&self) -> impl Iterator<Item = (Inst, Inst)> {
        self.order.iter().flat_map(|&block| self.blocks[block].insts.windows(2)).map(|pair| (pair[0], pair[1]))
    }

    /// Replaces every operand and owner that is a key of `replacements`, following chains of replacements.
    pub fn replace_values(&mut self, replacements: &FxHashMap<Value, Value>) {
        if replacements.is_empty() {
            return;
        }
        let replace = |value: &mut Value| {
            while let Some(&replacement) = replacements.get(value) {
                *value = replacement;
            }
        };
        for &block in &self.order {
            for &inst in &self.blocks[block].insts {
                self.insts[inst].operands_mut().for_each(replace);
            }
        }
        self.owners.values_mut().flatten().for_each(replace);
    }
}
