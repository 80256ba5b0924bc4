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

/// Most collections count with `Int`, which needs no box.
struct AnyIndex: Comparable {
    let _number: Int
    let _box: _AnyIndexBox?

    init<Base: Comparable>(_ base: Base) {
        if let number = base as? Int, Base.self == Int.self {
            (_number, _box) = (number, nil)
        } else {
            (_number, _box) = (0, _IndexBox<Base>(base))
        }
    }

    func _base<Base: Comparable>() -> Base {
        if Base.self == Int.self && _box == nil { return _number as! Base }
        guard let box = _box as? _IndexBox<Base> else { _trap("precondition", "Base index types differ") }
        return box.base
    }

    static func == (lhs: AnyIndex, rhs: AnyIndex) -> Bool { return lhs._box?.equals(rhs) ?? (lhs._number == rhs._base()) }
    static func < (lhs: AnyIndex, rhs: AnyIndex) -> Bool { return lhs._box?.precedes(rhs) ?? (lhs._number < rhs._base()) }
}

func _abstract() -> Never { _trap("fatal", "A subclass overrides this method") }

class _AnyIndexBox {
    func equals(_ other: AnyIndex) -> Bool { _abstract() }
    func precedes(_ other: AnyIndex) -> Bool { _abstract() }
}

final class _IndexBox<Base: Comparable>: _AnyIndexBox {
    let base: Base

    init(_ base: Base) { self.base = base }

    override func equals(_ other: AnyIndex) -> Bool { return base == other._base() }
    override func precedes(_ other: AnyIndex) -> Bool { return base < other._base() }
}

/// A collection's operations as methods. A slice has the same box and other bounds, so slicing makes no new type.
class _AnyCollectionBox<Element> {
    func element(at i: AnyIndex, in bounds: Range<AnyIndex>) -> Element { _abstract() }
    /// The element at `position`, unless that is `end`, and the position after it.
    func next(_ position: AnyIndex, before end: AnyIndex) -> (Element?, AnyIndex) { _abstract() }
    func index(after i: AnyIndex) -> AnyIndex { _abstract() }
    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { _abstract() }
    func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? { _abstract() }
    func distance(from start: AnyIndex, to end: AnyIndex) -> Int { _abstract() }
}

final class _CollectionBox<Base: Collection>: _AnyCollectionBox<Base.Element> {
    let base: Base

    init(_ base: Base) { self.base = base }

    override func element(at i: AnyIndex, in bounds: Range<AnyIndex>) -> Base.Element {
        let (position, start, end): (Base.Index, Base.Index, Base.Index) =
            (i._base(), bounds.lowerBound._base(), bounds.upperBound._base())
        _trapIf(position < start || position >= end, "index", "Index out of range")
        return base[position]
    }

    override func next(_ position: AnyIndex, before end: AnyIndex) -> (Base.Element?, AnyIndex) {
        let i: Base.Index = position._base()
        if i == end._base() { return (nil, position) }
        return (.some(base[i]), AnyIndex(base.index(after: i)))
    }

    override func index(after i: AnyIndex) -> AnyIndex { return AnyIndex(base.index(after: i._base())) }

    override func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex {
        return AnyIndex(base.index(i._base(), offsetBy: distance))
    }

    override func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        guard let found = base.index(i._base(), offsetBy: distance, limitedBy: limit._base()) else { return nil }
        return AnyIndex(found)
    }

    override func distance(from start: AnyIndex, to end: AnyIndex) -> Int {
        return base.distance(from: start._base(), to: end._base())
    }
}

struct _ErasedCollection<Element> {
    var bounds: Range<AnyIndex>
    let box: _AnyCollectionBox<Element>

    init<C: Collection>(_ base: C) where C.Element == Element {
        bounds = Range<AnyIndex>(lowerBound: AnyIndex(base.startIndex), upperBound: AnyIndex(base.endIndex))
        box = _CollectionBox<C>(base)
    }
}

protocol _ErasingCollection: Collection where Index == AnyIndex, SubSequence == Self {
    var _erased: _ErasedCollection<Element> { get set }
}

extension _ErasingCollection {
    var startIndex: AnyIndex { return _erased.bounds.lowerBound }
    var endIndex: AnyIndex { return _erased.bounds.upperBound }
    func index(after i: AnyIndex) -> AnyIndex { return _erased.box.index(after: i) }
    func distance(from start: AnyIndex, to end: AnyIndex) -> Int { return _erased.box.distance(from: start, to: end) }
    subscript(position: AnyIndex) -> Element { return _erased.box.element(at: position, in: _erased.bounds) }

    func _next(_ position: inout AnyIndex) -> Element? {
        let (element, following): (Element?, AnyIndex) = _erased.box.next(position, before: endIndex)
        position = following
        return element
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

    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.box.index(i, offsetBy: distance) }

    func index(_ i: AnyIndex, offsetBy distance: Int, limitedBy limit: AnyIndex) -> AnyIndex? {
        return _erased.box.index(i, offsetBy: distance, limitedBy: limit)
    }
}

struct AnyBidirectionalCollection<Element>: _ErasingCollection, BidirectionalCollection {
    typealias Index = AnyIndex
    typealias SubSequence = AnyBidirectionalCollection<Element>
    var _erased: _ErasedCollection<Element>

    init<C: BidirectionalCollection>(_ base: C) where C.Element == Element { _erased = _ErasedCollection<Element>(base) }

    func index(before i: AnyIndex) -> AnyIndex { return _erased.box.index(i, offsetBy: -1) }
    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.box.index(i, offsetBy: distance) }
}

struct AnyRandomAccessCollection<Element>: _ErasingCollection, RandomAccessCollection {
    typealias Index = AnyIndex
    typealias SubSequence = AnyRandomAccessCollection<Element>
    var _erased: _ErasedCollection<Element>

    init<C: RandomAccessCollection>(_ base: C) where C.Element == Element { _erased = _ErasedCollection<Element>(base) }

    func index(before i: AnyIndex) -> AnyIndex { return _erased.box.index(i, offsetBy: -1) }
    func index(_ i: AnyIndex, offsetBy distance: Int) -> AnyIndex { return _erased.box.index(i, offsetBy: distance) }
}
