// Iterators, sequences and collections that hide the type that they wrap.

struct AnyIterator<Element>: IteratorProtocol, Sequence {
    let _next: () -> Element?

    init(_ body: @escaping () -> Element?) { _next = body }

    init<I: IteratorProtocol>(_ base: I) where I.Element == Element {
        var iterator: I = base
        _next = { () -> Element? in iterator.next() }
    }

    func next() -> Element? { return _next() }
    func makeIterator() -> AnyIterator<Element> { return self }
}

struct AnySequence<Element>: Sequence {
    let _makeIterator: () -> AnyIterator<Element>

    init<S: Sequence>(_ base: S) where S.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(base.makeIterator()) }
    }

    init<I: IteratorProtocol>(_ makeIterator: @escaping () -> I) where I.Element == Element {
        _makeIterator = { () -> AnyIterator<Element> in AnyIterator<Element>(makeIterator()) }
    }

    func makeIterator() -> AnyIterator<Element> { return _makeIterator() }
}

// MARK: Collections

struct AnyIndex: Comparable {
    let _value: Any
    let _isLess: (Any, Any) -> Bool

    init<Base: Comparable>(_ base: Base) {
        _value = base
        _isLess = { (left: Any, right: Any) -> Bool in (left as! Base) < (right as! Base) }
    }

    static func == (lhs: AnyIndex, rhs: AnyIndex) -> Bool { return !(lhs < rhs) && !(rhs < lhs) }
    static func < (lhs: AnyIndex, rhs: AnyIndex) -> Bool { return lhs._isLess(lhs._value, rhs._value) }
}

/// A collection's operations as closures. A slice has the same ones and other bounds, so slicing makes no new type.
struct _ErasedCollection<Element> {
    var bounds: Range<AnyIndex>
    let element: (AnyIndex) -> Element
    let successor: (AnyIndex) -> AnyIndex
    let offset: (AnyIndex, Int) -> AnyIndex
    let limitedOffset: (AnyIndex, Int, AnyIndex) -> AnyIndex?
    let distance: (AnyIndex, AnyIndex) -> Int

    init<C: Collection>(_ base: C) where C.Element == Element {
        let open = { (index: AnyIndex) -> C.Index in index._value as! C.Index }
        bounds = AnyIndex(base.startIndex)..<AnyIndex(base.endIndex)
        element = { base[open($0)] }
        successor = { AnyIndex(base.index(after: open($0))) }
        offset = { AnyIndex(base.index(open($0), offsetBy: $1)) }
        limitedOffset = { base.index(open($0), offsetBy: $1, limitedBy: open($2)).map { AnyIndex($0) } }
        distance = { base.distance(from: open($0), to: open($1)) }
    }
}

protocol _ErasingCollection: Collection where Index == AnyIndex, SubSequence == Self {
    var _erased: _ErasedCollection<Element> { get set }
}

extension _ErasingCollection {
    var startIndex: AnyIndex { return _erased.bounds.lowerBound }
    var endIndex: AnyIndex { return _erased.bounds.upperBound }
    func index(after i: AnyIndex) -> AnyIndex { return _erased.successor(i) }
    func distance(from start: AnyIndex, to end: AnyIndex) -> Int { return _erased.distance(start, end) }

    subscript(position: AnyIndex) -> Element {
        _trapIf(!_erased.bounds.contains(position), "index", "Index out of range")
        return _erased.element(position)
    }

    subscript(bounds: Range<AnyIndex>) -> Self {
        _checkBounds(bounds)
        var slice: Self = self
        slice._erased.bounds = bounds
        return slice
    }
}

struct AnyCollection<Element>: _ErasingCollection {
    typealias Index = AnyIndex
    typealias SubSequence = AnyCollection<Element>
    var _erased: _ErasedCollection<Element>

    init<C: Collection>(_ base: C) where C.Element == Element { _erased = _ErasedCollection<Element>(base) }

    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.offset(i, distance) }

    func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        return _erased.limitedOffset(i, distance, limit)
    }
}

struct AnyBidirectionalCollection<Element>: _ErasingCollection, BidirectionalCollection {
    typealias Index = AnyIndex
    typealias SubSequence = AnyBidirectionalCollection<Element>
    var _erased: _ErasedCollection<Element>

    init<C: BidirectionalCollection>(_ base: C) where C.Element == Element {
        _erased = _ErasedCollection<Element>(base)
    }

    func index(before i: AnyIndex) -> AnyIndex { return _erased.offset(i, -1) }
    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.offset(i, distance) }
}

struct AnyRandomAccessCollection<Element>: _ErasingCollection, RandomAccessCollection {
    typealias Index = AnyIndex
    typealias SubSequence = AnyRandomAccessCollection<Element>
    var _erased: _ErasedCollection<Element>

    init<C: RandomAccessCollection>(_ base: C) where C.Element == Element { _erased = _ErasedCollection<Element>(base) }

    func index(before i: AnyIndex) -> AnyIndex { return _erased.offset(i, -1) }
    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.offset(i, distance) }
}
