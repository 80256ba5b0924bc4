// `NSCache`. It holds its keys and values, and evicts the least recently used only to keep within its limits.

class NSCache<KeyType: AnyObject, ObjectType: AnyObject>: NSObject {
    /// An `NSObject` is compared with `isEqual`, and anything else by identity.
    struct _Key: Hashable {
        let object: KeyType

        static func == (lhs: _Key, rhs: _Key) -> Bool {
            return lhs.object === rhs.object || (lhs.object as? NSObject)?.isEqual(rhs.object) == true
        }

        func hash(into hasher: inout Hasher) { hasher.combine((object as? NSObject)?.hash ?? _address(of: object)) }
    }

    struct _Entry {
        let key: _Key
        let value: ObjectType
        let cost: Int
    }

    var name: String = ""
    var evictsObjectsWithDiscardedContent: Bool = true
    var countLimit: Int = 0 { didSet { _evict() } }
    var totalCostLimit: Int = 0 { didSet { _evict() } }

    /// Guards the variables below. Entries die outside it, since a `deinit` may use the cache.
    let _lock: _Semaphore = _Semaphore(1)
    /// Uses are numbered, and an entry is filed under its last one.
    var _lastUse: [_Key: Int] = [:]
    var _entries: [Int: _Entry] = [:]
    var _uses: Range<Int> = 0..<0
    var _totalCost: Int = 0

    override init() {}

    deinit { _removeAll() }

    func object(forKey key: KeyType) -> ObjectType? {
        _lock.wait()
        defer { _lock.signal() }
        guard let entry = _take(_Key(object: key)) else { return nil }
        _file(entry)
        return entry.value
    }

    func setObject(_ object: ObjectType, forKey key: KeyType) { setObject(object, forKey: key, cost: 0) }

    func setObject(_ object: ObjectType, forKey key: KeyType, cost: Int) {
        _lock.wait()
        let replaced: _Entry? = _take(_Key(object: key))
        _file(_Entry(key: _Key(object: key), value: object, cost: max(cost, 0)))
        _lock.signal()
        _evict()
        _keepAlive(replaced)
    }

    func removeObject(forKey key: KeyType) { _keepAlive(_lock.withLock { _take(_Key(object: key)) }) }
    func removeAllObjects() { _removeAll() }

    final func _removeAll() { _removeOldest(while: { true }) }

    final func _evict() {
        _removeOldest(while: {
            (countLimit > 0 && _entries.count > countLimit) || (totalCostLimit > 0 && _totalCost > totalCostLimit)
        })
    }

    final func _removeOldest(while isNeeded: () -> Bool) {
        while let oldest = _lock.withLock({ isNeeded() ? _takeOldest() : nil }) { _keepAlive(oldest) }
    }

    // These three need the lock.

    final func _file(_ entry: _Entry) {
        _lastUse[entry.key] = _uses.upperBound
        _entries[_uses.upperBound] = entry
        _uses = _uses.lowerBound..<_uses.upperBound + 1
        _totalCost += entry.cost
    }

    final func _take(_ key: _Key) -> _Entry? {
        guard let use = _lastUse.removeValue(forKey: key), let entry = _entries.removeValue(forKey: use) else {
            return nil
        }
        _totalCost -= entry.cost
        return entry
    }

    final func _takeOldest() -> _Entry? {
        while let use = _uses.first {
            _uses = use + 1..<_uses.upperBound
            if let entry = _entries[use] { return _take(entry.key) }
        }
        return nil
    }
}
