//! From source text to ownership IR, and on to counted code.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use arclight_codegen::{Executable, Trap, Trust};
use arclight_ir::{Extern, InstData, Module, Op, SourceMap};
use arclight_runtime::{Ending, Environment, Externs, Instrumentation, Outcome};
use arclight_sema::Program as Checked;
use arclight_syntax::Diagnostic;

use crate::source::Sources;
use crate::{Diagnostics, Error, Language, LocatedTrap, PassOptions, Project, Source};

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
    name: String,
    project: Project,
    sources: Sources,
    module: Module,
    has_entry_point: bool,
    trust: Trust,
    extern_errors: Diagnostics,
    warnings: Diagnostics,
    timings: Timings,
}

impl Program {
    /// Parses and checks a [`Source`] or a [`Project`], and lowers what its entry point reaches.
    ///
    /// `.air` will run with guards. The Swift front end vouches for its own code, so a Swift program that misuses an
    /// unsafe pointer or `Unmanaged`, or has a data race, can crash its host unless it is given
    /// [guards](Program::with_trust).
    pub fn new(project: impl Into<Project>) -> Result<Self, Diagnostics> {
        Self::read(&project.into(), |checked| arclight_lower::lower(checked).map(|it| (it, checked.has_entry_point())))
    }

    /// `lower` gives the module of a checked Swift program, and whether that has an entry point.
    pub(crate) fn read(project: &Project, lower: impl FnOnce(&Checked) -> Lowered) -> Result<Self, Diagnostics> {
        let sources: Sources = project.sources().cloned().collect();
        let (first, mut diagnostics, mut timings) = (&sources.all()[0], Vec::new(), Timings::default());
        let read = on_large_stack(|| match first.language() {
            Language::Swift => read_swift(project, lower, &mut diagnostics, &mut timings),
            Language::Air => timings.measure("parse", || Some((read_air(first, &mut diagnostics)?, true))),
        });
        let warnings = Diagnostics::new(sources.clone(), diagnostics);
        let Some((module, has_entry_point)) = read else { return Err(warnings) };
        let (trust, extern_errors) = match first.language() {
            #[allow(unsafe_code)]
            // SAFETY: the type checker and the lowering keep the contract for any program that is sound in Swift. One
            // that misuses Swift's unsafe types or races its threads is no safer here than under swiftc, as `new` says.
            Language::Swift => (unsafe { Trust::vouched() }, Vec::new()),
            Language::Air => (Trust::GUARDED, extern_errors(&module, first)),
        };
        let extern_errors = Diagnostics::new(sources.clone(), extern_errors);
        let files = module.sources.files();
        let (name, sources) = match files.iter().map(|file| &*file.name).eq(sources.all().iter().map(Source::name)) {
            true => (project.name(), sources),
            false => (&*files[0].name, files.iter().map(|file| Source::new(&*file.name, "")).collect()),
        };
        let (name, project) = (name.to_owned(), project.clone());
        Ok(Self { name, project, sources, module, has_entry_point, trust, extern_errors, warnings, timings })
    }

    /// Says whether to guard the code. [`Trust::vouched`] gives `.air` the speed of Swift, and [`Trust::GUARDED`] makes
    /// a trap of a Swift program's misuse of a pointer.
    pub fn with_trust(self, trust: Trust) -> Self {
        Self { trust, ..self }
    }

    /// Fails if `.air` calls an extern that the runtime does not define, or defines otherwise. Such a program can still
    /// be dumped, and a host may compile its module with externs of its own.
    pub fn check_externs(&self) -> Result<(), Diagnostics> {
        if self.extern_errors.has_errors() { Err(self.extern_errors.clone()) } else { Ok(()) }
    }

    /// What to call it: its file, its folder or its package.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it was made from.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The texts that the IR's positions point into. For `.air` that was dumped from other files, only their names are
    /// known.
    pub fn sources(&self) -> &[Source] {
        self.sources.all()
    }

    /// The first of those, which in a program of one file is all there is.
    pub fn source(&self) -> &Source {
        &self.sources()[0]
    }

    /// The lines of all files, as a report's `render` takes them.
    pub fn lines(&self) -> Vec<&str> {
        self.sources.lines(&self.module.sources)
    }

    /// Whether it has top-level code or a `@main` type. A library has neither, and does nothing when it is run.
    pub fn has_entry_point(&self) -> bool {
        self.has_entry_point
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
        let Self { sources, mut module, trust, mut timings, .. } = self;
        let believes_promises = options.believes_promises || !trust.is_guarded();
        let options = &PassOptions { believes_promises, ..options.clone() };
        on_large_stack(|| match mode {
            Mode::Naive => timings.measure("count", || arclight_arc::count_naively(&mut module, options)),
            Mode::Optimized => timings.measure("optimize", || arclight_opt::optimize(&mut module, options)),
        });
        Build { sources, module, trust, timings }
    }
}

