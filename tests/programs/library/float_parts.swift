// The parts of floating-point numbers, their text, and C's functions on them.
import Foundation

func show<T: BinaryFloatingPoint>(_ x: T) {
    print(x, x.sign, x.exponent, x.significand, x.ulp, x.binade, x.significandWidth, x.nextUp, x.nextDown)
    print(" ", x.exponentBitPattern, x.significandBitPattern, x.floatingPointClass, x.isSubnormal, Double(x))
}
for x in [0, -0.0, 1, -21.5, 0.1, .greatestFiniteMagnitude, .leastNonzeroMagnitude, 3e-310, -.infinity] as [Double] { show(x) }
for x in [6, 1e-40, .greatestFiniteMagnitude] as [Float] { show(x) }
print(Double(sign: .minus, exponent: 3, significand: 1.5), Float(sign: .plus, exponentBitPattern: 128, significandBitPattern: 1))
print(Double(signOf: -0.0, magnitudeOf: 2), Float(exactly: 0.1) as Any, Float(exactly: 0.5) as Any, Double(exactly: Int.max) as Any)
print(Double.maximumMagnitude(-3, 2), (-0.0).isTotallyOrdered(belowOrEqualTo: 0), 0.1.addingProduct(0.1, 10), Double.radix)
let texts = ["nan", "NaN(12)", "-inf", "infinity", "1e", "1e400", "1e-400", ".5", "5.", "+1", "1_0", " 1", "1 ", "0x.8", "0x1p", ""]
print(texts.map { Double($0) }, Float("1e50") as Any, Float("7.038531e-26"[...]) as Any, [Double.signalingNaN])
print(Array(stride(from: Float(0), to: 1, by: 0.3)), stride(from: 1, to: 3, by: 1))

print(cbrt(27.0), cbrt(2.0), cbrt(10.0), log1p(1e-9), expm1(1e-9), asinh(0.5), acosh(2.0), atanh(0.25), erf(0.5), tgamma(5.0))
print(modf(-2.75), frexp(48.0), ldexp(1.5, 3), rint(2.5), fdim(5.0, 3), copysign(2.0, -1), fmin(.nan, 1.0), remainder(5.0, 3))
print(sinf(1), powf(2, 0.5), floorf(-0.5), fabsf(-2), M_LN2, M_SQRT2, INT_MAX, UINT32_MAX, DBL_EPSILON)
srand48(7)
print(drand48(), lrand48(), atoi(" -12x"), atof("1.5e2m"), strtol("0x1f", nil, 0), strtoul("ffffffffffffffff", nil, 16))
print(toupper(97), isalpha(65), isspace(10), ispunct(48), strlen("é"), strcmp("a", "a"), strcmp("a", "b") < 0)

print(String(format: "%5@|%2$@|%%|%.2@", "a", "bcd"), String(format: "%-*d|%.*f|%+.1e", 4, 7, 1, 2.25, 1500.0))
print(String(format: "%.2f %d", 3, 2.5), String(format: "%hhd %hu %lu %#o %C %-3c|", 200, -1, -1, 8, 0x4E2D, 65))
print(String(format: "%d %i %05ld %X é %", true, -1, 42, 255))
