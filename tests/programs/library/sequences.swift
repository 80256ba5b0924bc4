// The everyday algorithms, eager and lazy, on library and user sequences.
let words = ["pear", "fig", "apple", "kiwi", "plum"]
print(words.map { $0.count }, words.filter { $0.count == 4 }, ["1", "x", "3"].compactMap { Int($0) })
print(words.reduce("") { $0 + $1.prefix(1) }, words.reduce(into: [Int]()) { $0.append($1.count) })
print(words.sorted(), words.sorted(by: >), words.sorted { $0.count < $1.count })
print(words.min()!, words.max { $0.count < $1.count }!, words.first { $0.hasPrefix("k") }!, words.contains("fig"))
print(words.allSatisfy { !$0.isEmpty }, words.contains { $0.count > 5 }, words.count { $0.count == 4 })
for (index, word) in words.enumerated().reversed() { print(index, word, terminator: "; ") }
print(Array(zip(words, 1...2)), words.enumerated().map { "\($0.offset)\($0.element)" }.joined(separator: ","))
print([1, 2].elementsEqual(1...2), [1, 2].lexicographicallyPrecedes([1, 3]), Array(repeatElement(0, count: 3)))

let squares = (1...10).lazy.map { (n: Int) -> Int in
    print("square", n)
    return n * n
}
print(squares.first { $0 > 5 }!)
print(Array((1...).lazy.filter { $0 % 3 == 0 }.map { $0 * 2 }.prefix(3)))
print(Array(sequence(first: 1) { $0 < 50 ? $0 * 3 : nil }))

struct Fibonacci: Sequence, IteratorProtocol {
    var a = 0, b = 1
    mutating func next() -> Int? {
        defer { (a, b) = (b, a + b) }
        return a
    }
}
print(Array(Fibonacci().dropFirst(3).prefix(5)), Fibonacci().prefix(while: { $0 < 9 }), Fibonacci().contains(13))

var left = 3
let countdown = AnyIterator { () -> Int? in
    left -= 1
    return left >= 0 ? left : nil
}
print(Array(AnySequence(countdown)))

struct Ring: Collection {
    let items: [Int]
    var startIndex: Int { 0 }
    var endIndex: Int { items.count }
    func index(after i: Int) -> Int { i + 1 }
    subscript(i: Int) -> Int { items[(i + 1) % items.count] }
}
let ring = Ring(items: [1, 2, 3, 4])
print(Array(ring), ring.count, ring.first!, Array(ring.dropFirst(2)), ring.firstIndex(of: 1)!, Array(ring.indices))
