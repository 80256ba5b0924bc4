// The operations on buffers that `Array` and `ArraySlice` share. All are for use after a
// uniqueness check, so they make only mutable reads.

extension _Buffer {
    /// A buffer with the same elements and room for `minimum`. The elements move if this buffer
    /// was unique. Growth at least doubles, so that appending takes constant time on average.
    @inline(never)
    func reallocated(toHold minimum: Int, wasUnique: Bool) -> _Buffer<Element> {
        let count: Int = mutableCount
        // A copy keeps the capacity, which must not show whether the buffer was shared.
        var room: Int = capacity
        if minimum > room { room = _greater(minimum, _greater(count &* 2, 4)) }
        let fresh: _Buffer<Element> = _Buffer<Element>(capacity: room)
        if wasUnique {
            fresh.move(to: 0, from: self, at: 0, count: count)
            setCount(0)
        } else {
            fresh.copy(to: 0, from: self, at: 0, count: count)
        }
        fresh.setCount(count)
        return fresh
    }

    /// A new buffer of the elements from `start` up to `end`.
    @inline(never)
    func copied(from start: Int, to end: Int) -> _Buffer<Element> {
        let count: Int = end &- start
        let fresh: _Buffer<Element> = _Buffer<Element>(capacity: count)
        fresh.copy(to: 0, from: self, at: start, count: count)
        fresh.setCount(count)
        return fresh
    }

    /// Copies elements into slots that hold nothing.
    func copy(to index: Int, from source: _Buffer<Element>, at sourceIndex: Int, count: Int) {
        if _Buffer<Element>.isTrivial {
            move(to: index, from: source, at: sourceIndex, count: count)
            return
        }
        var offset: Int = 0
        while offset < count {
            initialize(at: index &+ offset, to: source.mutableElement(at: sourceIndex &+ offset))
            offset &+= 1
        }
    }

    /// Releases the elements from `start` up to `end`, first to last.
    func destroy(from start: Int, to end: Int) {
        if _Buffer<Element>.isTrivial { return }
        var index: Int = start
        while index < end {
            _ = take(at: index)
            index &+= 1
        }
    }

    /// Moves the elements from `start` on so that they begin at `target`, and adjusts the count.
    func moveTail(from start: Int, to target: Int) {
        let length: Int = mutableCount &- start
        move(to: target, from: self, at: start, count: length)
        setCount(target &+ length)
    }

    func exchange(_ i: Int, _ j: Int) {
        if i == j { return }
        let first: Element = take(at: i)
        initialize(at: i, to: take(at: j))
        initialize(at: j, to: first)
    }
}
