// Fills, copies and rebuilt tables, at sizes on both sides of each short cut.

final class Token: Hashable {
    let id: Int
    init(_ id: Int) { self.id = id }
    deinit { print("deinit", id) }
    static func == (lhs: Token, rhs: Token) -> Bool { lhs.id == rhs.id }
    func hash(into hasher: inout Hasher) { hasher.combine(id) }
}
struct Stop: Error {}

for count in [0, 1, 8, 9, 64, 65, 5000] {
    var pairs = [(UInt8, Double)](repeating: (3, 0.5), count: count)
    pairs.append(contentsOf: repeatElement((3, 0.5), count: count))
    var numbers = Array(0..<count)
    numbers += numbers
    numbers.append(contentsOf: numbers.dropFirst(count))
    numbers.withUnsafeMutableBufferPointer { buffer in
        guard count > 0, let base = buffer.baseAddress else { return }
        (base + 1).update(from: base, count: count)
        (base + 2 * count).update(repeating: 2, count: count)
    }
    numbers[0..<count / 2] = numbers[count..<2 * count]
    print(pairs.count, pairs.allSatisfy { $0 == (3, 0.5) }, numbers.withUnsafeBufferPointer(Array.init).reduce(0) { $0 &* 31 &+ $1 })
}

func objects() {
    do {
        _ = try (1...4).map { (id: Int) throws -> Token in
            if id == 3 { throw Stop() }
            return Token(id)
        }
    } catch { print("stopped") }
    var tokens = (10..<16).map(Token.init)
    tokens[0..<3] = tokens[4...]
    print(tokens.map(\.id))
    tokens.replaceSubrange(2..<3, with: [Token(20), Token(21), Token(22)][1...])
    tokens.append(contentsOf: repeatElement(Token(30), count: 2))
    print(tokens.map(\.id))
}
objects()

let missing = [Double.nan], same = missing
print(missing == same, missing == missing.map { $0 }, missing[...] == same[...], (Int8.max - 2...Int8.max).map { $0 })

let (evens, thirds) = (Set(stride(from: 0, to: 60, by: 2)), Set(stride(from: 0, to: 60, by: 3)))
for var set in [evens.intersection(thirds), thirds.subtracting(evens), evens.filter { $0 > 99 }, Set().union(thirds)] {
    set.insert(1)
    set.remove(6)
    print(set.sorted(), (0..<60).filter(set.contains) == set.sorted())
    set.removeAll(keepingCapacity: true)
    print(set.contains(1), set.insert(1).inserted)
}

for count in [63, 64, 200, 1000] {
    let keys = (0..<count).map { $0 % 97 < 40 ? count - $0 : $0 * $0 % 13 }
    let order = keys.indices.sorted { keys[$0] < keys[$1] }
    print(Set(order).count, zip(order, order.dropFirst()).allSatisfy { (keys[$0], $0) < (keys[$1], $1) })
}

let erased = AnyCollection("erased"), numbered = AnyBidirectionalCollection([1, 2, 3, 4])
print(Array(erased.dropFirst(2)), erased.startIndex < erased.endIndex, Array(numbered.suffix(3).reversed()))

for members: Set<Int> in [[], [1, 2], Set(0..<70)] {
    print([[], [1, 1], [2, 1, 2], [1, 2, -3], [-3], Array(0..<70)].map { list in
        let answers = [
            members.isSubset(of: list), members.isStrictSubset(of: list), members.isStrictSuperset(of: list),
            members.isDisjoint(with: list),
        ]
        return answers.map { $0 ? "y" : "n" }.joined() + " \(members.intersection(list).count)"
    })
}
