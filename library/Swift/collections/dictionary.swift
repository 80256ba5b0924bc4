// `Dictionary`: a dense array of entries and a hash table of positions in it.
//
// Iteration follows the array: the order of insertion, except that removing an entry moves the
// last one into its place.

struct Dictionary<Key: Hashable, Value> {
    typealias Element = (key: Key, value: Value)

    var _entries: [(key: Key, value: Value)]
    var _table: _HashTable

    init() {
        _entries = []
        _table = _HashTable()
    }

    /// Entries whose keys all differ, so that the table is made once and no key is compared.
    init(_distinct entries: [(key: Key, value: Value)]) {
        var table: _HashTable = _HashTable()
        if !entries.isEmpty { table.prepare(for: entries.count) }
        for position in 0..<entries.count {
            let tag: UInt64 = _HashTable.tag(of: entries._buffer.element(at: position).key)
            _HashTable.place(_HashTable.slot(tag, position), in: table.slots)
        }
        _entries = entries
        _table = table
    }
}

// MARK: Finding, adding and removing entries

extension Dictionary {
    /// The position of the key's entry, or -1.
    func _find(_ key: Key, _ tag: UInt64) -> Int {
        let count: Int = _table.slots.count
        if count == 0 { return -1 }
        var index: Int = _HashTable.home(of: tag, among: count)
        while true {
            let slot: UInt64 = _table.slots.element(at: index)
            if slot == 0 { return -1 }
            if slot._shiftedRight(32) == tag {
                let position: Int = _HashTable.position(in: slot)
                if _entries._buffer.element(at: position).key == key { return position }
            }
            index = (index &+ 1) & (count &- 1)
        }
    }

    func _find(_ key: Key) -> Int { return _find(key, _HashTable.tag(of: key)) }

    /// Adds an entry for a key that has none, and returns its position.
    @discardableResult
    mutating func _add(_ key: Key, _ tag: UInt64, _ value: Value) -> Int {
        let position: Int = _entries.count
        _table.insert(tag, at: position)
        _entries.append((key: key, value: value))
        return position
    }

    /// Removes an entry that has been taken out of the unique array already.
    mutating func _closeGap(at position: Int, _ tag: UInt64) {
        _table.remove(tag, at: position)
        let last: Int = _entries._buffer.mutableCount &- 1
        if position != last {
            _table.move(_HashTable.tag(of: _entries._buffer.mutableElement(at: last).key), from: last, to: position)
            _entries._buffer.initialize(at: position, to: _entries._buffer.take(at: last))
        }
        _entries._buffer.setCount(last)
    }

    mutating func _remove(at position: Int, _ tag: UInt64) -> (key: Key, value: Value) {
        _entries._makeUnique()
        let entry: (key: Key, value: Value) = _entries._buffer.take(at: position)
        _closeGap(at: position, tag)
        return entry
    }

    mutating func _set(_ key: Key, _ value: Value) {
        let tag: UInt64 = _HashTable.tag(of: key)
        let position: Int = _find(key, tag)
        if position < 0 { _add(key, tag, value) } else { _entries[position].value = value }
    }

    /// Takes an entry's value out, so that the caller holds the only reference to it.
    mutating func _lendValue(at position: Int, key: inout Key) -> Value {
        _entries._makeUnique()
        let entry: (key: Key, value: Value) = _entries._buffer.take(at: position)
        key = entry.key
        return entry.value
    }

    /// Does `self[key] = value`, and gives the value that a nil removes, which outlives the key.
    mutating func _displace(_ value: Value?, _ key: Key) -> Value? {
        guard let value else { return removeValue(forKey: key) }
        _set(key, value)
        return nil
    }

    @_displaces subscript(key: Key) -> Value? {
        get {
            let position: Int = _find(key)
            if position < 0 { return nil }
            return .some(_entries._buffer.element(at: position).value)
        }
        set { _ = _displace(newValue, key) }
        _modify {
            let tag: UInt64 = _HashTable.tag(of: key)
            let position: Int = _find(key, tag)
            var storedKey: Key = key
            var slot: Value? = nil
            if position >= 0 { slot = .some(_lendValue(at: position, key: &storedKey)) }
            yield &slot
            if let value = slot {
                if position < 0 {
                    _add(key, tag, value)
                } else {
                    _entries._buffer.initialize(at: position, to: (key: storedKey, value: value))
                }
            } else if position >= 0 {
                _closeGap(at: position, tag)
            }
        }
    }

    subscript(key: Key, default defaultValue: @autoclosure () -> Value) -> Value {
        get {
            let position: Int = _find(key)
            if position < 0 { return defaultValue() }
            return _entries._buffer.element(at: position).value
        }
        // There is no setter, so even an assignment first makes the default of a missing key.
        _modify {
            let tag: UInt64 = _HashTable.tag(of: key)
            var position: Int = _find(key, tag)
            if position < 0 { position = _add(key, tag, defaultValue()) }
            yield &_entries[position].value
        }
    }

