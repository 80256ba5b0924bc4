// Replacing `self` in an existential, and casts of boxes, tuples and metatypes.
class O: Hashable { let n: String
  init(_ n: String) { self.n = n }
  deinit { print("~" + n) }
  static func == (a: O, b: O) -> Bool { a.n.first == b.n.first }
  func hash(into h: inout Hasher) { h.combine(n.first) }
  func m() -> Int { print("m", n); return 1 }
  func m(_ x: Int) { print("m1", n) }
  var p: Int { print("p", n); return 1 }
  var s = 1
  var child: O { O(n + ".child") }
}
func g(_ x: Int) { print("g") }
func g(_ x: O) { print("g", x.n) }
func g(_ x: O?) { print("g?", x?.n ?? "nil") }
func g2(_ x: Int, _ y: Int) { print("g2") }
func g2(_ x: O, _ y: Int) { print("g2") }
func say(_ s: String) -> Int { print("say", s); return 0 }
func mut(_ x: inout Int) { print("mut") }
func mut2(_ x: inout Int, _ y: Int) { print("mut") }
struct S { var v = 0
  subscript(o: O) -> Int { get { print("get"); return 1 } set { print("set") } }
  subscript(o: O, p: O) -> O { get { print("get"); return O("r") } set { print("set") } }
  static subscript(o: O) -> Int { get { print("get"); return 1 } set { print("set") } } }
final class C { deinit { print("deinit C") }
  subscript(o: O) -> Int { get { print("get"); return 1 } set { print("set") } } }
class D { deinit { print("deinit D") }
  subscript(o: O) -> Int { print("get"); return 1 } }
protocol P { subscript(o: O) -> Int { get set } }
extension S: P {}
func pair() -> (O, O) { (O("a"), O("b")) }
func triple() -> (O, Int, O) { (O("a"), 1, O("c")) }
func nested() -> ((O, O), O) { ((O("a"), O("b")), O("c")) }
struct W { var a = O("wa"), b = O("wb"), i = 1 }
func t(_ name: String) { print("--", name) }
protocol Q { init(_ n: String); var n: String { get } }
extension Q { mutating func reset(_ s: String) { self = Self(s); print("reset", n) }
  var name: String { get { n } set { self = Self(newValue) } } }
protocol CQ: AnyObject, Q {}
final class K: CQ { let n: String; init(_ n: String) { self.n = n }; deinit { print("~K" + n) } }
struct Loud: CustomStringConvertible { let n: String; var description: String { print("describing", n); return n } }
struct Box { var o: O }
func run() {
  t("self = class existential"); do { var q: CQ = K("1"); q.reset("2"); print(q.n); q.name = "3"; print(q.n) }
  t("self = existential"); do { var q: Q = K("1"); let r = q; q.reset("2"); print(q.n, r.n); q.name = "3"; print(q.n) }
  t("self = array"); do { var q: [CQ] = [K("1")]; q[0].reset("2"); print(q[0].n) }
  t("self = class"); do { var q = K("1"); q.reset("2"); print(q.n) }
  t("self = composition"); do { var q: Q & AnyObject = K("1"); q.reset("2"); print(q.n) }
  t("as AnyObject"); do { let b = Box(o: O("o")); let x = b as AnyObject, y = b as AnyObject; print(x === y, x is Box, (x as? Box)?.o.n ?? "nil", type(of: x), (x as Any) is Box, b is AnyObject, type(of: b) is AnyClass) }
  t("int AnyObject"); do { let x = 1 as AnyObject; print(x as? Int ?? -1, x is String, x); print("\("s" as AnyObject)", [1] as AnyObject) }
  t("opt AnyObject"); do { let o: O? = O("o"); print((o as AnyObject) === o!); let a: Any = o as Any; print((a as AnyObject) === o!) }
  t("tuple casts"); do { let a: Any = (1, "a"); print(a as? (Int, String) as Any, a as? (Any, Any) as Any, a as? (x: Int, y: String) as Any, a is (Int, Int), a is (Int?, String?))
    let b: Any = (x: 1, y: O("o") as Any); print(b is (Int, O), b is (y: Int, x: O), b is (x: Int, O), b is (Int, O, Int)) }
  t("metatype casts"); do { let m: Any = O.self; print(m is O.Type, m is AnyObject.Type, m is Any.Type, m is AnyClass, m is Int.Type, m is Q.Type, (K.self as Any) is Q.Type, (Q.self as Any) is Q.Type, (Int?.self as Any) is Int.Type) }
  t("existential to other"); do { let q: Q = K("1"); print(q is CQ, q is AnyObject, q is K, q is Any?, (q as? K?) as Any); let c: CustomStringConvertible = [1, 2]; print(c as? [Any] as Any, c is [Int?], (c as? AnyHashable) as Any) }
  t("error casts"); do { enum Er: Error { case a }; let e: Error = Er.a; print(e is Er, e is Er?, (e as Any) is Error, (e as? AnyHashable) != nil, (Optional(e) as Any) is Er) }
  t("done")
}
run()
