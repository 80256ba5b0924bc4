// Generic functions as values, and requirements that a signature only implies.
func id<A>(_ a: A) -> A { a }
func second<A, B>(_ x: (A, B)) -> B { x.1 }
func second<A, B, C>(_ f: @escaping (B) -> C) -> ((A, B)) -> (A, C) { { ($0.0, f($0.1)) } }
struct Endo<A> { let run: (A) -> A
 init(_ r: @escaping (A) -> A) { run = r }
 static var empty: Endo { .init(id) }
 static var other: Endo { Endo<A>(id) } }
func look<A: Equatable, B>(_ x: A, _ pairs: [(A, B)]) -> B? { pairs.first { pair in pair.0 == x }.map(second) }
print(look(1, [(1, "a")]) as Any, Endo<Int>.empty.run(1))
func count<T>(_ rows: Set<[T]>, _ item: T) -> Bool { rows.contains([item]) && item == item }
class Kind<F> {}
extension Kind where F: Equatable { func lower() -> String { "kind" } }
final class Sum<F>: Kind<F> { func lower() -> String { "sum" } }
struct Tagged<Raw> { var raw: Raw }
extension Tagged: Sequence where Raw: Sequence { func makeIterator() -> Raw.Iterator { raw.makeIterator() } }
class Context {}
struct Node<C> {}
extension Node where C: Context { static func leaf() -> Node { Node() } }
print(count([[1]], 1), Sum<Any>().lower(), Tagged(raw: [1, 2]).map { $0 * 2 }, type(of: Node.leaf()))
protocol Style {}
struct Keyed<Key: Hashable>: Style { let keys: Set<Key> }
extension Style { static func keyed<Key>(_ key: Key) -> Self where Self == Keyed<Key> { Keyed(keys: [key]) } }
func use(_ style: some Style) { print(style) }
use(Keyed.keyed(1))
use(.keyed("a"))
