// Lazy sequences over collections. Their closures run again whenever an index or an element is asked for.

protocol LazyCollectionProtocol: Collection, LazySequenceProtocol where Elements: Collection {}

typealias LazyCollection<Base: Collection> = LazySequence<Base>
typealias LazyMapCollection<Base: Collection, Element> = LazyMapSequence<Base, Element>
typealias LazyFilterCollection<Base: Collection> = LazyFilterSequence<Base>
typealias LazyPrefixWhileCollection<Base: Collection> = LazyPrefixWhileSequence<Base>
typealias LazyDropWhileCollection<Base: Collection> = LazyDropWhileSequence<Base>

extension Slice: LazySequenceProtocol where Base: LazySequenceProtocol {}
extension ReversedCollection: LazySequenceProtocol where Base: LazySequenceProtocol {}

// MARK: Each element

extension LazySequence: Collection, LazyCollectionProtocol where Base: Collection {
    typealias Index = Base.Index
    typealias Indices = Base.Indices
    typealias SubSequence = Slice<LazySequence<Base>>

    var indices: Base.Indices { return _base.indices }
    var count: Int { return _base.count }
    var startIndex: Base.Index { return _base.startIndex }
    var endIndex: Base.Index { return _base.endIndex }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { return _base.index(i, offsetBy: distance) }
    func distance(from start: Base.Index, to end: Base.Index) -> Int { return _base.distance(from: start, to: end) }

    func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        return _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    subscript(position: Base.Index) -> Base.Element { return _base[position] }
}

extension LazySequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension LazySequence: RandomAccessCollection where Base: RandomAccessCollection {}

extension LazyMapSequence: Collection, LazyCollectionProtocol where Base: Collection {
    typealias Index = Base.Index
    typealias Indices = Base.Indices
    typealias SubSequence = LazyMapSequence<Base.SubSequence, Element>

    var indices: Base.Indices { return _base.indices }
    var count: Int { return _base.count }
    var isEmpty: Bool { return _base.isEmpty }
    var startIndex: Base.Index { return _base.startIndex }
    var endIndex: Base.Index { return _base.endIndex }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    func index(_ i: Base.Index, offsetBy distance: Int) -> Base.Index { return _base.index(i, offsetBy: distance) }
    func distance(from start: Base.Index, to end: Base.Index) -> Int { return _base.distance(from: start, to: end) }

    func index(_ i: Base.Index, offsetBy distance: Int, limitedBy limit: Base.Index) -> Base.Index? {
        return _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    subscript(position: Base.Index) -> Element { return _transform(_base[position]) }

    subscript(bounds: Range<Base.Index>) -> LazyMapSequence<Base.SubSequence, Element> {
        return LazyMapSequence<Base.SubSequence, Element>(_base: _base[bounds], _transform: _transform)
    }
}

extension LazyMapSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

extension LazyMapSequence: RandomAccessCollection where Base: RandomAccessCollection {}

// MARK: Some of the elements

extension LazyFilterSequence: Collection, LazyCollectionProtocol where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = LazyFilterSequence<Base.SubSequence>

    var startIndex: Base.Index { return _match(from: _base.startIndex) }
    var endIndex: Base.Index { return _base.endIndex }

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

extension LazyFilterSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _match(before: i) }
}

extension LazyDropWhileSequence: Collection, LazyCollectionProtocol where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = Slice<LazyDropWhileSequence<Base>>

    var startIndex: Base.Index { return _base._index(while: _predicate) }
    var endIndex: Base.Index { return _base.endIndex }
    func index(after i: Base.Index) -> Base.Index { return _base.index(after: i) }
    subscript(position: Base.Index) -> Base.Element { return _base[position] }
}

extension LazyDropWhileSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index { return _base.index(before: i) }
}

// The end is the base's, to which the index jumps from the last element that passes.
extension LazyPrefixWhileSequence: Collection, LazyCollectionProtocol where Base: Collection {
    typealias Index = Base.Index
    typealias SubSequence = Slice<LazyPrefixWhileSequence<Base>>

    var startIndex: Base.Index { return _passing(_base.startIndex) }
    var endIndex: Base.Index { return _base.endIndex }
    func index(after i: Base.Index) -> Base.Index { return _passing(_base.index(after: i)) }
    subscript(position: Base.Index) -> Base.Element { return _base[position] }

    func _passing(_ i: Base.Index) -> Base.Index { return i != endIndex && _predicate(_base[i]) ? i : endIndex }
}

extension LazyPrefixWhileSequence: BidirectionalCollection where Base: BidirectionalCollection {
    func index(before i: Base.Index) -> Base.Index {
        return _base.index(before: i == endIndex ? _base._index(while: _predicate) : i)
    }
}
