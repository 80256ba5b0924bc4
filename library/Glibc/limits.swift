// C's limits and names for types.

var INT8_MIN: Int32 { return Int32(Int8.min) }
var INT8_MAX: Int32 { return Int32(Int8.max) }
var INT16_MIN: Int32 { return Int32(Int16.min) }
var INT16_MAX: Int32 { return Int32(Int16.max) }
var INT32_MIN: Int32 { return Int32.min }
var INT32_MAX: Int32 { return Int32.max }
var INT_MIN: Int32 { return Int32.min }
var INT_MAX: Int32 { return Int32.max }
var LONG_MAX: Int { return Int.max }
var UINT8_MAX: Int32 { return Int32(UInt8.max) }
var UINT16_MAX: Int32 { return Int32(UInt16.max) }
var UINT32_MAX: UInt32 { return UInt32.max }
var CHAR_BIT: Int32 { return 8 }
var DBL_MAX: Double { return Double.greatestFiniteMagnitude }
var DBL_MIN: Double { return Double.leastNormalMagnitude }
var DBL_EPSILON: Double { return Double.ulpOfOne }
var FLT_MAX: Float { return Float.greatestFiniteMagnitude }
var FLT_MIN: Float { return Float.leastNormalMagnitude }
var FLT_EPSILON: Float { return Float.ulpOfOne }

typealias size_t = Int
typealias time_t = Int
typealias clock_t = Int
typealias useconds_t = UInt32

var EPERM: Int32 { return 1 }
var ENOENT: Int32 { return 2 }
var EACCES: Int32 { return 13 }
