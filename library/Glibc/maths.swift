// C's maths library.
//
// Each function has a form for `Double`, which is what a bare literal gets, a generic one, and C's own for `Float`.

var M_PI: Double { return Double.pi }
var M_PI_2: Double { return Double.pi / 2 }
var M_PI_4: Double { return Double.pi / 4 }
var M_1_PI: Double { return 0.3183098861837907 }
var M_2_PI: Double { return 0.6366197723675814 }
var M_E: Double { return 2.718281828459045 }
var M_LN2: Double { return 0.6931471805599453 }
var M_LN10: Double { return 2.302585092994046 }
var M_LOG2E: Double { return 1.4426950408889634 }
var M_LOG10E: Double { return 0.4342944819032518 }
var M_SQRT2: Double { return 1.4142135623730951 }
var M_SQRT1_2: Double { return 0.7071067811865476 }

// MARK: Exact functions

func sqrt(_ x: Double) -> Double { return x.squareRoot() }
func sqrt<T: FloatingPoint>(_ x: T) -> T { return x.squareRoot() }
func sqrtf(_ x: Float) -> Float { return x.squareRoot() }
func floor(_ x: Double) -> Double { return x._floor() }
func floor<T: FloatingPoint>(_ x: T) -> T { return x.rounded(.down) }
func floorf(_ x: Float) -> Float { return x._floor() }
func ceil(_ x: Double) -> Double { return x._ceil() }
func ceil<T: FloatingPoint>(_ x: T) -> T { return x.rounded(.up) }
func ceilf(_ x: Float) -> Float { return x._ceil() }
func trunc(_ x: Double) -> Double { return x._trunc() }
func trunc<T: FloatingPoint>(_ x: T) -> T { return x.rounded(.towardZero) }
func truncf(_ x: Float) -> Float { return x._trunc() }
func round(_ x: Double) -> Double { return x.rounded() }
func round<T: FloatingPoint>(_ x: T) -> T { return x.rounded() }
func roundf(_ x: Float) -> Float { return x.rounded() }
func rint(_ x: Double) -> Double { return x.rounded(.toNearestOrEven) }
func rint<T: FloatingPoint>(_ x: T) -> T { return x.rounded(.toNearestOrEven) }
func rintf(_ x: Float) -> Float { return x.rounded(.toNearestOrEven) }
func nearbyint(_ x: Double) -> Double { return rint(x) }
func nearbyint<T: FloatingPoint>(_ x: T) -> T { return rint(x) }
func nearbyintf(_ x: Float) -> Float { return rint(x) }
func fabs(_ x: Double) -> Double { return x.magnitude }
func fabs<T: FloatingPoint>(_ x: T) -> T { return x.magnitude }
func fabsf(_ x: Float) -> Float { return x.magnitude }
func fmod(_ x: Double, _ y: Double) -> Double { return x.truncatingRemainder(dividingBy: y) }
func fmod<T: FloatingPoint>(_ x: T, _ y: T) -> T { return x.truncatingRemainder(dividingBy: y) }
func fmodf(_ x: Float, _ y: Float) -> Float { return fmod(x, y) }
func remainder(_ x: Double, _ y: Double) -> Double { return x.remainder(dividingBy: y) }
func remainder<T: FloatingPoint>(_ x: T, _ y: T) -> T { return x.remainder(dividingBy: y) }
func remainderf(_ x: Float, _ y: Float) -> Float { return remainder(x, y) }
func fmin(_ x: Double, _ y: Double) -> Double { return Double.minimum(x, y) }
func fmin<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T.minimum(x, y) }
func fminf(_ x: Float, _ y: Float) -> Float { return fmin(x, y) }
func fmax(_ x: Double, _ y: Double) -> Double { return Double.maximum(x, y) }
func fmax<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T.maximum(x, y) }
func fmaxf(_ x: Float, _ y: Float) -> Float { return fmax(x, y) }
func fdim(_ x: Double, _ y: Double) -> Double { return x <= y ? 0 : x - y }
func fdim<T: FloatingPoint>(_ x: T, _ y: T) -> T { return x <= y ? 0 : x - y }
func fdimf(_ x: Float, _ y: Float) -> Float { return fdim(x, y) }
func copysign(_ x: Double, _ y: Double) -> Double { return Double(signOf: y, magnitudeOf: x) }
func copysign<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T(signOf: y, magnitudeOf: x) }
func copysignf(_ x: Float, _ y: Float) -> Float { return copysign(x, y) }
func fma(_ x: Double, _ y: Double, _ z: Double) -> Double { return z.addingProduct(x, y) }
func fma<T: FloatingPoint>(_ x: T, _ y: T, _ z: T) -> T { return z.addingProduct(x, y) }
func ldexp(_ x: Double, _ exponent: Int32) -> Double { return _scaled(x, Int(exponent)) }
func scalbn<T: FloatingPoint>(_ x: T, _ exponent: Int) -> T {
    return T(sign: .plus, exponent: T.Exponent(exponent), significand: x)
}
func lround(_ x: Double) -> Int { return Int(x.rounded()) }
func lroundf(_ x: Float) -> Int { return Int(x.rounded()) }
func llround(_ x: Double) -> Int64 { return Int64(x.rounded()) }
func lrint(_ x: Double) -> Int { return Int(rint(x)) }
func labs(_ x: Int) -> Int { return abs(x) }

