// The index behind `Dictionary` and `Set`: open addressing with linear probing.
//
// Entries live in a dense array, and this table maps hashes to positions in it. It knows no key
// type, so a program compiles it once. A slot is zero when free, or else a *tag*, the high half of
// the key's hash, above the entry's position plus one. The slot count is a power of two.

struct _HashTable {
    var slots: _Buffer<UInt64>

    init() { slots = _Buffer<UInt64>() }

    static func tag<Key: Hashable>(of key: Key) -> UInt64 {
        var hasher: Hasher = Hasher()
        key.hash(into: &hasher)
        return hasher._state._shiftedRight(32)
    }

    /// Where the search for a tag starts.
    static func home(of tag: UInt64, among count: Int) -> Int {
        return Int(truncatingIfNeeded: (tag &* UInt64(truncatingIfNeeded: count))._shiftedRight(32))
    }

    static func position(in slot: UInt64) -> Int { return Int(truncatingIfNeeded: slot & 0xFFFF_FFFF) &- 1 }

    static func slot(_ tag: UInt64, _ position: Int) -> UInt64 {
        return tag._shiftedLeft(32) | UInt64(truncatingIfNeeded: position &+ 1)
    }

    /// Makes the slots unique, and at most five eighths full with that many entries.
    mutating func prepare(for entries: Int) {
        if !slots.isUnique() || entries &* 8 > slots.capacity &* 5 { slots = _HashTable.rebuilt(slots, for: entries) }
    }

    @inline(never)
    static func rebuilt(_ old: _Buffer<UInt64>, for entries: Int) -> _Buffer<UInt64> {
        _trapIf(entries > 0x7FFF_FFFF, "memory", "A dictionary or set is too large")
        let oldCount: Int = old.mutableCount
        var count: Int = _greater(oldCount, 4)
        while entries &* 8 > count &* 5 { count = count &* 2 }
        if count == oldCount { return old.copied(from: 0, to: count) }

        let fresh: _Buffer<UInt64> = _Buffer<UInt64>(capacity: count)
        fresh.fill(from: 0, with: 0, count: count)
        fresh.setCount(count)
        for index in 0..<oldCount {
            let slot: UInt64 = old.mutableElement(at: index)
            if slot != 0 { _HashTable.place(slot, in: fresh) }
        }
        return fresh
    }

    static func place(_ slot: UInt64, in slots: _Buffer<UInt64>) {
        let count: Int = slots.mutableCount
        var index: Int = _HashTable.home(of: slot._shiftedRight(32), among: count)
        while slots.mutableElement(at: index) != 0 { index = (index &+ 1) & (count &- 1) }
        slots.assign(at: index, to: slot)
    }

    /// Records a new last entry.
    mutating func insert(_ tag: UInt64, at position: Int) {
        prepare(for: position &+ 1)
        _HashTable.place(_HashTable.slot(tag, position), in: slots)
    }

    /// The slot that holds `position`. The search passes free slots, so that it ends even for a
    /// key whose hash has changed since it was inserted.
    func index(of position: Int, _ tag: UInt64) -> Int {
        let count: Int = slots.mutableCount
        var index: Int = _HashTable.home(of: tag, among: count)
        while _HashTable.position(in: slots.mutableElement(at: index)) != position {
            index = (index &+ 1) & (count &- 1)
        }
        return index
    }

    /// Forgets an entry, and closes the gap that it leaves in its run of slots.
    mutating func remove(_ tag: UInt64, at position: Int) {
        prepare(for: 0)
        let count: Int = slots.mutableCount
        let mask: Int = count &- 1
        var gap: Int = index(of: position, tag)
        var next: Int = gap
        while true {
            next = (next &+ 1) & mask
            let slot: UInt64 = slots.mutableElement(at: next)
            if slot == 0 { break }
            let home: Int = _HashTable.home(of: slot._shiftedRight(32), among: count)
            if ((next &- home) & mask) >= ((next &- gap) & mask) {
                slots.assign(at: gap, to: slot)
                gap = next
            }
        }
        slots.assign(at: gap, to: 0)
    }

    mutating func removeAll(keepingCapacity: Bool) {
        if keepingCapacity && slots.isUnique() {
            slots.fill(from: 0, with: 0, count: slots.mutableCount)
        } else {
            slots = _Buffer<UInt64>()
        }
    }

    /// Records that an entry has moved. The slots are already unique.
    func move(_ tag: UInt64, from old: Int, to new: Int) {
        let found: Int = index(of: old, tag)
        slots.assign(at: found, to: _HashTable.slot(slots.mutableElement(at: found)._shiftedRight(32), new))
    }
}
