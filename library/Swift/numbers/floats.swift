// `Double` and `Float`, beyond their builtin operators.

/// An IEEE 754 number that the compiler knows.
protocol _BuiltinFloat: BinaryFloatingPoint, LosslessStringConvertible, CustomDebugStringConvertible, CVarArg
where Stride == Self, Exponent == Int, RawExponent == UInt, RawSignificand: _BuiltinInteger {
    init(bitPattern: RawSignificand)
    var bitPattern: RawSignificand { get }

    // Generic code prefers a requirement to an extension's member, and would otherwise take the general forms.
    init<T: _BuiltinInteger>(_ source: T)
    init<T: _BuiltinFloat>(_ source: T)
}

typealias Float64 = Double
typealias Float32 = Float
typealias CDouble = Double
typealias CFloat = Float

@_pure @_extern("describe_double") func _describeDouble(_ value: Double) -> String
@_pure @_extern("describe_float") func _describeFloat(_ value: Float) -> String
/// The value, and whether the text is a number.
@_pure @_extern("parse_double") func _parseDouble(_ text: String) -> (Double, Bool)
@_pure @_extern("parse_float") func _parseFloat(_ text: String) -> (Float, Bool)
@_pure @_extern("round_even") func _roundEven(_ value: Double) -> Double
@_pure @_extern("fmod") func _truncatingRemainder(_ x: Double, _ y: Double) -> Double
@_pure @_extern("remainder") func _remainder(_ x: Double, _ y: Double) -> Double
@_pure @_extern("fma") func _multiplyAdd(_ x: Double, _ y: Double, _ z: Double) -> Double
@_pure @_extern("fmaf") func _multiplyAddFloats(_ x: Float, _ y: Float, _ z: Float) -> Float
/// `x` times two to the power of `exponent`.
@_pure @_extern("ldexp") func _scaled(_ x: Double, _ exponent: Int) -> Double

extension Double: _BuiltinFloat {
    typealias RawSignificand = UInt64

    static var pi: Double { return 3.141592653589793 }
    static var ulpOfOne: Double { return 2.220446049250313e-16 }
    static var greatestFiniteMagnitude: Double { return 1.7976931348623157e308 }
    static var leastNormalMagnitude: Double { return 2.2250738585072014e-308 }
    static var exponentBitCount: Int { return 11 }
    static var significandBitCount: Int { return 52 }

    init(bitPattern: UInt64) { self = _bitCast(bitPattern) }
    var bitPattern: UInt64 { return _bitCast(self) }
    var description: String { return _describeDouble(self) }

    mutating func addProduct(_ lhs: Double, _ rhs: Double) { self = _multiplyAdd(lhs, rhs, self) }
}

extension Float: _BuiltinFloat {
    typealias RawSignificand = UInt32

    // Rounded toward zero, as in Swift.
    static var pi: Float { return 3.1415925 }
    static var ulpOfOne: Float { return 1.1920929e-07 }
    static var greatestFiniteMagnitude: Float { return 3.4028234663852886e38 }
    static var leastNormalMagnitude: Float { return 1.1754943508222875e-38 }
    static var exponentBitCount: Int { return 8 }
    static var significandBitCount: Int { return 23 }

    init(bitPattern: UInt32) { self = _bitCast(bitPattern) }
    var bitPattern: UInt32 { return _bitCast(self) }
    var description: String { return _describeFloat(self) }

    mutating func addProduct(_ lhs: Float, _ rhs: Float) { self = _multiplyAddFloats(lhs, rhs, self) }
}

// MARK: Conversions

extension _BuiltinFloat {
    init() { self = 0 }
    init(integerLiteral value: Int) { self = Self(value) }
    init(floatLiteral value: Double) { self = Self(value) }

    init<T: BinaryInteger>(_ source: T) {
        if source._wordCount != 1 {
            self = Self(source._nearestDouble)
        } else {
            self = source._isNegative ? Self(Int(truncatingIfNeeded: source)) : Self(source._word(at: 0))
        }
    }

    var _double: Double { return Double(self) }

    init?(_ description: String) {
        // Reading a `Float` through a `Double` would round twice.
        let isNumber: Bool
        if Self.significandBitCount == Float.significandBitCount {
            let parsed: (Float, Bool) = _parseFloat(description)
            (self, isNumber) = (Self(parsed.0), parsed.1)
        } else {
            let parsed: (Double, Bool) = _parseDouble(description)
            (self, isNumber) = (Self(parsed.0), parsed.1)
        }
        if !isNumber { return nil }
    }

    init?<S: StringProtocol>(_ text: S) { self.init(text._string) }

    /// The sign of a NaN is left out, since it depends on the processor that computed it.
    var debugDescription: String {
        if !isNaN { return description }
        let payload: RawSignificand = significandBitPattern & (Self._quietBit >> 1 &- 1)
        let name: String = isSignalingNaN ? "snan" : "nan"
        return payload == 0 ? name : _concatenate4(name, "(0x", payload._digits(radix: 16), ")")
    }
}

// MARK: Parts

extension _BuiltinFloat {
    static var _significandMask: RawSignificand { return 1 << significandBitCount &- 1 }
    static var _quietBit: RawSignificand { return 1 << (significandBitCount &- 1) }
    /// The exponent field of infinities and NaNs.
    static var _exponentMask: UInt { return 1 << exponentBitCount &- 1 }

