// Timer sources. A source holds its handlers until it is cancelled, and nothing in Dispatch holds the source.

protocol DispatchSourceProtocol: AnyObject {
    typealias DispatchSourceHandler = () -> Void

    var _source: DispatchSource { get }
}

protocol DispatchSourceTimer: DispatchSourceProtocol {}

extension DispatchSourceProtocol {
    func setEventHandler(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?
    ) {
        let source: DispatchSource = _source
        _keepAlive(source._lock.withLock { source._isFinished ? nil : _exchange(&source._block, handler) })
    }

    func setCancelHandler(
        qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [], handler: (() -> Void)?
    ) {
        let source: DispatchSource = _source
        _keepAlive(source._lock.withLock { source._isFinished ? nil : _exchange(&source._onCancel, handler) })
    }

    func setEventHandler(handler item: DispatchWorkItem) { setEventHandler(handler: { item.perform() }) }
    func setCancelHandler(handler item: DispatchWorkItem) { setCancelHandler(handler: { item.perform() }) }

    var isCancelled: Bool { return _source._lock.withLock { _source._isCancelled } }
    /// How often the timer has been due since the handler last ran.
    var data: UInt { return _source._lock.withLock { _source._firings } }

    func activate() { _source._change { $0._isActive = true } }
    func suspend() { _source._change { $0._suspensions += 1 } }
    func cancel() { _source._change { $0._isCancelled = true } }

    func resume() {
        _source._change { source in
            _trapIf(source._isRunning, "fatal", "'resume' was called more often than 'suspend'")
            if source._suspensions > 0 { source._suspensions -= 1 } else { source._isActive = true }
        }
    }
}

extension DispatchSourceTimer {
    func schedule(
        deadline: DispatchTime, repeating interval: DispatchTimeInterval = .never,
        leeway: DispatchTimeInterval = .nanoseconds(0)
    ) {
        schedule(deadline: deadline, repeating: interval._nanoseconds / 1e9)
    }

    func schedule(deadline: DispatchTime, repeating interval: Double, leeway: DispatchTimeInterval = .nanoseconds(0)) {
        _source._change { source in
            source._deadline = deadline
            source._period = max(interval, 1e-9)
        }
    }

    func schedule(
        wallDeadline: DispatchWallTime, repeating interval: DispatchTimeInterval = .never,
        leeway: DispatchTimeInterval = .nanoseconds(0)
    ) {
        schedule(deadline: wallDeadline._time, repeating: interval)
    }

    func schedule(
        wallDeadline: DispatchWallTime, repeating interval: Double, leeway: DispatchTimeInterval = .nanoseconds(0)
    ) {
        schedule(deadline: wallDeadline._time, repeating: interval)
    }
}

func _exchange<Value>(_ variable: inout Value, _ value: Value) -> Value {
    var other: Value = value
    swap(&variable, &other)
    return other
}

final class DispatchSource: DispatchSourceTimer {
    struct TimerFlags: OptionSet {
        let rawValue: UInt

        static var strict: TimerFlags { return TimerFlags(rawValue: 1) }
    }

    /// Serial, so that the handlers never overlap, whatever queue they run on.
    let _queue: DispatchQueue
    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _block: (() -> Void)? = nil
    var _onCancel: (() -> Void)? = nil
    var _deadline: DispatchTime = .distantFuture
    var _period: Double = Double.infinity
    var _firings: UInt = 0
    var _suspensions: Int = 0
    var _isActive: Bool = false
    var _isCancelled: Bool = false
    var _isFinished: Bool = false
    /// Set for as long as the source is resumed and not cancelled.
    var _alarm: _Timer? = nil

    init(_queue queue: DispatchQueue) {
        _queue = queue._isExclusive([]) ? queue : DispatchQueue(label: queue.label, target: queue)
    }

    deinit {
        _trapIf(!_isRunning, "fatal", "a dispatch source was released while it was suspended or inactive")
        if let alarm = _alarm { _ = _Timers.shared.remove(alarm) }
    }

    static func makeTimerSource(flags: TimerFlags = [], queue: DispatchQueue? = nil) -> any DispatchSourceTimer {
        return DispatchSource(_queue: queue ?? DispatchQueue.global())
    }

    var _source: DispatchSource { return self }
    var _isRunning: Bool { return _isActive && _suspensions == 0 }

    /// Makes a change under the lock, and sets the alarm to match.
    func _change(_ change: (DispatchSource) -> Void) {
        _lock.wait()
        defer { _lock.signal() }
        change(self)
        if let alarm = _alarm.take() { _ = _Timers.shared.remove(alarm) }
        guard _isRunning, !_isFinished else { return }
        if _isCancelled { return _queue.async(execute: { self._finish() }) }
        let queue: DispatchQueue = _queue
        let fire: () -> Void = { [weak self] in self?._fire() }
        let alarm: _Timer = _Timer(deadline: _deadline._nanoseconds, work: { queue.async(execute: fire) })
        _alarm = alarm
        if _deadline != .distantFuture { _Timers.shared.add(alarm) }
    }

    func _fire() {
        var handler: (() -> Void)? = nil
        if _lock.withLock({ _alarm == nil || _deadline > .now() }) { return }
        _change { source in
            let late: Double = Double(_now() - source._deadline._nanoseconds) / 1e9
            guard late >= 0, source._alarm != nil else { return }
            source._firings = UInt(late / source._period) + 1
            source._deadline = source._deadline + Double(source._firings) * source._period
            handler = source._block
        }
        handler?()
    }

    func _finish() {
        var (block, onCancel): ((() -> Void)?, (() -> Void)?) = (nil, nil)
        _lock.withLock {
            _isFinished = true
            (block, onCancel) = (_block.take(), _onCancel.take())
        }
        _ = block.take()
        onCancel?()
    }
}
