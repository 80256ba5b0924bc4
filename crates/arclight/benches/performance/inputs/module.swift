// The compile-time benchmark repeats this, with a number in place of each `_N`, and calls each `run_N` once.
protocol Priced_N { var price: Int { get } }
struct Part_N: Priced_N {
    let name: String
    var price: Int
}
struct Missing_N: Error { let name: String }
enum Event_N {
    case added(String, Int)
    case removed(Int)
    case idle
}
final class Node_N {
    var key: Int
    var next: Node_N?
    init(key: Int, next: Node_N?) {
        self.key = key
        self.next = next
    }
}
final class Store_N {
    var parts: [Part_N] = []
    var head: Node_N?
    var total = 0

    func apply(_ event: Event_N) {
        switch event {
        case .added(let name, let price):
            parts.append(Part_N(name: name, price: price))
            head = Node_N(key: price, next: head)
        case .removed(let index):
            if index < parts.count { total -= parts[index].price }
        case .idle:
            total += 1
        }
    }

    func price(of name: String) throws -> Int {
        guard let part = parts.first(where: { $0.name == name }) else { throw Missing_N(name: name) }
        return part.price
    }

    func sum() -> Int {
        var sum = 0
        var node = head
        while let current = node {
            sum += current.key
            node = current.next
        }
        return sum
    }
}
func dearest_N<T: Priced_N>(_ items: [T], above limit: Int) -> Int {
    var best = limit
    for item in items where item.price > best { best = item.price }
    return best
}
func run_N(_ seed: Int) -> Int {
    let store = Store_N()
    for step in 0..<4 { store.apply(.added("part \(step)", (seed + step) % 97)) }
    store.apply(.removed(seed % 5))
    store.apply(.idle)
    let bonus = seed % 7
    let adjust = { (price: Int) -> Int in price * 2 + bonus }
    let cheap = store.parts.filter { $0.price < 50 }.map { $0.price + bonus }
    var counts: [String: Int] = [:]
    for part in store.parts { counts[part.name, default: 0] += 1 }
    guard let first = store.head, let price = try? store.price(of: "part 1") else { return 0 }
    if seed % 1000 == 999 {
        print("store \(seed): \(store.parts.count) parts, \(store.total) in all")
    }
    return store.sum() + adjust(first.key) + price + cheap.reduce(0, +) + counts.count + dearest_N(store.parts, above: 3)
}
