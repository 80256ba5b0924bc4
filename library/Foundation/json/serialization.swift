// `JSONSerialization`: JSON as arrays and dictionaries of `Any`.

class JSONSerialization: NSObject {
    struct ReadingOptions: OptionSet {
        let rawValue: UInt

        static var mutableContainers: ReadingOptions { return ReadingOptions(rawValue: 1) }
        static var mutableLeaves: ReadingOptions { return ReadingOptions(rawValue: 2) }
        static var fragmentsAllowed: ReadingOptions { return ReadingOptions(rawValue: 4) }
        static var allowFragments: ReadingOptions { return ReadingOptions(rawValue: 4) }
    }

    struct WritingOptions: OptionSet {
        let rawValue: UInt

        static var prettyPrinted: WritingOptions { return WritingOptions(rawValue: 1) }
        static var sortedKeys: WritingOptions { return WritingOptions(rawValue: 2) }
        static var fragmentsAllowed: WritingOptions { return WritingOptions(rawValue: 4) }
        static var withoutEscapingSlashes: WritingOptions { return WritingOptions(rawValue: 8) }
    }

    static func isValidJSONObject(_ object: Any) -> Bool { return _JSON(_object: object)?.isContainer ?? false }

    static func jsonObject(with data: Data, options: ReadingOptions = []) throws -> Any {
        let json: _JSON = try _JSON(data)
        guard json.isContainer || options.contains(.fragmentsAllowed) else {
            throw CocoaError(.propertyListReadCorrupt)
        }
        return json.object
    }

    static func data(withJSONObject object: Any, options: WritingOptions = []) throws -> Data {
        guard let json = _JSON(_object: object), json.isContainer || options.contains(.fragmentsAllowed) else {
            throw CocoaError(.propertyListReadCorrupt)
        }
        let order: String.CompareOptions? = options.contains(.sortedKeys) ? [.caseInsensitive, .numeric] : nil
        let writer: _JSONWriter = _JSONWriter(
            isPretty: options.contains(.prettyPrinted), escapesSlashes: !options.contains(.withoutEscapingSlashes),
            keyOrder: order)
        return writer.data(for: json)
    }
}

extension _JSON {
    var isContainer: Bool {
        switch self {
        case .array, .object: return true
        default: return false
        }
    }

    var object: Any {
        switch self {
        case .null: return NSNull()
        case .bool(let value): return NSNumber(value: value)
        case .number(let text): return NSNumber(
            _value: Int(text)?._number ?? UInt(text)?._number ?? Double(text)!._number)
        case .string(let value): return value
        case .array(let elements): return elements.map { $0.object }
        case .object(let members): return members.mapValues { $0.object }
        }
    }

    init?(_object object: Any) {
        if let text = object as? String {
            self = .string(text)
        } else if let number = object as? NSNumber {
            guard let json = _JSON(number) else { return nil }
            self = json
        } else if let objects = object as? [Any] {
            let elements: [_JSON] = objects.compactMap { _JSON(_object: $0) }
            guard elements.count == objects.count else { return nil }
            self = .array(elements)
        } else if let objects = object as? [String: Any] {
            let members: [String: _JSON] = objects.compactMapValues { _JSON(_object: $0) }
            guard members.count == objects.count else { return nil }
            self = .object(members)
        } else if object is NSNull || object is Never? {
            self = .null
        } else {
            return nil
        }
    }

    init?(_ number: NSNumber) {
        switch number._value {
        case .bool(let value): self = .bool(value)
        case .signed, .unsigned: self = .number(number.description)
        case .float, .double:
            guard let json = _JSON(Double(number.description)!) else { return nil }
            self = json
        }
    }
}
