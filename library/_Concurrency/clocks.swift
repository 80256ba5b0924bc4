// Clocks, and sleeping. Both clocks are the run's own.

protocol InstantProtocol<Duration>: Comparable, Hashable, Sendable {
    associatedtype Duration: DurationProtocol
    func advanced(by duration: Duration) -> Self
    func duration(to other: Self) -> Duration
}

protocol Clock<Duration>: Sendable {
    associatedtype Duration
    associatedtype Instant: InstantProtocol where Instant.Duration == Duration
    var now: Instant { get }
    var minimumResolution: Duration { get }
    func sleep(until deadline: Instant, tolerance: Duration?) async throws
}

extension Clock {
    func measure(_ work: () throws -> Void) rethrows -> Duration {
        let start: Instant = now
        try work()
        return start.duration(to: now)
    }

    func measure(_ work: () async throws -> Void) async rethrows -> Duration {
        let start: Instant = now
        try await work()
        return start.duration(to: now)
    }

    func sleep(for duration: Duration, tolerance: Duration? = nil) async throws {
        try await sleep(until: now.advanced(by: duration), tolerance: tolerance)
    }
}

public struct _Instant<OfClock>: InstantProtocol {
    typealias Duration = _Concurrency.Duration

    let _sinceStart: Duration

    static var now: Self { return Self(_sinceStart: Duration.nanoseconds(_now())) }

    func advanced(by duration: Duration) -> Self { return Self(_sinceStart: _sinceStart + duration) }
    func duration(to other: Self) -> Duration { return other._sinceStart - _sinceStart }

    static func < (lhs: Self, rhs: Self) -> Bool { return lhs._sinceStart < rhs._sinceStart }
    static func + (lhs: Self, rhs: Duration) -> Self { return lhs.advanced(by: rhs) }
    static func - (lhs: Self, rhs: Duration) -> Self { return lhs.advanced(by: Duration.zero - rhs) }
    static func - (lhs: Self, rhs: Self) -> Duration { return rhs.duration(to: lhs) }
    static func += (lhs: inout Self, rhs: Duration) { lhs = lhs + rhs }
    static func -= (lhs: inout Self, rhs: Duration) { lhs = lhs - rhs }
}

struct ContinuousClock: Clock {
    typealias Duration = _Concurrency.Duration
    typealias Instant = _Instant<ContinuousClock>

    init() {}

    static var now: Instant { return Instant.now }
    var now: Instant { return Instant.now }
    var minimumResolution: Duration { return Duration.nanoseconds(1) }

    func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
        try await _sleepTask(until: deadline._sinceStart._nanoseconds)
    }
}

extension Clock where Self == ContinuousClock {
    static var continuous: ContinuousClock { return ContinuousClock() }
}

struct SuspendingClock: Clock {
    typealias Duration = _Concurrency.Duration
    typealias Instant = _Instant<SuspendingClock>

    init() {}

    static var now: Instant { return Instant.now }
    var now: Instant { return Instant.now }
    var minimumResolution: Duration { return Duration.nanoseconds(1) }

    func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
        try await _sleepTask(until: deadline._sinceStart._nanoseconds)
    }
}

extension Clock where Self == SuspendingClock {
    static var suspending: SuspendingClock { return SuspendingClock() }
}

extension Task where Success == Never, Failure == Never {
    static func sleep(nanoseconds duration: UInt64) async throws {
        try await sleep(for: Duration.nanoseconds(Int64(clamping: duration)))
    }

    static func sleep(for duration: Duration, tolerance: Duration? = nil) async throws {
        try await ContinuousClock().sleep(for: duration)
    }

    static func sleep(
        until deadline: ContinuousClock.Instant, tolerance: Duration? = nil, clock: ContinuousClock = ContinuousClock()
    ) async throws {
        try await clock.sleep(until: deadline)
    }

    static func sleep<C: Clock>(for duration: C.Duration, tolerance: C.Duration? = nil, clock: C) async throws {
        try await clock.sleep(for: duration, tolerance: tolerance)
    }

    static func sleep<C: Clock>(until deadline: C.Instant, tolerance: C.Duration? = nil, clock: C) async throws {
        try await clock.sleep(until: deadline, tolerance: tolerance)
    }
}

@inline(never) func _sleepTask(until deadline: Int) async throws {
    let task: _Task = await _thisTask()
    if task.isCancelled {
        await task.yieldActor()
        throw CancellationError()
    }
    var wasCancelled: Bool = false
    let timer: _Timer = _Timer(deadline: deadline, work: { task.wake() })
    _Timers.shared.add(timer)
    task.pushHandler({
        guard _Timers.shared.remove(timer) else { return }
        wasCancelled = true
        task.wake()
    })
    await task.park(awaiting: .time)
    await task.popHandler()
    if wasCancelled { throw CancellationError() }
}
