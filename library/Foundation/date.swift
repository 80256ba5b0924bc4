// `Date`, and dates as ISO 8601 text. Time zones are fixed offsets.

/// A date is in seconds since 1970, an offset in seconds east of Greenwich, and a pattern as `strftime` takes it.
@_pure @_extern("date_format") func _dateFormat(_ date: Double, _ offset: Int32, _ pattern: String) -> String
@_pure @_extern("date_parse") func _dateParse(_ text: String, _ offset: Int32, _ pattern: String) -> (Double, Bool)

typealias TimeInterval = Double
typealias CFAbsoluteTime = Double

func CFAbsoluteTimeGetCurrent() -> CFAbsoluteTime { return Date().timeIntervalSinceReferenceDate }

struct Date: Hashable, Strideable {
    var timeIntervalSinceReferenceDate: TimeInterval

    func distance(to other: Date) -> TimeInterval { return other.timeIntervalSince(self) }
    func advanced(by interval: TimeInterval) -> Date { return addingTimeInterval(interval) }
}

extension Date: CustomStringConvertible, CustomDebugStringConvertible {
    static var timeIntervalBetween1970AndReferenceDate: TimeInterval { return 978_307_200 }
    static var timeIntervalSinceReferenceDate: TimeInterval { return Date().timeIntervalSinceReferenceDate }
    static var now: Date { return Date() }
    static var distantPast: Date { return Date(timeIntervalSinceReferenceDate: -63_114_076_800) }
    static var distantFuture: Date { return Date(timeIntervalSinceReferenceDate: 63_113_904_000) }

    /// The wall clock is read once, so that dates move with the clock that threads wait by.
    static let _startOfRun: Date = Date(timeIntervalSince1970: _wallClock() - Double(_now()) / 1e9)

    init() { self = Date._startOfRun + Double(_now()) / 1e9 }
    init(timeIntervalSinceNow interval: TimeInterval) { self = Date() + interval }
    init(timeInterval: TimeInterval, since date: Date) { self = date + timeInterval }

    init(timeIntervalSince1970 interval: TimeInterval) {
        self.init(timeIntervalSinceReferenceDate: interval - Date.timeIntervalBetween1970AndReferenceDate)
    }

    var timeIntervalSince1970: TimeInterval {
        return timeIntervalSinceReferenceDate + Date.timeIntervalBetween1970AndReferenceDate
    }

    var timeIntervalSinceNow: TimeInterval { return timeIntervalSince(Date()) }
    /// The same moment as a deadline to wait for.
    var _deadline: Int { return (DispatchTime.now() + timeIntervalSinceNow)._nanoseconds }

    func timeIntervalSince(_ other: Date) -> TimeInterval {
        return timeIntervalSinceReferenceDate - other.timeIntervalSinceReferenceDate
    }

    func addingTimeInterval(_ interval: TimeInterval) -> Date {
        return Date(timeIntervalSinceReferenceDate: timeIntervalSinceReferenceDate + interval)
    }

    mutating func addTimeInterval(_ interval: TimeInterval) { self += interval }
    func compare(_ other: Date) -> ComparisonResult { return ComparisonResult(_comparing: self, other) }

    static func == (lhs: Date, rhs: Date) -> Bool { return lhs.timeIntervalSince(rhs) == 0 }
    static func + (date: Date, interval: TimeInterval) -> Date { return date.addingTimeInterval(interval) }
    static func - (date: Date, interval: TimeInterval) -> Date { return date.addingTimeInterval(-interval) }
    static func += (date: inout Date, interval: TimeInterval) { date = date + interval }
    static func -= (date: inout Date, interval: TimeInterval) { date = date - interval }

    var description: String { return _dateFormat(timeIntervalSince1970._trunc(), 0, "%F %T +0000") }
    var debugDescription: String { return description }
    func ISO8601Format() -> String { return ISO8601DateFormatter().string(from: self) }
}

extension RunLoop {
    func run(until limit: Date) { _run(until: limit._deadline) }
}

struct DateInterval: Hashable, Comparable, Codable, CustomStringConvertible {
    var start: Date
    var duration: TimeInterval

    init(start: Date, end: Date) { self.init(start: start, duration: end.timeIntervalSince(start)) }

    init(start: Date, duration: TimeInterval) {
        _trapIf(duration < 0, "precondition", "A date interval cannot end before it starts")
        (self.start, self.duration) = (start, duration)
    }

