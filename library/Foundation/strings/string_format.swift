// `String(format:)`.

extension String: CVarArg {
    var _formatArgument: _FormatArgument { return .text(self) }

    init(format: String, _ arguments: CVarArg...) { self = String(format: format, arguments: arguments) }

    init(format: String, arguments: [CVarArg]) {
        var formatter: _Formatter = _Formatter(
            rest: format._substring.utf8, arguments: arguments.map { $0._formatArgument })
        self = ""
        while !formatter.rest.isEmpty {
            append(formatter.take { $0 != UInt8(ascii: "%") })
            if formatter.rest.popFirst() != nil { append(formatter.conversion()) }
        }
    }
}

extension StringProtocol {
    func appendingFormat(_ format: String, _ arguments: CVarArg...) -> String {
        return _string + String(format: format, arguments: arguments)
    }
}

struct _Formatter {
    var rest: Substring.UTF8View
    let arguments: [_FormatArgument]
    /// C passes floating-point arguments apart from the others, so a conversion takes the next one of its own kind.
    var nextDouble: Int = 0
    var nextOther: Int = 0
    var taken: Int = 0

    mutating func take(while matches: (UInt8) -> Bool) -> String {
        let part: Substring.UTF8View = rest.prefix(while: matches)
        rest = rest.suffix(from: part.endIndex)
        return part._text._string
    }

    mutating func take(anyOf bytes: String) -> String { return take { bytes.utf8.contains($0) } }

    /// The `2` of `%2$d`.
    mutating func position() -> Int? {
        let start: Substring.UTF8View = rest
        if let number = Int(take(anyOf: "0123456789")), rest.popFirst() == UInt8(ascii: "$") { return number }
        rest = start
        return nil
    }

    mutating func argument(at position: Int?, isDouble: Bool) -> _FormatArgument? {
        if position == nil { taken += 1 }
        let isMissing: Bool = !arguments.indices.contains((position ?? taken) - 1)
        _trapIf(isMissing, "precondition", "The format needs more arguments")
        if let position = position { return arguments[position - 1] }
        let found: Int? = arguments.dropFirst(isDouble ? nextDouble : nextOther).firstIndex { argument in
            if case .double = argument { return isDouble }
            return !isDouble
        }
        guard let index = found else { return nil }
        if isDouble { nextDouble = index + 1 } else { nextOther = index + 1 }
        return arguments[index]
    }

    mutating func integer(at position: Int?) -> Int {
        if case .integer(let value)? = argument(at: position, isDouble: false) { return value }
        return 0
    }

    /// A width or a precision, which `*` takes from the arguments.
    mutating func amount() -> String {
        return take(anyOf: "*").isEmpty ? take(anyOf: "0123456789") : integer(at: position()).description
    }

    /// What the conversion after a `%` shows.
    mutating func conversion() -> String {
        let position: Int? = position()
        var options: String = "%" + take(anyOf: "-+ #0") + amount()
        if !take(anyOf: ".").isEmpty {
            let precision: String = amount()
            if !precision.hasPrefix("-") { options += "." + precision }
        }
        let length: String = take(anyOf: "hlqztjL")
        guard let byte = rest.first, byte < 0x80 else { return "" }
        let letter: String = UnicodeScalar(rest.removeFirst()).description
        if "diuoxXcCp".utf8.contains(byte) { return _formatInteger(options + length + letter, integer(at: position)) }
        if "DUO".utf8.contains(byte) { return _formatInteger(options + letter.lowercased(), integer(at: position)) }
        guard "fFeEgGaA@s".utf8.contains(byte) else { return letter }
        let isText: Bool = letter == "@" || letter == "s"
        switch argument(at: position, isDouble: !isText) {
        // Foundation ignores the width of `%@`.
        case .text(let text)? where isText: return text
        case .integer(let address)? where letter == "s" && address != 0:
            return String(cString: UnsafePointer<CChar>(bitPattern: address)!)
        case .double(let value)? where !isText: return _formatDouble(options + letter, value)
        default:
            _trapIf(isText, "precondition", "The format needs an object or a string")
            return _formatDouble(options + letter, 0)
        }
    }
}
