// `ClosedRange`.

struct ClosedRange<Bound: Comparable> {
    let lowerBound: Bound
    let upperBound: Bound
}

extension ClosedRange: RangeExpression, Equatable, CustomStringConvertible, CustomDebugStringConvertible {
    init(uncheckedBounds bounds: (lower: Bound, upper: Bound)) {
        self.init(lowerBound: bounds.lower, upperBound: bounds.upper)
    }

    var isEmpty: Bool { return false }

    func contains(_ element: Bound) -> Bool { return lowerBound <= element && element <= upperBound }

    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        return Range<Bound>(lowerBound: lowerBound, upperBound: collection.index(after: upperBound))
    }

    func overlaps(_ other: ClosedRange<Bound>) -> Bool {
        return other.lowerBound <= upperBound && lowerBound <= other.upperBound
    }

    func overlaps(_ other: Range<Bound>) -> Bool {
        return other.lowerBound <= upperBound && lowerBound < other.upperBound && !other.isEmpty
    }

    func clamped(to limits: ClosedRange<Bound>) -> ClosedRange<Bound> {
        let lower: Bound = _clamp(lowerBound, limits.lowerBound, limits.upperBound)
        let upper: Bound = _clamp(upperBound, limits.lowerBound, limits.upperBound)
        return ClosedRange<Bound>(lowerBound: lower, upperBound: upper)
    }

    static func == (lhs: ClosedRange<Bound>, rhs: ClosedRange<Bound>) -> Bool {
        return lhs.lowerBound == rhs.lowerBound && lhs.upperBound == rhs.upperBound
    }

    var description: String { return _concatenate3(_describe(lowerBound), "...", _describe(upperBound)) }

    var debugDescription: String {
        return _concatenate3(
            "ClosedRange(", _concatenate3(_debugDescribe(lowerBound), "...", _debugDescribe(upperBound)), ")")
    }
}

extension ClosedRange: Hashable where Bound: Hashable {
    func hash(into hasher: inout Hasher) {
        lowerBound.hash(into: &hasher)
        upperBound.hash(into: &hasher)
    }
}

struct _ClosedRangeIterator<Bound: Strideable>: IteratorProtocol {
    var _next: Bound
    let _last: Bound
    var _isDone: Bool

    mutating func next() -> Bound? {
        if _isDone { return nil }
        let value: Bound = _next
        if value == _last { _isDone = true } else { _next = value._successor() }
        return value
    }
}

extension ClosedRange: Sequence, Collection, BidirectionalCollection, RandomAccessCollection
where Bound: Strideable, Bound.Stride: SignedInteger {
    typealias Element = Bound
    typealias Iterator = _ClosedRangeIterator<Bound>
    typealias SubSequence = Slice<ClosedRange<Bound>>

    init(_ other: ClosedRange<Bound>) { self = other }
    init(_ other: Range<Bound>) { self = other.lowerBound...other.upperBound.advanced(by: -1) }

    func map<T>(_ transform: (Bound) throws -> T) rethrows -> [T] {
        let offsets: Range<Int> = Range<Int>(lowerBound: 0, upperBound: count)
        return try offsets.map { (offset: Int) throws -> T in try transform(lowerBound.advanced(by: Bound.Stride(offset))) }
    }

    func makeIterator() -> _ClosedRangeIterator<Bound> {
        return _ClosedRangeIterator<Bound>(_next: lowerBound, _last: upperBound, _isDone: false)
    }

    var count: Int { return Int(lowerBound.distance(to: upperBound)) + 1 }
    var startIndex: Index { return Index.inRange(lowerBound) }
    var endIndex: Index { return Index.pastEnd }

    func index(after i: Index) -> Index {
        let value: Bound = self[i]
        return value == upperBound ? Index.pastEnd : Index.inRange(value._successor())
    }

    func index(before i: Index) -> Index {
        guard case .inRange(let value) = i else { return Index.inRange(upperBound) }
        _trapIf(value == lowerBound, "index", "Index out of range")
        return Index.inRange(value.advanced(by: -1))
    }

    func index(_ i: Index, offsetBy distance: Int) -> Index {
        if distance == 0 { return i }
        if distance > 0 { return index(after: _moved(self[i], by: distance &- 1)) }
        return _moved(self[index(before: i)], by: distance &+ 1)
    }

    func _moved(_ value: Bound, by distance: Int) -> Index {
        let moved: Bound = value.advanced(by: Bound.Stride(distance))
        _trapIf(!contains(moved), "index", "Index out of range")
        return Index.inRange(moved)
    }

    func distance(from start: Index, to end: Index) -> Int {
        switch (start, end) {
        case (.inRange(let from), .inRange(let to)): return Int(from.distance(to: to))
        case (.inRange(let from), .pastEnd): return Int(from.distance(to: upperBound)) + 1
        case (.pastEnd, .inRange(let to)): return Int(upperBound.distance(to: to)) - 1
        case (.pastEnd, .pastEnd): return 0
        }
    }

    func _knownToContain(_ element: Bound) -> Bool? { return contains(element) }
    func _knownIndex(of element: Bound) -> Index?? { return .some(contains(element) ? Index.inRange(element) : nil) }

    subscript(position: Index) -> Bound {
        guard case .inRange(let value) = position else { _trap("index", "Index out of range") }
        return value
    }
}

extension ClosedRange {
    /// The upper bound may be the greatest value of its type, so the end needs a case of its own.
    enum Index: Comparable {
        case inRange(Bound)
        case pastEnd

        static func == (lhs: Index, rhs: Index) -> Bool {
            switch (lhs, rhs) {
            case (.inRange(let left), .inRange(let right)): return left == right
            case (.pastEnd, .pastEnd): return true
            default: return false
            }
        }

        static func < (lhs: Index, rhs: Index) -> Bool {
            guard case .inRange(let left) = lhs else { return false }
            guard case .inRange(let right) = rhs else { return true }
            return left < right
        }
    }
}
