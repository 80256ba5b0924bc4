// `DateFormatter`: dates to and from English text, by a Unicode date pattern.

class DateFormatter: NSObject {
    enum Style { case none, short, medium, long, full }

    var locale: Locale! = Locale.current
    var timeZone: TimeZone! = TimeZone.gmt
    var calendar: Calendar! = Calendar.current
    var dateStyle: Style = .none { didSet { written = nil } }
    var timeStyle: Style = .none { didSet { written = nil } }
    private var written: String?

    var dateFormat: String! {
        get { return written ?? styledPattern }
        set { written = newValue }
    }

    var monthSymbols: [String]! { return names("M", 4) }
    var shortMonthSymbols: [String]! { return names("M", 3) }
    var weekdaySymbols: [String]! { return names("E", 4) }
    var shortWeekdaySymbols: [String]! { return names("E", 3) }

    private var conventions: _Conventions { return (locale ?? Locale.current)._conventions }

    private var localCalendar: Calendar {
        var local: Calendar = Calendar.current
        local.timeZone = timeZone ?? TimeZone.gmt
        return local
    }

    private var styledPattern: String {
        if timeStyle == .long || timeStyle == .full { _trap("fatal", "the names of time zones are not supported") }
        let isBritish: Bool = conventions == .british
        let dates: [String] = isBritish || conventions == .international
            ? ["", "dd/MM/y", "d MMM y", "d MMMM y", isBritish ? "EEEE d MMMM y" : "EEEE, d MMMM y"]
            : ["", "M/d/yy", "MMM d, y", "MMMM d, y", "EEEE, MMMM d, y"]
        let times: [String] = isBritish ? ["", "HH:mm", "HH:mm:ss"] : ["", "h:mm\u{202F}a", "h:mm:ss\u{202F}a"]
        let parts: [String] = [dates[_caseIndex(dateStyle)], times[_caseIndex(timeStyle)]]
        return parts.filter { !$0.isEmpty }.joined(separator: dateStyle == .short ? ", " : " 'at' ")
    }

    /// The words that a field chooses among, if it is not a number.
    private func names(_ letter: Character, _ width: Int) -> [String]? {
        let all: [String]
        switch letter {
        case "a": return ["AM", "PM"]
        case "E": all = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
        case "M" where width > 2:
            all = [
                "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
                "November", "December",
            ]
        default: return nil
        }
        return width == 4 ? all : all.map { String($0.prefix(width == 5 ? 1 : width == 6 ? 2 : 3)) }
    }

    private var pieces: [_DatePatternPiece] {
        _ = conventions
        return _DatePatternPiece.all(in: dateFormat)
    }

    func string(from date: Date) -> String {
        let calendar: Calendar = localCalendar
        let part = { (unit: Calendar.Component) -> Int in calendar.component(unit, from: date) }
        return pieces.map { (piece: _DatePatternPiece) -> String in
            guard let letter = piece.letter else { return piece.text }
            let width: Int = piece.text.count
            let value: Int
            switch letter {
            case "y": value = width == 2 ? part(.year) % 100 : part(.year)
            case "M": value = part(.month)
            case "d": value = part(.day)
            case "D": value = calendar._dayAndTime(date).day - _firstDay(year: part(.year), month: 1) + 1
            case "E": value = part(.weekday)
            case "a": value = part(.hour) / 12 + 1
            case "H": value = part(.hour)
            case "h": value = (part(.hour) + 11) % 12 + 1
            case "m": value = part(.minute)
            case "s": value = part(.second)
            case "S":
                let thousandths: Int = _floorDivide(Int((date.timeIntervalSince1970 * 1e3).rounded()), 1000).remainder
                return _padded(thousandths, 3).padding(toLength: width, withPad: "0", startingAt: 0)
            default: return _offsetText(calendar.timeZone._offset, hasColon: width == (letter == "Z" ? 5 : 3), letter)
            }
            return names(letter, width)?[value - 1] ?? _padded(value, width)
        }.joined()
    }

