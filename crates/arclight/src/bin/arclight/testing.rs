//! The `test` command.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use arclight::inspect::testing::{Baseline, TestReport, TestResult};
use arclight::{CiReport, Filter, OpenError, Targets, TestOptions, TestSuite};
use clap::{Args, ValueHint};

use crate::args::{CheckFormat, Input, parse_size};
use crate::commands::{open, report_timings};
use crate::destination::Destination;
use crate::progress::{Progress, with_progress};
use crate::{Failure, Status, console};

#[derive(Args)]
#[command(mut_arg("test", |it| it.hide(true).conflicts_with("update_baseline")))]
pub struct Test {
    #[command(flatten)]
    input: Input,
    /// Run only the tests whose names hold this text; may be repeated
    #[arg(long, value_name = "NAME")]
    filter: Vec<String>,
    /// Leave out the tests whose names hold this text; may be repeated
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Print the names of the tests, and run none
    #[arg(long, conflicts_with_all = ["format", "baseline"])]
    list: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: CheckFormat,
    /// Let the leaks that this file lists pass
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    baseline: Option<PathBuf>,
    /// Write every leak that is found to the baseline file
    // Only some of the tests would drop the others' leaks from the file.
    #[arg(long, requires = "baseline", conflicts_with_all = ["filter", "product"])]
    update_baseline: bool,
    /// Fail a test that runs for longer than this [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Fail a test whose heap grows past this size, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_heap: Option<usize>,
    /// Seed the tests' random numbers and the order of their threads
    #[arg(long, value_name = "NUMBER", default_value_t = TestOptions::default().seed)]
    seed: u64,
}

pub fn test(args: &Test) -> Result<Status, Failure> {
    let known = args.baseline.as_deref().filter(|_| !args.update_baseline);
    let baseline = known.map(read_baseline).transpose()?.unwrap_or_default();
    let filter =
        Filter { only: args.filter.iter().chain(&args.input.test).cloned().collect(), skip: args.skip.clone() };
    let project = open(&args.input, Targets::Tests)?;
    let suite = with_progress("checking", || TestSuite::new(project, &filter))?;
    let program = suite.program();
    console::report(|palette| program.warnings().render(palette));
    if args.list {
        console::print(&suite.tests().iter().map(|test| format!("{}\n", test.name)).collect::<String>())?;
        return Ok(Status::Success);
    }
    let new_baseline = args.baseline.as_ref().filter(|_| args.update_baseline);
    let new_baseline =
        new_baseline.map(|path| Destination::open(path, &args.input.paths, program.sources())).transpose()?;

    let time_limit = args.timeout.unwrap_or(TestOptions::default().time_limit);
    let options = TestOptions { time_limit, seed: args.seed, max_heap: args.max_heap, baseline };
    let mut timings = program.timings().clone();
    let report = timings.measure("test", || run(&suite, &options, args.format == CheckFormat::Text))?;
    report_timings(&args.input, &timings);

    if let Some(file) = new_baseline {
        file.write(&Baseline::of(&report).to_json())?;
    }
    console::print(&match args.format {
        CheckFormat::Text => report.render(&program.module().sources, &program.lines(), console::palette()),
        CheckFormat::Json => serde_json::to_string_pretty(&report).map_err(io::Error::from)? + "\n",
        CheckFormat::Junit => CiReport::of_tests(&report, program.sources()).to_junit(),
        CheckFormat::Sarif => CiReport::of_tests(&report, program.sources()).to_sarif(),
    })?;
    let ran_all = filter.only.is_empty() && filter.skip.is_empty() && args.input.product.is_none();
    for key in options.baseline.missing_from(&report).iter().filter(|_| ran_all) {
        console::report(|_| {
            format!("note: no test shows this leak now, so `--update-baseline` would drop it: {key}\n")
        });
    }
    let is_problem =
        |test: &TestResult| if args.update_baseline { !test.failures.is_empty() } else { test.is_problem() };
    Ok(if report.tests.iter().any(is_problem) { Status::Finding } else { Status::Success })
}

/// Shows on a terminal which test is running. With `lists_results`, it prints a line as each one ends.
fn run(suite: &TestSuite, options: &TestOptions, lists_results: bool) -> Result<TestReport, Failure> {
    let (tests, mut written) = (suite.tests(), Ok(()));
    let report = Progress::show("compiling", |progress| {
        suite.run_watched(options, |results: &[TestResult]| {
            if let Some(last) = results.last().filter(|_| lists_results) {
                written = progress.while_hidden(|| console::print(&last.render(console::palette())));
            }
            if let Some(next) = tests.get(results.len()) {
                progress.set(format!("test {} of {}, {}", results.len() + 1, tests.len(), next.name));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    written?;
    Ok(report)
}

fn read_baseline(path: &Path) -> Result<Baseline, OpenError> {
    let parse = |text: String| Baseline::parse(&text).map_err(io::Error::other);
    let read = fs::read_to_string(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("it does not exist; `--update-baseline` writes it"),
        _ => error,
    });
    read.and_then(parse).map_err(|error| OpenError::Read(path.to_owned(), error))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above zero, such as 10 or 0.5")
}
