import Foundation
enum Quantity: Equatable { case grams(Double), pieces(Int), pinch
    static func * (q: Quantity, k: Int) -> Quantity { switch q { case .grams(let g): .grams(g * Double(k)); case .pieces(let n): .pieces(n * k); case .pinch: q } }
    static func + (a: Quantity, b: Quantity) -> Quantity { switch (a, b) { case let (.grams(x), .grams(y)): return .grams(x + y); case let (.pieces(x), .pieces(y)): return .pieces(x + y); default: return a } } }
struct Recipe { let name: String; let items: [String: Quantity]; var tags: Set<Tag> = []
    enum Tag: Comparable { case vegan, quick, sweet } }
let book = [
    Recipe(name: "Pancakes", items: ["flour": .grams(125), "egg": .pieces(2), "salt": .pinch], tags: [.sweet, .quick]),
    Recipe(name: "Bread", items: ["flour": .grams(500.5), "salt": .pinch], tags: [.vegan]),
]
let plan = [("Pancakes", 3), ("Bread", 1), ("Soup", 2)]
var list: [String: Quantity] = [:]
for (name, n) in plan {
    guard let r = book.first(where: { $0.name == name }) else { print("no recipe for \(name.debugDescription)"); continue }
    list.merge(r.items.mapValues { $0 * n }, uniquingKeysWith: +)
}
for key in list.keys.sorted() { print(key, list[key]!, separator: "\t") }
print(book.filter { $0.tags.isSuperset(of: [.quick]) }.map { $0.tags.sorted() }, list["egg"] == .pieces(2) * 3, book.contains { $0.items.values.contains(.pinch) })
