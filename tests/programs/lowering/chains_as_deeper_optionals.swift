// Which nil a failed chain is, where a deeper optional is wanted.

final class N { var next: N?; var v = 1; var o: Int? = nil }
let none: N? = nil, some: N? = N()
let a: Int?? = none?.o; let b: Int?? = some?.o; let c: Int?? = none?.v
print(a as Any, b as Any, c as Any)
func f(_ x: Int??) { print(x as Any) }
f(none?.o); f(none?.v); f((none?.o))
func g(_ n: N?) -> Int?? { n?.o }
print(g(nil) as Any, g(some) as Any)
let h: (N?) -> Int?? = { $0?.o }
print(h(nil) as Any, h(some) as Any)
print(Array(sequence(first: some) { $0?.next }.prefix(5)).count)
print(Array(sequence(first: some, next: { n in n?.next }).prefix(5)).count)
print([none, some].compactMap { $0?.o }, [none, some].compactMap { $0?.o } as [Int?])
var d: [String: Int?] = ["a": 1, "b": 2]
d["a"] = none?.o; d["b"] = none?.v; d["c"] = some?.o; d["d"] = some?.v
print(d.keys.sorted())
struct E: Error {}
func t() throws -> Int { throw E() }
func u() throws -> Int? { throw E() }
f(try? t()); f(try? u()); f("x" as Any as? Int)
let k: Any? = none?.o, l: Any? = some?.o, m: Any?? = none?.v; print(k as Any, l as Any, m as Any)
let z: Int?? = 3; print((z ?? none?.o) as Any, z == none?.o)
