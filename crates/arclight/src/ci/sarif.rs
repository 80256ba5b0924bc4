//! SARIF 2.1.0, which code scanning services show on the lines of a pull request.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use zizmor_sarif as sarif;

use super::{CiReport, Level, Note, Place, Problem, Rule};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// What a path may not hold as it is, in a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

impl CiReport {
    /// A result for each problem. Paths are as they were given, so run from the root of the repository.
    pub fn to_sarif(&self) -> String {
        let rules: BTreeSet<_> = self.problems.iter().map(|problem| problem.rule).collect();
        let driver = sarif::ToolComponent {
            name: "Arclight".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            rules: rules.into_iter().map(descriptor).collect(),
            semantic_version: None,
            download_uri: None,
            information_uri: None,
        };
        let run = sarif::Run {
            tool: sarif::Tool { driver },
            invocations: vec![sarif::Invocation { execution_successful: true }],
            results: self.problems.iter().map(result).collect(),
        };
        let log = sarif::Sarif { schema: Some(SCHEMA.into()), version: "2.1.0".into(), runs: vec![run] };
        serde_json::to_string_pretty(&log).expect("strings and numbers are JSON") + "\n"
    }
}

fn descriptor(rule: Rule) -> sarif::ReportingDescriptor {
    let text = match rule {
        Rule::Compile => "The compiler refuses this code, or warns of it.",
        Rule::FailedTest => "A check in a test failed, or the test threw, trapped or ran out of time.",
        Rule::Trap => "The program trapped.",
        Rule::Cycle => "Objects hold each other strongly, so none of them is ever freed.",
        Rule::UnbalancedRetain => "An object was retained by hand and never released.",
        Rule::Held => "Something that will never let go, such as a repeating timer, keeps an object alive.",
        Rule::NotFreed => "An object that was expected to be freed is still alive.",
    };
    let help = Some(sarif::MultiformatMessageString { text: text.into(), markdown: None });
    sarif::ReportingDescriptor { id: <&str>::from(rule).into(), help, name: None, help_uri: None, properties: None }
}

fn result(problem: &Problem) -> sarif::Result {
    let level = match problem.level {
        Level::Error => sarif::ResultLevel::Error,
        Level::Warning => sarif::ResultLevel::Warning,
        Level::Note => sarif::ResultLevel::Note,
    };
    let step = |Note { message: text, place }: &Note| sarif::ThreadFlowLocation {
        location: sarif::Location { message: Some(message(text)), ..location(place) },
        importance: None,
    };
    let steps = Some(problem.notes.iter().map(step).collect::<Vec<_>>()).filter(|steps| !steps.is_empty());
    let flow = |locations| sarif::CodeFlow { thread_flows: vec![sarif::ThreadFlow { locations }] };
    sarif::Result {
        rule_id: Some(<&str>::from(problem.rule).into()),
        level: Some(level),
        message: message(&problem.message),
        locations: problem.place.iter().map(location).collect(),
        code_flows: steps.into_iter().map(flow).collect(),
        kind: None,
        properties: None,
    }
}

/// A viewer reads `[text](target)` in a message as a link, unless its bracket is escaped.
fn message(text: &str) -> sarif::Message {
    sarif::Message { text: text.replace("](", "\\](") }
}

fn location(Place { file, line, column, text }: &Place) -> sarif::Location {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let artifact_location = sarif::ArtifactLocation { uri: format!("{scheme}{}", utf8_percent_encode(file, RESERVED)) };
    let region = sarif::Region {
        start_line: (*line).into(),
        end_line: (*line).into(),
        start_column: *column as i64,
        end_column: (column + text.encode_utf16().count()) as i64,
        snippet: sarif::ArtifactContent { text: text.clone() },
        source_language: "swift".into(),
    };
    let physical_location = Some(sarif::PhysicalLocation { artifact_location, region });
    sarif::Location { physical_location, id: None, logical_locations: Vec::new(), message: None }
}
