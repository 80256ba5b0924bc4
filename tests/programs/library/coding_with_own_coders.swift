// Derived and written conformances, through an encoder that logs its calls and a decoder that reads a tree.
func show(_ path: [CodingKey]) -> String { path.map { $0.stringValue }.joined(separator: ".") }

struct Logger: Encoder {
    var codingPath: [CodingKey] = []
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        KeyedEncodingContainer(Keyed<Key>(codingPath: codingPath))
    }
    func unkeyedContainer() -> UnkeyedEncodingContainer { List(codingPath: codingPath) }
    func singleValueContainer() -> SingleValueEncodingContainer { List(codingPath: codingPath) }

    struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
        var codingPath: [CodingKey]
        func at(_ key: Key) -> Logger { Logger(codingPath: codingPath + [key]) }
        func encodeNil(forKey key: Key) { print(show(at(key).codingPath), "nil") }
        func encode(_ value: Int, forKey key: Key) { print(show(at(key).codingPath), "keyed Int", value) }
        func encode<T: Encodable>(_ value: T, forKey key: Key) throws { try value.encode(to: at(key)) }
        func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key) -> KeyedEncodingContainer<N> {
            print(show(at(key).codingPath), "nested", type)
            return at(key).container(keyedBy: type)
        }
        func nestedUnkeyedContainer(forKey key: Key) -> UnkeyedEncodingContainer { at(key).unkeyedContainer() }
        func superEncoder() -> Encoder { Logger(codingPath: codingPath) }
        func superEncoder(forKey key: Key) -> Encoder { at(key) }
    }

    struct List: UnkeyedEncodingContainer, SingleValueEncodingContainer {
        var codingPath: [CodingKey]
        var count: Int { 0 }
        func encodeNil() { print(show(codingPath), "nil") }
        func encode(_ value: Int) { print(show(codingPath), "Int", value) }
        func encode(_ value: String) { print(show(codingPath), "String", value) }
        func encode<T: Encodable>(_ value: T) throws { try value.encode(to: superEncoder()) }
        func nestedContainer<N: CodingKey>(keyedBy type: N.Type) -> KeyedEncodingContainer<N> {
            superEncoder().container(keyedBy: type)
        }
        func nestedUnkeyedContainer() -> UnkeyedEncodingContainer { self }
        func superEncoder() -> Encoder { Logger(codingPath: codingPath) }
    }
}

struct Reader: Decoder, SingleValueDecodingContainer {
    let value: Any?
    var codingPath: [CodingKey] = []
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        KeyedDecodingContainer(Keyed<Key>(fields: value as! [String: Any], codingPath: codingPath))
    }
    func unkeyedContainer() throws -> UnkeyedDecodingContainer {
        throw DecodingError.dataCorruptedError(in: self, debugDescription: "no lists")
    }
    func singleValueContainer() -> SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { value == nil }
    func decode<T: Decodable>(_ type: T.Type) throws -> T { try value as? T ?? T(from: self) }

    struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol {
        let fields: [String: Any]
        var codingPath: [CodingKey]
        var allKeys: [Key] { fields.keys.compactMap { Key(stringValue: $0) } }
        func at(_ key: Key) throws -> Reader {
            guard let value = fields[key.stringValue] else {
                throw DecodingError.keyNotFound(key, .init(codingPath: codingPath, debugDescription: "absent"))
            }
            return Reader(value: value, codingPath: codingPath + [key])
        }
        func contains(_ key: Key) -> Bool { fields[key.stringValue] != nil }
        func decodeNil(forKey key: Key) -> Bool { false }
        func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try at(key).decode(type) }
        func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key) throws -> KeyedDecodingContainer<N> {
            try at(key).container(keyedBy: type)
        }
        func nestedUnkeyedContainer(forKey key: Key) throws -> UnkeyedDecodingContainer { try at(key).unkeyedContainer() }
        func superDecoder() -> Decoder { Reader(value: fields) }
        func superDecoder(forKey key: Key) throws -> Decoder { try at(key) }
    }
}

enum Suit: String, Codable { case hearts, spades = "S" }

enum Move: Codable {
    case pass
    case roll(Int, Int)
    case buy(street: String, price: Int?)
}

@propertyWrapper struct Doubled: Codable {
    var wrappedValue: Int
}

extension KeyedDecodingContainer {
    func decode(_ type: Doubled.Type, forKey key: Key) throws -> Doubled {
        Doubled(wrappedValue: try 2 * (decodeIfPresent(Int.self, forKey: key) ?? 21))
    }
}

struct Card<Back: Codable>: Codable {
    let suit: Suit
    var note: String?
    var back: Back
    @Doubled var value: Int
    lazy var cache = 0
}

class Player: Codable {
    let name: String
    var score = 0
    var move: Move?
    private enum CodingKeys: String, CodingKey { case name = "id", move }
    deinit { print("deinit", name) }
}

final class Dealer: Player {}

struct Half: Codable {
    var count: Int
    init(from decoder: Decoder) throws {
        count = try decoder.container(keyedBy: CodingKeys.self).decode(Int.self, forKey: .count) / 2
    }
}

enum Numbered: Int, CodingKey { case first = 1, second }

func round<T: Codable>(_ type: T.Type, _ value: Any) {
    do {
        try T(from: Reader(value: value)).encode(to: Logger())
    } catch {
        print(error)
    }
}

round(Card<Int>.self, ["suit": "S", "back": 3] as [String: Any])
round(Card<String>.self, ["suit": "clubs"] as [String: Any])
round(Dealer.self, ["id": "Ada", "move": ["roll": ["_0": 1, "_1": 6] as [String: Any]] as [String: Any]] as [String: Any])
round(Player.self, ["id": "Bo", "move": [:] as [String: Any]] as [String: Any])
round(Move.self, ["buy": ["street": "Elm"] as [String: Any]] as [String: Any])
round(Half.self, ["count": 8] as [String: Any])
round(Half.self, [:] as [String: Any])
round([Int: String].self, ["7": "seven"] as [String: Any])
try [Move.pass, nil].encode(to: Logger())
try [Suit.hearts: 1...2].encode(to: Logger())
print(Numbered.second, Numbered(intValue: 1)!.stringValue, Numbered(stringValue: "third") == nil)
