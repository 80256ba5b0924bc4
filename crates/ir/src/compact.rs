//! Copies a function without its garbage, which the tables of every analysis would otherwise make room for.

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::*;

impl Function {
    /// A copy whose blocks, instructions and values are numbered in the order of the body.
    ///
    /// It is for the uncounted form before elision: owners and remarks are left behind.
    pub fn compacted(&self) -> Self {
        let inst_count = self.order.iter().map(|&block| self.blocks[block].insts.len()).sum();
        let mut copy = Self {
            blocks: PrimaryMap::with_capacity(self.order.len()),
            insts: PrimaryMap::with_capacity(inst_count),
            values: PrimaryMap::with_capacity(inst_count),
            ..self.declaration()
        };
        let mut blocks = SecondaryMap::with_default(Block::reserved_value());
        let mut values = SecondaryMap::with_default(Value::reserved_value());
        blocks.resize(self.blocks.len());
        values.resize(self.values.len());
        for &original in &self.order {
            let block = copy.blocks.next_key();
            let mut define = |value: Value, def| {
                values[value] = copy.values.push(ValueData { def, ..self.values[value].clone() });
                values[value]
            };
            let params = self.blocks[original].params.iter().map(|&param| define(param, Def::Param(block))).collect();
            let insts = self.blocks[original].insts.iter().map(|&inst| {
                let (mut data, def) = (self.insts[inst].clone(), Def::Result(copy.insts.next_key()));
                data.results.iter_mut().for_each(|result| *result = define(*result, def));
                copy.insts.push(data)
            });
            blocks[original] = copy.blocks.push(BlockData { params, insts: insts.collect() });
        }
        for data in copy.insts.values_mut() {
            data.operands_mut().for_each(|operand| *operand = values[*operand]);
            data.edges.iter_mut().for_each(|edge| edge.target = blocks[edge.target]);
        }
        copy.order = copy.blocks.keys().collect();
        copy
    }
}
