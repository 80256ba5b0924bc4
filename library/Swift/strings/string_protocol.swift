// What `String` and `Substring` share: case, searching and splitting.

protocol StringProtocol: BidirectionalCollection, Hashable, Comparable, LosslessStringConvertible, TextOutputStream,
    TextOutputStreamable, ExpressibleByStringInterpolation
where Element == Character, Index == String.Index, SubSequence == Substring, Iterator == _StringIterator {
    var _string: String { get }
    var _substring: Substring { get }
}

@_pure @_extern("string_uppercased") func _stringUppercased(_ text: String) -> String
@_pure @_extern("string_lowercased") func _stringLowercased(_ text: String) -> String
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
        return lhs._substring == rhs._substring
    }

    static func != <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return !(lhs._substring == rhs._substring)
    }

    static func < <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) < 0
    }

    static func <= <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) <= 0
    }

    static func > <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) > 0
    }

    static func >= <Other: StringProtocol>(lhs: Self, rhs: Other) -> Bool {
        return _substringCompare(lhs._substring, rhs._substring) >= 0
    }

    func write<Target: TextOutputStream>(to target: inout Target) { target.write(_string) }

    func uppercased() -> String { return _stringUppercased(_string) }
    func lowercased() -> String { return _stringLowercased(_string) }

    func hasPrefix<Prefix: StringProtocol>(_ prefix: Prefix) -> Bool {
        let text: Substring = _substring
        return _stringHasPrefix(text._base, text._start, text._end, prefix._string)
    }

    func hasSuffix<Suffix: StringProtocol>(_ suffix: Suffix) -> Bool {
        let text: Substring = _substring
        return _stringHasSuffix(text._base, text._start, text._end, suffix._string)
    }

    // MARK: Searching

    // These do what any collection's do, faster.

    func _find(_ pattern: String, from start: Int) -> (Int, Int) {
        let text: Substring = _substring
        return pattern.isEmpty ? (start, start) : _stringFind(text._base, start, text._end, pattern)
    }

    func _knownToContain(_ character: Character) -> Bool? { return contains(character._text) }
    func contains(_ other: String) -> Bool { return _find(other, from: startIndex._offset).0 >= 0 }
    func contains(_ other: Substring) -> Bool { return contains(other._string) }

    func firstRange<Pattern: StringProtocol>(of pattern: Pattern) -> Range<String.Index>? {
        let (start, end) = _find(pattern._string, from: startIndex._offset)
        if start < 0 { return nil }
        return Range<String.Index>(lowerBound: String.Index(_offset: start), upperBound: String.Index(_offset: end))
    }

    func _split(_ separator: String, _ maxSplits: Int, _ omitsEmpty: Bool) -> [Substring] {
        _trapIf(maxSplits < 0, "precondition", "Must take zero or more splits")
        let text: Substring = _substring
        var parts: [Substring] = []
        var start: Int = text._start
        var next: Int = start
        while true {
            let match: (Int, Int) = parts.count < maxSplits && next <= text._end
                ? _find(separator, from: next) : (-1, -1)
            let end: Int = match.0 < 0 ? text._end : match.0
            if start < end || !omitsEmpty { parts.append(Substring(_base: text._base, _start: start, _end: end)) }
            if match.0 < 0 { return parts }
            start = match.1
            // The empty separator matches at every boundary, once.
            next = match.0 < start ? start : start < text._end ? text._boundary(after: start) : start &+ 1
        }
    }

    func split(separator: Character, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true) -> [Substring] {
        let text: Substring = _substring
        guard text._base._isPlain, separator._text._isPlain, maxSplits == Int.max else {
            return _split(separator._text, maxSplits, omittingEmptySubsequences)
        }
        return text._split(atByte: UInt8(truncatingIfNeeded: separator._text._word), omittingEmptySubsequences)
    }

    func split(separator: String, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true) -> [Substring] {
        return _split(separator, maxSplits, omittingEmptySubsequences)
    }
}

extension Substring {
    /// Fields are mostly too short to repay a search in the runtime for each.
    @inline(never)
    func _split(atByte separator: UInt8, _ omitsEmpty: Bool) -> [Substring] {
        var parts: [Substring] = []
        var start: Int = _start
        while start <= _end {
            var end: Int = start
            while end < _end && _base._byte(at: end) != separator { end &+= 1 }
            if start < end || !omitsEmpty { parts.append(Substring(_base: _base, _start: start, _end: end)) }
            start = end &+ 1
        }
        return parts
    }
}