    /// What the pattern leaves out is taken from the first moment of 2000.
    func date(from text: String) -> Date? {
        var (rest, calendar, fraction): (Substring, Calendar, Double) = (text[...], localCalendar, 0)
        var (read, lacksCentury): ([Character: Int], Bool) = ([:], false)
        let all: [_DatePatternPiece] = pieces
        for (position, piece) in all.enumerated() {
            let (width, next) = (piece.text.count, position + 1 < all.count ? all[position + 1] : nil)
            guard let letter = piece.letter else {
                // As in Foundation, one separator is as good as another.
                let separators: String = "HhmsS".contains(next?.letter ?? "y") ? "-.: " : "-,./ "
                rest = rest.hasPrefix(piece.text) ? rest.dropFirst(width) : rest.drop(while: separators.contains)
                continue
            }
            rest = rest.drop { $0.isWhitespace }
            if letter == "Z" || letter == "X" {
                guard let zone = _takeOffset(&rest) else { return nil }
                calendar.timeZone = zone
            } else if let full = names(letter, letter == "M" && width < 3 ? width : 4) {
                let choices: [String] = full + names(letter, 3)!
                guard let found = choices.firstIndex(where: { rest.lowercased().hasPrefix($0.lowercased()) }) else {
                    return nil
                }
                (read[letter], rest) = (found % full.count + 1, rest.dropFirst(choices[found].count))
            } else {
                let digits: Substring = rest.prefix(next?.isNumber == true ? width : 9).prefix { $0.isASCII && $0.isNumber }
                guard let value = Int(digits) else { return nil }
                (read[letter], rest) = (value, rest.dropFirst(digits.count))
                if letter == "S" { fraction = Double("0." + digits.prefix(3))! }
                if letter == "y" { lacksCentury = width <= 2 && digits.count == 2 }
            }
        }
        if read["D"] != nil { _trap("fatal", "reading the day of the year is not supported") }
        let halfDay: Int = read["h"] ?? 0
        var parts: DateComponents = DateComponents(
            year: read["y"] ?? 2000, month: read["M"] ?? 1, day: read["d"] ?? 1,
            hour: read["H"] ?? halfDay % 12 + (read["a"] == 2 ? 12 : 0), minute: read["m"] ?? 0, second: read["s"] ?? 0)
        if lacksCentury {
            let startOf1950: Date = Date(timeIntervalSince1970: -631_152_000)
            parts.year! += 1900
            if calendar.date(from: parts)! < startOf1950 { parts.year! += 100 }
        }
        let date: Date = calendar.date(from: parts)!
        let exists: Bool = Calendar.Component._all.prefix(6).allSatisfy {
            calendar.component($0, from: date) == parts.value(for: $0)
        }
        return exists && halfDay <= 12 && rest.allSatisfy { $0.isWhitespace } ? date + fraction : nil
    }
}

/// A run of one letter, which stands for a field, or text that stands for itself.
struct _DatePatternPiece {
    let letter: Character?
    var text: String

    static func all(in pattern: String) -> [_DatePatternPiece] {
        var (pieces, isQuoted, rest): ([_DatePatternPiece], Bool, Substring) = ([], false, pattern[...])
        while let character = rest.popFirst() {
            if character == "'" && rest.first != "'" {
                isQuoted.toggle()
                continue
            }
            if character == "'" { rest.removeFirst() }
            let letter: Character? = !isQuoted && character.isASCII && character.isLetter ? character : nil
            if pieces.isEmpty || pieces.last!.letter != letter { pieces.append(Self(letter: letter, text: "")) }
            pieces[pieces.count - 1].text.append(character)
        }
        for piece in pieces where !piece.isKnown { _trap("fatal", "'\(piece.text)' in a date format is not supported") }
        return pieces
    }

    var isNumber: Bool { return letter.map { "ydDHhmsS".contains($0) || $0 == "M" && text.count < 3 } ?? false }

    private var isKnown: Bool {
        guard let letter else { return true }
        return "yMdDEaHhmsS".contains(letter) || ["Z", "ZZ", "ZZZ", "ZZZZZ", "XX", "XXX"].contains(text)
    }
}

private func _padded(_ value: Int, _ width: Int) -> String {
    return String(repeating: "0", count: max(0, width - String(value).count)) + String(value)
}

private func _offsetText(_ seconds: Int, hasColon: Bool, _ letter: Character) -> String {
    if seconds == 0 && (hasColon || letter == "X") { return "Z" }
    let parts: [String] = [_padded(abs(seconds) / 3600, 2), _padded(abs(seconds) / 60 % 60, 2)]
    return (seconds < 0 ? "-" : "+") + parts.joined(separator: hasColon ? ":" : "")
}

private func _takeOffset(_ rest: inout Substring) -> TimeZone? {
    let name: String? = ["Z", "GMT", "UTC"].first { rest.hasPrefix($0) }
    rest = rest.dropFirst(name?.count ?? 0)
    guard let sign = rest.first, sign == "+" || sign == "-" else { return name == nil ? nil : TimeZone.gmt }
    let written: Substring = rest.dropFirst().prefix { $0.isNumber || $0 == ":" }
    rest = rest.dropFirst(written.count + 1)
    let digits: String = written.filter { $0 != ":" }
    guard let number = Int(digits) else { return nil }
    let minutes: Int = digits.count <= 2 ? number * 60 : number / 100 * 60 + number % 100
    return TimeZone(secondsFromGMT: minutes * (sign == "-" ? -60 : 60))
}
