// A program's own integer types get the rest of the integer protocols from the basic operations.
struct Wide: FixedWidthInteger, UnsignedInteger {
    var high: UInt64 = 0
    var low: UInt64 = 0

    init(high: UInt64, low: UInt64) { (self.high, self.low) = (high, low) }
    init(integerLiteral value: UInt64) { low = value }
    init(_truncatingBits bits: UInt) { low = UInt64(bits) }

    static var bitWidth: Int { 128 }
    var words: [UInt] { [UInt(low), UInt(high)] }
    var nonzeroBitCount: Int { high.nonzeroBitCount + low.nonzeroBitCount }
    var leadingZeroBitCount: Int { high == 0 ? 64 + low.leadingZeroBitCount : high.leadingZeroBitCount }
    var trailingZeroBitCount: Int { low == 0 ? 64 + high.trailingZeroBitCount : low.trailingZeroBitCount }
    var byteSwapped: Wide { Wide(high: low.byteSwapped, low: high.byteSwapped) }

    static func == (a: Wide, b: Wide) -> Bool { a.high == b.high && a.low == b.low }
    static func < (a: Wide, b: Wide) -> Bool { (a.high, a.low) < (b.high, b.low) }
    func hash(into hasher: inout Hasher) { hasher.combine(low) }

    func addingReportingOverflow(_ other: Wide) -> (partialValue: Wide, overflow: Bool) {
        let (sum, carry) = low.addingReportingOverflow(other.low)
        let result = Wide(high: high &+ other.high &+ (carry ? 1 : 0), low: sum)
        return (result, result < self)
    }
    func subtractingReportingOverflow(_ other: Wide) -> (partialValue: Wide, overflow: Bool) {
        (Wide(high: high &- other.high &- (low < other.low ? 1 : 0), low: low &- other.low), self < other)
    }
    func multipliedReportingOverflow(by other: Wide) -> (partialValue: Wide, overflow: Bool) {
        let (carry, product) = low.multipliedFullWidth(by: other.low)
        let result = Wide(high: carry &+ high &* other.low &+ low &* other.high, low: product)
        return (result, other != 0 && result / other != self)
    }
    func divided(by other: Wide) -> (Wide, Wide) {
        var (quotient, rest): (Wide, Wide) = (0, 0)
        for bit in (0..<128).reversed() {
            rest = rest << 1 | (self >> bit) & 1
            if rest >= other { (rest, quotient) = (rest - other, quotient | Wide(1) << bit) }
        }
        return (quotient, rest)
    }
    func dividedReportingOverflow(by other: Wide) -> (partialValue: Wide, overflow: Bool) { (divided(by: other).0, false) }
    func remainderReportingOverflow(dividingBy other: Wide) -> (partialValue: Wide, overflow: Bool) { (divided(by: other).1, false) }
    func dividingFullWidth(_ dividend: (high: Wide, low: Wide)) -> (quotient: Wide, remainder: Wide) { fatalError() }

    static func + (a: Wide, b: Wide) -> Wide { a &+ b }
    static func - (a: Wide, b: Wide) -> Wide { a &- b }
    static func * (a: Wide, b: Wide) -> Wide { a &* b }
    static func / (a: Wide, b: Wide) -> Wide { a.divided(by: b).0 }
    static func % (a: Wide, b: Wide) -> Wide { a.divided(by: b).1 }
    static func *= (a: inout Wide, b: Wide) { a = a * b }
    static func /= (a: inout Wide, b: Wide) { a = a / b }
    static func %= (a: inout Wide, b: Wide) { a = a % b }
    static func &= (a: inout Wide, b: Wide) { a = Wide(high: a.high & b.high, low: a.low & b.low) }
    static func |= (a: inout Wide, b: Wide) { a = Wide(high: a.high | b.high, low: a.low | b.low) }
    static func ^= (a: inout Wide, b: Wide) { a = Wide(high: a.high ^ b.high, low: a.low ^ b.low) }
    static func &<<= (a: inout Wide, b: Wide) {
        let n = Int(b.low & 127)
        a = Wide(high: a.high << n | a.low << (n - 64), low: a.low << n)
    }
    static func &>>= (a: inout Wide, b: Wide) {
        let n = Int(b.low & 127)
        a = Wide(high: a.high >> n, low: a.low >> n | a.high >> (n - 64))
    }
}

func factorial<T: BinaryInteger>(_ n: T) -> T { n <= 1 ? 1 : n * factorial(n - 1) }
let big = factorial(30 as Wide)
print(big, String(big, radix: 16, uppercase: true), Wide.max, Wide.min, Wide.isSigned, big.signum())
print(Double(big), Int(exactly: big) as Any, Int(truncatingIfNeeded: big), UInt8(clamping: big), Int(big % 1_000_000_007))
print(big > Int.max, Int8(-1) < big, big == 3 as Int8, Wide(clamping: -5), Wide(truncatingIfNeeded: -1) == .max, Wide(1e30))
print(Wide("123456789012345678901234567890") as Any, Wide("-1") as Any, Wide("ff", radix: 16) as Any, Wide(exactly: 0.5) as Any)
print(big.isMultiple(of: 7), big.quotientAndRemainder(dividingBy: 1 << 100), big >> 200, big << -100, ~big & 0xFF)
print(Array((3 as Wide)..<6), (5 as Wide).distance(to: 2), big.multipliedFullWidth(by: big), 1 << (3 as Wide))

struct Money: SignedNumeric, Comparable {
    var cents: Int
    init(cents: Int) { self.cents = cents }
    init(integerLiteral value: Int) { cents = value * 100 }
    init?<T: BinaryInteger>(exactly source: T) { cents = Int(source) * 100 }
    var magnitude: Money { Money(cents: abs(cents)) }
    static func + (a: Money, b: Money) -> Money { Money(cents: a.cents + b.cents) }
    static func - (a: Money, b: Money) -> Money { Money(cents: a.cents - b.cents) }
    static func * (a: Money, b: Money) -> Money { Money(cents: a.cents * b.cents / 100) }
    static func *= (a: inout Money, b: Money) { a = a * b }
    static func < (a: Money, b: Money) -> Bool { a.cents < b.cents }
}
func norm<T: Numeric>(_ values: [T]) -> T.Magnitude { values.reduce(.zero) { $0 + $1.magnitude } }
print(norm([3, -4] as [Money]), norm([Int8.min, 1]), norm([1.5, -2.0] as [Double]), -Money(cents: 5), abs(-2 as Money))

print(Int8(127).advanced(by: -200), Int8.min.distance(to: .max), UInt16(bigEndian: 1), Array((-1).words), Int8(-8) >> 100)
print(UInt8(7).dividingFullWidth((3, 200)), Int16(-7).dividingFullWidth((-1, 5)), Int.max.dividingFullWidth((1, 2)))
print(1 << UInt.max, -8 >> Int.min, UInt8(1) << 8, 256 << -4, UInt8(1) &<< 9, Int(exactly: UInt.max) as Any)
print(Array((Int8.min...Int8.max).suffix(2)), Array((Int.min...Int.max).reversed().lazy.map { $0 }.first.map { [$0] }!))
