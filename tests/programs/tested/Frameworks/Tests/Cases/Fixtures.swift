import XCTest
@testable import Tool

class Order: XCTestCase {
    static var isReady = false
    var steps: [String] = []

    override class func setUp() { isReady = true }
    override func setUp() async throws { steps.append("async") }
    override func setUpWithError() throws { steps.append("throwing") }
    override func setUp() { steps.append("plain") }
    override func tearDown() { steps.append("plain") }
    override func tearDownWithError() throws { steps.append("throwing") }

    override func tearDown() async throws {
        XCTAssertEqual(steps, ["async", "throwing", "plain", "test", "second", "first", "plain", "throwing"])
    }

    func testPassesInOrder() {
        XCTAssertTrue(Order.isReady)
        addTeardownBlock { self.steps.append("first") }
        addTeardownBlock { self.steps.append("second") }
        steps.append("test")
    }
}

/// Xcode runs inherited tests, which `swift test` on Linux does not find.
final class Heir: Order {}

final class BrokenSetUp: XCTestCase {
    override func setUpWithError() throws { throw Problem.negative }

    func testFailsUnrun() {
        let node = Node()
        node.next = node
    }
}

final class Ownership: XCTestCase {
    let kept = Node()

    func testPassesWithItsOwnCycle() { kept.next = kept }

    func testPassesAndLeaksOnceIdle() {
        let node = Node()
        DispatchQueue.main.async { node.next = node }
    }
}

@MainActor final class Isolated: XCTestCase {
    var isReady = false

    override func setUp() async throws { isReady = Thread.isMainThread }

    func testPassesOnceSetUp() async { XCTAssertTrue(isReady) }
}
