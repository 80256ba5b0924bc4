// A same-type requirement minds a tuple's labels. An array meets it by being converted, and keeps its elements alive.
final class Loud {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { print("bye", n) }
}
@inline(never) func labelled(_ n: Int) -> [(key: Int, value: Loud)] { [(n, Loud(n))] }
@inline(never) func copy<S: Sequence>(_ pairs: S) -> [(Int, Loud)] where S.Element == (Int, Loud) { Array(pairs) }
func lifetimes() {
    let copied = copy(labelled(1))
    print(copied.count)
    var grown: [(Int, Loud)] = []
    grown += labelled(2)
    grown.append(contentsOf: labelled(3))
    let table = Dictionary(uniqueKeysWithValues: labelled(4))
    print(grown.count, table.count)
}
lifetimes()

func each<C: Collection>(of items: C, _ visit: @escaping (C.Element) -> Void) {
    let visitors = [visit]
    for item in items { visitors[0](item) }
}
func sums<C: Collection>(_ pairs: C) where C.Element == (Int, Int) {
    print(C.self)
    each(of: pairs) { print($0.0 + $0.1) }
}
func named(_ pairs: some Collection<(x: Int, y: Int)>) { print(pairs) }
let points: [(x: Int, y: Int)] = [(1, 2), (3, 4)]
let plain = [(5, 6)]
sums(points)
sums(points.reversed())
named(plain)
print(points + plain, plain + points)

func kind<C: Collection>(_ fields: C) -> String where C.Element == (label: String, value: Int) { "fields" }
func kind(_ pairs: KeyValuePairs<String, Int>) -> String { "pairs" }
print(kind(["a": 1]))

// An override may return a closure whose tuple has other labels.
class Plain { func visitor() -> ((Int, Int)) -> Void { { print("plain", $0) } } }
final class Labelled: Plain { override func visitor() -> ((x: Int, y: Int)) -> Void { { print("labelled", $0) } } }
for object in [Plain(), Labelled()] { object.visitor()((7, 8)) }

protocol Pairs {}
extension Array: Pairs where Element == (Int, Int) {}
print([points, plain].count, (points as Any) is any Pairs, (plain as Any) is any Pairs)
