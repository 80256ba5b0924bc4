// `NumberFormatter`: numbers as English text.

class NumberFormatter: NSObject {
    enum Style { case none, decimal, currency, percent, spellOut, ordinal }
    enum RoundingMode { case ceiling, floor, down, up, halfEven, halfDown, halfUp }

    var numberStyle: Style = .none
    var roundingMode: RoundingMode = .halfEven
    var locale: Locale! = Locale.current
    var groupingSeparator: String! = ","
    var decimalSeparator: String! = "."
    var currencyGroupingSeparator: String! = ","
    var currencyDecimalSeparator: String! = "."

    // Until one of these is set, it follows the style.
    private var integerDigits: Int?
    private var leastFractionDigits: Int?
    private var mostFractionDigits: Int?
    private var isGrouped: Bool?
    private var groupLength: Int?
    private var symbol: String?

    private var isInWords: Bool { return numberStyle == .spellOut || numberStyle == .ordinal }
    private var groupsByDefault: Bool { return numberStyle != .none && !isInWords }

    var minimumIntegerDigits: Int {
        get { return integerDigits ?? (isInWords ? 0 : 1) }
        set { integerDigits = newValue }
    }

    var minimumFractionDigits: Int {
        get { return leastFractionDigits ?? (numberStyle == .currency ? 2 : 0) }
        set { leastFractionDigits = newValue }
    }

    var maximumFractionDigits: Int {
        get { return mostFractionDigits ?? (numberStyle == .currency ? 2 : numberStyle == .decimal ? 3 : 0) }
        set { mostFractionDigits = newValue }
    }

    var usesGroupingSeparator: Bool {
        get { return isGrouped ?? groupsByDefault }
        set { isGrouped = newValue }
    }

    var groupingSize: Int {
        get { return groupLength ?? (groupsByDefault ? 3 : 0) }
        set { groupLength = newValue }
    }

    var currencySymbol: String! {
        get { return symbol ?? (conventions == .international ? "¤" : conventions == .british ? "£" : "$") }
        set { symbol = newValue }
    }

    private var conventions: _Conventions { return (locale ?? Locale.current)._conventions }

    func string(for value: Any?) -> String? { return (value as? NSNumber).flatMap { string(from: $0) } }

    func string(from number: NSNumber) -> String? {
        // As in Foundation, a percentage is computed in floating point.
        let number: NSNumber = numberStyle == .percent ? NSNumber(value: number.doubleValue * 100) : number
        let (value, isPosix): (Double, Bool) = (number.doubleValue, conventions == .posix)
        let isNegative: Bool = value.sign == .minus && !value.isNaN
        let exact: Decimal = Int(exactly: number).map { Decimal($0) } ?? Decimal(string: "\(value)") ?? Decimal.nan
        if value.isFinite && exact.isNaN { _trap("fatal", "formatting \(value) is not supported") }
        let text: String = value.isFinite ? digits(of: exact) : value.isNaN ? "NaN" : "+∞"
        let sign: String = isNegative ? "-" : ""
        switch numberStyle {
        case .none, .decimal: return sign + text
        case .percent: return sign + text + "%"
        case .currency:
            let symbol: String = currencySymbol
            return sign + symbol + (isPosix || symbol.last?.isLetter == true ? "\u{A0}" : "") + text
        case .spellOut:
            if !value.isFinite { return value.isNaN ? "not a number" : isNegative ? "minus infinity" : "infinity" }
            return (value < 0 ? "minus " : "") + _spelledOut(exact.magnitude)
        case .ordinal: return _ordinal(value)
        }
    }

    private func digits(of value: Decimal) -> String {
        let (places, isMoney) = (max(minimumFractionDigits, maximumFractionDigits), numberStyle == .currency)
        let scaled: [Character] = Array(rounded(value, timesTenTo: places))
        let zeros: Int = max(0, places + minimumIntegerDigits - scaled.count)
        let all: [Character] = Array(repeating: "0", count: zeros) + scaled
        var (whole, fraction) = (Array(all.dropLast(places)), String(all.suffix(places)))
        while fraction.count > minimumFractionDigits && fraction.last == "0" { fraction.removeLast() }
        if usesGroupingSeparator && groupingSize > 0 {
            let separator: String = (isMoney ? currencyGroupingSeparator : groupingSeparator) ?? ","
            for position in stride(from: whole.count - groupingSize, to: 0, by: -groupingSize) {
                whole.insert(contentsOf: separator, at: position)
            }
        }
        if fraction.isEmpty { return whole.isEmpty ? "0" : String(whole) }
        return String(whole) + ((isMoney ? currencyDecimalSeparator : decimalSeparator) ?? ".") + fraction
    }

    /// The digits of the whole number that results, and none for zero.
    private func rounded(_ value: Decimal, timesTenTo power: Int) -> String {
        let exponent: Int = value._exponent + power
        var kept: _Digits = value._significand.timesTen(to: max(exponent, 0))
        var (firstLost, isMoreLost): (UInt8, Bool) = (0, false)
        for _ in 0..<max(-exponent, 0) { (isMoreLost, firstLost) = (isMoreLost || firstLost != 0, kept.shiftOut()) }
        let (isInexact, isPastHalf) = (firstLost != 0 || isMoreLost, firstLost > 5 || firstLost == 5 && isMoreLost)
        let growsAway: Bool
        switch roundingMode {
        case .ceiling: growsAway = isInexact && !value._isNegative
        case .floor: growsAway = isInexact && value._isNegative
        case .down: growsAway = false
        case .up: growsAway = isInexact
        case .halfEven: growsAway = isPastHalf || firstLost == 5 && kept.digit(0) % 2 == 1
        case .halfDown: growsAway = isPastHalf
        case .halfUp: growsAway = firstLost >= 5
        }
        if growsAway { kept = kept + _Digits(text: "1") }
        return kept.isZero ? "" : kept.text
    }
}

private func _ordinal(_ value: Double) -> String {
    guard abs(value) < 0x1p53, let whole = Int(exactly: abs(value)) else {
        _trap("fatal", "the ordinal of \(value) is not supported")
    }
    let decimal: NumberFormatter = NumberFormatter()
    decimal.numberStyle = .decimal
    let suffix: String = whole % 100 / 10 == 1 || whole % 10 > 3 ? "th" : ["th", "st", "nd", "rd"][whole % 10]
    return (value < 0 ? "−" : "") + decimal.string(from: NSNumber(value: whole))! + suffix
}

private func _spelledOut(_ value: Decimal) -> String {
    let parts: [Substring] = value.description.split(separator: ".")
    guard parts[0].count <= 15, let whole = Int(parts[0]) else {
        _trap("fatal", "spelling out \(value) is not supported")
    }
    let fraction: [String] = parts.dropFirst().flatMap { ["point"] + $0.map { _inWords($0.wholeNumberValue!) } }
    return ([_inWords(whole)] + fraction).joined(separator: " ")
}

private func _inWords(_ number: Int) -> String {
    let small: [String] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
        "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    ]
    let tens: [String] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    let scales: [(size: Int, name: String)] = [
        (1_000_000_000_000, "trillion"), (1_000_000_000, "billion"), (1_000_000, "million"), (1000, "thousand"),
        (100, "hundred"),
    ]
    if number < 20 { return small[number] }
    guard let scale = scales.first(where: { $0.size <= number }) else {
        return tens[number / 10 - 2] + (number % 10 == 0 ? "" : "-" + small[number % 10])
    }
    let rest: Int = number % scale.size
    return "\(_inWords(number / scale.size)) \(scale.name)" + (rest == 0 ? "" : " " + _inWords(rest))
}
