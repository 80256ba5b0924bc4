// Semaphores, groups and work items.

enum DispatchTimeoutResult { case success, timedOut }

final class DispatchSemaphore {
    let _permits: _Semaphore

    init(value: Int) {
        _trapIf(value < 0, "precondition", "a semaphore cannot start below zero")
        _permits = _Semaphore(value)
    }

    /// Nonzero if it woke a thread.
    @discardableResult func signal() -> Int { return _semaphoreSignalWakes(_permits.state) ? 1 : 0 }

    func wait() { _permits.wait() }

    func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
        return _permits.wait(until: timeout._nanoseconds) ? .success : .timedOut
    }
}

final class DispatchGroup {
    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _entered: Int = 0
    var _whenEmpty: [() -> Void] = []
    /// A group holds itself from `notify` until it is empty.
    var _itself: DispatchGroup? = nil

    init() {}

    func enter() {
        _lock.wait()
        _entered += 1
        _lock.signal()
    }

    func leave() {
        var actions: [() -> Void] = []
        _lock.wait()
        _entered -= 1
        _trapIf(_entered < 0, "fatal", "'leave' was called more often than 'enter'")
        if _entered == 0 {
            swap(&actions, &_whenEmpty)
            _itself = nil
        }
        _lock.signal()
        for action in actions { action() }
    }

    func wait() { _ = wait(timeout: DispatchTime.distantFuture) }

    func wait(timeout: DispatchTime) -> DispatchTimeoutResult {
        let emptied: _Semaphore = _Semaphore(0)
        _onceEmpty({ emptied.signal() })
        return emptied.wait(until: timeout._nanoseconds) ? .success : .timedOut
    }

    func notify(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
        execute work: @escaping () -> Void
    ) {
        _onceEmpty(holdingItself: true, { queue.async(flags: flags, execute: work) })
    }

    func notify(queue: DispatchQueue, work item: DispatchWorkItem) {
        notify(flags: item._flags, queue: queue, execute: { item.perform() })
    }

    func _onceEmpty(holdingItself: Bool = false, _ action: @escaping () -> Void) {
        _lock.wait()
        let isEmpty: Bool = _entered == 0
        if !isEmpty { _whenEmpty.append(action) }
        if !isEmpty && holdingItself { _itself = self }
        _lock.signal()
        if isEmpty { action() }
    }
}

final class DispatchWorkItem {
    let _flags: DispatchWorkItemFlags
    let _block: () -> Void
    /// Entered until the item has been performed once.
    let _pending: DispatchGroup = DispatchGroup()
    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _isCancelled: Bool = false
    var _wasPerformed: Bool = false

    init(qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], block: @escaping () -> Void) {
        _flags = flags
        _block = block
        _pending.enter()
    }

    // An item that can no longer be performed counts as finished.
    deinit {
        if !_wasPerformed { _pending.leave() }
    }

    var isCancelled: Bool {
        _lock.wait()
        defer { _lock.signal() }
        return _isCancelled
    }

    func cancel() {
        _lock.wait()
        _isCancelled = true
        _lock.signal()
    }

    func perform() {
        if !isCancelled { _block() }
        _lock.wait()
        let isFirst: Bool = !_wasPerformed
        _wasPerformed = true
        _lock.signal()
        if isFirst { _pending.leave() }
    }

    func wait() { _pending.wait() }
    func wait(timeout: DispatchTime) -> DispatchTimeoutResult { return _pending.wait(timeout: timeout) }

    func notify(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], queue: DispatchQueue,
        execute work: @escaping () -> Void
    ) {
        _pending._onceEmpty({ queue.async(flags: flags, execute: work) })
    }

    func notify(queue: DispatchQueue, execute item: DispatchWorkItem) {
        notify(flags: item._flags, queue: queue, execute: { item.perform() })
    }
}
