struct Address { var city = "", zip = 0 }
struct Person { var name: String; var age: Int; var home = Address() }
extension Sequence {
    func sorted<T: Comparable>(by key: (Element) -> T, descending: Bool) -> [Element] { sorted { descending ? key($0) > key($1) : key($0) < key($1) } }
    func count(matching p: (Element) throws -> Bool) rethrows -> Int { try filter(p).count }
}
protocol Configurable {}
extension Configurable { func with(_ f: (inout Self) -> Void) -> Self { var c = self; f(&c); return c } }
extension Person: Configurable {}
struct Query {
    private var parts: [String] = []
    func `where`(_ s: String) -> Query { Query(parts: parts + [s]) }
    func callAsFunction(limit: Int? = nil) -> String { parts.joined(separator: " AND ") + (limit.map { " LIMIT \($0)" } ?? "") }
    static var all: Query { Query(parts: []) }
}
func animate(_ body: () -> Void, completion: ((Bool) -> Void)? = nil) { body(); completion?(true) }
let people = [Person(name: "Zoe", age: 30), Person(name: "Al", age: 41).with { $0.home.city = "Oslo"; $0.age += 1 }]
print(people.sorted(by: \.age, descending: true).map(\.home.city), people.count(matching: \.home.city.isEmpty))
let q = Query.all.where("a = 1").where("b < 2")
print(q(limit: 5), q())
animate { print("moving") } completion: { print("finished", $0) }
debugPrint(people[1], "x", 1.0)
