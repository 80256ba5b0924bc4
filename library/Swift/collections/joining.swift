// A sequence of sequences as one sequence.

extension Sequence where Element: Sequence {
    func joined() -> FlattenSequence<Self> { return FlattenSequence<Self>(_base: self) }

    func joined<S: Sequence>(separator: S) -> JoinedSequence<Self> where S.Element == Element.Element {
        return JoinedSequence<Self>(_base: self, _separator: ContiguousArray<Element.Element>(separator))
    }
}

struct JoinedSequence<Base: Sequence>: Sequence where Base.Element: Sequence {
    typealias Element = Base.Element.Element
    let _base: Base
    let _separator: ContiguousArray<Base.Element.Element>

    func makeIterator() -> _JoiningIterator<Base> { return _JoiningIterator<Base>(_base, _separator._array) }
}

struct FlattenSequence<Base: Sequence>: Sequence where Base.Element: Sequence {
    typealias Element = Base.Element.Element
    let _base: Base

    var underestimatedCount: Int { return 0 }
    func makeIterator() -> _JoiningIterator<Base> { return _JoiningIterator<Base>(_base, []) }
}

typealias FlattenCollection<Base: Collection> = FlattenSequence<Base> where Base.Element: Collection

struct _JoiningIterator<Base: Sequence>: IteratorProtocol where Base.Element: Sequence {
    let _separator: [Base.Element.Element]
    /// How much of the separator has been given since the last part.
    var _given: Int
    var _outer: Base.Iterator
    var _inner: Base.Element.Iterator?

    init(_ base: Base, _ separator: [Base.Element.Element]) {
        _separator = separator
        _given = separator.count
        _outer = base.makeIterator()
        _inner = nil
    }

    mutating func next() -> Base.Element.Element? {
        while _given == _separator.count {
            if _inner != nil, let element = _inner!.next() { return .some(element) }
            guard let part = _outer.next() else { return nil }
            if _inner != nil { _given = 0 }
            _inner = .some(part.makeIterator())
        }
        _given &+= 1
        return .some(_separator[_given &- 1])
    }
}

/// The end has no inner index.
struct _FlattenIndex<Outer: Comparable, Inner: Comparable>: Comparable {
    let _outer: Outer
    let _inner: Inner?

    static func == (lhs: Self, rhs: Self) -> Bool { return lhs._outer == rhs._outer && lhs._inner == rhs._inner }

    static func < (lhs: Self, rhs: Self) -> Bool {
        guard lhs._outer == rhs._outer, let left = lhs._inner, let right = rhs._inner else {
            return lhs._outer < rhs._outer
        }
        return left < right
    }
}

extension FlattenSequence: Collection where Base: Collection, Base.Element: Collection {
    typealias Index = _FlattenIndex<Base.Index, Base.Element.Index>
    typealias SubSequence = Slice<FlattenSequence<Base>>

    var startIndex: Index { return _firstIndex(from: _base.startIndex) }
    var endIndex: Index { return Index(_outer: _base.endIndex, _inner: nil) }
    subscript(position: Index) -> Base.Element.Element { return _base[position._outer][position._inner!] }

    func _firstIndex(from start: Base.Index) -> Index {
        var outer: Base.Index = start
        while outer != _base.endIndex {
            let part: Base.Element = _base[outer]
            if !part.isEmpty { return Index(_outer: outer, _inner: .some(part.startIndex)) }
            outer = _base.index(after: outer)
        }
        return endIndex
    }

    func index(after i: Index) -> Index {
        let part: Base.Element = _base[i._outer]
        let inner: Base.Element.Index = part.index(after: i._inner!)
        if inner != part.endIndex { return Index(_outer: i._outer, _inner: .some(inner)) }
        return _firstIndex(from: _base.index(after: i._outer))
    }

    func index(_ i: Index, offsetBy distance: Int) -> Index {
        var position: Index = i
        for _ in 0..<distance.magnitude { position = distance < 0 ? _index(before: position) : index(after: position) }
        return position
    }

    /// Traps unless the collections can step back.
    func _index(before i: Index) -> Index {
        var (outer, inner) = (i._outer, i._inner)
        while inner == nil || inner! == _base[outer].startIndex {
            outer = _base.index(outer, offsetBy: -1)
            inner = .some(_base[outer].endIndex)
        }
        return Index(_outer: outer, _inner: .some(_base[outer].index(inner!, offsetBy: -1)))
    }
}

extension FlattenSequence: BidirectionalCollection
where Base: BidirectionalCollection, Base.Element: BidirectionalCollection {
    func index(before i: Index) -> Index { return _index(before: i) }
}
