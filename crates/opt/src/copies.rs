//! Copies blocks within one function, and then makes each use take whichever copy of its value reaches it.

use arclight_ir::analysis::{Cfg, Dominators, SsaUpdater};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::body;

/// What each value is called in one copy.
pub(crate) type Renaming = FxHashMap<Value, Value>;

/// For each value of a copied block, every block that defines it or a copy of it.
#[derive(Default)]
pub(crate) struct Copies(FxHashMap<Value, FxHashMap<Block, Value>>);

impl Copies {
    /// Copies `block`, whose edges lead where they did. `adjust` gets each instruction with its operands renamed, and
    /// may change it. To leave one out, it gives nothing and names the instruction's results itself.
    pub fn copy_block(
        &mut self,
        function: &mut Function,
        block: Block,
        renaming: &mut Renaming,
        mut adjust: impl FnMut(Inst, InstData, &mut Renaming) -> Option<InstData>,
    ) -> Block {
        let (BlockData { params, insts }, copy) = (function.blocks[block].clone(), function.add_block());
        renaming.extend(params.iter().copied().zip(body::add_params_like(function, copy, &params)));
        let mut defined = params;
        for inst in insts {
            let mut data = function.insts[inst].clone();
            defined.extend(&data.results);
            data.operands_mut().for_each(|operand| *operand = renaming.get(operand).copied().unwrap_or(*operand));
            let Some(data) = adjust(inst, data, renaming) else { continue };
            let results = data.results.iter().map(|&result| function.values[result].clone()).collect_vec();
            let twin = body::append_copy(function, copy, data, results.into_iter());
            renaming.extend(function.insts[inst].results.iter().copied().zip(function.insts[twin].results.clone()));
        }
        for original in defined {
            self.0.entry(original).or_default().extend([(block, original), (copy, renaming[&original])]);
        }
        copy
    }

    /// Call this once the edges are as they will stay. `cfg` is the graph that they make.
    pub fn repair_uses(self, function: &mut Function, cfg: &Cfg) {
        function.order.clone_from(&cfg.order);
        let mut uses = Vec::new();
        for &block in &cfg.order {
            self.compute_addresses_again(function, block);
            for &inst in &function.blocks[block].insts {
                let distant = function.insts[inst].operands().filter(|&value| self.is_distant(value, block));
                uses.extend(distant.map(|value| (value, block, inst)));
            }
        }
        uses.sort_unstable();
        let dominators = Dominators::new(cfg);
        let updater = SsaUpdater::new(cfg, &dominators);
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let original = uses[0].0;
            let ValueData { ty, name, .. } = function.values[original].clone();
            let mut variable = updater.variable(ty, name, self.0[&original].clone());
            for &(_, block, inst) in uses {
                let reaching = variable.on_entry(function, block);
                function.insts[inst].operands_mut().filter(|arg| **arg == original).for_each(|arg| *arg = reaching);
            }
        }
    }

    /// Whether `value` has copies, and `block` defines none of them.
    fn is_distant(&self, value: Value, block: Block) -> bool {
        self.0.get(&value).is_some_and(|homes| !homes.contains_key(&block))
    }

    /// No edge can carry an address, so a block that uses a copied one works it out anew.
    fn compute_addresses_again(&self, function: &mut Function, block: Block) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            for index in 0..function.insts[inst].args.len() {
                function.insts[inst].args[index] = self.near_address(function, block, function.insts[inst].args[index]);
            }
            function.blocks[block].insts.push(inst);
        }
    }

    fn near_address(&self, function: &mut Function, block: Block, value: Value) -> Value {
        if function.ty(value).pointee().is_none() || !self.is_distant(value, block) {
            return value;
        }
        let mut data = function.def_inst(value).expect("only the entry block takes addresses").clone();
        data.args.iter_mut().for_each(|arg| *arg = self.near_address(function, block, *arg));
        let twin = body::append_copy(function, block, data, [function.values[value].clone()].into_iter());
        function.result(twin)
    }
}

/// Whether `block` may be copied. Variables and open accesses are known by their one instruction.
pub(crate) fn can_copy(function: &Function, block: Block) -> bool {
    let mut ops = function.blocks[block].insts.iter().map(|&inst| function.insts[inst].op);
    !ops.any(|op| matches!(op, Op::AllocStack | Op::BeginAccess(_)))
}
