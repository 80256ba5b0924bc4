//! From source text to ownership IR, and on to counted code.

use std::time::{Duration, Instant};

use arclight_codegen::{Executable, Trap};
use arclight_ir::Module;
use arclight_runtime::{Environment, Externs, Instrumentation, Outcome};
use arclight_syntax::{Diagnostic, FileId};

use crate::{Diagnostics, Error, Language, LocatedTrap, PassOptions, Source};

/// The function in which a program starts.
pub const ENTRY: &str = "main";

/// The compiler recurses over trees whose height the parser bounds. Only the pages that it touches cost memory.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 1 << 30 } else { 1 << 28 };

/// How counting is inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// By the textbook rule: retain what is bound, read or passed.
    Naive,
    /// With all that can be proven needless left out.
    Optimized,
}

/// How long each phase of the compiler took, in order.
#[derive(Clone, Debug, Default)]
pub struct Timings(pub Vec<(&'static str, Duration)>);

impl Timings {
    /// Does some work, and records its time.
    pub fn measure<T>(&mut self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0.push((phase, start.elapsed()));
        result
    }
}

/// A program that has no errors, as ownership IR.
#[derive(Clone, Debug)]
pub struct Program {
    source: Source,
    module: Module,
    warnings: Diagnostics,
    timings: Timings,
}

impl Program {
    /// Parses and checks a source, and lowers what its top-level code reaches.
    pub fn new(source: Source) -> Result<Self, Diagnostics> {
        let (mut diagnostics, mut timings) = (Vec::new(), Timings::default());
        let module = on_large_stack(|| match source.language() {
            Language::Swift => read_swift(&source, &mut diagnostics, &mut timings),
            Language::Air => timings.measure("parse", || read_air(&source, &mut diagnostics)),
        });
        let diagnostics = Diagnostics::new(source.clone(), diagnostics);
        let Some(module) = module else { return Err(diagnostics) };
        let source = if *module.source_name == *source.name() { source } else { Source::new(&*module.source_name, "") };
        Ok(Self { source, module, warnings: diagnostics, timings })
    }

    /// The text that the IR's positions point into. For `.air` that was dumped from another file, only that file's name
    /// is known.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The IR, as the front end made it.
    pub fn module(&self) -> &Module {
        &self.module
    }

    pub(crate) fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// What the front end warned of.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The time that the front end took.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// Inserts counting. To build a program both ways, clone it first.
    pub fn build(self, mode: Mode, options: &PassOptions) -> Build {
        let Self { source, mut module, mut timings, .. } = self;
        on_large_stack(|| match mode {
            Mode::Naive => timings.measure("count", || arclight_arc::count_naively(&mut module, options)),
            Mode::Optimized => timings.measure("optimize", || arclight_opt::optimize(&mut module, options)),
        });
        Build { source, module, timings }
    }
}

/// A program whose counting is explicit, ready to become machine code.
#[derive(Clone, Debug)]
pub struct Build {
    source: Source,
    module: Module,
    timings: Timings,
}

impl Build {
    /// The text that the IR's positions point into.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The lowered IR.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The time that it took to get here.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// Makes machine code, which can run any number of times.
    pub fn compile(&self, instrumentation: Instrumentation) -> Result<Executable<'_>, Error> {
        Ok(on_large_stack(|| arclight_codegen::compile(&self.module, &Externs::standard(), instrumentation))?)
    }

    /// Compiles the program and runs it once.
    pub fn run(&self, instrumentation: Instrumentation, environment: Environment<'_>) -> Result<Outcome<Trap>, Error> {
        Ok(self.compile(instrumentation)?.run(ENTRY, &[], environment)?)
    }

    /// Joins a trap of this program to its source, so that it can be shown.
    pub fn locate(&self, trap: Trap) -> LocatedTrap {
        LocatedTrap::new(trap, self.source.clone())
    }
}

fn read_swift(source: &Source, diagnostics: &mut Vec<Diagnostic>, timings: &mut Timings) -> Option<Module> {
    let mut accept = |found: Vec<Diagnostic>| {
        let is_clean = !found.iter().any(Diagnostic::is_error);
        diagnostics.extend(found);
        is_clean.then_some(())
    };
    let parse = timings.measure("parse", || arclight_syntax::parse(source.text(), FileId::USER));
    accept(parse.diagnostics)?;
    let (program, found) = timings.measure("check", || arclight_sema::check(parse.file, source.name(), source.text()));
    accept(found)?;
    let lowered = timings.measure("lower", || arclight_lower::lower(&program, source.name(), source.index()));
    lowered.map_err(accept).ok()
}

fn read_air(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Module> {
    let parsed = arclight_ir::parse(source.text()).map_err(|error| {
        diagnostics.push(Diagnostic::error(source.span_at(error.position).unwrap_or_default(), error.message));
    });
    let mut module = parsed.ok()?;
    if module.source_name.is_empty() {
        module.source_name = source.name().into();
    }
    Some(module)
}

pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}
