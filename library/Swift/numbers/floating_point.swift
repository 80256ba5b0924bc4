// `FloatingPoint` and `BinaryFloatingPoint`, and what they give a type that has the basic operations.

protocol FloatingPoint: SignedNumeric, Strideable, Hashable where Magnitude == Self {
    associatedtype Exponent: SignedInteger

    init(_ value: Int)
    init<T: BinaryInteger>(_ source: T)
    init(sign: FloatingPointSign, exponent: Exponent, significand: Self)
    init(signOf: Self, magnitudeOf: Self)

    static var radix: Int { get }
    static var nan: Self { get }
    static var signalingNaN: Self { get }
    static var infinity: Self { get }
    static var pi: Self { get }
    static var ulpOfOne: Self { get }
    static var greatestFiniteMagnitude: Self { get }
    static var leastNormalMagnitude: Self { get }
    static var leastNonzeroMagnitude: Self { get }

    var sign: FloatingPointSign { get }
    var exponent: Exponent { get }
    var significand: Self { get }
    var ulp: Self { get }
    var nextUp: Self { get }
    var nextDown: Self { get }
    var isZero: Bool { get }
    var isNormal: Bool { get }
    var isSubnormal: Bool { get }
    var isFinite: Bool { get }
    var isInfinite: Bool { get }
    var isNaN: Bool { get }
    var isSignalingNaN: Bool { get }
    var isCanonical: Bool { get }

    static func / (lhs: Self, rhs: Self) -> Self
    static func /= (lhs: inout Self, rhs: Self)
    func squareRoot() -> Self
    func rounded(_ rule: FloatingPointRoundingRule) -> Self
    mutating func round(_ rule: FloatingPointRoundingRule)
    mutating func formSquareRoot()
    mutating func formRemainder(dividingBy other: Self)
    mutating func formTruncatingRemainder(dividingBy other: Self)
    mutating func addProduct(_ lhs: Self, _ rhs: Self)
    func isEqual(to other: Self) -> Bool
    func isLess(than other: Self) -> Bool
    func isLessThanOrEqualTo(_ other: Self) -> Bool
    func isTotallyOrdered(belowOrEqualTo other: Self) -> Bool
}

enum FloatingPointRoundingRule {
    case toNearestOrAwayFromZero, toNearestOrEven, up, down, towardZero, awayFromZero
}

enum FloatingPointSign: Int {
    case plus, minus
}

enum FloatingPointClassification {
    case signalingNaN, quietNaN, negativeInfinity, negativeNormal, negativeSubnormal, negativeZero
    case positiveZero, positiveSubnormal, positiveNormal, positiveInfinity
}

extension FloatingPoint {
    static var ulpOfOne: Self { return Self(1).ulp }
    init(signOf: Self, magnitudeOf: Self) { self = signOf.sign == magnitudeOf.sign ? magnitudeOf : -magnitudeOf }

    var nextDown: Self {
        let negated: Self = -self
        return -negated.nextUp
    }

    var floatingPointClass: FloatingPointClassification {
        if isNaN { return isSignalingNaN ? .signalingNaN : .quietNaN }
        if isInfinite { return sign == .minus ? .negativeInfinity : .positiveInfinity }
        if isNormal { return sign == .minus ? .negativeNormal : .positiveNormal }
        if isSubnormal { return sign == .minus ? .negativeSubnormal : .positiveSubnormal }
        return sign == .minus ? .negativeZero : .positiveZero
    }

    static func == (lhs: Self, rhs: Self) -> Bool { return lhs.isEqual(to: rhs) }
    static func < (lhs: Self, rhs: Self) -> Bool { return lhs.isLess(than: rhs) }
    static func <= (lhs: Self, rhs: Self) -> Bool { return lhs.isLessThanOrEqualTo(rhs) }
    static func > (lhs: Self, rhs: Self) -> Bool { return rhs.isLess(than: lhs) }
    static func >= (lhs: Self, rhs: Self) -> Bool { return rhs.isLessThanOrEqualTo(lhs) }

    mutating func round() { round(.toNearestOrAwayFromZero) }
    func rounded() -> Self { return rounded(.toNearestOrAwayFromZero) }

