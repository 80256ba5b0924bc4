//! Runs a project's XCTest and Swift Testing tests as a leak check.
//!
//! All the tests are compiled once, into one module that exports a function for each. Each then gets a run of its own,
//! with fresh globals and an empty heap. So whatever is left at the end was made by that test, and a trap or a hang
//! takes no other with it.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use arclight_codegen::Trap;
use arclight_inspect::leaks::FinalHeap;
use arclight_inspect::testing::{Baseline, Test, TestReport, TestResult};
use arclight_ir::SourceMap;
use arclight_runtime::{Ending, Environment, Externs, Instrumentation, TestEvent, TrapKind};
use arclight_sema::Program as Checked;

use crate::{ENTRY, Error, Mode, PassOptions, Program, Project};

/// How much of one test's output is kept.
const MAX_OUTPUT: usize = 64 << 10;
/// How many failures of one test are kept, since it may record them in an endless loop.
const MAX_EVENTS: usize = 100;
/// How many tests an error about a name lists.
const MAX_LISTED: usize = 5;

/// Chooses tests by parts of their full names, such as `Cart` in `ShopTests.CartTests.testCheckout`.
/// A `/` stands for a `.`, as `swift test` writes it. The default chooses all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// A test must have one of these, unless there are none.
    pub only: Vec<String>,
    /// It must have none of these.
    pub skip: Vec<String>,
}

impl Filter {
    fn takes(&self, test: &arclight_sema::Test) -> bool {
        let full_name = format!("{}.{}", test.module, test.name);
        let has = |part: &String| full_name.contains(&part.replace('/', "."));
        (self.only.is_empty() || self.only.iter().any(has)) && !self.skip.iter().any(has)
    }
}

/// What each test is given.
#[derive(Clone, Debug)]
pub struct TestOptions {
    /// A test that takes longer than this by the real clock fails.
    pub time_limit: Duration,
    /// The seed of its random numbers and of the order of its threads. The default is fixed, so that results repeat.
    pub seed: u64,
    /// The most bytes that its heap may take.
    pub max_heap: Option<usize>,
    /// The leaks that are known, and so no problem.
    pub baseline: Baseline,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self { time_limit: Duration::from_secs(60), seed: 0, max_heap: None, baseline: Baseline::default() }
    }
}

/// Tests that have been checked and lowered.
///
/// ```
/// use arclight::{Filter, Source, TestOptions, TestSuite};
///
/// let source = "
///     import Testing
///     final class Node { var next: Node? }
///     @Test func ring() {
///         let node = Node()
///         node.next = node
///         #expect(node.next === node)
///     }";
/// let suite = TestSuite::new(Source::new("ring.swift", source), &Filter::default())?;
/// let report = suite.run(&TestOptions::default())?;
/// assert_eq!(report.tests[0].leaked["Node"], 1);
/// # Ok::<(), arclight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TestSuite {
    /// It exports one function for each of the tests, in their order.
    program: Program,
    tests: Vec<Test>,
}

impl TestSuite {
    /// Finds the tests of loose files, or of a package that was opened with [`Targets::Tests`](crate::Targets::Tests).
    /// Fails if the `filter` leaves none.
    pub fn new(project: impl Into<Project>, filter: &Filter) -> Result<Self, Error> {
        Self::of_chosen(project.into(), |all| {
            let chosen: Vec<_> = all.iter().filter(|test| filter.takes(test)).collect();
            if chosen.is_empty() { Err(format!("the filter leaves none of {}", listed(all))) } else { Ok(chosen) }
        })
    }

    /// `choose` is given at least one test.
    fn of_chosen(
        project: Project,
        choose: impl FnOnce(&[arclight_sema::Test]) -> Result<Vec<&arclight_sema::Test>, String>,
    ) -> Result<Self, Error> {
        let project = project.for_tests();
        let mut tests = Err(format!("{} has no XCTestCase with a test method, and no @Test function", project.name()));
        let program = Program::read(&project, |checked| {
            let mut entries = Vec::new();
            if !checked.tests().is_empty() {
                tests = choose(checked.tests()).map(|chosen| {
                    entries.extend(chosen.iter().map(|test| test.entry));
                    chosen.into_iter().map(|test| describe(checked, test)).collect()
                });
            }
            Ok((arclight_lower::lower_entries(checked, ENTRY, &entries)?, entries.len() == 1))
        })?;
        Ok(Self { program, tests: tests.map_err(Error::Unknown)? })
    }

    /// The tests, in the order of their names.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// All their code, with its sources and warnings.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs every test.
    pub fn run(&self, options: &TestOptions) -> Result<TestReport, Error> {
        self.run_watched(options, |_| ControlFlow::Continue(()))
    }

