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
    /// Runs are measured from the end, so the left one of a pair is never the longer, and the
    /// scratch space is half the count.
    func sort(by precedes: (Element, Element) throws -> Bool) rethrows {
        let count: Int = mutableCount
        if count >= 64, try isDescending(by: precedes) {
            for index in 0..<count / 2 { exchange(index, count &- 1 &- index) }
            return
        }
        // Swift sorts this few by insertion, which a predicate that counts, or is no strict order, can tell.
        var width: Int = count < 64 ? count : 8
        var end: Int = count
        while end > 0 {
            let start: Int = _greater(end &- width, 0)
            try insertionSort(from: start, to: end, by: precedes)
            end = start
        }
        if width == count { return }

        let scratch: _Buffer<Element> = _Buffer<Element>(capacity: count / 2)
        while width < count {
            end = count
            while end > width {
                let middle: Int = end &- width
                let start: Int = _greater(middle &- width, 0)
                try merge(start, middle, end, through: scratch, by: precedes)
                end = start
            }
            width = width &* 2
        }
    }

    /// Strictly, so that reversing it is stable.
    func isDescending(by precedes: (Element, Element) throws -> Bool) rethrows -> Bool {
        var index: Int = 1
        while index < mutableCount, try precedes(mutableElement(at: index), mutableElement(at: index &- 1)) {
            index &+= 1
        }
        return index == mutableCount
    }

    func insertionSort(from start: Int, to end: Int, by precedes: (Element, Element) throws -> Bool) rethrows {
        var next: Int = start &+ 1
        while next < end {
            var index: Int = next
            while index > start {
                guard try precedes(mutableElement(at: index), mutableElement(at: index &- 1)) else { break }
                exchange(index, index &- 1)
                index &-= 1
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
