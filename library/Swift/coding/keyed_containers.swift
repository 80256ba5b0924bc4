// The keyed containers that `Codable` types use. Each hides a coder's own container in a subclass of an abstract box.

struct KeyedEncodingContainer<K: CodingKey>: KeyedEncodingContainerProtocol {
    typealias Key = K

    let _box: _KeyedEncodingContainerBox<K>

    init<Container: KeyedEncodingContainerProtocol>(_ container: Container) where Container.Key == K {
        _box = _KeyedEncodingContainerOf<Container>(container)
    }

    var codingPath: [any CodingKey] { _box.codingPath }

    mutating func encodeNil(forKey key: Key) throws { try _box.encodeNil(forKey: key) }
    mutating func encode<T: _CodingPrimitive>(_ value: T, forKey key: Key) throws {
        try _box.encodePrimitive(value, forKey: key)
    }
    mutating func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try _box.encode(value, forKey: key) }
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws {
        try _box.encodeConditional(object, forKey: key)
    }
    mutating func encodeIfPresent<T: _CodingPrimitive>(_ value: T?, forKey key: Key) throws {
        try _box.encodeIfPresentPrimitive(value, forKey: key)
    }
    mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws {
        try _box.encodeIfPresent(value, forKey: key)
    }
    mutating func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) -> KeyedEncodingContainer<Nested> {
        _box.nestedContainer(keyedBy: type, forKey: key)
    }
    mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        _box.nestedUnkeyedContainer(forKey: key)
    }
    mutating func superEncoder() -> any Encoder { _box.superEncoder() }
    mutating func superEncoder(forKey key: Key) -> any Encoder { _box.superEncoder(forKey: key) }
}

class _KeyedEncodingContainerBox<Key: CodingKey> {
    var codingPath: [any CodingKey] { fatalError() }
    func encodeNil(forKey key: Key) throws { fatalError() }
    func encodePrimitive<T: _CodingPrimitive>(_ value: T, forKey key: Key) throws { fatalError() }
    func encode<T: Encodable>(_ value: T, forKey key: Key) throws { fatalError() }
    func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws { fatalError() }
    func encodeIfPresentPrimitive<T: _CodingPrimitive>(_ value: T?, forKey key: Key) throws { fatalError() }
    func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws { fatalError() }
    func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) -> KeyedEncodingContainer<Nested> {
        fatalError()
    }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { fatalError() }
    func superEncoder() -> any Encoder { fatalError() }
    func superEncoder(forKey key: Key) -> any Encoder { fatalError() }
}

final class _KeyedEncodingContainerOf<Container: KeyedEncodingContainerProtocol>: _KeyedEncodingContainerBox<Container.Key> {
    typealias Key = Container.Key

    var container: Container

    init(_ container: Container) { self.container = container }

    override var codingPath: [any CodingKey] { container.codingPath }
    override func encodeNil(forKey key: Key) throws { try container.encodeNil(forKey: key) }
    override func encodePrimitive<T: _CodingPrimitive>(_ value: T, forKey key: Key) throws {
        try container._encode(value, forKey: key)
    }
    override func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try container.encode(value, forKey: key) }
    override func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws {
        try container.encodeConditional(object, forKey: key)
    }
    override func encodeIfPresentPrimitive<T: _CodingPrimitive>(_ value: T?, forKey key: Key) throws {
        try container._encodeIfPresent(value, forKey: key)
    }
    override func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws {
        try container.encodeIfPresent(value, forKey: key)
    }
    override func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) -> KeyedEncodingContainer<Nested> {
        container.nestedContainer(keyedBy: type, forKey: key)
    }
    override func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        container.nestedUnkeyedContainer(forKey: key)
    }
    override func superEncoder() -> any Encoder { container.superEncoder() }
    override func superEncoder(forKey key: Key) -> any Encoder { container.superEncoder(forKey: key) }
}

struct KeyedDecodingContainer<K: CodingKey>: KeyedDecodingContainerProtocol {
    typealias Key = K

    let _box: _KeyedDecodingContainerBox<K>

    init<Container: KeyedDecodingContainerProtocol>(_ container: Container) where Container.Key == K {
        _box = _KeyedDecodingContainerOf<Container>(container)
    }

    var codingPath: [any CodingKey] { _box.codingPath }
    var allKeys: [Key] { _box.allKeys }

    func contains(_ key: Key) -> Bool { _box.contains(key) }
    func decodeNil(forKey key: Key) throws -> Bool { try _box.decodeNil(forKey: key) }
    func decode<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T {
        try _box.decodePrimitive(type, forKey: key)
    }
    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try _box.decode(type, forKey: key) }
    func decodeIfPresent<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T? {
        try _box.decodeIfPresentPrimitive(type, forKey: key)
    }
    func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T? {
        try _box.decodeIfPresent(type, forKey: key)
    }
    func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) throws -> KeyedDecodingContainer<Nested> {
        try _box.nestedContainer(keyedBy: type, forKey: key)
    }
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try _box.nestedUnkeyedContainer(forKey: key)
    }
    func superDecoder() throws -> any Decoder { try _box.superDecoder() }
    func superDecoder(forKey key: Key) throws -> any Decoder { try _box.superDecoder(forKey: key) }
}

class _KeyedDecodingContainerBox<Key: CodingKey> {
    var codingPath: [any CodingKey] { fatalError() }
    var allKeys: [Key] { fatalError() }
    func contains(_ key: Key) -> Bool { fatalError() }
    func decodeNil(forKey key: Key) throws -> Bool { fatalError() }
    func decodePrimitive<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T { fatalError() }
    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { fatalError() }
    func decodeIfPresentPrimitive<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T? { fatalError() }
    func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T? { fatalError() }
    func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) throws -> KeyedDecodingContainer<Nested> {
        fatalError()
    }
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer { fatalError() }
    func superDecoder() throws -> any Decoder { fatalError() }
    func superDecoder(forKey key: Key) throws -> any Decoder { fatalError() }
}

final class _KeyedDecodingContainerOf<Container: KeyedDecodingContainerProtocol>: _KeyedDecodingContainerBox<Container.Key> {
    typealias Key = Container.Key

    var container: Container

    init(_ container: Container) { self.container = container }

    override var codingPath: [any CodingKey] { container.codingPath }
    override var allKeys: [Key] { container.allKeys }
    override func contains(_ key: Key) -> Bool { container.contains(key) }
    override func decodeNil(forKey key: Key) throws -> Bool { try container.decodeNil(forKey: key) }
    override func decodePrimitive<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T {
        try container._decode(type, forKey: key)
    }
    override func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
        try container.decode(type, forKey: key)
    }
    override func decodeIfPresentPrimitive<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T? {
        try container._decodeIfPresent(type, forKey: key)
    }
    override func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T? {
        try container.decodeIfPresent(type, forKey: key)
    }
    override func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) throws -> KeyedDecodingContainer<Nested> {
        try container.nestedContainer(keyedBy: type, forKey: key)
    }
    override func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try container.nestedUnkeyedContainer(forKey: key)
    }
    override func superDecoder() throws -> any Decoder { try container.superDecoder() }
    override func superDecoder(forKey key: Key) throws -> any Decoder { try container.superDecoder(forKey: key) }
}

extension KeyedDecodingContainer {
    /// The key that says which case of an enum is coded here.
    func _onlyKey(decoding type: Any.Type) throws -> Key {
        let keys: [Key] = allKeys
        if keys.count == 1 { return keys[0] }
        let description: String = "Invalid number of keys found, expected one."
        throw DecodingError.typeMismatch(type, DecodingError.Context(codingPath: codingPath, debugDescription: description))
    }
}
