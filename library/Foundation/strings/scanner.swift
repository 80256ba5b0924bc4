// `Scanner`. A scan that fails leaves the position where it was.

class Scanner: NSObject {
    enum NumberRepresentation { case decimal, hexadecimal }

    let string: String
    var currentIndex: String.Index
    var charactersToBeSkipped: CharacterSet? = .whitespacesAndNewlines
    var caseSensitive: Bool = false

    init(string: String) {
        self.string = string
        currentIndex = string.startIndex
        super.init()
    }

    var scanLocation: Int {
        get { return currentIndex.utf16Offset(in: string) }
        set { currentIndex = String.Index(utf16Offset: newValue, in: string) }
    }

    var isAtEnd: Bool { return _rest.isEmpty }
    var _options: String.CompareOptions { return caseSensitive ? [] : .caseInsensitive }

    /// What is left, after what is to be skipped.
    var _rest: Substring {
        let skipped: CharacterSet = charactersToBeSkipped ?? CharacterSet()
        return string[currentIndex...].unicodeScalars.drop(while: skipped.contains)._text
    }

    /// Moves past the start of the rest, up to the index that `end` finds in it.
    func _scan(to end: (Substring) -> String.Index?) -> String? {
        let rest: Substring = _rest
        guard let index = end(rest), index > rest.startIndex else { return nil }
        currentIndex = index
        return rest[..<index]._string
    }

    func _scan(matching pattern: String) -> String? {
        return _scan { $0.range(of: pattern, options: [.regularExpression, .anchored])?.upperBound }
    }

    func scanCharacter() -> Character? { return _scan { $0.prefix(1).endIndex }?.first }

    func scanCharacters(from set: CharacterSet) -> String? {
        return _scan { $0.unicodeScalars.prefix(while: set.contains).endIndex }
    }

    func scanUpToCharacters(from set: CharacterSet) -> String? {
        return _scan { $0.rangeOfCharacter(from: set)?.lowerBound ?? $0.endIndex }
    }

    func scanString(_ text: String) -> String? {
        return _scan { $0.range(of: text, options: _options.union(.anchored))?.upperBound }
    }

    func scanUpToString(_ text: String) -> String? {
        return _scan { $0.range(of: text, options: _options)?.lowerBound ?? $0.endIndex }
    }

    // MARK: Numbers

    /// A number that is too large gives the nearest limit.
    func _scanInteger<T: _BuiltinInteger>(_ representation: NumberRepresentation) -> T? {
        if representation == .decimal {
            return _scan(matching: "[-+]?[0-9]+").map { T._parse($0._substring, 10) ?? ($0.hasPrefix("-") ? T.min : T.max) }
        }
        return _scan(matching: "(?:0[xX])?[0-9a-fA-F]+").map {
            T($0.lowercased().trimmingPrefix("0x"), radix: 16) ?? T.max
        }
    }

    func scanInt(representation: NumberRepresentation = .decimal) -> Int? { return _scanInteger(representation) }
    func scanInt32(representation: NumberRepresentation = .decimal) -> Int32? { return _scanInteger(representation) }
    func scanInt64(representation: NumberRepresentation = .decimal) -> Int64? { return _scanInteger(representation) }
    func scanUInt64(representation: NumberRepresentation = .decimal) -> UInt64? { return _scanInteger(representation) }
    func scanFloat() -> Float? { return scanDouble().map { Float($0) } }

    func scanDouble() -> Double? {
        return _scan(matching: "[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?").flatMap { Double($0) }
    }

    @discardableResult func scanInt(_ result: inout Int) -> Bool { return _store(scanInt(), in: &result) }
    @discardableResult func scanFloat(_ result: inout Float) -> Bool { return _store(scanFloat(), in: &result) }
    @discardableResult func scanDouble(_ result: inout Double) -> Bool { return _store(scanDouble(), in: &result) }
    @discardableResult func scanHexInt32(_ result: inout UInt32) -> Bool {
        return _store(_scanInteger(.hexadecimal), in: &result)
    }

    @discardableResult func scanHexInt64(_ result: inout UInt64) -> Bool {
        return _store(_scanInteger(.hexadecimal), in: &result)
    }

    func _store<T>(_ value: T?, in result: inout T) -> Bool {
        result = value ?? result
        return value != nil
    }
}
