// `Duration`.

protocol DurationProtocol: Comparable, AdditiveArithmetic, Sendable {
    static func / (lhs: Self, rhs: Int) -> Self
    static func * (lhs: Self, rhs: Int) -> Self
    static func / (lhs: Self, rhs: Self) -> Double
}

struct Duration: DurationProtocol, Hashable, CustomStringConvertible {
    /// The two never have opposite signs, and the second is less than a second.
    let _seconds: Int64
    let _attoseconds: Int64

    static var _second: Int64 { return 1_000_000_000_000_000_000 }

    init(secondsComponent: Int64, attosecondsComponent: Int64) {
        let seconds: Int64 = secondsComponent + attosecondsComponent / Duration._second
        let rest: Int64 = attosecondsComponent % Duration._second
        let carry: Int64 = seconds.signum() * rest.signum() < 0 ? seconds.signum() : 0
        _seconds = seconds - carry
        _attoseconds = rest + carry * Duration._second
    }

    init(_ count: Int64, _perSecond units: Int64) {
        self.init(secondsComponent: count / units, attosecondsComponent: count % units * (Duration._second / units))
    }

    init(_fractional count: Double, _perSecond units: Int64) {
        let whole: Double = count._trunc()
        let rest: Int64 = Int64(((count - whole) * Double(Duration._second / units)).rounded())
        self = Duration(Int64(whole), _perSecond: units) + Duration(secondsComponent: 0, attosecondsComponent: rest)
    }

    static var zero: Duration { return Duration(secondsComponent: 0, attosecondsComponent: 0) }

    static func seconds<T: BinaryInteger>(_ seconds: T) -> Duration { return Duration(Int64(seconds), _perSecond: 1) }
    static func milliseconds<T: BinaryInteger>(_ count: T) -> Duration { return Duration(Int64(count), _perSecond: 1_000) }
    static func microseconds<T: BinaryInteger>(_ count: T) -> Duration { return Duration(Int64(count), _perSecond: 1_000_000) }
    static func nanoseconds<T: BinaryInteger>(_ count: T) -> Duration { return Duration(Int64(count), _perSecond: 1_000_000_000) }
    static func seconds(_ seconds: Double) -> Duration { return Duration(_fractional: seconds, _perSecond: 1) }
    static func milliseconds(_ count: Double) -> Duration { return Duration(_fractional: count, _perSecond: 1_000) }
    static func microseconds(_ count: Double) -> Duration { return Duration(_fractional: count, _perSecond: 1_000_000) }

    var components: (seconds: Int64, attoseconds: Int64) { return (_seconds, _attoseconds) }
    var _inSeconds: Double { return Double(_seconds) + Double(_attoseconds) / 1e18 }
    var description: String { return "\(_inSeconds) seconds" }

    /// Some 290 years stand for any longer time.
    var _nanoseconds: Int {
        if _seconds.magnitude > 9_000_000_000 { return _seconds < 0 ? Int.min : Int.max }
        return Int(_seconds) * 1_000_000_000 + Int(_attoseconds / 1_000_000_000)
    }

    /// From magnitudes, with the sign of the product of `self` and `factor`.
    func _signed(by factor: Int, _ seconds: UInt64, _ attoseconds: UInt64) -> Duration {
        let sign: Int64 = (self < Duration.zero) == (factor < 0) ? 1 : -1
        return Duration(secondsComponent: sign * Int64(seconds), attosecondsComponent: sign * Int64(attoseconds))
    }

    static func < (lhs: Duration, rhs: Duration) -> Bool {
        return lhs._seconds != rhs._seconds ? lhs._seconds < rhs._seconds : lhs._attoseconds < rhs._attoseconds
    }

    static func + (lhs: Duration, rhs: Duration) -> Duration {
        return Duration(secondsComponent: lhs._seconds + rhs._seconds, attosecondsComponent: lhs._attoseconds + rhs._attoseconds)
    }

    static func - (lhs: Duration, rhs: Duration) -> Duration {
        return Duration(secondsComponent: lhs._seconds - rhs._seconds, attosecondsComponent: lhs._attoseconds - rhs._attoseconds)
    }

    static func * (lhs: Duration, rhs: Int) -> Duration {
        let factor: UInt64 = UInt64(rhs.magnitude)
        let (carry, rest) = UInt64(_second).dividingFullWidth(lhs._attoseconds.magnitude.multipliedFullWidth(by: factor))
        return lhs._signed(by: rhs, lhs._seconds.magnitude * factor + carry, rest)
    }

    static func / (lhs: Duration, rhs: Int) -> Duration {
        let divisor: UInt64 = UInt64(rhs.magnitude)
        let (seconds, left) = lhs._seconds.magnitude.quotientAndRemainder(dividingBy: divisor)
        let (carried, rest) = divisor.dividingFullWidth(left.multipliedFullWidth(by: UInt64(_second)))
        return lhs._signed(by: rhs, seconds, carried + (rest + lhs._attoseconds.magnitude) / divisor)
    }

    @_disfavoredOverload static func * <T: BinaryInteger>(lhs: Duration, rhs: T) -> Duration { return lhs * Int(rhs) }
    @_disfavoredOverload static func / <T: BinaryInteger>(lhs: Duration, rhs: T) -> Duration { return lhs / Int(rhs) }
    static func * (lhs: Duration, rhs: Double) -> Duration { return Duration.seconds(lhs._inSeconds * rhs) }
    static func / (lhs: Duration, rhs: Double) -> Duration { return Duration.seconds(lhs._inSeconds / rhs) }
    static func / (lhs: Duration, rhs: Duration) -> Double { return lhs._inSeconds / rhs._inSeconds }

    static func *= <T: BinaryInteger>(lhs: inout Duration, rhs: T) { lhs = lhs * Int(rhs) }
    static func /= <T: BinaryInteger>(lhs: inout Duration, rhs: T) { lhs = lhs / Int(rhs) }
    static func /= (lhs: inout Duration, rhs: Double) { lhs = lhs / rhs }
}