    /// Like [`TestSuite::run`], but shows `watch` the results so far before each test and after the last.
    /// If it breaks, the rest are left out.
    pub fn run_watched(
        &self,
        options: &TestOptions,
        mut watch: impl FnMut(&[TestResult]) -> ControlFlow<()>,
    ) -> Result<TestReport, Error> {
        let build = self.program.clone().build(Mode::Naive, &PassOptions::default());
        let (module, lines) = (build.module(), build.lines());
        let (mut externs, (sender, events)) = (Externs::standard(), mpsc::sync_channel(MAX_EVENTS));
        externs.listen_to_tests(move |event| _ = sender.try_send(event));
        let executable = build.compile_with(&externs, Instrumentation { snapshot: true, ..build.guards() })?;

        let mut report = TestReport::new(self.program.name());
        let mut pending = self.tests.iter().zip(&module.exports);
        while watch(&report.tests).is_continue()
            && let Some((test, &entry)) = pending.next()
        {
            let (mut output, start) = (Capture::default(), Instant::now());
            let TestOptions { time_limit, seed, max_heap, .. } = *options;
            let environment = Environment {
                arguments: vec![self.program.name().to_owned()],
                seed,
                max_heap,
                time_limit: Some(time_limit),
                ..Environment::new(&mut output)
            };
            let outcome = executable.run(&module.functions[entry].name, &[], environment)?;
            let mut result = TestResult::new(test.clone(), start.elapsed(), output.into_text());
            let has_ended = judge(&mut result, events.try_iter(), &outcome.ending, &module.sources);
            let leaks = has_ended.then(|| FinalHeap::new(&executable, &outcome, &lines).leaks());
            report.add(result, leaks, &options.baseline);
        }
        Ok(report)
    }
}

impl Program {
    /// The program that runs one test, named in full or by a part that no other has; see [`Filter`]. It can be traced,
    /// compared and explained like any other. What the test records goes to its output.
    pub fn of_test(project: impl Into<Project>, name: &str) -> Result<Self, Error> {
        let filter = Filter { only: vec![name.to_owned()], skip: Vec::new() };
        let suite = TestSuite::of_chosen(project.into(), |all| {
            let mut chosen: Vec<_> = all.iter().filter(|test| filter.takes(test)).collect();
            let ending = format!(".{}", name.replace('/', "."));
            let is_exact = |test: &&arclight_sema::Test| format!(".{}.{}", test.module, test.name).ends_with(&ending);
            if chosen.iter().any(is_exact) {
                chosen.retain(is_exact);
            }
            match chosen.len() {
                0 => Err(format!("`{name}` names none of {}", listed(all))),
                1 => Ok(chosen),
                _ => Err(format!("`{name}` names each of {}", listed(chosen))),
            }
        })?;
        Ok(suite.program)
    }
}

fn describe(checked: &Checked, test: &arclight_sema::Test) -> Test {
    let (file, position) = checked.position(test.span).expect("a test is in one of the user's files");
    Test {
        name: test.name.clone(),
        module: test.module.to_string(),
        suite: test.suite.clone(),
        file: checked.files()[file].path.clone(),
        line: position.line,
    }
}

/// `these tests: a, b, c, d, e and 7 more`
fn listed<'a>(tests: impl IntoIterator<Item = &'a arclight_sema::Test>) -> String {
    let mut tests = tests.into_iter();
    let names = tests.by_ref().take(MAX_LISTED).map(|test| &*test.name).collect::<Vec<_>>().join(", ");
    match tests.count() {
        0 => format!("these tests: {names}"),
        rest => format!("these tests: {names} and {rest} more"),
    }
}

/// Gives a test its verdict, from what it recorded and how its run ended. Says whether it reached its end.
fn judge(
    result: &mut TestResult,
    events: impl Iterator<Item = TestEvent>,
    ending: &Ending<Trap>,
    map: &SourceMap,
) -> bool {
    let mut has_ended = false;
    for event in events {
        match event {
            _ if has_ended => {}
            TestEvent::Failed { message, place } => {
                result.fail(message, place.map(|(file, line)| (path_of(file, map), line)))
            }
            TestEvent::Skipped(reason) => result.skip(reason),
            TestEvent::Ended => has_ended = true,
        }
    }
    match ending {
        // Endless work that a test leaves behind would not fail it under `swift test` either.
        Ending::Trapped(trap) if has_ended && trap.kind == TrapKind::Timeout => {}
        Ending::Trapped(Trap { kind, message, span, .. }) => {
            let (file, line) = map.file_and_line(span.line);
            result.fail(format!("trap[{kind}]: {message}"), file.map(|file| (file.to_owned(), line)));
        }
        Ending::Exited(code) => result.fail(format!("called exit({code})"), None),
        Ending::Returned(_) | Ending::Cancelled | Ending::OutputFailed(_) => {}
    }
    has_ended || matches!(ending, Ending::Returned(_))
}

/// The path of the file that a check named. In Swift 6 mode, `#file` gives only a module and a file's name.
fn path_of(file: String, map: &SourceMap) -> String {
    let mut alike = map.files().iter().filter(|it| Path::new(&*it.name).file_name() == Path::new(&file).file_name());
    match (alike.next(), alike.next()) {
        (Some(only), None) => only.name.to_string(),
        _ => file,
    }
}

/// The start of a test's output, since one that hangs may print without end.
#[derive(Default)]
struct Capture {
    kept: Vec<u8>,
    dropped: usize,
}

impl Capture {
    fn into_text(self) -> String {
        let text = String::from_utf8_lossy(&self.kept).into_owned();
        if self.dropped == 0 { text } else { format!("{text}\n... and {} more bytes\n", self.dropped) }
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (kept, dropped) = bytes.split_at(bytes.len().min(MAX_OUTPUT - self.kept.len()));
        self.kept.extend_from_slice(kept);
        self.dropped += dropped.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
