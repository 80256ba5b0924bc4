// `min`, `max`, `abs` and the functions of C's maths library.

func min<T: Comparable>(_ x: T, _ y: T) -> T { return y < x ? y : x }
func max<T: Comparable>(_ x: T, _ y: T) -> T { return y >= x ? y : x }

func min<T: Comparable>(_ x: T, _ y: T, _ z: T) -> T { return min(min(x, y), z) }
func max<T: Comparable>(_ x: T, _ y: T, _ z: T) -> T { return max(max(x, y), z) }

func min<T: Comparable>(_ x: T, _ y: T, _ z: T, _ w: T, _ rest: T...) -> T {
    var least: T = min(min(x, y, z), w)
    for value in rest { least = min(least, value) }
    return least
}

func max<T: Comparable>(_ x: T, _ y: T, _ z: T, _ w: T, _ rest: T...) -> T {
    var greatest: T = max(max(x, y, z), w)
    for value in rest { greatest = max(greatest, value) }
    return greatest
}

// Inside a sequence, `min` and `max` name its methods.
func _lesser(_ x: Int, _ y: Int) -> Int { return y < x ? y : x }
func _greater(_ x: Int, _ y: Int) -> Int { return y > x ? y : x }

// Subtracting from zero, unlike negating, gives 0.0 for either zero.
func abs<T: SignedNumeric & Comparable>(_ x: T) -> T {
    let zero: T = 0
    // Only the least integer overflows here, and it would in any case. Both choices being ready, no branch is needed.
    let negated: T = zero - x
    return x <= zero ? negated : x
}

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
@_pure @_extern("remainder") func _remainder(_ x: Double, _ y: Double) -> Double
func fmin(_ x: Double, _ y: Double) -> Double { return Double.minimum(x, y) }
func fmax(_ x: Double, _ y: Double) -> Double { return Double.maximum(x, y) }
func copysign(_ x: Double, _ y: Double) -> Double { return x.sign == y.sign ? x : -x }
func lround(_ x: Double) -> Int { return Int(x.rounded()) }
