//! Runs the passes that work on one function, in the order in which they help each other.

use arclight_arc::elide::promote_slots;
use arclight_arc::{Notes, Options, Pipeline};
use arclight_ir::analysis::Cfg;
use arclight_ir::*;

use crate::body;
use crate::devirtualize::{devirtualize, guard_dispatches};
use crate::heat::Heat;
use crate::hoist::hoist_loads;
use crate::inline::{Inliner, Report, unroll_recursion};
use crate::knowledge::Knowledge;
use crate::loads::forward_loads;
use crate::loops::{unroll_loops, version_loops};
use crate::pointers::fold_pointers;
use crate::ranges::remove_proven_checks;
use crate::scalarize::scalarize;
use crate::select::form_selects;
use crate::simplify::simplify;
use crate::tail_calls::loop_tail_calls;
use crate::uniqueness::answer_uniqueness_tests;

/// How often one function is searched for calls to inline. Each round can reveal the targets of more closures.
const MOST_ROUNDS: usize = 6;

/// Lends each function to `work`, which cannot see the bodies of the others.
pub(crate) fn edit_all(pipeline: &mut Pipeline, knowledge: &Knowledge, work: impl Fn(&mut Editor) + Sync) {
    let Pipeline { module, options, notes, .. } = pipeline;
    let forks = module.edit_in_parallel(|module, id, function| {
        let mut editor = Editor { module, id, function, knowledge, options, notes: notes.fork() };
        work(&mut editor);
        editor.notes
    });
    forks.into_iter().for_each(|fork| notes.join(fork));
}

/// Lends a copy of each function of `batch` to `work`, and then puts the copies in place of the originals.
pub(crate) fn edit_copies<R: Send>(
    pipeline: &mut Pipeline,
    batch: Vec<FuncId>,
    knowledge: &Knowledge,
    work: impl Fn(&mut Editor) -> R + Sync,
) -> Vec<R> {
    let Pipeline { module, options, notes, .. } = pipeline;
    let edited = module.map_in_parallel(batch, |id| {
        let mut function = module.functions[id].compacted();
        let mut editor = Editor { module, id, function: &mut function, knowledge, options, notes: notes.fork() };
        let (result, fork) = (work(&mut editor), editor.notes);
        (id, function, fork, result)
    });
    let put_back = |(id, function, fork, result)| {
        module.functions[id] = function;
        notes.join(fork);
        result
    };
    edited.into_iter().map(put_back).collect()
}

/// Runs passes on one function.
pub(crate) struct Editor<'a> {
    module: &'a Module,
    pub id: FuncId,
    function: &'a mut Function,
    knowledge: &'a Knowledge,
    options: &'a Options,
    notes: Notes,
}

