// Initialisers that delegate, fail or are inherited, in classes, structs, enums and protocol extensions.
struct Bad: Error {}
final class P { let n: String; init(_ n: String) { self.n = n; print("make", n) }; deinit { print("free", n) } }
class Base {
    var first = P("base default")
    let given: P
    required init(_ n: Int) throws { given = P("given"); if n == 1 { throw Bad() } }
    init?(flag: Bool) { if !flag { return nil }; given = P("flag") }
    convenience init() { try! self.init(0); print("convenience", type(of: self)) }
    class func make() -> Self { try! self.init(0) }
    func copy() -> Self { try! type(of: self).init(0) }
    deinit { print("deinit Base") }
}
class Middle: Base { var extra = P("middle default"); deinit { print("deinit Middle") } }
final class Leaf: Middle {
    let own: P
    required init(_ n: Int) throws { own = P("own"); if n == 2 { throw Bad() }; try super.init(n) }
    override init?(flag: Bool) { own = P("own"); super.init(flag: flag) }
    deinit { print("deinit Leaf") }
}
for n in 0...2 { print("n", n); _ = try? Leaf(n) }
print("flag"); _ = Leaf(flag: false)
print("inherited"); _ = Middle(flag: true)
print("convenience"); _ = Leaf()
print("make"); _ = (Middle.self as Base.Type).make().copy()
protocol Sized { init(size: Int) }
extension Sized { init?(text: String) { guard let n = Int(text) else { return nil }; self.init(size: n) } }
struct Bag: Sized { var p = P("bag"); let size: Int; init(size: Int) { self.size = size } }
enum Level: Sized { case low, high; init(size: Int) { self = size > 3 ? .high : .low } }
print(Bag(text: "3")?.size ?? 0, Bag(text: "x") == nil, Level(text: "9")!)
struct Half { let a: P; var b: P; init(_ fail: Bool) throws { a = P("a"); if fail { throw Bad() }; b = P("b"); b = P("b2") } }
_ = try? Half(true); _ = try? Half(false)
class Node<V> { var v: V; var next: Node<V>?; lazy var label = "node \(v)"; init(_ v: V) { self.v = v }; func map<U>(_ f: (V) -> U) -> Node<U> { Node<U>(f(v)) } }
final class Loud: Node<Int> { override func map<U>(_ f: (Int) -> U) -> Node<U> { print("loud"); return super.map(f) } }
let node: Node<Int> = Loud(4)
print(node.map { "\($0)!" }.label, node.map { $0 > 1 }.v)
