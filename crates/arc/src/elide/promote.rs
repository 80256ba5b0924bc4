//! Turns variables into SSA values, so that reading one no longer retains.
//!
//! ```text
//! %x = alloc_stack : *$Node?
//! store [init] %new, %x
//! %read = load %x              =>   apply @use(%new)
//! apply @use(%read)                 end_lifetime %new
//! end_lifetime %read                end_lifetime %new
//! %held = load [take] %x
//! end_lifetime %held
//! ```
//!
//! **Anchored:** the variable and the read become one value, which lives until the later of their two ends.
//!
//! A variable stays in memory if its address is passed to a call.

use arclight_ir::analysis::{Cfg, Dominators, SsaUpdater};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Notes;
use crate::facts::Location;
use crate::notes::describe;

/// Promotes every stack slot whose address is only loaded from and stored to.
pub fn promote_slots(module: &Module, function: &mut Function, notes: &mut Notes) {
    let promotable = promotable_slots(function);
    if promotable.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let mut promotion =
        Promotion { module, notes, promotable, leaves: FxHashMap::default(), replacements: FxHashMap::default() };
    for &block in &cfg.order {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if promotion.rewrite(function, block, inst) {
                function.blocks[block].insts.push(inst);
            }
        }
    }
    promotion.connect_blocks(function, &cfg);
}

fn promotable_slots(function: &Function) -> FxHashSet<Value> {
    let slots = function.body().filter(|(_, data)| data.op == Op::AllocStack);
    let mut promotable: FxHashSet<_> = slots.map(|(_, data)| data.results[0]).collect();
    if !promotable.is_empty() {
        for (_, data) in function.body().filter(|(_, data)| needs_real_address(data.op)) {
            data.args.iter().for_each(|&arg| _ = promotable.remove(&function.base(arg)));
        }
    }
    promotable
}

/// An open exclusive access counts, since checks compare their address with its own.
fn needs_real_address(op: Op) -> bool {
    op.is_call() || matches!(op, Op::BeginAccess(_) | Op::MoveElements | Op::AddressToPointer)
}

/// A pass may have made the variable, in place of a global or of an object's field.
fn already_held(function: &Function, address: Value) -> Elision {
    let is_written = function.def_inst(function.base(address)).is_some_and(|slot| slot.origin != Origin::Unknown);
    match is_written {
        true => Elision::anchored("promote", "the variable already holds it"),
        false => Elision::anchored("promote", "what holds it has become a local variable"),
    }
}

struct Promotion<'a> {
    module: &'a Module,
    notes: &'a mut Notes,
    promotable: FxHashSet<Value>,
    leaves: FxHashMap<Location, Leaf>,
    replacements: FxHashMap<Value, Value>,
}

/// One slot of a promoted variable.
struct Leaf {
    ty: Type,
    name: Option<Name>,
    /// What each block that touches the slot leaves in it; `None` once it has been taken.
    contents: FxHashMap<Block, Option<Value>>,
    /// Reads of what the slot held on entry to their block.
    early_reads: Vec<(Block, Value)>,
}

