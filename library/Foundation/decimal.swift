// `Decimal`: a whole number of up to 128 bits, times a power of ten from -128 to 127.

struct Decimal: Hashable, Comparable, SignedNumeric, ExpressibleByFloatLiteral, CustomStringConvertible {
    enum RoundingMode { case plain, down, up, bankers }

    /// It never ends in a zero, so that each number has one form. Not a number is a negative zero.
    var _significand: _Digits = _Digits()
    var _exponent: Int = 0
    var _isNegative: Bool = false

    init() {}

    /// Drops the digits that do not fit. An exponent that does not fit gives not a number.
    init(_isNegative isNegative: Bool, _ significand: _Digits, _ exponent: Int) {
        if significand.isZero { return }
        (_isNegative, _significand, _exponent) = (isNegative, significand, exponent)
        while _significand > _Digits.limit || (_significand.digit(0) == 0 && _exponent < 127) {
            _ = _significand.shiftOut()
            _exponent += 1
        }
        if _exponent < -128 || _exponent > 127 { self = Decimal.nan }
    }

    init<Source: BinaryInteger>(_ value: Source) {
        self.init(_isNegative: value < 0, _Digits(text: String(value.magnitude)), 0)
    }

    /// As in Foundation, by scaling to 64 bits, so that not every literal is exact.
    init(_ value: Double) {
        if value == 0 || !value.isFinite {
            self = value == 0 ? Decimal() : Decimal.nan
            return
        }
        var (scaled, exponent): (Double, Int) = (value.magnitude, 0)
        while scaled < 0x1p64 { (scaled, exponent) = (scaled * 10, exponent - 1) }
        while scaled >= 0x1p64 { (scaled, exponent) = (scaled / 10, exponent + 1) }
        self.init(_isNegative: value < 0, _Digits(text: String(UInt64(scaled))), exponent)
    }

    init(sign: FloatingPointSign, exponent: Int, significand: Decimal) {
        let isNegative: Bool = (sign == .minus) != significand._isNegative
        self.init(_isNegative: isNegative, significand._significand, significand._exponent + exponent)
    }

    init?<Source: BinaryInteger>(exactly source: Source) { self.init(source) }
    init(integerLiteral value: Int) { self.init(value) }
    init(floatLiteral value: Double) { self.init(value) }

    /// Reads the number that the text starts with.
    init?(string: String) {
        var rest: ArraySlice<UInt8> = Array(string.utf8).drop(while: { $0 == 0x20 || $0 == 0x09 })
        func take(_ byte: UInt8) -> Bool { return rest.first == byte && rest.popFirst() != nil }
        func takeSign() -> Bool { return !take(0x2B) && take(0x2D) }
        func takeDigits() -> String {
            let digits: ArraySlice<UInt8> = rest.prefix(while: { $0 >= 0x30 && $0 <= 0x39 })
            rest = rest.dropFirst(digits.count)
            return String(decoding: digits, as: UTF8.self)
        }
        let length: Int = rest.count
        let (isNegative, whole): (Bool, String) = (takeSign(), takeDigits())
        let fraction: String = take(0x2E) ? takeDigits() : ""
        var exponent: Int = 0
        if take(0x65) || take(0x45) { exponent = (takeSign() ? -1 : 1) * (Int(takeDigits().prefix(9)) ?? 0) }
        self.init(_isNegative: isNegative, _Digits(text: whole + fraction), exponent - fraction.count)
        if rest.count == length || isNaN { return nil }
    }

    static var nan: Decimal {
        var value: Decimal = Decimal()
        value._isNegative = true
        return value
    }

    static var greatestFiniteMagnitude: Decimal { return Decimal(_isNegative: false, _Digits.limit, 127) }
    static var leastFiniteMagnitude: Decimal { return Decimal(_isNegative: true, _Digits.limit, 127) }
    static var leastNormalMagnitude: Decimal { return Decimal(_isNegative: false, _Digits(text: "1"), -127) }
    static var leastNonzeroMagnitude: Decimal { return leastNormalMagnitude }
    static var pi: Decimal { return Decimal(string: "3.14159265358979323846264338327950288419")! }

    var isNaN: Bool { return _isNegative && _significand.isZero }
    var isZero: Bool { return !_isNegative && _significand.isZero }
    var isFinite: Bool { return !isNaN }
    var isInfinite: Bool { return false }
    var isNormal: Bool { return !_significand.isZero }
    var isSignMinus: Bool { return _isNegative }
    var sign: FloatingPointSign { return _isNegative ? .minus : .plus }
    var exponent: Int { return _exponent }
    var significand: Decimal { return isNaN ? self : Decimal(_isNegative: false, _significand, 0) }
    var magnitude: Decimal { return isNaN ? self : Decimal(_isNegative: false, _significand, _exponent) }

    var floatingPointClass: FloatingPointClassification {
        if _significand.isZero { return isNaN ? .quietNaN : .positiveZero }
        return _isNegative ? .negativeNormal : .positiveNormal
    }

