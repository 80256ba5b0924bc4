// The timers that the main thread fires between the main queue's blocks.

extension _Semaphore {
    func withLock<Result>(_ body: () -> Result) -> Result {
        wait()
        defer { signal() }
        return body()
    }
}

protocol _TimerSchedule: AnyObject {
    /// `Int.max` if there is no timer.
    var _nextDeadline: Int { get }
    func _fireNext()
}

final class _MainTimers {
    private let lock: _Semaphore = _Semaphore(1)
    private var schedule: (any _TimerSchedule)? = nil
    private var blocksInARow: Int = 0

    init() {}

    func set(_ schedule: any _TimerSchedule) { lock.withLock { self.schedule = schedule } }

    /// Runs one block or fires one timer. Blocks go first, but not so many that they starve a timer that is due.
    func runNext(until deadline: Int) -> Bool {
        guard let schedule = lock.withLock({ self.schedule }) else { return DispatchQueue._runQueued(until: deadline) }
        let next: Int = schedule._nextDeadline
        let isStarved: Bool = blocksInARow >= 64 && next <= min(_now(), deadline)
        if !isStarved && DispatchQueue._runQueued(until: min(next, deadline)) {
            blocksInARow += 1
            return true
        }
        guard next <= deadline else { return false }
        blocksInARow = 0
        schedule._fireNext()
        return true
    }
}

extension DispatchQueue {
    static let _mainTimers: _MainTimers = _MainTimers()

    /// Runs the main queue's next block, or the main run loop's next timer. False if there is none by the deadline.
    static func _runMainBlock(until deadline: Int) -> Bool { return _mainTimers.runNext(until: deadline) }
}
