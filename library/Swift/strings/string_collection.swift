// `String` and `Substring` as collections of characters.

/// The ends of the grapheme clusters that start and end at a byte offset.
@_pure @_extern("string_next_boundary") func _stringNextBoundary(_ text: String, _ offset: Int) -> Int
@_pure @_extern("string_previous_boundary") func _stringPreviousBoundary(_ text: String, _ offset: Int) -> Int
@_pure @_extern("string_count") func _stringCount(_ text: String, _ start: Int, _ end: Int) -> Int
/// As `_stringCompare`, without copying either part.
@_pure @_extern("string_compare_parts") func _substringCompare(_ lhs: Substring, _ rhs: Substring) -> Int

extension String {
    /// A byte offset.
    struct Index: Comparable, Hashable {
        let _offset: Int

        static func == (lhs: String.Index, rhs: String.Index) -> Bool { return lhs._offset == rhs._offset }
        static func < (lhs: String.Index, rhs: String.Index) -> Bool { return lhs._offset < rhs._offset }
        func hash(into hasher: inout Hasher) { _offset.hash(into: &hasher) }

        func utf16Offset<S: StringProtocol>(in text: S) -> Int {
            let whole: Substring = text._substring
            return _stringSlice(whole._base, whole._start, _offset).utf16.count
        }
    }
}

extension String {
    func _checkOffset(_ offset: Int) {
        let isOutside: Bool = UInt(truncatingIfNeeded: offset) >= UInt(truncatingIfNeeded: _length)
        _trapIf(isOutside, "index", "String index is out of bounds")
    }

    func _boundary(after offset: Int) -> Int { return _isPlain ? offset &+ 1 : _stringNextBoundary(self, offset) }

    /// Even in a text that is not plain, a lone byte from 14 to 127 is.
    func _character(from start: Int, to end: Int) -> Character {
        let byte: UInt8 = _byte(at: start)
        if _isPlain || (end == start &+ 1 && byte &- 14 < 114) { return Character(_plain: byte) }
        return Character(_text: _stringSlice(self, start, end))
    }
}

struct _StringIterator: IteratorProtocol {
    let _text: String
    var _offset: Int
    let _end: Int

    mutating func next() -> Character? {
        let start: Int = _offset
        if start >= _end { return nil }
        _offset = _text._boundary(after: start)
        return _text._character(from: start, to: _offset)
    }
}

extension String: StringProtocol, RangeReplaceableCollection {
    typealias Element = Character
    typealias Iterator = _StringIterator
    typealias SubSequence = Substring

    var _string: String { return self }
    var _substring: Substring { return Substring(_base: self, _start: 0, _end: _length) }

    var isEmpty: Bool { return _length == 0 }
    var count: Int { return _isPlain ? _length : _stringCount(self, 0, _length) }
    var startIndex: String.Index { return String.Index(_offset: 0) }
    var endIndex: String.Index { return String.Index(_offset: _length) }

    func makeIterator() -> _StringIterator { return _StringIterator(_text: self, _offset: 0, _end: _length) }

    func index(after i: String.Index) -> String.Index {
        _checkOffset(i._offset)
        return String.Index(_offset: _boundary(after: i._offset))
    }

    func index(before i: String.Index) -> String.Index {
        _checkOffset(i._offset &- 1)
        return String.Index(_offset: _isPlain ? i._offset &- 1 : _stringPreviousBoundary(self, i._offset))
    }

    func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        if _isPlain {
            let offset: Int = i._offset + distance
            _trapIf(offset < 0 || offset > _length, "index", "String index is out of bounds")
            return String.Index(_offset: offset)
        }
        var position: String.Index = i
        for _ in 0..<abs(distance) { position = distance < 0 ? index(before: position) : index(after: position) }
        return position
    }

    func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        if _isPlain { return _jump(from: i, by: distance, limitedBy: limit) }
        return _walk(from: i, by: distance, limitedBy: limit)
    }

    func distance(from start: String.Index, to end: String.Index) -> Int {
        if _isPlain { return end._offset &- start._offset }
        if end < start { return -_stringCount(self, end._offset, start._offset) }
        return _stringCount(self, start._offset, end._offset)
    }

    subscript(position: String.Index) -> Character {
        _checkOffset(position._offset)
        return _character(from: position._offset, to: _boundary(after: position._offset))
    }

    subscript(bounds: Range<String.Index>) -> Substring {
        _checkBounds(bounds)
        return Substring(_base: self, _start: bounds.lowerBound._offset, _end: bounds.upperBound._offset)
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _checkBounds(bounds)
        let tail: String = _stringSlice(self, bounds.upperBound._offset, _length)
        self = _truncated(to: bounds.lowerBound._offset)
        for character in newElements { append(character._text) }
        if isEmpty { self = tail } else if !tail.isEmpty { append(tail) }
    }

    func filter(_ isIncluded: (Character) throws -> Bool) rethrows -> String {
        var result: String = ""
        for character in self {
            if try isIncluded(character) { result.append(character._text) }
        }
        return result
    }
}

/// Part of a string, which shares its storage and its indices.
struct Substring {
    var _base: String
    var _start: Int
    var _end: Int
}

extension Substring: StringProtocol, RangeReplaceableCollection, ExpressibleByStringInterpolation,
    CustomDebugStringConvertible
{
    typealias Element = Character
    typealias Index = String.Index
    typealias Iterator = _StringIterator
    typealias SubSequence = Substring

    init() { self = String()._substring }
    init(_ text: String) { self = text._substring }
    init(stringLiteral value: String) { self = value._substring }

    var _string: String { return _stringSlice(_base, _start, _end) }
    var _substring: Substring { return self }
    var base: String { return _base }
    var description: String { return _string }
    var debugDescription: String { return _stringQuote(_string) }

    var startIndex: String.Index { return String.Index(_offset: _start) }
    var endIndex: String.Index { return String.Index(_offset: _end) }

    func makeIterator() -> _StringIterator { return _StringIterator(_text: _base, _offset: _start, _end: _end) }
    func index(after i: String.Index) -> String.Index { return _base.index(after: i) }
    func index(before i: String.Index) -> String.Index { return _base.index(before: i) }
    func index(_ i: String.Index, offsetBy distance: Int) -> String.Index { return _base.index(i, offsetBy: distance) }
    func distance(from start: String.Index, to end: String.Index) -> Int { return _base.distance(from: start, to: end) }

    func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        return _base.index(i, offsetBy: distance, limitedBy: limit)
    }

    subscript(position: String.Index) -> Character {
        _trapIf(position._offset < _start || position._offset >= _end, "index", "Substring index is out of bounds")
        return _base[position]
    }

    subscript(bounds: Range<String.Index>) -> Substring {
        _checkBounds(bounds)
        return Substring(_base: _base, _start: bounds.lowerBound._offset, _end: bounds.upperBound._offset)
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _checkBounds(bounds)
        if newElements.isEmpty && bounds.lowerBound._offset == _start {
            _start = bounds.upperBound._offset
            return
        }
        _base = _base._truncated(to: _end)
        _base.replaceSubrange(bounds, with: newElements)
        _end = _base._length
    }

    func filter(_ isIncluded: (Character) throws -> Bool) rethrows -> String { return try _string.filter(isIncluded) }

    static func == (lhs: Substring, rhs: Substring) -> Bool { return _substringCompare(lhs, rhs) == 0 }
    static func < (lhs: Substring, rhs: Substring) -> Bool { return _substringCompare(lhs, rhs) < 0 }
    func hash(into hasher: inout Hasher) { _string.hash(into: &hasher) }
}
