struct BigInt: CustomStringConvertible, ExpressibleByStringLiteral, Equatable {
    private var limbs: [UInt32]
    private static let base: UInt64 = 1_000_000_000
    init(_ v: some BinaryInteger) { limbs = [UInt32(v)] }
    init(stringLiteral s: String) {
        limbs = stride(from: s.count, to: 0, by: -9).map { UInt32(s.prefix($0).suffix(9))! }
    }
    static func * (a: BigInt, k: Int) -> BigInt {
        var r = a, carry: UInt64 = 0
        for i in r.limbs.indices { let t = UInt64(r.limbs[i]) * UInt64(k) + carry; (carry, r.limbs[i]) = (t / base, UInt32(t % base)) }
        if carry > 0 { r.limbs.append(numericCast(carry)) }
        return r
    }
    var description: String {
        limbs.reversed().enumerated().map { i, l in let s = String(l); return i == 0 ? s : String(repeating: "0", count: 9 - s.count) + s }.joined()
    }
}
let f = (1...25).reduce(BigInt(1), *)
print(f, f == "15511210043330985984000000", "\(f)".reversed().prefix { $0 == "0" }.count)
print(UInt64.max, Int8.min, UInt64.max.multipliedReportingOverflow(by: 2), Int("ff", radix: 16)!, UInt8("256") as Any, (-7).magnitude, (1 << 62) >> 60)
