// The operations on buffers that `Array` and `ArraySlice` share. All are for use after a
// uniqueness check, so they make only mutable reads.

extension _Buffer {
    /// Becomes a new buffer with the same elements and room for `minimum`.
    mutating func reallocate(toHold minimum: Int, wasUnique: Bool) {
        moveIn(_Buffer<Element>.relocated(moveOut(), toHold: minimum, wasUnique: wasUnique))
    }

    /// The elements move if `old` was unique, and are copied if not, so none of them dies with it.
    /// Growth at least doubles, so that appending takes constant time on average.
    @inline(never) @_relocates
    static func relocated(_ old: consuming _Buffer<Element>, toHold minimum: Int, wasUnique: Bool) -> _Buffer<Element> {
        let count: Int = old.mutableCount
        // A copy keeps the capacity, which must not show whether the buffer was shared.
        var room: Int = old.capacity
        if minimum > room { room = _greater(minimum, _greater(count &* 2, 4)) }
        let newArray: _Buffer<Element> = _Buffer<Element>(capacity: room)
        if wasUnique {
            newArray.move(to: 0, from: old, at: 0, count: count)
            old.setCount(0)
        } else {
            newArray.copy(to: 0, from: old, at: 0, count: count)
        }
        newArray.setCount(count)
        return newArray
    }

    /// A new buffer of the elements from `start` up to `end`.
    @inline(never)
    func copied(from start: Int, to end: Int) -> _Buffer<Element> {
        let count: Int = end &- start
        let newArray: _Buffer<Element> = _Buffer<Element>(capacity: count)
        newArray.copy(to: 0, from: self, at: start, count: count)
        newArray.setCount(count)
        return newArray
    }

    /// Copies elements into slots that hold nothing. Inlined, it shows that a new buffer is passed to no one.
    @inline(__always)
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
        let first: Element = take(at: i)
        initialize(at: i, to: take(at: j))
        initialize(at: j, to: first)
    }
}
