//! What each command does with the library.

use std::io::{self, BufRead, BufReader, IsTerminal, Write};

use arclight::inspect::{Owners, Verdict};
use arclight::{
    CiReport, DumpOptions, ENTRY, Ending, Environment, Instrumentation, LocatedTrap, Measured, Mode, Palette, Program,
    Project, Selection, Stage, Targets, TestOptions, Timings, Trial, Trust,
};
use clap::CommandFactory;

use crate::args::{self, CheckFormat, Cli, Command, Conditions, Format, Input, Passes};
use crate::progress::with_progress;
use crate::swiftc::Workshop;
use crate::{Failure, Status, console, memory, native, testing};

pub fn execute(command: Command) -> Result<Status, Failure> {
    match command {
        Command::Run(args) if args.audit => audit(&args),
        Command::Run(args) => run(&args),
        Command::Build(args) => native::build(args),
        Command::Runtime(args) => native::runtime(args),
        Command::Check(args) => check(&args),
        Command::Dump(args) => dump(args),
        Command::Compare(args) => compare(&args),
        Command::Explain(args) => explain(&args),
        Command::Trace(args) => memory::trace(&args),
        Command::Leaks(args) => memory::leaks(&args),
        Command::Test(args) => testing::test(&args),
        Command::Report(args) => memory::report(&args),
        Command::Completions { shell } => completions(shell),
    }
}

fn run(args: &args::Run) -> Result<Status, Failure> {
    let build = load(&args.input)?.build(args.arc.into(), &args.passes.options());
    let mut timings = build.timings().clone();
    let instrumentation = Instrumentation { checked: args.checked, ..Instrumentation::default() };
    let executable = timings.measure("codegen", || build.compile(instrumentation))?;

    let (mut input, mut output) = (BufReader::new(io::stdin()), io::stdout());
    let environment = environment(&args.input, &args.conditions, &mut input, &mut output);
    let outcome = timings.measure("run", || executable.run(ENTRY, &[], environment)).map_err(arclight::Error::from)?;
    report_timings(&args.input, &timings);
    let status = status_of(outcome.ending, &build);
    // The process is about to end, which frees these sooner than dropping them would.
    std::mem::forget(executable);
    std::mem::forget(build);
    status
}

fn audit(args: &args::Run) -> Result<Status, Failure> {
    let audit = load(&args.input)?.audit(&args.passes.options());
    let mut timings = audit.optimized().timings().clone();
    let (mut input, mut output) = (BufReader::new(io::stdin()), io::stdout());
    let environment = environment(&args.input, &args.conditions, &mut input, &mut output);
    let outcome = timings.measure("audit", || audit.run(environment))?;
    report_timings(&args.input, &timings);
    status_of(outcome.ending, audit.optimized())
}

/// How a run whose output went to standard output ends the command.
pub fn status_of(ending: Ending<arclight::Trap>, build: &arclight::Build) -> Result<Status, Failure> {
    match ending {
        Ending::Returned(_) | Ending::Cancelled => Ok(Status::Success),
        Ending::Exited(code) => Ok(Status::Exited(code)),
        Ending::OutputFailed(kind) => Err(Failure::Write(kind.into())),
        Ending::Trapped(trap) => Ok(report_trap(Some(&build.locate(trap)))),
    }
}

fn check(args::Check { input, format }: &args::Check) -> Result<Status, Failure> {
    let compiled = compile(input, Targets::All, None).and_then(with_known_externs);
    let diagnostics = match &compiled {
        Ok(program) => program.warnings(),
        Err(Failure::Library(arclight::Error::Rejected(diagnostics))) => diagnostics,
        Err(_) => return compiled.map(|_| Status::Success),
    };
    let report = || CiReport::of_diagnostics(&input.paths[0].display().to_string(), diagnostics);
    match format {
        CheckFormat::Text => {}
        CheckFormat::Json => {
            console::print(&(serde_json::to_string_pretty(&report()).map_err(io::Error::from)? + "\n"))?
        }
        CheckFormat::Junit => console::print(&report().to_junit())?,
        CheckFormat::Sarif => console::print(&report().to_sarif())?,
    }
    report_timings(input, compiled?.timings());
    Ok(Status::Success)
}

fn dump(args: args::Dump) -> Result<Status, Failure> {
    let (stage, mode) = match args.stage {
        args::Stage::Ownership => (Stage::Ownership, Mode::Naive),
        args::Stage::Naive => (Stage::Counted, Mode::Naive),
        args::Stage::Optimized => (Stage::Counted, args.arc.into()),
        args::Stage::Clif => (Stage::Clif, args.arc.into()),
        args::Stage::Asm => (Stage::Asm, args.arc.into()),
    };
    let mut passes = args.passes.options();
    if let Some(last) = &args.after {
        passes
            .disabled
            .extend(arclight::passes().into_iter().skip_while(|pass| pass != last).skip(1).map(String::from));
    }
    let selection = args.function.map_or(if args.all { Selection::All } else { Selection::User }, Selection::Named);
    let options = DumpOptions { stage, mode, selection, target: args.target, passes, palette: console::palette() };
    // A program that is only shown needs no entry point, and may call the externs of another host.
    console::print(&compile(&args.input, Targets::Executable, options.target.as_deref())?.dump(&options)?)?;
    Ok(Status::Success)
}

