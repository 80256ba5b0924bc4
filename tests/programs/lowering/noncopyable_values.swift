// Noncopyable values: when each is moved, and when its deinit runs.
final class O { let n: String; init(_ n: String) { self.n = n }; deinit { print("~O" + n) } }
struct F: ~Copyable { var n: String; let o: O
  init(_ n: String) { self.n = n; o = O(n) }
  init?(failing n: String, late: Bool) { if !late { return nil }; self.n = n; o = O(n) }
  deinit { print("~F" + n) }
  consuming func close() { print("close", n); print("closed") }
  consuming func renamed() -> F { n += "'"; return self }
  borrowing func peek() { print("peek", n) }
  mutating func replace() { self = F("new"); print("replaced") } }
struct Pair: ~Copyable { var a: F; var b: F }
enum E: ~Copyable { case one(F), none }
final class Holder { var f = F("held"); deinit { print("~Holder") } }
func take(_ f: consuming F) { print("take", f.n); print("taken") }
func look(_ f: borrowing F) { print("look", f.n) }
func takeO(_ o: consuming O) { print("takeO") }
func t(_ name: String) { print("--", name) }
func gen<T: ~Copyable>(_ x: consuming T) -> T { print("gen"); return x }
func maybe(_ f: consuming F, _ c: Bool) { if c { take(f) } else { print("else") }; print("after") }
func maybeO(_ o: consuming O, _ c: Bool) { if c { takeO(o) } else { print("else") }; print("after") }
func run(_ no: Bool) {
  t("scope"); do { let a = F("a"), b = F("b"); a.peek(); b.peek(); print("end") }
  t("branch"); do { let a = F("a"); if no { take(a) } else { print("else") }; print("after") }
  t("branch 2"); do { let a = F("a"); if no { take(a) }; print("after") }
  t("branch 3"); do { let a = F("a"); if no { take(a) } else { a.peek(); print("else") }; print("after") }
  t("branch return"); do { let a = F("a"); if no { take(a); return }; print("after") }
  t("copyable branch"); do { let a = O("a"); if no { takeO(consume a) } else { print("else") }; print("after") }
  t("copyable var branch"); do { var a = O("a"); a = O("b"); if no { takeO(consume a) } else { print("else") }; print("after") }
  t("param"); maybe(F("a"), no)
  t("param O"); maybeO(O("a"), no)
  t("underscore"); do { let a = F("a"); _ = a; print("mid"); let b = F("b"); _ = consume b; print("mid"); print("end") }
  t("method"); do { let a = F("a"); a.close(); print("end") }
  t("renamed"); do { let a = F("a").renamed(); a.peek(); print("end") }
  t("replace"); do { var a = F("a"); a.replace(); print("end") }
  t("pair"); do { var p = Pair(a: F("a"), b: F("b")); look(p.a); p.a = F("c"); print("end") }
  t("partial"); do { let p = Pair(a: F("a"), b: F("b")); take(p.b); print("end") }
  t("enum"); do { let e = E.one(F("a")); switch consume e { case .one(let f): f.peek(); case .none: break }; print("end") }
  t("enum borrow"); do { let e = E.one(F("a")); switch e { case .one(let f): f.peek(); case .none: break }; print("end") }
  t("optional"); do { var o: F? = F("a"); o = nil; print("mid"); o = F("b"); if let f = o { f.peek() }; print("end") }
  t("holder"); do { let h = Holder(); h.f.peek(); h.f = F("x"); print("end") }
  t("failing"); _ = F(failing: "a", late: false); _ = F(failing: "b", late: true)
  t("generic"); do { let a = F("a"); let b = gen(a); b.peek(); print("end") }
  t("temp"); look(F("a")); print("end")
  t("closure"); do { let a = F("a"); let c = { a.peek() }; c(); print("end") }
  t("swap"); do { var a = F("a"), b = F("b"); swap(&a, &b); print("end") }
  t("loop"); do { var a = F("a"); for i in 0..<2 { take(a); a = F("\(i)") }; print("end") }
}
run(false)
