import XCTest

final class Waiting: XCTestCase {
    func later(_ description: String, after seconds: Double = 0.01) -> XCTestExpectation {
        let done = expectation(description: description)
        DispatchQueue.global().asyncAfter(deadline: .now() + seconds) { done.fulfill() }
        return done
    }

    func testPassesInOrder() { wait(for: [later("a"), later("b", after: 0.2)], timeout: 5, enforceOrder: true) }
    func testFailsOutOfOrder() { wait(for: [later("a", after: 0.2), later("b")], timeout: 5, enforceOrder: true) }
    func testFailsOnTimeout() { wait(for: [expectation(description: "never")], timeout: 0.05) }
    func testFailsOnAsyncTimeout() async { await fulfillment(of: [expectation(description: "never")], timeout: 0.05) }
    func testFailsUnawaited() { _ = expectation(description: "forgotten") }

    func testPassesInverted() {
        expectation(description: "never").isInverted = true
        waitForExpectations(timeout: 0.05) { XCTAssertNil($0) }
    }

    func testFailsInverted() {
        later("soon").isInverted = true
        waitForExpectations(timeout: 1)
    }

    func testFailsOverFulfilled() {
        let once = XCTestExpectation()
        once.assertForOverFulfill = true
        once.fulfill()
        once.fulfill()
    }

    func testPassesWithWaiter() { XCTAssertEqual(XCTWaiter.wait(for: [XCTestExpectation()], timeout: 0.05), .timedOut) }

    func testPassesOnNotification() {
        let name = Notification.Name("ping")
        let heard = expectation(forNotification: name, object: nil)
        DispatchQueue.main.async { NotificationCenter.default.post(name: name, object: nil) }
        wait(for: [heard], timeout: 5)
    }
}