impl Editor<'_> {
    /// Inlines and cleans up in turn, since each opens the way for the other.
    pub fn absorb_callees(&mut self, inliner: &Inliner, heat: Heat) -> Report {
        let id = self.id;
        let mut turn = inliner.start_turn(id, self.function);
        let mut is_guarded = false;
        for round in 0..MOST_ROUNDS {
            self.run("devirtualize", devirtualize);
            let is_inlined =
                self.run("inline", |module, function, knowledge| turn.inline_calls(module, function, heat, knowledge));
            if is_inlined {
                self.promote();
                self.simplify();
            }
            let is_changed = (is_inlined || round == 0) && self.leave_memory();
            // Tests are the last resort, for the dispatches that inlining has not settled.
            if !is_inlined && !is_changed {
                let guard =
                    |module: &_, function: &mut _, knowledge: &_| guard_dispatches(module, function, heat, knowledge);
                if std::mem::replace(&mut is_guarded, true) || !self.run("guard-dispatch", guard) {
                    break;
                }
            }
        }
        if self.run("tail-calls", |_, function, _| loop_tail_calls(id, function)) {
            self.simplify();
        }
        self.collect_garbage();
        turn.finish(self.function)
    }

    /// Runs the passes that are best left until no more code will arrive. They would not repay their time in code that
    /// runs once.
    pub fn finish(&mut self, heat: Heat) {
        let id = self.id;
        if heat == 0 && !body::has_loop(&Cfg::new(self.function)) {
            return;
        }
        if self.run("inline", |_, function, knowledge| unroll_recursion(id, function, knowledge)) {
            self.simplify();
        }
        self.promote();
        self.simplify();
        self.leave_memory();
        if self.run("select", |_, function, _| form_selects(function)) {
            self.simplify();
        }
        self.run("hoist", hoist_loads);
        let has_decided = self.run("ranges", |module, function, _| remove_proven_checks(module, function));
        // An arm that has lost its overflow check may now be computed ahead.
        if self.run("select", |_, function, _| form_selects(function)) || has_decided {
            self.simplify();
        }
        if self.run("uniqueness", |_, function, knowledge| answer_uniqueness_tests(function, knowledge)) {
            self.simplify();
        }
        if self.run("unroll", |module, function, knowledge| unroll_loops(module, function, heat, knowledge)) {
            self.tidy_copies();
        }
        if self.run("version", |module, function, knowledge| version_loops(module, function, heat, knowledge)) {
            self.tidy_copies();
        }
        self.collect_garbage();
    }

    /// Copies of a loop's body repeat loads and checks.
    fn tidy_copies(&mut self) {
        self.simplify();
        let has_fewer_loads =
            self.run("forward-loads", |module, function, knowledge| forward_loads(module, function, &knowledge.facts));
        if self.run("ranges", |module, function, _| remove_proven_checks(module, function)) || has_fewer_loads {
            self.simplify();
        }
    }

    /// Compacts the function if a third of its instructions are garbage.
    fn collect_garbage(&mut self) {
        if 2 * self.function.insts.len() > 3 * self.function.body().count() {
            *self.function = self.function.compacted();
        }
    }

    /// Turns what it can of objects and loads into plain values, and tells whether there was any.
    fn leave_memory(&mut self) -> bool {
        let mut is_changed = false;
        // Replacing a closure frees the boxes that it captures to be replaced too.
        for _ in 0..MOST_ROUNDS {
            if !self.run("scalarize", |module, function, _| scalarize(module, function)) {
                break;
            }
            self.promote();
            self.simplify();
            is_changed = true;
        }
        if self.run("fold-pointers", |module, function, _| fold_pointers(module, function)) {
            self.promote();
            self.simplify();
            is_changed = true;
        }
        if self.run("forward-loads", |module, function, knowledge| forward_loads(module, function, &knowledge.facts)) {
            self.simplify();
            is_changed = true;
        }
        is_changed
    }

    pub fn promote(&mut self) {
        if self.options.enables("promote") {
            promote_slots(self.module, self.function, &mut self.notes);
            self.verify("promote");
        }
    }

    pub fn simplify(&mut self) {
        let (options, mut notes) = (self.options, self.notes.fork());
        self.run("simplify", |module, function, knowledge| {
            simplify(module, function, knowledge, options, &mut notes);
            true
        });
        self.notes.join(notes);
    }

    /// Runs a pass unless it is disabled, and tells whether it changed anything.
    fn run(&mut self, name: &'static str, pass: impl FnOnce(&Module, &mut Function, &Knowledge) -> bool) -> bool {
        let before = self.notes.census([&*self.function]);
        let is_changed = self.options.enables(name) && pass(self.module, self.function, self.knowledge);
        if is_changed {
            self.verify(name);
            self.notes.account_for(name, Some(self.function), &before, &self.notes.census([&*self.function]));
        }
        is_changed
    }

    /// A failure here is a bug in a pass, since input is verified before it gets this far.
    fn verify(&self, pass: &str) {
        if self.options.verify
            && let Err(error) = verify_function(self.module, self.function, Form::Uncounted)
        {
            panic!("after the pass `{pass}`, {error}");
        }
    }
}
