// Expectations, and waiting for them.

class XCTestExpectation {
    /// How many expectations this test has fulfilled.
    static var _fulfilled: Int = 0

    var expectationDescription: String
    var expectedFulfillmentCount: Int = 1
    var assertForOverFulfill: Bool = false
    var isInverted: Bool = false
    final let _file: StaticString
    final let _line: Int
    final var _count: Int = 0
    /// Its place in the order of fulfilment, once it has one.
    final var _rank: Int? = nil
    final weak var _wait: _Wait? = nil

    init(description: String = "no description", file: StaticString = #filePath, line: Int = #line) {
        expectationDescription = description
        _file = file
        _line = line
    }

    func fulfill(_ file: StaticString = #filePath, line: Int = #line) {
        let isExtra: Bool = _rank != nil
        _count += 1
        if isExtra && assertForOverFulfill { _failTest("\(_list([self])) was fulfilled too often", file, line) }
        if isExtra || _count < expectedFulfillmentCount { return }
        XCTestExpectation._fulfilled += 1
        _rank = XCTestExpectation._fulfilled
        _wait?.noteFulfilled(self)
    }

    /// Called when a wait for it has ended.
    func _stopListening() {}

    final func _fail(_ message: String) { _failTest(message, _file, _line) }
}

class XCTNSNotificationExpectation: XCTestExpectation {
    typealias Handler = (Notification) -> Bool

    let notificationName: Notification.Name
    let observedObject: Any?
    let notificationCenter: NotificationCenter
    var handler: Handler? = nil
    final var _observer: (any NSObjectProtocol)? = nil

    init(
        name: Notification.Name, object: Any? = nil, notificationCenter: NotificationCenter = .default,
        file: StaticString = #filePath, line: Int = #line
    ) {
        notificationName = name
        observedObject = object
        self.notificationCenter = notificationCenter
        super.init(description: "the notification \(name.rawValue)", file: file, line: line)
        _observer = notificationCenter.addObserver(forName: name, object: object, queue: nil) { [weak self] notification in
            if let self, self.handler?(notification) ?? true { self.fulfill() }
        }
    }

    override func _stopListening() {
        if let observer = _observer.take() { notificationCenter.removeObserver(observer) }
    }
}

/// `the expectation "loaded"`
func _list(_ expectations: [XCTestExpectation]) -> String {
    let names: String = expectations.map({ $0.expectationDescription.debugDescription }).joined(separator: ", ")
    return (expectations.count == 1 ? "the expectation " : "the expectations ") + names
}

/// One wait for some expectations.
final class _Wait {
    let expectations: [XCTestExpectation]
    let timeout: TimeInterval
    let enforcesOrder: Bool
    let deadline: Int
    /// How it ended, and what to say if that is a failure.
    var outcome: (result: XCTWaiter.Result, problem: String?)? = nil
    var wake: () -> Void = {}
    /// How many of the expectations are still to be fulfilled.
    var missing: Int = 0

    init(for expectations: [XCTestExpectation], timeout: TimeInterval, enforcesOrder: Bool) {
        self.expectations = expectations
        self.timeout = timeout
        self.enforcesOrder = enforcesOrder
        // With no limit, the wait ends when nothing else can happen.
        deadline = min((DispatchTime.now() + timeout)._nanoseconds, _untilNothingElseCanHappen)
        for expectation in expectations where expectation._wait !== self {
            expectation._wait = self
            if expectation._rank == nil { missing += 1 }
        }
        XCTestCase._current?._expectations.removeAll { $0._wait === self }
    }

    /// A review reads every expectation, and there may be thousands. So it waits until one could end the wait.
    func noteFulfilled(_ expectation: XCTestExpectation) {
        missing -= 1
        if missing == 0 || expectation.isInverted || enforcesOrder { review() }
    }

    /// Runs this thread's run loop meanwhile.
    func block() {
        let loop: RunLoop = RunLoop.current
        wake = { loop._wake() }
        review()
        while outcome == nil && loop._runOnce(until: deadline) && _now() < deadline {}
        review(isOverdue: true)
    }

    func suspend() async {
        review()
        if outcome != nil { return }
        let ended: _Promise<Void> = _Promise<Void>(for: await _thisTask())
        let timer: _Timer = _Timer(deadline: deadline, work: { self.review(isOverdue: true) })
        wake = { ended.fulfil(()) }
        _Timers.shared.add(timer)
        await ended.take(awaiting: .time)
        _ = _Timers.shared.remove(timer)
    }

    func review(isOverdue: Bool = false) {
        guard outcome == nil, let found = judge(isOverdue) else { return }
        outcome = found
        for expectation in expectations { expectation._stopListening() }
        wake()
    }

