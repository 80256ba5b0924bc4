// What the collection protocols give a program's own types, and what generic code may assume of them.
struct Ring<Element>: RangeReplaceableCollection, MutableCollection, RandomAccessCollection {
    var items: [Element] = []
    var startIndex: Int { 0 }
    var endIndex: Int { items.count }
    subscript(i: Int) -> Element {
        get { items[i] }
        set { items[i] = newValue }
    }
    mutating func replaceSubrange<C: Collection>(_ range: Range<Int>, with new: C) where C.Element == Element {
        items.replaceSubrange(range, with: new)
    }
    mutating func removeFirst(_ count: Int) {
        print("own removeFirst", count)
        items.removeFirst(count)
    }
}
func shift<C: RangeReplaceableCollection>(_ c: inout C) { c.removeFirst() }
func middle<C: BidirectionalCollection>(_ c: C) -> [C.Element] { Array(c.dropFirst().dropLast().reversed()) }
func lastIndices<C: BidirectionalCollection>(_ c: C) -> C.Indices.SubSequence { c.indices.suffix(2) }
func sortTail<C: MutableCollection & RandomAccessCollection>(_ c: inout C) where C.Element: Comparable {
    c[c.index(after: c.startIndex)...].sort()
}
var ring = Ring([9, 5, 3, 8, 1])
shift(&ring)
sortTail(&ring)
ring[1..<3].reverse()
var part = ring[1...]
part.append(7)
part.removeFirst()
part[2] = 0
print(ring.items, middle(ring), lastIndices(ring), Array(part), part.indices, part.base.items, type(of: ring.indices))
print(lastIndices("héllo").map { "héllo"[$0] }, middle(1...5), ring.partition { $0 > 4 }, ring.items)

struct Letters: SetAlgebra {
    var all: Set<Character> = []
    func contains(_ c: Character) -> Bool { all.contains(c) }
    func union(_ o: Letters) -> Letters { Letters(all: all.union(o.all)) }
    func intersection(_ o: Letters) -> Letters { Letters(all: all.intersection(o.all)) }
    func symmetricDifference(_ o: Letters) -> Letters { Letters(all: all.symmetricDifference(o.all)) }
    @discardableResult mutating func insert(_ c: Character) -> (inserted: Bool, memberAfterInsert: Character) { all.insert(c) }
    mutating func remove(_ c: Character) -> Character? { all.remove(c) }
    mutating func update(with c: Character) -> Character? { all.update(with: c) }
    mutating func formUnion(_ o: Letters) { self = union(o) }
    mutating func formIntersection(_ o: Letters) { self = intersection(o) }
    mutating func formSymmetricDifference(_ o: Letters) { self = symmetricDifference(o) }
}
struct Flags: OptionSet { let rawValue: UInt8 }
func relate<S: SetAlgebra>(_ a: S, _ b: S) { print(a.isStrictSubset(of: b), a.isDisjoint(with: b), a.subtracting(b).isEmpty) }
relate(["a"], Letters("abc"))
relate(Set([1, 2]), [3])
relate(Flags(rawValue: 1), Flags([Flags(rawValue: 1), Flags(rawValue: 4)]))

enum Suit: CaseIterable { case hearts, spades }
extension CaseIterable where Self: Equatable, AllCases: BidirectionalCollection {
    var previous: Self { Self.allCases[Self.allCases.index(before: Self.allCases.firstIndex(of: self)!)] }
}
struct Die: CaseIterable { let pips: Int; static var allCases: LazyMapSequence<ClosedRange<Int>, Die> { (1...3).lazy.map { Die(pips: $0) } } }
print(Suit.spades.previous, Die.allCases.count)

let erased = [AnyCollection([1, 2, 3]), AnyCollection(4...6), AnyCollection(EmptyCollection()), AnyCollection(CollectionOfOne(7))]
print(erased.map { Array($0.dropFirst()) }, erased.map(\.count), AnyRandomAccessCollection([1, 2]).last!, String(AnyBidirectionalCollection("abc").reversed()))
var packed: ContiguousArray = [3, 1, 2]
packed.append(0)
packed[0] += 1
packed.sort()
print(packed, [packed], packed[1...], type(of: packed), ["a": 1, "a": 2] as KeyValuePairs, [[1: 2].keys], CollectionOfOne(1))
let nested = [[1], [], [2, 3]]
print(nested.joined().count, nested.joined().last!, Array(nested.joined().reversed()), Array(nested.joined(separator: [0, 0])))
let runs = [1, 2, 1, 2, 1]
print(runs.contains([2, 1]), runs.ranges(of: [1, 2]), runs.firstRange(of: 1...2)!, runs.split(separator: [2, 1]), runs.trimmingPrefix([1]))
print(runs.replacing([1], with: [7, 7], maxReplacements: 2), runs.starts(with: [2, 3], by: <), runs.lexicographicallyPrecedes([0], by: >))
var left = 0..<5
print(left.removeFirst(), left.popLast()!, left, runs.index { $0 > 1 }!, ["1", "x"].flatMap { Int($0) }, Range(uncheckedBounds: (1, 2)))
print(Array((1...).drop { $0 < 3 }.prefix(2)), sequence(first: 1) { $0 < 5 ? $0 + 1 : nil }.suffix(2), (1...3).endIndex, (1...3).startIndex)
print((1, 2, 3, 4, 5, 6) < (1, 2, 3, 4, 5, 7), (1, 2, 3, 4, 5) != (1, 2, 3, 4, 5), (1.0, Double.nan) <= (1.0, 0))
func has<S: Sequence>(_ s: S, _ x: S.Element) -> Bool where S.Element: Equatable { s.contains(x) }
print(has(0..<Int.max, Int.max - 1), has(0...Int.max, -1), (0..<Int.max).firstIndex(of: 1 << 60)!)
print(AnyHashable(Optional("a")) == AnyHashable("a"), AnyHashable(Optional(1.0)) == AnyHashable(1), AnyHashable(Optional("a")))
print(AnyHashable([1]) == AnyHashable([1.0]), AnyHashable([1: 2]) == AnyHashable([1.0: 2.0]), AnyHashable(Set([1])) == AnyHashable([1]))
var comparisons = 0
print((0..<63).map { $0 * 7 % 67 }.sorted { comparisons += 1; return $0 < $1 }.count, comparisons)

struct Tag: RawRepresentable, Hashable { let rawValue: String; var uses = 0; init(rawValue: String) { self.rawValue = rawValue } }
struct Level: RawRepresentable { let rawValue: Int }
var used = Tag(rawValue: "a")
used.uses = 1
print(used == Tag(rawValue: "a"), Set([used, Tag(rawValue: "a")]).count, Level(rawValue: 1) != Level(rawValue: 2))
