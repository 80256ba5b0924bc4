//! Which slots of a function's variables and `inout` parameters hold a counted reference at the start of each block.

use std::collections::BTreeSet;

use arclight_ir::analysis::Cfg;
use arclight_ir::{Block, Function, InstData, Module, Op, Value};
use cranelift_entity::SecondaryMap;

/// The address of a variable, and the number of one of its slots.
pub type Slot = (Value, usize);

/// The slots that are filled on every path to each block.
pub fn filled_slots(module: &Module, function: &Function, cfg: &Cfg) -> SecondaryMap<Block, Option<BTreeSet<Slot>>> {
    let mut filled = SecondaryMap::<Block, Option<BTreeSet<Slot>>>::new();
    let inout = function.params().iter().filter(|&&param| function.ty(param).pointee().is_some());
    filled[function.entry()] = Some(inout.flat_map(|&param| counted_slots(module, function, param)).collect());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &block in &cfg.order {
            let mut state = filled[block].clone().unwrap_or_default();
            function.blocks[block].insts.iter().for_each(|&it| step(module, function, &function.insts[it], &mut state));
            for edge in function.edges(block) {
                let known = &mut filled[edge.target];
                let met = known.as_ref().map_or_else(|| state.clone(), |known| known & &state);
                has_changed |= known.as_ref().is_some_and(|known| known.len() != met.len());
                *known = Some(met);
            }
        }
    }
    filled
}

fn step(module: &Module, function: &Function, data: &InstData, filled: &mut BTreeSet<Slot>) {
    match data.op {
        Op::Init => filled.extend(counted_slots(module, function, data.args[1])),
        Op::Take | Op::DestroyAddr => {
            counted_slots(module, function, data.args[0]).into_iter().for_each(|slot| _ = filled.remove(&slot));
        }
        _ => {}
    }
}

/// Those at `address`, if that lies in a variable or a parameter.
pub fn counted_slots(module: &Module, function: &Function, address: Value) -> Vec<Slot> {
    let layout = |address| function.ty(address).pointee().expect("an address");
    let (mut variable, mut first) = (address, 0);
    while let Some(data) = function.def_inst(variable).filter(|data| data.op != Op::AllocStack) {
        let Op::StructElementAddr(index) = data.op else { return Vec::new() };
        variable = data.args[0];
        let earlier = &module.parts(layout(variable))[..index as usize];
        first += earlier.iter().map(|&(_, part)| module.leaves(part).len()).sum::<usize>();
    }
    let leaves = (first..).zip(module.leaves(layout(address)));
    leaves.filter(|(_, ty)| ty.is_counted()).map(|(leaf, _)| (variable, leaf)).collect()
}
