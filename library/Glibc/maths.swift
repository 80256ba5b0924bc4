// The functions of C's maths library.

var M_PI: Double { return Double.pi }
var M_E: Double { return 2.718281828459045 }

// Each function has a form for `Double`, which is what a bare literal gets, and a generic one.

func sqrt(_ x: Double) -> Double { return x.squareRoot() }
func sqrt<T: FloatingPoint>(_ x: T) -> T { return x.squareRoot() }
func floor(_ x: Double) -> Double { return x._floor() }
func floor<T: FloatingPoint>(_ x: T) -> T { return x._floor() }
func ceil(_ x: Double) -> Double { return x._ceil() }
func ceil<T: FloatingPoint>(_ x: T) -> T { return x._ceil() }
func trunc(_ x: Double) -> Double { return x._trunc() }
func trunc<T: FloatingPoint>(_ x: T) -> T { return x._trunc() }
func round(_ x: Double) -> Double { return x.rounded() }
func round<T: FloatingPoint>(_ x: T) -> T { return x.rounded() }
func fabs(_ x: Double) -> Double { return x.magnitude }
func fabs<T: FloatingPoint>(_ x: T) -> T { return x.magnitude }

@_pure @_extern("sin") func sin(_ x: Double) -> Double
func sin<T: FloatingPoint>(_ x: T) -> T { return T(sin(Double(x))) }
@_pure @_extern("cos") func cos(_ x: Double) -> Double
func cos<T: FloatingPoint>(_ x: T) -> T { return T(cos(Double(x))) }
@_pure @_extern("tan") func tan(_ x: Double) -> Double
func tan<T: FloatingPoint>(_ x: T) -> T { return T(tan(Double(x))) }
@_pure @_extern("asin") func asin(_ x: Double) -> Double
func asin<T: FloatingPoint>(_ x: T) -> T { return T(asin(Double(x))) }
@_pure @_extern("acos") func acos(_ x: Double) -> Double
func acos<T: FloatingPoint>(_ x: T) -> T { return T(acos(Double(x))) }
@_pure @_extern("atan") func atan(_ x: Double) -> Double
func atan<T: FloatingPoint>(_ x: T) -> T { return T(atan(Double(x))) }
@_pure @_extern("sinh") func sinh(_ x: Double) -> Double
func sinh<T: FloatingPoint>(_ x: T) -> T { return T(sinh(Double(x))) }
@_pure @_extern("cosh") func cosh(_ x: Double) -> Double
func cosh<T: FloatingPoint>(_ x: T) -> T { return T(cosh(Double(x))) }
@_pure @_extern("tanh") func tanh(_ x: Double) -> Double
func tanh<T: FloatingPoint>(_ x: T) -> T { return T(tanh(Double(x))) }
@_pure @_extern("exp") func exp(_ x: Double) -> Double
func exp<T: FloatingPoint>(_ x: T) -> T { return T(exp(Double(x))) }
@_pure @_extern("exp2") func exp2(_ x: Double) -> Double
func exp2<T: FloatingPoint>(_ x: T) -> T { return T(exp2(Double(x))) }
@_pure @_extern("log") func log(_ x: Double) -> Double
func log<T: FloatingPoint>(_ x: T) -> T { return T(log(Double(x))) }
@_pure @_extern("log2") func log2(_ x: Double) -> Double
func log2<T: FloatingPoint>(_ x: T) -> T { return T(log2(Double(x))) }
@_pure @_extern("log10") func log10(_ x: Double) -> Double
func log10<T: FloatingPoint>(_ x: T) -> T { return T(log10(Double(x))) }
@_pure @_extern("cbrt") func cbrt(_ x: Double) -> Double
func cbrt<T: FloatingPoint>(_ x: T) -> T { return T(cbrt(Double(x))) }

@_pure @_extern("pow") func pow(_ x: Double, _ y: Double) -> Double
func pow<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T(pow(Double(x), Double(y))) }
@_pure @_extern("atan2") func atan2(_ x: Double, _ y: Double) -> Double
func atan2<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T(atan2(Double(x), Double(y))) }
@_pure @_extern("hypot") func hypot(_ x: Double, _ y: Double) -> Double
func hypot<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T(hypot(Double(x), Double(y))) }
@_pure @_extern("fmod") func fmod(_ x: Double, _ y: Double) -> Double
func fmod<T: FloatingPoint>(_ x: T, _ y: T) -> T { return T(fmod(Double(x), Double(y))) }

@_pure @_extern("fma") func fma(_ x: Double, _ y: Double, _ z: Double) -> Double
func fmin(_ x: Double, _ y: Double) -> Double { return Double.minimum(x, y) }
func fmax(_ x: Double, _ y: Double) -> Double { return Double.maximum(x, y) }
func copysign(_ x: Double, _ y: Double) -> Double { return x.sign == y.sign ? x : -x }
func lround(_ x: Double) -> Int { return Int(x.rounded()) }
