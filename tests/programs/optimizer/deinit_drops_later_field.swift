// One field's deinit drops the other reference to a later field, which must still die after it.
final class P { deinit { print("P dies") } }
var kept: [P] = []
final class D { deinit { kept.removeAll(); print("D done") } }
final class Cell { let d = D(); let p = P() }
func make(_ n: Int) -> Cell { if n > 0 { let c = make(n - 1); print("made"); return c }; return Cell() }
func run() { let c = make(2); kept.append(c.p) }
for _ in 0..<300 { run() }
