import Foundation

let texts = ["0", "1", "-7", "0.1", "19.99", "-0.005", "2.5", "1200", "3", "123456789.987654321", "1e-3x", " +4.", "7e30"]
let numbers = texts.map { Decimal(string: $0)! }
for a in numbers {
    print(a, a.exponent, a.significand.magnitude, a.sign, -a, a.isZero)
    for b in numbers.prefix(10) { print(" ", a + b, a - b, a * b, a / b, a < b, a == b) }
    for mode in [Decimal.RoundingMode.plain, .down, .up, .bankers] {
        var (source, whole, cents) = (a, Decimal(), Decimal())
        NSDecimalRound(&whole, &source, 0, mode)
        NSDecimalRound(&cents, &source, 2, mode)
        print(" ", whole, cents)
    }
}
let literals: [Decimal] = [0.1, 3.133, 19.99, -2.675, 1e-5, 42, Decimal(UInt64.max), Decimal(Int.min), .pi, .nan]
print(literals, Decimal(string: "abc") as Any, Decimal.greatestFiniteMagnitude)
print(Decimal(sign: .minus, exponent: -2, significand: 125), Set([Decimal(10), Decimal(string: "10.0")!]).count)
