// `NSObject`, and the objects that stand for numbers, arrays and dictionaries.

protocol NSObjectProtocol: AnyObject {
    var description: String { get }
    var hash: Int { get }
    func isEqual(_ object: Any?) -> Bool
}

class NSObject: NSObjectProtocol, Hashable, CustomStringConvertible, CustomDebugStringConvertible, CVarArg {
    init() {}

    var description: String { return "<\(type(of: self)): \(_describeAddress(_address(of: self)))>" }
    var debugDescription: String { return description }
    var hash: Int { return _address(of: self) }
    final var _formatArgument: _FormatArgument { return .text(description) }

    func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSObject else { return false }
        return self === other
    }

    func copy() -> Any { return (self as? any NSCopying)?.copy(with: nil) ?? self }

    static func == (lhs: NSObject, rhs: NSObject) -> Bool { return lhs.isEqual(rhs) }

    final func hash(into hasher: inout Hasher) {
        let value: Int = self.hash
        hasher.combine(value)
    }
}

struct NSZone {}

protocol NSCopying {
    func copy(with zone: NSZone?) -> Any
}

extension NSCopying {
    func copy() -> Any { return copy(with: nil) }
}

/// Nothing here is ever released late, so there is no pool to drain.
func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { return try body() }

class NSNull: NSObject {
    override var description: String { return "<null>" }
    override var hash: Int { return 0 }
    override func isEqual(_ object: Any?) -> Bool { return object is NSNull }
}

// MARK: Collections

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
    let _elements: [Any]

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
    func componentsJoined(by separator: String) -> String { return _elements.map { "\($0)" }.joined(separator: separator) }

    override var description: String { return "(\n" + _elements.map { "    \($0)" }.joined(separator: ",\n") + "\n)" }
    override var hash: Int { return count }

    override func isEqual(_ object: Any?) -> Bool {
        return (object as? NSArray)?._elements.elementsEqual(_elements, by: _areEqualAsObjects) ?? false
    }
}

extension Array: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let elements = (object as? NSArray)?._elements as? [Element] else { return nil }
        self = elements
    }
}

class NSDictionary: NSObject, Sequence, _BridgingObject {
    let _entries: [AnyHashable: Any]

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
        return _entries.allSatisfy { entry in other._entries[entry.key].map { _areEqualAsObjects($0, entry.value) } ?? false }
    }
}

extension Dictionary: _Bridgeable {
    init?(_bridged object: AnyObject) {
        guard let entries = (object as? NSDictionary)?._entries as? [Key: Value] else { return nil }
        self = entries
    }
}
