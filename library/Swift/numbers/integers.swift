// The arithmetic protocols and the integer types, beyond their builtin operators.

protocol AdditiveArithmetic: Equatable {
    static var zero: Self { get }
    static func + (lhs: Self, rhs: Self) -> Self
    static func - (lhs: Self, rhs: Self) -> Self
}

extension AdditiveArithmetic {
    static func += (lhs: inout Self, rhs: Self) { lhs = lhs + rhs }
    static func -= (lhs: inout Self, rhs: Self) { lhs = lhs - rhs }
    static prefix func + (operand: Self) -> Self { return operand }
}

protocol Numeric: AdditiveArithmetic, ExpressibleByIntegerLiteral {
    init?<T: BinaryInteger>(exactly source: T)
    static func * (lhs: Self, rhs: Self) -> Self
    static func *= (lhs: inout Self, rhs: Self)
}

extension Numeric {
    static var zero: Self { return 0 }
}

protocol SignedNumeric: Numeric {
    static prefix func - (operand: Self) -> Self
}

extension SignedNumeric {
    static prefix func - (operand: Self) -> Self { return Self.zero - operand }
    mutating func negate() { self = -self }
}

protocol BinaryInteger: Numeric, Hashable, Strideable, LosslessStringConvertible, CVarArg where Stride == Int {
    associatedtype Magnitude: UnsignedInteger
}

protocol FixedWidthInteger: BinaryInteger {}
protocol SignedInteger: BinaryInteger, SignedNumeric {}
protocol UnsignedInteger: BinaryInteger {}

extension Int: FixedWidthInteger, SignedInteger {
    typealias Magnitude = UInt
    typealias Stride = Int
}

extension UInt: FixedWidthInteger, UnsignedInteger {
    typealias Magnitude = UInt
    typealias Stride = Int
}

extension Int64: FixedWidthInteger, SignedInteger {
    typealias Magnitude = UInt64
    typealias Stride = Int
}

extension UInt64: FixedWidthInteger, UnsignedInteger {
    typealias Magnitude = UInt64
    typealias Stride = Int
}

extension Int32: FixedWidthInteger, SignedInteger {
    typealias Magnitude = UInt32
    typealias Stride = Int
}

extension UInt32: FixedWidthInteger, UnsignedInteger {
    typealias Magnitude = UInt32
    typealias Stride = Int
}

extension Int16: FixedWidthInteger, SignedInteger {
    typealias Magnitude = UInt16
    typealias Stride = Int
}

extension UInt16: FixedWidthInteger, UnsignedInteger {
    typealias Magnitude = UInt16
    typealias Stride = Int
}

extension Int8: FixedWidthInteger, SignedInteger {
    typealias Magnitude = UInt8
    typealias Stride = Int
}

extension UInt8: FixedWidthInteger, UnsignedInteger {
    typealias Magnitude = UInt8
    typealias Stride = Int
}

// MARK: Conversions

@_pure @_extern("describe_int") func _describeInt(_ value: Int) -> String
@_pure @_extern("describe_uint") func _describeUInt(_ value: UInt64) -> String
@_pure @_extern("describe_radix") func _describeRadix(_ magnitude: UInt64, _ radix: Int) -> String
/// The magnitude and the sign: 1, -1, or 0 if the text is no number.
@_pure @_extern("parse_integer") func _parseInteger(_ text: String, _ radix: Int) -> (UInt64, Int)

extension BinaryInteger {
    init() { self = 0 }
    init(integerLiteral value: Int) { self = Self(truncatingIfNeeded: value) }
    init<T: BinaryInteger>(bitPattern source: T) { self = Self(truncatingIfNeeded: source) }

    init?<T: BinaryInteger>(exactly source: T) {
        let converted: Self = Self(truncatingIfNeeded: source)
        if T(truncatingIfNeeded: converted) != source { return nil }
        if converted._isNegative != source._isNegative { return nil }
        self = converted
    }

    init<T: BinaryInteger>(clamping source: T) {
        if let exact = Self(exactly: source) {
            self = exact
        } else {
            self = source._isNegative ? Self.min : Self.max
        }
    }

    init<T: FloatingPoint>(_ source: T) {
        let whole: Double = Double(source)._trunc()
        _trapIf(
            !Self._holds(whole), "overflow",
            "floating-point value cannot be converted to an integer: it is infinite, NaN or out of range")
        self = Self(_unchecked: whole)
    }

    init?<T: FloatingPoint>(exactly source: T) {
        let value: Double = Double(source)
        if value != value._trunc() || !Self._holds(value) { return nil }
        self = Self(_unchecked: value)
    }

    static func _holds(_ whole: Double) -> Bool {
        return whole >= Double(Self.min) && whole < Double(Self.max) + 1.0
    }

    init?(_ description: String) {
        guard let value = Self._parse(description, 10) else { return nil }
        self = value
    }

    init?<S: StringProtocol>(_ text: S, radix: Int = 10) {
        _checkRadix(radix)
        guard let value = Self._parse(text._string, radix) else { return nil }
        self = value
    }

