// `IndexSet` and `IndexPath`.

/// A set of integers that takes room by its runs, not by its members.
struct _IntegerSet: Hashable {
    /// The values at which membership changes, in order. Those before the first are outside.
    var edges: [Int] = []
}

extension _IntegerSet {
    init(range: Range<Int>) { edges = range.isEmpty ? [] : [range.lowerBound, range.upperBound] }

    init(_ values: [Int]) {
        for value in values.sorted() { insert(value) }
    }

    var runs: [Range<Int>] { return stride(from: 0, to: edges.count, by: 2).map { edges[$0]..<edges[$0 + 1] } }

    /// How many edges are not greater than `value`.
    func rank(of value: Int) -> Int {
        var (low, high) = (0, edges.count)
        while low < high {
            let middle: Int = (low &+ high) / 2
            if edges[middle] <= value { low = middle &+ 1 } else { high = middle }
        }
        return low
    }

    func contains(_ value: Int) -> Bool { return rank(of: value) % 2 == 1 }

    func least(from value: Int) -> Int? {
        let passed: Int = rank(of: value)
        return passed % 2 == 1 ? value : passed < edges.count ? edges[passed] : nil
    }

    func greatest(through value: Int) -> Int? {
        let passed: Int = rank(of: value)
        return passed % 2 == 1 ? value : passed > 0 ? edges[passed - 1] - 1 : nil
    }

    mutating func insert(_ value: Int) { if !contains(value) { toggle(value) } }

    mutating func toggle(_ value: Int) {
        for edge in [value, value + 1] {
            let passed: Int = rank(of: edge)
            if passed > 0 && edges[passed - 1] == edge { edges.remove(at: passed - 1) } else {
                edges.insert(edge, at: passed)
            }
        }
    }

    /// The values that `keeps`, when told whether each set has them.
    func combined(with other: _IntegerSet, _ keeps: (Bool, Bool) -> Bool) -> _IntegerSet {
        var result: _IntegerSet = _IntegerSet()
        var (mine, theirs) = (0, 0)
        while mine < edges.count || theirs < other.edges.count {
            let left: Int = mine < edges.count ? edges[mine] : Int.max
            let right: Int = theirs < other.edges.count ? other.edges[theirs] : Int.max
            if left <= right { mine += 1 }
            if right <= left { theirs += 1 }
            if keeps(mine % 2 == 1, theirs % 2 == 1) != (result.edges.count % 2 == 1) {
                result.edges.append(min(left, right))
            }
        }
        return result
    }
}

struct IndexSet: BidirectionalCollection, SetAlgebra, Hashable, CustomStringConvertible {
    typealias Element = Int
    typealias ArrayLiteralElement = Int

    /// A member, or the value after the last.
    struct Index: Comparable {
        let _value: Int

        static func < (lhs: Index, rhs: Index) -> Bool { return lhs._value < rhs._value }
    }

    var _members: _IntegerSet

    init() { _members = _IntegerSet() }
    init(_members: _IntegerSet) { self._members = _members }
    init(integer: Int) { self.init(integersIn: integer...integer) }
    init(integersIn range: Range<Int>) { _members = _IntegerSet(range: range) }
    init(integersIn range: ClosedRange<Int>) { self.init(integersIn: Range<Int>(range)) }

    var startIndex: Index { return Index(_value: _members.edges.first ?? 0) }
    var endIndex: Index { return Index(_value: _members.edges.last ?? 0) }
    var count: Int { return rangeView.reduce(0) { $0 + $1.count } }
    var isEmpty: Bool { return _members.edges.isEmpty }
    var rangeView: some RandomAccessCollection<Range<Int>> { return _members.runs }
    var description: String { return "\(count) indexes" }

    subscript(position: Index) -> Int { return position._value }
    func index(after i: Index) -> Index { return Index(_value: integerGreaterThan(i._value) ?? endIndex._value) }
    func index(before i: Index) -> Index { return Index(_value: integerLessThan(i._value)!) }

    func integerGreaterThan(_ value: Int) -> Int? { return _members.least(from: value + 1) }
    func integerGreaterThanOrEqualTo(_ value: Int) -> Int? { return _members.least(from: value) }
    func integerLessThan(_ value: Int) -> Int? { return _members.greatest(through: value - 1) }
    func integerLessThanOrEqualTo(_ value: Int) -> Int? { return _members.greatest(through: value) }
    func contains(_ value: Int) -> Bool { return _members.contains(value) }
    func contains(integersIn range: Range<Int>) -> Bool { return isSuperset(of: IndexSet(integersIn: range)) }

    func union(_ other: IndexSet) -> IndexSet {
        return IndexSet(_members: _members.combined(with: other._members) { $0 || $1 })
    }

    func intersection(_ other: IndexSet) -> IndexSet {
        return IndexSet(_members: _members.combined(with: other._members) { $0 && $1 })
    }

    func symmetricDifference(_ other: IndexSet) -> IndexSet {
        return IndexSet(_members: _members.combined(with: other._members) { $0 != $1 })
    }

    mutating func formUnion(_ other: IndexSet) { self = union(other) }
    mutating func formIntersection(_ other: IndexSet) { self = intersection(other) }
    mutating func formSymmetricDifference(_ other: IndexSet) { self = symmetricDifference(other) }
    mutating func insert(integersIn range: Range<Int>) { formUnion(IndexSet(integersIn: range)) }
    mutating func remove(integersIn range: Range<Int>) { subtract(IndexSet(integersIn: range)) }
    mutating func removeAll() { self = IndexSet() }

    // Foundation's answers to these two do not depend on whether the value was there.

    @discardableResult mutating func update(with value: Int) -> Int? { return insert(value).memberAfterInsert }

    @discardableResult mutating func insert(_ value: Int) -> (inserted: Bool, memberAfterInsert: Int) {
        _members.insert(value)
        return (inserted: true, memberAfterInsert: value)
    }

    @discardableResult mutating func remove(_ value: Int) -> Int? {
        guard contains(value) else { return nil }
        _members.toggle(value)
        return value
    }
}

struct IndexPath: _UncheckedIndices, MutableCollection, Hashable, Comparable, ExpressibleByArrayLiteral,
    CustomStringConvertible
{
    typealias Index = Int
    typealias SubSequence = Slice<IndexPath>

    var _indexes: [Int]

    init() { _indexes = [] }
    init(index: Int) { _indexes = [index] }
    init<S: Sequence>(indexes: S) where S.Element == Int { _indexes = indexes._toArray() }
    init(arrayLiteral indexes: Int...) { _indexes = indexes }

    var startIndex: Int { return 0 }
    var endIndex: Int { return _indexes.count }
    var description: String { return _indexes.description }

    subscript(position: Int) -> Int {
        get { return _indexes[position] }
        set { _indexes[position] = newValue }
    }

    func dropLast() -> IndexPath { return IndexPath(indexes: _indexes.dropLast()) }
    func appending(_ index: Int) -> IndexPath { return self + IndexPath(index: index) }
    func appending(_ other: IndexPath) -> IndexPath { return self + other }
    mutating func append(_ index: Int) { _indexes.append(index) }
    mutating func append(_ other: IndexPath) { _indexes += other._indexes }
    func compare(_ other: IndexPath) -> ComparisonResult { return ComparisonResult(_comparing: self, other) }

    static func + (lhs: IndexPath, rhs: IndexPath) -> IndexPath {
        return IndexPath(indexes: lhs._indexes + rhs._indexes)
    }

    static func < (lhs: IndexPath, rhs: IndexPath) -> Bool { return lhs.lexicographicallyPrecedes(rhs) }
}
