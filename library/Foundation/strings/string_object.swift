// `NSString`: a string as an object, which counts in UTF-16 units and knows about paths.

class NSString: NSObject, ExpressibleByStringLiteral, _BridgingObject {
    typealias CompareOptions = String.CompareOptions

    var _text: String

    init(string: String = "") {
        _text = string
        super.init()
    }

    required convenience init(stringLiteral value: String) { self.init(string: value) }

    convenience init(format: NSString, _ arguments: CVarArg...) {
        self.init(string: String(format: format._text, arguments: arguments))
    }

    static func _bridging(_ value: Any) -> AnyObject? { return (value as? String).map { NSString(string: $0) } }

    override var description: String { return _text }
    override var hash: Int { return _text.hashValue }

    override func isEqual(_ object: Any?) -> Bool {
        return (object as? NSString).map { isEqual(to: $0._text) } ?? false
    }

    func isEqual(to other: String) -> Bool { return _text.utf8.elementsEqual(other.utf8) }

    var length: Int { return _text.utf16.count }
    var lowercased: String { return _text.lowercased() }
    var uppercased: String { return _text.uppercased() }
    var capitalized: String { return _text.capitalized }

    var doubleValue: Double { return _parseLeadingDouble(_text).0 }
    var floatValue: Float { return Float(doubleValue) }
    var integerValue: Int { return _parseLeadingInteger(_text, 10).0 }
    var intValue: Int32 { return Int32(clamping: integerValue) }

    var boolValue: Bool {
        let start: Character? = _text.first { !$0.isWhitespace && !"+-0".contains($0) }
        return start.map { "YyTt123456789".contains($0) } ?? false
    }

    func character(at offset: Int) -> unichar { return _text.utf16[String.Index(utf16Offset: offset, in: _text)] }
    func substring(with range: NSRange) -> String { return range._part(of: _text)._string }
    func substring(from offset: Int) -> String { return substring(with: NSRange(offset..<length)) }
    func substring(to offset: Int) -> String { return substring(with: NSRange(0..<offset)) }
    func contains(_ other: String) -> Bool { return _text.contains(other) }
    func hasPrefix(_ prefix: String) -> Bool { return _text.utf8.starts(with: prefix.utf8) }
    func hasSuffix(_ suffix: String) -> Bool { return _text.utf8.reversed().starts(with: suffix.utf8.reversed()) }
    func components(separatedBy separator: String) -> [String] { return _text.components(separatedBy: separator) }
    func trimmingCharacters(in set: CharacterSet) -> String { return _text.trimmingCharacters(in: set) }

    func range(of pattern: String, options: CompareOptions = [], range: NSRange? = nil) -> NSRange {
        let part: Substring = range?._part(of: _text) ?? _text._substring
        return part.range(of: pattern, options: options).map { NSRange($0, in: _text) } ?? NSRange._notFound
    }

    func replacingOccurrences(of target: String, with replacement: String) -> String {
        return _text.replacingOccurrences(of: target, with: replacement)
    }

    func replacingCharacters(in range: NSRange, with replacement: String) -> String {
        let part: Substring = range._part(of: _text)
        return _text.replacingCharacters(in: part.startIndex..<part.endIndex, with: replacement)
    }

    // MARK: Paths

    var isAbsolutePath: Bool { return _text.hasPrefix("/") || _text.hasPrefix("~") }
    var pathComponents: [String] { return _Path(_text).components }
    var lastPathComponent: String { return _Path(_text).name._string }
    var pathExtension: String { return _Path(_text).suffix._string }
    var deletingPathExtension: String { return _Path(_text).withoutSuffix }
    var deletingLastPathComponent: String { return _Path(_Path(_text).folder._string).text }

    func appendingPathComponent(_ name: String) -> String {
        return _Path(_text.isEmpty ? name : _Path(_text).appending(name)).text
    }

    func appendingPathExtension(_ suffix: String) -> String? { return _Path(_text).text + "." + suffix }

    var expandingTildeInPath: String {
        return _Path(_text == "~" || _text.hasPrefix("~/") ? NSHomeDirectory() + _text.dropFirst() : _text).text
    }
}

class NSMutableString: NSString {
    func append(_ text: String) { _text += text }
    func setString(_ text: String) { _text = text }
    func insert(_ text: String, at offset: Int) { replaceCharacters(in: NSRange(offset..<offset), with: text) }
    func deleteCharacters(in range: NSRange) { replaceCharacters(in: range, with: "") }
    func replaceCharacters(in range: NSRange, with text: String) { _text = replacingCharacters(in: range, with: text) }
}

extension String: _Bridgeable {
    init(_ object: NSString) { self = object._text }

    init?(_bridged object: AnyObject) {
        guard let text = (object as? NSString)?._text else { return nil }
        self = text
    }
}

/// A path without the slashes at its end, unless it is the root.
struct _Path {
    var text: String

    init(_ path: String) {
        text = path
        while text._length > 1 && text.hasSuffix("/") { text.removeLast() }
    }

    var components: [String] {
        return (text.hasPrefix("/") ? ["/"] : []) + text.split(separator: "/").map { $0._string }
    }

    /// Up to and with the last slash.
    var folder: Substring { return text.lastIndex(of: "/").map { text[...$0] } ?? text.prefix(0) }
    var name: Substring { return text == "/" ? folder : text.suffix(from: folder.endIndex) }

    var suffix: Substring {
        return name.dropFirst().lastIndex(of: ".").map { name[$0...].dropFirst() } ?? name.suffix(0)
    }

    var withoutSuffix: String { return suffix.isEmpty ? text : text.dropLast(suffix.count + 1)._string }

    func appending(_ name: String) -> String { return (text == "/" ? text : text + "/") + name.drop { $0 == "/" } }

    /// Without any `.` or `..` that can be resolved.
    var standardized: String {
        var kept: [String] = []
        for name in components where name != "." {
            if name != ".." || kept.isEmpty || kept.last == ".." {
                kept.append(name)
            } else if kept.last != "/" {
                kept.removeLast()
            }
        }
        return kept.first == "/" ? "/" + kept.dropFirst().joined(separator: "/") : kept.joined(separator: "/")
    }
}
