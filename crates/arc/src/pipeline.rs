//! The order of the passes, and the switches for studying them.

use arclight_ir::{Form, Function, Module};

use crate::elide::Plan;
use crate::facts::{Facts, Readers};
use crate::verifier::Verifier;
use crate::{Notes, elide, insert};

/// The elision passes, in the order in which they first run.
pub const PASSES: &[&str] = &[
    "promote",
    "unweaken",
    "shorten",
    "hasten",
    "move-out",
    "vacate",
    "own-parameters",
    "detach",
    "dismantle",
    "reload",
    "sink",
    "borrow",
    "stack",
    "move-in",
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
}

impl Default for Options {
    fn default() -> Self {
        Self { remarks: false, verify: cfg!(debug_assertions), keep_inlined: false, disabled: Vec::new() }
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
        pipeline.run_on_functions("promote", elide::promote_slots);
        pipeline.elide();
    }
    pipeline.count();
}

/// A module on its way to the lowered form. Other optimisations may run between [`Pipeline::start`] and
/// [`Pipeline::elide`].
///
/// They must keep one invariant, which `start` establishes: *an observable death happens only at an `end_lifetime`*.
/// Wherever else a value is last used, either its type is silent or something else still holds its object.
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
        let mut pipeline = Self { module, options, notes: Notes::new(options.remarks), verifier: Verifier::default() };
        if pipeline.module.form == Form::Uncounted {
            pipeline.module.edit_in_parallel(|module, _, function| insert::mark_lifetimes(module, function));
            pipeline.verify("mark-lifetimes");
        }
        pipeline
    }

    /// Runs a pass over the module, unless it is disabled.
    pub fn run(&mut self, name: &str, pass: impl FnOnce(&mut Module, &mut Notes)) {
        if self.options.enables(name) {
            pass(self.module, &mut self.notes);
            self.verify(name);
        }
    }

    /// Runs a pass over each function, unless it is disabled.
    pub fn run_on_functions(&mut self, name: &str, pass: impl Fn(&Module, &mut Function, &mut Notes) + Sync) {
        self.run(name, |module, notes| {
            notes.edit_in_parallel(module, |module, _, function, notes| pass(module, function, notes));
        });
    }

    /// Decides which values need a count and for how long, and lowers the module accordingly.
    pub fn elide(&mut self) {
        self.notes.is_optimising = true;
        let facts = Facts::new(self.module);
        self.run("unweaken", |module, notes| elide::bypass_weak_references(module, &facts, notes));
        self.run_on_functions("shorten", |_, function, _| elide::shorten_silent_lifetimes(function, &facts));
        let readers = Readers::new(self.module, &facts.summaries);
        self.run_on_functions("hasten", |module, function, _| {
            elide::hasten_quiet_deaths(module, function, &facts, &readers)
        });
        self.run_on_functions("move-out", |module, function, notes| {
            elide::move_out_of_slots(module, function, &facts, notes)
        });
        self.run_on_functions("vacate", |module, function, notes| {
            elide::vacate_dead_slots(module, function, &facts, &readers, notes)
        });

        let (plan, mut owned) = (Plan::new(self.module, &facts), Default::default());
        self.run("own-parameters", |module, notes| {
            owned = elide::own_consumed_parameters(module, &facts, &plan, notes)
        });

        // Callees now run deinits that their callers used to.
        let (mut facts, mut has_new_tests) = (Facts::new(self.module), false);
        self.run("detach", |module, notes| {
            has_new_tests = elide::detach_from_unique_holders(module, &facts, &plan, &owned, notes)
        });
        if has_new_tests {
            facts = Facts::new(self.module);
        }
        let mut plan = Plan::new(self.module, &facts);
        self.run("dismantle", |module, notes| elide::dismantle_dying_cells(module, &facts, &mut plan, notes));
        self.run("reload", |module, notes| elide::reload_stored_values(module, &facts, &mut plan, notes));
        self.run("sink", |module, notes| elide::sink_retains(module, &facts, &mut plan, notes));
        self.run("borrow", |module, notes| elide::borrow_anchored_values(module, &plan, notes));
        // Only now is it known which objects a keeper carries into a loop's next trip.
        self.run("stack", |module, _| elide::allocate_on_stack(module, &facts));
        self.run_on_functions("move-in", |module, function, notes| {
            elide::move_into_slots(module, function, &facts, notes)
        });
        self.lower();
        self.run_on_functions("lend", |module, function, notes| {
            elide::lend_to_stack_objects(module, function, &facts, notes)
        });
        self.run_on_functions("reuse", |module, function, notes| {
            elide::reuse_unique_cells(module, function, &facts, notes)
        });
    }

    /// Inserts and lowers whatever counting has not been, and leaves the notes in the module.
    pub fn count(&mut self) {
        self.lower();
        self.module.elisions.append(&mut self.notes.elisions);
    }

    fn lower(&mut self) {
        if self.module.form == Form::Uncounted {
            self.module.edit_in_parallel(|module, _, function| insert::insert_counting(module, function, &self.notes));
            self.module.form = Form::Counted;
            self.verify("insert");
        }
        if self.module.form == Form::Counted {
            self.module.edit_in_parallel(|_, _, function| insert::lower_counting(function));
            self.module.form = Form::Lowered;
            self.verify("lower");
        }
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
