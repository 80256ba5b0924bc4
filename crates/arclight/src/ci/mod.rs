//! Results in the formats that CI systems read. Tests, leaks and diagnostics all become one [`CiReport`], so each format
//! is written once.

mod junit;
mod sarif;

use std::time::Duration;

use arclight_inspect::leaks::{Finding, FindingKind, Leaks};
use arclight_inspect::testing::{TestFinding, TestReport, TestResult, Verdict};
use arclight_syntax::{Diagnostic, Severity, Span};
use serde::Serialize;

use crate::{Diagnostics, LocatedTrap, Source};

/// What a command found, ready to be written as JUnit XML or SARIF.
#[derive(Clone, Debug, Serialize)]
pub struct CiReport {
    #[serde(skip)]
    name: String,
    /// Each once, however many cases show it.
    problems: Vec<Problem>,
    #[serde(skip)]
    cases: Vec<Case>,
}

#[derive(Clone, Debug, Serialize)]
struct Problem {
    rule: Rule,
    level: Level,
    message: String,
    #[serde(flatten)]
    place: Option<Place>,
    /// Other places that explain it, such as the references of a cycle.
    notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize)]
struct Note {
    message: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Rule {
    Compile,
    FailedTest,
    Trap,
    Cycle,
    UnbalancedRetain,
    Held,
    NotFreed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Error,
    Warning,
    /// A leak that is in the baseline.
    Note,
}

/// A part of one line.
#[derive(Clone, Debug, Serialize)]
struct Place {
    file: String,
    line: u32,
    /// In UTF-16 units from one, as editors and SARIF count.
    column: usize,
    #[serde(skip)]
    text: String,
}

/// A test, or else the whole of what was checked.
#[derive(Clone, Debug, Default)]
struct Case {
    suite: String,
    name: String,
    time: Duration,
    /// Why it was skipped, if it was.
    skipped: Option<String>,
    /// Indices into [`CiReport::problems`].
    problems: Vec<usize>,
    output: String,
}

impl CiReport {
    /// The failures and leaks of tests whose code is in `sources`.
    pub fn of_tests(report: &TestReport, sources: &[Source]) -> Self {
        let leak = |TestFinding { finding, tests, is_known }: &TestFinding| {
            let mut problem = Problem::of_finding(finding, sources);
            problem.message += &format!("\nShown by {}", tests.join(", "));
            Problem { level: if *is_known { Level::Note } else { Level::Error }, ..problem }
        };
        let mut problems: Vec<_> = report.findings.iter().map(leak).collect();
        let case = |result: &TestResult| {
            let (test, first) = (&result.test, problems.len());
            problems.extend(result.failures.iter().map(|failure| {
                let place = Place::of_line(sources, Some(&failure.file), failure.line)
                    .or_else(|| Place::of_line(sources, Some(&test.file), test.line));
                Problem::error(Rule::FailedTest, format!("{}: {}", test.name, failure.message), place)
            }));
            let unqualified = test.name.strip_prefix(&format!("{}.", test.module)).unwrap_or(&test.name);
            let in_suite = test.suite.as_ref().and_then(|suite| unqualified.strip_prefix(&format!("{suite}.")));
            Case {
                suite: test.suite.as_ref().map_or(test.module.clone(), |suite| format!("{}.{suite}", test.module)),
                name: in_suite.unwrap_or(unqualified).to_owned(),
                time: Duration::from_secs_f64(result.seconds),
                skipped: (result.verdict == Verdict::Skipped).then(|| result.skip_reason.clone().unwrap_or_default()),
                problems: (first..problems.len()).chain(result.findings.iter().copied()).collect(),
                output: result.output.clone(),
            }
        };
        let cases = report.tests.iter().map(case).collect();
        Self { name: report.name.clone(), problems, cases }
    }

