// Shifts and bit counts.

@_pure @_extern("count_ones") func _countOnes(_ bits: UInt64) -> Int
@_pure @_extern("leading_zeros") func _leadingZeros(_ bits: UInt64) -> Int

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
    var nonzeroBitCount: Int { return _countOnes(_unsignedBits) }
    var leadingZeroBitCount: Int { return _leadingZeros(_unsignedBits) &- 64 &+ Self.bitWidth }

    var trailingZeroBitCount: Int {
        let below: Self = ~self & (self &- 1)
        return below.nonzeroBitCount
    }

    var byteSwapped: Self {
        var rest: UInt64 = _unsignedBits
        var swapped: UInt64 = 0
        for _ in 0..<(Self.bitWidth / 8) {
            swapped = swapped._shiftedLeft(8) | (rest & 0xFF)
            rest = rest._shiftedRight(8)
        }
        return Self(truncatingIfNeeded: swapped)
    }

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
