// What `String` and `Substring` share: case, searching, and Foundation's commonest helpers.

protocol StringProtocol: BidirectionalCollection, Hashable, Comparable, CustomStringConvertible
where Element == Character, Index == String.Index, SubSequence == Substring {
    var _string: String { get }
    var _substring: Substring { get }
}

@_pure @_extern("string_uppercased") func _stringUppercased(_ text: String) -> String
@_pure @_extern("string_lowercased") func _stringLowercased(_ text: String) -> String
@_pure @_extern("string_capitalized") func _stringCapitalized(_ text: String) -> String
/// The byte offsets of the first match between `start` and `end`, or -1 twice. A match is made of
/// whole characters, and the empty pattern has none.
@_pure @_extern("string_find")
func _stringFind(_ text: String, _ start: Int, _ end: Int, _ pattern: String) -> (Int, Int)
@_pure @_extern("string_has_prefix")
func _stringHasPrefix(_ text: String, _ start: Int, _ end: Int, _ prefix: String) -> Bool
@_pure @_extern("string_has_suffix")
func _stringHasSuffix(_ text: String, _ start: Int, _ end: Int, _ suffix: String) -> Bool

extension StringProtocol {
    static func == <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) == 0
    }

    static func != <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) != 0
    }

    func uppercased() -> String { return _stringUppercased(_string) }
    func lowercased() -> String { return _stringLowercased(_string) }
    var capitalized: String { return _stringCapitalized(_string) }

    func hasPrefix<Prefix: StringProtocol>(_ prefix: Prefix) -> Bool {
        let text: Substring = _substring
        return _stringHasPrefix(text._base, text._start, text._end, prefix._string)
    }

    func hasSuffix<Suffix: StringProtocol>(_ suffix: Suffix) -> Bool {
        let text: Substring = _substring
        return _stringHasSuffix(text._base, text._start, text._end, suffix._string)
    }

    // MARK: Searching

    func _find(_ pattern: String, from start: Int) -> (Int, Int) {
        let text: Substring = _substring
        return _stringFind(text._base, start, text._end, pattern)
    }

    func contains(_ character: Character) -> Bool { return _find(character._text, from: startIndex._offset).0 >= 0 }
    func contains(_ other: String) -> Bool { return _find(other, from: startIndex._offset).0 >= 0 }
    func contains(_ other: Substring) -> Bool { return _find(other._string, from: startIndex._offset).0 >= 0 }

    func localizedCaseInsensitiveContains(_ other: String) -> Bool { return lowercased().contains(other.lowercased()) }

    func range<Pattern: StringProtocol>(of pattern: Pattern) -> Range<String.Index>? {
        let (start, end) = _find(pattern._string, from: startIndex._offset)
        if start < 0 { return nil }
        return Range<String.Index>(lowerBound: String.Index(_offset: start), upperBound: String.Index(_offset: end))
    }

    func firstRange<Pattern: StringProtocol>(of pattern: Pattern) -> Range<String.Index>? { return range(of: pattern) }

    func ranges<Pattern: StringProtocol>(of pattern: Pattern) -> [Range<String.Index>] {
        var found: [Range<String.Index>] = []
        var rest: Substring = _substring
        while let match = rest.range(of: pattern) {
            found.append(match)
            rest._start = match.upperBound._offset
        }
        return found
    }

    func trimmingPrefix(_ prefix: String) -> Substring { return dropFirst(hasPrefix(prefix) ? prefix.count : 0) }

    func compare<Other: StringProtocol>(_ other: Other) -> ComparisonResult {
        return ComparisonResult(rawValue: _stringCompare(_string, other._string))!
    }

    func caseInsensitiveCompare<Other: StringProtocol>(_ other: Other) -> ComparisonResult {
        return lowercased().compare(other.lowercased())
    }

    // MARK: Splitting and replacing

    func _split(_ separator: String, _ maxSplits: Int, _ omitsEmpty: Bool) -> [Substring] {
        let text: Substring = _substring
        var parts: [Substring] = []
        var start: Int = text._start
        while true {
            var match: (Int, Int) = (-1, -1)
            if parts.count < maxSplits { match = _stringFind(text._base, start, text._end, separator) }
            let end: Int = match.0 < 0 ? text._end : match.0
            if start < end || !omitsEmpty { parts.append(Substring(_base: text._base, _start: start, _end: end)) }
            if match.0 < 0 { return parts }
            start = match.1
        }
    }

    func split(separator: Character, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true) -> [Substring] {
        return _split(separator._text, maxSplits, omittingEmptySubsequences)
    }

    func split(separator: String, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true) -> [Substring] {
        if separator.isEmpty { return map({ (character: Character) -> Substring in character._text._substring }) }
        return _split(separator, maxSplits, omittingEmptySubsequences)
    }

    func components<Separator: StringProtocol>(separatedBy separator: Separator) -> [String] {
        return _split(separator._string, Int.max, false).map({ (part: Substring) -> String in part._string })
    }

    func components(separatedBy separators: CharacterSet) -> [String] {
        var parts: [String] = [""]
        for scalar in unicodeScalars {
            if separators.contains(scalar) {
                parts.append("")
            } else {
                parts[parts.count &- 1].append(scalar.description)
            }
        }
        return parts
    }

    func replacingOccurrences<Target: StringProtocol, Replacement: StringProtocol>(
        of target: Target, with replacement: Replacement
    ) -> String {
        return _split(target._string, Int.max, false).joined(separator: replacement._string)
    }

    func replacing(_ target: String, with replacement: String) -> String {
        return replacingOccurrences(of: target, with: replacement)
    }

    func trimmingCharacters(in set: CharacterSet) -> String {
        let scalars: String.UnicodeScalarView = unicodeScalars
        let isKept = { (scalar: UnicodeScalar) -> Bool in !set.contains(scalar) }
        guard let first = scalars.firstIndex(where: isKept) else { return "" }
        var end: String.Index = scalars.endIndex
        while set.contains(scalars[scalars.index(before: end)]) { end = scalars.index(before: end) }
        return _stringSlice(scalars._text._base, first._offset, end._offset)
    }

    func appending<Suffix: StringProtocol>(_ suffix: Suffix) -> String { return _concatenate(_string, suffix._string) }

    /// Lengths are in UTF-16 units, as in Foundation.
    func padding(toLength length: Int, withPad pad: String, startingAt padIndex: Int) -> String {
        var units: [UInt16] = utf16
        let filler: [UInt16] = pad.utf16
        if units.count > length { units.removeLast(units.count - length) }
        var next: Int = padIndex
        while units.count < length {
            units.append(filler[next])
            next = (next &+ 1) % filler.count
        }
        return String(_utf16: units)
    }
}

