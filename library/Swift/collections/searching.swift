// Searching a collection for one element, or for a run of them.

extension Collection {
    func firstIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position: Index = startIndex
        while position != endIndex {
            if try predicate(self[position]) { return .some(position) }
            position = index(after: position)
        }
        return nil
    }

    func index(where predicate: (Element) throws -> Bool) rethrows -> Index? { return try firstIndex(where: predicate) }
}

extension Collection where Element: Equatable {
    func firstIndex(of wanted: Element) -> Index? {
        if let known = _knownIndex(of: wanted) { return known }
        return firstIndex(where: { (element: Element) -> Bool in element == wanted })
    }

    func index(of wanted: Element) -> Index? { return firstIndex(of: wanted) }
}

extension BidirectionalCollection {
    func lastIndex(where predicate: (Element) throws -> Bool) rethrows -> Index? {
        var position: Index = endIndex
        while position != startIndex {
            position = index(before: position)
            if try predicate(self[position]) { return .some(position) }
        }
        return nil
    }

    func last(where predicate: (Element) throws -> Bool) rethrows -> Element? {
        guard let position = try lastIndex(where: predicate) else { return nil }
        return .some(self[position])
    }
}

extension BidirectionalCollection where Element: Equatable {
    func lastIndex(of wanted: Element) -> Index? {
        if let known = _knownIndex(of: wanted) { return known }
        return lastIndex(where: { (element: Element) -> Bool in element == wanted })
    }
}

// MARK: Runs

extension Collection where Element: Equatable {
    /// Where `pattern` ends, if it begins at `start`.
    func _end<S: Sequence>(of pattern: S, at start: Index) -> Index? where S.Element == Element {
        var position: Index = start
        for wanted in pattern {
            guard position != endIndex, self[position] == wanted else { return nil }
            position = index(after: position)
        }
        return .some(position)
    }

    /// The first `limit` matches that do not overlap. The empty pattern matches at every index, the end included.
    func _ranges<C: Collection>(of pattern: C, in bounds: Range<Index>, limit: Int) -> [Range<Index>]
    where C.Element == Element {
        let part: SubSequence = self[bounds]
        var found: [Range<Index>] = []
        var start: Index = bounds.lowerBound
        while found.count < limit {
            let end: Index? = part._end(of: pattern, at: start)
            if let end = end { found.append(start..<end) }
            if start == bounds.upperBound { break }
            if let end = end, end != start { start = end } else { start = index(after: start) }
        }
        return found
    }

    @_disfavoredOverload func ranges<C: Collection>(of pattern: C) -> [Range<Index>] where C.Element == Element {
        return _ranges(of: pattern, in: startIndex..<endIndex, limit: Int.max)
    }

    @_disfavoredOverload func firstRange<C: Collection>(of pattern: C) -> Range<Index>? where C.Element == Element {
        return _ranges(of: pattern, in: startIndex..<endIndex, limit: 1).first
    }

    @_disfavoredOverload func contains<C: Collection>(_ pattern: C) -> Bool where C.Element == Element {
        return firstRange(of: pattern) != nil
    }

    @_disfavoredOverload
    func split<C: Collection>(
        separator: C, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [SubSequence] where C.Element == Element {
        var parts: [SubSequence] = []
        var start: Index = startIndex
        for match in _ranges(of: separator, in: startIndex..<endIndex, limit: Int.max) where parts.count < maxSplits {
            if start != match.lowerBound || !omittingEmptySubsequences { parts.append(_slice(start, match.lowerBound)) }
            start = match.upperBound
        }
        if start != endIndex || !omittingEmptySubsequences { parts.append(_slice(start, endIndex)) }
        return parts
    }

    func trimmingPrefix<S: Sequence>(_ prefix: S) -> SubSequence where S.Element == Element {
        return _slice(_end(of: prefix, at: startIndex) ?? startIndex, endIndex)
    }
}

extension Collection {
    func trimmingPrefix(while predicate: (Element) throws -> Bool) rethrows -> SubSequence {
        return _slice(try _index(while: predicate), endIndex)
    }
}

extension RangeReplaceableCollection {
    mutating func trimPrefix(while predicate: (Element) throws -> Bool) rethrows {
        _remove(startIndex, try _index(while: predicate))
    }
}

extension RangeReplaceableCollection where Element: Equatable {
    mutating func trimPrefix<S: Sequence>(_ prefix: S) where S.Element == Element {
        _remove(startIndex, _end(of: prefix, at: startIndex) ?? startIndex)
    }

    func replacing<C: Collection, R: Collection>(
        _ pattern: C, with replacement: R, subrange: Range<Index>, maxReplacements: Int = Int.max
    ) -> Self where C.Element == Element, R.Element == Element {
        var result: Self = Self()
        var start: Index = startIndex
        for match in _ranges(of: pattern, in: subrange, limit: maxReplacements) {
            result.append(contentsOf: _slice(start, match.lowerBound))
            result.append(contentsOf: replacement)
            start = match.upperBound
        }
        result.append(contentsOf: _slice(start, endIndex))
        return result
    }

    func replacing<C: Collection, R: Collection>(
        _ pattern: C, with replacement: R, maxReplacements: Int = Int.max
    ) -> Self where C.Element == Element, R.Element == Element {
        return replacing(pattern, with: replacement, subrange: startIndex..<endIndex, maxReplacements: maxReplacements)
    }

    mutating func replace<C: Collection, R: Collection>(
        _ pattern: C, with replacement: R, maxReplacements: Int = Int.max)
    where C.Element == Element, R.Element == Element {
        self = replacing(pattern, with: replacement, maxReplacements: maxReplacements)
    }
}
