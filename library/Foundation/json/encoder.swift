// `JSONEncoder`.

class JSONEncoder {
    struct OutputFormatting: OptionSet {
        let rawValue: UInt

        static var prettyPrinted: OutputFormatting { return OutputFormatting(rawValue: 1) }
        static var sortedKeys: OutputFormatting { return OutputFormatting(rawValue: 2) }
        static var withoutEscapingSlashes: OutputFormatting { return OutputFormatting(rawValue: 8) }
    }

    enum DateEncodingStrategy {
        case deferredToDate, secondsSince1970, millisecondsSince1970, iso8601
        case custom((Date, any Encoder) throws -> Void)
    }

    enum DataEncodingStrategy {
        case deferredToData, base64
        case custom((Data, any Encoder) throws -> Void)
    }

    enum NonConformingFloatEncodingStrategy {
        case `throw`
        case convertToString(positiveInfinity: String, negativeInfinity: String, nan: String)
    }

    enum KeyEncodingStrategy {
        case useDefaultKeys, convertToSnakeCase
        case custom(([any CodingKey]) -> any CodingKey)
    }

    var outputFormatting: OutputFormatting = []
    var dateEncodingStrategy: DateEncodingStrategy = .deferredToDate
    var dataEncodingStrategy: DataEncodingStrategy = .base64
    var nonConformingFloatEncodingStrategy: NonConformingFloatEncodingStrategy = .throw
    var keyEncodingStrategy: KeyEncodingStrategy = .useDefaultKeys
    var userInfo: [CodingUserInfoKey: Any] = [:]

    init() {}

    func encode<T: Encodable>(_ value: T) throws -> Data {
        let root: _JSONEncoder = _JSONEncoder(options: self, codingPath: [])
        try value.encode(to: root)
        if case .nothing = root.content {
            let description: String = "Top-level \(T.self) did not encode any values."
            throw EncodingError.invalidValue(
                value, EncodingError.Context(codingPath: [], debugDescription: description))
        }
        let writer: _JSONWriter = _JSONWriter(
            isPretty: outputFormatting.contains(.prettyPrinted),
            escapesSlashes: !outputFormatting.contains(.withoutEscapingSlashes),
            keyOrder: outputFormatting.contains(.sortedKeys) ? .literal : nil)
        return writer.data(for: root.json)
    }
}

/// The encoder of one value. Containers may be filled in any order, so the tree is read off only at the end.
final class _JSONEncoder: Encoder, SingleValueEncodingContainer {
    enum Content {
        case nothing, array, object
        case value(_JSON)
    }

    let options: JSONEncoder
    let codingPath: [any CodingKey]
    var content: Content = .nothing
    var elements: [_JSONEncoder] = []
    var members: [String: _JSONEncoder] = [:]

    init(options: JSONEncoder, codingPath: [any CodingKey]) { (self.options, self.codingPath) = (options, codingPath) }

    var userInfo: [CodingUserInfoKey: Any] { return options.userInfo }

    var json: _JSON {
        switch content {
        case .value(let value): return value
        case .array: return .array(elements.map { $0.json })
        case .nothing, .object: return .object(members.mapValues { $0.json })
        }
    }

    func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        content = .object
        return KeyedEncodingContainer<Key>(_JSONKeyedEncoder<Key>(encoder: self))
    }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        content = .array
        return _JSONUnkeyedEncoder(encoder: self)
    }

    func singleValueContainer() -> any SingleValueEncodingContainer { return self }

    func encodeNil() { content = .value(.null) }
    func encode(_ value: Bool) { content = .value(.bool(value)) }
    func encode(_ value: String) { content = .value(.string(value)) }
    func encode<T: _BuiltinInteger & Encodable>(_ value: T) { content = .value(.number(value.description)) }
    func encode<T: Encodable>(_ value: T) throws { try value.encode(to: self) }

    func encode<T: _BuiltinFloat & Encodable>(_ value: T) throws {
        let strategy: JSONEncoder.NonConformingFloatEncodingStrategy = options.nonConformingFloatEncodingStrategy
        if let number = _JSON(value) {
            content = .value(number)
        } else if case .convertToString(let positive, let negative, let nan) = strategy {
            encode(value.isNaN ? nan : value > 0 ? positive : negative)
        } else {
            let name: String = value.isNaN ? "\(T.self).nan" : value > 0 ? "\(T.self).inf" : "\(T.self).-inf"
            let description: String = "Unable to encode \(name) directly in JSON."
            throw EncodingError.invalidValue(
                value, EncodingError.Context(codingPath: codingPath, debugDescription: description))
        }
    }

    func newElement() -> _JSONEncoder {
        elements.append(_JSONEncoder(options: options, codingPath: codingPath + [_CodingKey(intValue: elements.count)]))
        return elements[elements.count - 1]
    }

    /// A nested container goes on where an earlier one for the key left off. Anything else replaces what is there.
    func member<Key: CodingKey>(_ key: Key, isNested: Bool = false) -> _JSONEncoder {
        let path: [any CodingKey] = codingPath + [key._inPath]
        var name: String = key.stringValue
        switch key._isDictionaryKey ? .useDefaultKeys : options.keyEncodingStrategy {
        case .useDefaultKeys: break
        case .convertToSnakeCase: name = _snakeCase(name)
        case .custom(let convert): name = convert(path).stringValue
        }
        if !isNested || members[name] == nil { members[name] = _JSONEncoder(options: options, codingPath: path) }
        return members[name]!
    }
}

/// A word starts at a capital that follows none, and at the last of several capitals before a small letter.
func _snakeCase(_ name: String) -> String {
    let letters: [Character] = Array(name)
    var result: String = ""
    for (index, letter) in letters.enumerated() {
        let precedesSmall: Bool = index + 1 < letters.count && letters[index + 1].isLowercase
        if index > 0 && letter.isUppercase && (!letters[index - 1].isUppercase || precedesSmall) { result += "_" }
        result += letter.lowercased()
    }
    return result
}

struct _JSONKeyedEncoder<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: _JSONEncoder

    var codingPath: [any CodingKey] { return encoder.codingPath }
    func encodeNil(forKey key: Key) { encoder.member(key).encodeNil() }
    func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try value.encode(to: encoder.member(key)) }
    func superEncoder() -> any Encoder { return encoder.member(_CodingKey(stringValue: "super")) }
    func superEncoder(forKey key: Key) -> any Encoder { return encoder.member(key) }

    func nestedContainer<Nested: CodingKey>(
        keyedBy type: Nested.Type, forKey key: Key
    ) -> KeyedEncodingContainer<Nested> {
        return encoder.member(key, isNested: true).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        return encoder.member(key, isNested: true).unkeyedContainer()
    }
}

struct _JSONUnkeyedEncoder: UnkeyedEncodingContainer {
    let encoder: _JSONEncoder

    var codingPath: [any CodingKey] { return encoder.codingPath }
    var count: Int { return encoder.elements.count }
    func encodeNil() { encoder.newElement().encodeNil() }
    func encode<T: Encodable>(_ value: T) throws { try value.encode(to: encoder.newElement()) }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { return encoder.newElement().unkeyedContainer() }
    func superEncoder() -> any Encoder { return encoder.newElement() }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
        return encoder.newElement().container(keyedBy: type)
    }
}