extension String {
    mutating func replace(_ target: String, with replacement: String) { self = replacing(target, with: replacement) }
}

enum ComparisonResult: Int {
    case orderedAscending = -1, orderedSame, orderedDescending
}

/// A set of Unicode scalars, given by its membership test.
struct CharacterSet {
    let _contains: (UnicodeScalar) -> Bool

    func contains(_ scalar: UnicodeScalar) -> Bool { return _contains(scalar) }

    var inverted: CharacterSet {
        return CharacterSet(_contains: { (scalar: UnicodeScalar) -> Bool in !self.contains(scalar) })
    }

    func union(_ other: CharacterSet) -> CharacterSet {
        return CharacterSet(
            _contains: { (scalar: UnicodeScalar) -> Bool in self.contains(scalar) || other.contains(scalar) })
    }
}

extension CharacterSet {
    init(charactersIn text: String) {
        _contains = { (scalar: UnicodeScalar) -> Bool in text.unicodeScalars.contains(scalar) }
    }

    init(_classes classes: Int) {
        _contains = { (scalar: UnicodeScalar) -> Bool in scalar._isIn(classes) }
    }

    static var whitespaces: CharacterSet { return CharacterSet(_classes: _ScalarClass.space) }
    static var newlines: CharacterSet { return CharacterSet(_classes: _ScalarClass.newline) }
    static var whitespacesAndNewlines: CharacterSet {
        return CharacterSet(_classes: _ScalarClass.space | _ScalarClass.newline)
    }
    static var letters: CharacterSet { return CharacterSet(_classes: _ScalarClass.letter) }
    static var uppercaseLetters: CharacterSet { return CharacterSet(_classes: _ScalarClass.uppercase) }
    static var lowercaseLetters: CharacterSet { return CharacterSet(_classes: _ScalarClass.lowercase) }
    static var decimalDigits: CharacterSet { return CharacterSet(_classes: _ScalarClass.digit) }
    static var alphanumerics: CharacterSet { return CharacterSet(_classes: _ScalarClass.letter | _ScalarClass.number) }
    static var punctuationCharacters: CharacterSet { return CharacterSet(_classes: _ScalarClass.punctuation) }
    static var symbols: CharacterSet { return CharacterSet(_classes: _ScalarClass.symbol) }
}