    var end: Date {
        get { return start + duration }
        set { self = DateInterval(start: start, end: newValue) }
    }

    var description: String { return "\(start) to \(end)" }
    func contains(_ date: Date) -> Bool { return start <= date && date <= end }
    func intersects(_ other: DateInterval) -> Bool { return start <= other.end && other.start <= end }

    func intersection(with other: DateInterval) -> DateInterval? {
        return intersects(other) ? DateInterval(start: max(start, other.start), end: min(end, other.end)) : nil
    }

    static func < (lhs: DateInterval, rhs: DateInterval) -> Bool {
        return (lhs.start, lhs.duration) < (rhs.start, rhs.duration)
    }
}

struct TimeZone: Hashable {
    let _offset: Int

    static var gmt: TimeZone { return TimeZone(secondsFromGMT: 0)! }
    static var current: TimeZone { return gmt }
    static var autoupdatingCurrent: TimeZone { return gmt }

    init?(secondsFromGMT seconds: Int) {
        if abs(seconds) > 18 * 3600 { return nil }
        _offset = seconds
    }

    init?(abbreviation: String) { self.init(identifier: abbreviation) }

    init?(identifier: String) {
        if !["UTC", "GMT", "Etc/UTC"].contains(identifier) {
            _trap("fatal", "the time zone '\(identifier)' is not supported: use 'TimeZone(secondsFromGMT:)'")
        }
        _offset = 0
    }

    func secondsFromGMT(for date: Date = Date()) -> Int { return _offset }
}

class ISO8601DateFormatter: NSObject {
    struct Options: OptionSet {
        let rawValue: UInt

        static var withYear: Options { return Options(rawValue: 1) }
        static var withMonth: Options { return Options(rawValue: 2) }
        static var withDay: Options { return Options(rawValue: 16) }
        static var withTime: Options { return Options(rawValue: 32) }
        static var withTimeZone: Options { return Options(rawValue: 64) }
        static var withSpaceBetweenDateAndTime: Options { return Options(rawValue: 128) }
        static var withDashSeparatorInDate: Options { return Options(rawValue: 256) }
        static var withColonSeparatorInTime: Options { return Options(rawValue: 512) }
        static var withColonSeparatorInTimeZone: Options { return Options(rawValue: 1024) }
        static var withFractionalSeconds: Options { return Options(rawValue: 2048) }
        static var withFullDate: Options { return [.withYear, .withMonth, .withDay, .withDashSeparatorInDate] }

        static var withFullTime: Options {
            return [.withTime, .withColonSeparatorInTime, .withTimeZone, .withColonSeparatorInTimeZone]
        }

        static var withInternetDateTime: Options { return [.withFullDate, .withFullTime] }
    }

    var formatOptions: Options = .withInternetDateTime
    var timeZone: TimeZone! = TimeZone.gmt

    var _offset: Int32 { return Int32(timeZone?._offset ?? 0) }
    func _choice(_ option: Options, _ text: String) -> String { return formatOptions.contains(option) ? text : "" }

    func _pattern(fraction: String, zone: String) -> String {
        let fields: [String] = [_choice(.withYear, "%Y"), _choice(.withMonth, "%m"), _choice(.withDay, "%d")]
        let date: String = fields.filter { !$0.isEmpty }.joined(separator: _choice(.withDashSeparatorInDate, "-"))
        let clock: String = ["%H", "%M", "%S"].joined(separator: _choice(.withColonSeparatorInTime, ":"))
        let gap: String = date.isEmpty ? "" : formatOptions.contains(.withSpaceBetweenDateAndTime) ? " " : "T"
        return date + _choice(.withTime, gap + clock + _choice(.withFractionalSeconds, fraction)) + _choice(
            .withTimeZone, zone)
    }

    func string(from date: Date) -> String {
        let zone: String = _offset == 0 ? "Z" : "%" + _choice(.withColonSeparatorInTimeZone, ":") + "z"
        return _dateFormat(date.timeIntervalSince1970, _offset, _pattern(fraction: "%.3f", zone: zone))
    }

    func date(from text: String) -> Date? {
        if formatOptions.contains(.withFractionalSeconds) && !text.contains(".") { return nil }
        let wanted: Substring = formatOptions.contains(.withTime) ? text._substring : text.prefix { $0 != "T" }
        let (seconds, isDate) = _dateParse(wanted._string, _offset, _pattern(fraction: "%.f", zone: "%#z"))
        return isDate ? Date(timeIntervalSince1970: seconds) : nil
    }
}