impl Promotion<'_> {
    /// Does to the promoted slots what `inst` would, and tells whether it is still needed.
    fn rewrite(&mut self, function: &mut Function, block: Block, inst: Inst) -> bool {
        let InstData { op, args, results, span, .. } = function.insts[inst].clone();
        let address = if op == Op::AllocStack { results.first() } else { args.last() };
        let Some(&address) = address.filter(|&&address| self.promotable.contains(&function.base(address))) else {
            return true;
        };
        match op {
            Op::Load | Op::Take => {
                if op == Op::Load {
                    self.notes.elided(function, inst, already_held(function, address));
                }
                self.read(function, block, address, results[0]);
                if op == Op::Take {
                    self.leaf(function, address).contents.insert(block, None);
                }
            }
            Op::Assign if function.ty(args[0]).is_counted() => {
                let old = self.current(function, block, address, span);
                let marker = function.make_inst_for(inst, Op::EndLifetime, &[old], &[]);
                function.blocks[block].insts.push(marker);
                self.write(function, block, address, args[0]);
            }
            Op::Init | Op::Assign => self.write(function, block, address, args[0]),
            Op::IsUnique(seen) => {
                // The test takes the variable's count and gives a new value, so another live copy shows as a retain.
                let held = self.current(function, block, address, span);
                let test = function.make_inst_for(inst, Op::BeginCow(seen), &[held], &[Type::Bool, function.ty(held)]);
                function.blocks[block].insts.push(test);
                let tested = function.insts[test].results.clone();
                self.replacements.insert(results[0], tested[0]);
                self.write(function, block, address, tested[1]);
            }
            _ => {}
        }
        false
    }

    /// A placeholder for what the slot holds at this point.
    fn current(&mut self, function: &mut Function, block: Block, address: Value, span: Span) -> Value {
        let ty = self.leaf(function, address).ty;
        let placeholder = function.make_inst(Op::Take, &[address], &[ty], span);
        self.read(function, block, address, function.result(placeholder));
        function.result(placeholder)
    }

    fn read(&mut self, function: &Function, block: Block, address: Value, result: Value) {
        let leaf = self.leaf(function, address);
        match leaf.contents.get(&block) {
            Some(&Some(held)) => _ = self.replacements.insert(result, held),
            _ => leaf.early_reads.push((block, result)),
        }
    }

    fn write(&mut self, function: &mut Function, block: Block, address: Value, value: Value) {
        let leaf = self.leaf(function, address);
        leaf.contents.insert(block, Some(value));
        if function.values[value].name.is_none() && function.constant(value).is_none() {
            function.values[value].name = leaf.name.clone();
        }
    }

    fn leaf(&mut self, function: &Function, address: Value) -> &mut Leaf {
        let module = self.module;
        self.leaves.entry(Location::of(module, function, address)).or_insert_with(|| Leaf {
            ty: module.type_at(function, address).expect("the address of a slot"),
            name: function.values[function.base(address)]
                .name
                .as_ref()
                .and_then(|_| describe(module, function, address).path().map(Name::from)),
            contents: FxHashMap::default(),
            early_reads: Vec::new(),
        })
    }

    /// Answers the reads that look past the top of their block.
    fn connect_blocks(mut self, function: &mut Function, cfg: &Cfg) {
        let dominators = Dominators::new(cfg);
        let updater = SsaUpdater::new(cfg, &dominators);
        let is_trap = |&&block: &&Block| matches!(function.insts[function.terminator(block)].op, Op::Trap(..));
        let traps = cfg.order.iter().filter(is_trap).copied().collect_vec();

        for (_, leaf) in self.leaves.into_iter().sorted_unstable_by_key(|entry| entry.0) {
            let mut nil = None;
            let mut nil = |function: &mut Function| *nil.get_or_insert_with(|| function.zero(leaf.ty));
            // An emptied slot must not carry its old value on to a trap, which would keep the object alive.
            let is_emptied = leaf.ty.is_counted() && !traps.is_empty();
            let exits = leaf
                .contents
                .iter()
                .filter_map(|(&block, &held)| Some((block, held.or_else(|| is_emptied.then(|| nil(function)))?)));
            let exits: FxHashMap<_, _> = exits.collect();
            let mut variable = updater.variable(leaf.ty, leaf.name, exits.clone());
            for (block, result) in leaf.early_reads {
                self.replacements.insert(result, variable.on_entry(function, block));
            }

            // A trap releases nothing, so what a variable holds must stay alive up to it.
            for &trap in traps.iter().filter(|_| leaf.ty.strong_class().is_some()) {
                let held = exits.get(&trap).copied().unwrap_or_else(|| variable.on_entry(function, trap));
                if function.is_counted(held) {
                    let terminator = function.terminator(trap);
                    function.insts[terminator].args.push(held);
                }
            }
        }
        function.replace_values(&self.replacements);
    }
}
