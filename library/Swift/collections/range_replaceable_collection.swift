// `RangeReplaceableCollection`: collections that grow and shrink.

protocol RangeReplaceableCollection<Element>: Collection where SubSequence: RangeReplaceableCollection {
    init()
    init<S: Sequence>(_ elements: S) where S.Element == Element
    init(repeating element: Element, count: Int)
    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Index>, with newElements: C) where C.Element == Element
    mutating func reserveCapacity(_ capacity: Int)
    mutating func append(_ element: Element)
    mutating func append<S: Sequence>(contentsOf elements: S) where S.Element == Element
    mutating func insert(_ element: Element, at position: Index)
    mutating func insert<C: Collection>(contentsOf elements: C, at position: Index) where C.Element == Element
    @discardableResult mutating func remove(at position: Index) -> Element
    mutating func removeSubrange(_ bounds: Range<Index>)
    @discardableResult mutating func removeFirst() -> Element
    mutating func removeFirst(_ count: Int)
    mutating func removeAll(keepingCapacity: Bool)
    mutating func removeAll(where shouldRemove: (Element) throws -> Bool) rethrows
    /// `removeLast(_:)`, which for a slice only narrows it.
    mutating func _removeLast(_ count: Int)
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
        let bounds: Range<Index> = position..<position
        replaceSubrange(bounds, with: CollectionOfOne<Element>(element))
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

// MARK: Removing

extension RangeReplaceableCollection {
    mutating func _remove(_ start: Index, _ end: Index) {
        let bounds: Range<Index> = start..<end
        removeSubrange(bounds)
    }

    mutating func removeSubrange(_ bounds: Range<Index>) { replaceSubrange(bounds, with: EmptyCollection<Element>()) }

    mutating func removeSubrange<R: RangeExpression>(_ range: R) where R.Bound == Index {
        let bounds: Range<Index> = range.relative(to: self)
        removeSubrange(bounds)
    }

    @discardableResult
    mutating func remove(at position: Index) -> Element {
        let element: Element = self[position]
        let bounds: Range<Index> = position..<index(after: position)
        replaceSubrange(bounds, with: EmptyCollection<Element>())
        return element
    }

    @discardableResult
    mutating func removeFirst() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove first element from an empty collection")
        let element: Element = self[startIndex]
        removeFirst(1)
        return element
    }

    mutating func removeFirst(_ count: Int) {
        if count != 0 { _remove(startIndex, _index(afterRemoving: count)) }
    }

    mutating func _removeLast(_ count: Int) {
        if count != 0 { _remove(_index(beforeRemoving: count), endIndex) }
    }

    mutating func removeAll(keepingCapacity: Bool = false) {
        if keepingCapacity { _remove(startIndex, endIndex) } else { self = Self() }
    }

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

extension RangeReplaceableCollection where Self: MutableCollection {
    mutating func removeAll(where shouldRemove: (Element) throws -> Bool) rethrows {
        let end: Index = try _gather(except: shouldRemove)
        _remove(end, endIndex)
    }
}

extension RangeReplaceableCollection where Self: BidirectionalCollection {
    @discardableResult
    mutating func removeLast() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove last element from an empty collection")
        return remove(at: index(before: endIndex))
    }

    mutating func removeLast(_ count: Int) { _removeLast(count) }

    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(remove(at: index(before: endIndex)))
    }
}
