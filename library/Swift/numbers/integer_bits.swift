// Shifts and bit counts.

extension BinaryInteger {
    static func << <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        if UInt(truncatingIfNeeded: rhs) < UInt(truncatingIfNeeded: Self.bitWidth) {
            return lhs._shiftedLeft(Self(truncatingIfNeeded: rhs))
        }
        return lhs._shifted(left: rhs >= 0, by: rhs._magnitudeBits)
    }

    static func >> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        if UInt(truncatingIfNeeded: rhs) < UInt(truncatingIfNeeded: Self.bitWidth) {
            return lhs._shiftedRight(Self(truncatingIfNeeded: rhs))
        }
        return lhs._shifted(left: rhs < 0, by: rhs._magnitudeBits)
    }

    /// A shift by any amount, even one past the width.
    @inline(never)
    func _shifted(left: Bool, by amount: UInt64) -> Self {
        if amount < UInt64(truncatingIfNeeded: Self.bitWidth) {
            let narrow: Self = Self(truncatingIfNeeded: amount)
            return left ? _shiftedLeft(narrow) : _shiftedRight(narrow)
        }
        if left || self >= 0 { return 0 }
        return ~self | self
    }

    static func &<< <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        return lhs._shiftedLeft(Self(truncatingIfNeeded: rhs))
    }

    static func &>> <Amount: BinaryInteger>(lhs: Self, rhs: Amount) -> Self {
        return lhs._shiftedRight(Self(truncatingIfNeeded: rhs))
    }

    static func <<= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs << rhs }
    static func >>= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs >> rhs }
    static func &<<= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs &<< rhs }
    static func &>>= <Amount: BinaryInteger>(lhs: inout Self, rhs: Amount) { lhs = lhs &>> rhs }

    /// The bits, extended with zeros.
    var _unsignedBits: UInt64 { return UInt64(truncatingIfNeeded: Magnitude(truncatingIfNeeded: self)) }

    var bitWidth: Int { return Self.bitWidth }
    var nonzeroBitCount: Int { return Int(truncatingIfNeeded: _ones) }
    var leadingZeroBitCount: Int { return Int(truncatingIfNeeded: _leadingZeros) }
    var trailingZeroBitCount: Int { return Int(truncatingIfNeeded: _trailingZeros) }
    var bigEndian: Self { return byteSwapped }
    var littleEndian: Self { return self }
}

// Integers of different types compare by value. Operands of one type, and literals, never come here.
extension BinaryInteger {
    func _isLess<Other: BinaryInteger>(than other: Other) -> Bool {
        if (self < 0) != (other < 0) { return self < 0 }
        return UInt64(truncatingIfNeeded: self) < UInt64(truncatingIfNeeded: other)
    }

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
