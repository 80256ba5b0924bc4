// Whether a failed chain or `try?` is the outer nil depends on where it stands.

final class N { var next: N?; var v = 1; var o: Int? = nil; func m() -> Int { 1 } }
let none: N? = nil, some: N? = N()
struct E: Error {}
func t() throws -> Int { throw E() }
func f(_ l: String, _ x: Int??) { print(l, x as Any) }
func gen<T>(_ l: String, _ x: T?, _: T) { print(l, x as Any) }
var x: Int??
x = none?.v; f("assign v", x); x = none?.o; f("assign o", x); x = try? t(); f("assign try", x); x = (none?.v); f("paren", x)
x = none?.next?.v; f("assign long", x); x = none?.m(); f("method", x)
f("argparen", (none?.v)); f("arg m", none?.m())
let y: Int?? = try? t(); f("let try", y)
func r() -> Int?? { none?.v }; f("ret v", r())
func r2() -> Int?? { return try? t() }; f("ret try", r2())
let c: () -> Int?? = { none?.v }; f("closure v", c())
let arr: [Int??] = [none?.v, none?.o]; print(arr)
gen("gen o", none?.o, 1 as Int?); gen("gen v", none?.v, 1 as Int?)
var d: [String: Int?] = ["a": 1, "b": 2, "c": 3, "e": 4]
d["a"] = none?.o; d["b"] = none?.v; d["c"] = try? t(); d["e"] = "x" as Any as? Int; print(d.keys.sorted())
var e: [String: Any?] = ["a": 1, "b": 2]
e["b"] = none?.v; print(e.keys.sorted())
print(Array(sequence(first: some) { let n = $0; return n?.next }.prefix(5)).count)
print(Array(sequence(first: some) { (n: N?) -> N?? in n?.next }.prefix(5)).count)
print([none, some].compactMap { $0?.v } as [Int?])
var i = [none].makeIterator(); let it = AnyIterator<Int?> { i.next()??.o }; print(Array(it.prefix(4)))
