// Splitting, trimming, padding and case.

@_pure @_extern("string_capitalized") func _stringCapitalized(_ text: String) -> String
@_pure @_extern("string_normalized")
func _stringNormalized(_ text: String, _ composes: Bool, _ isCanonical: Bool) -> String

extension StringProtocol {
    var capitalized: String { return _stringCapitalized(_string) }
    var localizedCapitalized: String { return capitalized }
    var localizedLowercase: String { return lowercased() }
    var localizedUppercase: String { return uppercased() }

    var precomposedStringWithCanonicalMapping: String { return _stringNormalized(_string, true, true) }
    var precomposedStringWithCompatibilityMapping: String { return _stringNormalized(_string, true, false) }
    var decomposedStringWithCanonicalMapping: String { return _stringNormalized(_string, false, true) }
    var decomposedStringWithCompatibilityMapping: String { return _stringNormalized(_string, false, false) }

    func components<Separator: StringProtocol>(separatedBy separator: Separator) -> [String] {
        if separator.isEmpty { return [_string] }
        return _split(separator._string, Int.max, false).map { (part: Substring) -> String in part._string }
    }

    func components(separatedBy separators: CharacterSet) -> [String] {
        let parts = unicodeScalars.split(omittingEmptySubsequences: false, whereSeparator: separators.contains)
        return parts.map { (part: Substring.UnicodeScalarView) -> String in part._text._string }
    }

    func trimmingCharacters(in set: CharacterSet) -> String {
        var scalars: Substring.UnicodeScalarView = unicodeScalars.drop(while: set.contains)
        while let last = scalars.last, set.contains(last) { scalars.removeLast() }
        return scalars._text._string
    }

    func enumerateLines(invoking body: @escaping (_ line: String, _ stop: inout Bool) -> Void) {
        var lines: [Substring] = split(omittingEmptySubsequences: false) {
            $0.isNewline && $0 != "\u{B}" && $0 != "\u{C}"
        }
        if lines.last == "" { lines.removeLast() }
        var stop: Bool = false
        for line in lines where !stop { body(line._string, &stop) }
    }

    func appending<Suffix: StringProtocol>(_ suffix: Suffix) -> String { return _concatenate(_string, suffix._string) }

    /// Lengths are in UTF-16 units.
    func padding<Pad: StringProtocol>(toLength length: Int, withPad pad: Pad, startingAt padIndex: Int) -> String {
        var units: [UInt16] = Array<UInt16>(utf16.prefix(length))
        let filler: [UInt16] = Array<UInt16>(pad.utf16)
        var next: Int = padIndex
        while units.count < length {
            units.append(filler[next])
            next = (next &+ 1) % filler.count
        }
        return UTF16._decode(units)
    }

    func substring(from start: String.Index) -> String { return suffix(from: start)._string }
    func substring(to end: String.Index) -> String { return prefix(upTo: end)._string }
    func substring(with range: Range<String.Index>) -> String { return self[range]._string }
}

typealias unichar = UInt16

extension String {
    init(utf16CodeUnits units: [unichar], count: Int) { self = UTF16._decode(Array<UInt16>(units.prefix(count))) }
}
