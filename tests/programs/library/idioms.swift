// One-liners from everyday Swift, which lean on the library's overloads.
import Foundation

let s = "the quick brown fox"
let nums = [4, 8, 15, 16, 23, 42]
let ages = ["ann": 31, "bob": 27]
print(s.split(separator: " ").map(String.init), s.split(separator: " ").reversed().joined(separator: " "))
print(nums.map(String.init).joined(separator: "-"), nums.map(Double.init), "1 2".split(separator: " ").compactMap { Int($0) })
print(["1", "b"].compactMap(Int.init), String(1234).compactMap(\.wholeNumberValue), s.filter(\.isLetter).count)
print(s.prefix(1).uppercased() + s.dropFirst(), s.first! == "t", s.last.map(String.init) ?? "", s == String(s.reversed()))
print(Double(nums.reduce(0, +)) / Double(nums.count), nums.reduce(1, &*), nums.reduce(Int.min, max), nums.max() ?? 0)
print(zip(nums, nums.dropFirst()).map { $1 - $0 }, zip(nums, nums).map(*), nums.indices.filter { nums[$0] % 2 == 1 })
print(Array(nums[2...] + nums[..<2]), [0] + nums.prefix(2), nums.suffix(2).map { $0 }, nums.sorted(by: >).prefix(2))
print(stride(from: 0, to: nums.count, by: 4).map { Array(nums[$0..<min($0 + 4, nums.count)]) })
print(ages.max { $0.value < $1.value }!.key, ages.map { "\($0):\($1)" }.sorted(), ages.first { $1 < 30 }!)
print(ages.sorted(by: { $0.1 < $1.1 }).map(\.key), Array(ages.keys).sorted(), ages.values.max()!, ages.contains { $0.key == "x" })
print(Dictionary(uniqueKeysWithValues: ages.map { ($1, $0) })[27]!, ages.reduce(0) { $0 + $1.value })
print(s.reduce(into: [:]) { $0[$1, default: 0] += 1 }["o"]!, Dictionary(grouping: nums, by: { $0 % 2 })[1]!)
print(Dictionary(s.map { ($0, 1) }, uniquingKeysWith: +)[" "]!, Set(nums.map { $0 % 4 }).sorted(), Array(Set([1, 1])))
print(s.count(where: { "aeiou".contains($0) }), s.lowercased().contains("fox"), s.firstIndex(of: "q")!.utf16Offset(in: s))
print(String(repeating: " ", count: 3) + "x", String(Array(s)[4..<9]), String(s[s.startIndex]), String(s.suffix(3)))
print(s.unicodeScalars.map { Int($0.value) }.reduce(0, +), s.utf8.reduce(5381) { ($0 << 5) &+ $0 &+ Int($1) })
print(Int(("a" as UnicodeScalar).value), Character("a").asciiValue!, String(UnicodeScalar(UInt8(98))), UnicodeScalar("c").value)
print(String(String.UnicodeScalarView("abc".unicodeScalars.map { UnicodeScalar($0.value + 1)! })))
print((1...3).map { String(repeating: "*", count: $0) }, (0..<3).flatMap { [$0, $0] }, (1...5).filter { $0.isMultiple(of: 2) })
print((1...4).reversed().map { $0 }, (0..<2).map { r in (0..<2).map { r * $0 } }, Array(1...3) == [1, 2, 3])
print([1, nil, 3].compactMap { $0 }, [[1], [2]].reduce([], +), ["a", "b"].joined(), [3, 1].sorted() == [1, 3])
print(nums.lazy.map { $0 * 2 }.filter { $0 > 20 }.first!, nums.enumerated().max { $0.element < $1.element }!.offset)
print(Int(pow(2.0, 8.0)), Int(sqrt(Double(49))), (3.14159 * 100).rounded() / 100, Double("2.5")! * 2, Float(1) / 3)
print(nums.first.map { $0 + 1 } ?? 0, nums.firstIndex { $0 > 10 } ?? -1, nums.dropLast().last!, nums.contains(where: { $0 < 0 }))
print(abs(-3) + max(1, 2) - min(0, 5), 7 / 2, 7.0 / 2, 1_000_000.description, -7 % 3, UInt8(200) &+ 100, Int32(5) << 2)
for (name, age) in ages.sorted(by: <) { print(name, age) }
for (i, c) in s.prefix(2).enumerated() { print(i, c) }
for i in s.indices where s[i] == "x" { print(s[s.index(before: i)...i]) }
nums.prefix(2).forEach { print($0) }

