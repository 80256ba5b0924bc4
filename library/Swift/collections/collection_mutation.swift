// `MutableCollection` and `RangeReplaceableCollection`.

protocol MutableCollection<Element>: Collection {
    subscript(position: Index) -> Element { get set }
    mutating func swapAt(_ i: Index, _ j: Index)
}

extension MutableCollection {
    mutating func swapAt(_ i: Index, _ j: Index) {
        if i == j { return }
        let first: Element = self[i]
        self[i] = self[j]
        self[j] = first
    }

    /// Moves the elements that do not match to the front, in order, and returns where they end.
    mutating func _gather(except matches: (Element) throws -> Bool) rethrows -> Index {
        guard var end = try firstIndex(where: matches) else { return endIndex }
        var position: Index = index(after: end)
        while position != endIndex {
            let isMatch: Bool = try matches(self[position])
            if !isMatch {
                swapAt(end, position)
                end = index(after: end)
            }
            position = index(after: position)
        }
        return end
    }
}

extension MutableCollection where Self: BidirectionalCollection {
    mutating func reverse() {
        if isEmpty { return }
        var low: Index = startIndex
        var high: Index = index(before: endIndex)
        while low < high {
            swapAt(low, high)
            low = index(after: low)
            high = index(before: high)
        }
    }

    mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index {
        var low: Index = startIndex
        var high: Index = endIndex
        while low < high {
            if try belongsInSecondPartition(self[low]) {
                repeat {
                    high = index(before: high)
                    if low == high { return low }
                } while try belongsInSecondPartition(self[high])
                swapAt(low, high)
            }
            low = index(after: low)
        }
        return low
    }
}

protocol RangeReplaceableCollection<Element>: Collection {
    init()
    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Index>, with newElements: C) where C.Element == Element
    mutating func append(_ element: Element)
    mutating func reserveCapacity(_ capacity: Int)
}

// MARK: Adding

extension RangeReplaceableCollection {
    init<S: Sequence>(_ elements: S) where S.Element == Element {
        self.init()
        append(contentsOf: elements)
    }

    init(repeating element: Element, count: Int) {
        self.init()
        append(contentsOf: repeatElement(element, count: count))
    }

    mutating func reserveCapacity(_ capacity: Int) {}
    mutating func append(_ element: Element) { insert(element, at: endIndex) }

    mutating func append<S: Sequence>(contentsOf elements: S) where S.Element == Element {
        for element in elements { append(element) }
    }

    mutating func insert(_ element: Element, at position: Index) {
        let elements: [Element] = [element]
        insert(contentsOf: elements, at: position)
    }

    mutating func insert<C: Collection>(contentsOf elements: C, at position: Index) where C.Element == Element {
        let bounds: Range<Index> = position..<position
        replaceSubrange(bounds, with: elements)
    }

    mutating func replaceSubrange<C: Collection, R: RangeExpression>(_ range: R, with newElements: C)
    where C.Element == Element, R.Bound == Index {
        let bounds: Range<Index> = range.relative(to: self)
        replaceSubrange(bounds, with: newElements)
    }

    static func + <S: Sequence>(lhs: Self, rhs: S) -> Self where S.Element == Element {
        var result: Self = lhs
        result.append(contentsOf: rhs)
        return result
    }

    static func + <S: Sequence>(lhs: S, rhs: Self) -> Self where S.Element == Element {
        var result: Self = Self(lhs)
        result.append(contentsOf: rhs)
        return result
    }

    static func + <Other: RangeReplaceableCollection>(lhs: Self, rhs: Other) -> Self where Other.Element == Element {
        var result: Self = lhs
        result.append(contentsOf: rhs)
        return result
    }

    static func += <S: Sequence>(lhs: inout Self, rhs: S) where S.Element == Element { lhs.append(contentsOf: rhs) }
}

extension RangeReplaceableCollection where Self: MutableCollection {
    subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        get {
            let bounds: Range<Index> = range.relative(to: self)
            return self[bounds]
        }
        set { replaceSubrange(range, with: newValue) }
    }

    subscript(everything: (_Unbounded) -> Void) -> SubSequence {
        get { return _slice(startIndex, endIndex) }
        set { replaceSubrange(startIndex..<endIndex, with: newValue) }
    }
}

// MARK: Removing

extension RangeReplaceableCollection {
    mutating func _remove(_ start: Index, _ end: Index) {
        let bounds: Range<Index> = start..<end
        let nothing: [Element] = []
        replaceSubrange(bounds, with: nothing)
    }

    mutating func removeSubrange<R: RangeExpression>(_ range: R) where R.Bound == Index {
        let bounds: Range<Index> = range.relative(to: self)
        _remove(bounds.lowerBound, bounds.upperBound)
    }

    @discardableResult
    mutating func remove(at position: Index) -> Element {
        let element: Element = self[position]
        _remove(position, index(after: position))
        return element
    }

    @discardableResult
    mutating func removeFirst() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove first element from an empty collection")
        return remove(at: startIndex)
    }

    mutating func removeFirst(_ count: Int) {
        let end: Index? = count < 0 ? nil : index(startIndex, offsetBy: count, limitedBy: endIndex)
        _checkRemoval(isPossible: end != nil)
        _remove(startIndex, end!)
    }

    mutating func removeAll(keepingCapacity: Bool = false) { self = Self() }

    mutating func removeAll(where shouldRemove: (Element) throws -> Bool) rethrows {
        self = try filter({ (element: Element) throws -> Bool in try !shouldRemove(element) })
    }

    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> Self {
        var kept: Self = Self()
        for element in self {
            if try isIncluded(element) { kept.append(element) }
        }
        return kept
    }
}

func _checkRemoval(isPossible: Bool) {
    _trapIf(!isPossible, "precondition", "Can't remove more items from a collection than it contains")
}

extension RangeReplaceableCollection where Self: BidirectionalCollection {
    @discardableResult
    mutating func removeLast() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove last element from an empty collection")
        return remove(at: index(before: endIndex))
    }

    mutating func removeLast(_ count: Int) {
        let start: Index? = count < 0 ? nil : index(endIndex, offsetBy: -count, limitedBy: startIndex)
        _checkRemoval(isPossible: start != nil)
        _remove(start!, endIndex)
    }

    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(remove(at: index(before: endIndex)))
    }
}

// A slice sheds its first element by narrowing, in constant time.
extension Collection where SubSequence == Self {
    mutating func popFirst() -> Element? {
        if isEmpty { return nil }
        let element: Element = self[startIndex]
        self = _slice(index(after: startIndex), endIndex)
        return .some(element)
    }
}
