// When subscript indices, tuple elements and switch subjects die.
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
func gen<T: P>(_ x: T) { t("generic"); g2(x[O("i")], say("2")) }
func run() {
  var s = S(); let ls = S(); let c = C(); var p: P = S(); let d = D()
  t("var"); g2(s[O("i")], say("2"))
  t("let"); g2(ls[O("i")], say("2"))
  t("class"); g2(c[O("i")], say("2"))
  t("class get only"); g2(d[O("i")], say("2"))
  t("temp class"); g2(C()[O("i")], say("2"))
  t("temp struct"); g2(S()[O("i")], say("2"))
  t("static"); g2(S[O("i")], say("2"))
  t("existential"); g2(p[O("i")], say("2"))
  gen(s)
  t("plus var"); _ = s[O("i")] + say("2")
  t("plus let"); _ = ls[O("i")] + say("2")
  t("two"); g2(s[O("i"), O("j")], say("2"))
  t("two let"); g2(ls[O("i"), O("j")], say("2"))
  t("member"); g2(s[O("i"), O("j")].m(), say("2"))
  t("member let"); g2(ls[O("i"), O("j")].m(), say("2"))
  t("prop"); g2(s[O("i"), O("j")].p, say("2"))
  t("prop let"); g2(ls[O("i"), O("j")].p, say("2"))
  t("stored"); g2(s[O("i"), O("j")].s, say("2"))
  t("tuple"); _ = (s[O("i")], say("2"))
  t("array"); _ = [s[O("i")], say("2")]
  t("interp"); _ = "\(s[O("i")]) \(say("2"))"
  t("print"); print(s[O("i")], say("2"))
  t("discard"); _ = s[O("i"), O("j")]
  t("let"); do { let x = s[O("i"), O("j")]; print("after", x.n) }
  t("set"); s[O("i")] = say("v")
  t("set2"); s[O("i"), O("j")] = O("v")
  t("class set"); C()[O("i")] = say("v")
  t("copy"); s[O("i")] = s[O("j")]
  t("inout"); mut2(&s[O("i")], say("2"))
  t("op="); s[O("i")] += say("2")
  t("p op="); p[O("i")] += say("2")
  t("cond"); if s[O("i")] == say("2") + 1 { print("then") }
  t("ternary"); g2(s.v == 0 ? s[O("i")] : 0, say("2"))
  var dict: [O: O] = [O("k"): O("v")]
  let ldict = dict.mapValues { _ in 1 }
  t("dict get"); g2(dict[O("k2")]!, say("2"))
  t("dict get let"); g2(ldict[O("k2")]!, say("2"))
  t("dict ??"); g2(ldict[O("z")] ?? say("1"), say("2"))
  t("dict opt"); g(dict[O("k2")])
  t("if let"); if let x = dict[O("k2")], say("2") == 0 { print("then", x.n) }
  t("switch"); switch dict[O("k2")] { case let x?: print("case", x.n); default: break }
  t("chain"); dict[O("k2")]?.m(say("2"))
  t("default"); g2(dict[O("z"), default: O("d")], say("2"))
  t("end"); withExtendedLifetime(ldict) {}
  var e: [O: O] = [O("q"): O("qv")]
  t("replace"); e[O("q2")] = O("qv2")
  t("update"); e.updateValue(O("qv3"), forKey: O("q3"))
  e = [O("r"): O("rv")]
  t("remove"); e.removeValue(forKey: O("r2"))
  e = [O("r"): O("rv")]
  t("default set"); e[O("r2"), default: O("d")] = O("rv2")
  t("default modify"); e[O("r3"), default: O("d")].s += 1
  t("chain set"); e[O("r4")]?.s = say("v")
  e = [:]
  t("pair.0"); g2(pair().0, say("2"))
  t("pair.1"); g2(pair().1, say("2"))
  t("triple.1"); g2(triple().1, say("2"))
  t("nested"); g2(nested().0.1, say("2"))
  t("pair.0.m"); g2(pair().0.m(), say("2"))
  t("pair.0.s"); g2(pair().0.s, say("2"))
  t("let pair.0"); do { let x = pair().0; print("after", x.n) }
  t("_ pair.0"); _ = pair().0
  t("_ triple.1"); _ = triple().1
  t("_ pair"); _ = pair()
  t("pair stmt"); pair()
  t("let _"); let _ = pair()
  t("(_, _)"); (_, _) = pair()
  t("let (_, _)"); let (_, _) = pair()
  t("let (_, x, _)"); do { let (_, x, _) = triple(); print(x) }
  t("tuple of pair.0"); _ = (pair().0, say("2"))
  t("W.a"); g2(W().a, say("2"))
  t("W.i"); g2(W().i, say("2"))
  t("switch pair"); switch pair() { case (let a, _): print("body", a.n) }
  t("switch pair 2"); switch pair() { case (_, let b): print("body", b.n) }
  t("switch pair 3"); switch pair() { case let (a, b): print("body", a.n, b.n) }
  t("switch pair 4"); switch pair() { default: print("body") }
  t("switch pair 5"); switch pair() { case let x: print("body", x.0.n) }
  t("switch pair 6"); switch triple() { case (_, 0, _): print("zero"); case (let a, 1, _): print("body", a.n); default: break }
  t("switch pair 7"); switch triple() { case (_, 0, _): print("zero"); default: print("default") }
  t("switch pair 8"); switch pair() { case let (a, _) where a.n == "z": print("z"); case (_, let b): print("body", b.n) }
  t("switch literal"); switch (O("a"), O("b")) { case (let a, _): print("body", a.n) }
  t("switch literal 2"); switch (O("a"), O("b")) { case let (a, b): print("body", a.n, b.n) }
  t("switch literal 3"); switch (O("a"), O("b")) { default: print("body") }
  t("_ literal"); _ = (O("a"), O("b"))
  func takes(_ x: (O, O)) { print("takes") }
  t("pass pair"); takes(pair())
  t("pass literal"); takes((O("a"), O("b")))
  t("let pair"); do { let x = pair(); print(x.0.n) }
  t("var pair"); do { var x = pair(); x = (O("c"), O("d")); print(x.0.n) }
  t("if case"); if case (let a, _) = pair() { print("body", a.n) }
  t("done")
}
run()