extension Array {
    subscript(safe index: Int) -> Element? { indices.contains(index) ? self[index] : nil }
    func chunked(into size: Int) -> [[Element]] {
        stride(from: 0, to: count, by: size).map { Array(self[$0..<Swift.min($0 + size, count)]) }
    }
}
extension Sequence where Element: Hashable {
    func unique() -> [Element] {
        var seen = Set<Element>()
        return filter { seen.insert($0).inserted }
    }
}
extension Collection where Element: BinaryInteger {
    var average: Double { isEmpty ? 0 : Double(reduce(0, +)) / Double(count) }
}
extension Sequence where Element: AdditiveArithmetic {
    func sum() -> Element { reduce(.zero, +) }
}
extension Comparable {
    func clamped(to limits: ClosedRange<Self>) -> Self { min(max(self, limits.lowerBound), limits.upperBound) }
}
extension String {
    subscript(offset: Int) -> Character { self[index(startIndex, offsetBy: offset)] }
    var isPalindrome: Bool { elementsEqual(reversed()) }
}
extension RandomAccessCollection where Element: Comparable {
    func search(_ wanted: Element) -> Index? {
        var (low, high) = (startIndex, endIndex)
        while low < high {
            let middle = index(low, offsetBy: distance(from: low, to: high) / 2)
            if self[middle] == wanted { return middle }
            if self[middle] < wanted { low = index(after: middle) } else { high = middle }
        }
        return nil
    }
}
extension Int {
    var digits: [Int] { String(self).map { Int(String($0))! } }
    func limited(to top: Int) -> Int { Swift.min(self, top) }
}
print(nums[safe: 9] as Any, nums.chunked(into: 4), [1, 1, 2].unique(), nums.average, nums.sum(), 15.clamped(to: 0...9))
print(s[4], "level".isPalindrome, nums.search(16) as Any, 205.digits, 9.limited(to: 3))

struct Stack<Element>: Sequence, ExpressibleByArrayLiteral {
    var items: [Element]
    init(arrayLiteral items: Element...) { self.items = items }
    func makeIterator() -> some IteratorProtocol<Element> { items.reversed().makeIterator() }
}
struct Deck: RandomAccessCollection, MutableCollection {
    var cards = [3, 1, 2]
    var startIndex: Int { cards.startIndex }
    var endIndex: Int { cards.endIndex }
    subscript(position: Int) -> Int {
        get { cards[position] }
        set { cards[position] = newValue }
    }
}
struct Vector: AdditiveArithmetic {
    var x: Int
    static let zero = Vector(x: 0)
    static func + (a: Vector, b: Vector) -> Vector { Vector(x: a.x + b.x) }
    static func - (a: Vector, b: Vector) -> Vector { Vector(x: a.x - b.x) }
}
let stack: Stack = [1, 2, 3]
var deck = Deck()
deck.sort()
print(Array(stack), Array(deck.reversed()), deck.last!, [Vector(x: 1), Vector(x: 2)].sum())
let never: Result<Int, Never> = .success(1)
var text = "ab"
text.append(contentsOf: ["c", "d"] as [Character])
text += s.prefix(3)
text.removeAll { $0 == "t" }
text.unicodeScalars.append("!")
print(never, text, type(of: ages.keys), type(of: s.startIndex), type(of: nums[1...]), type(of: s.utf8))
