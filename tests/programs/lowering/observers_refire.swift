// Where setting a property from its own observer fires the observer again.

final class Gauge {
    var later: (() -> Void)?
    var a = 0 { didSet { print("a", a); if a == 1 { later = { self.a = 2 } } } }
    var b = 0 { didSet { print("b", b); if b == 1 { func reset() { b = 2 }; reset() } } }
    var c = 0 { didSet { print("c", c); defer { if c == 1 { c = 2 } } } }
    var d = 0 { didSet { print("d", d); if d == 1 { [2].forEach { d = $0 } } } }
}
let gauge = Gauge()
gauge.a = 1; gauge.later?(); gauge.b = 1; gauge.c = 1; gauge.d = 1
var global = 0 { didSet { print("global", global); if global == 1 { [2].forEach { global = $0 } } } }
global = 1
class Base { var v = 0 { didSet { print("base", v) } } }
class Capped: Base { override var v: Int { didSet { print("capped", v); if v > 5 { v = 5 } } } }
Capped().v = 7
