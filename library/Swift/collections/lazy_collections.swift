// Lazy sequences over collections. Their closures run again whenever an index or an element is asked for.

extension LazySequence: Collection where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = Slice<LazySequence<Base>>

    var startIndex: Base.Index { return _base.startIndex }
    var endIndex: Base.Index { return _base.endIndex }
    var count: Int { return _base.count }
    var isEmpty: Bool { return _base.isEmpty }
    var first: Base.Element? { return _base.first }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { return _base.index(i, offsetBy: distance) }
    subscript(position: Base.Index) -> Base.Element { return _base[position] }
}

extension LazyMapSequence: Collection where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = LazyMapSequence<Base.SubSequence, Element>

    var startIndex: Base.Index { return _base.startIndex }
    var endIndex: Base.Index { return _base.endIndex }
    var count: Int { return _base.count }
    var isEmpty: Bool { return _base.isEmpty }
    var first: Element? { return _base.first.map(_transform) }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { return _base.index(i, offsetBy: distance) }
    subscript(position: Base.Index) -> Element { return _transform(_base[position]) }

    subscript(bounds: Range<Base.Index>) -> LazyMapSequence<Base.SubSequence, Element> {
        return LazyMapSequence<Base.SubSequence, Element>(_base: _base[bounds], _transform: _transform)
    }
}

extension LazyFilterSequence: Collection where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = LazyFilterSequence<Base.SubSequence>

    var startIndex: Base.Index { return _match(from: _base.startIndex) }
    var endIndex: Base.Index { return _base.endIndex }
    var count: Int { return distance(from: startIndex, to: endIndex) }
    var isEmpty: Bool { return startIndex == endIndex }
    var first: Base.Element? { return _first }

    func _match(from start: Base.Index) -> Base.Index {
        var position: Base.Index = start
        while position != _base.endIndex && !_predicate(_base[position]) { position = _base.index(after: position) }
        return position
    }

    func _match(before end: Base.Index) -> Base.Index {
        var position: Base.Index = end
        repeat { position = _base.index(position, offsetBy: -1) } while !_predicate(_base[position])
        return position
    }

    func index(after i: Base.Index) -> Base.Index { return _match(from: _base.index(after: i)) }

    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index {
        var position: Base.Index = i
        for _ in 0..<abs(distance) { position = distance < 0 ? _match(before: position) : index(after: position) }
        return position
    }

    subscript(position: Base.Index) -> Base.Element { return _base[position] }

    subscript(bounds: Range<Base.Index>) -> LazyFilterSequence<Base.SubSequence> {
        return LazyFilterSequence<Base.SubSequence>(_base: _base[bounds], _predicate: _predicate)
    }
}

extension LazySequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension LazyMapSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension LazyFilterSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _match(before: i) }
}

extension Slice: LazySequenceProtocol where Base: LazySequenceProtocol {}