    var description: String {
        if isNaN { return "NaN" }
        let (sign, digits): (String, String) = (_isNegative ? "-" : "", _significand.text)
        if _exponent >= 0 { return sign + digits + String(repeating: "0", count: _exponent) }
        let padded: String = String(repeating: "0", count: Swift.max(0, 1 - _exponent - digits.count)) + digits
        return sign + String(padded.dropLast(-_exponent)) + "." + String(padded.suffix(-_exponent))
    }

    /// Both significands, for the lower of the two exponents.
    func _aligned(with other: Decimal) -> (_Digits, _Digits, Int) {
        let low: Int = Swift.min(_exponent, other._exponent)
        return (_significand.timesTen(to: _exponent - low), other._significand.timesTen(to: other._exponent - low), low)
    }

    /// Like `_aligned`, within 128 bits. If the one with the higher exponent has no room to grow as far, it grows by
    /// what
    /// surely fits, and the other loses digits.
    func _alignedToFit(with other: Decimal) -> (_Digits, _Digits, Int) {
        let exact: (_Digits, _Digits, Int) = _aligned(with: other)
        if exact.0 <= _Digits.limit && exact.1 <= _Digits.limit { return exact }
        let high: Decimal = _exponent > other._exponent ? self : other
        let exponent: Int = high._exponent - high._significand.spareDigits
        let unit: _Digits = _Digits(text: "1").timesTen(to: exponent - exact.2)
        return (exact.0 / unit, exact.1 / unit, exponent)
    }

    static func < (a: Decimal, b: Decimal) -> Bool {
        if a.isNaN || b.isNaN { return !b.isNaN }
        if a._isNegative != b._isNegative { return a._isNegative }
        let (x, y, _) = a._aligned(with: b)
        return a._isNegative ? y < x : x < y
    }

    static func + (a: Decimal, b: Decimal) -> Decimal {
        if a.isNaN || b.isNaN { return Decimal.nan }
        if a.isZero || b.isZero { return a.isZero ? b : a }
        let (x, y, exponent) = a._alignedToFit(with: b)
        if a._isNegative == b._isNegative { return Decimal(_isNegative: a._isNegative, x + y, exponent) }
        return Decimal(_isNegative: x < y ? b._isNegative : a._isNegative, x < y ? y - x : x - y, exponent)
    }

    static func - (a: Decimal, b: Decimal) -> Decimal {
        var negated: Decimal = b
        negated.negate()
        return a + negated
    }

    static func * (a: Decimal, b: Decimal) -> Decimal {
        if a.isNaN || b.isNaN { return Decimal.nan }
        let product: _Digits = a._significand * b._significand
        return Decimal(_isNegative: a._isNegative != b._isNegative, product, a._exponent + b._exponent)
    }

    /// The quotient is cut off after 38 more places than the dividend has, once one that is far larger has been
    /// aligned.
    static func / (a: Decimal, b: Decimal) -> Decimal {
        if a.isNaN || !b.isNormal { return Decimal.nan }
        if a._exponent - b._exponent >= 19 {
            let (x, y, _) = a._alignedToFit(with: b)
            if !y.isZero { return Decimal(_isNegative: a._isNegative != b._isNegative, x.timesTen(to: 38) / y, -38) }
        }
        let quotient: _Digits = a._significand.timesTen(to: 38) / b._significand
        return Decimal(_isNegative: a._isNegative != b._isNegative, quotient, a._exponent - b._exponent - 38)
    }

    static func += (a: inout Decimal, b: Decimal) { a = a + b }
    static func -= (a: inout Decimal, b: Decimal) { a = a - b }
    static func *= (a: inout Decimal, b: Decimal) { a = a * b }
    static func /= (a: inout Decimal, b: Decimal) { a = a / b }

    mutating func negate() { _isNegative = _isNegative != isNormal }

    func _rounded(scale: Int, _ mode: RoundingMode) -> Decimal {
        if !isNormal || _exponent >= -scale { return self }
        var (kept, highestDropped): (_Digits, UInt8) = (_significand, 0)
        for _ in _exponent..<(-scale) { highestDropped = kept.shiftOut() }
        let isTie: Bool = highestDropped == 5 && _exponent == -scale - 1
        let grows: Bool
        switch mode {
        case .plain: grows = highestDropped >= 5
        case .down: grows = _isNegative
        case .up: grows = !_isNegative
        case .bankers: grows = isTie ? kept.digit(0) % 2 == 1 : highestDropped >= 5
        }
        return Decimal(_isNegative: _isNegative, grows ? kept + _Digits(text: "1") : kept, -scale)
    }
}

func NSDecimalRound(_ result: inout Decimal, _ number: inout Decimal, _ scale: Int, _ mode: Decimal.RoundingMode) {
    result = number._rounded(scale: scale, mode)
}

func pow(_ base: Decimal, _ exponent: Int) -> Decimal {
    if exponent == 0 || base.isNaN { return base.isNaN ? base : 1 }
    if exponent < 0 { return 1 / pow(base, -exponent) }
    let root: Decimal = pow(base, exponent / 2)
    return exponent % 2 == 0 ? root * root : root * root * base
}
