// Searching, replacing and comparing, with Foundation's options. These see scalars, where Swift's own see characters.

/// The byte offsets of the match between `start` and `end`, or -1 twice.
@_pure @_extern("string_search")
func _stringSearch(_ text: String, _ start: Int, _ end: Int, _ pattern: String, _ options: UInt) -> (Int, Int)
@_pure @_extern("string_collate") func _stringCollate(_ lhs: String, _ rhs: String, _ options: UInt) -> Int
@_pure @_extern("string_folded") func _stringFolded(_ text: String, _ options: UInt) -> String

enum ComparisonResult: Int {
    case orderedAscending = -1, orderedSame, orderedDescending

    init<T: Comparable>(_comparing lhs: T, _ rhs: T) {
        self = lhs < rhs ? .orderedAscending : rhs < lhs ? .orderedDescending : .orderedSame
    }
}

extension String {
    struct CompareOptions: OptionSet {
        let rawValue: UInt

        static var caseInsensitive: CompareOptions { return CompareOptions(rawValue: 1) }
        static var literal: CompareOptions { return CompareOptions(rawValue: 2) }
        static var backwards: CompareOptions { return CompareOptions(rawValue: 4) }
        static var anchored: CompareOptions { return CompareOptions(rawValue: 8) }
        static var numeric: CompareOptions { return CompareOptions(rawValue: 64) }
        static var diacriticInsensitive: CompareOptions { return CompareOptions(rawValue: 128) }
        static var regularExpression: CompareOptions { return CompareOptions(rawValue: 1024) }
    }
}

func _indexRange(_ offsets: (Int, Int)) -> Range<String.Index>? {
    if offsets.0 < 0 { return nil }
    return String.Index(_unaligned: offsets.0)..<String.Index(_unaligned: offsets.1)
}

// On the types themselves, so that they win over Swift's.

extension String {
    func contains(_ other: String) -> Bool { return range(of: other) != nil }
    func contains(_ other: Substring) -> Bool { return range(of: other) != nil }
}

extension Substring {
    func contains(_ other: String) -> Bool { return range(of: other) != nil }
    func contains(_ other: Substring) -> Bool { return range(of: other) != nil }
}

extension StringProtocol {
    func _part(_ range: Range<String.Index>?) -> Substring { return range.map { self[$0] } ?? _substring }

    @_disfavoredOverload func contains<Other: StringProtocol>(_ other: Other) -> Bool { return range(of: other) != nil }

    func localizedCaseInsensitiveContains<Other: StringProtocol>(_ other: Other) -> Bool {
        return range(of: other, options: .caseInsensitive) != nil
    }

    func localizedStandardContains<Other: StringProtocol>(_ other: Other) -> Bool {
        return range(of: other, options: [.caseInsensitive, .diacriticInsensitive]) != nil
    }

    func range<Pattern: StringProtocol>(
        of pattern: Pattern, options: String.CompareOptions = [], range: Range<String.Index>? = nil, locale: Locale? =
            nil
    ) -> Range<String.Index>? {
        _ = locale?._conventions
        let text: Substring = _part(range)
        if options.contains(.regularExpression) {
            return _Regex(pattern._string, options)?.matches(in: text, limit: 1).first?[0]
        }
        return _indexRange(_stringSearch(text._base, text._start, text._end, pattern._string, options.rawValue))
    }

    func rangeOfCharacter(
        from set: CharacterSet, options: String.CompareOptions = [], range: Range<String.Index>? = nil
    ) -> Range<String.Index>? {
        var scalars: Substring.UnicodeScalarView = _part(range).unicodeScalars
        let isBackwards: Bool = options.contains(.backwards)
        if options.contains(.anchored) { scalars = isBackwards ? scalars.suffix(1) : scalars.prefix(1) }
        let found = isBackwards ? scalars.lastIndex(where: set.contains) : scalars.firstIndex(where: set.contains)
        return found.map { $0..<scalars.index(after: $0) }
    }

    func replacingOccurrences<Target: StringProtocol, Replacement: StringProtocol>(
        of target: Target, with replacement: Replacement, options: String.CompareOptions = [],
        range: Range<String.Index>? = nil
    ) -> String {
        let (pattern, template) = (target._string, replacement._string)
        var rest: Substring = _part(range)
        if options.contains(.regularExpression) {
            return _Regex(pattern, options)?.replacing(rest, of: _substring, with: template) ?? _string
        }
        var matches: [Range<String.Index>] = []
        while let match = _indexRange(_stringSearch(rest._base, rest._start, rest._end, pattern, options.rawValue)) {
            matches.append(match)
            if options.contains(.anchored) { break }
            if options.contains(.backwards) { rest._end = match.lowerBound._offset } else {
                rest._start = match.upperBound._offset
            }
        }
        if options.contains(.backwards) { matches.reverse() }
        return _substring._replacing(matches) { _ in template }
    }

    func replacingCharacters<R: RangeExpression, Replacement: StringProtocol>(
        in range: R, with replacement: Replacement)
        -> String where R.Bound == String.Index
    {
        return _substring._replacing([range.relative(to: self)]) { _ in replacement._string }
    }

    // MARK: Comparing

    func compare<Other: StringProtocol>(
        _ other: Other, options: String.CompareOptions = [], range: Range<String.Index>? = nil
    ) -> ComparisonResult {
        return ComparisonResult(_comparing: _stringCollate(_part(range)._string, other._string, options.rawValue), 0)
    }

    func caseInsensitiveCompare<Other: StringProtocol>(_ other: Other) -> ComparisonResult {
        return compare(other, options: .caseInsensitive)
    }

    func folding(options: String.CompareOptions = [], locale: Locale?) -> String {
        _ = locale?._conventions
        return _stringFolded(_string, options.rawValue)
    }

    func commonPrefix<Other: StringProtocol>(with other: Other, options: String.CompareOptions = []) -> String {
        let shared = zip(self, other).prefix { _stringCollate($0.0._text, $0.1._text, options.rawValue) == 0 }
        return prefix(shared.count)._string
    }
}

extension Substring {
    /// `ranges` are in order and do not overlap. `replacement` gets the position of each among them.
    func _replacing(_ ranges: [Range<String.Index>], with replacement: (Int) -> String) -> String {
        var result: String = ""
        var start: Int = _start
        for (number, range) in ranges.enumerated() {
            result += _stringSlice(_base, start, range.lowerBound._offset)
            result += replacement(number)
            start = range.upperBound._offset
        }
        return result + _stringSlice(_base, start, _end)
    }
}
