// `Task`, and the children that `async let` starts.

/// A task that keeps its result.
final class _Future<Success, Failure: Error>: _Task {
    var result: Result<Success, Failure>? = nil
    var hasFinished: Bool = false
    var waiters: _TaskQueue = _TaskQueue()

    /// A detached task takes nothing from the one that creates it.
    static func make(priority: TaskPriority?, isDetached: Bool) -> _Future<Success, Failure> {
        let creator: _Task? = isDetached ? nil : _RunningTasks.current
        return _Future<Success, Failure>(priority: priority ?? creator?.priority ?? .medium, bindings: creator?.bindings)
    }

    @inline(never) override func didFinish() {
        var woken: _TaskQueue = _TaskQueue()
        lock.lock()
        hasFinished = true
        swap(&woken, &waiters)
        lock.unlock()
        while let waiter = woken.popFirst() { waiter.wake() }
    }

    @inline(never) func wait() async {
        let waiter: _Task = await _thisTask()
        lock.lock()
        let mustWait: Bool = !hasFinished
        if mustWait { waiters.append(waiter) }
        lock.unlock()
        if mustWait { await waiter.park(awaiting: .task(self)) } else { await waiter.yieldActor() }
    }
}

/// What `operation` returns or throws.
func _outcome<Success>(of operation: () async throws -> Success) async -> Result<Success, any Error> {
    do {
        return .success(try await operation())
    } catch {
        return .failure(error)
    }
}

struct Task<Success, Failure: Error>: Hashable {
    let _future: _Future<Success, Failure>

    var result: Result<Success, Failure> {
        get async {
            await _future.wait()
            return _future.result!
        }
    }

    var value: Success {
        get async throws {
            await _future.wait()
            return try _future.result!.get()
        }
    }

    var isCancelled: Bool { return _future.isCancelled }
    func cancel() { _future.cancel() }

    static func == (lhs: Task<Success, Failure>, rhs: Task<Success, Failure>) -> Bool { return lhs._future === rhs._future }
    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(_future)) }
}

extension Task where Failure == Never {
    /// The operation is not `@Sendable` here, since it runs on the actor of the code around it.
    @discardableResult @_implicitSelfCapture
    init(priority: TaskPriority? = nil, operation: @escaping () async -> Success) {
        self.init(_starting: .make(priority: priority, isDetached: false), operation)
    }

    @discardableResult static func detached(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async -> Success
    ) -> Task<Success, Never> {
        return Task<Success, Never>(_starting: .make(priority: priority, isDetached: true), operation)
    }

    init(_starting task: _Future<Success, Never>, _ operation: @escaping () async -> Success) {
        _future = task
        task.start({ task.result = .success(await operation()) })
    }

    var value: Success {
        get async {
            await _future.wait()
            return _future.result!._success
        }
    }
}

extension Task where Failure == any Error {
    @discardableResult @_implicitSelfCapture @_disfavoredOverload
    init(priority: TaskPriority? = nil, operation: @escaping () async throws -> Success) {
        self.init(_startingThrowing: .make(priority: priority, isDetached: false), operation)
    }

    @discardableResult @_disfavoredOverload static func detached(
        priority: TaskPriority? = nil, operation: @escaping @Sendable () async throws -> Success
    ) -> Task<Success, any Error> {
        return Task<Success, any Error>(_startingThrowing: .make(priority: priority, isDetached: true), operation)
    }

    init(_startingThrowing task: _Future<Success, any Error>, _ operation: @escaping () async throws -> Success) {
        _future = task
        task.start({ task.result = await _outcome(of: operation) })
    }
}

extension Task where Success == Never, Failure == Never {
    /// A loop may wait for this and nothing else, so other threads get a turn.
    static var isCancelled: Bool {
        _offerTurn()
        return _RunningTasks.current?.isCancelled ?? false
    }

    static var currentPriority: TaskPriority { return _RunningTasks.current?.priority ?? .medium }
    static var basePriority: TaskPriority? { return _RunningTasks.current?.priority }

    static func checkCancellation() throws {
        if isCancelled { throw CancellationError() }
    }

    static func yield() async { await _thisTask().yield() }
}

/// It is inherited and reported, but tasks run in the order in which they become ready.
struct TaskPriority: RawRepresentable, Hashable, Comparable, CustomStringConvertible {
    var rawValue: UInt8

    init(rawValue: UInt8) { self.rawValue = rawValue }

    static var high: TaskPriority { return TaskPriority(rawValue: 25) }
    static var medium: TaskPriority { return TaskPriority(rawValue: 21) }
    static var low: TaskPriority { return TaskPriority(rawValue: 17) }
    static var background: TaskPriority { return TaskPriority(rawValue: 9) }
    static var userInitiated: TaskPriority { return high }
    static var `default`: TaskPriority { return medium }
    static var utility: TaskPriority { return low }

    static func < (lhs: TaskPriority, rhs: TaskPriority) -> Bool { return lhs.rawValue < rhs.rawValue }

    var description: String {
        switch rawValue {
        case 25: return "TaskPriority.high"
        case 21: return "TaskPriority.medium"
        case 17: return "TaskPriority.low"
        case 9: return "TaskPriority.background"
        default: return "TaskPriority(rawValue: \(rawValue))"
        }
    }
}

// MARK: `async let`

/// Starts the child of an `async let`. The checker pairs each call with one of `_endAsyncLet` at the end of the scope.
func _beginAsyncLet<Value>(_ operation: @escaping () async throws -> Value) async -> _Future<Value, any Error> {
    let parent: _Task = await _thisTask()
    let child: _Future<Value, any Error> = _Future<Value, any Error>(priority: parent.priority, bindings: parent.bindings)
    parent.pushHandler({ child.cancel() })
    child.start({ child.result = await _outcome(of: operation) })
    return child
}

func _readAsyncLet<Value>(_ child: _Future<Value, any Error>) async throws -> Value {
    await child.wait()
    return try child.result!.get()
}

func _endAsyncLet<Value>(_ child: _Future<Value, any Error>) async {
    child.cancel()
    await child.wait()
    await _thisTask().popHandler()
    child.result = nil
}
