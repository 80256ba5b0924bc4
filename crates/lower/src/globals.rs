//! Global and static variables, and the hidden globals that say whether they have been initialised.

use arclight_ir::{self as ir, GlobalId};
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
}
