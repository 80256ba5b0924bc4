//! `arclight test`: its results, tests that go wrong, choosing tests, baselines, and one test as a program.

use std::fs;

use crate::{Done, arclight, command, finish, piped, with_files, workspace};

/// One test that passes, one that fails on line 7, and two that show the same leak.
pub const RINGS: &str = r#"import XCTest
final class Node { var next: Node? }
func ring() { let node = Node(); node.next = node }
final class Rings: XCTestCase {
    func testClean() { _ = Node() }
    func testFirst() { ring() }
    func testSum() { print("adding"); XCTAssertEqual(1 + 1, 3, "a <b> & \u{1}c\u{ffff}") }
    func testTwice() { ring(); ring() }
}"#;

#[test]
fn each_kind_of_leak_is_shown_once_with_its_tests() {
    let done = piped("test -", RINGS).exits(3).prints("pass  Rings.testClean\n").prints("FAIL  Rings.testSum\n");
    let done = done.prints("LEAK  Rings.testTwice  (leaked: 2 Node)").prints(":7: XCTAssertEqual failed: 2 is not");
    assert_eq!(done.out.matches("`weak var`").count(), 1, "{}", done.out);
    done.prints("    adding\n")
        .prints("shown by Rings.testFirst, Rings.testTwice\n")
        .prints("4 tests: 3 passed, 1 failed. 1 leak, in 2 tests.");
}

#[test]
fn a_trap_or_a_hang_fails_that_test_alone() {
    let source = r#"import XCTest
        var count = 0
        final class Bad: XCTestCase {
            func testA() { count += 1; _ = [Int]()[count] }
            func testB() { while count >= 0 {} }
            func testC() { DispatchSemaphore(value: 0).wait() }
            func testD() async { await withUnsafeContinuation { (_: UnsafeContinuation<Void, Never>) in } }
            func testE() { exit(0) }
            func testF() { var all = [[Int]](); while true { all.append(Array(repeating: 1, count: 1 << 20)) } }
            func testG() { continueAfterFailure = false; XCTFail("first"); XCTFail("second") }
            func testH() { XCTAssertEqual(count, 0) }
        }"#;
    let report = piped("test - --timeout 1 --max-heap 16M --format json", source).exits(3).json();
    let reasons =
        ["trap[index]", "trap[timeout]", "trap[deadlock]", "trap[deadlock]", "exit(0)", "trap[memory]", "first"];
    for (test, reason) in report["tests"].as_array().unwrap().iter().zip(reasons) {
        let [failure] = &test["failures"].as_array().unwrap()[..] else { panic!("{test}") };
        assert!(failure["message"].as_str().unwrap().contains(reason), "{test}");
    }
    assert_eq!(report["tests"][0]["failures"][0]["line"], 4);
    assert_eq!(report["tests"][7]["verdict"], "passed");
    piped("test - --filter testA", source).exits(3).prints("1 test ended too soon to be checked for leaks.");
}

#[test]
fn a_thread_that_never_ends_does_not_hide_a_leak() {
    let source = RINGS.replace("{ ring() }", "{ ring(); Thread { while true { RunLoop.current.run() } }.start() }");
    piped("test - --filter First", &source).exits(3).prints("LEAK  Rings.testFirst  (leaked: 1 Node");
    let source = RINGS.replace("{ ring() }", "{ ring(); DispatchQueue.main.async { while true {} } }");
    piped("test - --filter First --timeout 0.5", &source).exits(3).prints("LEAK  Rings.testFirst  (leaked: 1 Node");
}

#[test]
fn one_mistake_in_a_generic_class_is_one_leak() {
    let source = "import Testing
        final class Cell<T> { var read: (() -> T?)?; func arm() { read = { self.read?() } } }
        @Test func ints() { Cell<Int>().arm() }
        @Test func texts() { Cell<String>().arm() }";
    let report = piped("test - --format json", source).exits(3).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["key"], "cycle: Cell.read captures self -> Cell");
}

#[test]
fn a_test_case_on_the_main_actor_sets_up_there_as_in_xcode() {
    let source = "import XCTest
        @MainActor final class Model { var count = 1 }
        @MainActor final class Isolated: XCTestCase {
            var model: Model!
            override func setUp() { super.setUp(); model = Model() }
            func testCount() { XCTAssertEqual(model.count, 1) }
        }";
    piped("test -", source).exits(0).prints("1 passed");
}