    static func _parse(_ text: String, _ radix: Int) -> Self? {
        let (magnitude, sign) = _parseInteger(text, radix)
        if sign == 0 { return nil }
        let limit: UInt64 = sign > 0 ? Self.max._magnitudeBits : Self.min._magnitudeBits
        if magnitude > limit { return nil }
        return Self(truncatingIfNeeded: magnitude &* UInt64(truncatingIfNeeded: sign))
    }

    var description: String {
        if Self.isSigned { return _describeInt(Int(truncatingIfNeeded: self)) }
        return _describeUInt(UInt64(truncatingIfNeeded: self))
    }

    func hash(into hasher: inout Hasher) { hasher._mix(UInt64(truncatingIfNeeded: self)) }
}

func _checkRadix(_ radix: Int) {
    _trapIf(radix < 2 || radix > 36, "precondition", "Radix must be between 2 and 36")
}

extension String {
    init<T: BinaryInteger>(_ value: T, radix: Int, uppercase: Bool = false) {
        _checkRadix(radix)
        var digits: String = _describeRadix(value._magnitudeBits, radix)
        if uppercase { digits = digits.uppercased() }
        self = value._isNegative ? _concatenate("-", digits) : digits
    }
}

// MARK: Arithmetic

extension BinaryInteger {
    var _isNegative: Bool { return self < 0 }

    var _magnitudeBits: UInt64 {
        let bits: UInt64 = UInt64(truncatingIfNeeded: self)
        return _isNegative ? ~bits &+ 1 : bits
    }

    var magnitude: Magnitude { return Magnitude(truncatingIfNeeded: _magnitudeBits) }

    func signum() -> Self {
        if self > 0 { return 1 }
        if self == 0 { return 0 }
        return ~self | self
    }

    func isMultiple(of other: Self) -> Bool {
        if other == 0 { return self == 0 }
        if other._isMinusOne { return true }
        return self % other == 0
    }

    var _isMinusOne: Bool { return Self.isSigned && ~self == 0 }

    func quotientAndRemainder(dividingBy divisor: Self) -> (quotient: Self, remainder: Self) {
        return (quotient: self / divisor, remainder: self % divisor)
    }

    func addingReportingOverflow(_ other: Self) -> (partialValue: Self, overflow: Bool) {
        let sum: Self = self &+ other
        return (partialValue: sum, overflow: (sum < self) != other._isNegative)
    }

    func subtractingReportingOverflow(_ other: Self) -> (partialValue: Self, overflow: Bool) {
        let difference: Self = self &- other
        return (partialValue: difference, overflow: (difference > self) != other._isNegative)
    }

    func multipliedReportingOverflow(by other: Self) -> (partialValue: Self, overflow: Bool) {
        let product: Self = self &* other
        if other == 0 { return (partialValue: product, overflow: false) }
        if other._isMinusOne { return (partialValue: product, overflow: self == Self.min) }
        return (partialValue: product, overflow: product / other != self)
    }

    func dividedReportingOverflow(by other: Self) -> (partialValue: Self, overflow: Bool) {
        if other == 0 || (other._isMinusOne && self == Self.min) { return (partialValue: self, overflow: true) }
        return (partialValue: self / other, overflow: false)
    }

    func remainderReportingOverflow(dividingBy other: Self) -> (partialValue: Self, overflow: Bool) {
        if other == 0 { return (partialValue: self, overflow: true) }
        if other._isMinusOne { return (partialValue: 0, overflow: self == Self.min) }
        return (partialValue: self % other, overflow: false)
    }

    func multipliedFullWidth(by other: Self) -> (high: Self, low: Magnitude) {
        let left: UInt64 = UInt64(truncatingIfNeeded: self)
        let right: UInt64 = UInt64(truncatingIfNeeded: other)
        let low: UInt64 = left &* right
        var high: UInt64 = low._shiftedRight(UInt64(truncatingIfNeeded: Self.bitWidth))
        if Self.bitWidth == 64 {
            high = _multiplyHigh(left, right)
            if _isNegative { high &-= right }
            if other._isNegative { high &-= left }
        }
        return (high: Self(truncatingIfNeeded: high), low: Magnitude(truncatingIfNeeded: low))
    }

    func advanced(by amount: Int) -> Self {
        if amount < 0 && !Self.isSigned { return self - Self(amount._magnitudeBits) }
        return self + Self(amount)
    }

    func distance(to other: Self) -> Int {
        if Self.isSigned || Self.bitWidth < 64 { return Int(truncatingIfNeeded: other) - Int(truncatingIfNeeded: self) }
        if self <= other { return Int(other - self) }
        return -Int(self - other)
    }

    func _successor() -> Self { return self &+ 1 }

    func _step(from start: Self, by stride: Int, count: Int) -> Self? {
        let room: Self = stride < 0 ? self &- Self.min : Self.max &- self
        if room._unsignedBits < stride._magnitudeBits { return nil }
        return self &+ Self(truncatingIfNeeded: stride)
    }
}

@_pure @_extern("multiply_high") func _multiplyHigh(_ left: UInt64, _ right: UInt64) -> UInt64

func numericCast<T: BinaryInteger, U: BinaryInteger>(_ value: T) -> U { return U(value) }
