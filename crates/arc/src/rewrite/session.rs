//! Keeps the analyses that the elision passes share, for exactly as long as they are true.

use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Change, Rewriter};
use crate::elide::Plan;
use crate::evidence::Anchors;
use crate::facts::Facts;
use crate::{Notes, check};

/// What is known of a module during elision. Each part is worked out when a pass first needs it.
pub(crate) struct Session {
    facts: Option<Facts>,
    plan: Option<Plan>,
    anchors: Anchors,
    /// The markers at which an observable death may happen, less those that a proven claim has removed.
    markers: SecondaryMap<FuncId, FxHashSet<Inst>>,
    /// The guaranteed values that are proven to be anchored until their function returns.
    lasting: SecondaryMap<FuncId, FxHashSet<Value>>,
}

impl Session {
    pub fn new(module: &Module) -> Self {
        let facts = Facts::new(module);
        let markers = module.map_functions(|id, function| (id, check::observable_markers(function, &facts)));
        let (markers, lasting) = (markers.into_iter().collect(), SecondaryMap::new());
        Self { facts: Some(facts), plan: None, anchors: Anchors::default(), markers, lasting }
    }

    /// Runs a pass on each function.
    pub fn rewrite(
        &mut self,
        name: &'static str,
        module: &mut Module,
        notes: &mut Notes,
        pass: impl Fn(&mut Rewriter) + Sync,
    ) {
        self.run(name, module, notes, |rewriter, _| pass(rewriter));
    }

    /// Runs a pass that asks what could be borrowed. It sees the plan of its function as it was before the pass.
    /// Tells whether it changed anything.
    pub fn rewrite_with_plan(
        &mut self,
        name: &'static str,
        module: &mut Module,
        notes: &mut Notes,
        pass: impl Fn(&mut Rewriter, &Plan) + Sync,
    ) -> bool {
        self.plan(module);
        self.run(name, module, notes, |rewriter, session| session.plan.iter().for_each(|plan| pass(rewriter, plan)))
    }

    /// Runs a pass on the lowered form that asks which values are anchored until their function returns.
    pub fn rewrite_with_lasting_values(
        &mut self,
        name: &'static str,
        module: &mut Module,
        notes: &mut Notes,
        pass: impl Fn(&mut Rewriter, &FxHashSet<Value>) + Sync,
    ) {
        self.run(name, module, notes, |rewriter, session| pass(rewriter, &session.lasting[rewriter.id]));
    }

    /// Lets `choose` make parameters owned, and gives those. Callees then run deinits that their callers used to.
    pub fn change_conventions(
        &mut self,
        module: &mut Module,
        choose: impl FnOnce(&mut Module, &Facts, &Plan) -> FxHashSet<(FuncId, usize)>,
    ) -> FxHashSet<(FuncId, usize)> {
        let (facts, plan) = self.plan(module);
        let owned = choose(module, facts, plan);
        if !owned.is_empty() {
            (self.facts, self.plan) = (None, None);
        }
        for &(id, index) in &owned {
            let proof = check::owned_parameter(module, self.facts(module), id, index);
            check::require(module, &module.functions[id], "own-parameters", proof);
        }
        owned
    }

    /// Lets `borrow` act on the plan, and keeps the anchors that it gives as evidence.
    pub fn borrow(&mut self, module: &mut Module, borrow: impl FnOnce(&mut Module, Plan) -> Anchors) {
        self.plan(module);
        self.anchors = self.plan.take().map(|plan| borrow(module, plan)).unwrap_or_default();
    }

    /// Lets `insert` place the counting, and proves that it is balanced, that every borrowed value is anchored wherever
    /// it is needed, and that each observable death still has its marker.
    pub fn count(&mut self, module: &mut Module, insert: impl FnOnce(&mut Module)) {
        let facts = &*self.facts.get_or_insert_with(|| Facts::new(module));
        insert(module);
        let module = &*module;
        let lasting = module.map_functions(|id, function| {
            let proof = check::markers_remain(function, &self.markers[id]);
            check::require(module, function, "elision", proof);
            (id, check::require(module, function, "borrow", check::counting(module, facts, &self.anchors, id)))
        });
        self.lasting = lasting.into_iter().collect();
    }

    pub fn facts(&mut self, module: &Module) -> &Facts {
        self.facts.get_or_insert_with(|| Facts::new(module))
    }

    fn plan(&mut self, module: &Module) -> (&Facts, &Plan) {
        let facts = self.facts.get_or_insert_with(|| Facts::new(module));
        (facts, self.plan.get_or_insert_with(|| Plan::new(module, facts)))
    }

    fn run(
        &mut self,
        name: &'static str,
        module: &mut Module,
        notes: &mut Notes,
        pass: impl Fn(&mut Rewriter, &Self) + Sync,
    ) -> bool {
        let facts = self.facts.take().unwrap_or_else(|| Facts::new(module));
        let outcomes = notes.edit_in_parallel(module, |module, id, function, notes| {
            let (change, waived) = (Change::None, Vec::new());
            let mut rewriter = Rewriter { module, facts: &facts, id, function, notes, pass: name, change, waived };
            pass(&mut rewriter, self);
            (id, rewriter.change, rewriter.waived)
        });
        for (id, _, waived) in &outcomes {
            waived.iter().for_each(|marker| _ = self.markers[*id].remove(marker));
        }
        let change = outcomes.iter().map(|outcome| outcome.1).max().unwrap_or(Change::None);
        let changed = outcomes.iter().filter(|outcome| outcome.1 != Change::None).map(|outcome| outcome.0);
        match change {
            Change::Effects => self.plan = None,
            Change::Lifetimes | Change::None => {
                self.plan.iter_mut().for_each(|plan| plan.update(module, &facts, changed.clone()));
                self.facts = Some(facts);
            }
        }
        change != Change::None
    }
}
