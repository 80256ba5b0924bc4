// The two operands of `swap` are one field.

final class D { var n: Int; init(_ n: Int) { self.n = n }; deinit { print("die", n) } }
final class K { var d: D? = D(1); var a = [1] }
@inline(never) func f(_ k: K, _ j: K) {
  let x = k.d
  swap(&k.d, &j.d)
  print(x!.n)
  k.d = nil
  print("end")
}
let k = K(); f(k, k)
