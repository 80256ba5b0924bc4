//! Collects the passes' reasons as they decide. Unless remarks were asked for, nothing here does any work.
//!
//! - `source` remembers the user's code as it was written, and gives each instruction its [`Origin`].
//! - `terms` puts values and slots in the words of one line of that code.
//! - `naive` lists what naive counting does for each written instruction.
//! - `fates` says in the end which of those operations are kept, and why each of the others went.
//!
//! A pass says why an operation went by pointing at the instruction that needed it, with [`Notes::elided`]. A pass that
//! simply deletes such an instruction need say nothing: [`Notes::account_for`] finds out.

mod fates;
mod naive;
mod source;
mod terms;

use std::sync::Arc;

use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::fates::Finding;
pub(crate) use self::naive::NaiveCounting;
use self::source::Source;
pub(crate) use self::terms::{Line, Term, Terms, called, describe};

/// Says what stands in the way of borrowing a value. It is put into words once the line of the retain is known.
type Obstacle = Arc<dyn Fn(&Line) -> Option<String> + Send + Sync>;

/// The reasons that the passes give. The default records nothing.
#[derive(Default)]
pub struct Notes {
    /// None if remarks are off.
    source: Option<Arc<Source>>,
    /// None unless the optimiser has its chance, so that what is left has an obstacle.
    naive: Option<Arc<NaiveCounting>>,
    findings: Vec<Finding>,
    /// Why each owned value could not be borrowed, by function name.
    obstacles: FxHashMap<Name, FxHashMap<Value, Obstacle>>,
}

/// The written instructions that some code held before a pass; see [`Notes::account_for`].
pub struct Census(FxHashSet<WrittenId>);

impl Notes {
    /// Starts to record. The module's lifetimes must be marked, and no other pass must have run.
    pub(crate) fn start(module: &mut Module) -> Self {
        Self { source: Some(Arc::new(Source::stamp(module))), ..Self::default() }
    }

    /// Lists the operations of naive counting, which the passes are about to improve on.
    pub(crate) fn list_naive_counting(&mut self, module: &Module) {
        if self.source.is_some() {
            self.naive = Some(Arc::new(NaiveCounting::of(module, self)));
        }
    }

    /// Empty notes with the same settings, for work that runs beside other work.
    pub fn fork(&self) -> Self {
        Self { source: self.source.clone(), naive: self.naive.clone(), ..Self::default() }
    }

    /// Adds what a [`Notes::fork`] has collected.
    pub fn join(&mut self, fork: Self) {
        self.findings.extend(fork.findings);
        for (function, obstacles) in fork.obstacles {
            self.obstacles.entry(function).or_default().extend(obstacles);
        }
    }

    /// [`Module::edit_in_parallel`], for a pass that takes notes. Each function comes with its obstacles so far.
    pub(crate) fn edit_in_parallel<R: Send>(
        &mut self,
        module: &mut Module,
        edit: impl Fn(&Module, FuncId, &mut Function, &mut Self) -> R + Sync,
    ) -> Vec<R> {
        let outcomes = module.edit_in_parallel(|module, id, function| {
            let mut fork = self.fork();
            fork.obstacles.extend(self.obstacles.get(&function.name).map(|own| (function.name.clone(), own.clone())));
            (edit(module, id, function, &mut fork), fork)
        });
        let (results, forks): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        forks.into_iter().for_each(|fork| self.join(fork));
        results
    }

    /// Whether anything is being recorded.
    pub(crate) fn is_enabled(&self) -> bool {
        self.source.is_some()
    }

