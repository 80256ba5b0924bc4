//! Test results as a test runner prints them: a line for each test, then the failures, the leaks and the totals.

use std::fmt::{self, Write};

use arclight_ir::SourceMap;
use itertools::Itertools;

use super::{TestFinding, TestReport, TestResult, Verdict};
use crate::Palette;
use crate::leaks::list;
use crate::palette::paint;
use crate::table::{counted, grouped, quoted_line};

/// How many failures of one test, lines of its output, and tests of one leak are shown. JSON has them all.
const MAX_FAILURES: usize = 5;
const MAX_OUTPUT_LINES: usize = 20;
const MAX_TESTS: usize = 5;

/// A test that takes this many seconds has its time shown.
const SLOW: f64 = 1.0;

impl TestResult {
    /// One line: how it went, its name, and what it left behind.
    pub fn render(&self, palette: Palette) -> String {
        let (style, word) = match self.verdict {
            Verdict::Failed => (palette.bad, "FAIL"),
            _ if self.has_new_findings => (palette.bad, "LEAK"),
            Verdict::Skipped => (palette.cost, "skip"),
            Verdict::Passed => (palette.good, "pass"),
        };
        let objects = [("leaked", &self.leaked), ("held", &self.held), ("pending", &self.pending)];
        let objects = objects.into_iter().filter(|(_, census)| !census.is_empty());
        let remarks = (self.skip_reason.iter().map(|reason| printable(reason).replace('\n', " ")))
            .chain(objects.map(|(fate, census)| format!("{fate}: {}", list(census))))
            .chain((!self.findings.is_empty() && !self.has_new_findings).then(|| "in the baseline".to_owned()))
            .chain((self.seconds >= SLOW).then(|| format!("{:.1} s", self.seconds)))
            .join("; ");
        let remarks = if remarks.is_empty() { remarks } else { paint(palette.faint, format!("  ({remarks})")) };
        format!("{}  {}{remarks}\n", paint(style, word), self.test.name)
    }
}

impl TestReport {
    /// What follows the lines of the tests: why each failed, each new leak with its fix, and the totals. `source` holds
    /// the lines of all the `files`.
    pub fn render(&self, files: &SourceMap, source: &[&str], palette: Palette) -> String {
        let mut page = Page { out: String::new(), files, source, palette };
        page.report(self).expect("writing to a string");
        page.out
    }

    /// `8 tests: 7 passed, 1 failed. 2 leaks, in 3 tests.`
    pub fn summary(&self) -> String {
        let verdicts = [(Verdict::Passed, "passed"), (Verdict::Failed, "failed"), (Verdict::Skipped, "skipped")];
        let verdicts = verdicts.into_iter().filter_map(|(verdict, word)| {
            let count = self.tests.iter().filter(|test| test.verdict == verdict).count() as u64;
            (count > 0).then(|| format!("{} {word}", grouped(count)))
        });
        let known = self.findings.iter().filter(|finding| finding.is_known).count() as u64;
        let (new, leaking) = (self.findings.len() as u64 - known, self.tests.iter().filter(|it| it.has_new_findings));
        let (one, many) = if known == 0 { ("leak", "leaks") } else { ("new leak", "new leaks") };
        let leaks = match new {
            0 => format!("No {many}"),
            _ => format!("{}, in {}", counted(new, one, many), counted(leaking.count() as u64, "test", "tests")),
        };
        let known = if known == 0 { String::new() } else { format!("; {} in the baseline", grouped(known)) };
        let tests = counted(self.tests.len() as u64, "test", "tests");
        let unchecked = match self.tests.iter().filter(|test| !test.is_checked).count() as u64 {
            0 => String::new(),
            count => format!(" {} ended too soon to be checked for leaks.", counted(count, "test", "tests")),
        };
        format!("{tests}: {}. {leaks}{known}.{unchecked}", verdicts.format(", "))
    }
}

struct Page<'a> {
    out: String,
    files: &'a SourceMap,
    source: &'a [&'a str],
    palette: Palette,
}

impl Page<'_> {
    fn report(&mut self, report: &TestReport) -> fmt::Result {
        report.tests.iter().filter(|test| test.verdict == Verdict::Failed).try_for_each(|test| self.failed(test))?;
        report.findings.iter().filter(|finding| !finding.is_known).try_for_each(|finding| self.finding(finding))?;
        let style = if report.has_problems() { self.palette.bad } else { self.palette.good };
        writeln!(self.out, "\n{}", paint(style, report.summary()))
    }

    fn failed(&mut self, result: &TestResult) -> fmt::Result {
        writeln!(self.out, "\n{}", paint(self.palette.heading, format!("{} failed", result.test.name)))?;
        for failure in result.failures.iter().take(MAX_FAILURES) {
            let message = printable(&failure.message).replace('\n', "\n      ");
            writeln!(self.out, "  {}:{}: {}", failure.file, failure.line, paint(self.palette.bad, message))?;
            let quoted = quoted_line(self.source, self.files.span_line(Some(&failure.file), failure.line));
            if !quoted.is_empty() {
                writeln!(self.out, "    {}", paint(self.palette.source, quoted))?;
            }
        }
        if result.failures.len() > MAX_FAILURES {
            writeln!(self.out, "  ... and {} more", grouped((result.failures.len() - MAX_FAILURES) as u64))?;
        }
        let output = result.output.lines().collect_vec();
        let (earlier, shown) = output.split_at(output.len().saturating_sub(MAX_OUTPUT_LINES));
        if !shown.is_empty() {
            writeln!(self.out, "  {}", if earlier.is_empty() { "it printed:" } else { "its output ends with:" })?;
        }
        shown.iter().try_for_each(|line| writeln!(self.out, "    {}", paint(self.palette.faint, printable(line))))
    }

    fn finding(&mut self, TestFinding { finding, tests, .. }: &TestFinding) -> fmt::Result {
        write!(self.out, "\n{}", finding.render(self.files, self.source, self.palette))?;
        let more = tests.len().checked_sub(MAX_TESTS).filter(|&more| more > 0);
        let more = more.map(|more| format!(" and {} more", grouped(more as u64))).unwrap_or_default();
        writeln!(self.out, "  shown by {}{more}", tests.iter().take(MAX_TESTS).format(", "))
    }
}

/// A test's own text, with nothing in it that would steer a terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
