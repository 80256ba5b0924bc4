//! The order of the passes, and the switches for studying them.

use arclight_ir::{Form, Function, Module};

use crate::rewrite::{Rewriter, Session};
use crate::verifier::Verifier;
use crate::{Notes, elide, insert, promises};

/// The elision passes, in the order in which they run.
pub const PASSES: &[&str] = &[
    "promote",
    "unweaken",
    "shorten",
    "move-out",
    "own-parameters",
    "detach",
    "split",
    "borrow",
    "stack",
    "lend",
    "reuse",
];

/// How to run the passes.
#[derive(Clone, Debug)]
pub struct Options {
    /// Record why each counting operation is there, and what was removed.
    pub remarks: bool,
    /// After every pass, verify the module and the counting that it would get. On by default in debug builds.
    pub verify: bool,
    /// Keep the user's functions that inlining has left without callers, so that a dump can show them.
    pub keep_inlined: bool,
    /// The names of passes to skip.
    pub disabled: Vec<String>,
    /// Rely on `[immutable]` and `relocates`, and on every object having the methods that are called on it. If one of
    /// those is false, an object may be freed too soon.
    pub believes_promises: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            remarks: false,
            verify: cfg!(debug_assertions),
            keep_inlined: false,
            disabled: Vec::new(),
            believes_promises: false,
        }
    }
}

impl Options {
    /// Whether the pass with this name should run.
    pub fn enables(&self, pass: &str) -> bool {
        !self.disabled.iter().any(|disabled| disabled == pass)
    }
}

/// Lowers a module by the textbook rule: retain what is bound, read or passed, and release it when its lifetime ends.
pub fn count_naively(module: &mut Module, options: &Options) {
    let mut pipeline = Pipeline::start(module, options);
    if pipeline.module.form == Form::Uncounted {
        pipeline.run_on_functions("retain-arguments", |_, function, _| insert::retain_passed_parameters(function));
    }
    pipeline.count();
}

/// Lowers a module with as little counting as this crate alone can reach. `arclight-opt` goes further by inlining.
pub fn count_optimally(module: &mut Module, options: &Options) {
    let mut pipeline = Pipeline::start(module, options);
    if pipeline.module.form == Form::Uncounted {
        pipeline.begin_optimising();
        pipeline.run_on_functions("promote", elide::promote_slots);
        pipeline.elide();
    }
    pipeline.count();
}

/// A module on its way to the lowered form. Other optimisations may run between [`Pipeline::start`] and
/// [`Pipeline::elide`].
///
/// They must keep one invariant, which `start` establishes: *an observable death happens only at an `end_lifetime` or a
/// `store [assign]`*. Wherever else a value is last used, its death is unobservable or something else holds its object.
pub struct Pipeline<'a> {
    /// The module.
    pub module: &'a mut Module,
    /// The switches.
    pub options: &'a Options,
    /// What the passes have had to say.
    pub notes: Notes,
    verifier: Verifier,
}

impl<'a> Pipeline<'a> {
    /// Spells out where each lifetime ends, if the module is uncounted.
    pub fn start(module: &'a mut Module, options: &'a Options) -> Self {
        let mut pipeline = Self { module, options, notes: Notes::default(), verifier: Verifier::default() };
        if pipeline.module.form == Form::Uncounted {
            if !options.believes_promises {
                promises::withdraw(pipeline.module);
            }
            pipeline.module.selectors.values_mut().for_each(|selector| insert::own_results(&mut selector.signature));
            pipeline.module.edit_in_parallel(|module, _, function| insert::mark_lifetimes(module, function));
            pipeline.verify("mark-lifetimes");
            if options.remarks {
                pipeline.notes = Notes::start(pipeline.module);
            }
        }
        pipeline
    }

    /// Must come before the first pass that optimises, so that the remarks can say what became of naive counting.
    pub fn begin_optimising(&mut self) {
        self.notes.list_naive_counting(self.module);
    }

    /// Runs a pass over the module, unless it is disabled.
    pub fn run(&mut self, name: &'static str, pass: impl FnOnce(&mut Module, &mut Notes)) {
        if self.options.enables(name) {
            let before = self.notes.census(self.module.functions.values());
            pass(self.module, &mut self.notes);
            self.verify(name);
            self.notes.account_for(name, None, &before, &self.notes.census(self.module.functions.values()));
        }
    }

    /// Runs a pass over each function, unless it is disabled.
    pub fn run_on_functions(&mut self, name: &'static str, pass: impl Fn(&Module, &mut Function, &mut Notes) + Sync) {
        self.run(name, |module, notes| {
            notes.edit_in_parallel(module, |module, _, function, notes| pass(module, function, notes));
        });
    }

    /// Decides which values need a count and for how long, and lowers the module accordingly.
    ///
    /// # Panics
    ///
    /// If the checker cannot prove what a pass has done. That is a fault in this crate, whatever the module.
    pub fn elide(&mut self) {
        let session = &mut Session::new(self.module);
        self.rewrite(session, "unweaken", elide::unweaken);
        self.rewrite(session, "shorten", elide::shorten);
        self.rewrite(session, "move-out", elide::move_out);
        self.run("own-parameters", |module, notes| elide::own_parameters(session, module, notes));
        self.rewrite(session, "detach", elide::detach);
        self.run("split", |module, notes| elide::split(session, module, notes));
        self.run("borrow", |module, notes| session.borrow(module, |module, plan| elide::borrow(module, plan, notes)));
        // Only now is it known which objects a keeper carries into a loop's next trip.
        self.run("stack", |module, _| {
            let facts = session.facts(module);
            elide::stack(module, facts)
        });
        session.count(self.module, |module| insert(module, &mut self.notes));
        self.verify("insert");
        self.lower();
        self.run("lend", |module, notes| session.rewrite_with_lasting_values("lend", module, notes, elide::lend));
        self.rewrite(session, "reuse", elide::reuse);
    }

    fn rewrite(&mut self, session: &mut Session, name: &'static str, pass: impl Fn(&mut Rewriter) + Sync) {
        self.run(name, |module, notes| session.rewrite(name, module, notes, pass));
    }

    /// Inserts and lowers whatever counting has not been, and leaves the notes in the module.
    pub fn count(&mut self) {
        if self.module.form == Form::Uncounted {
            insert(self.module, &mut self.notes);
            self.verify("insert");
        }
        if self.module.form == Form::Counted {
            self.lower();
        }
        self.notes.settle(self.module);
    }

    fn lower(&mut self) {
        self.notes.edit_in_parallel(self.module, |module, _, function, notes| {
            insert::lower_counting(module, function, notes)
        });
        self.module.form = Form::Lowered;
        self.verify("lower");
    }

    /// A failure here is a bug in a pass, since input is verified before it gets this far.
    fn verify(&mut self, pass: &str) {
        if self.options.verify
            && let Err(error) = self.verifier.check(self.module)
        {
            panic!("after the pass `{pass}`, {error}");
        }
    }
}

fn insert(module: &mut Module, notes: &mut Notes) {
    notes.edit_in_parallel(module, |module, _, function, notes| insert::insert_counting(module, function, notes));
    module.form = Form::Counted;
}
