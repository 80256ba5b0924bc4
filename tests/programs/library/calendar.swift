// The Gregorian calendar, and dates as English text.
import Foundation

var calendar = Calendar(identifier: .gregorian)
calendar.timeZone = TimeZone(secondsFromGMT: 2 * 3600)!
let date = calendar.date(from: DateComponents(year: 2024, month: 1, day: 31, hour: 0, minute: 5, second: 9))!
print(date, calendar.startOfDay(for: date), calendar.date(from: DateComponents(hour: 9))!.timeIntervalSince1970, calendar.date(from: DateComponents(year: 2023, month: 14, day: 0))!)
let units: [Calendar.Component] = [.year, .month, .day, .hour, .minute, .second, .weekday]
print(units.map { calendar.component($0, from: date) })
for unit in units + [.weekOfYear] { print([1, -13].map { calendar.date(byAdding: unit, value: $0, to: date)! }) }
print(calendar.date(byAdding: DateComponents(year: 1, month: 1, day: 1), to: date)!)
let leapDay = calendar.date(from: DateComponents(year: 2024, month: 2, day: 29))!
print(calendar.date(byAdding: DateComponents(year: 1, month: 1), to: leapDay)!)
let parts = calendar.dateComponents([.year, .day, .hour], from: date)
print(parts.year as Any, parts.month as Any, parts)
print(DateComponents(year: 1, minute: 2), "|", calendar.dateComponents([.month, .weekday], from: date), "|")
for days in [0.5, 29, 29.5, 30, 400.25, -1.5, -62, -400] {
    let end = date + days * 86400
    let all = calendar.dateComponents([.year, .month, .day, .hour], from: date, to: end)
    print(all.year!, all.month!, all.day!, all.hour!, calendar.dateComponents([.day], from: date, to: end).day!, calendar.isDate(date, inSameDayAs: end), calendar.isDateInWeekend(end))
}
for days in [365.0, 366, 394, 1461, -366, -365] {
    print(calendar.dateComponents([.year, .month, .day], from: leapDay, to: leapDay + days * 86400), "|")
}
print(calendar.range(of: .day, in: .month, for: leapDay)!, calendar.range(of: .day, in: .year, for: leapDay)!, Calendar.current.timeZone.secondsFromGMT())

let formatter = DateFormatter()
print(formatter.string(from: date).debugDescription, formatter.dateFormat as Any)
formatter.timeZone = calendar.timeZone
for locale in [Locale.current, Locale(identifier: "en_US"), Locale(identifier: "en_GB"), Locale(identifier: "en_US_POSIX")] {
    formatter.locale = locale
    for pattern in ["yyyy-MM-dd'T'HH:mm:ss.SSSZ", "y yy M MMM MMMM d E EEEE", "h:m:s a, hh 'o''clock' ZZZZZ XXX D"] {
        formatter.dateFormat = pattern
        print(formatter.string(from: date + 0.25), "|", formatter.string(from: date + 240.6 * 86400))
    }
    for style in [DateFormatter.Style.short, .medium, .long, .full] {
        let styled = DateFormatter()
        (styled.locale, styled.dateStyle) = (locale, style)
        print(styled.string(from: date - 86400 * 140), terminator: " | ")
        styled.timeStyle = style == .short ? .short : .medium
        print(styled.string(from: date - 86400 * 140).debugDescription)
    }
}
for (pattern, text) in [
    ("yyyy-MM-dd", "2024-02-29"), ("yyyy-MM-dd", "2023-02-29"), ("yyyy-MM-dd", "2024-2-9"), ("yyyy-MM-dd", "2024/02/09"), ("yyyy-MM-dd", "2024-02-09 x"),
    ("yyyy-MM-dd", "2024-13-01"), ("yyyyMMdd", "20240209"), ("HH:mm", "13:05"), ("HH:mm", "24:05"), ("h:mm a", "12:05 AM"), ("hh:mm:ssa", "07:05:45PM"), ("MMM d, yy", "Mar 4, 21"),
    ("yy", "49"), ("yy", "50"), ("y", "24"),
    ("EEEE, MMMM d, yyyy", "Monday, March 4, 2024"), ("yyyy-MM-dd'T'HH:mm:ssZ", "2024-02-09T10:00:00Z"), ("yyyy-MM-dd HH:mm:ss.SSS Z", "2024-02-09 10:00:00.500 -0530"),
    ("yyyy-MM-dd", ""), ("yyyy-MM-dd", "soon"), ("yyyy-MM-dd", "2024-02-32"), ("yyyy-MM-dd", "24-02-03"), ("MM/dd/yyyy", "02-03-2024"),
] {
    formatter.dateFormat = pattern
    print(text, formatter.date(from: text) as Any)
}
