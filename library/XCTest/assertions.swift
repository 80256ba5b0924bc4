// The `XCTAssert` family. A failure is recorded at the caller's line, and the test goes on.

/// What `XCTUnwrap` throws. It ends the test, whose failure has been recorded.
struct _RecordedFailure: Error {}

func _failTest(_ message: String, _ file: StaticString, _ line: Int) {
    guard let test = XCTestCase._current else { return _recordFailure(message, file.description, line) }
    test.recordFailure(withDescription: message, inFile: file.description, atLine: line, expected: true)
}

/// `problem` says what is wrong, if anything is.
func _assert(_ name: String, _ message: () -> String, _ file: StaticString, _ line: UInt, problem: () throws -> String?) {
    var found: String? = nil
    do {
        found = try problem()
    } catch {
        found = "threw \(_shownError(error))"
    }
    guard let found else { return }
    let parts: [String] = ["\(name) failed", found, message()]
    _failTest(parts.filter({ !$0.isEmpty }).joined(separator: ": "), file, Int(line))
}

/// The problem with two values for which `holds` is false.
func _problem<T>(_ left: T, _ complaint: String, _ right: T, unless holds: (T, T) -> Bool) -> String? {
    return holds(left, right) ? nil : "\(_shown(left)) \(complaint) \(_shown(right))"
}

func _areClose<T: Numeric>(_ left: T, _ right: T, _ accuracy: T) -> Bool {
    // The larger comes first, since an unsigned difference cannot be negative.
    let distance: T = left.magnitude < right.magnitude ? right - left : left - right
    return left == right || distance.magnitude <= accuracy.magnitude
}

func XCTFail(_ message: String = "", file: StaticString = #filePath, line: UInt = #line) {
    _failTest(message.isEmpty ? "XCTFail" : message, file, Int(line))
}

func XCTAssert(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssert", message, file, line) { try expression() ? nil : "" }
}

func XCTAssertTrue(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertTrue", message, file, line) { try expression() ? nil : "" }
}

func XCTAssertFalse(
    _ expression: @autoclosure () throws -> Bool,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertFalse", message, file, line) { try expression() ? "" : nil }
}

func XCTAssertNil(
    _ expression: @autoclosure () throws -> Any?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNil", message, file, line) { try expression().map { "it is \(_shown($0))" } }
}

func XCTAssertNotNil(
    _ expression: @autoclosure () throws -> Any?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNotNil", message, file, line) { try expression() == nil ? "" : nil }
}

func XCTUnwrap<T>(
    _ expression: @autoclosure () throws -> T?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) throws -> T {
    var value: T? = nil
    _assert("XCTUnwrap", message, file, line) {
        value = try expression()
        return value == nil ? "it is nil" : nil
    }
    guard let value else { throw _RecordedFailure() }
    return value
}

func XCTAssertEqual<T: Equatable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertEqual", message, file, line) { try _problem(left(), "is not equal to", right()) { $0 == $1 } }
}

func XCTAssertNotEqual<T: Equatable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNotEqual", message, file, line) { try _problem(left(), "is equal to", right()) { $0 != $1 } }
}

func XCTAssertGreaterThan<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertGreaterThan", message, file, line) {
        try _problem(left(), "is not greater than", right()) { $0 > $1 }
    }
}

func XCTAssertGreaterThanOrEqual<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertGreaterThanOrEqual", message, file, line) {
        try _problem(left(), "is less than", right()) { $0 >= $1 }
    }
}

func XCTAssertLessThan<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertLessThan", message, file, line) {
        try _problem(left(), "is not less than", right()) { $0 < $1 }
    }
}

func XCTAssertLessThanOrEqual<T: Comparable>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertLessThanOrEqual", message, file, line) {
        try _problem(left(), "is greater than", right()) { $0 <= $1 }
    }
}

func XCTAssertEqual<T: Numeric>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T, accuracy: T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertEqual", message, file, line) {
        try _problem(left(), "is not within \(accuracy) of", right()) { _areClose($0, $1, accuracy) }
    }
}

func XCTAssertNotEqual<T: Numeric>(
    _ left: @autoclosure () throws -> T, _ right: @autoclosure () throws -> T, accuracy: T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNotEqual", message, file, line) {
        try _problem(left(), "is within \(accuracy) of", right()) { !_areClose($0, $1, accuracy) }
    }
}

func XCTAssertIdentical(
    _ left: @autoclosure () throws -> AnyObject?, _ right: @autoclosure () throws -> AnyObject?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertIdentical", message, file, line) {
        try _problem(left(), "is another object than", right()) { $0 === $1 }
    }
}

func XCTAssertNotIdentical(
    _ left: @autoclosure () throws -> AnyObject?, _ right: @autoclosure () throws -> AnyObject?,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNotIdentical", message, file, line) {
        try _problem(left(), "is the same object as", right()) { $0 !== $1 }
    }
}

func XCTAssertThrowsError<T>(
    _ expression: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line,
    _ errorHandler: (any Error) -> Void = { _ in }
) {
    do {
        _ = try expression()
    } catch {
        return errorHandler(error)
    }
    _assert("XCTAssertThrowsError", message, file, line) { "nothing was thrown" }
}

func XCTAssertNoThrow<T>(
    _ expression: @autoclosure () throws -> T,
    _ message: @autoclosure () -> String = "", file: StaticString = #filePath, line: UInt = #line
) {
    _assert("XCTAssertNoThrow", message, file, line) {
        _ = try expression()
        return nil
    }
}
