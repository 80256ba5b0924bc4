//! Copies callees' bodies into a caller, in place of the calls.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use crate::body;
use crate::knowledge::Knowledge;

/// Replaces each call in `sites` by the body given for it.
pub(super) fn splice(caller: &mut Function, sites: &FxHashMap<Inst, &Function>, knowledge: &Knowledge) {
    let survivors = survivors(caller, sites, knowledge);
    for mut block in caller.order.clone() {
        if !caller.blocks[block].insts.iter().any(|inst| sites.contains_key(inst)) {
            continue;
        }
        for inst in std::mem::take(&mut caller.blocks[block].insts) {
            match sites.get(&inst) {
                Some(callee) => {
                    let kept = survivors.get(&inst).map_or(&[][..], |kept| kept);
                    block = copy_body(caller, block, inst, callee, kept);
                }
                None => caller.blocks[block].insts.push(inst),
            }
        }
    }
    caller.remove_unreachable_blocks();
}

/// For each call of a callee with a `trap`, the caller's values that must not be seen to die before that trap.
fn survivors(caller: &Function, sites: &FxHashMap<Inst, &Function>, knowledge: &Knowledge) -> FxHashMap<Inst, Values> {
    let ends_in_trap = |callee: &Function, block| matches!(callee.insts[callee.terminator(block)].op, Op::Trap(..));
    let may_trap = sites.iter().filter(|(_, callee)| callee.order.iter().any(|&block| ends_in_trap(callee, block)));
    let mut survivors: FxHashMap<_, _> = may_trap.map(|(&call, _)| (call, Values::new())).collect();
    if survivors.is_empty() {
        return survivors;
    }
    let uses =
        |inst| caller.references_used_by(inst).filter(|&value| knowledge.facts.must_last(caller, value)).collect();
    let liveness = Liveness::of_uses(caller, &Cfg::new(caller), uses);
    for &block in &caller.order {
        let insts = &caller.blocks[block].insts;
        let Some(first) = insts.iter().position(|inst| survivors.contains_key(inst)) else { continue };
        let mut live = liveness.live_out(caller, block);
        for &inst in insts[first..].iter().rev() {
            caller.insts[inst].results.iter().for_each(|result| _ = live.remove(result));
            if let Some(kept) = survivors.get_mut(&inst) {
                kept.extend(live.iter().copied());
                kept.sort_unstable();
            }
            live.extend(uses(inst));
        }
    }
    survivors
}

/// Continues `block` with a copy of `callee`, and gives the block that follows it.
fn copy_body(caller: &mut Function, block: Block, call: Inst, callee: &Function, kept: &[Value]) -> Block {
    let InstData { args, span: call_span, origin: call_origin, .. } = caller.insts[call].clone();
    let mut values = SecondaryMap::<Value, PackedOption<Value>>::with_capacity(callee.values.len());
    let mut blocks = SecondaryMap::<Block, PackedOption<Block>>::with_capacity(callee.blocks.len());
    callee.params().iter().zip(args).for_each(|(&param, arg)| values[param] = arg.into());
    blocks[callee.entry()] = block.into();

    // Remarks should speak of the user's variables, not of the library's.
    let like = |value: Value| {
        let original = &callee.values[value];
        ValueData { name: original.name.clone().filter(|_| callee.span.is_user()), ..*original }
    };
    let mut copies = Vec::new();
    for &original in &callee.order {
        let copy = blocks[original].expand().unwrap_or_else(|| caller.add_block());
        blocks[original] = copy.into();
        for &param in callee.blocks[original].params.iter().filter(|_| original != callee.entry()) {
            let twin = caller.values.push(ValueData { def: Def::Param(copy), ..like(param) });
            caller.blocks[copy].params.push(twin);
            values[param] = twin.into();
        }
        for data in callee.blocks[original].insts.iter().map(|&inst| &callee.insts[inst]) {
            let twin = body::append_copy(caller, copy, data.clone(), data.results.iter().map(|&result| like(result)));
            data.results.iter().zip(&caller.insts[twin].results).for_each(|(&old, &new)| values[old] = new.into());
            copies.push(twin);
        }
    }

    let after = caller.continuation(call);
    for copy in copies {
        let data = &mut caller.insts[copy];
        data.operands_mut().for_each(|operand| *operand = values[*operand].unwrap());
        data.edges.iter_mut().for_each(|edge| edge.target = blocks[edge.target].unwrap());
        if !data.span.is_user() {
            (data.span, data.origin) = (call_span, call_origin.inside());
        }
        match data.op {
            Op::Return => body::make_jump(data, Edge::new(after, &data.args)),
            Op::Trap(..) => data.args.extend_from_slice(kept),
            _ => {}
        }
    }
    after
}
