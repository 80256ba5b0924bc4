// What an encoder's containers offer. One generic `encode` meets the requirements for all the primitive types.

protocol KeyedEncodingContainerProtocol {
    associatedtype Key: CodingKey

    var codingPath: [any CodingKey] { get }

    mutating func encodeNil(forKey key: Key) throws
    mutating func encode(_ value: Bool, forKey key: Key) throws
    mutating func encode(_ value: String, forKey key: Key) throws
    mutating func encode(_ value: Double, forKey key: Key) throws
    mutating func encode(_ value: Float, forKey key: Key) throws
    mutating func encode(_ value: Int, forKey key: Key) throws
    mutating func encode(_ value: Int8, forKey key: Key) throws
    mutating func encode(_ value: Int16, forKey key: Key) throws
    mutating func encode(_ value: Int32, forKey key: Key) throws
    mutating func encode(_ value: Int64, forKey key: Key) throws
    mutating func encode(_ value: UInt, forKey key: Key) throws
    mutating func encode(_ value: UInt8, forKey key: Key) throws
    mutating func encode(_ value: UInt16, forKey key: Key) throws
    mutating func encode(_ value: UInt32, forKey key: Key) throws
    mutating func encode(_ value: UInt64, forKey key: Key) throws
    mutating func encode<T: Encodable>(_ value: T, forKey key: Key) throws
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Bool?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Double?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Float?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int8?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int16?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int32?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: Int64?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws
    mutating func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws
    mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws
    mutating func nestedContainer<NestedKey: CodingKey>(
        keyedBy keyType: NestedKey.Type, forKey key: Key
    ) -> KeyedEncodingContainer<NestedKey>
    mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer
    mutating func superEncoder() -> any Encoder
    mutating func superEncoder(forKey key: Key) -> any Encoder
}

extension KeyedEncodingContainerProtocol {
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T, forKey key: Key) throws {
        try encode(object, forKey: key)
    }

    mutating func encodeIfPresent<T: _CodingPrimitive>(_ value: T?, forKey key: Key) throws {
        if let value { try _encode(value, forKey: key) }
    }

    mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws {
        if let value { try encode(value, forKey: key) }
    }
}

protocol UnkeyedEncodingContainer {
    var codingPath: [any CodingKey] { get }
    var count: Int { get }

    mutating func encodeNil() throws
    mutating func encode(_ value: Bool) throws
    mutating func encode(_ value: String) throws
    mutating func encode(_ value: Double) throws
    mutating func encode(_ value: Float) throws
    mutating func encode(_ value: Int) throws
    mutating func encode(_ value: Int8) throws
    mutating func encode(_ value: Int16) throws
    mutating func encode(_ value: Int32) throws
    mutating func encode(_ value: Int64) throws
    mutating func encode(_ value: UInt) throws
    mutating func encode(_ value: UInt8) throws
    mutating func encode(_ value: UInt16) throws
    mutating func encode(_ value: UInt32) throws
    mutating func encode(_ value: UInt64) throws
    mutating func encode<T: Encodable>(_ value: T) throws
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T) throws
    mutating func nestedContainer<NestedKey: CodingKey>(
        keyedBy keyType: NestedKey.Type
    ) -> KeyedEncodingContainer<NestedKey>
    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer
    mutating func superEncoder() -> any Encoder
}

extension UnkeyedEncodingContainer {
    mutating func encodeConditional<T: AnyObject & Encodable>(_ object: T) throws { try encode(object) }

    mutating func encode<T: Sequence>(contentsOf sequence: T) throws where T.Element: _CodingPrimitive {
        for element in sequence { try _encode(element) }
    }

    mutating func encode<T: Sequence>(contentsOf sequence: T) throws where T.Element: Encodable {
        for element in sequence { try encode(element) }
    }
}

protocol SingleValueEncodingContainer {
    var codingPath: [any CodingKey] { get }

    mutating func encodeNil() throws
    mutating func encode(_ value: Bool) throws
    mutating func encode(_ value: String) throws
    mutating func encode(_ value: Double) throws
    mutating func encode(_ value: Float) throws
    mutating func encode(_ value: Int) throws
    mutating func encode(_ value: Int8) throws
    mutating func encode(_ value: Int16) throws
    mutating func encode(_ value: Int32) throws
    mutating func encode(_ value: Int64) throws
    mutating func encode(_ value: UInt) throws
    mutating func encode(_ value: UInt8) throws
    mutating func encode(_ value: UInt16) throws
    mutating func encode(_ value: UInt32) throws
    mutating func encode(_ value: UInt64) throws
    mutating func encode<T: Encodable>(_ value: T) throws
}
