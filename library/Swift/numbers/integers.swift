// The built-in integer types, beyond their builtin operators.

/// An integer of at most one word, which the compiler knows.
protocol _BuiltinInteger: FixedWidthInteger, CVarArg
where Magnitude: _BuiltinInteger, Stride == Int, Words == CollectionOfOne<UInt> {
    // Generic code prefers a requirement to an extension's member, and would otherwise take the general forms.
    init<T: _BuiltinInteger>(_ source: T)
    init<T: _BuiltinInteger>(truncatingIfNeeded source: T)
}

extension Int: _BuiltinInteger, SignedInteger {
    typealias Magnitude = UInt
}

extension UInt: _BuiltinInteger, UnsignedInteger {
    typealias Magnitude = UInt
}

extension Int64: _BuiltinInteger, SignedInteger {
    typealias Magnitude = UInt64
}

extension UInt64: _BuiltinInteger, UnsignedInteger {
    typealias Magnitude = UInt64
}

extension Int32: _BuiltinInteger, SignedInteger {
    typealias Magnitude = UInt32
}

extension UInt32: _BuiltinInteger, UnsignedInteger {
    typealias Magnitude = UInt32
}

extension Int16: _BuiltinInteger, SignedInteger {
    typealias Magnitude = UInt16
}

extension UInt16: _BuiltinInteger, UnsignedInteger {
    typealias Magnitude = UInt16
}

extension Int8: _BuiltinInteger, SignedInteger {
    typealias Magnitude = UInt8
}

extension UInt8: _BuiltinInteger, UnsignedInteger {
    typealias Magnitude = UInt8
}

// MARK: Conversions

@_pure @_extern("describe_int") func _describeInt(_ value: Int) -> String
@_pure @_extern("describe_uint") func _describeUInt(_ value: UInt64) -> String
@_pure @_extern("describe_radix") func _describeRadix(_ magnitude: UInt64, _ radix: Int) -> String
/// The magnitude and the sign: 1, -1, or 0 if the text is no number.
@_pure @_extern("parse_integer_part") func _parseInteger(_ text: Substring, _ radix: Int) -> (UInt64, Int)

extension _BuiltinInteger {
    init(integerLiteral value: Int) { self = Self(truncatingIfNeeded: value) }
    init(_truncatingBits bits: UInt) { self = Self(truncatingIfNeeded: bits) }
    init<T: _BuiltinInteger>(bitPattern source: T) { self = Self(truncatingIfNeeded: source) }

    init<T: BinaryInteger>(truncatingIfNeeded source: T) {
        self = Self(truncatingIfNeeded: source._extendedWord(at: 0))
    }

    init<T: BinaryInteger>(_ source: T) { self = source._converted() }
    func _converted<Result: _BuiltinInteger>() -> Result { return Result(self) }

    init?<T: BinaryInteger>(exactly source: T) {
        let converted: Self = Self(truncatingIfNeeded: source)
        if converted._isNegative != source._isNegative { return nil }
        if converted._word(at: 0) != source._extendedWord(at: 0) { return nil }
        if source._wordCount > 1 && !source._isOneWord { return nil }
        self = converted
    }

    init<T: BinaryFloatingPoint>(_ source: T) {
        let whole: Double = source._double._trunc()
        _checkFloatConversion(fits: Self._holds(whole))
        self = Self(_unchecked: whole)
    }

    init?<T: BinaryFloatingPoint>(exactly source: T) {
        let value: Double = source._double
        if value != value._trunc() || !Self._holds(value) { return nil }
        self = Self(_unchecked: value)
    }

    static func _holds(_ whole: Double) -> Bool {
        return whole >= Double(Self.min) && whole < Double(Self.max) + 1.0
    }

    init?(_ description: String) {
        guard let value = Self._parse(description._substring, 10) else { return nil }
        self = value
    }

    init?<S: StringProtocol>(_ text: S, radix: Int = 10) {
        _checkRadix(radix)
        guard let value = Self._parse(text._substring, radix) else { return nil }
        self = value
    }

    static func _parse(_ text: Substring, _ radix: Int) -> Self? {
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

    func _digits(radix: Int) -> String { return _describeRadix(_magnitudeBits, radix) }
}

extension BinaryInteger {
    /// Whether all the words but the first only repeat the sign.
    var _isOneWord: Bool {
        let sign: UInt = _extendedWord(at: _wordCount)
        var index: Int = 1
        while index < _wordCount && _word(at: index) == sign { index &+= 1 }
        return index >= _wordCount
    }
}

// MARK: Bits

extension _BuiltinInteger {
    var words: CollectionOfOne<UInt> { return CollectionOfOne<UInt>(_word(at: 0)) }
    var _wordCount: Int { return 1 }
    func _word(at index: Int) -> UInt { return UInt(truncatingIfNeeded: self) }

    var nonzeroBitCount: Int { return Int(truncatingIfNeeded: _ones) }
    var leadingZeroBitCount: Int { return Int(truncatingIfNeeded: _leadingZeros) }
    var trailingZeroBitCount: Int { return Int(truncatingIfNeeded: _trailingZeros) }

