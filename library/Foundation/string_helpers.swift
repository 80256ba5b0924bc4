// What Foundation adds to `String` and `Substring`.

enum ComparisonResult: Int {
    case orderedAscending = -1, orderedSame, orderedDescending
}

extension StringProtocol {
    var capitalized: String { return _stringCapitalized(_string) }

    func localizedCaseInsensitiveContains(_ other: String) -> Bool { return lowercased().contains(other.lowercased()) }

    func range<Pattern: StringProtocol>(of pattern: Pattern) -> Range<String.Index>? { return firstRange(of: pattern) }

    func compare<Other: StringProtocol>(_ other: Other) -> ComparisonResult {
        return ComparisonResult(rawValue: _stringCompare(_string, other._string))!
    }

    func caseInsensitiveCompare<Other: StringProtocol>(_ other: Other) -> ComparisonResult {
        return lowercased().compare(other.lowercased())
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
