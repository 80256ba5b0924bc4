// When the library's algorithms release elements, keys and defaults.

final class Item: Hashable, Comparable, CustomStringConvertible {
    let n: Int, tag: String
    init(_ n: Int, _ tag: String = "") { self.n = n; self.tag = tag }
    deinit { print("~\(self)", terminator: " ") }
    var description: String { "\(n)\(tag)" }
    static func == (a: Item, b: Item) -> Bool { a.n == b.n }
    static func < (a: Item, b: Item) -> Bool { a.n < b.n }
    func hash(into h: inout Hasher) { h.combine(n) }
}
func items(_ n: Int...) -> [Item] { n.map { Item($0) } }
func say(_ x: Any...) { print(x.map { "\($0)" }.joined(separator: ","), terminator: " ") }
func t(_ l: String, _ f: () throws -> Void) { print(l, terminator: ": "); try? f(); print() }
struct Stop: Error {}
var a2 = [Item]()
t("set dup") { var s: Set = [Item(1, "a")]; s.insert(Item(1, "b")); say("x"); s.update(with: Item(1, "c")); say("y"); s.remove(Item(1, "d")); say("z") }
t("set init") { let s = Set([Item(1, "a"), Item(1, "b")]); say(s) }
t("union") { let s = Set([Item(1, "a")]).union([Item(1, "b")]); say(s) }
t("intersection") { let s = Set([Item(1, "a")]).intersection(Set([Item(1, "b")])); say(s) }
t("dict key") { var d = [Item(1, "a"): Item(2)]; d[Item(1, "b")] = Item(3); say(d); d.updateValue(Item(4), forKey: Item(1, "c")); say(d); d.removeValue(forKey: Item(1, "d")); say("e") }
t("dict nil") { var d = [Item(1, "a"): Item(2)]; let k = Item(1, "k"); d[k] = nil; say("e") }
t("dict die") { let d = [Item(1): Item(2)]; say(d.count) }
t("merge") { var d = ["a": Item(1)]; d.merge(["a": Item(2)]) { $1 }; say("x"); d.merge([("a", Item(3))]) { a, _ in a }; say("y") }
t("mapValues") { let d = ["a": Item(1)].mapValues { Item($0.n + 1) }; say(d) }
t("default") { var d = [String: Item](); say(d["a", default: Item(1)]); d["a", default: Item(2)] = Item(3); say(d) }
t("minmax") { say(items(2, 1, 3).min()!); say(items(2, 1, 3).max()!); say(max(Item(1, "a"), Item(1, "b")), min(Item(2, "a"), Item(2, "b"))) }
t("first") { say(items(1, 2, 3).first { say($0); return $0.n == 2 }!); say(items(4, 5).last!); say(items(6, 7).contains(Item(6, "x"))) }
t("removeAll") { var a = items(1, 2, 3, 4, 5); a.removeAll { $0.n % 2 == 1 }; say(a) }
t("throwing map") { _ = try items(1, 2, 3).map { i -> Item in if i.n == 3 { throw Stop() }; return Item(i.n, "m") } }
t("flatMap") { let r = items(1, 2).flatMap { [Item($0.n, "f")] }; say(r) }
t("lazy") { for x in items(1, 2, 3).lazy.map({ Item($0.n, "l") }).filter({ $0.n != 2 }) { say(x) }; say("e") }
t("lazy first") { say(items(1, 2, 3).lazy.map { Item($0.n, "l") }.filter { $0.n > 1 }.first!) }
t("lazy array") { say(Array(items(1, 2).lazy.filter { say("f"); return $0.n > 1 }.map { (i: Item) -> Int in say("m"); return i.n })) }
t("lazy count") { let l = items(1, 2).lazy.map { (i: Item) -> Int in say("m"); return i.n }; say(l.count, l.last!, l[0], Array(l.reversed())) }
t("lazy prefix") { say(Array((1...9).lazy.filter { say("f\($0)"); return $0 % 2 == 0 }.prefix(2))) }
t("lazy compact") { say((1...4).lazy.compactMap { (i: Int) -> Int? in say("c\(i)"); return i > 1 ? i : nil }.first!) }
t("sort calls") { say([3, 1, 4, 2, 5].sorted { say("\($0)<\($1)"); return $0 < $1 }) }
t("min calls") { say([3, 1, 4].min { say("\($0)<\($1)"); return $0 < $1 }!, [3, 1, 4].max { say("\($0)<\($1)"); return $0 < $1 }!) }
t("subrange") { var a = items(1, 2, 3, 4); a.removeSubrange(1...2); say("x"); a.replaceSubrange(0..<1, with: items(7, 8)); say("y"); a.removeFirst(2); say("z") }
t("suffix") { var a = items(1, 2, 3); a = Array(a.suffix(1)); say("x"); a = a.reversed(); say("y") }
t("reduce into") { let r = items(1, 2).reduce(into: [Item]()) { $0 = [Item($1.n, "r")] }; say(r) }
t("split") { let r = items(1, 0, 2).split { $0.n == 0 }; say(r) }
t("grouping") { let r = Dictionary(grouping: items(1, 3)) { $0.n % 2 }; say(r) }
t("optional") { let r = Optional(Item(1)).map { Item($0.n + 1) }.flatMap { Item($0.n + 1) } ?? Item(9); say(r) }
t("result") { let r = Result<Item, Stop>.success(Item(1)).map { Item($0.n + 1) }; say(try r.get()) }
t("repeating") { var a = Array(repeating: Item(1), count: 2); a[0] = Item(2); say("x"); a[1] = Item(3); say("y"); swap(&a, &a2); a2 = [] }
t("iterator") { var i = items(1, 2).makeIterator(); while let x = i.next() { say(x) }; say("e") }
t("sequence") { for x in sequence(first: Item(1), next: { $0.n < 3 ? Item($0.n + 1) : nil }) { say(x) }; say("e") }
t("anyseq") { var n = 0; for x in AnyIterator({ () -> Item? in n += 1; return n < 3 ? Item(n) : nil }) { say(x) }; say("e") }
t("plus") { let a = items(1) + items(2); say(a); var b = items(3); b += items(4); b.insert(contentsOf: items(5), at: 0); say(b) }
t("joined") { say(Array([items(1), items(2)].joined())); say(items(3, 4).map(\.description).joined()) }
t("for break") { for x in items(1, 2, 3) where x.n > 1 { say(x); break }; say("e") }
t("drop") { say(items(1, 2, 3).drop { $0.n < 2 }.map(\.n)); say(items(1, 2).elementsEqual(items(1, 3))); say(items(5, 6) == items(5, 7)) }
