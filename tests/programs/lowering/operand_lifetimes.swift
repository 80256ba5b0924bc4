// When the operands of each kind of expression and statement die.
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
func t(_ name: String) { print("--", name) }
struct X: Error { var o: O? = nil }
func th(_ n: String) throws -> O { throw X(o: O(n)) }
func two(_ a: O, _ b: O) { print("two") }
func va(_ a: O...) { print("va") }
func dflt(_ a: O = O("d"), _ b: O) { print("dflt") }
func auto(_ a: O, _ b: @autoclosure () -> O) { print("auto"); _ = b(); print("auto end") }
struct V { var a: O, b: O; mutating func m(_ o: O) { print("m") }; func n(_ o: O) { print("n") }; var c: O { get { a } set { print("set"); a = newValue; print("set end") } }
  static func + (l: V, r: V) -> V { V(a: O("s1"), b: O("s2")) } }
enum E { case p(O, O), q(a: O), none }
protocol P { func f(_ o: O) }
extension V: P { func f(_ o: O) { print("f") } }
extension O: P { func f(_ o: O) { print("f") } }
final class W { var o = O("w") { willSet { print("will") } didSet { print("did") } }; lazy var l = O("l"); deinit { print("~W") }
  init() {}; init(_ a: O, _ b: O) { print("init") } }
func mk() -> V { V(a: O("va"), b: O("vb")) }
func opt(_ n: String) -> O? { O(n) }
func run() {
  t("variadic"); va(O("a"), O("b"))
  t("default"); dflt(O("a"), O("b")); 
  t("autoclosure"); auto(O("a"), O("b"))
  t("throw mid"); do { two(O("a"), try th("e")) } catch { print("catch") }
  t("catch pattern"); do { _ = try th("e") } catch let e as X { print("catch", e.o!.n) } catch {}
  t("catch is"); do { _ = try th("e") } catch is X { print("catch") } catch {}
  t("catch _"); do { _ = try th("e") } catch _ { print("catch") }
  t("try?"); g(try? th("e"))
  t("struct recv"); mk().n(O("x"))
  t("struct op"); g2((mk() + mk()).a, say("2"))
  t("existential recv"); (mk() as P).f(O("x")); (O("r") as P).f(O("x"))
  t("init args"); _ = W(O("a"), O("b"))
  t("observer temp"); W().o = O("n")
  t("lazy temp"); g2(W().l, say("2"))
  t("setter"); do { var v = mk(); v.c = O("n"); print("end") }
  t("ternary"); g2(say("c") == 0 ? O("a") : O("b"), say("2"))
  t("coalesce"); g2((opt("a") ?? O("b")).s, say("2"))
  t("chain arg"); opt("a")?.m(say("1"))
  t("chain value"); g2(opt("a")?.child.s ?? 0, say("2"))
  t("chain assign"); opt("a")?.s = say("1")
  t("force"); g2(opt("a")!.child.child, say("2"))
  t("and"); if O("a").m() == 1 && O("b").m() == 1 { print("then") }
  t("interp"); print("\(O("a").n) \(say("2"))")
  t("array index"); g2([O("a"), O("b")][0], say("2"))
  t("array first"); g([O("a"), O("b")].first)
  t("for literal"); for o in [O("a"), O("b")] { print(o.n) }
  t("for where"); for case let o? in [opt("a"), nil] where o.s == 1 { print(o.n) }
  t("for zip"); for (a, b) in zip([O("a")], [O("b")]) { print(a.n, b.n) }
  t("for enumerated"); for (_, o) in [O("a"), O("b")].enumerated() { print(o.n) }
  t("while let"); do { var s = [O("a"), O("b")]; while let o = s.popLast() { print(o.n) } }
  t("if case"); if case .p(let a, _) = E.p(O("a"), O("b")) { print(a.n) }
  t("guard case"); do { guard case .p(_, let b) = E.p(O("a"), O("b")) else { return }; print(b.n) }
  t("switch cast"); switch O("a") as Any { case let o as O: print(o.n); default: break }; print("end")
  t("switch expr pattern"); switch O("a") { case O("b"): print("b"); case O("a2"): print("a"); default: break }
  t("closure literal call"); { (a: O, b: O) in print("body") }(O("a"), O("b"))
  t("capture list"); do { let f = { [a = O("a"), b = O("b")] in print(b.n, a.n) }; f(); print("end") }
  t("nonescaping capture list"); [1].forEach { [a = O("a")] _ in print(a.n) }; print("end")
  t("method ref"); do { let f = O("a").m as () -> Int; _ = f(); print("end") }
  t("tuple swap"); do { var a = O("a"), b = O("b"); (a, b) = (O("c"), O("d")); print(a.n, b.n) }
  t("type of"); print(type(of: O("a")), say("2"))
  t("is"); g2(((O("a") as Any) is O) ? 1 : 0, say("2"))
  t("as?"); g2(((O("a") as Any) as? Int) ?? 0, say("2"))
  t("as!"); g2((O("a") as Any) as! O, say("2"))
  t("identity"); g2(O("a") === O("b") ? 1 : 0, say("2"))
  t("equal"); g2(O("a") == O("b") ? 1 : 0, say("2"))
  t("if expr"); do { let x = if say("c") == 0 { O("a").child } else { O("b") }; print(x.n) }
  t("shadow"); do { let a = O("a"); do { let a = a.child; print(a.n) }; print("end") }
  t("nested var"); do { var a = O("a"); let b = O("b"); func f() { a = O("c") }; f(); print(b.n) }
  t("local lazy"); do { let z = O("z"); lazy var l = O("l"); let y = O("y"); print(l.n, z.n, y.n) }
  t("local observer"); do { var o = O("a") { didSet { print("did", o.n) } }; o = O("b"); o.s = 2; print("end") }
  t("dict literal"); _ = [1: O("a")]; 
  t("ret tuple"); do { func f() -> (O, O) { let a = O("a"), b = O("b"); defer { print("defer") }; return (b, a) }; let (x, _) = f(); print(x.n) }
  t("case args"); do { let e = E.p(O("a"), O("b")); _ = e; print("end") }
  t("opt tuple param"); do { func f(_ x: (O, O)?) { print("f") }; f((O("a"), O("b"))) }
  t("struct of tuple"); do { struct T { var t: (O, O) }; g2(T(t: (O("a"), O("b"))).t.1, say("2")) }
  t("init tuple param"); do { final class T { init(_ t: (O, O)) { print("init") } }; _ = T((O("a"), O("b"))) }
  t("tuple var set"); do { final class T { var t = (O("a"), O("b")) }; let x = T(); x.t = (O("c"), O("d")); print("end") }
  t("tuple copy pass"); do { var x = (O("a"), O("b")); func f(_ y: (O, O)) { x = (O("c"), O("d")); print("f") }; f(x); print("end") }
  t("done")
}
run()
