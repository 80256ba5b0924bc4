// `RunLoop`. It fires its timers, and the main thread's also runs the blocks of the main queue.

final class RunLoop: NSObject, _TimerSchedule {
    struct Mode: RawRepresentable, Hashable {
        let rawValue: String

        init(rawValue: String) { self.rawValue = rawValue }
        init(_ rawValue: String) { self.rawValue = rawValue }

        static var `default`: Mode { return Mode("kCFRunLoopDefaultMode") }
        static var common: Mode { return Mode("kCFRunLoopCommonModes") }
    }

    struct _Entry {
        /// A repeating timer holds itself.
        unowned(unsafe) let timer: Timer
        let oneShot: Timer?
    }

    static let main: RunLoop = RunLoop()
    static let _others: _ThreadTable<RunLoop> = _ThreadTable<RunLoop>()

    static var current: RunLoop {
        if _threadNumber() == 0 { return main }
        let loop: RunLoop = _others.current ?? RunLoop()
        _others.current = loop
        return loop
    }

    /// The earliest comes first. `Timer._lock` guards it.
    var _entries: [_Entry] = []
    /// The mode that it is running in. `Timer._lock` guards it.
    var _mode: Mode? = nil
    /// Wakes a loop that does not wait for the main queue.
    let _changed: _Semaphore = _Semaphore(0)

    private override init() {}

    var currentMode: Mode? { return Timer._lock.withLock { _mode } }

    /// The default mode is the only common one.
    func add(_ timer: Timer, forMode mode: Mode) {
        Timer._lock.withLock {
            timer._modes.append(mode == .common ? Mode.default.rawValue : mode.rawValue)
            guard timer._block != nil, timer._runLoop == nil else { return }
            timer._runLoop = self
            if timer._repeats { timer._itself = timer }
            _schedule(timer)
        }
        if self === RunLoop.main { DispatchQueue._mainTimers.set(self) }
        _wake()
    }

    func perform(_ block: @escaping () -> Void) {
        if self === RunLoop.main { return DispatchQueue.main.async(execute: block) }
        add(Timer(timeInterval: 0, repeats: false, block: { _ in block() }), forMode: .default)
    }

    func run() { _run(until: Int.max) }

    /// Returns after one timer or block.
    @discardableResult func run(mode: Mode, before limit: Date) -> Bool {
        return _running(in: mode) { () -> Bool in
            guard _hasInput else { return false }
            _ = _runOnce(until: limit._deadline)
            return true
        }
    }

    func _running<Result>(in mode: Mode, _ body: () -> Result) -> Result {
        let outer: Mode? = Timer._lock.withLock { _exchange(&_mode, mode) }
        defer { Timer._lock.withLock { _mode = outer } }
        return body()
    }

    func _run(until deadline: Int) {
        _running(in: .default) { () -> Void in
            // One at a time, so that a block that queues itself again cannot hold the loop past its deadline.
            while _hasInput && _runOnce(until: deadline) {
                if _now() >= deadline && _nextDeadline > deadline { return }
            }
        }
    }

    var _servesMainQueue: Bool { return self === RunLoop.main && (currentMode ?? .default) == .default }

    var _hasInput: Bool {
        return self === RunLoop.current && (_servesMainQueue || Timer._lock.withLock { _nextEntry != nil })
    }

    /// False if nothing happens by the deadline.
    func _runOnce(until deadline: Int) -> Bool {
        if _servesMainQueue { return DispatchQueue._runMainBlock(until: deadline) }
        let next: Int = _nextDeadline
        if _changed.wait(until: min(next, deadline)) { return true }
        if next <= deadline { _fireNext() }
        return next <= deadline
    }

    func _wake() {
        if self === RunLoop.current { return }
        if _servesMainQueue { DispatchQueue.main.async(execute: {}) } else { _changed.signal() }
    }

    var _nextDeadline: Int { return Timer._lock.withLock { _nextEntry.map { _entries[$0].timer._deadline } ?? Int.max } }

    /// A timer is off the schedule while it fires, so a loop that its block runs does not fire it again.
    func _fireNext() {
        let due: Timer? = Timer._lock.withLock { () -> Timer? in
            guard let index = _nextEntry, _entries[index].timer._deadline <= _now() else { return nil }
            let timer: Timer = _entries[index].timer
            _entries.remove(at: index)
            return timer
        }
        due?._fireOnSchedule()
    }

    // These three need the lock.

    /// The earliest timer of the current mode.
    var _nextEntry: Int? {
        let mode: String = (_mode ?? .default).rawValue
        return _entries.firstIndex(where: { $0.timer._modes.contains(mode) })
    }

    func _schedule(_ timer: Timer) {
        let before: Int = _entries.lastIndex(where: { $0.timer._deadline <= timer._deadline }) ?? -1
        _entries.insert(_Entry(timer: timer, oneShot: timer._repeats ? nil : timer), at: before + 1)
    }

    func _unschedule(_ timer: Timer) {
        if let index = _entries.firstIndex(where: { $0.timer === timer }) { _entries.remove(at: index) }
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
