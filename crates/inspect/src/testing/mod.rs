//! The results of tests that ran as a leak check: each test's verdict, and each kind of leak with the tests that show it.

mod baseline;
mod text;

use std::time::Duration;

use serde::Serialize;

pub use self::baseline::{Baseline, InvalidBaseline};
use crate::leaks::{Census, Finding, Leaks};

/// A test method of an `XCTestCase`, or a `@Test` function.
#[derive(Clone, Debug, Serialize)]
pub struct Test {
    /// `Suite.function`. It has its labels, or starts with its module, only where that tells it from another.
    pub name: String,
    /// Its test target.
    pub module: String,
    /// The type that it runs in; none for a free function.
    pub suite: Option<String>,
    /// The file that declares it.
    pub file: String,
    /// The line there.
    pub line: u32,
}

/// What a test's own checks say. Leaks do not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It recorded no failure.
    Passed,
    /// A check failed, or it threw, trapped or ran out of time.
    Failed,
    /// It asked to be skipped before anything failed.
    Skipped,
}

/// One reason why a test failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failure {
    /// What went wrong.
    pub message: String,
    /// The file of the check or the trap, or else of the test.
    pub file: String,
    /// The line there.
    pub line: u32,
}

/// What one test did.
#[derive(Clone, Debug, Serialize)]
pub struct TestResult {
    /// Which test it is.
    #[serde(flatten)]
    pub test: Test,
    /// What its checks say.
    pub verdict: Verdict,
    /// Why it failed, in order.
    pub failures: Vec<Failure>,
    /// Why it was skipped, if it said.
    pub skip_reason: Option<String>,
    /// Whether its leaks were looked for. A test that is cut short has no chance to clean up.
    pub is_checked: bool,
    /// The class instances that it made and nothing reaches.
    pub leaked: Census,
    /// Those that only something which will never let go reaches.
    pub held: Census,
    /// Those that only work which can still end reaches. They are no finding.
    pub pending: Census,
    /// Its leaks, as indices into [`TestReport::findings`].
    pub findings: Vec<usize>,
    /// Whether any of those is not in the baseline.
    pub has_new_findings: bool,
    /// How long it took by the real clock.
    pub seconds: f64,
    /// What it printed.
    pub output: String,
}

impl TestResult {
    /// A test that has passed so far.
    pub fn new(test: Test, time: Duration, output: String) -> Self {
        let (failures, skip_reason, is_checked, leaked, held, pending, findings, has_new_findings) = Default::default();
        let (verdict, seconds) = (Verdict::Passed, time.as_secs_f64());
        Self {
            test,
            verdict,
            failures,
            skip_reason,
            is_checked,
            leaked,
            held,
            pending,
            findings,
            has_new_findings,
            seconds,
            output,
        }
    }

    /// Adds a failure at a file and line, or else at the test itself.
    pub fn fail(&mut self, message: String, place: Option<(String, u32)>) {
        let (file, line) = place.unwrap_or_else(|| (self.test.file.clone(), self.test.line));
        self.failures.push(Failure { message, file, line });
        self.verdict = Verdict::Failed;
    }

    /// Marks it as skipped, unless it has failed.
    pub fn skip(&mut self, reason: String) {
        if self.verdict == Verdict::Passed {
            (self.verdict, self.skip_reason) = (Verdict::Skipped, Some(reason).filter(|it| !it.is_empty()));
        }
    }

    /// Whether it failed, or has a leak that is not in the baseline.
    pub fn is_problem(&self) -> bool {
        self.verdict == Verdict::Failed || self.has_new_findings
    }
}

/// One kind of leak.
#[derive(Clone, Debug, Serialize)]
pub struct TestFinding {
    /// The leak, as the first of the tests shows it.
    #[serde(flatten)]
    pub finding: Finding,
    /// The names of the tests that show it.
    pub tests: Vec<String>,
    /// Whether it is in the baseline.
    pub is_known: bool,
}

/// The results of some tests.
#[derive(Clone, Debug, Serialize)]
pub struct TestReport {
    /// The package, folder or file that they are in.
    pub name: String,
    /// The tests, in the order in which they ran.
    pub tests: Vec<TestResult>,
    /// Each kind of leak, once.
    pub findings: Vec<TestFinding>,
}

impl TestReport {
    /// A report of no tests.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), tests: Vec::new(), findings: Vec::new() }
    }

    /// Adds a test, and charges it with the `leaks` of its run, if they were looked for.
    pub fn add(&mut self, mut result: TestResult, leaks: Option<Leaks>, baseline: &Baseline) {
        result.is_checked = leaks.is_some();
        let leaks = leaks.unwrap_or_default();
        for finding in leaks.findings() {
            let index = self.findings.iter().position(|it| it.finding.is_like(&finding)).unwrap_or_else(|| {
                self.findings.push(TestFinding { is_known: baseline.has(&finding), finding, tests: Vec::new() });
                self.findings.len() - 1
            });
            if !result.findings.contains(&index) {
                result.findings.push(index);
                result.has_new_findings |= !self.findings[index].is_known;
                self.findings[index].tests.push(result.test.name.clone());
            }
        }
        self.tests.push(TestResult { leaked: leaks.leaked, held: leaks.held, pending: leaks.pending, ..result });
    }

    /// Whether any test failed, or has a leak that is not in the baseline.
    pub fn has_problems(&self) -> bool {
        self.tests.iter().any(TestResult::is_problem)
    }
}
