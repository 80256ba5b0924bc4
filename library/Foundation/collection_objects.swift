// The objects that stand for arrays and dictionaries.

/// Whether two values would be equal as objects.
func _areEqualAsObjects(_ lhs: Any, _ rhs: Any) -> Bool {
    guard let left = _object(for: lhs) else { return (lhs as? AnyHashable).map { $0 == rhs as? AnyHashable } ?? false }
    return left.isEqual(_object(for: rhs))
}

func _object(for value: Any) -> NSObject? {
    let bridged: AnyObject? = NSNumber._bridging(value) ?? NSString._bridging(value) ?? NSArray._bridging(value)
    return value as? NSObject ?? (bridged ?? NSDictionary._bridging(value)) as? NSObject
}

class NSArray: NSObject, Sequence, _BridgingObject {
    var _elements: [Any]

    init(array: [Any] = []) {
        _elements = array
        super.init()
    }

    static func _bridging(_ value: Any) -> AnyObject? { return (value as? [Any]).map { NSArray(array: $0) } }

    var count: Int { return _elements.count }
    var firstObject: Any? { return _elements.first }
    var lastObject: Any? { return _elements.last }
    subscript(index: Int) -> Any { return _elements[index] }
    func object(at index: Int) -> Any { return _elements[index] }
    func makeIterator() -> IndexingIterator<[Any]> { return _elements.makeIterator() }
    func contains(_ object: Any) -> Bool { return _elements.contains { _areEqualAsObjects($0, object) } }

    func componentsJoined(by separator: String) -> String {
        return _elements.map { "\($0)" }.joined(separator: separator)
    }

    override var description: String { return "(\n" + _elements.map { "    \($0)" }.joined(separator: ",\n") + "\n)" }
    override var hash: Int { return count }

    override func isEqual(_ object: Any?) -> Bool {
        return (object as? NSArray)?._elements.elementsEqual(_elements, by: _areEqualAsObjects) ?? false
    }
}

class NSMutableArray: NSArray {
    override subscript(index: Int) -> Any {
        get { return _elements[index] }
        set { _elements[index] = newValue }
    }

    func add(_ object: Any) { _elements.append(object) }
    func addObjects(from objects: [Any]) { _elements += objects }
    func insert(_ object: Any, at index: Int) { _elements.insert(object, at: index) }
    func remove(_ object: Any) { _elements.removeAll { _areEqualAsObjects($0, object) } }
    func removeObject(at index: Int) { _elements.remove(at: index) }
    func removeLastObject() { _ = _elements.popLast() }
    func removeAllObjects() { _elements = [] }
}

extension Array: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let elements = (object as? NSArray)?._elements as? [Element] else { return nil }
        self = elements
    }
}

class NSDictionary: NSObject, Sequence, _BridgingObject {
    var _entries: [AnyHashable: Any]

    init(dictionary: [AnyHashable: Any] = [:]) {
        _entries = dictionary
        super.init()
    }

    static func _bridging(_ value: Any) -> AnyObject? {
        return (value as? [AnyHashable: Any]).map { NSDictionary(dictionary: $0) }
    }

    var count: Int { return _entries.count }
    var allKeys: [Any] { return _entries.keys.map { $0.base } }
    var allValues: [Any] { return Array(_entries.values) }
    subscript(key: Any) -> Any? { return (key as? AnyHashable).flatMap { _entries[$0] } }
    func object(forKey key: Any) -> Any? { return self[key] }
    func value(forKey key: String) -> Any? { return self[key] }

    func makeIterator() -> IndexingIterator<[(key: Any, value: Any)]> {
        return _entries.map { (key: $0.key.base, value: $0.value) }.makeIterator()
    }

    override var description: String {
        return "{\n" + _entries.map { "    \($0.key) = \($0.value);\n" }.sorted().joined() + "}"
    }

    override var hash: Int { return count }

    override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSDictionary, other.count == count else { return false }
        return _entries.allSatisfy { entry in
            other._entries[entry.key].map { _areEqualAsObjects($0, entry.value) } ?? false
        }
    }
}

class NSMutableDictionary: NSDictionary {
    override subscript(key: Any) -> Any? {
        get { return super[key] }
        set { _entries[key as! AnyHashable] = newValue }
    }

    func setObject(_ object: Any, forKey key: AnyHashable) { _entries[key] = object }
    func removeObject(forKey key: Any) { self[key] = nil }
    func removeAllObjects() { _entries = [:] }
}

extension Dictionary: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let entries = (object as? NSDictionary)?._entries as? [Key: Value] else { return nil }
        self = entries
    }
}