    /// The bits, extended with zeros.
    var _unsignedBits: UInt64 { return UInt64(truncatingIfNeeded: Magnitude(truncatingIfNeeded: self)) }

    static func << <Amount: _BuiltinInteger>(lhs: Self, rhs: Amount) -> Self {
        if UInt(truncatingIfNeeded: rhs) < UInt(truncatingIfNeeded: Self.bitWidth) {
            return lhs._shiftedLeft(Self(truncatingIfNeeded: rhs))
        }
        return lhs._shifted(left: true, by: rhs._shiftAmount)
    }

    static func >> <Amount: _BuiltinInteger>(lhs: Self, rhs: Amount) -> Self {
        if UInt(truncatingIfNeeded: rhs) < UInt(truncatingIfNeeded: Self.bitWidth) {
            return lhs._shiftedRight(Self(truncatingIfNeeded: rhs))
        }
        return lhs._shifted(left: false, by: rhs._shiftAmount)
    }

    var _shiftAmount: Int { return self > 100 ? 100 : Int(truncatingIfNeeded: self) }
}

// MARK: Arithmetic

extension _BuiltinInteger {
    var _isNegative: Bool { return self < 0 }

    var _magnitudeBits: UInt64 {
        let bits: UInt64 = UInt64(truncatingIfNeeded: self)
        return _isNegative ? ~bits &+ 1 : bits
    }

    var magnitude: Magnitude { return Magnitude(truncatingIfNeeded: _magnitudeBits) }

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

    func dividingFullWidth(_ dividend: (high: Self, low: Magnitude)) -> (quotient: Self, remainder: Self) {
        _trapIf(self == 0, "divide", "Division by zero")
        let (quotient, remainder, fits) = _divideFullWidth(
            UInt64(truncatingIfNeeded: dividend.high), UInt64(truncatingIfNeeded: dividend.low),
            UInt64(truncatingIfNeeded: self), Self.bitWidth, Self.isSigned)
        _trapIf(!fits, "overflow", "Quotient is not representable")
        return (quotient: Self(truncatingIfNeeded: quotient), remainder: Self(truncatingIfNeeded: remainder))
    }

    func advanced(by amount: Int) -> Self {
        if Self.bitWidth < 64 { return Self(Int(truncatingIfNeeded: self) + amount) }
        if amount < 0 && !Self.isSigned { return self - Self(amount._magnitudeBits) }
        return self + Self(amount)
    }

    func distance(to other: Self) -> Int {
        if Self.isSigned || Self.bitWidth < 64 { return Int(truncatingIfNeeded: other) - Int(truncatingIfNeeded: self) }
        if self <= other { return Int(other - self) }
        return -Int(self - other)
    }

    func _successor() -> Self { return self &+ 1 }

    func _step(from start: Self, by stride: Int, count: Int) -> Self {
        return Self._canHold(stride) ? self &+ Self(truncatingIfNeeded: stride) : advanced(by: stride)
    }

    /// In Swift, a stride that is too long for the type traps at the step that overflows. A shorter one just ends there.
    static func _canHold(_ stride: Int) -> Bool {
        if bitWidth == 64 { return true }
        let most: Int = Int(truncatingIfNeeded: Self.max)
        return stride <= most && stride >= (isSigned ? ~most : -most)
    }

    @inline(__always)
    func _strideCount(to end: Self, by stride: Int, includingEnd: Bool) -> Int? {
        if !Self._canHold(stride) { return nil }
        let (low, high): (Self, Self) = stride < 0 ? (end, self) : (self, end)
        var count: Int = 0
        if includingEnd ? low <= high : low < high {
            let reach: UInt64 = (high &- low)._unsignedBits &- (includingEnd ? 0 : 1)
            let steps: UInt64 = reach / stride._magnitudeBits
            // No loop lives to see the end of a stride that is cut short here.
            count = steps < 0x7fff_ffff_ffff_ffff ? Int(truncatingIfNeeded: steps) &+ 1 : Int.max
        }
        return count
    }
}

@_pure @_extern("multiply_high") func _multiplyHigh(_ left: UInt64, _ right: UInt64) -> UInt64
/// The quotient, the remainder, and whether the quotient fits in `width` bits.
@_pure @_extern("divide_full_width")
func _divideFullWidth(_ high: UInt64, _ low: UInt64, _ divisor: UInt64, _ width: Int, _ isSigned: Bool)
    -> (UInt64, UInt64, Bool)

extension Int {
    init(bitPattern identifier: ObjectIdentifier) { self = identifier._value }
}

extension UInt {
    init(bitPattern identifier: ObjectIdentifier) { self = UInt(truncatingIfNeeded: identifier._value) }
}

typealias CChar = Int8
typealias CSignedChar = Int8
typealias CUnsignedChar = UInt8
typealias CBool = Bool
typealias CShort = Int16
typealias CUnsignedShort = UInt16
typealias CInt = Int32
typealias CUnsignedInt = UInt32
typealias CLong = Int
typealias CUnsignedLong = UInt
typealias CLongLong = Int64
typealias CUnsignedLongLong = UInt64
