// Taking parts of a collection.

extension Collection where SubSequence == Slice<Self> {
    subscript(bounds: Range<Index>) -> Slice<Self> { return Slice<Self>(base: self, bounds: bounds) }
}

extension Collection {
    subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        let bounds: Range<Index> = range.relative(to: self)
        return self[bounds]
    }

    subscript(everything: UnboundedRange) -> SubSequence { return _slice(startIndex, endIndex) }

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
        _trapIf(maxSplits < 0, "precondition", "Must take zero or more splits")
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

// MARK: Narrowing

// A slice sheds elements at its ends by narrowing, in constant time. The other elements keep their indices.
extension Collection where SubSequence == Self {
    mutating func popFirst() -> Element? {
        if isEmpty { return nil }
        return .some(_shedFirst())
    }

    @discardableResult mutating func removeFirst() -> Element { return _shedFirst() }
    mutating func removeFirst(_ count: Int) { self = _slice(_index(afterRemoving: count), endIndex) }

    mutating func _shedFirst() -> Element {
        _checkRemoval(isPossible: !isEmpty)
        let element: Element = self[startIndex]
        self = _slice(index(after: startIndex), endIndex)
        return element
    }
}

extension BidirectionalCollection where SubSequence == Self {
    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(_shedLast())
    }

    @discardableResult mutating func removeLast() -> Element { return _shedLast() }
    mutating func removeLast(_ count: Int) { self = _slice(startIndex, _index(beforeRemoving: count)) }

    mutating func _shedLast() -> Element {
        _checkRemoval(isPossible: !isEmpty)
        let last: Index = index(before: endIndex)
        let element: Element = self[last]
        self = _slice(startIndex, last)
        return element
    }
}

// A slice that could also remove its elements still narrows.

extension RangeReplaceableCollection where SubSequence == Self {
    @discardableResult mutating func removeFirst() -> Element { return _shedFirst() }
    mutating func removeFirst(_ count: Int) { self = _slice(_index(afterRemoving: count), endIndex) }
    mutating func _removeLast(_ count: Int) { self = _slice(startIndex, _index(beforeRemoving: count)) }
}

extension RangeReplaceableCollection where Self: BidirectionalCollection, SubSequence == Self {
    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(_shedLast())
    }

    @discardableResult mutating func removeLast() -> Element { return _shedLast() }
    mutating func removeLast(_ count: Int) { _removeLast(count) }
}

extension Collection {
    func _index(afterRemoving count: Int) -> Index {
        let start: Index? = count < 0 ? nil : index(startIndex, offsetBy: count, limitedBy: endIndex)
        _checkRemoval(isPossible: start != nil)
        return start!
    }

    func _index(beforeRemoving count: Int) -> Index {
        let end: Index? = count < 0 ? nil : index(endIndex, offsetBy: -count, limitedBy: startIndex)
        _checkRemoval(isPossible: end != nil)
        return end!
    }
}

func _checkRemoval(isPossible: Bool) {
    _trapIf(!isPossible, "precondition", "Can't remove more items from a collection than it contains")
}