fn compare(args::Compare { measure, by_pass }: &args::Compare) -> Result<Status, Failure> {
    let program = load(&measure.input)?;
    let workshop = measure.swiftc.then(|| Workshop::new(program.project())).transpose()?;
    let mut trial = trial(&measure.input, &measure.conditions, &measure.passes);
    let Measured { mut report, trap } = with_progress("counting in both modes", || program.compare(&mut trial))?;
    if *by_pass {
        report.passes = with_progress("measuring each pass", || program.measure_passes(&mut trial))?;
    }
    if let Some(workshop) = workshop {
        report.swiftc = Some(with_progress("building with swiftc", || workshop.measure(&trial))?);
    }
    print_report(measure.format, &report, |palette| report.render(palette))?;
    let status = report_trap(trap.as_ref());
    Ok(if matches!(report.verdict, Verdict::Different(_)) { Status::Finding } else { status })
}

fn explain(args: &args::Measure) -> Result<Status, Failure> {
    let program = load(&args.input)?;
    let workshop = args.swiftc.then(|| Workshop::new(program.project())).transpose()?;
    let mut trial = trial(&args.input, &args.conditions, &args.passes);
    let Measured { mut report, trap } = with_progress("counting in both modes", || program.explain(&mut trial))?;
    if let Some(workshop) = workshop {
        let measured = with_progress("building with swiftc", || workshop.measure(&trial))?;
        report.add_swiftc(measured, &Owners::new(program.module()));
    }
    print_report(args.format, &report, |palette| report.render(&program.lines(), palette))?;
    Ok(report_trap(trap.as_ref()))
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "arclight", &mut script);
    console::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Success)
}

/// Reads and checks a program that is to be run, and reports its warnings.
pub fn load(input: &Input) -> Result<Program, Failure> {
    load_for(input, None)
}

/// The same for the machine `target`, or else this one.
pub fn load_for(input: &Input, target: Option<&str>) -> Result<Program, Failure> {
    let program = compile(input, Targets::Executable, target)?;
    match program.has_entry_point() {
        true => with_known_externs(program),
        false => Err(Failure::NoEntryPoint(program.name().to_owned())),
    }
}

fn with_known_externs(program: Program) -> Result<Program, Failure> {
    program.check_externs().map_err(arclight::Error::from)?;
    Ok(program)
}

/// `targets` are those of a package for which no product is named.
fn compile(input: &Input, targets: Targets, machine: Option<&str>) -> Result<Program, Failure> {
    let mut project = open(input, if input.test.is_some() { Targets::Tests } else { targets })?;
    machine.map_or(Ok(()), |machine| project.set_target(machine))?;
    let program = match &input.test {
        Some(name) => Program::of_test(project, name)?,
        None => Program::new(project).map_err(arclight::Error::from)?,
    };
    console::report(|palette| program.warnings().render(palette));
    #[allow(unsafe_code)]
    // SAFETY: the user has taken on the contract, for this one program.
    Ok(if input.vouch { program.with_trust(unsafe { Trust::vouched() }) } else { program })
}

pub fn open(input: &Input, targets: Targets) -> Result<Project, Failure> {
    let mut project = match &input.paths[..] {
        [only] if only.as_os_str() == "-" => console::read_source()?.into(),
        paths => Project::open(paths, &input.product.clone().map_or(targets, Targets::Named))?,
    };
    input.define.iter().for_each(|flag| project.define(flag));
    Ok(project)
}

/// What a program that runs once is given.
pub fn environment<'a>(
    file: &Input,
    conditions: &Conditions,
    input: &'a mut (dyn BufRead + Send),
    output: &'a mut (dyn Write + Send),
) -> Environment<'a> {
    let defaults = Environment::new(output);
    Environment {
        eager_output: io::stdout().is_terminal(),
        input: Some(input),
        arguments: arguments(file, conditions),
        seed: seed(file, conditions).unwrap_or(defaults.seed),
        max_heap: conditions.max_heap,
        ..defaults
    }
}

/// One test runs as it does among all the others.
fn seed(input: &Input, conditions: &Conditions) -> Option<u64> {
    conditions.seed.or(input.test.as_ref().map(|_| TestOptions::default().seed))
}

fn arguments(input: &Input, conditions: &Conditions) -> Vec<String> {
    [input.paths[0].display().to_string()].into_iter().chain(conditions.args.iter().cloned()).collect()
}

pub fn trial(input: &Input, conditions: &Conditions, passes: &Passes) -> Trial<'static> {
    let mut trial = Trial::with_input(BufReader::new(io::stdin()));
    trial.arguments = arguments(input, conditions);
    trial.seed = seed(input, conditions).unwrap_or(trial.seed);
    trial.max_heap = conditions.max_heap;
    trial.passes = passes.options();
    trial
}

fn print_report(
    format: Format,
    report: &impl serde::Serialize,
    text: impl FnOnce(Palette) -> String,
) -> io::Result<()> {
    console::print(&match format {
        Format::Text => text(console::palette()),
        Format::Json => serde_json::to_string_pretty(report)? + "\n",
    })
}

pub fn report_trap(trap: Option<&LocatedTrap>) -> Status {
    let Some(trap) = trap else { return Status::Success };
    console::report(|palette| trap.render(palette));
    Status::Trapped
}

pub fn report_timings(input: &Input, timings: &Timings) {
    if input.timings {
        let line =
            |(phase, time): &(_, std::time::Duration)| format!("{phase:<9}{:>9.2} ms\n", time.as_secs_f64() * 1e3);
        console::report(|_| timings.0.iter().map(line).collect());
    }
}
