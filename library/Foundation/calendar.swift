// `Calendar`: the Gregorian one, which is the Julian before 15 October 1582.

struct DateComponents: Hashable, CustomStringConvertible {
    var year: Int?
    var month: Int?
    var day: Int?
    var hour: Int?
    var minute: Int?
    var second: Int?
    var weekday: Int?
    var weekOfYear: Int?
    var isLeapMonth: Bool?

    func value(for unit: Calendar.Component) -> Int? { return self[keyPath: unit._property] }
    mutating func setValue(_ value: Int?, for unit: Calendar.Component) { self[keyPath: unit._property] = value }

    var description: String {
        let fields: [String] = Calendar.Component._all.compactMap { unit in value(for: unit).map { "\(unit): \($0) " } }
        return fields.joined() + (isLeapMonth.map { "isLeapMonth: \($0) " } ?? "")
    }
}

struct Calendar: Hashable {
    enum Identifier { case gregorian }
    enum Component { case year, month, day, hour, minute, second, weekday, weekOfYear }

    let identifier: Identifier
    var timeZone: TimeZone = TimeZone.gmt

    init(identifier: Identifier) { self.identifier = identifier }

    static var current: Calendar { return Calendar(identifier: .gregorian) }
    static var autoupdatingCurrent: Calendar { return current }

    /// A part that is too large or too small carries over into the next.
    func date(from parts: DateComponents) -> Date? {
        if parts.day == nil && (parts.weekday != nil || parts.weekOfYear != nil) { _refuseWeeks() }
        let day: Int = _firstDay(year: parts.year ?? 1, month: parts.month ?? 1) + (parts.day ?? 1) - 1
        let time: Int = ((parts.hour ?? 0) * 60 + (parts.minute ?? 0)) * 60 + (parts.second ?? 0)
        return Date(timeIntervalSince1970: Double(day * 86400 + time - timeZone._offset))
    }

    func component(_ unit: Component, from date: Date) -> Int {
        let (day, time) = _dayAndTime(date)
        switch unit {
        case .year: return _civilDate(day).year
        case .month: return _civilDate(day).month
        case .day: return _civilDate(day).day
        case .hour: return time / 3600
        case .minute: return time / 60 % 60
        case .second: return time % 60
        case .weekday: return _floorDivide(day + 4, 7).remainder + 1
        case .weekOfYear: _refuseWeeks()
        }
    }

    func dateComponents(_ units: Set<Component>, from date: Date) -> DateComponents {
        var parts: DateComponents = DateComponents(isLeapMonth: units.contains(.month) ? false : nil)
        for unit in units { parts.setValue(component(unit, from: date), for: unit) }
        return parts
    }

    /// As many of each unit as fit, the largest first.
    func dateComponents(_ units: Set<Component>, from start: Date, to end: Date) -> DateComponents {
        var (parts, reached): (DateComponents, Date) = (DateComponents(), start)
        let step: Int = end < start ? -1 : 1
        for unit in Component._bySize where units.contains(unit) {
            let fits = { (count: Int) -> Bool in
                end.timeIntervalSince(self.date(byAdding: unit, value: count, to: reached)!) * Double(step) >= 0
            }
            var count: Int = Int(end.timeIntervalSince(reached) / unit._seconds) + step
            while count != 0 && !fits(count) { count -= step }
            parts.setValue(count, for: unit)
            reached = date(byAdding: unit, value: count, to: reached)!
        }
        return parts
    }

    /// A day that the new month lacks becomes its last.
    func date(byAdding unit: Component, value: Int, to date: Date) -> Date? {
        if unit != .year && unit != .month { return date + Double(value) * unit._seconds }
        let today: Int = _dayAndTime(date).day
        let (year, month, day) = _civilDate(today)
        let target: Int = month + value * (unit == .year ? 12 : 1)
        let new: Int = min(_firstDay(year: year, month: target) + day, _firstDay(year: year, month: target + 1)) - 1
        return date + Double((new - today) * 86400)
    }

