// Dictionaries and sets. Their order is unspecified, so everything is sorted before it is printed.
func show<V>(_ table: [String: V]) { print(table.sorted { $0.key < $1.key }.map { "\($0.key)=\($0.value)" }) }

var stock = ["nail": 3, "bolt": 5]
let before = stock
stock["nut"] = 1
stock["nail"]! += 1
stock["bolt"]? *= 2
stock["none"]? += 1
stock["screw", default: 10] -= 1
show(stock)
show(before)
print(stock.updateValue(0, forKey: "nut") as Any, stock.removeValue(forKey: "bolt") as Any, stock["bolt"] as Any, stock.count)
print(stock.keys.sorted(), stock.values.reduce(0, +), stock.keys.contains("nut"), stock == before, ["a": 1], [Int: Int]())
show(stock.mapValues { $0 > 0 })
show(stock.filter { $0.value > 0 })
show(stock.merging(before) { $0 + $1 })
show(["a": "1", "b": "x"].compactMapValues { Int($0) })
show(Dictionary(grouping: ["ant", "bee", "ape"]) { String($0.first!) })
show(Dictionary(uniqueKeysWithValues: zip(["x", "y"], 1...)))
show(Dictionary([("k", 1), ("k", 2)], uniquingKeysWith: +))

var squares: [Int: Int] = [:]
for n in 0..<2000 { squares[n * 64] = n * n }
for n in 0..<2000 where n % 3 != 0 { squares[n * 64] = nil }
func isRight(_ n: Int) -> Bool {
    guard let square = squares[n * 64] else { return n % 3 != 0 }
    return square == n * n
}
print(squares.count, (0..<2000).allSatisfy(isRight))

var primes: Set = [2, 3, 5, 7]
let odds = Set(stride(from: 1, to: 10, by: 2))
print(primes.insert(3), primes.insert(11).inserted, primes.remove(2) as Any, primes.contains(2), Set([1]))
print(primes.union(odds).sorted(), primes.intersection(odds).sorted(), primes.subtracting(odds), primes.symmetricDifference(odds).sorted())
print(Set([3, 5]).isSubset(of: primes), primes.isSuperset(of: [3]), primes.isStrictSubset(of: primes), primes.isDisjoint(with: [4]))
print(Set([Set([1, 2]), Set([2, 1])]).count, Set([[1, 2], [2, 1]]).count, Set([0.0, -0.0]).count, Set("hello").count)

struct Toppings: OptionSet {
    let rawValue: Int
    static let cheese = Toppings(rawValue: 1 << 0)
    static let olives = Toppings(rawValue: 1 << 1)
}
var toppings: Toppings = [.cheese]
toppings.insert(.olives)
toppings.remove(.cheese)
print(toppings.rawValue, toppings.contains(.olives), AnyHashable(1) == AnyHashable(1), AnyHashable(1) == AnyHashable("1"))
print(1.hashValue != 2.hashValue, UInt8(1).hashValue != UInt8(2).hashValue, 0.5.hashValue != 1.5.hashValue, true.hashValue != false.hashValue)
