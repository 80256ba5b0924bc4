// `MutableCollection`: collections whose elements can be assigned.

protocol MutableCollection<Element>: Collection where SubSequence: MutableCollection {
    subscript(position: Index) -> Element { get set }
    subscript(bounds: Range<Index>) -> SubSequence { get set }
    mutating func swapAt(_ i: Index, _ j: Index)
    mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index
}

extension MutableCollection where SubSequence == Slice<Self> {
    subscript(bounds: Range<Index>) -> Slice<Self> {
        get { return Slice<Self>(base: self, bounds: bounds) }
        set { _overwrite(bounds, with: newValue) }
    }
}

extension MutableCollection {
    subscript<R: RangeExpression>(range: R) -> SubSequence where R.Bound == Index {
        get {
            let bounds: Range<Index> = range.relative(to: self)
            return self[bounds]
        }
        set {
            let bounds: Range<Index> = range.relative(to: self)
            self[bounds] = newValue
        }
    }

    subscript(everything: UnboundedRange) -> SubSequence {
        get { return _slice(startIndex, endIndex) }
        set {
            let bounds: Range<Index> = startIndex..<endIndex
            self[bounds] = newValue
        }
    }

    mutating func _overwrite<C: Collection>(_ bounds: Range<Index>, with elements: C) where C.Element == Element {
        _checkBounds(bounds)
        let fits: Bool = distance(from: bounds.lowerBound, to: bounds.upperBound) == elements.count
        _trapIf(!fits, "precondition", "Cannot replace a slice of a MutableCollection with a slice of another size")
        var position: Index = bounds.lowerBound
        for element in elements {
            self[position] = element
            position = index(after: position)
        }
    }

    mutating func partition(by belongsInSecondPartition: (Element) throws -> Bool) rethrows -> Index {
        return try _gather(except: belongsInSecondPartition)
    }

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
