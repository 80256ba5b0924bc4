// Collections that view another collection.

struct IndexingIterator<Elements: Collection>: IteratorProtocol, Sequence {
    typealias Element = Elements.Element
    let _elements: Elements
    var _position: Elements.Index

    mutating func next() -> Elements.Element? { return _elements._next(&_position) }
    func makeIterator() -> IndexingIterator<Elements> { return self }
}

extension IndexingIterator {
    init(_elements: Elements) { self.init(_elements: _elements, _position: _elements.startIndex) }
}

struct Slice<Base: Collection>: Collection {
    typealias Element = Base.Element
    typealias Index = Base.Index
    typealias Indices = Base.Indices
    typealias SubSequence = Slice<Base>

    var _startIndex: Base.Index
    var _endIndex: Base.Index
    var _base: Base

    var indices: Base.Indices { return _base.indices._slice(_startIndex, _endIndex) }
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
        _check(position)
        return _base[position]
    }

    func _check(_ position: Base.Index) {
        _trapIf(position < _startIndex || position >= _endIndex, "index", "Index out of bounds")
    }

    subscript(bounds: Range<Base.Index>) -> Slice<Base> {
        _checkBounds(bounds)
        return Slice<Base>(_startIndex: bounds.lowerBound, _endIndex: bounds.upperBound, _base: _base)
    }
}

extension Slice {
    init(base: Base, bounds: Range<Base.Index>) {
        base._checkBounds(bounds)
        self.init(_startIndex: bounds.lowerBound, _endIndex: bounds.upperBound, _base: base)
    }
}

extension Slice: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension Slice: RandomAccessCollection where Base: RandomAccessCollection {}

extension Slice: MutableCollection where Base: MutableCollection {
    subscript(position: Base.Index) -> Base.Element {
        get {
            _check(position)
            return _base[position]
        }
        set {
            _check(position)
            _base[position] = newValue
        }
    }

    subscript(bounds: Range<Base.Index>) -> Slice<Base> {
        get {
            _checkBounds(bounds)
            return Slice<Base>(_startIndex: bounds.lowerBound, _endIndex: bounds.upperBound, _base: _base)
        }
        set { _overwrite(bounds, with: newValue) }
    }
}

extension Slice: RangeReplaceableCollection where Base: RangeReplaceableCollection {
    init() {
        let base: Base = Base()
        self.init(_startIndex: base.startIndex, _endIndex: base.endIndex, _base: base)
    }

    // The change may invalidate every index, so the ends are found again by counting.
    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Base.Index>, with newElements: C)
    where C.Element == Base.Element {
        _checkBounds(bounds)
        let offset: Int = _base.distance(from: _base.startIndex, to: _startIndex)
        let length: Int = count - distance(from: bounds.lowerBound, to: bounds.upperBound) + newElements.count
        _base.replaceSubrange(bounds, with: newElements)
        _startIndex = _base.index(_base.startIndex, offsetBy: offset)
        _endIndex = _base.index(_startIndex, offsetBy: length)
    }
}

struct DefaultIndices<Elements: Collection>: Collection {
    typealias Element = Elements.Index
    typealias Index = Elements.Index
    typealias Indices = DefaultIndices<Elements>
    typealias SubSequence = DefaultIndices<Elements>
    let _elements: Elements
    let _startIndex: Elements.Index
    let _endIndex: Elements.Index

    var startIndex: Elements.Index { return _startIndex }
    var endIndex: Elements.Index { return _endIndex }
    var indices: DefaultIndices<Elements> { return self }
    func index(after i: Elements.Index) -> Elements.Index { return _elements.index(after: i) }
    func index(_ i: Index, offsetBy distance: Int) -> Index { return _elements.index(i, offsetBy: distance) }
    func distance(from start: Index, to end: Index) -> Int { return _elements.distance(from: start, to: end) }
    subscript(position: Elements.Index) -> Elements.Index { return position }

    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        return _elements.index(i, offsetBy: distance, limitedBy: limit)
    }

    subscript(bounds: Range<Elements.Index>) -> DefaultIndices<Elements> {
        return DefaultIndices<Elements>(
            _elements: _elements, _startIndex: bounds.lowerBound, _endIndex: bounds.upperBound)
    }
}

extension DefaultIndices: RandomAccessCollection where Elements: RandomAccessCollection {}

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

    init(base: Base) { self.base = base }
    init(_ base: Base) { self.base = base }

    static func == (lhs: _ReversedIndex<Base>, rhs: _ReversedIndex<Base>) -> Bool { return lhs.base == rhs.base }
    static func < (lhs: _ReversedIndex<Base>, rhs: _ReversedIndex<Base>) -> Bool { return rhs.base < lhs.base }
}

struct ReversedCollection<Base: BidirectionalCollection>: BidirectionalCollection {
    typealias Element = Base.Element
    typealias Index = _ReversedIndex<Base.Index>
    typealias SubSequence = Slice<ReversedCollection<Base>>
    let _base: Base

    func reversed() -> Base { return _base }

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

extension ReversedCollection: RandomAccessCollection where Base: RandomAccessCollection {}
extension _ReversedIndex: Hashable where Base: Hashable {
    func hash(into hasher: inout Hasher) { base.hash(into: &hasher) }
}

struct _ReversedIterator<Base: BidirectionalCollection>: IteratorProtocol, Sequence {
    let _base: Base
    var _position: Base.Index

    mutating func next() -> Base.Element? {
        if _position == _base.startIndex { return nil }
        _position = _base.index(before: _position)
        return .some(_base[_position])
    }
}
