// Locks.

final class NSLock {
    let _free: _Semaphore = _Semaphore(1)

    init() {}

    func lock() { _free.wait() }
    func unlock() { _free.signal() }
    func `try`() -> Bool { return _free.wait(until: 0) }

    func withLock<R>(_ body: () throws -> R) rethrows -> R {
        lock()
        defer { unlock() }
        return try body()
    }
}
