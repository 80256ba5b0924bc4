// `Double` and `Float`, beyond their builtin operators.

protocol FloatingPoint: SignedNumeric, Strideable, Hashable, ExpressibleByFloatLiteral, LosslessStringConvertible,
    CVarArg
where Stride == Self {
    static var pi: Self { get }
    static var ulpOfOne: Self { get }
    static var greatestFiniteMagnitude: Self { get }
    static var leastNormalMagnitude: Self { get }
    static var significandBitCount: Int { get }
    /// The value whose bit pattern is `amount` greater.
    func _offsettingBits(by amount: Int) -> Self
}

protocol BinaryFloatingPoint: FloatingPoint {}

typealias Float64 = Double
typealias Float32 = Float
typealias CGFloat = Double
typealias TimeInterval = Double

enum FloatingPointRoundingRule {
    case toNearestOrAwayFromZero, toNearestOrEven, up, down, towardZero, awayFromZero
}

enum FloatingPointSign: Int {
    case plus, minus
}

@_pure @_extern("describe_double") func _describeDouble(_ value: Double) -> String
@_pure @_extern("describe_float") func _describeFloat(_ value: Float) -> String
/// The value, and whether the text is a number.
@_pure @_extern("parse_double") func _parseDouble(_ text: String) -> (Double, Bool)
@_pure @_extern("round_even") func _roundEven(_ value: Double) -> Double

extension Double: BinaryFloatingPoint {
    typealias Stride = Double

    static var pi: Double { return 3.141592653589793 }
    static var ulpOfOne: Double { return 2.220446049250313e-16 }
    static var greatestFiniteMagnitude: Double { return 1.7976931348623157e308 }
    static var leastNormalMagnitude: Double { return 2.2250738585072014e-308 }
    static var significandBitCount: Int { return 52 }

    init(bitPattern: UInt64) { self = _bitCast(bitPattern) }
    var bitPattern: UInt64 { return _bitCast(self) }
    var description: String { return _describeDouble(self) }

    func _offsettingBits(by amount: Int) -> Double {
        return Double(bitPattern: bitPattern &+ UInt64(truncatingIfNeeded: amount))
    }
}

extension Float: BinaryFloatingPoint {
    typealias Stride = Float

    // Rounded toward zero, as in Swift.
    static var pi: Float { return 3.1415925 }
    static var ulpOfOne: Float { return 1.1920929e-07 }
    static var greatestFiniteMagnitude: Float { return 3.4028234663852886e38 }
    static var leastNormalMagnitude: Float { return 1.1754943508222875e-38 }
    static var significandBitCount: Int { return 23 }

    init(bitPattern: UInt32) { self = _bitCast(bitPattern) }
    var bitPattern: UInt32 { return _bitCast(self) }
    var description: String { return _describeFloat(self) }

    func _offsettingBits(by amount: Int) -> Float {
        return Float(bitPattern: bitPattern &+ UInt32(truncatingIfNeeded: amount))
    }
}

extension FloatingPoint {
    init() { self = 0 }
    init(integerLiteral value: Int) { self = Self(value) }
    init(floatLiteral value: Double) { self = Self(value) }

    init?<T: BinaryInteger>(exactly source: T) {
        let converted: Self = Self(source)
        guard let back = T(exactly: converted), back == source else { return nil }
        self = converted
    }

    init?(_ description: String) {
        let (value, isNumber) = _parseDouble(description)
        if !isNumber { return nil }
        self = Self(value)
    }

    init?(_ text: Substring) {
        guard let value = Self(text._string) else { return nil }
        self = value
    }

    static var infinity: Self { return Self(Double(bitPattern: 0x7FF0_0000_0000_0000)) }
    static var nan: Self { return Self(Double(bitPattern: 0x7FF8_0000_0000_0000)) }
    static var leastNonzeroMagnitude: Self { return Self.zero._offsettingBits(by: 1) }

    var isNaN: Bool { return self != self }
    var isZero: Bool { return self == 0 }
    var isInfinite: Bool { return magnitude == Self.infinity }
    var isFinite: Bool { return magnitude < Self.infinity }
    var isNormal: Bool { return isFinite && magnitude >= Self.leastNormalMagnitude }

    var sign: FloatingPointSign {
        if Int(truncatingIfNeeded: Double(self).bitPattern) < 0 { return FloatingPointSign.minus }
        return FloatingPointSign.plus
    }

    var nextUp: Self {
        if isNaN || self == Self.infinity { return self }
        if isZero { return Self.leastNonzeroMagnitude }
        return _offsettingBits(by: self > 0 ? 1 : -1)
    }

    var nextDown: Self {
        let negated: Self = -self
        return -negated.nextUp
    }

    var ulp: Self { return magnitude.nextUp - magnitude }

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

    mutating func round() { self = rounded() }
    mutating func round(_ rule: FloatingPointRoundingRule) { self = rounded(rule) }
    mutating func formSquareRoot() { self = squareRoot() }

    func truncatingRemainder(dividingBy other: Self) -> Self {
        return Self(_truncatingRemainder(Double(self), Double(other)))
    }
    mutating func formTruncatingRemainder(dividingBy other: Self) { self = truncatingRemainder(dividingBy: other) }
    func remainder(dividingBy other: Self) -> Self { return Self(_remainder(Double(self), Double(other))) }
    func isEqual(to other: Self) -> Bool { return self == other }
    func isLess(than other: Self) -> Bool { return self < other }

    static func minimum(_ x: Self, _ y: Self) -> Self { return x <= y || y.isNaN ? x : y }
    static func maximum(_ x: Self, _ y: Self) -> Self { return x > y || y.isNaN ? x : y }

    func advanced(by amount: Self) -> Self { return self + amount }
    func distance(to other: Self) -> Self { return other - self }

    // Multiplying from the start keeps rounding errors from adding up.
    func _step(from start: Self, by stride: Self, count: Int) -> Self? {
        return Self(_multiplyAdd(Double(count), Double(stride), Double(start)))
    }

    // Adding zero turns -0.0, which equals 0.0, into it.
    func hash(into hasher: inout Hasher) {
        let canonical: Double = Double(self) + 0.0
        hasher._mix(canonical.bitPattern)
    }
}