    @discardableResult
    mutating func updateValue(_ value: Value, forKey key: Key) -> Value? {
        let tag: UInt64 = _HashTable.tag(of: key)
        let position: Int = _find(key, tag)
        if position < 0 {
            _add(key, tag, value)
            return nil
        }
        let old: Value = _entries[position].value
        _entries[position].value = value
        return .some(old)
    }

    @discardableResult
    mutating func removeValue(forKey key: Key) -> Value? {
        let tag: UInt64 = _HashTable.tag(of: key)
        let position: Int = _find(key, tag)
        if position < 0 { return nil }
        return .some(_remove(at: position, tag).value)
    }

    @discardableResult
    mutating func remove(at index: _Offset) -> (key: Key, value: Value) {
        let tag: UInt64 = _HashTable.tag(of: _entries[index._value].key)
        return _remove(at: index._value, tag)
    }

    mutating func popFirst() -> (key: Key, value: Value)? {
        if isEmpty { return nil }
        return remove(at: startIndex)
    }

    mutating func removeAll(keepingCapacity: Bool = false) {
        _table.removeAll(keepingCapacity: keepingCapacity)
        _entries.removeAll(keepingCapacity: keepingCapacity)
    }

    mutating func reserveCapacity(_ capacity: Int) {
        if capacity <= 0 { return }
        _table.prepare(for: capacity)
        _entries.reserveCapacity(capacity)
    }
}

// MARK: Building and transforming

/// The literal `[:]`.
func _emptyDictionary<Key: Hashable, Value>(_ type: Dictionary<Key, Value>.Type) -> [Key: Value] {
    return Dictionary<Key, Value>()
}

extension Dictionary: ExpressibleByDictionaryLiteral {
    init(dictionaryLiteral elements: (Key, Value)...) {
        self.init(minimumCapacity: elements.count)
        for element in elements { _addUnique(element.0, element.1) }
    }

    init(minimumCapacity: Int) {
        self.init()
        reserveCapacity(minimumCapacity)
    }

    init<S: Sequence>(uniqueKeysWithValues pairs: S) where S.Element == (Key, Value) {
        self.init(minimumCapacity: pairs.underestimatedCount)
        for pair in pairs { _addUnique(pair.0, pair.1) }
    }

    init<S: Sequence>(_ pairs: S, uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows
    where S.Element == (Key, Value) {
        self.init()
        try merge(pairs, uniquingKeysWith: combine)
    }

    init<S: Sequence>(grouping values: S, by keyForValue: (S.Element) throws -> Key) rethrows
    where Value == [S.Element] {
        self.init()
        for value in values {
            let key: Key = try keyForValue(value)
            self[key, default: []].append(value)
        }
    }

    mutating func _addUnique(_ key: Key, _ value: Value) {
        let tag: UInt64 = _HashTable.tag(of: key)
        _trapIf(_find(key, tag) >= 0, "fatal", "Dictionary contains duplicate keys")
        _add(key, tag, value)
    }

    mutating func _merge(_ key: Key, _ value: Value, _ combine: (Value, Value) throws -> Value) rethrows {
        let tag: UInt64 = _HashTable.tag(of: key)
        let position: Int = _find(key, tag)
        if position < 0 {
            _add(key, tag, value)
        } else {
            let combined: Value = try combine(_entries[position].value, value)
            _entries[position].value = combined
        }
    }

    mutating func merge(_ other: [Key: Value], uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows {
        for entry in other._entries { try _merge(entry.key, entry.value, combine) }
    }

    mutating func merge<S: Sequence>(_ pairs: S, uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows
    where S.Element == (Key, Value) {
        for pair in pairs { try _merge(pair.0, pair.1, combine) }
    }

    func merging(
        _ other: [Key: Value], uniquingKeysWith combine: (Value, Value) throws -> Value
    ) rethrows -> [Key: Value] {
        var result: [Key: Value] = self
        try result.merge(other, uniquingKeysWith: combine)
        return result
    }

    func merging<S: Sequence>(
        _ pairs: S, uniquingKeysWith combine: (Value, Value) throws -> Value
    ) rethrows -> [Key: Value]
    where S.Element == (Key, Value) {
        var result: [Key: Value] = self
        try result.merge(pairs, uniquingKeysWith: combine)
        return result
    }

    func mapValues<T>(_ transform: (Value) throws -> T) rethrows -> [Key: T] {
        var result: [Key: T] = Dictionary<Key, T>()
        result._table = _table
        result._entries.reserveCapacity(count)
        for entry in _entries { result._entries.append((key: entry.key, value: try transform(entry.value))) }
        return result
    }

    func compactMapValues<T>(_ transform: (Value) throws -> T?) rethrows -> [Key: T] {
        var kept: [(key: Key, value: T)] = []
        for entry in _entries {
            if let value = try transform(entry.value) { kept.append((key: entry.key, value: value)) }
        }
        return Dictionary<Key, T>(_distinct: kept)
    }

    func filter(_ isIncluded: ((key: Key, value: Value)) throws -> Bool) rethrows -> [Key: Value] {
        let kept: [(key: Key, value: Value)] = try _entries._filter(isIncluded)
        return kept.count == count ? self : Dictionary<Key, Value>(_distinct: kept)
    }
}
