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
        } else {
            copyEach(to: index, from: source, at: sourceIndex, count: count)
        }
    }

    func copyEach(to index: Int, from source: _Buffer<Element>, at sourceIndex: Int, count: Int) {
        var offset: Int = 0
        while offset < count {
            initialize(at: index &+ offset, to: source.mutableElement(at: sourceIndex &+ offset))
            offset &+= 1
        }
    }

    /// Stores `count` copies of an element into slots that hold nothing.
    func fill(from start: Int, with element: Element, count: Int) {
        let stored: Int = _storedSingly(of: count, isTrivial: _Buffer<Element>.isTrivial)
        for offset in 0..<stored { initialize(at: start &+ offset, to: element) }
        if _Buffer<Element>.isTrivial && stored < count { spread(from: start, filled: stored, count: count) }
    }

    @inline(never)
    func spread(from start: Int, filled stored: Int, count: Int) {
        var filled: Int = stored
        while filled < count {
            let copied: Int = _fillStep(after: filled, of: count)
            move(to: start &+ filled, from: self, at: start, count: copied)
            filled &+= copied
        }
    }

    /// Stores the next element of a new buffer, whose count is set once it is full. One that holds references is
    /// counted at once, in case making the next throws or ends the program.
    func initializeNext(at index: Int, to element: Element) {
        initialize(at: index, to: element)
        if !_Buffer<Element>.isTrivial { setCount(index &+ 1) }
    }

    /// An element to pass `inout` to an extern, which reads it and those after it.
    subscript(unchecked index: Int) -> Element {
        get { return mutableElement(at: index) }
        _address { return (self, index) }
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

// A long fill of a trivial type stores a few values, and then copies what it has so far.

func _storedSingly(of count: Int, isTrivial: Bool) -> Int { return isTrivial && count > 64 ? 32 : count }

/// The copies double in length, as long as their source is likely to stay in the nearest cache.
func _fillStep(after filled: Int, of count: Int) -> Int { return _lesser(_lesser(filled, 2048), count &- filled) }
