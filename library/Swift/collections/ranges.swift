// Ranges, and ranges of integers as collections.

protocol RangeExpression<Bound> {
    associatedtype Bound: Comparable
    func contains(_ element: Bound) -> Bool
    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound
}

func ~= <R: RangeExpression>(pattern: R, value: R.Bound) -> Bool { return pattern.contains(value) }

extension Comparable {
    static func ..< (lower: Self, upper: Self) -> Range<Self> {
        _trapIf(!(lower <= upper), "precondition", "Range requires lowerBound <= upperBound")
        return Range<Self>(lowerBound: lower, upperBound: upper)
    }

    static func ... (lower: Self, upper: Self) -> ClosedRange<Self> {
        _trapIf(!(lower <= upper), "precondition", "Range requires lowerBound <= upperBound")
        return ClosedRange<Self>(lowerBound: lower, upperBound: upper)
    }

    static prefix func ..< (upper: Self) -> PartialRangeUpTo<Self> { return PartialRangeUpTo<Self>(upper._ordered) }
    static prefix func ... (upper: Self) -> PartialRangeThrough<Self> {
        return PartialRangeThrough<Self>(upper._ordered)
    }
    static postfix func ... (lower: Self) -> PartialRangeFrom<Self> { return PartialRangeFrom<Self>(lower._ordered) }

    /// The value, unless it is a NaN.
    var _ordered: Self {
        _trapIf(!(self == self), "precondition", "Range cannot have an unordered bound")
        return self
    }
}

// MARK: Half-open ranges

struct Range<Bound: Comparable> {
    let lowerBound: Bound
    let upperBound: Bound
}

extension Range: RangeExpression, Equatable, CustomStringConvertible, CustomDebugStringConvertible {
    init(uncheckedBounds bounds: (lower: Bound, upper: Bound)) {
        self.init(lowerBound: bounds.lower, upperBound: bounds.upper)
    }

    var isEmpty: Bool { return lowerBound == upperBound }

    func contains(_ element: Bound) -> Bool { return lowerBound <= element && element < upperBound }
    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound { return self }

    func overlaps(_ other: Range<Bound>) -> Bool {
        return other.lowerBound < upperBound && lowerBound < other.upperBound && !isEmpty && !other.isEmpty
    }

    func overlaps(_ other: ClosedRange<Bound>) -> Bool { return other.overlaps(self) }

    func clamped(to limits: Range<Bound>) -> Range<Bound> {
        let lower: Bound = _clamp(lowerBound, limits.lowerBound, limits.upperBound)
        let upper: Bound = _clamp(upperBound, limits.lowerBound, limits.upperBound)
        return Range<Bound>(lowerBound: lower, upperBound: upper)
    }

    static func == (lhs: Range<Bound>, rhs: Range<Bound>) -> Bool {
        return lhs.lowerBound == rhs.lowerBound && lhs.upperBound == rhs.upperBound
    }

    var description: String { return _concatenate3(_describe(lowerBound), "..<", _describe(upperBound)) }

    var debugDescription: String {
        return _concatenate3(
            "Range(", _concatenate3(_debugDescribe(lowerBound), "..<", _debugDescribe(upperBound)), ")")
    }
}

func _clamp<T: Comparable>(_ value: T, _ lower: T, _ upper: T) -> T { return min(max(value, lower), upper) }

extension Range: Hashable where Bound: Hashable {
    func hash(into hasher: inout Hasher) {
        lowerBound.hash(into: &hasher)
        upperBound.hash(into: &hasher)
    }
}

struct _RangeIterator<Bound: Strideable>: IteratorProtocol, Sequence {
    var _next: Bound
    let _end: Bound

    mutating func next() -> Bound? {
        if _next == _end { return nil }
        let value: Bound = _next
        _next = value._successor()
        return value
    }
}

extension Range: Sequence, Collection, BidirectionalCollection, RandomAccessCollection
where Bound: Strideable, Bound.Stride: SignedInteger {
    typealias Element = Bound
    typealias Index = Bound
    typealias Indices = Range<Bound>
    typealias Iterator = _RangeIterator<Bound>
    typealias SubSequence = Range<Bound>

    init(_ other: Range<Bound>) { self = other }

    init(_ other: ClosedRange<Bound>) {
        self = Range<Bound>(lowerBound: other.lowerBound, upperBound: other.upperBound.advanced(by: 1))
    }

    func makeIterator() -> _RangeIterator<Bound> { return _RangeIterator<Bound>(_next: lowerBound, _end: upperBound) }

    var startIndex: Bound { return lowerBound }
    var endIndex: Bound { return upperBound }
    var indices: Range<Bound> { return self }

    func index(after i: Bound) -> Bound { return self[i]._successor() }
    func index(before i: Bound) -> Bound { return self[i.advanced(by: -1)] }

    func index(_ i: Bound, offsetBy distance: Int) -> Bound {
        let moved: Bound = i.advanced(by: Bound.Stride(distance))
        _trapIf(moved < lowerBound || moved > upperBound, "index", "Index out of range")
        return moved
    }

    func distance(from start: Bound, to end: Bound) -> Int { return Int(start.distance(to: end)) }
    func _knownToContain(_ element: Bound) -> Bool? { return contains(element) }
    func _knownIndex(of element: Bound) -> Bound?? { return .some(contains(element) ? .some(element) : nil) }

    subscript(position: Bound) -> Bound {
        _trapIf(!contains(position), "index", "Index out of range")
        return position
    }

    subscript(bounds: Range<Bound>) -> Range<Bound> {
        _checkBounds(bounds)
        return bounds
    }
}

typealias CountableRange<Bound: Comparable> = Range<Bound>
typealias CountablePartialRangeFrom<Bound: Comparable> = PartialRangeFrom<Bound>
typealias CountableClosedRange<Bound: Comparable> = ClosedRange<Bound>

// MARK: One-sided ranges

struct PartialRangeUpTo<Bound: Comparable>: RangeExpression {
    let upperBound: Bound

    init(_ upperBound: Bound) { self.upperBound = upperBound }

    func contains(_ element: Bound) -> Bool { return element < upperBound }

    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        return collection.startIndex..<upperBound
    }
}

struct PartialRangeThrough<Bound: Comparable>: RangeExpression {
    let upperBound: Bound

    init(_ upperBound: Bound) { self.upperBound = upperBound }

    func contains(_ element: Bound) -> Bool { return element <= upperBound }

    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        return collection.startIndex..<collection.index(after: upperBound)
    }
}

struct PartialRangeFrom<Bound: Comparable>: RangeExpression {
    let lowerBound: Bound

    init(_ lowerBound: Bound) { self.lowerBound = lowerBound }

    func contains(_ element: Bound) -> Bool { return lowerBound <= element }

    func relative<C: Collection>(to collection: C) -> Range<Bound> where C.Index == Bound {
        return lowerBound..<collection.endIndex
    }
}

/// `c[...]` passes this operator itself as the subscript's argument.
enum UnboundedRange_ {
    static postfix func ... (operand: UnboundedRange_) {}
}

typealias UnboundedRange = (UnboundedRange_) -> Void

struct _CountingIterator<Bound: Strideable>: IteratorProtocol {
    var _next: Bound

    mutating func next() -> Bound? {
        let value: Bound = _next
        _next = value.advanced(by: 1)
        return value
    }
}

extension PartialRangeFrom: Sequence where Bound: Strideable, Bound.Stride: SignedInteger {
    typealias Element = Bound
    typealias Iterator = _CountingIterator<Bound>

    func makeIterator() -> _CountingIterator<Bound> { return _CountingIterator<Bound>(_next: lowerBound) }
}
