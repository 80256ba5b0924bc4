// `RunLoop`. The main thread's runs the blocks of the main queue. Another thread's has nothing to wait for.

final class RunLoop: NSObject {
    static let main: RunLoop = RunLoop()
    static let _others: _ThreadTable<RunLoop> = _ThreadTable<RunLoop>()

    static var current: RunLoop {
        if _threadNumber() == 0 { return main }
        let loop: RunLoop = _others.current ?? RunLoop()
        _others.current = loop
        return loop
    }

    private override init() {}

    func run() { _run(until: Int.max) }

    func _run(until deadline: Int) {
        if _threadNumber() != 0 || self !== RunLoop.main { return }
        // One block at a time, so that a block that queues itself again cannot hold the loop past its deadline.
        while DispatchQueue._runMainBlock(until: deadline) {
            if _now() >= deadline { return }
        }
    }
}

/// A value for each thread.
final class _ThreadTable<Value> {
    let lock: _Semaphore = _Semaphore(1)
    var values: [Int: Value] = [:]

    var current: Value? {
        get {
            lock.wait()
            defer { lock.signal() }
            return values[_threadNumber()]
        }
        set {
            lock.wait()
            let old: Value? = values.removeValue(forKey: _threadNumber())
            values[_threadNumber()] = newValue
            lock.signal()
            withExtendedLifetime(old) {}
        }
    }
}
