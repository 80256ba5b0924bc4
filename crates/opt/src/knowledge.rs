//! The whole-program facts, and the questions about classes that the passes put to them, each answered once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use arclight_arc::facts::{Facts, Location, LocationSet, Root};
use arclight_ir::*;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::uniqueness::returns_sole;

/// The answers that have been worked out, by any thread.
struct Answers<Question, Answer>(Mutex<FxHashMap<Question, Answer>>);

impl<Question: Eq + Hash, Answer: Clone> Answers<Question, Answer> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, question: Question, work_out: impl FnOnce() -> Answer) -> Answer {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(question).or_insert_with(work_out).clone()
    }
}

/// The whole-program facts, with the answers that have been derived from them.
pub(crate) struct Knowledge {
    pub facts: Facts,
    /// The globals that get their first value elsewhere than in `main`.
    lazy: EntitySet<GlobalId>,
    /// The functions that do so, and are kept out of line because they run once.
    initialisers: EntitySet<FuncId>,
    /// The functions whose first result is the only reference to a new buffer.
    makers: EntitySet<FuncId>,
    targets: Answers<(ClassId, SelectorId), Arc<[FuncId]>>,
    memberships: Answers<(ClassId, ClassId), Option<bool>>,
}

impl Knowledge {
    pub fn new(module: &Module) -> Self {
        let (main, mut lazy) = (module.export("main"), EntitySet::new());
        let initialised = |id, function: &Function| -> Vec<_> {
            let stores = function.body().filter(|(_, data)| data.op == Op::Init && Some(id) != main);
            let global = |address| match function.def_inst(function.base(address))?.op {
                Op::GlobalAddr(global) => Some(global),
                _ => None,
            };
            stores.filter_map(|(_, data)| global(data.args[1])).collect()
        };
        let mut initialisers = EntitySet::new();
        for ((id, function), globals) in module.functions.iter().zip(module.map_functions(initialised)) {
            initialisers.extend((function.inline == Inline::Never && !globals.is_empty()).then_some(id));
            lazy.extend(globals);
        }
        let is_buffer =
            |result: &Param| result.ty.strong_class().is_some_and(|class| module.classes[class].element.is_some());
        let is_maker =
            |function: &Function| function.signature.results.first().is_some_and(is_buffer) && returns_sole(function);
        let mut makers = EntitySet::new();
        makers.extend(module.functions.keys().filter(|&id| is_maker(&module.functions[id])));
        Self {
            facts: Facts::new(module),
            lazy,
            initialisers,
            makers,
            targets: Answers::new(),
            memberships: Answers::new(),
        }
    }

    /// Whether `op` calls one of the library's slow paths, or the first access to a lazy global.
    pub fn is_rare_call(&self, module: &Module, op: Op) -> bool {
        module.slow_path(op).is_some() || matches!(op, Op::Apply(callee) if self.initialisers.contains(callee))
    }

    /// Whether the first result of `function` is the only reference to a new buffer.
    pub fn returns_sole(&self, function: FuncId) -> bool {
        self.makers.contains(function)
    }

    /// Whether nothing changes a slot at `location` in a loop with these `writes`. A call may give a lazy global its
    /// first value, which the facts do not count as a write.
    pub fn is_steady(&self, location: Location, writes: &LocationSet, has_calls: bool) -> bool {
        let is_lazy = matches!(location.root, Root::Global(global) if self.lazy.contains(global));
        location.is_tracked() && !writes.contains(location) && !(is_lazy && has_calls)
    }

    /// Whether another thread may release what a slot at `location` holds, unless the program itself reads it now.
    pub fn may_race(&self, module: &Module, location: Location) -> bool {
        self.facts.threads.may_use(module, location) && self.facts.summaries.is_mutable(location)
    }

    /// The functions that `selector` may call on `receiver`.
    pub fn targets(
        &self,
        module: &Module,
        function: &Function,
        receiver: Value,
        selector: SelectorId,
    ) -> Arc<[FuncId]> {
        if let Some(exact) = function.exact_class(receiver) {
            return module.method(exact, selector).into_iter().collect();
        }
        let class = function.ty(receiver).strong_class().unwrap_or(ClassId::ANY);
        self.targets.get((class, selector), || self.facts.classes.targets(module, class, selector).into())
    }

    /// Whether `object` is an instance of `tested`, if all the classes that it may have agree.
    pub fn is_instance(&self, module: &Module, function: &Function, object: Value, tested: ClassId) -> Option<bool> {
        let belongs = |exact| module.supertypes(exact).contains(&tested);
        if let Some(exact) = function.exact_class(object) {
            return Some(belongs(exact));
        }
        let class = function.ty(object).strong_class()?;
        self.memberships.get((class, tested), || {
            let mut answers = self.facts.classes.instances(class).iter().map(|&exact| belongs(exact));
            answers.next().filter(|&first| answers.all(|answer| answer == first))
        })
    }
}
