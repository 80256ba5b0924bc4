// `NSRegularExpression`, and `NSRange`, which counts in UTF-16 units.

/// The packed name of each group, the whole match first. There is none if the pattern is wrong.
@_pure @_extern("regex_groups") func _regexGroups(_ pattern: String) -> String
/// For each group of each match its two byte offsets, or -1 twice, packed.
@_extern("regex_matches")
func _regexMatches(_ pattern: String, _ text: String, _ start: Int, _ end: Int, _ limit: Int) -> String

struct _Regex {
    typealias Match = [Range<String.Index>?]

    let pattern: String
    let groups: [String]

    init?(_ pattern: String, flags: String) {
        self.pattern = flags.isEmpty ? pattern : "(?" + flags + ")" + pattern
        groups = _unpack(_regexGroups(self.pattern))
        if groups.isEmpty { return nil }
    }

    init?(_ pattern: String, _ options: String.CompareOptions) {
        let anchored: String = options.contains(.anchored) ? "\\A(?:" + pattern + ")" : pattern
        self.init(anchored, flags: options.contains(.caseInsensitive) ? "i" : "")
    }

    func matches(in text: Substring, limit: Int = Int.max) -> [Match] {
        let offsets: [Int] = _unpack(_regexMatches(pattern, text._base, text._start, text._end, limit)).map { Int($0)! }
        return stride(from: 0, to: offsets.count, by: 2 * groups.count).map { (first: Int) -> Match in
            groups.indices.map { _indexRange((offsets[first + 2 * $0], offsets[first + 2 * $0 + 1])) }
        }
    }

    func replacing(_ part: Substring, of whole: Substring, with template: String) -> String {
        let found: [Match] = matches(in: part)
        return whole._replacing(found.map { $0[0]! }) { expand(template, with: found[$0], in: part._base) }
    }

    /// `$1` stands for a group, and a backslash takes the meaning from what follows it.
    func expand(_ template: String, with match: Match, in text: String) -> String {
        var result: String = ""
        var rest: Substring = template._substring
        while let character = rest.popFirst() {
            if character == "$", var group = rest.first?.wholeNumberValue {
                rest.removeFirst()
                while let digit = rest.first?.wholeNumberValue, group * 10 + digit < match.count {
                    group = group * 10 + digit
                    rest.removeFirst()
                }
                if group < match.count, let range = match[group] { result += text[range] }
            } else if let plain = character == "\\" ? rest.popFirst() : character {
                result.append(plain)
            }
        }
        return result
    }
}

class NSRegularExpression: NSObject {
    struct Options: OptionSet {
        let rawValue: UInt

        static var caseInsensitive: Options { return Options(rawValue: 1) }
        static var allowCommentsAndWhitespace: Options { return Options(rawValue: 2) }
        static var ignoreMetacharacters: Options { return Options(rawValue: 4) }
        static var dotMatchesLineSeparators: Options { return Options(rawValue: 8) }
        static var anchorsMatchLines: Options { return Options(rawValue: 16) }
    }

    struct MatchingOptions: OptionSet {
        let rawValue: UInt

        static var anchored: MatchingOptions { return MatchingOptions(rawValue: 4) }
    }

    let pattern: String
    let options: Options
    let _regex: _Regex

    init(_pattern: String, options: Options, regex: _Regex) {
        (pattern, self.options, _regex) = (_pattern, options, regex)
        super.init()
    }

    convenience init(pattern: String, options: Options = []) throws {
        let letters: [(Options, String)] = [
            (.caseInsensitive, "i"), (.allowCommentsAndWhitespace, "x"), (.dotMatchesLineSeparators, "s"),
            (.anchorsMatchLines, "m"),
        ]
        let source: String = options.contains(.ignoreMetacharacters)
            ? NSRegularExpression.escapedPattern(for: pattern) : pattern
        guard let regex = _Regex(source, flags: letters.filter { options.contains($0.0) }.map { $0.1 }.joined()) else {
            throw NSError(domain: NSCocoaErrorDomain, code: 2048, userInfo: ["NSInvalidValue": pattern])
        }
        self.init(_pattern: pattern, options: options, regex: regex)
    }

    var numberOfCaptureGroups: Int { return _regex.groups.count - 1 }

    static func escapedPattern(for text: String) -> String { return _escaped(text, "*?+[(){}^$|\\./") }
    static func escapedTemplate(for text: String) -> String { return _escaped(text, "$\\") }

    static func _escaped(_ text: String, _ special: String) -> String {
        return text.map { special.contains($0) ? "\\" + $0._text : $0._text }.joined()
    }

    func matches(in text: String, options: MatchingOptions = [], range: NSRange) -> [NSTextCheckingResult] {
        return _results(text, options, range, limit: Int.max)
    }