func modf<T: FloatingPoint>(_ x: T) -> (T, T) {
    let whole: T = trunc(x)
    return (whole, T(signOf: x, magnitudeOf: x.isInfinite ? 0 : x - whole))
}

func frexp<T: BinaryFloatingPoint>(_ x: T) -> (T, Int) {
    if x.isZero || !x.isFinite { return (x, 0) }
    return (T(sign: x.sign, exponent: -1, significand: x.significand), Int(x.exponent) + 1)
}

// MARK: Rounded functions

@_pure @_extern("sin") func sin(_ x: Double) -> Double
func sin<T: _BuiltinFloat>(_ x: T) -> T { return T(sin(Double(x))) }
func sinf(_ x: Float) -> Float { return sin(x) }
@_pure @_extern("cos") func cos(_ x: Double) -> Double
func cos<T: _BuiltinFloat>(_ x: T) -> T { return T(cos(Double(x))) }
func cosf(_ x: Float) -> Float { return cos(x) }
@_pure @_extern("tan") func tan(_ x: Double) -> Double
func tan<T: _BuiltinFloat>(_ x: T) -> T { return T(tan(Double(x))) }
func tanf(_ x: Float) -> Float { return tan(x) }
@_pure @_extern("asin") func asin(_ x: Double) -> Double
func asin<T: _BuiltinFloat>(_ x: T) -> T { return T(asin(Double(x))) }
func asinf(_ x: Float) -> Float { return asin(x) }
@_pure @_extern("acos") func acos(_ x: Double) -> Double
func acos<T: _BuiltinFloat>(_ x: T) -> T { return T(acos(Double(x))) }
func acosf(_ x: Float) -> Float { return acos(x) }
@_pure @_extern("atan") func atan(_ x: Double) -> Double
func atan<T: _BuiltinFloat>(_ x: T) -> T { return T(atan(Double(x))) }
func atanf(_ x: Float) -> Float { return atan(x) }
@_pure @_extern("sinh") func sinh(_ x: Double) -> Double
func sinh<T: _BuiltinFloat>(_ x: T) -> T { return T(sinh(Double(x))) }
func sinhf(_ x: Float) -> Float { return sinh(x) }
@_pure @_extern("cosh") func cosh(_ x: Double) -> Double
func cosh<T: _BuiltinFloat>(_ x: T) -> T { return T(cosh(Double(x))) }
func coshf(_ x: Float) -> Float { return cosh(x) }
@_pure @_extern("tanh") func tanh(_ x: Double) -> Double
func tanh<T: _BuiltinFloat>(_ x: T) -> T { return T(tanh(Double(x))) }
func tanhf(_ x: Float) -> Float { return tanh(x) }
@_pure @_extern("asinh") func asinh(_ x: Double) -> Double
func asinh<T: _BuiltinFloat>(_ x: T) -> T { return T(asinh(Double(x))) }
func asinhf(_ x: Float) -> Float { return asinh(x) }
@_pure @_extern("acosh") func acosh(_ x: Double) -> Double
func acosh<T: _BuiltinFloat>(_ x: T) -> T { return T(acosh(Double(x))) }
func acoshf(_ x: Float) -> Float { return acosh(x) }
@_pure @_extern("atanh") func atanh(_ x: Double) -> Double
func atanh<T: _BuiltinFloat>(_ x: T) -> T { return T(atanh(Double(x))) }
func atanhf(_ x: Float) -> Float { return atanh(x) }
@_pure @_extern("exp") func exp(_ x: Double) -> Double
func exp<T: _BuiltinFloat>(_ x: T) -> T { return T(exp(Double(x))) }
func expf(_ x: Float) -> Float { return exp(x) }
@_pure @_extern("exp2") func exp2(_ x: Double) -> Double
func exp2<T: _BuiltinFloat>(_ x: T) -> T { return T(exp2(Double(x))) }
func exp2f(_ x: Float) -> Float { return exp2(x) }
@_pure @_extern("expm1") func expm1(_ x: Double) -> Double
func expm1<T: _BuiltinFloat>(_ x: T) -> T { return T(expm1(Double(x))) }
func expm1f(_ x: Float) -> Float { return expm1(x) }
@_pure @_extern("log") func log(_ x: Double) -> Double
func log<T: _BuiltinFloat>(_ x: T) -> T { return T(log(Double(x))) }
func logf(_ x: Float) -> Float { return log(x) }
@_pure @_extern("log2") func log2(_ x: Double) -> Double
func log2<T: _BuiltinFloat>(_ x: T) -> T { return T(log2(Double(x))) }
func log2f(_ x: Float) -> Float { return log2(x) }
@_pure @_extern("log10") func log10(_ x: Double) -> Double
func log10<T: _BuiltinFloat>(_ x: T) -> T { return T(log10(Double(x))) }
func log10f(_ x: Float) -> Float { return log10(x) }
@_pure @_extern("log1p") func log1p(_ x: Double) -> Double
func log1p<T: _BuiltinFloat>(_ x: T) -> T { return T(log1p(Double(x))) }
func log1pf(_ x: Float) -> Float { return log1p(x) }
@_pure @_extern("cbrt") func cbrt(_ x: Double) -> Double
func cbrt<T: _BuiltinFloat>(_ x: T) -> T { return T(cbrt(Double(x))) }
func cbrtf(_ x: Float) -> Float { return cbrt(x) }
@_pure @_extern("erf") func erf(_ x: Double) -> Double
func erf<T: _BuiltinFloat>(_ x: T) -> T { return T(erf(Double(x))) }
func erff(_ x: Float) -> Float { return erf(x) }
@_pure @_extern("erfc") func erfc(_ x: Double) -> Double
func erfc<T: _BuiltinFloat>(_ x: T) -> T { return T(erfc(Double(x))) }
func erfcf(_ x: Float) -> Float { return erfc(x) }
@_pure @_extern("tgamma") func tgamma(_ x: Double) -> Double
func tgamma<T: _BuiltinFloat>(_ x: T) -> T { return T(tgamma(Double(x))) }
func tgammaf(_ x: Float) -> Float { return tgamma(x) }
@_pure @_extern("lgamma") func lgamma(_ x: Double) -> Double

@_pure @_extern("pow") func pow(_ x: Double, _ y: Double) -> Double
func pow<T: _BuiltinFloat>(_ x: T, _ y: T) -> T { return T(pow(Double(x), Double(y))) }
func powf(_ x: Float, _ y: Float) -> Float { return pow(x, y) }
@_pure @_extern("atan2") func atan2(_ x: Double, _ y: Double) -> Double
func atan2<T: _BuiltinFloat>(_ x: T, _ y: T) -> T { return T(atan2(Double(x), Double(y))) }
func atan2f(_ x: Float, _ y: Float) -> Float { return atan2(x, y) }
@_pure @_extern("hypot") func hypot(_ x: Double, _ y: Double) -> Double
func hypot<T: _BuiltinFloat>(_ x: T, _ y: T) -> T { return T(hypot(Double(x), Double(y))) }
func hypotf(_ x: Float, _ y: Float) -> Float { return hypot(x, y) }
