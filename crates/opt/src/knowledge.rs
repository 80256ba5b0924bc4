//! The whole-program facts, and the questions about classes that the passes put to them, each answered once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use arclight_arc::facts::Facts;
use arclight_ir::*;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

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
        lazy.extend(module.map_functions(initialised).into_iter().flatten());
        Self { facts: Facts::new(module), lazy, targets: Answers::new(), memberships: Answers::new() }
    }

    /// Whether a call may give `global` its first value, which the facts do not count as a write.
    pub fn is_lazy(&self, global: GlobalId) -> bool {
        self.lazy.contains(global)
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
