// `JSONDecoder`.

class JSONDecoder {
    enum DateDecodingStrategy {
        case deferredToDate, secondsSince1970, millisecondsSince1970, iso8601
        case custom((any Decoder) throws -> Date)
    }

    enum DataDecodingStrategy {
        case deferredToData, base64
        case custom((any Decoder) throws -> Data)
    }

    enum NonConformingFloatDecodingStrategy {
        case `throw`
        case convertFromString(positiveInfinity: String, negativeInfinity: String, nan: String)
    }

    enum KeyDecodingStrategy {
        case useDefaultKeys, convertFromSnakeCase
        case custom(([any CodingKey]) -> any CodingKey)
    }

    var dateDecodingStrategy: DateDecodingStrategy = .deferredToDate
    var dataDecodingStrategy: DataDecodingStrategy = .base64
    var nonConformingFloatDecodingStrategy: NonConformingFloatDecodingStrategy = .throw
    var keyDecodingStrategy: KeyDecodingStrategy = .useDefaultKeys
    var userInfo: [CodingUserInfoKey: Any] = [:]

    init() {}

    func decode<T: Decodable>(_ type: T.Type, from data: Data) throws -> T {
        guard let json = try? _JSON(data) else { throw DecodingError._notJSON }
        return try T(from: _JSONDecoder(options: self, json: json, codingPath: []))
    }
}

extension DecodingError {
    static var _notJSON: DecodingError { return _corrupted([], "The given data was not valid JSON.") }
}

/// The decoder of one value.
struct _JSONDecoder: Decoder, SingleValueDecodingContainer {
    let options: JSONDecoder
    let json: _JSON
    let codingPath: [any CodingKey]

    var userInfo: [CodingUserInfoKey: Any] { return options.userInfo }

    func child(_ json: _JSON, at key: any CodingKey) -> _JSONDecoder {
        return _JSONDecoder(options: options, json: json, codingPath: codingPath + [key])
    }

    func context(_ description: String) -> DecodingError.Context {
        return DecodingError.Context(codingPath: codingPath, debugDescription: description)
    }

    /// The error for a value that is not of the kind that `type` needs.
    func mismatch(_ type: Any.Type, wanted: String? = nil) -> DecodingError {
        if !json.isNull {
            return .typeMismatch(type, context("Expected to decode \(type) but found \(json.kind) instead."))
        }
        return .valueNotFound(
            type, context("Cannot get \(wanted ?? "value of type \(type)") -- found null value instead"))
    }

    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        let isDictionary: Bool = Key.self == _DictionaryCodingKey.self
        guard case .object(let members) = json else {
            throw mismatch([String: Any].self, wanted: isDictionary ? nil : "keyed decoding container")
        }
        return KeyedDecodingContainer<Key>(
            _JSONKeyedDecoder<Key>(decoder: self, members: isDictionary ? members : renamed(members)))
    }

    func renamed(_ members: [String: _JSON]) -> [String: _JSON] {
        let rename: (String) -> String
        switch options.keyDecodingStrategy {
        case .useDefaultKeys: return members
        case .convertFromSnakeCase: rename = _camelCase
        case .custom(let convert): rename = { convert(self.codingPath + [_CodingKey(stringValue: $0)]).stringValue }
        }
        return Dictionary(members.map { (rename($0.key), $0.value) }) { first, _ in first }
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        guard case .array(let elements) = json else { throw mismatch([Any].self, wanted: "unkeyed decoding container") }
        return _JSONUnkeyedDecoder(decoder: self, elements: elements)
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { return self }

    func decodeNil() -> Bool { return json.isNull }
    func decode<T: Decodable>(_ type: T.Type) throws -> T { return try T(from: self) }

    func decode(_ type: Bool.Type) throws -> Bool {
        guard case .bool(let value) = json else { throw mismatch(type) }
        return value
    }

    func decode(_ type: String.Type) throws -> String {
        guard case .string(let value) = json else { throw mismatch(type) }
        return value
    }

    func decode<T: _BuiltinInteger & Decodable>(_ type: T.Type) throws -> T {
        guard case .number(let text) = json else { throw mismatch(type) }
        guard let value = T._parse(text._substring, 10) ?? T(exactly: Double(text)!) else { throw DecodingError._notJSON }
        return value
    }

    func decode<T: _BuiltinFloat & Decodable>(_ type: T.Type) throws -> T {
        if case .string(let text) = json,
            case .convertFromString(let positive, let negative, let nan) = options.nonConformingFloatDecodingStrategy,
            text == positive || text == negative || text == nan
        {
            return text == positive ? T.infinity : text == negative ? -T.infinity : T.nan
        }
        guard case .number(let text) = json else { throw mismatch(type) }
        guard let value = T(text), value.isFinite else { throw DecodingError._notJSON }
        return value
    }
}

