// Which expressions a subscript's index, or the rest of a tuple, outlives.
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
struct G<K> { subscript(k: K) -> Int { get { print("get"); return 1 } set { print("set") } } }
struct H { subscript<K>(g k: K) -> Int { print("get"); return 1 }
  subscript(a k: Any) -> Int { print("get"); return 1 }
  subscript(o k: AnyObject) -> Int { print("get"); return 1 }
  subscript<K: AnyObject>(c k: K) -> Int { print("get"); return 1 }
  subscript<K>(arr k: [K]) -> Int { print("get"); return 1 }
  subscript(opt k: O?) -> Int { print("get"); return 1 }
  subscript(v k: O...) -> Int { print("get"); return 1 }
  subscript(t k: (O, O)) -> Int { print("get"); return 1 }
  subscript(r k: O) -> O? { print("get"); return O("r") }
  subscript(list k: O) -> [Int] { print("get"); return [1] }
  subscript(f k: () -> Int) -> Int { print("get"); return 1 }
  var pr: (O, O) { pair() } }
func id<T>(_ x: T, _ y: Int) { print("id") }
func same<T>(_ x: T) -> T { x }
func ga(_ x: [Int], _ y: Int) { print("ga") }
func gt(_ x: (Int, Int), _ y: Int) { print("gt") }
func go(_ x: Int?, _ y: Int) { print("go") }
func gany(_ x: Any, _ y: Int) { print("gany") }
enum E { case two(O, O), one(Int, Int) }
struct M { var a: Int, b: Int }
func two() -> E { .two(O("a"), O("b")) }
func opts() -> (O?, O?) { (O("a"), O("b")) }
func thrower() throws -> Int { struct X: Error {}; throw X() }
func inGeneric<T>(_ f: () -> T) { t("generic discard"); _ = f(); t("generic pass"); id(f(), say("2")) }
func inner<K>(_ g: G<K>, _ k: () -> K) { t("generic index in generic"); g2(g[k()], say("2")) }
func run() {
  var s = S(); let h = H()
  t("generic index"); g2(G<O>()[O("i")], say("2"))
  inner(G<O>()) { O("i") }
  t("generic sub"); g2(h[g: O("i")], say("2"))
  t("any"); g2(h[a: O("i")], say("2"))
  t("anyobject"); g2(h[o: O("i")], say("2"))
  t("class generic"); g2(h[c: O("i")], say("2"))
  t("array generic"); g2(h[arr: [O("i")]], say("2"))
  t("opt"); g2(h[opt: O("i")], say("2"))
  t("variadic"); g2(h[v: O("i"), O("j")], say("2"))
  t("tuple index"); g2(h[t: pair()], say("2"))
  t("array literal"); ga([s[O("i")], say("1")], say("2"))
  t("tuple literal"); gt((s[O("i")], say("1")), say("2"))
  t("let tuple"); do { let x = (s[O("i")], say("1")); print("after", x.0) }
  t("let destructure"); do { let (x, _) = (s[O("i")], say("1")); print("after", x) }
  t("wrap"); go(s[O("i")], say("2"))
  t("erase"); gany(s[O("i")], say("2"))
  t("generic arg"); id(s[O("i")], say("2"))
  t("force"); g2(h[r: O("i")]!, say("2"))
  t("chain"); go(h[r: O("i")]?.s, say("2"))
  t("chain call"); go(h[r: O("i")]?.m(), say("2"))
  t("coalesce"); g2(h[r: O("i")] ?? O("d"), say("2"))
  t("cast"); go(s[O("i")] as Any as? Int, say("2"))
  t("try?"); go(try? s[O("i")], say("2"))
  t("is nil"); id(h[r: O("i")] == nil, say("2"))
  t("if let"); if let x = h[r: O("i")], say("2") == 0 { print("then", x.n) }
  t("guard let"); do { guard let x = h[r: O("i")] else { return }; print("then", x.n) }
  t("switch"); switch h[r: O("i")] { case let x?: print("case", x.n); default: break }
  t("switch int"); switch s[O("i")] { case 1: print("case"); default: break }
  t("for"); for x in h[list: O("i")] { print("body", x) }
  t("case"); id(E.one(s[O("i")], say("1")), say("2"))
  t("memberwise"); id(M(a: s[O("i")], b: say("1")), say("2"))
  t("double"); g2(h[list: O("i")][0], say("2"))
  t("count"); g2(h[list: O("i")].count, say("2"))
  t("dict literal"); id([1: s[O("i")], 2: say("1")], say("2"))
  t("throw"); do { g2(s[O("i")], try thrower()) } catch { print("caught") }
  var o = O("o"), n = 0
  t("assign var"); o = s[O("i"), O("j")]
  t("assign field"); O("b").s = s[O("i")]
  t("op= rhs"); n += s[O("i")]
  t("assign pair.0"); o = pair().0
  t("base index"); s[O("i"), O("j")].s = say("v")
  t("prop pair"); g2(h.pr.0, say("2"))
  t("generic pair"); id(pair(), say("2"))
  t("generic literal"); id((O("a"), O("b")), say("2"))
  t("any pair"); gany(pair(), say("2"))
  t("same"); _ = same(pair())
  t("same.0"); g2(same(pair()).0, say("2"))
  inGeneric(pair)
  t("nested discard"); _ = nested()
  t("closure"); let f = { (x: (O, O)) in print("f") }; f(pair())
  t("opt pair"); _ = Optional(pair())
  t("let literal _"); let (_, _) = (O("a"), O("b"))
  t("let literal x"); do { let (_, x, _) = (O("a"), say("1"), O("c")); print(x) }
  t("let _ literal"); let _ = (O("a"), O("b"))
  t("(_, _) literal"); (_, _) = (O("a"), O("b"))
  t("(_, n, _)"); (_, n, _) = triple()
  t("(o, _)"); (o, _) = pair()
  t("(_, o)"); (_, o) = pair()
  t("stmt literal"); (O("a"), say("1"), O("b"))
  t("literal.0"); g2((O("a"), O("b")).0, say("2"))
  t("ternary pair"); _ = n > 0 ? pair() : pair()
  t("try pair"); _ = try! pair()
  t("enum"); switch two() { case let .two(a, b): print(a.n, b.n); default: break }
  t("enum 2"); switch two() { case let .two(_, b): print(b.n); default: break }
  t("opts"); switch opts() { case let (a?, b?): print(a.n, b.n); default: break }
  t("opts 2"); switch opts() { case let (_, b?): print(b.n); default: break }
  t("opts 3"); switch opts() { case (nil, _): break; case let (a, b): print(a!.n, b!.n) }
  t("opts 4"); switch opts() { case (.some, .some): print("both"); default: break }
  t("opts 5"); switch opts() { case (.some, let b): print(b!.n); default: break }
  t("opts 6"); switch opts() { case (let a, .some): print(a!.n); default: break }
  t("opts 7"); switch opts() { case (nil, nil): break; default: print("default") }
  t("triple"); switch triple() { case let (a, 1, c): print(a.n, c.n); default: break }
  t("where"); switch pair() { case let (a, b) where a.n == "a": print(a.n, b.n); default: break }
  t("nested 2"); switch nested() { case let (x, c): print(x.0.n, c.n) }
  t("nested 3"); switch nested() { case let ((_, b), _): print(b.n) }
  t("var"); switch pair() { case (var a, let b): a = O("n"); print(a.n, b.n) }
  t("opt subject"); switch Optional(pair()) { case let (a, b)?: print(a.n, b.n); default: break }
  t("var subject"); switch Optional(O("a")) { case var a?: a = O("n"); print(a.n); default: break }
  t("var whole"); switch O("a") { case var a: a = O("n"); print(a.n) }
  t("if case 2"); if case let (_, 1, _) = triple() { print("body") }
  t("if case 3"); if case (_, 0, _) = triple() { print("body") } else { print("else") }
  t("if let pair"); if let (_, n, _) = Optional(triple()) { print("body", n) }
  t("done"); print(o.n, n)
}
run()
