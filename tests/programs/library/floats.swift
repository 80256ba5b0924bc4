// Printing, parsing, rounding and the maths functions.
import Foundation

print(0.1 + 0.2, 1e15, 1e16, 9007199254740992.0, 9007199254740994.0, 0.0001, 0.00001, -0.0, 1.5e300, 5e-324)
print(Double.infinity, -Double.infinity, Double.nan, Double.pi, Float.pi, Float(0.1), Float(16777216), Float(1e10))
for text in ["1.5", "-2e3", ".5", "5.", "", "abc", " 1", "inf", "1,5", "0x10"] { print(Double(text) as Any) }
for value in [2.5, -2.5, 3.5, 0.49, -0.2] {
    print(value.rounded(), value.rounded(.up), value.rounded(.down), value.rounded(.towardZero), value.rounded(.toNearestOrEven))
}
print(sqrt(16), 2.0.squareRoot(), pow(2.0, 10.0), pow(2.0, 0.5), floor(-1.5), ceil(1.2), round(1.5), abs(-0.0), hypot(3.0, 4.0))
print(sin(0.0), cos(Double.pi), log(M_E), log2(8.0), log10(1000.0), exp(0.0), atan2(1.0, 1.0), sqrt(Float(2)))
print(7.5.truncatingRemainder(dividingBy: 2), 7.5.remainder(dividingBy: 2), 1.0.nextUp, 1.0.ulp, (-3.0).sign)
print(Double.nan.isNaN, 1.0.isFinite, (1.0 / 0.0).isInfinite, Double.nan == Double.nan, Double(Int.max), Double(Float(0.1)))
print(Array(stride(from: 0.0, through: 0.5, by: 0.1)))
print(String(format: "%.2f|%8.3f|%-8.1f|%+.0f|%e|%g", 3.14159, 2.0, 1.25, 2.5, 12345.678, 0.5))
print(String(format: "%d|%5d|%-5d|%05d|%x|%02X|%o|%ld|100%%", 42, 42, 42, -42, 255, 10, 8, Int.max))
print(String(format: "%@ is %d", "Ada", 36), String(format: "no conversions"))

func mean<T: FloatingPoint>(_ values: [T]) -> T { values.reduce(0, +) / T(values.count) }
print(mean([1.0, 2.0, 4.0]), mean([Float(1), 2]))