    static var infinity: Self { return Self(Double(bitPattern: 0x7FF0_0000_0000_0000)) }
    static var nan: Self { return Self(Double(bitPattern: 0x7FF8_0000_0000_0000)) }
    static var signalingNaN: Self { return Self(nan: 0, signaling: true) }
    static var leastNonzeroMagnitude: Self { return Self(bitPattern: 1) }

    init(nan payload: RawSignificand, signaling: Bool) {
        self = Self(bitPattern: Self.infinity.bitPattern | payload | Self._quietBit >> (signaling ? 1 : 0))
    }

    init(sign: FloatingPointSign, exponentBitPattern: UInt, significandBitPattern: RawSignificand) {
        let exponent: RawSignificand = RawSignificand(exponentBitPattern & Self._exponentMask)
        self = Self(bitPattern: exponent << Self.significandBitCount | significandBitPattern & Self._significandMask)
        if sign == .minus { self = -self }
    }

    init(sign: FloatingPointSign, exponent: Int, significand: Self) {
        self = Self(_scaled(Double(sign == .minus ? -significand : significand), exponent))
    }

    var exponentBitPattern: UInt { return UInt(bitPattern >> Self.significandBitCount) & Self._exponentMask }
    var significandBitPattern: RawSignificand { return bitPattern & Self._significandMask }

    var sign: FloatingPointSign {
        if Int(truncatingIfNeeded: Double(self).bitPattern) < 0 { return FloatingPointSign.minus }
        return FloatingPointSign.plus
    }

    var exponent: Int {
        if !isFinite { return Int.max }
        if isZero { return Int.min }
        let bias: Int = Int(Self._exponentMask / 2)
        if isNormal { return Int(exponentBitPattern) &- bias }
        return Self.exponentBitCount &+ 1 &- significandBitPattern.leadingZeroBitCount &- bias
    }

    var significand: Self {
        if isZero || !isFinite { return isNaN ? self : magnitude }
        return Self(sign: .plus, exponent: -exponent, significand: magnitude)
    }

    var binade: Self {
        if !isFinite { return Self.nan }
        return isZero ? self : Self(sign: sign, exponent: exponent, significand: 1)
    }

    var significandWidth: Int {
        if isZero || !isFinite { return -1 }
        return _greater(Self.significandBitCount &- significand.bitPattern.trailingZeroBitCount, 0)
    }

    var isNaN: Bool { return self != self }
    var isSignalingNaN: Bool { return isNaN && bitPattern & Self._quietBit == 0 }
    var isZero: Bool { return self == 0 }
    var isInfinite: Bool { return magnitude == Self.infinity }
    var isFinite: Bool { return magnitude < Self.infinity }
    var isNormal: Bool { return isFinite && magnitude >= Self.leastNormalMagnitude }
    var isSubnormal: Bool { return !isZero && magnitude < Self.leastNormalMagnitude }
    var isCanonical: Bool { return true }

    var nextUp: Self {
        if isNaN || self == Self.infinity { return self }
        if isZero { return Self.leastNonzeroMagnitude }
        return Self(bitPattern: self > 0 ? bitPattern &+ 1 : bitPattern &- 1)
    }

    var ulp: Self { return isZero || isSubnormal ? Self.leastNonzeroMagnitude : binade.magnitude * Self.ulpOfOne }
}

// MARK: Arithmetic

extension _BuiltinFloat {
    func rounded() -> Self {
        let whole: Self = _trunc()
        let fraction: Self = self - whole
        // Zeros keep their sign and infinities stay. Halves need no branch, which would often be mispredicted.
        if !(fraction.magnitude > 0) { return whole }
        return whole + (fraction + fraction)._trunc()
    }

    func rounded(_ rule: FloatingPointRoundingRule) -> Self {
        switch rule {
        case .toNearestOrAwayFromZero: return rounded()
        case .toNearestOrEven: return Self(_roundEven(Double(self)))
        case .up: return _ceil()
        case .down: return _floor()
        case .towardZero: return _trunc()
        case .awayFromZero: return self < 0 ? _floor() : _ceil()
        }
    }

    mutating func negate() { self = -self }
    mutating func round(_ rule: FloatingPointRoundingRule) { self = rounded(rule) }
    mutating func formSquareRoot() { self = squareRoot() }
    mutating func formRemainder(dividingBy other: Self) { self = Self(_remainder(Double(self), Double(other))) }

    mutating func formTruncatingRemainder(dividingBy other: Self) {
        self = Self(_truncatingRemainder(Double(self), Double(other)))
    }

    func isEqual(to other: Self) -> Bool { return self == other }
    func isLess(than other: Self) -> Bool { return self < other }
    func isLessThanOrEqualTo(_ other: Self) -> Bool { return self <= other }

    func advanced(by amount: Self) -> Self { return self + amount }
    func distance(to other: Self) -> Self { return other - self }

    // Multiplying from the start keeps rounding errors from adding up.
    func _step(from start: Self, by stride: Self, count: Int) -> Self {
        return start.addingProduct(Self(count), stride)
    }

    // Adding zero turns -0.0, which equals 0.0, into it.
    func hash(into hasher: inout Hasher) {
        let canonical: Double = Double(self) + 0.0
        hasher._mix(canonical.bitPattern)
    }
}