/// A program whose counting is explicit, ready to become machine code.
#[derive(Clone, Debug)]
pub struct Build {
    sources: Sources,
    module: Module,
    trust: Trust,
    timings: Timings,
}

impl Build {
    /// The program's first file; see [`Program::source`].
    pub fn source(&self) -> &Source {
        &self.sources.all()[0]
    }

    /// The lines of all files, as a report's `render` takes them.
    pub fn lines(&self) -> Vec<&str> {
        self.sources.lines(&self.module.sources)
    }

    /// The lowered IR.
    pub fn module(&self) -> &Module {
        &self.module
    }

    pub(crate) fn trust(&self) -> Trust {
        self.trust
    }

    /// The time that it took to get here.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// Makes machine code, which can run any number of times.
    pub fn compile(&self, instrumentation: Instrumentation) -> Result<Executable<'_>, Error> {
        self.compile_with(&Externs::standard(), instrumentation)
    }

    pub(crate) fn compile_with(
        &self,
        externs: &Externs,
        instrumentation: Instrumentation,
    ) -> Result<Executable<'_>, Error> {
        Ok(on_large_stack(|| arclight_codegen::compile_with(&self.module, externs, instrumentation, self.trust))?)
    }

    /// Compiles the program and runs it once.
    pub fn run(&self, instrumentation: Instrumentation, environment: Environment<'_>) -> Result<Outcome<Trap>, Error> {
        Ok(self.compile(instrumentation)?.run(ENTRY, &[], environment)?)
    }

    /// Joins a trap of this program to its source, so that it can be shown.
    pub fn locate(&self, trap: Trap) -> LocatedTrap {
        LocatedTrap::new(trap, self.sources.clone(), self.module.sources.clone())
    }

    /// What a run printed, or the trap that ended it as an error.
    pub(crate) fn output_unless_trapped(&self, ending: Ending<Trap>, output: &[u8]) -> Result<String, Error> {
        let output = String::from_utf8_lossy(output).into_owned();
        match ending {
            Ending::Trapped(trap) => Err(Error::Trapped { output, trap: Box::new(self.locate(trap)) }),
            _ => Ok(output),
        }
    }
}

/// A module and whether it has an entry point, or else the errors on the way to it.
type Lowered = Result<(Module, bool), Vec<Diagnostic>>;

fn read_swift(
    project: &Project,
    lower: impl FnOnce(&Checked) -> Lowered,
    diagnostics: &mut Vec<Diagnostic>,
    timings: &mut Timings,
) -> Option<(Module, bool)> {
    let mut accept = |found: Vec<Diagnostic>| {
        let is_clean = !found.iter().any(Diagnostic::is_error);
        diagnostics.extend(found);
        is_clean.then_some(())
    };
    let project = project.for_checker();
    let (trees, found) = timings.measure("parse", || project.parse());
    accept(found)?;
    let (program, found) = timings.measure("check", || project.check(trees));
    accept(found)?;
    timings.measure("lower", || lower(&program)).map_err(accept).ok()
}

fn read_air(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Module> {
    let parsed = arclight_ir::parse(source.text()).map_err(|error| {
        diagnostics.push(Diagnostic::error(source.span_at(error.position).unwrap_or_default(), error.message));
    });
    let mut module = parsed.ok()?;
    if module.sources == SourceMap::default() {
        module.sources = SourceMap::new(source.name());
    }
    Some(module)
}

/// An error at the declaration of each extern that is called and that the runtime lacks. C functions are the linker's.
fn extern_errors(module: &Module, source: &Source) -> Vec<Diagnostic> {
    let callee = |(_, data): (_, &InstData)| if let Op::ApplyExtern(callee) = data.op { Some(callee) } else { None };
    let called: BTreeSet<_> =
        module.functions.values().flat_map(|function| function.body().filter_map(callee)).collect();
    let (declared, defined) = (called.into_iter().map(|id| &module.externs[id]), Externs::standard());
    let error = |declaration: &Extern| {
        let message = arclight_codegen::check_extern(declaration, &defined).err()?.to_string();
        let position = arclight_ir::text::declared_at(source.text(), "extern", &declaration.name);
        let error = Diagnostic::error(position.and_then(|at| source.span_at(at)).unwrap_or_default(), message);
        Some(Diagnostic { hint: Some("docs/ir.md lists the runtime's externs".into()), ..error })
    };
    declared.filter(|declaration| declaration.c_symbol().is_none()).filter_map(error).collect()
}

pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    let bytes = arclight_runtime::limits::affordable(STACK_BYTES);
    stacker::maybe_grow(bytes / 2, bytes, work)
}
