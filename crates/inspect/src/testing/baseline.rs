//! The leaks that a project knows of, so that only new ones fail its tests.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::TestReport;
use crate::leaks::Finding;

const VERSION: u32 = 1;

/// Kinds of leak, by their [keys](Finding::key). Those hold no line numbers, so edits elsewhere leave them valid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeSet<String>);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    leaks: BTreeSet<String>,
}

/// Why a text is no baseline.
#[derive(Debug)]
pub struct InvalidBaseline(String);

impl Baseline {
    /// Every leak that the tests showed.
    pub fn of(report: &TestReport) -> Self {
        Self(report.findings.iter().map(|it| it.finding.key.clone()).collect())
    }

    /// Reads what [`Baseline::to_json`] wrote.
    pub fn parse(text: &str) -> Result<Self, InvalidBaseline> {
        match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
            Ok(File { version: VERSION, leaks }) => Ok(Self(leaks)),
            Ok(File { version, .. }) => Err(InvalidBaseline(format!("its version is {version}, not {VERSION}"))),
            Err(error) => Err(InvalidBaseline(error.to_string())),
        }
    }

    /// Sorted, with a leak on each line, so that it reads and merges well under version control.
    pub fn to_json(&self) -> String {
        let file = File { version: VERSION, leaks: self.0.clone() };
        serde_json::to_string_pretty(&file).expect("strings and numbers are JSON") + "\n"
    }

    /// Whether a leak is known.
    pub fn has(&self, finding: &Finding) -> bool {
        self.0.contains(&finding.key)
    }

    /// The keys of the known leaks that none of the tests showed.
    pub fn missing_from(&self, report: &TestReport) -> Vec<String> {
        self.0.difference(&Self::of(report).0).cloned().collect()
    }
}

impl fmt::Display for InvalidBaseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "it is not a baseline: {}", self.0)
    }
}

impl std::error::Error for InvalidBaseline {}
