// Limits, conversions, parsing, shifts and overflow reporting of the integer types.
print(Int.max, Int.min, UInt.max, Int8.min, UInt8.max, Int16.max, UInt32.max, Int32.bitWidth)
print(UInt8(truncatingIfNeeded: 300), Int8(truncatingIfNeeded: 200), UInt64(truncatingIfNeeded: -1))
print(UInt8(exactly: 256) as Any, Int8(exactly: -128) as Any, UInt(exactly: -1) as Any, Int(exactly: 2.5) as Any)
print(UInt8(clamping: 999), UInt8(clamping: -4), Int8(clamping: -999), Int(3.99), Int(-3.99), UInt8(255.5))
for text in ["12", "-7", "+3", "", "-", "1.0", " 1", "9223372036854775807", "9223372036854775808", "-9223372036854775808"] {
    print(Int(text) as Any, UInt8(text) as Any)
}
print(Int("ff", radix: 16)!, Int("-101", radix: 2)!, String(255, radix: 2), String(-255, radix: 16, uppercase: true))
let one = 1, minusEight = -8
print(one << 10, one << 64, one << -1, minusEight >> 1, minusEight >> 99, 256 >> -2, one &<< 65)
var bits: UInt8 = 0b1011_0000
print(bits.nonzeroBitCount, bits.leadingZeroBitCount, bits.trailingZeroBitCount, ~bits, bits >> 4, bits << 1)
bits >>= 2
bits |= 1
bits ^= 0xFF
print(bits, 0.trailingZeroBitCount, UInt16(0x1234).byteSwapped, Int8(bitPattern: 200))
print(minusEight.magnitude, Int.min.magnitude, abs(minusEight), minusEight.signum(), 0.signum(), 7.signum())
print(12.isMultiple(of: 4), 12.isMultiple(of: 5), 0.isMultiple(of: 0), Int.min.isMultiple(of: -1))
print(17.quotientAndRemainder(dividingBy: 5), -17 / 5, -17 % 5)
print(Int.max.addingReportingOverflow(1), 5.addingReportingOverflow(-9), UInt8(3).subtractingReportingOverflow(4))
print(Int.max.multipliedReportingOverflow(by: 2), 6.multipliedReportingOverflow(by: -7), Int.min.multipliedReportingOverflow(by: -1))
print(UInt64.max.multipliedFullWidth(by: 3), minusEight.multipliedFullWidth(by: 3), Int8(-100).multipliedFullWidth(by: 100))
print(min(3, 1, 2), max(3, 9, 2, 7, 11), min("b", "a"), max(1.5, 2))

func total<T: Numeric>(_ values: [T]) -> T { values.reduce(0, +) }
func isEven<T: BinaryInteger>(_ value: T) -> Bool { value % 2 == 0 }
func distance<T: SignedNumeric & Comparable>(_ a: T, _ b: T) -> T { abs(a - b) }
print(total([1, 2, 3]), total([0.5, 0.25]), isEven(UInt8(4)), isEven(7), distance(2, 9), distance(2.5, 1))
print(Bool("true") as Any, Bool("yes") as Any, String(false), (1, "a") < (1, "b"), (1, 2, 3) == (1, 2, 3))
