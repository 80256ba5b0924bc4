protocol Entity: Identifiable, Equatable where ID: Comparable { var title: String { get } }
struct Item: Entity { let id: Int; var title: String; var qty = 1 }
enum Change<E: Entity>: Equatable { case insert(E), delete(E.ID), update(from: E, to: E) }
func diff<E>(_ old: [E], _ new: [E]) -> [Change<E>] {
    let before = Dictionary(uniqueKeysWithValues: old.lazy.map { ($0.id, $0) })
    let gone = Set(before.keys).subtracting(new.map(\.id)).sorted().map(Change<E>.delete)
    return gone + new.compactMap { e in before[e.id].map { $0 == e ? nil : .update(from: $0, to: e) } ?? .insert(e) }
}
extension MutableCollection { mutating func updateEach(_ f: (inout Element) -> Void) { for i in indices { f(&self[i]) } } }
extension RangeReplaceableCollection where Element: Equatable { mutating func remove(_ x: Element) { if let i = firstIndex(of: x) { remove(at: i) } } }
let old = [Item(id: 1, title: "nut"), Item(id: 2, title: "bolt"), Item(id: 3, title: "cog")]
var new = old
new.remove(old[0]); new.append(.init(id: 4, title: "pin"))
new[1...].updateEach { $0.qty *= 5 }
for c in diff(old, new) { print(c) }
print(diff(old, old) == [], new.partition { $0.qty == 1 }, new.map(\.id))
