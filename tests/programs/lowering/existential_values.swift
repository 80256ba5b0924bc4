// Existentials: copy-on-write boxes, mutation that throws, metatypes and casts through Any.
struct Full: Error {}
protocol Counter { var count: Int { get set }; init(); static var label: String { get }; mutating func bump() throws }
extension Counter { mutating func reset() { count = 0 }; func report() -> String { "\(Self.label) \(count)" } }
struct Small: Counter {
    var count = 0
    static let label = "small"
    mutating func bump() throws { count += 1; if count > 1 { throw Full() } }
}
class Shared: Counter {
    var count = 0
    required init() {}
    class var label: String { "shared" }
    func bump() { count += 10 }
}
final class Derived: Shared {
    override class var label: String { "derived" }
    override func bump() { count += 100 }
}
var counters: [any Counter] = [Small(), Shared(), Derived()]
let before = counters
for i in counters.indices {
    try? counters[i].bump()
    try? counters[i].bump()
    counters[i].count += 1
}
print(counters.map { $0.count }, before.map { $0.count })
counters[0].reset()
print(counters[0].report(), counters.map { type(of: $0).label })
let types: [any Counter.Type] = [Small.self, Shared.self, Derived.self]
print(types.map { "\(type(of: $0.init()))" }, types)
let kind: Shared.Type = Derived.self
print(kind.init() is Derived, kind.label, kind == Derived.self, kind is Derived.Type)

let things: [Any] = [1, "two", 3.0, Optional(4) as Any, Int?.none as Any, [5, 6], (7, 8), Small(), Derived(), Int.self, { 9 } as () -> Int]
for thing in things {
    switch thing {
    case let n as Int: print("int", n)
    case let s as String: print("string", s)
    case let list as [Any]: print("list", list)
    case let (a, b) as (Int, Int): print("pair", a, b)
    case let shared as Shared: print("object", type(of: shared))
    case let counter as any Counter: print(counter.report())
    case let f as () -> Int: print("function", f())
    case is Any.Type: print("type", thing)
    default: print("other", thing, type(of: thing))
    }
}
let objects: [Shared] = [Derived(), Derived()]
print((objects as? [Derived])?.count ?? -1)
