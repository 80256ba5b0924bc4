// What XCTest and Swift Testing share: telling the runner what happened, waiting for async code, and a test's end.
//
// Each test is a run of its own, in which threads take turns and change only where they synchronise. So the test
// libraries keep their state in plain variables, with no locks.

import Dispatch
import _Concurrency

/// A `line` of 0 stands for the test itself.
@_extern("test_failure") func _recordFailure(_ message: String, _ file: String, _ line: Int)
@_extern("test_skip") func _recordSkip(_ reason: String)
/// Whatever is recorded after this no longer counts.
@_extern("test_end") func _recordEnd()
/// Ends the run at once.
@_extern("test_abandon") func _abandonTest() -> Never

/// Runs `body` as a task, and the main queue until that ends.
func _runAsTask(_ body: @escaping () async throws -> Void) throws {
    var outcome: Result<Void, any Error>? = nil
    let task: Task<Void, Never> = Task<Void, Never>.detached {
        let result: Result<Void, any Error> = await _outcome(of: body)
        DispatchQueue.main.async(execute: { outcome = result })
    }
    while outcome == nil {
        if !DispatchQueue._runMainBlock(until: _untilNothingElseCanHappen) {
            _failInDeadlock(task._future.describeWait(calling: "the test"))
        }
    }
    try outcome.take()!.get()
}

/// Gives the work that a test has left a moment to finish, since that may let go of its objects or close a cycle.
func _endTest() {
    _recordEnd()
    let deadline: Int = (DispatchTime.now() + .milliseconds(10))._nanoseconds
    while _now() < deadline && DispatchQueue._runMainBlock(until: deadline) {}
}

/// A value for a message. Text is quoted, and an optional is shown as what it holds.
func _shown<T>(_ value: T) -> String {
    if let optional = value as? any _OptionalValue { return optional._shownContent }
    if let text = value as? String { return text.debugDescription }
    return String(describing: value)
}

protocol _OptionalValue {
    var _shownContent: String { get }
}

extension Optional: _OptionalValue {
    var _shownContent: String {
        guard let content = self else { return "nil" }
        return _shown(content)
    }
}

/// `CartError.empty`, or with a description of its own `ParseError: no digits`.
func _shownError(_ error: any Error) -> String {
    let (kind, text): (String, String) = (String(describing: type(of: error)), String(describing: error))
    if error is any CustomStringConvertible { return "\(kind): \(text)" }
    return text.hasPrefix(kind) ? text : "\(kind).\(text)"
}
