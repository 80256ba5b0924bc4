// How optionals, collections, ranges and raw values are coded.

extension RawRepresentable where Self: Encodable, RawValue: _CodingPrimitive {
    func encode(to encoder: any Encoder) throws { try rawValue.encode(to: encoder) }
}

extension RawRepresentable where Self: Decodable, RawValue: _CodingPrimitive {
    init(from decoder: any Decoder) throws {
        let raw: RawValue = try RawValue(from: decoder)
        guard let value = Self(rawValue: raw) else {
            let description: String = "Cannot initialize \(Self.self) from invalid \(RawValue.self) value \(raw)"
            throw DecodingError._corrupted(decoder.codingPath, description)
        }
        self = value
    }
}

extension Optional: Encodable where Wrapped: Encodable {
    func encode(to encoder: any Encoder) throws {
        var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
        if let wrapped = self { try container.encode(wrapped) } else { try container.encodeNil() }
    }
}

extension Optional: Decodable where Wrapped: Decodable {
    init(from decoder: any Decoder) throws {
        let container: any SingleValueDecodingContainer = try decoder.singleValueContainer()
        if container.decodeNil() { self = .none } else { self = .some(try container.decode(Wrapped.self)) }
    }
}

extension Array: Encodable where Element: Encodable {
    func encode(to encoder: any Encoder) throws {
        var container: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
        for element in self { try container.encode(element) }
    }
}

extension Array: Decodable where Element: Decodable {
    init(from decoder: any Decoder) throws {
        self.init()
        var container: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
        while !container.isAtEnd { append(try container.decode(Element.self)) }
    }
}

extension ContiguousArray: Encodable where Element: Encodable {
    func encode(to encoder: any Encoder) throws { try _array.encode(to: encoder) }
}

extension ContiguousArray: Decodable where Element: Decodable {
    init(from decoder: any Decoder) throws { self.init(try Array<Element>(from: decoder)) }
}

extension Set: Encodable where Element: Encodable {
    func encode(to encoder: any Encoder) throws {
        var container: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
        for element in self { try container.encode(element) }
    }
}

extension Set: Decodable where Element: Decodable {
    init(from decoder: any Decoder) throws {
        self.init()
        var container: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
        while !container.isAtEnd { insert(try container.decode(Element.self)) }
    }
}

extension Range: Encodable where Bound: Encodable {
    func encode(to encoder: any Encoder) throws { try [lowerBound, upperBound].encode(to: encoder) }
}

extension Range: Decodable where Bound: Decodable {
    init(from decoder: any Decoder) throws {
        let bounds: (Bound, Bound) = try _decodeBounds(from: decoder, of: Self.self)
        self = bounds.0..<bounds.1
    }
}

extension ClosedRange: Encodable where Bound: Encodable {
    func encode(to encoder: any Encoder) throws { try [lowerBound, upperBound].encode(to: encoder) }
}

extension ClosedRange: Decodable where Bound: Decodable {
    init(from decoder: any Decoder) throws {
        let bounds: (Bound, Bound) = try _decodeBounds(from: decoder, of: Self.self)
        self = bounds.0...bounds.1
    }
}

func _decodeBounds<Bound: Comparable & Decodable>(
    from decoder: any Decoder, of type: Any.Type
) throws -> (Bound, Bound) {
    var container: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    let lower: Bound = try container.decode(Bound.self)
    let upper: Bound = try container.decode(Bound.self)
    if lower <= upper { return (lower, upper) }
    let description: String =
        "Cannot initialize \(type) with a lowerBound (\(lower)) greater than upperBound (\(upper))"
    throw DecodingError._corrupted(decoder.codingPath, description)
}

struct _DictionaryCodingKey: CodingKey {
    let stringValue: String
    let intValue: Int?

    init(stringValue: String) {
        self.stringValue = stringValue
        intValue = Int(stringValue)
    }

    init(intValue: Int) {
        stringValue = intValue.description
        self.intValue = intValue
    }
}

protocol CodingKeyRepresentable {
    var codingKey: any CodingKey { get }
    init?<T: CodingKey>(codingKey: T)
}

extension String: CodingKeyRepresentable {
    var codingKey: any CodingKey { return _DictionaryCodingKey(stringValue: self) }
    init?<T: CodingKey>(codingKey: T) { self = codingKey.stringValue }
}

extension Int: CodingKeyRepresentable {
    var codingKey: any CodingKey { return _DictionaryCodingKey(intValue: self) }

    init?<T: CodingKey>(codingKey: T) {
        guard let value = codingKey.intValue else { return nil }
        self = value
    }
}

extension RawRepresentable where Self: CodingKeyRepresentable, RawValue: CodingKeyRepresentable {
    var codingKey: any CodingKey { return rawValue.codingKey }

    init?<T: CodingKey>(codingKey: T) {
        guard let raw = RawValue(codingKey: codingKey) else { return nil }
        self.init(rawValue: raw)
    }
}

extension CodingKeyRepresentable {
    static func _value(for key: _DictionaryCodingKey) -> Any? { return Self(codingKey: key) }
}

/// A dictionary whose keys can be coding keys is a keyed container. Any other is a list of keys and values in turn.
extension Dictionary: Encodable where Key: Encodable, Value: Encodable {
    func encode(to encoder: any Encoder) throws {
        if Key.self is any CodingKeyRepresentable.Type {
            var container = encoder.container(keyedBy: _DictionaryCodingKey.self)
            for (key, value) in self {
                let name: String = (key as! any CodingKeyRepresentable).codingKey.stringValue
                try container.encode(value, forKey: _DictionaryCodingKey(stringValue: name))
            }
        } else {
            var container: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
            for (key, value) in self {
                try container.encode(key)
                try container.encode(value)
            }
        }
    }
}

extension Dictionary: Decodable where Key: Decodable, Value: Decodable {
    init(from decoder: any Decoder) throws {
        self.init()
        if let keyType = Key.self as? any CodingKeyRepresentable.Type {
            let container = try decoder.container(keyedBy: _DictionaryCodingKey.self)
            for name in container.allKeys {
                guard let key = keyType._value(for: name) as? Key else {
                    var path: [any CodingKey] = decoder.codingPath
                    path.append(name)
                    if Key.self != Int.self {
                        throw DecodingError._corrupted(path, "Could not convert key to type \(Key.self)")
                    }
                    let description: String = "Expected Int key but found String key instead."
                    throw DecodingError.typeMismatch(
                        Int.self, DecodingError.Context(codingPath: path, debugDescription: description))
                }
                updateValue(try container.decode(Value.self, forKey: name), forKey: key)
            }
            return
        }
        var container: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
        if let count = container.count, count % 2 != 0 {
            let description: String = "Expected collection of key-value pairs; encountered odd-length array instead."
            throw DecodingError._corrupted(decoder.codingPath, description)
        }
        while !container.isAtEnd {
            let key: Key = try container.decode(Key.self)
            updateValue(try container.decode(Value.self), forKey: key)
        }
    }
}
