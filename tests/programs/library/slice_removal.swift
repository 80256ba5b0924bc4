// When each way of shortening a slice releases its elements.

final class T { let n: Int; init(_ n: Int) { self.n = n }; deinit { print("deinit", n) } }
func make(_ b: Int) -> ArraySlice<T> { [T(b), T(b+1), T(b+2), T(b+3)][...] }
func run(_ name: String, _ f: (inout ArraySlice<T>) -> Void) { print("--", name); var s = make(0); f(&s); print("after", s.startIndex, s.endIndex) }
run("popLast") { _ = $0.popLast() }
run("removeLast") { $0.removeLast() }
run("removeFirst") { $0.removeFirst() }
run("popFirst") { _ = $0.popFirst() }
run("removeLast2") { $0.removeLast(2) }
run("removeFirst2") { $0.removeFirst(2) }
run("remove at") { $0.remove(at: 1) }
run("removeAll") { $0.removeAll() }
run("removeAll keep") { $0.removeAll(keepingCapacity: true) }
run("removeAll where") { $0.removeAll { $0.n == 1 } }
run("last append") { $0.removeLast(); print("x"); $0.append(T(9)) }
run("first append") { $0.removeFirst(); print("x"); $0.append(T(9)) }
run("first set") { $0.removeFirst(); print("x"); $0[1] = T(9) }
run("last set") { $0.removeLast(); print("x"); $0[1] = T(9) }
run("last pop") { $0.removeLast(); print("x"); _ = $0.popLast() }
run("first pop") { $0.removeFirst(); print("x"); _ = $0.popLast() }
