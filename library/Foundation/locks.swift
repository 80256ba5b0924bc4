// Locks and conditions.

protocol NSLocking {
    func lock()
    func unlock()
}

extension NSLocking {
    func withLock<R>(_ body: () throws -> R) rethrows -> R {
        lock()
        defer { unlock() }
        return try body()
    }
}

final class NSLock: NSLocking {
    let _free: _Semaphore = _Semaphore(1)
    var name: String? = nil

    init() {}

    func lock() { _free.wait() }
    func lock(before limit: Date) -> Bool { return _free.wait(until: limit._deadline) }
    func `try`() -> Bool { return _free.wait(until: 0) }
    func unlock() { _free.signal() }
}

final class NSRecursiveLock: NSLocking {
    let _free: _Semaphore = _Semaphore(1)
    /// Guards `_owner`, which a thread reads before it has the lock.
    let _guard: _Semaphore = _Semaphore(1)
    var _owner: Int? = nil
    var _depth: Int = 0
    var name: String? = nil

    init() {}

    func lock() { _ = _lock(until: Int.max) }
    func lock(before limit: Date) -> Bool { return _lock(until: limit._deadline) }
    func `try`() -> Bool { return _lock(until: 0) }

    func unlock() {
        _depth -= 1
        if _depth > 0 { return }
        _setOwner(nil)
        _free.signal()
    }

    func _lock(until deadline: Int) -> Bool {
        _guard.wait()
        let isOwner: Bool = _owner == _threadNumber()
        _guard.signal()
        if !isOwner {
            guard _free.wait(until: deadline) else { return false }
            _setOwner(_threadNumber())
        }
        _depth += 1
        return true
    }

    func _setOwner(_ thread: Int?) {
        _guard.wait()
        _owner = thread
        _guard.signal()
    }
}

final class NSCondition: NSLocking {
    final class _Waiter {
        let woken: _Semaphore = _Semaphore(0)
    }

    let _free: _Semaphore = _Semaphore(1)
    /// Guards `_waiters`, since a thread may signal without the lock.
    let _guard: _Semaphore = _Semaphore(1)
    var _waiters: [_Waiter] = []
    var name: String? = nil

    init() {}

    func lock() { _free.wait() }
    func unlock() { _free.signal() }
    func wait() { _ = _wait(until: Int.max) }
    func wait(until limit: Date) -> Bool { return _wait(until: limit._deadline) }
    func signal() { _withWaiters { if !$0.isEmpty { $0.removeFirst().woken.signal() } } }

    func broadcast() {
        _withWaiters { (waiters: inout [_Waiter]) in
            for waiter in waiters { waiter.woken.signal() }
            waiters = []
        }
    }

    func _wait(until deadline: Int) -> Bool {
        let waiter: _Waiter = _Waiter()
        _withWaiters { $0.append(waiter) }
        unlock()
        defer { lock() }
        if waiter.woken.wait(until: deadline) { return true }
        _withWaiters { $0.removeAll { $0 === waiter } }
        // A signal may have come in between.
        return waiter.woken.wait(until: 0)
    }

    func _withWaiters(_ change: (inout [_Waiter]) -> Void) {
        _guard.wait()
        change(&_waiters)
        _guard.signal()
    }
}

final class NSConditionLock: NSLocking {
    let _changed: NSCondition = NSCondition()
    var _isLocked: Bool = false
    var _condition: Int

    init(condition: Int = 0) { _condition = condition }

    var condition: Int { return _changed.withLock { _condition } }
    func lock() { _ = _lock(when: nil, until: Int.max) }
    func lock(whenCondition condition: Int) { _ = _lock(when: condition, until: Int.max) }

    func lock(whenCondition condition: Int, before limit: Date) -> Bool {
        return _lock(when: condition, until: limit._deadline)
    }

    func `try`() -> Bool { return _lock(when: nil, until: 0) }
    func tryLock(whenCondition condition: Int) -> Bool { return _lock(when: condition, until: 0) }
    func unlock() { unlock(withCondition: condition) }

    func unlock(withCondition condition: Int) {
        _changed.withLock { (_isLocked, _condition) = (false, condition) }
        _changed.broadcast()
    }

    func _lock(when wanted: Int?, until deadline: Int) -> Bool {
        _changed.lock()
        defer { _changed.unlock() }
        while _isLocked || (wanted != nil && wanted != _condition) {
            guard _changed._wait(until: deadline) else { return false }
        }
        _isLocked = true
        return true
    }
}
