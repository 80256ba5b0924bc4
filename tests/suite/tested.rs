//! Runs the tests of a package.

use arclight::inspect::testing::TestResult;
use arclight::{Filter, TestOptions, TestSuite};
use libtest_mimic::Failed;

use crate::case::{Case, same_text};

/// Each test has the verdict that `swift test` gives it, and is charged with the expected instances.
pub fn has_verdicts(case: &Case) -> Result<(), Failed> {
    let report = TestSuite::new(case.source()?, &Filter::default())?.run(&TestOptions::default())?;
    same_text(&case.expected("tests").unwrap_or_default(), &report.tests.iter().map(row).collect::<String>())
}

/// `CartTests.testBadge passed Cart=1 LineItem=2`
fn row(result: &TestResult) -> String {
    let mut never_freed = result.leaked.clone();
    for (class, count) in &result.held {
        *never_freed.entry(class.clone()).or_default() += count;
    }
    let instances: String = never_freed.iter().map(|(class, count)| format!(" {class}={count}")).collect();
    format!("{} {}{instances}\n", result.test.name, format!("{:?}", result.verdict).to_lowercase())
}
