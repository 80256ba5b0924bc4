// `FixedWidthInteger`, and what it gives a type that has the basic operations.

protocol FixedWidthInteger: BinaryInteger, LosslessStringConvertible
where Magnitude: FixedWidthInteger, Magnitude: UnsignedInteger, Stride: FixedWidthInteger, Stride: SignedInteger {
    static var bitWidth: Int { get }
    static var min: Self { get }
    static var max: Self { get }

    var nonzeroBitCount: Int { get }
    var leadingZeroBitCount: Int { get }
    var byteSwapped: Self { get }

    init(_truncatingBits bits: UInt)

    func addingReportingOverflow(_ other: Self) -> (partialValue: Self, overflow: Bool)
    func subtractingReportingOverflow(_ other: Self) -> (partialValue: Self, overflow: Bool)
    func multipliedReportingOverflow(by other: Self) -> (partialValue: Self, overflow: Bool)
    func dividedReportingOverflow(by other: Self) -> (partialValue: Self, overflow: Bool)
    func remainderReportingOverflow(dividingBy other: Self) -> (partialValue: Self, overflow: Bool)
    func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude)
    func dividingFullWidth(_ dividend: (high: Self, low: Magnitude)) -> (quotient: Self, remainder: Self)

    static func &+ (lhs: Self, rhs: Self) -> Self
    static func &- (lhs: Self, rhs: Self) -> Self
    static func &* (lhs: Self, rhs: Self) -> Self
    static func &<< (lhs: Self, rhs: Self) -> Self
    static func &>> (lhs: Self, rhs: Self) -> Self
    static func &<<= (lhs: inout Self, rhs: Self)
    static func &>>= (lhs: inout Self, rhs: Self)
}

extension FixedWidthInteger where Self: UnsignedInteger {
    static var min: Self { return 0 }
    static var max: Self { return ~Self.zero }
}

extension FixedWidthInteger where Self: SignedInteger {
    static var min: Self { return ~Self.zero &<< Self(truncatingIfNeeded: Self.bitWidth &- 1) }
    static var max: Self { return ~Self.min }
}

// MARK: Arithmetic and bits

extension FixedWidthInteger {
    var bitWidth: Int { return Self.bitWidth }
    var bigEndian: Self { return byteSwapped }
    var littleEndian: Self { return self }
    init(bigEndian value: Self) { self = value.byteSwapped }
    init(littleEndian value: Self) { self = value }

    static func &+ (lhs: Self, rhs: Self) -> Self { return lhs.addingReportingOverflow(rhs).partialValue }
    static func &- (lhs: Self, rhs: Self) -> Self { return lhs.subtractingReportingOverflow(rhs).partialValue }
    static func &* (lhs: Self, rhs: Self) -> Self { return lhs.multipliedReportingOverflow(by: rhs).partialValue }
    static func &+= (lhs: inout Self, rhs: Self) { lhs = lhs &+ rhs }
    static func &-= (lhs: inout Self, rhs: Self) { lhs = lhs &- rhs }
    static func &*= (lhs: inout Self, rhs: Self) { lhs = lhs &* rhs }
    static prefix func ~ (operand: Self) -> Self { return 0 &- operand &- 1 }

    /// Long multiplication in halves, none of whose products can overflow.
    func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude) {
        let (left, right) = (Magnitude(truncatingIfNeeded: self), Magnitude(truncatingIfNeeded: other))
        let half: Int = Self.bitWidth / 2
        let mask: Magnitude = Magnitude.max >> half
        let inner: Magnitude = (left >> half) * (right & mask) + ((left & mask) * (right & mask)) >> half
        let outer: Magnitude = (left & mask) * (right >> half) + inner & mask
        var high: Magnitude = (left >> half) * (right >> half) + inner >> half + outer >> half
        if _isNegative { high &-= right }
        if other._isNegative { high &-= left }
        return (high: Self(truncatingIfNeeded: high), low: left &* right)
    }
}

// MARK: Shifts

// A type implements either the masking shifts or their assignments.
extension FixedWidthInteger {
    static func &<< (lhs: Self, rhs: Self) -> Self {
        var result: Self = lhs
        result &<<= rhs
        return result
    }

    static func &>> (lhs: Self, rhs: Self) -> Self {
        var result: Self = lhs
        result &>>= rhs
        return result
    }