    /// The words for a function's values, if anything is being recorded.
    pub(crate) fn terms<'a>(&'a self, module: &'a Module, function: &'a Function) -> Option<Terms<'a>> {
        Some(Terms::new(module, function, self.source.as_ref()?))
    }

    /// What naive counting does, if the optimiser is at work and anything is being recorded.
    pub(crate) fn naive(&self) -> Option<&NaiveCounting> {
        self.naive.as_deref()
    }

    /// Records that `inst` no longer counts: a read needs no retain, or a marker or an assignment no release.
    pub fn elided(&mut self, function: &Function, inst: Inst, elision: Elision) {
        let operation = self.naive().and_then(|naive| naive.done_by(&function.insts[inst]));
        self.found(function, operation, elision);
    }

    /// Records that the `index`th operand of `inst` is not retained for it.
    pub(crate) fn spared(&mut self, function: &Function, inst: Inst, index: usize, elision: Elision) {
        let operation = self.naive().and_then(|naive| naive.retain_for(&function.insts[inst], index));
        self.found(function, operation, elision);
    }

    /// Records that a marker releases nothing, because its value has no count. If it has one, `otherwise` says why.
    pub(crate) fn idle_marker(&mut self, function: &Function, marker: Inst, otherwise: Elision) {
        let value = function.insts[marker].args[0];
        let elision = match function.ownership(value) {
            Ownership::Owned => otherwise,
            Ownership::Guaranteed if function.def_inst(value).is_none_or(|data| !data.op.is_pure()) => BORROWED,
            Ownership::Guaranteed | Ownership::Trivial => NO_OBJECT,
        };
        self.elided(function, marker, elision);
    }

    /// Records that a counting instruction is dropped after all.
    pub(crate) fn dropped(&mut self, function: &Function, inst: Inst, elision: Elision) {
        self.found(function, function.remarks.get(&inst).and_then(|remark| remark.operation), elision);
    }

    fn found(&mut self, function: &Function, operation: Option<OperationId>, elision: Elision) {
        self.findings.extend(operation.map(|operation| Finding::new(operation, Some(function), elision)));
    }

    /// Records why `value` keeps a count of its own.
    pub(crate) fn blocked(
        &mut self,
        function: &Function,
        value: Value,
        obstacle: impl Fn(&Line) -> Option<String> + Send + Sync + 'static,
    ) {
        if self.is_enabled() {
            self.obstacles.entry(function.name.clone()).or_default().insert(value, Arc::new(obstacle));
        }
    }

    /// Records that `value` would take the count that `holder` has for it, if that were unique.
    pub(crate) fn blocked_by_sharing(&mut self, function: &Function, value: Value, holder: Value) {
        self.blocked(function, value, move |line| Some(format!("{}, which holds it, is shared", line.name(holder))));
    }

    /// What [`Notes::blocked`] recorded, in the words of `line`.
    pub(crate) fn obstacle(&self, line: &Line, value: Value) -> Option<String> {
        self.obstacles.get(&line.function().name)?.get(&value)?(line)
    }

    /// Takes stock of `functions` before a pass.
    pub fn census<'a>(&self, functions: impl IntoIterator<Item = &'a Function>) -> Census {
        let watched = functions.into_iter().take_while(|_| self.naive.is_some());
        let written = |(_, data): (_, &InstData)| if let Origin::Written(id) = data.origin { Some(id) } else { None };
        Census(watched.flat_map(Function::body).filter_map(written).collect())
    }

    /// Credits `pass` with the counting of each instruction that was there `before` it, and is not `after` it. `within`
    /// is the one function that it worked on, unless it worked on all.
    pub fn account_for(&mut self, pass: &'static str, within: Option<&Function>, before: &Census, after: &Census) {
        let Some(naive) = &self.naive else { return };
        let gone = before.0.difference(&after.0).flat_map(|&written| naive.made_for(written));
        self.findings.extend(gone.map(|operation| Finding::new(operation, within, fates::deleted_by(pass))));
    }

    /// Leaves in the lowered module what became of each naive operation.
    pub(crate) fn settle(&mut self, module: &mut Module) {
        if let Some(naive) = self.naive.take() {
            module.operations = fates::settle(module, naive.operations.clone(), &self.findings);
        }
    }
}

/// For a reference that is known to point at no object that could die.
pub(crate) const NO_OBJECT: Elision = Elision::needless("insert", "it is known to be nil, empty or a literal");

const BORROWED: Elision =
    Elision::anchored("borrow", "something else holds the object, so this has no count to give up");
