//! JUnit XML, in which a test that leaks has failed.

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Case, CiReport, Level, Place, Problem};

impl CiReport {
    /// A `testsuite` for each suite, and a `testcase` for each test. A check of a whole program is one of each.
    pub fn to_junit(&self) -> String {
        let mut suites = BTreeMap::new();
        for case in &self.cases {
            let suite = suites.entry(&case.suite).or_insert_with(|| TestSuite::new(&case.suite));
            suite.set_time(suite.time.unwrap_or_default() + case.time).add_test_case(self.junit_case(case));
        }
        let mut report = Report::new(&self.name);
        report.set_time(self.cases.iter().map(|case| case.time).sum()).add_test_suites(suites.into_values());
        // XML forbids these two, and the writer drops only control characters.
        let xml = report.to_string().expect("writing to a string").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        // The schema that Jenkins checks against has a count of skipped tests for each suite, and none for the root.
        xml.replacen(&format!(" skipped=\"{}\"", report.skipped), "", 1)
    }

    fn junit_case(&self, case: &Case) -> TestCase {
        let problems = case.problems.iter().map(|&index| &self.problems[index]);
        let (errors, remarks): (Vec<_>, Vec<_>) = problems.partition(|problem| problem.level == Level::Error);
        let mut status = match (errors.first(), &case.skipped) {
            (Some(_), _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            (None, Some(_)) => TestCaseStatus::skipped(),
            (None, None) => TestCaseStatus::success(),
        };
        if let Some(first) = errors.first() {
            let headline = first.message.lines().next().unwrap_or_default();
            status.set_type(<&str>::from(first.rule)).set_message(headline).set_description(describe(&errors));
        } else if let Some(reason) = &case.skipped {
            status.set_message(reason);
        }
        let mut written = TestCase::new(&case.name, status);
        written.set_classname(&case.suite).set_time(case.time);
        if !case.output.is_empty() {
            written.set_system_out(&case.output);
        }
        if !remarks.is_empty() {
            written.set_system_err(describe(&remarks));
        }
        written
    }
}

fn describe(problems: &[&Problem]) -> String {
    let at = |place: &Place| format!("{}:{}: ", place.file, place.line);
    let describe = |problem: &&Problem| {
        let notes: String = problem.notes.iter().map(|it| format!("  {}{}\n", at(&it.place), it.message)).collect();
        format!("{}{}\n{notes}", problem.place.as_ref().map(at).unwrap_or_default(), problem.message)
    };
    problems.iter().map(describe).collect()
}