    static func &<< <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        return lhs &<< Self(truncatingIfNeeded: rhs)
    }

    static func &>> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        return lhs &>> Self(truncatingIfNeeded: rhs)
    }

    static func &<<= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs &<< rhs }
    static func &>>= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs &>> rhs }

    static func << <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        if rhs._isBelow(Self.bitWidth) { return lhs &<< Self(truncatingIfNeeded: rhs) }
        return lhs._shifted(left: true, by: Int(clamping: rhs))
    }

    static func >> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        if rhs._isBelow(Self.bitWidth) { return lhs &>> Self(truncatingIfNeeded: rhs) }
        return lhs._shifted(left: false, by: Int(clamping: rhs))
    }

    static func <<= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs << rhs }
    static func >>= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs >> rhs }

    /// A shift by any amount. A negative one goes the other way, and one past the width leaves only the sign.
    @inline(never)
    func _shifted(left: Bool, by amount: Int) -> Self {
        let goesLeft: Bool = left != (amount < 0)
        if amount.magnitude < UInt(truncatingIfNeeded: Self.bitWidth) {
            let narrow: Self = Self(truncatingIfNeeded: amount.magnitude)
            return goesLeft ? self &<< narrow : self &>> narrow
        }
        return goesLeft || self >= 0 ? Self.zero : ~Self.zero
    }
}

extension BinaryInteger {
    /// True only if `0 <= self < limit`. A number of several words always answers false.
    func _isBelow(_ limit: Int) -> Bool { return _wordCount == 1 && _word(at: 0) < UInt(truncatingIfNeeded: limit) }
}

// MARK: Conversions

extension FixedWidthInteger {
    init<T: BinaryInteger>(truncatingIfNeeded source: T) {
        var index: Int = (Self.bitWidth &- 1) / UInt.bitWidth
        self = Self(_truncatingBits: source._extendedWord(at: index))
        while index > 0 {
            index &-= 1
            self = self &<< Self(_truncatingBits: 64) | Self(_truncatingBits: source._extendedWord(at: index))
        }
    }

    init?<T: BinaryInteger>(exactly source: T) {
        let converted: Self = Self(truncatingIfNeeded: source)
        if converted._isLess(than: source) || source._isLess(than: converted) { return nil }
        self = converted
    }

    init<T: BinaryInteger>(_ source: T) { self.init(_checking: source) }

    init<T: BinaryInteger>(_checking source: T) {
        let exact: Self? = Self(exactly: source)
        _trapIf(exact == nil, "overflow", "Not enough bits to represent the passed value")
        self = exact!
    }

    init<T: BinaryInteger>(clamping source: T) {
        self = Self(exactly: source) ?? (source._isNegative ? Self.min : Self.max)
    }

    init?<T: BinaryFloatingPoint>(exactly source: T) {
        let value: Double = source._double
        let limit: Double = Double(sign: .plus, exponent: Self.bitWidth &- (Self.isSigned ? 1 : 0), significand: 1)
        guard value == value._trunc(), value < limit, value >= (Self.isSigned ? -limit : 0) else { return nil }
        let scale: Int = _greater(value.exponent, Double.significandBitCount) &- Double.significandBitCount
        let significand: Int = Int(_unchecked: Double(sign: .plus, exponent: -scale, significand: value))
        self = Self(truncatingIfNeeded: significand) << scale
    }

    init<T: BinaryFloatingPoint>(_ source: T) {
        let exact: Self? = Self(exactly: source._double._trunc())
        _checkFloatConversion(fits: exact != nil)
        self = exact!
    }

    init?(_ description: String) { self.init(description, radix: 10) }

    init?<S: StringProtocol>(_ text: S, radix: Int = 10) {
        _checkRadix(radix)
        let isNegative: Bool = text.utf8.first == 0x2D
        let digits: Substring = text.dropFirst(isNegative || text.utf8.first == 0x2B ? 1 : 0)
        if digits.isEmpty { return nil }
        self = 0
        for character in digits {
            guard let digit = UInt8._parse(character._text._substring, radix).flatMap({ Self(exactly: $0) }) else { return nil }
            let scaled = multipliedReportingOverflow(by: Self(radix))
            let (next, overflow) = isNegative
                ? scaled.partialValue.subtractingReportingOverflow(digit)
                : scaled.partialValue.addingReportingOverflow(digit)
            if scaled.overflow || overflow { return nil }
            self = next
        }
    }
}

func _checkFloatConversion(fits: Bool) {
    _trapIf(
        !fits, "overflow",
        "floating-point value cannot be converted to an integer: it is infinite, NaN or out of range")
}
