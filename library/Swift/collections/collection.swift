// `Collection`, `BidirectionalCollection` and `RandomAccessCollection`.

protocol Collection<Element>: Sequence {
    associatedtype Index: Comparable
    associatedtype SubSequence: Collection = Slice<Self>
    where SubSequence.Element == Element, SubSequence.Index == Index, SubSequence.SubSequence == SubSequence
    associatedtype Indices: Collection
    where Indices.Element == Index, Indices.Index == Index, Indices.SubSequence == Indices

    var startIndex: Index { get }
    var endIndex: Index { get }
    var indices: Indices { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    subscript(position: Index) -> Element { get }
    subscript(bounds: Range<Index>) -> SubSequence { get }
    func index(after i: Index) -> Index
    func index(_ i: Index, offsetBy distance: Int) -> Index
    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index?
    func distance(from start: Index, to end: Index) -> Int
    func formIndex(after i: inout Index)

    /// The answer to `firstIndex(of:)` and `lastIndex(of:)`, from a collection that need not search.
    func _knownIndex(of element: Element) -> Index??
    /// One step of an `IndexingIterator`. Its position is always valid, which spares some collections their checks.
    func _next(_ position: inout Index) -> Element?
}

protocol BidirectionalCollection<Element>: Collection
where SubSequence: BidirectionalCollection, Indices: BidirectionalCollection {
    func index(before i: Index) -> Index
    func formIndex(before i: inout Index)
}

protocol RandomAccessCollection<Element>: BidirectionalCollection
where SubSequence: RandomAccessCollection, Indices: RandomAccessCollection {}

// MARK: Indices

extension Collection {
    typealias IndexDistance = Int

    func makeIterator() -> IndexingIterator<Self> {
        return IndexingIterator<Self>(_elements: self, _position: startIndex)
    }

    func _next(_ position: inout Index) -> Element? {
        if position == endIndex { return nil }
        let element: Element = self[position]
        position = index(after: position)
        return .some(element)
    }

    var count: Int { return distance(from: startIndex, to: endIndex) }
    var underestimatedCount: Int { return count }
    var isEmpty: Bool { return startIndex == endIndex }
    func _knownIndex(of element: Element) -> Index?? { return nil }

    var indices: DefaultIndices<Self> {
        return DefaultIndices<Self>(_elements: self, _startIndex: startIndex, _endIndex: endIndex)
    }

    var first: Element? {
        let start: Index = startIndex
        if start == endIndex { return nil }
        return .some(self[start])
    }

    /// By index, which a lazy collection or a program's own can tell.
    func map<T>(_ transform: (Element) throws -> T) rethrows -> [T] {
        let total: Int = count
        if total == 0 { return [] }
        let buffer: _Buffer<T> = _Buffer<T>(capacity: total)
        var position: Index = startIndex
        for offset in 0..<total {
            buffer.initializeNext(at: offset, to: try transform(self[position]))
            position = index(after: position)
        }
        buffer.setCount(total)
        return Array<T>(_buffer: buffer)
    }

    func index(_ i: Index, offsetBy distance: Int) -> Index {
        _trapIf(distance < 0, "precondition", "Only BidirectionalCollections can be advanced by a negative amount")
        var position: Index = i
        for _ in 0..<distance { position = index(after: position) }
        return position
    }

    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        return _walk(from: i, by: distance, limitedBy: limit)
    }

    func _walk(from i: Index, by distance: Int, limitedBy limit: Index) -> Index? {
        var position: Index = i
        for _ in 0..<distance.magnitude {
            if position == limit { return nil }
            position = distance < 0 ? index(position, offsetBy: -1) : index(after: position)
        }
        return .some(position)
    }

    /// Like `_walk`, for a collection that measures distances in constant time.
    func _jump(from i: Index, by distance: Int, limitedBy limit: Index) -> Index? {
        let room: Int = self.distance(from: i, to: limit)
        let passesLimit: Bool = distance > 0 ? room >= 0 && room < distance : room <= 0 && distance < room
        if passesLimit { return nil }
        return .some(index(i, offsetBy: distance))
    }