    func squareRoot() -> Self {
        var result: Self = self
        result.formSquareRoot()
        return result
    }

    func rounded(_ rule: FloatingPointRoundingRule) -> Self {
        var result: Self = self
        result.round(rule)
        return result
    }

    func remainder(dividingBy other: Self) -> Self {
        var result: Self = self
        result.formRemainder(dividingBy: other)
        return result
    }

    func truncatingRemainder(dividingBy other: Self) -> Self {
        var result: Self = self
        result.formTruncatingRemainder(dividingBy: other)
        return result
    }

    func addingProduct(_ lhs: Self, _ rhs: Self) -> Self {
        var result: Self = self
        result.addProduct(lhs, rhs)
        return result
    }

    static func minimum(_ x: Self, _ y: Self) -> Self { return x <= y || y.isNaN ? x : y }
    static func maximum(_ x: Self, _ y: Self) -> Self { return x > y || y.isNaN ? x : y }
    static func minimumMagnitude(_ x: Self, _ y: Self) -> Self { return x.magnitude <= y.magnitude || y.isNaN ? x : y }
    static func maximumMagnitude(_ x: Self, _ y: Self) -> Self { return x.magnitude > y.magnitude || y.isNaN ? x : y }
}

protocol BinaryFloatingPoint: FloatingPoint, ExpressibleByFloatLiteral {
    associatedtype RawSignificand: UnsignedInteger
    associatedtype RawExponent: UnsignedInteger

    init(_ value: Float)
    init(_ value: Double)
    init<T: BinaryFloatingPoint>(_ source: T)
    init(sign: FloatingPointSign, exponentBitPattern: RawExponent, significandBitPattern: RawSignificand)

    static var exponentBitCount: Int { get }
    static var significandBitCount: Int { get }
    var exponentBitPattern: RawExponent { get }
    var significandBitPattern: RawSignificand { get }
    var binade: Self { get }
    var significandWidth: Int { get }

    /// The nearest `Double`, through which all conversions go.
    var _double: Double { get }
}

extension BinaryFloatingPoint {
    static var radix: Int { return 2 }

    init<T: BinaryFloatingPoint>(_ source: T) { self = Self(source._double) }

    init?<T: BinaryFloatingPoint>(exactly source: T) {
        self = Self(source._double)
        if _double != source._double { return nil }
    }

    init<T: BinaryInteger>(_ source: T) { self = Self(source._nearestDouble) }

    init?<T: BinaryInteger>(exactly source: T) {
        self = Self(source)
        guard let back = T(exactly: self), back == source else { return nil }
    }

    var _double: Double {
        if !isFinite { return isNaN ? Double.nan : Double(sign: sign, exponent: 0, significand: Double.infinity) }
        let fraction: Double = Double(
            sign: .plus, exponent: -Self.significandBitCount, significand: significandBitPattern._nearestDouble)
        let scale: Int = Int(isNormal ? exponent : Self.leastNormalMagnitude.exponent)
        return Double(sign: sign, exponent: scale, significand: isNormal ? 1 + fraction : fraction)
    }

    func isTotallyOrdered(belowOrEqualTo other: Self) -> Bool {
        if sign != other.sign { return sign == .minus }
        let (low, high) = sign == .minus ? (other, self) : (self, other)
        if low.exponentBitPattern != high.exponentBitPattern { return low.exponentBitPattern < high.exponentBitPattern }
        return low.significandBitPattern <= high.significandBitPattern
    }
}

extension BinaryInteger {
    var _nearestDouble: Double {
        if _wordCount == 1 { return _isNegative ? Double(Int(truncatingIfNeeded: self)) : Double(_word(at: 0)) }
        // The leading 64 bits decide the rounding, once any set bit below them has been folded into the last.
        let size: Magnitude = magnitude
        var top: Int = size._wordCount &- 1
        while top > 0 && size._word(at: top) == 0 { top &-= 1 }
        let scale: Int = top > 0 ? top &* 64 &- size._word(at: top).leadingZeroBitCount : 0
        let leading: UInt = UInt(truncatingIfNeeded: size >> scale) | (size.trailingZeroBitCount < scale ? 1 : 0)
        return Double(sign: _isNegative ? .minus : .plus, exponent: scale, significand: Double(leading))
    }
}
