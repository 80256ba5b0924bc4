// Collections that view another collection, and those of one element.

struct IndexingIterator<Elements: Collection>: IteratorProtocol, Sequence {
    typealias Element = Elements.Element
    let _elements: Elements
    var _position: Elements.Index

    mutating func next() -> Elements.Element? {
        if _position == _elements.endIndex { return nil }
        let element: Elements.Element = _elements[_position]
        _position = _elements.index(after: _position)
        return .some(element)
    }

    func makeIterator() -> IndexingIterator<Elements> { return self }
}

struct Slice<Base: Collection>: Collection {
    typealias Element = Base.Element
    typealias Index = Base.Index
    typealias SubSequence = Slice<Base>

    let _startIndex: Base.Index
    let _endIndex: Base.Index
    let _base: Base

    var base: Base { return _base }
    var startIndex: Base.Index { return _startIndex }
    var endIndex: Base.Index { return _endIndex }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    func distance(from start: Base.Index, to end: Base.Index) -> Int { return _base.distance(from: start, to: end) }
    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { return _base.index(i, offsetBy: distance) }

    func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        return _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    subscript(position: Base.Index) -> Base.Element {
        _trapIf(position < _startIndex || position >= _endIndex, "index", "Index out of bounds")
        return _base[position]
    }

    subscript(bounds: Range<Base.Index>) -> Slice<Base> {
        _checkBounds(bounds)
        return Slice<Base>(_startIndex: bounds.lowerBound, _endIndex: bounds.upperBound, _base: _base)
    }
}

extension Slice: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension Slice: RandomAccessCollection where Base: RandomAccessCollection {}

struct DefaultIndices<Elements: Collection>: Collection {
    typealias Element = Elements.Index
    typealias Index = Elements.Index
    typealias SubSequence = Slice<DefaultIndices<Elements>>
    let _elements: Elements

    var startIndex: Elements.Index { return _elements.startIndex }
    var endIndex: Elements.Index { return _elements.endIndex }
    func index(after i: Elements.Index) -> Elements.Index { return _elements.index(after: i) }
    func index(_ i: Index, offsetBy distance: Int) -> Index { return _elements.index(i, offsetBy: distance) }
    func contains(_ i: Elements.Index) -> Bool { return startIndex <= i && i < endIndex }
    subscript(position: Elements.Index) -> Elements.Index { return position }
}

extension DefaultIndices: BidirectionalCollection where Elements: BidirectionalCollection {
    func index(before i: Elements.Index) -> Elements.Index { return _elements.index(before: i) }
}

// MARK: Reversing

extension BidirectionalCollection {
    func reversed() -> ReversedCollection<Self> { return ReversedCollection<Self>(_base: self) }
}

/// `base` is the index after the element that this one names.
struct _ReversedIndex<Base: Comparable>: Comparable {
    let base: Base

    static func == (lhs: _ReversedIndex<Base>, rhs: _ReversedIndex<Base>) -> Bool { return lhs.base == rhs.base }
    static func < (lhs: _ReversedIndex<Base>, rhs: _ReversedIndex<Base>) -> Bool { return rhs.base < lhs.base }
}

struct ReversedCollection<Base: BidirectionalCollection>: BidirectionalCollection {
    typealias Element = Base.Element
    typealias Index = _ReversedIndex<Base.Index>
    typealias SubSequence = Slice<ReversedCollection<Base>>
    let _base: Base

    var count: Int { return _base.count }
    var startIndex: Index { return _ReversedIndex<Base.Index>(base: _base.endIndex) }
    var endIndex: Index { return _ReversedIndex<Base.Index>(base: _base.startIndex) }
    func index(after i: Index) -> Index { return _ReversedIndex<Base.Index>(base: _base.index(before: i.base)) }
    func index(before i: Index) -> Index { return _ReversedIndex<Base.Index>(base: _base.index(after: i.base)) }
    subscript(position: Index) -> Base.Element { return _base[_base.index(before: position.base)] }
    func distance(from start: Index, to end: Index) -> Int { return _base.distance(from: end.base, to: start.base) }

    func index(_ i: Index, offsetBy distance: Int) -> Index {
        return _ReversedIndex<Base.Index>(base: _base.index(i.base, offsetBy: -distance))
    }

    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        guard let found = _base.index(i.base, offsetBy: -distance, limitedBy: limit.base) else { return nil }
        return .some(_ReversedIndex<Base.Index>(base: found))
    }

    func makeIterator() -> _ReversedIterator<Base> {
        return _ReversedIterator<Base>(_base: _base, _position: _base.endIndex)
    }
}

struct _ReversedIterator<Base: BidirectionalCollection>: IteratorProtocol {
    let _base: Base
    var _position: Base.Index

    mutating func next() -> Base.Element? {
        if _position == _base.startIndex { return nil }
        _position = _base.index(before: _position)
        return .some(_base[_position])
    }
}

struct CollectionOfOne<Element>: RandomAccessCollection {
    typealias Index = Int
    typealias SubSequence = Slice<CollectionOfOne<Element>>
    let _element: Element

    init(_ element: Element) { _element = element }

    var startIndex: Int { return 0 }
    var endIndex: Int { return 1 }

    subscript(position: Int) -> Element {
        _checkIndex(position, 1)
        return _element
    }
}

// MARK: Repeating

func repeatElement<T>(_ element: T, count: Int) -> Repeated<T> {
    _trapIf(count < 0, "precondition", "Repetition count should be non-negative")
    return Repeated<T>(count: count, repeatedValue: element)
}

struct Repeated<Element>: RandomAccessCollection {
    typealias Index = Int
    typealias SubSequence = Slice<Repeated<Element>>
    let count: Int
    let repeatedValue: Element

    var startIndex: Int { return 0 }
    var endIndex: Int { return count }

    subscript(position: Int) -> Element {
        _checkIndex(position, count)
        return repeatedValue
    }
}
