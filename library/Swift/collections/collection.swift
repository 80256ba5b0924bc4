// `Collection`, `BidirectionalCollection` and `RandomAccessCollection`.

protocol Collection<Element>: Sequence {
    associatedtype Index: Comparable
    associatedtype SubSequence: Collection = Slice<Self>
    where SubSequence.Element == Element, SubSequence.Index == Index, SubSequence.SubSequence == SubSequence

    var startIndex: Index { get }
    var endIndex: Index { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    subscript(position: Index) -> Element { get }
    subscript(bounds: Range<Index>) -> SubSequence { get }
    func index(after i: Index) -> Index
    func index(_ i: Index, offsetBy distance: Int) -> Index
    func index(_ i: Index, offsetBy distance: Int, limitedBy limit: Index) -> Index?
    func distance(from start: Index, to end: Index) -> Int
}

protocol BidirectionalCollection<Element>: Collection {
    func index(before i: Index) -> Index
}

protocol RandomAccessCollection<Element>: BidirectionalCollection {}

// MARK: Indices

extension Collection {
    func makeIterator() -> IndexingIterator<Self> {
        return IndexingIterator<Self>(_elements: self, _position: startIndex)
    }

    var count: Int { return distance(from: startIndex, to: endIndex) }
    var underestimatedCount: Int { return count }
    var isEmpty: Bool { return startIndex == endIndex }
    var indices: DefaultIndices<Self> { return DefaultIndices<Self>(_elements: self) }

    var first: Element? { return _first }

    var _first: Element? {
        let start: Index = startIndex
        if start == endIndex { return nil }
        return .some(self[start])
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
        let step: Int = distance < 0 ? -1 : 1
        var position: Index = i
        for _ in 0..<(distance * step) {
            if position == limit { return nil }
            position = index(position, offsetBy: step)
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

extension RandomAccessCollection where Index == Int {
    var indices: Range<Int> { return Range<Int>(lowerBound: startIndex, upperBound: endIndex) }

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
    func index(after i: _Offset) -> _Offset { return _Offset(_value: i._value + 1) }
    func index(before i: _Offset) -> _Offset { return _Offset(_value: i._value - 1) }
    func index(_ i: _Offset, offsetBy distance: Int) -> _Offset { return _Offset(_value: i._value + distance) }
    func distance(from start: _Offset, to end: _Offset) -> Int { return end._value - start._value }
}

// MARK: Searching

extension Collection {
    func firstIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position: Index = startIndex
        while position != endIndex {
            if try predicate(self[position]) { return .some(position) }
            position = index(after: position)
        }
        return nil
    }
}

extension Collection where Element: Equatable {
    func firstIndex(of wanted: Element) -> Index? {
        return firstIndex(where: { (element: Element) -> Bool in element == wanted })
    }

    func index(of wanted: Element) -> Index? { return firstIndex(of: wanted) }

    func firstRange(of pattern: [Element]) -> Range<Index>? {
        let matches = { (start: Index) -> Bool in self.suffix(from: start).starts(with: pattern) }
        guard let start = indices.first(where: matches) else { return nil }
        return start..<index(start, offsetBy: pattern.count)
    }
}

extension BidirectionalCollection {
    func lastIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position: Index = endIndex
        while position != startIndex {
            position = index(before: position)
            if try predicate(self[position]) { return .some(position) }
        }
        return nil
    }

    func last(where predicate: (Element) throws -> Bool) rethrows -> Element? {
        guard let position = try lastIndex(where: predicate) else { return nil }
        return .some(self[position])
    }
}

extension BidirectionalCollection where Element: Equatable {
    func lastIndex(of wanted: Element) -> Index? {
        return lastIndex(where: { (element: Element) -> Bool in element == wanted })
    }
}

// MARK: Slicing

extension Collection where SubSequence == Slice<Self> {
    subscript(bounds: Range<Index>) -> Slice<Self> {
        _checkBounds(bounds)
        return Slice<Self>(_startIndex: bounds.lowerBound, _endIndex: bounds.upperBound, _base: self)
    }
}

extension Collection {
    subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        let bounds: Range<Index> = range.relative(to: self)
        return self[bounds]
    }

    subscript(everything: (_Unbounded) -> Void) -> SubSequence { return _slice(startIndex, endIndex) }

    func _slice(_ start: Index, _ end: Index) -> SubSequence {
        let bounds: Range<Index> = start..<end
        return self[bounds]
    }

    /// The index `count` elements from the start, or the end if that comes first.
    func _index(skipping count: Int) -> Index {
        return index(startIndex, offsetBy: _limit(count, to: Int.max), limitedBy: endIndex) ?? endIndex
    }

    func _index(leaving count: Int) -> Index {
        let total: Int = self.count
        return index(startIndex, offsetBy: total &- _limit(count, to: total))
    }

    func _index(while predicate: (Element) throws -> Bool) rethrows -> Index {
        var position: Index = startIndex
        while position != endIndex {
            guard try predicate(self[position]) else { break }
            position = index(after: position)
        }
        return position
    }

    func prefix(_ maxLength: Int) -> SubSequence { return prefix(upTo: _index(skipping: maxLength)) }
    func suffix(_ maxLength: Int) -> SubSequence { return _slice(_index(leaving: maxLength), endIndex) }
    func dropFirst(_ count: Int = 1) -> SubSequence { return _slice(_index(skipping: count), endIndex) }
    func dropLast(_ count: Int = 1) -> SubSequence { return _slice(startIndex, _index(leaving: count)) }
    func prefix(upTo end: Index) -> SubSequence { return _slice(startIndex, end) }
    func prefix(through last: Index) -> SubSequence { return _slice(startIndex, index(after: last)) }
    func suffix(from start: Index) -> SubSequence { return _slice(start, endIndex) }

    func prefix(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        return _slice(startIndex, try _index(while: predicate))
    }

    func drop(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        return _slice(try _index(while: predicate), endIndex)
    }

    func split(
        maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true,
        whereSeparator isSeparator: (Element) throws -> Bool
    ) rethrows -> [SubSequence] {
        var parts: [SubSequence] = []
        var start: Index = startIndex
        var position: Index = start
        while position != endIndex && parts.count < maxSplits {
            let next: Index = index(after: position)
            if try isSeparator(self[position]) {
                if start != position || !omittingEmptySubsequences { parts.append(_slice(start, position)) }
                start = next
            }
            position = next
        }
        if start != endIndex || !omittingEmptySubsequences { parts.append(_slice(start, endIndex)) }
        return parts
    }
}

// These step back from the end, and so need not count the elements.
extension BidirectionalCollection {
    func _index(back count: Int) -> Index {
        return index(endIndex, offsetBy: -_limit(count, to: Int.max), limitedBy: startIndex) ?? startIndex
    }

    func suffix(_ maxLength: Int) -> SubSequence { return _slice(_index(back: maxLength), endIndex) }
    func dropLast(_ count: Int = 1) -> SubSequence { return _slice(startIndex, _index(back: count)) }
}

extension Collection where Element: Equatable {
    func split(separator: Element, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true) -> [SubSequence] {
        return split(
            maxSplits: maxSplits, omittingEmptySubsequences: omittingEmptySubsequences,
            whereSeparator: { (element: Element) -> Bool in element == separator })
    }
}