    func firstMatch(in text: String, options: MatchingOptions = [], range: NSRange) -> NSTextCheckingResult? {
        return _results(text, options, range, limit: 1).first
    }

    func numberOfMatches(in text: String, options: MatchingOptions = [], range: NSRange) -> Int {
        return matches(in: text, options: options, range: range).count
    }

    func rangeOfFirstMatch(in text: String, options: MatchingOptions = [], range: NSRange) -> NSRange {
        return firstMatch(in: text, options: options, range: range)?.range ?? NSRange._notFound
    }

    func stringByReplacingMatches(
        in text: String, options: MatchingOptions = [], range: NSRange, withTemplate template: String
    ) -> String {
        let found: [_Regex.Match] = _matches(range._part(of: text), options, limit: Int.max)
        return text._substring._replacing(found.map { $0[0]! }) { _regex.expand(template, with: found[$0], in: text) }
    }

    func _matches(_ part: Substring, _ options: MatchingOptions, limit: Int) -> [_Regex.Match] {
        var end: String.Index = part.startIndex
        let found: [_Regex.Match] = _regex.matches(in: part, limit: limit)
        guard options.contains(.anchored) else { return found }
        return Array(found.prefix { (match: _Regex.Match) -> Bool in
            defer { end = match[0]!.upperBound }
            return match[0]!.lowerBound == end
        })
    }

    func _results(_ text: String, _ options: MatchingOptions, _ range: NSRange, limit: Int) -> [NSTextCheckingResult] {
        let part: Substring = range._part(of: text)
        // Each offset is measured from the one before, so that the text is passed over once.
        var (index, offset) = (part.startIndex, range.location)
        func measure(_ next: String.Index) -> Int {
            (index, offset) = (next, offset + text.utf16.distance(from: index, to: next))
            return offset
        }
        return _matches(part, options, limit: limit).map { (match: _Regex.Match) -> NSTextCheckingResult in
            let ranges: [NSRange] = match.map { (group: Range<String.Index>?) -> NSRange in
                guard let group = group else { return NSRange._notFound }
                return NSRange(measure(group.lowerBound)..<measure(group.upperBound))
            }
            return NSTextCheckingResult(_ranges: ranges, names: _regex.groups)
        }
    }
}

class NSTextCheckingResult: NSObject {
    let _ranges: [NSRange]
    let _names: [String]

    init(_ranges: [NSRange], names: [String]) {
        (self._ranges, _names) = (_ranges, names)
        super.init()
    }

    var range: NSRange { return _ranges[0] }
    var numberOfRanges: Int { return _ranges.count }
    func range(at group: Int) -> NSRange { return _ranges[group] }

    func range(withName name: String) -> NSRange {
        return _names.firstIndex(of: name).map { _ranges[$0] } ?? NSRange._notFound
    }
}

// MARK: Ranges

var NSNotFound: Int { return Int.max }

struct NSRange: Hashable, CustomStringConvertible {
    var location: Int
    var length: Int
}

func NSMakeRange(_ location: Int, _ length: Int) -> NSRange { return NSRange(location: location, length: length) }
func NSMaxRange(_ range: NSRange) -> Int { return range.upperBound }

extension NSRange {
    static var _notFound: NSRange { return NSRange(location: NSNotFound, length: 0) }

    init() { self.init(location: 0, length: 0) }
    init(_ range: Range<Int>) { self.init(location: range.lowerBound, length: range.count) }
    init(_ range: ClosedRange<Int>) { self.init(location: range.lowerBound, length: range.count) }

    init<R: RangeExpression, S: StringProtocol>(_ range: R, in text: S) where R.Bound == String.Index {
        let bounds: Range<String.Index> = range.relative(to: text)
        self.init(bounds.lowerBound.utf16Offset(in: text)..<bounds.upperBound.utf16Offset(in: text))
    }

    var lowerBound: Int { return location }
    var upperBound: Int { return location + length }
    var description: String { return "{\(location), \(length)}" }
    func contains(_ offset: Int) -> Bool { return location <= offset && offset < upperBound }

    func _part(of text: String) -> Substring {
        guard let range = Range(self, in: text) else { _trap("index", "The range lies outside the string") }
        return text[range]
    }
}

extension Range where Bound == Int {
    init?(_ range: NSRange) {
        if range.location == NSNotFound { return nil }
        self = range.location..<range.upperBound
    }
}

extension Range where Bound == String.Index {
    init?<S: StringProtocol>(_ range: NSRange, in text: S) {
        let units: Substring.UTF16View = text.utf16
        guard range.location != NSNotFound, range.location >= 0, range.length >= 0,
            let start = units.index(units.startIndex, offsetBy: range.location, limitedBy: units.endIndex),
            let end = units.index(start, offsetBy: range.length, limitedBy: units.endIndex)
        else { return nil }
        self = start..<end
    }
}
