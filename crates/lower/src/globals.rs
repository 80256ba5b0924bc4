//! Global and static variables, and the hidden globals that say whether they have been initialised.

use arclight_ir::{self as ir, GlobalId, Op, Value};
use arclight_sema::{Substitution, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{Lowering, Namespace};
use crate::types::Stored;

/// The globals made so far.
#[derive(Default)]
pub struct Globals {
    storage: FxHashMap<VarId, GlobalId>,
    states: FxHashMap<VarId, GlobalId>,
    /// The top-level variables that are initialised before any code that is still to be lowered can run.
    pub settled: FxHashSet<VarId>,
    /// The top-level variables that may be used before their initialisation.
    pub used_early: FxHashSet<VarId>,
    /// The top-level variables that are declared without a value.
    pub deferred: FxHashSet<VarId>,
}

impl Lowering<'_> {
    pub fn global(&mut self, var: VarId) -> GlobalId {
        if let Some(&global) = self.globals.storage.get(&var) {
            return global;
        }
        let layout = self.shape(self.stored_global(var)).layout;
        let global = self.add_global(&self.global_name(var), layout);
        self.globals.storage.insert(var, global);
        global
    }

    pub fn stored_global(&self, var: VarId) -> Stored {
        let ty = self.program.substitute(self.program.var_type(var), &Substitution::default());
        Stored { ty, strength: self.program.var(var).strength }
    }

    pub fn global_name(&self, var: VarId) -> String {
        let var = self.program.var(var);
        var.owner.map_or(var.name.to_string(), |owner| format!("{}.{}", self.program.nominal(owner).name, var.name))
    }

    /// The byte that says how far the initialisation of `var` has come.
    pub fn global_state(&mut self, var: VarId) -> GlobalId {
        if let Some(state) = self.existing_global_state(var) {
            return state;
        }
        let layout = self.module.slot(ir::Type::I8);
        let state = self.add_global(&format!("state of {}", self.global_name(var)), layout);
        self.globals.states.insert(var, state);
        state
    }

    pub fn existing_global_state(&self, var: VarId) -> Option<GlobalId> {
        self.globals.states.get(&var).copied()
    }

    pub fn add_global(&mut self, name: &str, layout: ir::LayoutId) -> GlobalId {
        let name = self.unique_name(Namespace::Global, name);
        self.module.globals.push(ir::Global { name, layout })
    }

    /// Keeps each top-level variable that only `main` uses in a slot of `main`, where it can live in registers. What it
    /// holds moves to the global when `main` returns, since globals are never released.
    pub fn localize_globals(&mut self, main: ir::FuncId) {
        let in_order = self.globals.settled.difference(&self.globals.used_early);
        let mut private: FxHashSet<_> = in_order.map(|var| self.globals.storage[var]).collect();
        for (_, function) in self.module.functions.iter().filter(|&(id, _)| id != main) {
            for (_, inst) in function.body() {
                if let Op::GlobalAddr(global) = inst.op {
                    private.remove(&global);
                }
            }
        }
        let mut function = self.module.functions[main].clone();
        let slots = move_to_slots(&mut function, &private, &self.module);
        let mut builder = ir::Builder::new(function);
        for block in builder.function.order.clone() {
            let last = builder.function.terminator(block);
            if builder.function.insts[last].op != Op::Return {
                continue;
            }
            builder.function.blocks[block].insts.pop();
            builder.switch_to(block);
            builder.span = builder.function.insts[last].span;
            for &(global, slot) in &slots {
                if self.module.leaves(self.module.globals[global].layout).iter().any(|leaf| leaf.is_counted()) {
                    let target = builder.global_addr(&self.module, global);
                    move_counted(&mut builder, &self.module, slot, target);
                }
            }
            builder.function.blocks[block].insts.push(last);
        }
        self.module.functions[main] = builder.function;
    }
}

/// Turns the first address of each of `globals`, which is where it is initialised, into a slot that all the others
/// use. Accesses to a slot need no dynamic checks.
fn move_to_slots(
    main: &mut ir::Function,
    globals: &FxHashSet<GlobalId>,
    module: &ir::Module,
) -> Vec<(GlobalId, Value)> {
    let (mut slots, mut slot_of) = (Vec::new(), FxHashMap::default());
    let (mut replacements, mut moved) = (FxHashMap::default(), FxHashSet::default());
    for block in main.order.clone() {
        let mut insts = std::mem::take(&mut main.blocks[block].insts);
        insts.retain(|&inst| match main.insts[inst].op {
            Op::GlobalAddr(global) if globals.contains(&global) => {
                let address = main.result(inst);
                moved.insert(address);
                if let Some(&slot) = slot_of.get(&global) {
                    replacements.insert(address, slot);
                    return false;
                }
                main.insts[inst].op = Op::AllocStack;
                main.values[address].name = Some(module.globals[global].name.clone());
                slot_of.insert(global, address);
                slots.push((global, address));
                true
            }
            Op::CheckAccess(_) | Op::BeginAccess(_) | Op::EndAccess => !moved.contains(&main.insts[inst].args[0]),
            _ => true,
        });
        main.blocks[block].insts = insts;
    }
    main.replace_values(&replacements);
    slots
}

fn move_counted(builder: &mut ir::Builder, module: &ir::Module, source: Value, target: Value) {
    let layout = builder.function.ty(source).pointee().expect("an address");
    if let Some(leaf) = module.slot_type(layout) {
        let value = builder.value(Op::Take, &[source], leaf);
        builder.effect(Op::Init, &[value, target]);
    }
    for index in 0..module.parts(layout).len() {
        let (source, target) = (builder.part_addr(module, source, index), builder.part_addr(module, target, index));
        move_counted(builder, module, source, target);
    }
}
