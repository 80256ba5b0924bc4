//! Turns copies, destroys and owned reads into the retains and releases of each strength.
//!
//! ```text
//! %b = copy_value %a                        strong_retain %a
//! %b = load %slot : @owned $C          =>   %b = load %slot; strong_retain %b
//! %b = strengthen %weak : @owned $C?        %b = load_weak %weak
//! store [assign] %a, %slot                  %old = load [take] %slot; store [init] %a, %slot; strong_release %old
//! ```
//!
//! Counting nil does nothing, so it is left out where a branch has shown that a reference is nil.

use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use rustc_hash::FxHashMap;

use crate::notes::{NO_OBJECT, Notes};

pub(crate) fn lower_counting(module: &Module, function: &mut Function, notes: &mut Notes) {
    let nils = KnownNils::new(function);
    let mut originals = FxHashMap::default();
    for block in function.order.clone() {
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            match function.insts[inst] {
                InstData { op: Op::EndLifetime, .. } => {}
                InstData { op: Op::Assign, ref args, .. } if function.ty(args[0]).is_counted() => {
                    let [take, destroy] = split_assignment(module, function, inst, Op::DestroyValue);
                    insts.extend([take, inst, destroy]);
                }
                _ => insts.push(inst),
            }
        }
        fuse_weak_accesses(function, &mut insts);
        for inst in insts {
            let data = &mut function.insts[inst];
            match data.op {
                Op::CopyValue => {
                    originals.insert(data.results.remove(0), data.args[0]);
                    data.op = Op::Retain;
                }
                Op::DestroyValue => data.op = Op::Release,
                Op::Trap(..) => data.args.clear(),
                _ => {}
            }
            let data = &function.insts[inst];
            let counts_nothing = |value| !function.is_counted(value) || nils.is_nil(value, block);
            if matches!(data.op, Op::Retain | Op::Release) && counts_nothing(data.args[0]) {
                notes.dropped(function, inst, NO_OBJECT);
            } else {
                function.blocks[block].insts.push(inst);
                retain_owned_read(function, block, inst);
            }
        }
    }
    function.replace_values(&originals);
    function.owners.clear();
}

/// Turns an assignment into a `store [init]`. Gives the `take` to put before it, and the instruction to put after it
/// that ends the old value by `end`.
pub(crate) fn split_assignment(module: &Module, function: &mut Function, assign: Inst, end: Op) -> [Inst; 2] {
    let address = function.insts[assign].args[1];
    let ty = module.type_at(function, address).expect("the address of a slot");
    function.insts[assign].op = Op::Init;
    let take = function.make_inst_for(assign, Op::Take, &[address], &[ty]);
    let end = function.make_inst_for(assign, end, &[function.result(take)], &[]);
    if let Some(remark) = function.remarks.remove(&assign) {
        function.remarks.insert(end, remark);
    }
    [take, end]
}

fn retain_owned_read(function: &mut Function, block: Block, read: Inst) {
    let InstData { op, span, ref args, ref results, .. } = function.insts[read];
    let Some(&result) = results.first().filter(|&&result| function.ownership(result) == Ownership::Owned) else {
        return;
    };
    match op {
        // The test and the retain are one step, since another thread may be releasing the object.
        Op::Strengthen if strength(function, args[0]) == Some(Strength::Weak) => function.insts[read].op = Op::LoadWeak,
        Op::Strengthen if strength(function, args[0]) == Some(Strength::Unowned) => {
            function.insts[read].op = Op::StrongRetainUnowned
        }
        Op::Load | Op::Weaken | Op::Strengthen => {
            let retain = function.make_inst(Op::Retain, &[result], &[], span);
            function.blocks[block].insts.push(retain);
            if let Some(remark) = function.remarks.remove(&read) {
                function.remarks.insert(retain, remark);
            }
        }
        _ => {}
    }
}

/// Lets a weak slot be read and written directly, with no weak value in between.
fn fuse_weak_accesses(function: &mut Function, insts: &mut Vec<Inst>) {
    let mut fused = Vec::new();
    for (position, &first) in insts.iter().enumerate() {
        let InstData { op, ref args, ref results, .. } = function.insts[first];
        let (&[source], &[value]) = (&args[..], &results[..]) else { continue };
        if strength(function, value) != Some(Strength::Weak) || function.ownership(value) != Ownership::Owned {
            continue;
        }
        let is_harmless = |data: &InstData| {
            data.op.is_pure() || matches!(data.op, Op::BeginAccess(_) | Op::EndAccess | Op::CheckAccess(_))
        };
        let may_intervene = |data: &InstData| {
            !data.args.contains(&value) && (is_harmless(data) || (op, data.op) == (Op::Weaken, Op::Take))
        };
        let mut later = insts[position + 1..].iter().copied().filter(|&inst| !may_intervene(&function.insts[inst]));
        let uses_value = |inst: Inst, op| function.insts[inst].op == op && function.insts[inst].args[0] == value;
        match (op, later.next(), later.next()) {
            (Op::Weaken, Some(store), _) if uses_value(store, Op::Init) => {
                (function.insts[store].op, function.insts[store].args[0]) = (Op::StoreWeak, source);
                if let Some(remark) = function.remarks.remove(&first) {
                    function.remarks.insert(store, remark);
                }
                fused.push(first);
            }
            (Op::Load, Some(read), Some(destroy))
                if uses_value(read, Op::Strengthen)
                    && uses_value(destroy, Op::DestroyValue)
                    && function.ownership(function.result(read)) == Ownership::Owned =>
            {
                (function.insts[read].op, function.insts[read].args[0]) = (Op::LoadWeak, source);
                fused.extend([first, destroy]);
            }
            _ => {}
        }
    }
    fused.sort_unstable();
    insts.retain(|inst| fused.binary_search(inst).is_err());
}

fn strength(function: &Function, value: Value) -> Option<Strength> {
    function.ty(value).reference().map(|reference| reference.strength)
}

/// For each reference, the blocks that are only entered when it points at no object.
pub(crate) struct KnownNils {
    dominators: Dominators,
    from: FxHashMap<Value, Vec<Block>>,
}

impl KnownNils {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let mut from = FxHashMap::<_, Vec<_>>::default();
        for &block in &cfg.order {
            for (index, edge) in function.edges(block).iter().enumerate() {
                if let Some(nil) =
                    function.nil_on_edge(block, index).filter(|_| cfg.predecessors(edge.target).len() == 1)
                {
                    from.entry(nil).or_default().push(edge.target);
                }
            }
        }
        Self { dominators: Dominators::new(&cfg), from }
    }

    pub fn is_nil(&self, value: Value, block: Block) -> bool {
        self.from.get(&value).is_some_and(|tests| tests.iter().any(|&test| self.dominators.dominates(test, block)))
    }
}
