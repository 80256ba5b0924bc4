// An object whose initialiser fails dies in order with the locals and arguments of each initialiser.
final class O { let n: String; init(_ n: String) { self.n = n }; deinit { print("~" + n) } }
struct X: Error {}
func t(_ name: String) { print("--", name) }
func arg(_ f: Bool) throws -> O { if f { throw X() }; return O("arg") }
class Root { let r = O("r"); let late: O
  init?(fail: Int, _ a: O) { let l = O("root local"); defer { print("root defer") }; if fail == 1 { return nil }; late = O("late"); if fail == 2 { return nil }; _ = l }
  init(throwing: Int, _ a: O) throws { let l = O("root local"); defer { print("root defer") }; if throwing == 1 { throw X() }; late = O("late"); if throwing == 2 { throw X() }; _ = l }
  deinit { print("deinit Root") } }
class Mid: Root { let m = O("m")
  init?(mid fail: Int, _ p: O) { let l = O("mid local"); defer { print("mid defer") }; if fail == 3 { return nil }; super.init(fail: fail, O("tmp")); if fail == 4 { return nil }; _ = l }
  init(midT fail: Int, _ p: O) throws { let l = O("mid local"); defer { print("mid defer") }; if fail == 3 { throw X() }; try super.init(throwing: fail, arg(fail == 7)); if fail == 4 { throw X() }; _ = l }
  deinit { print("deinit Mid") } }
final class Leaf: Mid { let f = O("f")
  init?(leaf fail: Int, _ p: O) { let l = O("leaf local"); defer { print("leaf defer") }; if fail == 5 { return nil }; super.init(mid: fail, O("ltmp")); if fail == 6 { return nil }; _ = l }
  init(leafT fail: Int, _ p: O) throws { let l = O("leaf local"); defer { print("leaf defer") }; if fail == 5 { throw X() }; try super.init(midT: fail, O("ltmp")); if fail == 6 { throw X() }; _ = l }
  convenience init?(conv fail: Int, _ p: O) { let l = O("conv local"); defer { print("conv defer") }; self.init(leaf: fail, O("ctmp")); if fail == 8 { return nil }; _ = l }
  deinit { print("deinit Leaf") } }
struct V { let a = O("va"); let b: O
  init?(_ fail: Int, _ p: O) { let l = O("local"); defer { print("defer") }; if fail == 1 { return nil }; b = O("vb"); if fail == 2 { return nil }; _ = l }
  init?(d fail: Int, _ p: O) { let l = O("dlocal"); self.init(fail, O("tmp")); if fail == 3 { return nil }; _ = l } }
for i in 1...2 { t("root \(i)"); _ = Root(fail: i, O("p")); t("rootT \(i)"); _ = try? Root(throwing: i, O("p")) }
for i in 1...4 { t("mid \(i)"); _ = Mid(mid: i, O("p")) }
for i in 0...6 { t("leaf \(i)"); _ = Leaf(leaf: i, O("p")) }
for i in 0...7 { t("leafT \(i)"); _ = try? Leaf(leafT: i, O("p")) }
for i in [0, 2, 8] { t("conv \(i)"); _ = Leaf(conv: i, O("p")) }
for i in 1...3 { t("v \(i)"); _ = V(i, O("p")); t("vd \(i)"); _ = V(d: i, O("p")) }
