// `Timer`. A run loop holds a timer, and the timer its block, until it is invalidated.

class Timer: NSObject {
    /// Guards the variables of every timer and the schedule of every run loop.
    static let _lock: _Semaphore = _Semaphore(1)

    let timeInterval: TimeInterval
    var tolerance: TimeInterval = 0
    var _deadline: Int
    /// Nil once it is invalid.
    var _block: ((Timer) -> Void)?
    var _runLoop: RunLoop? = nil
    /// The names of the modes in which it fires.
    var _modes: [String] = []
    /// Stands for the run loop's reference to a repeating timer, so that leak reports see who never lets go.
    var _itself: Timer? = nil

    init(fire date: Date, interval: TimeInterval, repeats: Bool, block: @escaping (Timer) -> Void) {
        timeInterval = !repeats ? 0 : interval > 0 ? interval : 0.0001
        _deadline = date._deadline
        _block = block
        super.init()
    }

    convenience init(timeInterval interval: TimeInterval, repeats: Bool, block: @escaping (Timer) -> Void) {
        self.init(fire: Date(timeIntervalSinceNow: interval), interval: interval, repeats: repeats, block: block)
    }

    @discardableResult
    static func scheduledTimer(
        withTimeInterval interval: TimeInterval, repeats: Bool, block: @escaping (Timer) -> Void
    ) -> Timer {
        let timer: Timer = Timer(timeInterval: interval, repeats: repeats, block: block)
        RunLoop.current.add(timer, forMode: .default)
        return timer
    }

    var isValid: Bool { return Timer._lock.withLock { _block != nil } }
    var userInfo: Any? { return nil }
    final var _repeats: Bool { return timeInterval > 0 }

    var fireDate: Date {
        get { return Date(timeIntervalSinceNow: Double(Timer._lock.withLock { _deadline } - _now()) / 1e9) }
        set { _move(to: newValue._deadline) }
    }

    func fire() {
        let block: ((Timer) -> Void)? = Timer._lock.withLock { _block }
        block?(self)
        if !_repeats { invalidate() }
    }

    func invalidate() {
        Timer._lock.wait()
        _runLoop.take()?._unschedule(self)
        let released: (((Timer) -> Void)?, Timer?) = (_block.take(), _itself.take())
        Timer._lock.signal()
        _keepAlive(released)
    }

    final func _move(to deadline: Int) {
        Timer._lock.wait()
        let loop: RunLoop? = _runLoop
        loop?._unschedule(self)
        _deadline = deadline
        loop?._schedule(self)
        Timer._lock.signal()
        loop?._wake()
    }

    /// The times that a repeating timer has missed are skipped.
    final func _fireOnSchedule() {
        let due: Int = Timer._lock.withLock { _deadline }
        fire()
        guard _repeats, Timer._lock.withLock({ _deadline == due }) else { return }
        let periods: Double = (Double(_now() - due) / 1e9 / timeInterval).rounded(.down) + 1
        _move(to: (DispatchTime(_nanoseconds: due) + periods * timeInterval)._nanoseconds)
    }
}
