//! The commands that watch objects.

use std::io::{self, BufReader, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;

use arclight::inspect::trace::{Change, Detail, Step, TraceOptions, TraceText};
use arclight::{CiReport, Ending, Measured, Mode, Observed, PassOptions, Survivors};

use crate::args::Format;
use crate::commands::{environment, load, report_trap, status_of, trial};
use crate::destination::Destination;
use crate::memory_args::{self as args, GraphFormat};
use crate::progress::with_progress;
use crate::{Failure, Status, console};

pub fn trace(args: &args::Trace) -> Result<Status, Failure> {
    let (program, mode) = (load(&args.input)?, args.arc.into());
    let detail = if args.all { Detail::Operations } else { program.plainest_detail(mode) };
    let options = TraceOptions {
        detail,
        subject: args.only.as_deref().map(Into::into),
        weak_model: args.weak_model.into(),
        pauses_at_deaths: false,
    };
    let build = program.build(mode, &PassOptions { remarks: args.all, ..args.passes.options() });

    let lines = build.lines();
    let mut text = TraceText::new(&lines, console::palette());
    let (mut out, mut written, is_eager) = (BufWriter::new(io::stdout()), Ok(()), io::stdout().is_terminal());
    let mut saw_an_object = false;
    let print = |step: Step| {
        saw_an_object |= step.changes.iter().any(|change| !matches!(change, Change::Output { .. }));
        let shown = match args.format {
            Format::Text => text.step(&step),
            Format::Json => step.to_json_lines(),
        };
        written = out.write_all(shown.as_bytes()).and_then(|()| if is_eager { out.flush() } else { Ok(()) });
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (mut input, mut output) = (BufReader::new(io::stdin()), io::sink());
    let Observed { report, ending } =
        build.trace(options, environment(&args.input, &args.conditions, &mut input, &mut output), print)?;
    written?;
    out.flush()?;
    if let Some(name) = args.only.as_ref().filter(|_| !saw_an_object) {
        console::report(|_| format!("note: this run made no `{name}`\n"));
    }
    if let Some(bytes) = report {
        console::print(&match args.format {
            Format::Text => text.dead_bytes(&bytes),
            Format::Json => bytes.to_json_line(),
        })?;
    }
    status_of(ending, &build)
}

pub fn leaks(args: &args::Leaks) -> Result<Status, Failure> {
    let program = load(&args.input)?;
    let (name, sources) = (program.name().to_owned(), program.sources().to_vec());
    let build = program.build(Mode::Naive, &args.passes.options());
    let survivors = match args.only.as_deref() {
        Some(name) => Survivors::Only(name.into()),
        None if args.alive => Survivors::All,
        None if args.expect_freed.is_empty() => Survivors::None,
        None => Survivors::ExpectedFreed(args.expect_freed.iter().map(|name| name.as_str().into()).collect()),
    };
    let mut output: Box<dyn Write + Send> =
        if args.format == GraphFormat::Text { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
    let mut input = BufReader::new(io::stdin());
    let Observed { report, ending } =
        build.leaks(&survivors, environment(&args.input, &args.conditions, &mut input, &mut output))?;

    let trap = if let Ending::Trapped(trap) = &ending { Some(build.locate(trap.clone())) } else { None };
    let for_ci = || CiReport::of_leaks(&name, &report, trap.as_ref(), &sources);
    console::print(&match args.format {
        GraphFormat::Text => format!("\n{}", report.render(build.source().name(), &build.lines(), console::palette())),
        GraphFormat::Json => serde_json::to_string_pretty(&report).map_err(io::Error::from)? + "\n",
        GraphFormat::Dot => report.to_dot(&name),
        GraphFormat::Junit => for_ci().to_junit(),
        GraphFormat::Sarif => for_ci().to_sarif(),
    })?;
    Ok(match status_of(ending, &build)? {
        Status::Trapped => Status::Trapped,
        _ if report.found_any() => Status::Finding,
        status => status,
    })
}

pub fn report(args: &args::Report) -> Result<Status, Failure> {
    let program = load(&args.input)?;
    let destination = Destination::open(&args.output, &args.input.paths, program.sources())?;
    let mut trial = trial(&args.input, &args.conditions, &args.passes);
    let Measured { report, trap } = with_progress("running in every mode", || program.report(&mut trial))?;
    destination.write(&report)?;
    Ok(report_trap(trap.as_ref()))
}
