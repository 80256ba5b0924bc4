import XCTest
@testable import Tool

final class Assertions: XCTestCase {
    func testPassesEach() throws {
        let node = Node()
        XCTAssert(true)
        XCTAssertFalse(false)
        XCTAssertNil(half(of: 3))
        XCTAssertNotNil(half(of: 4))
        XCTAssertEqual(try XCTUnwrap(half(of: 4)), 2)
        XCTAssertNotEqual([1], [2])
        XCTAssertEqual(0.1 + 0.2, 0.3, accuracy: 1e-9)
        XCTAssertEqual(-0.01, 0.01, accuracy: 0.05)
        XCTAssertEqual(UInt8(3), 5, accuracy: 2)
        XCTAssertEqual(Double.infinity, .infinity, accuracy: 1)
        XCTAssertNotEqual(1.0, 2.0, accuracy: 0.5)
        XCTAssertGreaterThan("b", "a")
        XCTAssertGreaterThanOrEqual(1, 1)
        XCTAssertLessThan(1, 2)
        XCTAssertLessThanOrEqual(1, 1)
        XCTAssertIdentical(node, node)
        XCTAssertNotIdentical(node, Node())
        XCTAssertNoThrow(try exactHalf(of: 2))
        XCTAssertThrowsError(try exactHalf(of: 3)) { XCTAssertEqual($0 as? Problem, .odd(3)) }
        measure { _ = half(of: 2) }
    }

    func testFailsNil() { XCTAssertNil(half(of: 2)) }
    func testFailsNotNil() { XCTAssertNotNil(half(of: 3)) }
    func testFailsAccuracy() { XCTAssertEqual(Double.nan, 1, accuracy: 5) }
    func testFailsOrder() { XCTAssertLessThan(2, 2) }
    func testFailsUnwrap() throws { _ = try XCTUnwrap(half(of: 3)) }
    func testFailsWithNoError() { XCTAssertThrowsError(try exactHalf(of: 2)) }
    func testFailsInArgument() { XCTAssertEqual(try exactHalf(of: 3), 1) }
    func testFailsByThrowing() throws { try exactHalf(of: 3) }
    func testFailsByThrowingLater() async throws { try await Task { try exactHalf(of: 3) }.result.get() }
    func testSkipsIf() throws { try XCTSkipIf(true) }
    func testSkipsByThrowing() async throws { throw XCTSkip("not today") }
    @MainActor func testPassesOnTheMainActor() async { XCTAssertTrue(Thread.isMainThread) }

    func testWithArgumentIsNoTest(_ number: Int) { XCTFail() }
    private func testPrivateIsNoTest() { XCTFail() }
    static func testStaticIsNoTest() { XCTFail() }

    static var allTests = [("testFailsNil", testFailsNil), ("testPassesEach", testPassesEach)]
}
