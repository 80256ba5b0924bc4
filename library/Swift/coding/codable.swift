// `Codable`, coders and keys. The checker derives the members of structs, classes and enums.

protocol Encodable {
    func encode(to encoder: any Encoder) throws
}

protocol Decodable {
    init(from decoder: any Decoder) throws
}

typealias Codable = Decodable & Encodable

protocol Encoder {
    var codingPath: [any CodingKey] { get }
    var userInfo: [CodingUserInfoKey: Any] { get }

    func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key>
    func unkeyedContainer() -> any UnkeyedEncodingContainer
    func singleValueContainer() -> any SingleValueEncodingContainer
}

protocol Decoder {
    var codingPath: [any CodingKey] { get }
    var userInfo: [CodingUserInfoKey: Any] { get }

    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key>
    func unkeyedContainer() throws -> any UnkeyedDecodingContainer
    func singleValueContainer() throws -> any SingleValueDecodingContainer
}

protocol CodingKey: CustomStringConvertible, CustomDebugStringConvertible {
    var stringValue: String { get }
    var intValue: Int? { get }

    init?(stringValue: String)
    init?(intValue: Int)
}

extension CodingKey {
    var description: String {
        let number: String = intValue?.description ?? "nil"
        return "\(type(of: self))(stringValue: \"\(stringValue)\", intValue: \(number))"
    }

    var debugDescription: String { return description }
}

struct CodingUserInfoKey: RawRepresentable, Hashable {
    let rawValue: String

    init?(rawValue: String) { self.rawValue = rawValue }
}

enum EncodingError: Error {
    struct Context {
        let codingPath: [any CodingKey]
        let debugDescription: String
        let underlyingError: (any Error)?

        init(codingPath: [any CodingKey], debugDescription: String, underlyingError: (any Error)? = nil) {
            self.codingPath = codingPath
            self.debugDescription = debugDescription
            self.underlyingError = underlyingError
        }
    }

    case invalidValue(Any, Context)
}

enum DecodingError: Error {
    struct Context {
        let codingPath: [any CodingKey]
        let debugDescription: String
        let underlyingError: (any Error)?

        init(codingPath: [any CodingKey], debugDescription: String, underlyingError: (any Error)? = nil) {
            self.codingPath = codingPath
            self.debugDescription = debugDescription
            self.underlyingError = underlyingError
        }
    }

    case typeMismatch(Any.Type, Context)
    case valueNotFound(Any.Type, Context)
    case keyNotFound(any CodingKey, Context)
    case dataCorrupted(Context)

    static func dataCorruptedError<Container: KeyedDecodingContainerProtocol>(
        forKey key: Container.Key, in container: Container, debugDescription: String
    ) -> DecodingError {
        var path: [any CodingKey] = container.codingPath
        path.append(key)
        return _corrupted(path, debugDescription)
    }

    static func dataCorruptedError(in container: any UnkeyedDecodingContainer, debugDescription: String) -> Self {
        var path: [any CodingKey] = container.codingPath
        path.append(_GenericIndexKey(intValue: container.currentIndex)!)
        return _corrupted(path, debugDescription)
    }

    static func dataCorruptedError(in container: any SingleValueDecodingContainer, debugDescription: String) -> Self {
        return _corrupted(container.codingPath, debugDescription)
    }

    static func _corrupted(_ path: [any CodingKey], _ description: String) -> DecodingError {
        return .dataCorrupted(Context(codingPath: path, debugDescription: description))
    }
}

/// A position in an unkeyed container.
struct _GenericIndexKey: CodingKey {
    let intValue: Int?

    init?(stringValue: String) { return nil }
    init?(intValue: Int) { self.intValue = intValue }

    var stringValue: String { return "Index \(intValue!)" }
}
