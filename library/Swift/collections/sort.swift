// A stable merge sort that moves elements and never copies them.

extension Sequence {
    func sorted(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> [Element] {
        var result: [Element] = _toArray()
        try result.sort(by: areInIncreasingOrder)
        return result
    }
}

extension Sequence where Element: Comparable {
    func sorted() -> [Element] { return sorted(by: { (left: Element, right: Element) -> Bool in left < right }) }
}

extension MutableCollection where Self: RandomAccessCollection {
    mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows {
        _overwrite(startIndex..<endIndex, with: try sorted(by: areInIncreasingOrder))
    }
}

extension MutableCollection where Self: RandomAccessCollection, Element: Comparable {
    mutating func sort() { sort(by: { (left: Element, right: Element) -> Bool in left < right }) }
}

extension Array {
    mutating func sort(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows {
        if _buffer.count < 2 { return }
        _makeUnique()
        try _buffer.sort(by: areInIncreasingOrder)
    }
}

extension Array where Element: Comparable {
    mutating func sort() { sort(by: { (left: Element, right: Element) -> Bool in left < right }) }
}

extension _Buffer {
    /// Splits the elements into sorted runs, which it merges as a binary counter carries: two runs, then two pairs.
    func sort(by precedes: (Element, Element) throws -> Bool) rethrows {
        let count: Int = mutableCount
        // Swift sorts this few by insertion, which a predicate that counts, or is no strict order, can tell.
        if count < 64 { return try insertionSort(from: 0, sortedTo: 1, to: count, by: precedes) }

        let scratch: _Buffer<Element> = _Buffer<Element>(capacity: count)
        // Where each run begins that is yet to be merged.
        let starts: _Buffer<Int> = _Buffer<Int>(capacity: 64)
        var (pending, runs, end): (Int, Int, Int) = (0, 0, 0)
        while end < count {
            starts.initialize(at: pending, to: end)
            end = try makeRun(from: end, by: precedes)
            runs &+= 1
            let remaining: Int = end < count ? runs._ones : 1
            while pending >= remaining {
                let middle: Int = starts.mutableElement(at: pending)
                pending &-= 1
                try merge(starts.mutableElement(at: pending), middle, end, through: scratch, by: precedes)
            }
            pending &+= 1
        }
    }

    /// Sorts the elements from `start` that are in order or in reverse order already, and at least eight, and returns
    /// where they end. Only a strict descent is reversed, which keeps the sort stable.
    func makeRun(from start: Int, by precedes: (Element, Element) throws -> Bool) rethrows -> Int {
        let count: Int = mutableCount
        var end: Int = start &+ 1
        var descends: Bool = false
        while end < count {
            let isDescent: Bool = try precedes(mutableElement(at: end), mutableElement(at: end &- 1))
            if end == start &+ 1 { descends = isDescent } else if isDescent != descends { break }
            end &+= 1
        }
        if descends {
            for offset in 0..<(end &- start) / 2 { exchange(start &+ offset, end &- 1 &- offset) }
        }
        let least: Int = _lesser(start &+ 8, count)
        try insertionSort(from: start, sortedTo: end, to: least, by: precedes)
        return _greater(end, least)
    }

    func insertionSort(
        from start: Int, sortedTo sorted: Int, to end: Int, by precedes: (Element, Element) throws -> Bool
    ) rethrows {
        var next: Int = sorted
        while next < end {
            let element: Element = take(at: next)
            var gap: Int = next
            defer { initialize(at: gap, to: element) }
            while gap > start, try precedes(element, mutableElement(at: gap &- 1)) {
                initialize(at: gap, to: take(at: gap &- 1))
                gap &-= 1
            }
            next &+= 1
        }
    }

    func merge(
        _ start: Int, _ middle: Int, _ end: Int, through scratch: _Buffer<Element>,
        by precedes: (Element, Element) throws -> Bool
    ) rethrows {
        guard try precedes(mutableElement(at: middle), mutableElement(at: middle &- 1)) else { return }
        let leftCount: Int = middle &- start
        scratch.move(to: 0, from: self, at: start, count: leftCount)
        var left: Int = 0
        var right: Int = middle
        var target: Int = start
        // The gap at `target` always fits what is left in `scratch`, even if `precedes` throws.
        defer { move(to: target, from: scratch, at: left, count: leftCount &- left) }
        while left < leftCount && right < end {
            let isRight: Bool = try precedes(mutableElement(at: right), scratch.mutableElement(at: left))
            if _Buffer<Element>.isTrivial {
                // No branch, since it would be mispredicted half the time.
                let (first, second): (Element, Element) = (scratch.mutableElement(at: left), mutableElement(at: right))
                let (chosen, step): (Element, Int) = isRight ? (second, 1) : (first, 0)
                initialize(at: target, to: chosen)
                right &+= step
                left &+= 1 &- step
            } else if isRight {
                initialize(at: target, to: take(at: right))
                right &+= 1
            } else {
                initialize(at: target, to: scratch.take(at: left))
                left &+= 1
            }
            target &+= 1
        }
    }
}
