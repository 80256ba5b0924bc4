// Mirrors of properties of every kind, of the library's types, and of types with their own.
@propertyWrapper struct Clamped { var wrappedValue: Int }
class Base { var id = 1; private var secret = "s" }
class Middle: Base {}
final class Leaf: Middle {
    @Clamped var level = 3
    lazy var cache = [1]
    weak var parent: Base?
    var action: () -> Void = {}
    var kind: Any.Type = Int.self
    var anything: Any = (1, "two")
}
enum Shape { case dot, circle(Double), box(Int, height: Int), wrapped((Int, Int)) }
indirect enum Expr { case number(Int), sum(Expr, Expr) }
struct Generic<T> { var value: T; var values: [T?] }
struct Described: CustomStringConvertible { let x = 1; var description: String { "described" } }
struct Hidden: CustomReflectable { let a = 1, b = 2
    var customMirror: Mirror { Mirror(self, children: ["a": a], displayStyle: .struct) } }
struct Bag: CustomReflectable { let items = [1, 2]
    var customMirror: Mirror { Mirror(self, unlabeledChildren: items, displayStyle: .collection) } }
struct Bare: CustomReflectable { var customMirror: Mirror { Mirror(self, children: [:]) } }
final class Custom: Base, CustomReflectable { var customMirror: Mirror { Mirror(self, children: ["own": true]) } }
struct Failure: Error { let code = 7 }

let leaf = Leaf()
let samples: [Any] = [
    leaf, Shape.dot, Shape.circle(1), Shape.box(1, height: 2), Shape.wrapped((1, 2)), Expr.sum(.number(1), .number(2)),
    Generic(value: "a", values: ["b", nil]), Described(), Hidden(), Bag(), Bare(), Custom(), 1..<3, 1...2, "text", Character("c"),
    2.5, true, UInt8(3), Set([1]), [1, 2, 3][1...], Int.self, (), Optional<Int>.none as Any, AnyHashable(4),
    Result<Int, Failure>.failure(Failure()), Failure() as Error, "abc".dropFirst(),
]
for sample in samples {
    let mirror = Mirror(reflecting: sample)
    print(mirror, mirror.displayStyle as Any, mirror.children.map { $0.label ?? "_" }, mirror.superclassMirror as Any, sample)
    dump(sample)
}
print([Hidden()], [Bare()], String(describing: Bag()))
dump(leaf, maxItems: 4)
dump([1, 2, 3], maxItems: 1)
dump([1, 2, 3], name: "list", indent: 1, maxDepth: 0)

let base = Base(), mirror = Mirror(reflecting: base)
base.id = 5
print(mirror.children.first!.value, mirror.descendant(1) as Any, mirror.descendant("none") as Any)
for (index, child) in Mirror(reflecting: (a: 1, 2)).children.enumerated() { print(index, child) }
