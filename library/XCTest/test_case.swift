// `XCTestCase`: one test, with what comes before and after it.

@_exported import Foundation
import _Concurrency
import _TestSupport

typealias XCTestCaseClosure = (XCTestCase) throws -> Void

class XCTest {
    init() {}

    var name: String { return "" }

    func setUp() async throws {}
    func setUpWithError() throws {}
    func setUp() {}
    func tearDown() {}
    func tearDownWithError() throws {}
    func tearDown() async throws {}
}

class XCTestCase: XCTest {
    /// It is never freed, as under `swift test`. So what its properties hold is no leak.
    static var _current: XCTestCase? = nil

    var continueAfterFailure: Bool = true
    final let _method: String
    final let _body: XCTestCaseClosure
    /// Set only for a class that overrides the async ones, so that no other pays for compiling tasks.
    final var _asyncSetUp: XCTestCaseClosure = { _ in }
    final var _asyncTearDown: XCTestCaseClosure = { _ in }
    final var _teardownBlocks: [() throws -> Void] = []
    /// Those that `expectation(description:)` made and nothing has waited for yet.
    final var _expectations: [XCTestExpectation] = []

    required init(name: String, testClosure: @escaping XCTestCaseClosure) {
        _method = name
        _body = testClosure
        super.init()
    }

    override convenience init() { self.init(name: "", testClosure: { _ in }) }

    override var name: String { return "\(type(of: self)).\(_method)" }

    class func setUp() {}
    class func tearDown() {}

    func addTeardownBlock(_ block: @escaping () -> Void) { _teardownBlocks.append(block) }

    func addTeardownBlock(_ block: @escaping @Sendable () async throws -> Void) {
        _teardownBlocks.append({ try _runAsTask(block) })
    }

    func recordFailure(withDescription description: String, inFile filePath: String, atLine lineNumber: Int, expected: Bool) {
        _recordFailure(description, filePath, lineNumber)
        if !continueAfterFailure { _abandonTest() }
    }

    func invokeTest() {
        _attempt {
            try _asyncSetUp(self)
            try setUpWithError()
            setUp()
            try _body(self)
            if let unawaited = _expectations.first {
                unawaited._fail("nothing waited for \(_list(_expectations))")
            }
        }
        // A tear-down that stopped at its first failure would leave the test unchecked for leaks.
        continueAfterFailure = true
        while let block = _teardownBlocks.popLast() { _attempt(block) }
        tearDown()
        _attempt { try tearDownWithError() }
        _attempt { try _asyncTearDown(self) }
    }

    final func _attempt(_ step: () throws -> Void) {
        do {
            try step()
        } catch let skip as XCTSkip {
            _recordSkip(skip.message ?? "")
        } catch is _RecordedFailure {
        } catch {
            recordFailure(withDescription: "threw \(_shownError(error))", inFile: "", atLine: 0, expected: false)
        }
    }

    // The checker writes the calls of these three for each test.

    static func _await(_ body: @escaping () async throws -> Void) throws { try _runAsTask(body) }

    final func _useAsyncFixtures() {
        _asyncSetUp = { test in try _runAsTask { try await test.setUp() } }
        _asyncTearDown = { test in try _runAsTask { try await test.tearDown() } }
    }

    final func _run() {
        XCTestCase._current = self
        type(of: self).setUp()
        invokeTest()
        type(of: self).tearDown()
        _endTest()
    }
}

// MARK: Skipping

struct XCTSkip: Error {
    let message: String?

    init(_ message: @autoclosure () -> String? = nil, file: StaticString = #filePath, line: UInt = #line) {
        self.message = message()
    }
}

func XCTSkipIf(
    _ expression: @autoclosure () throws -> Bool, _ message: @autoclosure () -> String? = nil,
    file: StaticString = #filePath, line: UInt = #line
) throws {
    if try expression() { throw XCTSkip(message()) }
}

func XCTSkipUnless(
    _ expression: @autoclosure () throws -> Bool, _ message: @autoclosure () -> String? = nil,
    file: StaticString = #filePath, line: UInt = #line
) throws {
    if try !expression() { throw XCTSkip(message()) }
}

// MARK: Performance tests

struct XCTPerformanceMetric: RawRepresentable, Hashable {
    static var wallClockTime: XCTPerformanceMetric { return XCTPerformanceMetric("wallClockTime") }

    let rawValue: String

    init(rawValue: String) { self.rawValue = rawValue }
    init(_ rawValue: String) { self.rawValue = rawValue }
}

class XCTMeasureOptions {
    class var `default`: XCTMeasureOptions { return XCTMeasureOptions() }

    var iterationCount: Int = 5

    init() {}
}

// A block runs once and is not timed: the time of a run that watches every object would say nothing.
extension XCTestCase {
    class var defaultPerformanceMetrics: [XCTPerformanceMetric] { return [.wallClockTime] }

    func measure(file: StaticString = #filePath, line: Int = #line, block: () -> Void) { block() }
    func measure(options: XCTMeasureOptions, block: () -> Void) { block() }

    func measureMetrics(
        _ metrics: [XCTPerformanceMetric], automaticallyStartMeasuring: Bool, file: StaticString = #filePath,
        line: Int = #line, for block: () -> Void
    ) {
        block()
    }

    func startMeasuring(file: StaticString = #filePath, line: Int = #line) {}
    func stopMeasuring(file: StaticString = #filePath, line: Int = #line) {}
}

// MARK: The lists of tests that older packages keep for Linux

typealias XCTestCaseEntry = (testCaseClass: XCTestCase.Type, allTests: [(String, XCTestCaseClosure)])

func testCase<T: XCTestCase>(_ allTests: [(String, (T) -> () throws -> Void)]) -> XCTestCaseEntry {
    return (T.self, allTests.map { entry in (entry.0, { test in try entry.1(test as! T)() }) })
}

func testCase<T: XCTestCase>(_ allTests: [(String, (T) -> () -> Void)]) -> XCTestCaseEntry {
    return (T.self, allTests.map { entry in (entry.0, { test in entry.1(test as! T)() }) })
}
