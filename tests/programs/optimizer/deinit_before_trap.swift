// A value that dies on the way to a trap still gives up its count, so the deinit before the trap runs.
final class C { var n: Int; init(_ n: Int) { self.n = n }; deinit { print("deinit", n) } }
var g = C(0)
var keep: [C] = []
func touch(_ c: C, _ d: Int) { if d > 0 { touch(c, d - 1); print(c.n) } else { g = C(c.n + 1) } }
func run() {
  if g.n == 299 {
    g = C(-1)
    print("cleared")
    fatalError("stop")
  }
  touch(g, 1)
}
for _ in 0..<300 { run() }
