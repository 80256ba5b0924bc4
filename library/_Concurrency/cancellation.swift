// Cancellation. A task has a stack of handlers, through which it also reaches its groups and its `async let` children.

struct CancellationError: Error {
    init() {}
}

enum _Cancellation {
    case none
    /// The handlers are running.
    case underWay
    /// The same, and the task waits for them to end.
    case awaited
    case done
}

final class _CancellationHandler {
    let action: () -> Void
    let outer: _CancellationHandler?

    init(_ action: @escaping () -> Void, outer: _CancellationHandler?) {
        self.action = action
        self.outer = outer
    }
}

extension _Task {
    final var isCancelled: Bool {
        lock.lock()
        defer { lock.unlock() }
        return cancellation != .none
    }

    @inline(never) final func cancel() {
        lock.lock()
        let isFirst: Bool = cancellation == .none
        if isFirst { cancellation = .underWay }
        var pending: _CancellationHandler? = handlers
        lock.unlock()
        guard isFirst else { return }
        while let handler = pending {
            handler.action()
            pending = handler.outer
        }
        lock.lock()
        let isAwaited: Bool = cancellation == .awaited
        cancellation = .done
        lock.unlock()
        if isAwaited { wake() }
    }

    /// Runs `action` at once if the task has been cancelled already.
    @inline(never) final func pushHandler(_ action: @escaping () -> Void) {
        let handler: _CancellationHandler = _CancellationHandler(action, outer: handlers)
        lock.lock()
        handlers = handler
        let isLate: Bool = cancellation != .none
        lock.unlock()
        if isLate { action() }
    }

    /// Waits for a cancellation that is under way, so that a handler never runs after its operation has ended.
    @inline(never) final func popHandler() async {
        lock.lock()
        let handler: _CancellationHandler? = handlers.take()
        handlers = handler?.outer
        let mustWait: Bool = cancellation == .underWay
        if mustWait { cancellation = .awaited }
        lock.unlock()
        if mustWait { await park(awaiting: .canceller) }
    }
}

func withTaskCancellationHandler<T>(
    operation: () async throws -> T, onCancel handler: @Sendable () -> Void
) async rethrows -> T {
    let task: _Task = await _thisTask()
    task.pushHandler(handler)
    defer { await task.popHandler() }
    return try await operation()
}

func withTaskCancellationHandler<T>(handler: @Sendable () -> Void, operation: () async throws -> T) async rethrows -> T {
    return try await withTaskCancellationHandler(operation: operation, onCancel: handler)
}

struct UnsafeCurrentTask: Hashable {
    let _task: _Task

    var isCancelled: Bool { return _task.isCancelled }
    var priority: TaskPriority { return _task.priority }
    var basePriority: TaskPriority { return _task.priority }
    func cancel() { _task.cancel() }

    static func == (lhs: UnsafeCurrentTask, rhs: UnsafeCurrentTask) -> Bool { return lhs._task === rhs._task }
    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(_task)) }
}

func withUnsafeCurrentTask<T>(body: (UnsafeCurrentTask?) throws -> T) rethrows -> T {
    guard let task = _RunningTasks.current, task.body != nil else { return try body(nil) }
    return try body(UnsafeCurrentTask(_task: task))
}

func withUnsafeCurrentTask<T>(body: (UnsafeCurrentTask?) async throws -> T) async rethrows -> T {
    return try await body(UnsafeCurrentTask(_task: await _thisTask()))
}