/// Underscores at either end stay.
func _camelCase(_ name: String) -> String {
    let words: [Substring] = name.split(separator: "_")
    guard words.count > 1, let first = words.first, let last = words.last else { return name }
    let middle: String = first.lowercased() + words.dropFirst().map { $0.capitalized }.joined()
    return name.prefix(upTo: first.startIndex)._string + middle + name.suffix(from: last.endIndex)._string
}

struct _JSONKeyedDecoder<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let decoder: _JSONDecoder
    let members: [String: _JSON]

    var codingPath: [any CodingKey] { return decoder.codingPath }
    var allKeys: [Key] { return members.keys.compactMap { Key(stringValue: $0) } }
    func contains(_ key: Key) -> Bool { return members[key.stringValue] != nil }

    func member(_ key: Key) throws -> _JSONDecoder {
        guard let json = members[key.stringValue] else {
            throw DecodingError.keyNotFound(
                key, decoder.context("No value associated with key \(key) (\"\(key.stringValue)\")."))
        }
        return decoder.child(json, at: key._inPath)
    }

    func decodeNil(forKey key: Key) throws -> Bool { return try member(key).json.isNull }
    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { return try T(from: try member(key)) }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        return try member(key).unkeyedContainer()
    }

    func superDecoder() -> any Decoder {
        return decoder.child(members["super"] ?? .null, at: _CodingKey(stringValue: "super"))
    }

    func superDecoder(forKey key: Key) -> any Decoder {
        return decoder.child(members[key.stringValue] ?? .null, at: key)
    }

    func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) throws -> KeyedDecodingContainer<Nested> {
        return try member(key).container(keyedBy: type)
    }
}

struct _JSONUnkeyedDecoder: UnkeyedDecodingContainer {
    let decoder: _JSONDecoder
    let elements: [_JSON]
    var currentIndex: Int = 0

    var codingPath: [any CodingKey] { return decoder.codingPath }
    var count: Int? { return elements.count }
    var isAtEnd: Bool { return currentIndex == elements.count }

    func peek(for type: Any.Type) throws -> _JSONDecoder {
        let next: _JSONDecoder = decoder.child(
            isAtEnd ? .null : elements[currentIndex], at: _CodingKey(intValue: currentIndex))
        if isAtEnd { throw DecodingError.valueNotFound(type, next.context("Unkeyed container is at end.")) }
        return next
    }

    /// Moves past an element, which happens only once it has been decoded.
    mutating func taking<T>(_ value: T) -> T {
        currentIndex += 1
        return value
    }

    mutating func decodeNil() throws -> Bool { return try peek(for: Never.self).json.isNull && taking(true) }
    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T { return taking(try T(from: try peek(for: type))) }
    mutating func superDecoder() throws -> any Decoder { return taking(try peek(for: (any Decoder).self)) }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
        return taking(try peek(for: (any UnkeyedDecodingContainer).self).unkeyedContainer())
    }

    mutating func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type
    ) throws -> KeyedDecodingContainer<Nested> {
        return taking(try peek(for: KeyedDecodingContainer<Nested>.self).container(keyedBy: type))
    }
}
