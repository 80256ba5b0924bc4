// A JSON document as a tree, and its text.

/// The packed tokens, or else what is wrong. A token's first byte says what it is, as `_JSON.init(_tokens:)` reads it.
@_extern("json_tokens") func _jsonTokens(_ json: _Blob) -> (String, isValid: Bool)
@_pure @_extern("json_quote") func _jsonQuote(_ text: String) -> String

enum _JSON {
    case null
    case bool(Bool)
    /// As text, since only its reader knows which type must hold it.
    case number(String)
    case string(String)
    case array([_JSON])
    case object([String: _JSON])

    init(_ data: Data) throws {
        let (packed, isValid) = _jsonTokens(_Blob(data._toArray()))
        guard isValid else {
            throw CocoaError(.propertyListReadCorrupt, userInfo: [NSDebugDescriptionErrorKey: packed])
        }
        var tokens: ArraySlice<String> = ArraySlice<String>(_unpack(packed))
        self = _JSON(_tokens: &tokens)!
    }

    /// Nil at the end of an array or an object.
    init?(_tokens tokens: inout ArraySlice<String>) {
        let token: String = tokens.removeFirst()
        switch UnicodeScalar(token._byte(at: 0)) {
        case "n": self = .null
        case "t", "f": self = .bool(token == "t")
        case "#": self = .number(_stringSlice(token, 1, token._length))
        case "\"": self = .string(_stringSlice(token, 1, token._length))
        case "[":
            var elements: [_JSON] = []
            while let element = _JSON(_tokens: &tokens) { elements.append(element) }
            self = .array(elements)
        case "{":
            var members: [String: _JSON] = [:]
            while case .string(let key)? = _JSON(_tokens: &tokens), let value = _JSON(_tokens: &tokens) {
                if members[key] == nil { members[key] = value }
            }
            self = .object(members)
        default: return nil
        }
    }

    /// Nil unless the number is finite.
    init?<T: _BuiltinFloat>(_ value: T) {
        guard value.isFinite else { return nil }
        let text: String = value.description
        self = .number(text.hasSuffix(".0") ? text.dropLast(2)._string : text)
    }

    var isNull: Bool {
        if case .null = self { return true }
        return false
    }

    /// As an error message names it.
    var kind: String {
        switch self {
        case .null: return "null"
        case .bool: return "bool"
        case .number: return "number"
        case .string: return "a string"
        case .array: return "an array"
        case .object: return "a dictionary"
        }
    }
}

struct _JSONWriter {
    let isPretty: Bool
    let escapesSlashes: Bool
    /// How to sort keys, if at all.
    let keyOrder: String.CompareOptions?
    var text: String = ""

    func data(for json: _JSON) -> Data {
        var writer: _JSONWriter = self
        writer.write(json, depth: 0)
        return Data(writer.text.utf8)
    }

    mutating func write(_ json: _JSON, depth: Int) {
        switch json {
        case .null: text += "null"
        case .bool(let value): text += value.description
        case .number(let digits): text += digits
        case .string(let value):
            let quoted: String = _jsonQuote(value)
            text += escapesSlashes ? quoted.replacingOccurrences(of: "/", with: "\\/", options: .literal) : quoted
        case .array(let elements): write(elements.map { (nil, $0) }, between: ("[", "]"), depth: depth)
        case .object(let members):
            var keys: [String] = Array(members.keys)
            if let order = keyOrder { keys.sort { $0.compare($1, options: order) == .orderedAscending } }
            write(keys.map { ($0, members[$0]!) }, between: ("{", "}"), depth: depth)
        }
    }

    mutating func write(_ items: [(key: String?, value: _JSON)], between ends: (String, String), depth: Int) {
        text += ends.0
        if items.isEmpty { breakLine(depth: 0) }
        for (position, item) in items.enumerated() {
            if position > 0 { text += "," }
            breakLine(depth: depth + 1)
            if let key = item.key {
                write(.string(key), depth: depth)
                text += isPretty ? " : " : ":"
            }
            write(item.value, depth: depth + 1)
        }
        breakLine(depth: depth)
        text += ends.1
    }

    mutating func breakLine(depth: Int) {
        if isPretty { text += "\n" + String(repeating: "  ", count: depth) }
    }
}

/// A step of a coding path that no type has a key for.
struct _CodingKey: CodingKey {
    let stringValue: String
    let intValue: Int?

    init(stringValue: String) { (self.stringValue, intValue) = (stringValue, nil) }
    init(intValue: Int) { (stringValue, self.intValue) = ("Index \(intValue)", intValue) }
}

extension CodingKey {
    /// A dictionary's keys are data, so no strategy renames them.
    var _isDictionaryKey: Bool { return Self.self == _DictionaryCodingKey.self }
    var _inPath: any CodingKey { return _isDictionaryKey ? _CodingKey(stringValue: stringValue) : self }
}
