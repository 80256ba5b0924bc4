// Schedulers: queues and run loops as places to deliver on. They all share one type of time.

protocol SchedulerTimeIntervalConvertible {
    static func seconds(_ count: Int) -> Self
    static func seconds(_ count: Double) -> Self
    static func milliseconds(_ count: Int) -> Self
    static func microseconds(_ count: Int) -> Self
    static func nanoseconds(_ count: Int) -> Self
}

protocol Scheduler<SchedulerTimeType> {
    associatedtype SchedulerTimeType: Strideable where SchedulerTimeType.Stride: SchedulerTimeIntervalConvertible
    associatedtype SchedulerOptions

    var now: SchedulerTimeType { get }
    var minimumTolerance: SchedulerTimeType.Stride { get }

    func schedule(options: SchedulerOptions?, _ action: @escaping () -> Void)
    func schedule(
        after date: SchedulerTimeType, tolerance: SchedulerTimeType.Stride, options: SchedulerOptions?,
        _ action: @escaping () -> Void)
    func schedule(
        after date: SchedulerTimeType, interval: SchedulerTimeType.Stride, tolerance: SchedulerTimeType.Stride,
        options: SchedulerOptions?, _ action: @escaping () -> Void
    ) -> any Cancellable
}

extension Scheduler {
    func schedule(_ action: @escaping () -> Void) { schedule(options: nil, action) }

    func schedule(after date: SchedulerTimeType, _ action: @escaping () -> Void) {
        schedule(after: date, tolerance: minimumTolerance, options: nil, action)
    }

    func schedule(after date: SchedulerTimeType, interval: SchedulerTimeType.Stride, _ action: @escaping () -> Void)
        -> any Cancellable {
        return schedule(after: date, interval: interval, tolerance: minimumTolerance, options: nil, action)
    }
}

struct _SchedulerInterval: SchedulerTimeIntervalConvertible, SignedNumeric, Comparable, ExpressibleByFloatLiteral {
    let timeInterval: Double

    init(_ seconds: Double) { timeInterval = seconds }
    init(integerLiteral value: Int) { timeInterval = Double(value) }
    init(floatLiteral value: Double) { timeInterval = value }
    init?<T: BinaryInteger>(exactly source: T) { timeInterval = Double(source) }

    var magnitude: Double { return timeInterval.magnitude }

    static func seconds(_ count: Int) -> Self { return Self(Double(count)) }
    static func seconds(_ count: Double) -> Self { return Self(count) }
    static func milliseconds(_ count: Int) -> Self { return Self(Double(count) / 1e3) }
    static func microseconds(_ count: Int) -> Self { return Self(Double(count) / 1e6) }
    static func nanoseconds(_ count: Int) -> Self { return Self(Double(count) / 1e9) }

    static func < (lhs: Self, rhs: Self) -> Bool { return lhs.timeInterval < rhs.timeInterval }
    static func + (lhs: Self, rhs: Self) -> Self { return Self(lhs.timeInterval + rhs.timeInterval) }
    static func - (lhs: Self, rhs: Self) -> Self { return Self(lhs.timeInterval - rhs.timeInterval) }
    static func * (lhs: Self, rhs: Self) -> Self { return Self(lhs.timeInterval * rhs.timeInterval) }
    static func *= (lhs: inout Self, rhs: Self) { lhs = lhs * rhs }
}

struct _SchedulerTime: Strideable {
    typealias Stride = _SchedulerInterval

    let dispatchTime: DispatchTime

    init(_ time: DispatchTime) { dispatchTime = time }

    var date: Date { return Date(timeIntervalSinceNow: Double(dispatchTime._nanoseconds - _now()) / 1e9) }

    func advanced(by interval: Stride) -> Self { return Self(dispatchTime + interval.timeInterval) }

    func distance(to other: Self) -> Stride {
        return Stride.nanoseconds(other.dispatchTime._nanoseconds - dispatchTime._nanoseconds)
    }

    static func == (lhs: Self, rhs: Self) -> Bool { return lhs.dispatchTime == rhs.dispatchTime }
    static func < (lhs: Self, rhs: Self) -> Bool { return lhs.dispatchTime < rhs.dispatchTime }
}

extension DispatchQueue: Scheduler {
    typealias SchedulerTimeType = _SchedulerTime

    struct SchedulerOptions {}

    var now: _SchedulerTime { return _SchedulerTime(.now()) }
    var minimumTolerance: _SchedulerInterval { return 0 }

    func schedule(options: SchedulerOptions?, _ action: @escaping () -> Void) { self.async(execute: action) }

    func schedule(
        after date: _SchedulerTime, tolerance: _SchedulerInterval, options: SchedulerOptions?,
        _ action: @escaping () -> Void
    ) {
        asyncAfter(deadline: date.dispatchTime, execute: action)
    }

    func schedule(
        after date: _SchedulerTime, interval: _SchedulerInterval, tolerance: _SchedulerInterval,
        options: SchedulerOptions?, _ action: @escaping () -> Void
    ) -> any Cancellable {
        let source: any DispatchSourceTimer = DispatchSource.makeTimerSource(queue: self)
        source.schedule(deadline: date.dispatchTime, repeating: interval.timeInterval)
        source.setEventHandler(handler: action)
        source.activate()
        return AnyCancellable({ source.cancel() })
    }
}

extension RunLoop: Scheduler {
    typealias SchedulerTimeType = _SchedulerTime

    struct SchedulerOptions {}

    var now: _SchedulerTime { return _SchedulerTime(.now()) }
    var minimumTolerance: _SchedulerInterval { return 0 }

    func schedule(options: SchedulerOptions?, _ action: @escaping () -> Void) { perform(action) }

    func schedule(
        after date: _SchedulerTime, tolerance: _SchedulerInterval, options: SchedulerOptions?,
        _ action: @escaping () -> Void
    ) {
        add(Timer(fire: date.date, interval: 0, repeats: false, block: { _ in action() }), forMode: .default)
    }

    func schedule(
        after date: _SchedulerTime, interval: _SchedulerInterval, tolerance: _SchedulerInterval,
        options: SchedulerOptions?, _ action: @escaping () -> Void
    ) -> any Cancellable {
        let timer = Timer(fire: date.date, interval: interval.timeInterval, repeats: true, block: { _ in action() })
        add(timer, forMode: .default)
        return AnyCancellable({ timer.invalidate() })
    }
}