    func date(byAdding parts: DateComponents, to date: Date) -> Date? {
        return Component._bySize.reduce(date) { self.date(byAdding: $1, value: parts.value(for: $1) ?? 0, to: $0)! }
    }

    func range(of smaller: Component, in larger: Component, for date: Date) -> Range<Int>? {
        let (year, month, _) = _civilDate(_dayAndTime(date).day)
        switch (smaller, larger) {
        case (.day, .month): return 1..<_firstDay(year: year, month: month + 1) - _firstDay(year: year, month: month) + 1
        case (.day, .year): return 1..<_firstDay(year: year + 1, month: 1) - _firstDay(year: year, month: 1) + 1
        case (.month, .year): return 1..<13
        default: _trap("fatal", "the range of '\(smaller)' in '\(larger)' is not supported")
        }
    }

    func startOfDay(for date: Date) -> Date {
        return Date(timeIntervalSince1970: Double(_dayAndTime(date).day * 86400 - timeZone._offset))
    }

    func isDate(_ date: Date, inSameDayAs other: Date) -> Bool { return _dayAndTime(date).day == _dayAndTime(other).day }
    func isDateInToday(_ date: Date) -> Bool { return isDate(date, inSameDayAs: Date()) }
    func isDateInYesterday(_ date: Date) -> Bool { return isDateInToday(date + 86400) }
    func isDateInTomorrow(_ date: Date) -> Bool { return isDateInToday(date - 86400) }
    func isDateInWeekend(_ date: Date) -> Bool { return [1, 7].contains(component(.weekday, from: date)) }

    /// Local days since 1970, and seconds since midnight.
    func _dayAndTime(_ date: Date) -> (day: Int, time: Int) {
        let (day, time) = _floorDivide(Int(date.timeIntervalSince1970.rounded(.down)) + timeZone._offset, 86400)
        return (day, time)
    }

    private func _refuseWeeks() -> Never { _trap("fatal", "numbering the weeks of a year is not supported") }
}

extension Calendar.Component {
    static var _all: [Self] { return [.year, .month, .day, .hour, .minute, .second, .weekday, .weekOfYear] }
    static var _bySize: [Self] { return [.year, .month, .weekOfYear, .day, .weekday, .hour, .minute, .second] }

    var _property: WritableKeyPath<DateComponents, Int?> {
        let all: [WritableKeyPath<DateComponents, Int?>] = [
            \.year, \.month, \.day, \.hour, \.minute, \.second, \.weekday, \.weekOfYear,
        ]
        return all[_caseIndex(self)]
    }

    /// On average, for a year or a month.
    var _seconds: Double {
        let lengths: [Double] = [31_556_952, 2_629_746, 86400, 3600, 60, 1, 86400, 604_800]
        return lengths[_caseIndex(self)]
    }
}

func _floorDivide(_ a: Int, _ b: Int) -> (quotient: Int, remainder: Int) {
    let remainder: Int = (a % b + b) % b
    return ((a - remainder) / b, remainder)
}

/// The days from 1970 to the start of a month, which may be outside 1 to 12.
func _firstDay(year: Int, month: Int) -> Int {
    // A year that starts in March has its leap day last.
    let (years, months) = _floorDivide(year * 12 + month - 3, 12)
    let julian: Int = years * 365 + _floorDivide(years, 4).quotient + (153 * months + 2) / 5 - 719_470
    let isGregorian: Bool = (years, months) > (1582, 7)
    return isGregorian ? julian + 2 - years / 100 + years / 400 : julian
}

private func _civilDate(_ day: Int) -> (year: Int, month: Int, day: Int) {
    var months: Int = 1970 * 12 + Int(Double(day) / 30.437)
    while _firstDay(year: 0, month: months + 1) > day { months -= 1 }
    while _firstDay(year: 0, month: months + 2) <= day { months += 1 }
    let ((year, month), inMonth) = (_floorDivide(months, 12), day - _firstDay(year: 0, month: months + 1) + 1)
    let isAfterGap: Bool = (year, month) == (1582, 9) && inMonth > 4
    return (year, month + 1, isAfterGap ? inMonth + 10 : inMonth)
}