    /// Nil while there is more to wait for. An inverted expectation takes the whole time to succeed.
    func judge(_ isOverdue: Bool) -> (result: XCTWaiter.Result, problem: String?)? {
        if let inverted = expectations.first(where: { $0.isInverted && $0._rank != nil }) {
            return (.invertedFulfillment, "\(_list([inverted])) is inverted, and was fulfilled")
        }
        let wanted: [XCTestExpectation] = expectations.filter { !$0.isInverted }
        for (earlier, later) in zip(wanted, wanted.dropFirst()) where enforcesOrder {
            if let rank = later._rank, rank < earlier._rank ?? Int.max {
                return (.incorrectOrder, "\(_list([later])) was fulfilled before \(_list([earlier]))")
            }
        }
        let late: [XCTestExpectation] = wanted.filter { $0._rank == nil }
        if late.isEmpty && (isOverdue || wanted.count == expectations.count) { return (.completed, nil) }
        return isOverdue ? (.timedOut, "waited \(timeout) s in vain for \(_list(late))") : nil
    }

    func recordProblem(_ file: StaticString, _ line: Int) {
        if let problem = outcome?.problem { _failTest(problem, file, line) }
    }
}

/// It gives its result to the caller, and records no failure.
class XCTWaiter {
    enum Result: Int { case completed = 1, timedOut, incorrectOrder, invertedFulfillment, interrupted }

    final var _awaited: [XCTestExpectation] = []

    init() {}

    var fulfilledExpectations: [XCTestExpectation] {
        return _awaited.filter({ $0._rank != nil }).sorted(by: { $0._rank! < $1._rank! })
    }

    @discardableResult func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) -> Result {
        _awaited = expectations
        let wait: _Wait = _Wait(for: expectations, timeout: timeout, enforcesOrder: enforceOrder)
        wait.block()
        return wait.outcome!.result
    }

    @discardableResult func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async -> Result {
        _awaited = expectations
        let wait: _Wait = _Wait(for: expectations, timeout: timeout, enforcesOrder: enforceOrder)
        await wait.suspend()
        return wait.outcome!.result
    }

    class func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) -> Result {
        return XCTWaiter().wait(for: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }

    class func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async -> Result {
        return await XCTWaiter().fulfillment(of: expectations, timeout: timeout, enforceOrder: enforceOrder)
    }
}

typealias XCWaitCompletionHandler = ((any Error)?) -> Void

struct XCTestError: Error {
    enum Code: Int { case timeoutWhileWaiting, failureWhileWaiting }

    let code: Code

    init(_ code: Code) { self.code = code }
}

extension XCTestCase {
    @discardableResult
    func expectation(description: String, file: StaticString = #filePath, line: Int = #line) -> XCTestExpectation {
        let expectation: XCTestExpectation = XCTestExpectation(description: description, file: file, line: line)
        _expectations.append(expectation)
        return expectation
    }

    @discardableResult func expectation(
        forNotification name: Notification.Name, object: Any? = nil, notificationCenter: NotificationCenter = .default,
        file: StaticString = #filePath, line: Int = #line, handler: XCTNSNotificationExpectation.Handler? = nil
    ) -> XCTestExpectation {
        let expectation: XCTNSNotificationExpectation = XCTNSNotificationExpectation(
            name: name, object: object, notificationCenter: notificationCenter, file: file, line: line)
        expectation.handler = handler
        _expectations.append(expectation)
        return expectation
    }

    func wait(
        for expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) {
        let wait: _Wait = _Wait(for: expectations, timeout: timeout, enforcesOrder: enforceOrder)
        wait.block()
        wait.recordProblem(file, line)
    }

    func fulfillment(
        of expectations: [XCTestExpectation], timeout: TimeInterval = .infinity, enforceOrder: Bool = false,
        file: StaticString = #filePath, line: Int = #line
    ) async {
        let wait: _Wait = _Wait(for: expectations, timeout: timeout, enforcesOrder: enforceOrder)
        await wait.suspend()
        wait.recordProblem(file, line)
    }

    func waitForExpectations(
        timeout: TimeInterval, file: StaticString = #filePath, line: Int = #line, handler: XCWaitCompletionHandler? = nil
    ) {
        if _expectations.isEmpty { return _failTest("there is no expectation to wait for", file, line) }
        let wait: _Wait = _Wait(for: _expectations, timeout: timeout, enforcesOrder: false)
        wait.block()
        wait.recordProblem(file, line)
        let result: XCTWaiter.Result = wait.outcome!.result
        handler?(result == .completed ? nil : XCTestError(result == .timedOut ? .timeoutWhileWaiting : .failureWhileWaiting))
    }
}
