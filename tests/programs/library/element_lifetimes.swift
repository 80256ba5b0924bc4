// When elements die in the mutating and slicing operations of each collection.
final class Item: Hashable, Comparable {
    let id: Int
    init(_ id: Int) { self.id = id }
    deinit { print("-\(id)", terminator: " ") }
    static func == (a: Item, b: Item) -> Bool { a.id % 100 == b.id % 100 }
    static func < (a: Item, b: Item) -> Bool { a.id < b.id }
    func hash(into hasher: inout Hasher) { hasher.combine(id % 100) }
}
func mark() { print("|", terminator: " ") }
func items(_ count: Int = 5) -> [Item] { (1...count).map { Item($0) } }
func step(_ name: String, _ body: () -> Void) { print(name, terminator: ": "); body(); print() }

func exercise<C: RangeReplaceableCollection & MutableCollection & RandomAccessCollection>(_ make: () -> C) where C.Element == Item, C.Index == Int {
    print(C.self)
    step("removeFirst") { var c = make(); c.removeFirst(); mark(); c.removeFirst(2); mark() }
    step("removeLast") { var c = make(); c.removeLast(); mark(); _ = c.popLast(); mark(); c.removeLast(2); mark() }
    step("remove") { var c = make(); c.remove(at: c.startIndex + 1); mark(); c.removeSubrange(..<(c.startIndex + 2)); mark() }
    step("where") { var c = make(); c.removeAll { $0.id % 2 == 1 }; mark() }
    step("all") { var c = make(); c.removeAll(); mark() }
    step("keeping") { var c = make(); c.removeAll(keepingCapacity: true); mark() }
    step("replace") { var c = make(); c.replaceSubrange(c.startIndex + 1..<c.startIndex + 3, with: [Item(8)]); mark() }
    step("insert") { var c = make(); c.insert(contentsOf: [Item(8), Item(9)], at: c.startIndex + 1); mark() }
    step("reverse") { var c = make(); c.reverse(); c[c.startIndex] = Item(8); mark() }
    step("sort part") { var c = make(); c[(c.startIndex + 1)...].sort(by: >); mark() }
    step("filter") { let c = make().filter { $0.id > 3 }; mark(); _ = c }
}
exercise { items() }
exercise { ContiguousArray(items()) }
exercise { items(7)[1..<6] }

step("slice last") { var c = items()[1..<4]; c.removeLast(); mark(); _ = c.popLast(); mark() }
step("assign part") { var c = items(); c[1...2] = [Item(8)]; mark() }
step("suffix") { let c = AnySequence(items()).suffix(2); mark(); _ = c }
step("drop last") { let c = (1...4).lazy.map { Item($0) }.enumerated().dropLast(1); mark(); _ = c }
step("drop while") { for item in sequence(first: 1, next: { $0 < 4 ? $0 + 1 : nil }).lazy.map(Item.init).enumerated().drop(while: { $0.offset < 1 }) { print(item.element.id, terminator: " ") } }
step("min") { _ = (1...3).lazy.map { Item(4 - $0) }.min(); mark() }
step("reduce") { _ = (1...3).reduce(Item(0)) { Item($1) }; mark() }
step("zip") { for (a, _) in zip(items(2), (11...13).lazy.map(Item.init)) { print(a.id, terminator: " ") }; mark() }
step("joined") { for item in (1...2).lazy.map({ [Item($0), Item($0 + 10)] }).joined() { print(item.id, terminator: " ") } }
step("split") { let parts = items().split { $0.id == 3 }; mark(); _ = parts }
step("set insert") { var s: Set = [Item(1)]; s.insert(Item(101)); mark(); s.update(with: Item(201)); mark(); s.remove(Item(301)); mark() }
step("set union") { let s = Set([Item(1)]).union([Item(101)]); mark(); _ = s }
step("intersection") { let s = Set([Item(1)]).intersection(Set([Item(101)])); mark(); _ = s }
step("dictionary") { var d = [Item(1): Item(2)]; d[Item(101)] = Item(3); mark(); d.updateValue(Item(4), forKey: Item(201)); mark(); d.removeValue(forKey: Item(301)); mark() }
step("merge") { var d = [1: Item(1)]; d.merge([1: Item(2)]) { _, new in new }; mark(); d.merge([(1, Item(3))]) { old, _ in old }; mark() }
step("map values") { let d = [1: Item(1)].mapValues { Item($0.id + 1) }; mark(); _ = d }
step("pairs") { let d = [Item(1): Item(2)]; mark(); _ = d }
step("grouping") { let d = Dictionary(grouping: items(3)) { _ in 0 }; mark(); _ = d }
step("optional") { var o: Item? = Item(1); _ = o.map { Item($0.id + 1) }; mark(); _ = o.take(); mark() }
