//! Collects the passes' reasons, and puts values and slots in the source's terms.

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The reasons that the passes give as they decide. No text is built unless remarks were asked for.
pub struct Notes {
    enabled: bool,
    /// Whether the optimiser had its chance, so that what is left has an obstacle.
    pub(crate) is_optimising: bool,
    pub(crate) elisions: Vec<Elision>,
    /// Why each owned value could not be borrowed, by function name.
    obstacles: FxHashMap<(Name, Value), String>,
    /// The loads that only read back what was just stored, by function name.
    read_back: FxHashSet<(Name, Inst)>,
}

impl Notes {
    /// Notes that are kept only if `enabled`.
    pub fn new(enabled: bool) -> Self {
        Self {
            enabled,
            is_optimising: false,
            elisions: Vec::new(),
            obstacles: FxHashMap::default(),
            read_back: FxHashSet::default(),
        }
    }

    /// Empty notes with the same settings, for work that runs beside other work.
    pub fn fork(&self) -> Self {
        Self { is_optimising: self.is_optimising, ..Self::new(self.enabled) }
    }

    /// Adds what a [`Notes::fork`] has collected.
    pub fn join(&mut self, fork: Self) {
        self.elisions.extend(fork.elisions);
        self.obstacles.extend(fork.obstacles);
        self.read_back.extend(fork.read_back);
    }

    /// [`Module::edit_in_parallel`], for a pass that takes notes.
    pub(crate) fn edit_in_parallel<R: Send>(
        &mut self,
        module: &mut Module,
        edit: impl Fn(&Module, FuncId, &mut Function, &mut Self) -> R + Sync,
    ) -> Vec<R> {
        let outcomes = module.edit_in_parallel(|module, id, function| {
            let mut fork = self.fork();
            (edit(module, id, function, &mut fork), fork)
        });
        let (results, forks): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        forks.into_iter().for_each(|fork| self.join(fork));
        results
    }

    /// Whether anything is being recorded.
    pub(crate) fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Records that the retain at `span` is gone.
    pub fn elided(&mut self, span: Span, pass: &'static str, argument: Argument, reason: impl FnOnce() -> String) {
        if self.enabled && span.is_user() {
            self.elisions.push(Elision { span, pass, argument, reason: reason() });
        }
    }

    /// Records why `value` keeps a count of its own.
    pub(crate) fn blocked(&mut self, function: &Function, value: Value, obstacle: impl FnOnce() -> String) {
        if self.enabled {
            self.obstacles.insert((function.name.clone(), value), obstacle());
        }
    }

    /// What [`Notes::blocked`] recorded.
    pub(crate) fn obstacle(&self, function: &Function, value: Value) -> Option<String> {
        self.obstacles.get(&(function.name.clone(), value)).cloned()
    }

    /// Records that `load` stands for a value that was just stored, so that its retain is really the store's.
    pub(crate) fn reads_back(&mut self, function: &Function, load: Inst) {
        self.read_back.extend(self.enabled.then(|| (function.name.clone(), load)));
    }

    /// What [`Notes::reads_back`] recorded.
    pub(crate) fn is_read_back(&self, function: &Function, load: Inst) -> bool {
        self.read_back.contains(&(function.name.clone(), load))
    }

    /// Attaches a remark to a counting instruction.
    pub(crate) fn remark(&self, function: &mut Function, inst: Inst, remark: impl FnOnce(&Function) -> Remark) {
        if self.enabled {
            let remark = remark(function);
            function.remarks.insert(inst, remark);
        }
    }
}

/// How many steps of a path such as `a.b.c.d` are worth spelling out.
const LONGEST_PATH: usize = 8;

/// What the source would call a value, or the slot at an address: `node`, `self.head`, `items[…]`, `make()`.
pub(crate) fn describe(module: &Module, function: &Function, value: Value) -> String {
    describe_within(module, function, value, LONGEST_PATH)
}

fn describe_within(module: &Module, function: &Function, value: Value, steps: usize) -> String {
    if let Some(name) = function.values[value].name.as_ref().filter(|name| !name.starts_with("$t")) {
        return name.to_string();
    }
    let class = || match function.ty(value).reference().map(|reference| reference.class) {
        Some(ClassId::BYTES) => "String",
        class => class.map_or("value", |class| &module.classes[class].name),
    };
    let Some(data) = function.def_inst(value).filter(|_| steps > 0) else { return class().into() };
    let operand = || describe_within(module, function, data.args[0], steps - 1);
    // Parts with a leading underscore are the library's own plumbing.
    let member = |name: &str| match name.trim_start_matches("$__lazy_storage_$_") {
        name if name.starts_with('_') => operand(),
        name => format!("{}.{name}", operand()),
    };
    let is_private = |callee: &str| callee.starts_with('_') || callee.contains("._");
    match data.op {
        Op::Load | Op::Take | Op::Weaken | Op::Strengthen | Op::BeginCow(_) | Op::MoveValue | Op::CopyValue => {
            operand()
        }
        Op::GlobalAddr(global) => module.globals[global].name.to_string(),
        Op::TailAddr(..) => format!("{}[…]", operand()),
        Op::RefElementAddr(field, _) => {
            let field = &module.fields[field];
            match module.classes[field.class].kind {
                ClassKind::Closure if function.def_inst(data.args[0]).is_some() => format!("closure.{}", field.name),
                ClassKind::Closure => field.name.to_string(),
                ClassKind::Box if module.classes[field.class].fields.len() == 1 => operand(),
                _ => member(&field.name),
            }
        }
        Op::StructElementAddr(index) => {
            let record = function.ty(data.args[0]).pointee().expect("the address of a record");
            member(&module.parts(record)[index as usize].0)
        }
        Op::AllocRef(..) => format!("new {}", class()),
        Op::ApplyExtern(_) => class().into(),
        op if op.is_call() && is_private(callee_name(module, op)) => class().into(),
        op if op.is_call() => callee_name(module, op).trim_end_matches(".getter").into(),
        _ => class().into(),
    }
}

/// The name of the function or method that a call instruction calls.
pub(crate) fn callee_name(module: &Module, op: Op) -> &str {
    match op {
        Op::Apply(callee) => &module.functions[callee].name,
        Op::ClassMethod(selector) => &module.selectors[selector].name,
        Op::ApplyExtern(callee) => &module.externs[callee].name,
        _ => "",
    }
}
