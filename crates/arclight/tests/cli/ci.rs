//! JUnit XML and SARIF, from `test`, `leaks` and `check`.

use serde_json::json;

use crate::testing::RINGS;
use crate::{arclight, with_file};

#[test]
fn junit_fails_a_test_that_leaks_and_keeps_its_text_as_text() {
    with_file("test rings.swift --format junit", RINGS, "")
        .exits(3)
        .prints(r#"<testsuites name="rings.swift" tests="4" failures="3" errors="0""#)
        .prints(r#"<testcase name="testClean" classname="main.Rings""#)
        .prints(r#"type="cycle""#)
        .prints("rings.swift:7: Rings.testSum: XCTAssertEqual failed: 2 is not equal to 3: a &lt;b&gt; &amp; c\u{fffd}")
        .prints("<system-out>adding");
}

#[test]
fn sarif_has_each_leak_once_on_the_line_of_its_fix() {
    let log = with_file("test r#é.swift --format sarif", RINGS, "").exits(3).json();
    let [leak, failure] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log}") };
    assert_eq!([&leak["ruleId"], &failure["ruleId"]], ["cycle", "failed-test"]);
    let place = &leak["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "r%23%C3%A9.swift");
    assert_eq!(place["region"]["startLine"], 2);
    let link = &leak["codeFlows"][0]["threadFlows"][0]["locations"][0]["location"];
    assert_eq!(link["message"]["text"], "Node#1.next -> Node#1");
}

#[test]
fn leaks_reports_its_findings_and_its_trap() {
    let rule = |arguments, code| arclight(arguments).exits(code).json()["runs"][0]["results"][0]["ruleId"].clone();
    assert_eq!(rule("leaks samples/timer_holds_owner.swift --format sarif", 3), "held");
    assert_eq!(rule("leaks samples/dangling_unowned.swift --format sarif", 4), "trap");
    arclight("leaks samples/cycle.swift --format junit").exits(3).prints(r#"tests="1" failures="1""#);
    arclight("leaks samples/cycle_weak.swift --format junit").exits(0).prints(r#"tests="1" failures="0""#);
}

#[test]
fn check_counts_columns_as_editors_do() {
    let check = |format, source| with_file(&format!("check a.swift --format {format}"), source, "");
    let source = "print(\"🙂\", absent)";
    let log = check("sarif", source).exits(1).json();
    let region = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!([&region["startColumn"], &region["endColumn"]], [13, 19]);
    assert_eq!(check("json", source).exits(1).json()["problems"][0]["column"], 13);
    check("junit", source).exits(1).prints(r#"type="compile""#);
    assert_eq!(check("sarif", "print(1)").exits(0).json()["runs"][0]["results"], json!([]));
}
