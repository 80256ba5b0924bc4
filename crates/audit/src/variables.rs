//! The variables whose ends are landmarks, so that a death has something to be early or late for in silent code.

use std::collections::HashSet;

use arclight_ir::*;

/// The types whose references may keep an object with a deinit alive, going by declarations alone.
pub(crate) struct DeinitHolders(HashSet<ClassId>);

impl DeinitHolders {
    pub fn of(module: &Module) -> Self {
        let mut held_by = vec![Vec::new(); module.classes.len()];
        for (id, class) in &module.classes {
            let layouts = module.all_fields(id).into_iter().map(|field| module.fields[field].layout);
            let leaves = layouts.chain(class.element).flat_map(|layout| module.leaves(layout));
            leaves.filter_map(Type::strong_class).for_each(|held| held_by[held.as_u32() as usize].push(id));
        }
        let mut pending: Vec<_> = module.classes.keys().filter(|&class| module.has_deinit(class)).collect();
        let mut holders = HashSet::new();
        while let Some(class) = pending.pop() {
            for ty in module.supertypes(class).into_iter().filter(|&ty| holders.insert(ty)) {
                pending.extend(&held_by[ty.as_u32() as usize]);
            }
        }
        Self(holders)
    }

    /// The function's variables that may hold such an object, and that change. Constants are left out: a callee may
    /// rightly take over the end of one that it is passed last.
    pub fn variables(&self, module: &Module, function: &Function) -> HashSet<Value> {
        let changes = |op: Op| op.is_call() || matches!(op, Op::Assign | Op::Take);
        let operands = function.body().filter(|(_, data)| changes(data.op)).flat_map(|(_, data)| &data.args);
        let holds_deinit = |&variable: &Value| {
            let mut leaves = function.ty(variable).pointee().into_iter().flat_map(|layout| module.leaves(layout));
            function.def_inst(variable).is_some_and(|def| def.op == Op::AllocStack)
                && function.values[variable].name.is_some()
                && leaves.any(|leaf| leaf.strong_class().is_some_and(|class| self.0.contains(&class)))
        };
        operands.map(|&operand| function.base(operand)).filter(holds_deinit).collect()
    }
}
