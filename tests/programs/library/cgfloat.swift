// CGFloat is a type of its own, which converts to and from Double without being asked.
import Foundation

protocol Named { static var name: String { get } }
extension Double: Named { static var name: String { "double" } }
extension CGFloat: Named { static var name: String { "cgfloat" } }
func name<T: Named>(_ value: T) -> String { T.name }
func pick(_ value: Double) -> String { "for double" }
func pick(_ value: CGFloat) -> String { "for cgfloat" }
func half(_ value: Double) -> Double { value / 2 }

let (narrow, wide): (CGFloat, Double) = (3, 0.5)
var width: CGFloat = wide
width += narrow * 2
width *= wide
let sizes: [CGFloat] = [1, narrow, wide]
let total: Double = sizes[0] + sizes[1] * 2
let optional: Double? = narrow
print(name(narrow), name(wide), pick(narrow), pick(wide), pick(1.5), half(narrow), width, total, optional as Any)
print(name(sqrt(narrow)), name(wide * narrow), narrow * wide, narrow < wide, max(narrow, 1), sin(CGFloat.pi / 2), pow(narrow, 2), Int(narrow))
print(CGPoint(x: wide, y: narrow), CGSize(width: 1.5, height: 2), (narrow as Any) is Double, String(format: "%.1f", narrow), narrow.ulp)
let (turn, limit): (CGFloat, Double?) = (-.pi / 2, -.infinity)
print(turn, limit as Any, half(-.pi), max(-.pi, narrow))
let corner = CGPoint(x: 1, y: 2)
print(name(narrow * wide), name(corner.x * wide), name(max(narrow, wide)), name(true ? narrow : wide), name([narrow, wide][0]))
print(name(wide * wide + narrow), name(narrow * narrow + wide), name(sin(wide) * corner.x), name(narrow * 2 + wide * 2))
print(AnyHashable(narrow) == AnyHashable(3.0))
dump(CGRect(origin: corner, size: .zero))