    func distance(from start: Index, to end: Index) -> Int {
        if end < start { return -distance(from: end, to: start) }
        var position: Index = start
        var steps: Int = 0
        while position != end {
            position = index(after: position)
            steps &+= 1
        }
        return steps
    }

    func formIndex(after i: inout Index) { i = index(after: i) }
    func formIndex(_ i: inout Index, offsetBy distance: Int) { i = index(i, offsetBy: distance) }

    func formIndex(_ i: inout Index, offsetBy distance: Int, limitedBy limit: Index) -> Bool {
        let found: Index? = index(i, offsetBy: distance, limitedBy: limit)
        i = found ?? limit
        return found != nil
    }

    func _checkBounds(_ bounds: Range<Index>) {
        _trapIf(bounds.lowerBound < startIndex || endIndex < bounds.upperBound, "index", "Range out of bounds")
    }
}

extension BidirectionalCollection {
    var last: Element? {
        if isEmpty { return nil }
        return .some(self[index(before: endIndex)])
    }

    func index(_ i: Index, offsetBy distance: Int) -> Index {
        var position: Index = i
        if distance < 0 {
            for _ in distance..<0 { position = index(before: position) }
        } else {
            for _ in 0..<distance { position = index(after: position) }
        }
        return position
    }

    func formIndex(before i: inout Index) { i = index(before: i) }
}

extension RandomAccessCollection {
    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index? {
        return _jump(from: i, by: distance, limitedBy: limit)
    }
}

extension RandomAccessCollection where Index: Strideable, Index.Stride == Int {
    var indices: Range<Index> { return Range<Index>(lowerBound: startIndex, upperBound: endIndex) }

    func index(after i: Index) -> Index {
        _trapIf(i < startIndex || endIndex <= i, "index", "Index out of bounds")
        return i.advanced(by: 1)
    }

    func index(before i: Index) -> Index {
        _trapIf(i <= startIndex || endIndex < i, "index", "Index out of bounds")
        return i.advanced(by: -1)
    }

    func index(_ i: Index, offsetBy distance: Int) -> Index { return _inBounds(i.advanced(by: distance)) }
    func distance(from start: Index, to end: Index) -> Int { return _inBounds(start).distance(to: _inBounds(end)) }

    private func _inBounds(_ i: Index) -> Index {
        _trapIf(i < startIndex || endIndex < i, "index", "Index out of bounds")
        return i
    }
}

/// The collections whose indices, as in Swift, are checked only when they are used to reach an element.
protocol _UncheckedIndices: RandomAccessCollection where Index == Int {}

extension _UncheckedIndices {
    func index(after i: Int) -> Int { return i + 1 }
    func index(before i: Int) -> Int { return i - 1 }
    func index(_ i: Int, offsetBy distance: Int) -> Int { return i + distance }
    func distance(from start: Int, to end: Int) -> Int { return end - start }
}

/// The index of a collection that numbers its elements from zero, but hides the numbers.
struct _Offset: Comparable, Hashable {
    let _value: Int

    static func == (lhs: _Offset, rhs: _Offset) -> Bool { return lhs._value == rhs._value }
    static func < (lhs: _Offset, rhs: _Offset) -> Bool { return lhs._value < rhs._value }
    func hash(into hasher: inout Hasher) { _value.hash(into: &hasher) }
}

extension Collection where Index == _Offset {
    func index(after i: _Offset) -> _Offset {
        _checkIndex(i._value, endIndex._value)
        return _Offset(_value: i._value &+ 1)
    }

    func index(_ i: _Offset, offsetBy distance: Int) -> _Offset { return _Offset(_value: i._value + distance) }
    func distance(from start: _Offset, to end: _Offset) -> Int { return end._value - start._value }
}
