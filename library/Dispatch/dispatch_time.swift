// Time and timers. A time is in nanoseconds since the run began.

enum DispatchTimeInterval: Equatable {
    case seconds(Int)
    case milliseconds(Int)
    case microseconds(Int)
    case nanoseconds(Int)
    case never

    /// A float, so that no interval overflows.
    var _nanoseconds: Double {
        switch self {
        case .seconds(let count): return Double(count) * 1e9
        case .milliseconds(let count): return Double(count) * 1e6
        case .microseconds(let count): return Double(count) * 1e3
        case .nanoseconds(let count): return Double(count)
        case .never: return Double.infinity
        }
    }

    static func == (lhs: DispatchTimeInterval, rhs: DispatchTimeInterval) -> Bool {
        return lhs._nanoseconds == rhs._nanoseconds
    }
}

struct DispatchTime: Comparable {
    let _nanoseconds: Int

    static func now() -> DispatchTime { return DispatchTime(_nanoseconds: _now()) }
    static var distantFuture: DispatchTime { return DispatchTime(_nanoseconds: Int.max) }

    var uptimeNanoseconds: UInt64 { return _nanoseconds == Int.max ? UInt64.max : UInt64(_nanoseconds) }
    var rawValue: UInt64 { return uptimeNanoseconds }

    func advanced(by interval: DispatchTimeInterval) -> DispatchTime { return _adding(interval._nanoseconds) }
    func distance(to other: DispatchTime) -> DispatchTimeInterval {
        return .nanoseconds(other._nanoseconds - _nanoseconds)
    }

    func _adding(_ nanoseconds: Double) -> DispatchTime {
        let sum: Double = Double(_nanoseconds) + nanoseconds
        if !(sum < 9e18) { return DispatchTime.distantFuture }
        return DispatchTime(_nanoseconds: sum > 0 ? Int(sum) : 0)
    }

    static func == (lhs: DispatchTime, rhs: DispatchTime) -> Bool { return lhs._nanoseconds == rhs._nanoseconds }
    static func < (lhs: DispatchTime, rhs: DispatchTime) -> Bool { return lhs._nanoseconds < rhs._nanoseconds }

    static func + (time: DispatchTime, seconds: Double) -> DispatchTime { return time._adding(seconds * 1e9) }
    static func - (time: DispatchTime, seconds: Double) -> DispatchTime { return time._adding(-seconds * 1e9) }
    static func + (time: DispatchTime, interval: DispatchTimeInterval) -> DispatchTime {
        return time.advanced(by: interval)
    }
    static func - (time: DispatchTime, interval: DispatchTimeInterval) -> DispatchTime {
        return time._adding(-interval._nanoseconds)
    }
}

extension DispatchTime {
    init(uptimeNanoseconds: UInt64) { self.init(_nanoseconds: Int(clamping: uptimeNanoseconds)) }
}

/// The wall clock is taken never to jump, so this is the other clock under another name.
struct DispatchWallTime: Comparable {
    let _time: DispatchTime

    static func now() -> DispatchWallTime { return DispatchWallTime(_time: .now()) }
    static var distantFuture: DispatchWallTime { return DispatchWallTime(_time: .distantFuture) }

    static func < (lhs: DispatchWallTime, rhs: DispatchWallTime) -> Bool { return lhs._time < rhs._time }

    static func + (time: DispatchWallTime, seconds: Double) -> DispatchWallTime {
        return DispatchWallTime(_time: time._time + seconds)
    }

    static func + (time: DispatchWallTime, interval: DispatchTimeInterval) -> DispatchWallTime {
        return DispatchWallTime(_time: time._time + interval)
    }
}

extension DispatchQueue {
    func asyncAfter(
        wallDeadline: DispatchWallTime, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping () -> Void
    ) {
        asyncAfter(deadline: wallDeadline._time, flags: flags, execute: work)
    }
}

var NSEC_PER_SEC: UInt64 { return 1_000_000_000 }
var NSEC_PER_MSEC: UInt64 { return 1_000_000 }
var NSEC_PER_USEC: UInt64 { return 1000 }
var USEC_PER_SEC: UInt64 { return 1_000_000 }