#[test]
fn tests_are_chosen_by_parts_of_their_names() {
    let list = |options: &str| piped(&format!("test - --list {options}"), RINGS);
    assert_eq!(list("--filter Rings/testS --filter Clean").out, "Rings.testClean\nRings.testSum\n");
    assert_eq!(list("--filter Rings --skip i --skip Sum").exits(2).out, "");
    assert_eq!(list("--skip testF --skip Sum").out, "Rings.testClean\nRings.testTwice\n");
    list("--filter Absent").exits(2).reports("Rings.testClean");
    piped("test - --filter Clean", RINGS).exits(0).prints("1 test: 1 passed. No leaks.");
    piped("test -", "func f() {}").exits(2).reports("no XCTestCase");
    arclight("test samples/lisp").exits(2);
}

#[test]
fn a_test_that_cannot_run_is_an_error() {
    piped("test -", "import Testing\n@Test func f(n: Int) {}").refuses("no values for them", "<stdin>:2");
    piped("test -", "import Testing\n@Test func f() { #expect(1) }").exits(1).reports("<stdin>:2");
}

#[test]
fn a_baseline_lets_only_known_leaks_pass() {
    let folder = tempfile::tempdir().unwrap();
    let test = |options: &str, source: &str| {
        finish(command(&format!("test - --skip Sum --baseline known.json {options}")).current_dir(&folder), source)
    };
    test("", RINGS).exits(2).reports("--update-baseline");
    test("--update-baseline", RINGS).exits(0);
    let moved = RINGS.replacen('\n', "\n\n\n", 1);
    test("", &moved).exits(0).prints("No new leaks; 1 in the baseline.");
    let another = moved.replace("_ = Node()", "final class Loop { var own: Loop? }; let it = Loop(); it.own = it");
    test("", &another).exits(3).prints("1 new leak, in 1 test; 1 in the baseline.");
    fs::write(folder.path().join("known.json"), r#"{"version": 9, "leaks": []}"#).unwrap();
    test("", RINGS).exits(2).reports("version is 9");
}

#[test]
fn other_commands_take_one_test_as_their_program() {
    let on = |command: &str| piped(&format!("{command} - --test testFirst"), RINGS);
    on("trace").exits(0).prints("+ Node#1.next");
    on("compare").exits(0).prints("Both modes printed the same.");
    on("explain").exits(0).prints("node.next = node");
    on("report -o -").exits(0).prints("Node#1");
    piped("run - --test Rings", RINGS).exits(2).reports("names each of");
}

/// Checks that the first fix of each finding is on a line that holds the old text of an edit. Then it makes the edits,
/// and tests the package again.
#[track_caller]
fn after_fixes(package: &str, edits: &[(&str, &str)]) -> Done {
    let report = arclight(&format!("test {package} --format json")).exits(3).json();
    for finding in report["findings"].as_array().unwrap() {
        let is_followed = |fix: &serde_json::Value| {
            let text = fs::read_to_string(workspace().join(fix["file"].as_str().unwrap())).unwrap();
            let line = text.lines().nth(fix["line"].as_u64().unwrap() as usize - 1).unwrap();
            edits.iter().any(|(old, _)| line.contains(old.lines().next().unwrap()))
        };
        assert!(finding["fixes"].as_array().unwrap().iter().any(is_followed), "{finding}");
    }
    let root = workspace().join(package);
    let mend = |text: String| edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    let files: Vec<_> = paths
        .map(|path| (path.strip_prefix(&root).unwrap().display().to_string(), mend(fs::read_to_string(&path).unwrap())))
        .collect();
    with_files("test .", &files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())
}

#[test]
fn following_the_fixes_ends_the_leaks() {
    let timer = [("{ _ in\n            self.", "{ [weak self] _ in\n            self?.")];
    after_fixes("samples/Stopwatch", &timer).exits(0);

    let cycles = [("{ self.refresh() }", "{ [weak self] in self?.refresh() }"), ("var delegate", "weak var delegate")];
    after_fixes("tests/conformance/tested/Checkout", &cycles).prints("No leaks.");

    // The fix stands on the line that waits, and the path that forgot to resume is elsewhere.
    let wait = ("let paid = await", "let paid = await");
    let on_every_path = ("task?.cancel()", "answer?.resume(returning: false); answer = nil");
    let auction = [cycles[1], wait, on_every_path];
    after_fixes("tests/conformance/tested/Auction", &auction).prints("No leaks.");

    let stream = [("worker = Task {", "worker = Task { [weak self, queue] in"), (" meter.count", " self?.meter.count")];
    after_fixes("tests/conformance/tested/PrintShop", &stream).exits(0);
}