    /// The leaks of one run of the program `name`, and the trap that ended it, if one did.
    pub fn of_leaks(name: &str, leaks: &Leaks, trap: Option<&LocatedTrap>, sources: &[Source]) -> Self {
        let trap = trap.map(|located| {
            let place = located.file_and_line().and_then(|(file, line)| Place::of_line(sources, Some(file), line));
            Problem::error(Rule::Trap, format!("trap[{}]: {}", located.trap.kind, located.trap.message), place)
        });
        let findings = leaks.findings().into_iter().map(|finding| Problem::of_finding(&finding, sources));
        Self::of_one_case(name, "leaks", trap.into_iter().chain(findings).collect())
    }

    /// The errors and warnings in the program `name`.
    pub fn of_diagnostics(name: &str, diagnostics: &Diagnostics) -> Self {
        let problem = |diagnostic: &Diagnostic| {
            let place = |span| Some(Place::of_span(diagnostics.source_of(span)?, span));
            let note = |it: &arclight_syntax::Note| Some(Note { message: it.message.clone(), place: place(it.span)? });
            let hint = diagnostic.hint.as_ref().map(|hint| format!("\nHelp: {hint}")).unwrap_or_default();
            Problem {
                rule: Rule::Compile,
                level: if diagnostic.severity == Severity::Error { Level::Error } else { Level::Warning },
                message: diagnostic.message.clone() + &hint,
                place: place(diagnostic.span),
                notes: diagnostic.notes.iter().filter_map(note).collect(),
            }
        };
        Self::of_one_case(name, "check", diagnostics.items().iter().map(problem).collect())
    }

    fn of_one_case(name: &str, case: &str, problems: Vec<Problem>) -> Self {
        let (suite, name, all) = (name.to_owned(), case.to_owned(), (0..problems.len()).collect());
        Self { name: suite.clone(), problems, cases: vec![Case { suite, name, problems: all, ..Case::default() }] }
    }
}

impl Problem {
    fn error(rule: Rule, message: String, place: Option<Place>) -> Self {
        Self { rule, level: Level::Error, message, place, notes: Vec::new() }
    }

    /// It stands where its first fix does.
    fn of_finding(finding: &Finding, sources: &[Source]) -> Self {
        let rule = match finding.kind {
            FindingKind::Cycle => Rule::Cycle,
            FindingKind::UnbalancedRetain => Rule::UnbalancedRetain,
            FindingKind::Held => Rule::Held,
            FindingKind::NotFreed => Rule::NotFreed,
        };
        let notes: Vec<_> = (finding.path.iter().flat_map(|path| &path.edges))
            .filter_map(|link| {
                Some(Note { message: link.arrow(), place: Place::of_line(sources, link.file.as_deref(), link.line)? })
            })
            .collect();
        let fixes: String = finding.fixes.iter().map(|fix| format!("\nFix: {}", fix.advice)).collect();
        let place = finding.fixes.iter().find_map(|fix| Place::of_line(sources, fix.file.as_deref(), fix.line));
        let place = place.or_else(|| notes.last().map(|note| note.place.clone()));
        Self { notes, ..Self::error(rule, finding.title.clone() + &fixes, place) }
    }
}

impl Place {
    fn of_line(sources: &[Source], file: Option<&str>, line: u32) -> Option<Self> {
        let source = sources.iter().find(|source| Some(source.name()) == file).filter(|_| line > 0)?;
        Some(match source.line_range(line) {
            Some(_) => Self::of_span(source, source.span_of_line(line)),
            // Only the names of the files behind an `.air` dump are known.
            None => Self { file: source.name().to_owned(), line, column: 1, text: String::new() },
        })
    }

    /// As much of the span as is on its first line.
    fn of_span(source: &Source, span: Span) -> Self {
        let line = source.index().line(span.start);
        let (text, within) = source.part_of_line(line, span).unwrap_or_default();
        let column = text[..within.start].encode_utf16().count() + 1;
        Self { file: source.name().to_owned(), line, column, text: text[within].to_owned() }
    }
}
