//! Removes the exclusivity checks that cannot fail, and the bookkeeping that only they would read.
//!
//! ```text
//! begin_access [modify] %slot
//! apply @append(%slot)           =>   apply @append(%slot)
//! end_access %slot
//! ```
//!
//! A check fails only inside a conflicting access to the same variable or field. So an access must be *tracked* only if
//! something that runs inside it, a deinit included, may make a conflicting check. And a check is needed only if it may
//! run inside a tracked access that it conflicts with.

use arclight_arc::facts::{Facts, Location, LocationSet, Root};
use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;

pub(crate) fn remove_exclusivity_checks(module: &mut Module, facts: &Facts) {
    let is_check = |op| matches!(op, Op::CheckAccess(_) | Op::BeginAccess(_));
    let checking = module.map_functions(|id, function| body::contains(function, is_check).then_some(id));
    let checking: Vec<_> = checking.into_iter().flatten().collect();
    let mut conflicts = Conflicts::default();
    for &id in &checking {
        let function = &module.functions[id];
        // The facts do not say which variable an address parameter stands for.
        let is_anonymous = |data: &InstData| matches!(root(module, function, data.args[0]), Root::Param(_));
        if function.body().any(|(_, data)| is_check(data.op) && is_anonymous(data)) {
            return;
        }
        conflicts.find_in(module, facts, id);
    }
    let exposed = conflicts.exposed_functions(module, facts);
    for id in checking {
        module.edit(id, |module, function| conflicts.rewrite(module, function, id, exposed.contains(id)));
    }
}

fn root(module: &Module, function: &Function, address: Value) -> Root {
    Location::of(module, function, address).root
}

/// An access that is open.
#[derive(Clone, Copy, PartialEq)]
struct Open {
    address: Value,
    root: Root,
    access: Access,
}

#[derive(Default)]
struct Conflicts {
    /// The addresses whose accesses are tracked. An `end_access` names only the address, so they are decided together.
    tracked: FxHashSet<(FuncId, Value)>,
    /// For each root with a tracked access, whether one of those modifies.
    contested: FxHashMap<Root, bool>,
    /// The instructions that may make a conflicting check inside a tracked access.
    suspects: FxHashSet<(FuncId, Inst)>,
}

impl Conflicts {
    fn find_in(&mut self, module: &Module, facts: &Facts, id: FuncId) {
        let function = &module.functions[id];
        let mut on_entry = SecondaryMap::<Block, Vec<Open>>::new();
        for block in Cfg::new(function).order {
            let mut open = std::mem::take(&mut on_entry[block]);
            for &inst in &function.blocks[block].insts {
                if !open.is_empty() {
                    self.find_at(module, facts, (id, inst), &open);
                }
                match (function.insts[inst].op, &function.insts[inst].args[..]) {
                    (Op::BeginAccess(access), &[address]) => {
                        open.push(Open { address, root: root(module, function, address), access })
                    }
                    (Op::EndAccess, &[address]) => {
                        open.iter().rposition(|scope| scope.address == address).map(|index| open.remove(index));
                    }
                    _ => {}
                }
            }
            for edge in function.edges(block).iter().filter(|_| !open.is_empty()) {
                let known = &mut on_entry[edge.target];
                let missing: Vec<_> = open.iter().filter(|scope| !known.contains(scope)).collect();
                known.extend(missing);
            }
        }
    }

    fn find_at(&mut self, module: &Module, facts: &Facts, (id, inst): (FuncId, Inst), open: &[Open]) {
        let effects = facts.summaries.of(module, &module.functions[id], inst);
        for scope in open {
            let modifies = scope.access == Access::Modify;
            if touches(&effects.modify_checks, scope.root) || (modifies && touches(&effects.read_checks, scope.root)) {
                self.tracked.insert((id, scope.address));
                *self.contested.entry(scope.root).or_default() |= modifies;
                self.suspects.insert((id, inst));
            }
        }
    }

    /// The functions that a suspect may run. Any of them may release, so the deinits are among them.
    fn exposed_functions(&self, module: &Module, facts: &Facts) -> EntitySet<FuncId> {
        let mut pending: Vec<_> = self.suspects.iter().map(|&(id, inst)| module.functions[id].insts[inst].op).collect();
        if !pending.is_empty() {
            pending.extend(module.classes.values().filter_map(|class| class.deinit).map(Op::Apply));
        }
        let (mut functions, mut selectors) = (EntitySet::new(), EntitySet::new());
        while let Some(op) = pending.pop() {
            match op {
                Op::Apply(callee) if functions.insert(callee) => {
                    pending.extend(module.functions[callee].body().map(|(_, data)| data.op).filter(|op| op.is_call()))
                }
                Op::ClassMethod(selector) if selectors.insert(selector) => {
                    pending.extend(facts.calls.implementations(selector).iter().copied().map(Op::Apply))
                }
                _ => {}
            }
        }
        functions
    }

    fn rewrite(&self, module: &Module, function: &mut Function, id: FuncId, is_exposed: bool) {
        let (mut needless, mut untracked) = (EntitySet::new(), Vec::new());
        for (inst, data) in function.body() {
            let is_tracked = || self.tracked.contains(&(id, data.args[0]));
            match data.op {
                Op::BeginAccess(_) | Op::EndAccess if is_tracked() => {}
                Op::BeginAccess(access) | Op::CheckAccess(access) => {
                    let contest = self.contested.get(&root(module, function, data.args[0]));
                    let may_conflict = contest.is_some_and(|&modifies| modifies || access == Access::Modify);
                    if may_conflict && (is_exposed || self.suspects.contains(&(id, inst))) {
                        untracked.push((inst, access));
                    } else {
                        needless.insert(inst);
                    }
                }
                Op::EndAccess => _ = needless.insert(inst),
                _ => {}
            }
        }
        untracked.into_iter().for_each(|(inst, access)| function.insts[inst].op = Op::CheckAccess(access));
        function.retain_insts(|_, inst| !needless.contains(inst));
    }
}

fn touches(checks: &LocationSet, root: Root) -> bool {
    (checks.has_all_shared() && root.is_shared())
        || checks.listed().binary_search_by_key(&root, |location| location.root).is_ok()
}
