// `BinaryInteger`: integers of any size, the program's own included.

protocol BinaryInteger: Numeric, Hashable, Strideable, CustomStringConvertible
where Magnitude: BinaryInteger, Magnitude.Magnitude == Magnitude {
    associatedtype Words: RandomAccessCollection where Words.Element == UInt, Words.Index == Int

    static var isSigned: Bool { get }
    var words: Words { get }
    var bitWidth: Int { get }
    var trailingZeroBitCount: Int { get }

    init<T: BinaryInteger>(_ source: T)
    init<T: BinaryInteger>(truncatingIfNeeded source: T)
    init<T: BinaryInteger>(clamping source: T)
    init<T: BinaryFloatingPoint>(_ source: T)
    init?<T: BinaryFloatingPoint>(exactly source: T)

    static func / (lhs: Self, rhs: Self) -> Self
    static func % (lhs: Self, rhs: Self) -> Self
    static func & (lhs: Self, rhs: Self) -> Self
    static func | (lhs: Self, rhs: Self) -> Self
    static func ^ (lhs: Self, rhs: Self) -> Self
    static prefix func ~ (operand: Self) -> Self
    static func << <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self
    static func >> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self
    static func /= (lhs: inout Self, rhs: Self)
    static func %= (lhs: inout Self, rhs: Self)
    static func &= (lhs: inout Self, rhs: Self)
    static func |= (lhs: inout Self, rhs: Self)
    static func ^= (lhs: inout Self, rhs: Self)
    static func <<= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount)
    static func >>= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount)

    func quotientAndRemainder(dividingBy divisor: Self) -> (quotient: Self, remainder: Self)
    func isMultiple(of other: Self) -> Bool
    func signum() -> Self

    /// `words`, without making the collection. For a built-in integer these come down to constants and moves.
    var _wordCount: Int { get }
    func _word(at index: Int) -> UInt
    /// `Result(self)`, which between built-in integers is one instruction.
    func _converted<Result: _BuiltinInteger>() -> Result
    /// The digits of the magnitude, in lower case.
    func _digits(radix: Int) -> String
}

protocol SignedInteger: BinaryInteger, SignedNumeric {}
protocol UnsignedInteger: BinaryInteger {}

extension SignedInteger {
    static var isSigned: Bool { return true }
}

extension UnsignedInteger {
    static var isSigned: Bool { return false }
    var magnitude: Self { return self }
}

// MARK: Arithmetic

extension BinaryInteger {
    init() { self = 0 }

    static func & (lhs: Self, rhs: Self) -> Self {
        var result: Self = lhs
        result &= rhs
        return result
    }

    static func | (lhs: Self, rhs: Self) -> Self {
        var result: Self = lhs
        result |= rhs
        return result
    }

    static func ^ (lhs: Self, rhs: Self) -> Self {
        var result: Self = lhs
        result ^= rhs
        return result
    }

    static func << <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        var result: Self = lhs
        result <<= rhs
        return result
    }

    static func >> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        var result: Self = lhs
        result >>= rhs
        return result
    }

    func quotientAndRemainder(dividingBy divisor: Self) -> (quotient: Self, remainder: Self) {
        return (quotient: self / divisor, remainder: self % divisor)
    }

    func isMultiple(of other: Self) -> Bool {
        if other == 0 { return self == 0 }
        return other._isMinusOne || self % other == 0
    }

    func signum() -> Self {
        if self > 0 { return 1 }
        return self == 0 ? self : ~Self.zero
    }

    var _isMinusOne: Bool { return Self.isSigned && ~self == 0 }

    func advanced(by amount: Int) -> Self {
        if bitWidth < Int.bitWidth { return Self(Int(truncatingIfNeeded: self) + amount) }
        if amount < 0 && !Self.isSigned { return self - Self(amount.magnitude) }
        return self + Self(amount)
    }

    func distance(to other: Self) -> Int {
        if bitWidth < Int.bitWidth && other.bitWidth < Int.bitWidth {
            return Int(truncatingIfNeeded: other) &- Int(truncatingIfNeeded: self)
        }
        if Self.isSigned || !other._isLess(than: self) { return Int(other - self) }
        return -Int(self - other)
    }
}

func numericCast<T: BinaryInteger, U: BinaryInteger>(_ value: T) -> U { return U(value) }

// MARK: Integers of different types

extension BinaryInteger {
    var _wordCount: Int { return words.count }

    func _word(at index: Int) -> UInt {
        let all: Words = words
        return all[all.startIndex + index]
    }

    func _converted<Result: _BuiltinInteger>() -> Result { return Result(_checking: self) }

    /// Read off the top bit, since a type's own `<` may be the one below.
    var _isNegative: Bool {
        return Self.isSigned && _wordCount > 0 && Int(truncatingIfNeeded: _word(at: _wordCount &- 1)) < 0
    }

    /// Past the last word, the sign goes on for ever.
    func _extendedWord(at index: Int) -> UInt {
        if index < _wordCount { return _word(at: index) }
        return _isNegative ? UInt.max : 0
    }

    func _isLess<Other: BinaryInteger>(than other: Other) -> Bool {
        if _isNegative != other._isNegative { return _isNegative }
        var index: Int = _greater(_wordCount, other._wordCount) &- 1
        while index > 0 && _extendedWord(at: index) == other._extendedWord(at: index) { index &-= 1 }
        return index >= 0 && _extendedWord(at: index) < other._extendedWord(at: index)
    }

    // Operands of one type, and literals, do not come here.

    @_disfavoredOverload static func == <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return !lhs._isLess(than: rhs) && !rhs._isLess(than: lhs)
    }

    @_disfavoredOverload static func != <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return lhs._isLess(than: rhs) || rhs._isLess(than: lhs)
    }

    @_disfavoredOverload static func < <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return lhs._isLess(than: rhs)
    }

    @_disfavoredOverload static func <= <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return !rhs._isLess(than: lhs)
    }

    @_disfavoredOverload static func > <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return rhs._isLess(than: lhs)
    }

    @_disfavoredOverload static func >= <Other: BinaryInteger>(lhs: Self, rhs: Other) -> Bool {
        return !lhs._isLess(than: rhs)
    }
}

// MARK: Text

extension BinaryInteger {
    var description: String { return String(self, radix: 10) }

    func _digits(radix: Int) -> String {
        var rest: Magnitude = magnitude
        var digits: [String] = []
        while rest._wordCount > 1 && UInt.max._isLess(than: rest) {
            let (quotient, digit) = rest.quotientAndRemainder(dividingBy: Magnitude(radix))
            digits.append(_describeRadix(UInt64(truncatingIfNeeded: digit), radix))
            rest = quotient
        }
        digits.append(_describeRadix(UInt64(truncatingIfNeeded: rest), radix))
        digits.reverse()
        return digits.joined()
    }
}

func _checkRadix(_ radix: Int) {
    _trapIf(radix < 2 || radix > 36, "precondition", "Radix must be between 2 and 36")
}

extension String {
    init<T: BinaryInteger>(_ value: T, radix: Int, uppercase: Bool = false) {
        _checkRadix(radix)
        var digits: String = value._digits(radix: radix)
        if uppercase { digits = digits.uppercased() }
        self = value._isNegative ? _concatenate("-", digits) : digits
    }

    /// For a type that cannot be read back from its description.
    @_disfavoredOverload init<T: BinaryInteger>(_ value: T) { self = String(value, radix: 10) }
}
