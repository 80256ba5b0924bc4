// `AnyHashable` compares numbers by value, whatever their types.
import Foundation

let keys: [AnyHashable] = [
    1, 1.0, UInt8(1), Float(1), 1.5, Float(1.5), true, "1", -1, Int8(-1), UInt64.max, 0, -0.0, 0.1, Float(0.1),
    Double.nan, UInt(1) << 63, 9223372036854775808.0, 1e30,
]
for key in keys { print(keys.map { $0 == key ? "1" : "0" }.joined(), key, type(of: key.base)) }
print(Set(keys).count, keys[1] as? Int as Any)

var names: [AnyHashable: String] = [1: "integer"]
names[1.0] = "double"
print(names)
for (size, sign) in [(2.0, -0.0), (-2, 1), (-2, -1)] { print(copysign(size, sign)) }
