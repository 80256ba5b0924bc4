// `String` and `Substring` as collections of characters. A substring's own ends are always ends of characters.

/// The other ends of the characters that start and end at a byte offset.
@_pure @_extern("string_boundary_within") func _stringNextBoundary(_ text: Substring, _ offset: Int) -> Int
@_pure @_extern("string_previous_within") func _stringPreviousBoundary(_ text: Substring, _ offset: Int) -> Int
/// The character that starts at a byte offset, and its end.
@_pure @_extern("string_character") func _stringCharacter(_ text: Substring, _ offset: Int) -> (String, Int)
/// The start of the character that holds a byte offset.
@_pure @_extern("string_align") func _stringAlign(_ text: Substring, _ offset: Int) -> Int
@_pure @_extern("string_count") func _stringCount(_ text: String, _ start: Int, _ end: Int) -> Int
/// As `_stringCompare`, without copying either part.
@_pure @_extern("string_compare_parts") func _substringCompare(_ lhs: Substring, _ rhs: Substring) -> Int

/// Part of a string, which shares its storage and its indices.
struct Substring {
    var _base: String
    var _start: Int
    var _end: Int
}

extension Substring {
    func _checkOffset(_ offset: Int) {
        let isOutside: Bool = UInt(truncatingIfNeeded: offset &- _start) >= UInt(truncatingIfNeeded: _end &- _start)
        _trapIf(isOutside, "index", "String index is out of bounds")
    }

    /// The same check for a position that may be the end.
    func _checkPosition(_ offset: Int) {
        _trapIf(offset < _start || offset > _end, "index", "String index is out of bounds")
    }

    func _aligned(_ i: String.Index) -> Int {
        return i._isAligned || _base._isPlain || i._offset >= _end ? i._offset : _stringAlign(self, i._offset)
    }

    func _boundary(after offset: Int) -> Int { return _base._isPlain ? offset &+ 1 : _stringNextBoundary(self, offset) }

    func _character(at start: Int) -> (character: Character, end: Int) {
        if _base._isPlain { return (Character(_plain: _base._byte(at: start)), start &+ 1) }
        let (text, end): (String, Int) = _stringCharacter(self, start)
        return (Character(_text: text), end)
    }
}

extension String {
    /// The start of the scalar that holds a byte offset.
    func _scalarStart(_ offset: Int) -> Int {
        var start: Int = offset
        while start > 0 && start < _length && _byte(at: start) & 0xC0 == 0x80 { start &-= 1 }
        return start
    }
}

struct _StringIterator: IteratorProtocol {
    let _text: Substring
    var _offset: Int

    mutating func next() -> Character? {
        if _offset >= _text._end { return nil }
        let (character, end): (Character, Int) = _text._character(at: _offset)
        _offset = end
        return character
    }
}

extension StringProtocol {
    func makeIterator() -> _StringIterator {
        let text: Substring = _substring
        return _StringIterator(_text: text, _offset: text._start)
    }

    var count: Int {
        let text: Substring = _substring
        return text._base._isPlain ? text._end &- text._start : _stringCount(text._base, text._start, text._end)
    }

    func map<T>(_ transform: (Character) throws -> T) rethrows -> [T] { return try _mapByIterating(transform) }

    /// Counting characters would take a pass over the text.
    var underestimatedCount: Int { return _substring._base._isPlain ? count : 0 }

    func index(after i: String.Index) -> String.Index {
        let text: Substring = _substring
        text._checkOffset(i._offset)
        return String.Index(_offset: text._boundary(after: text._aligned(i)))
    }

    func index(before i: String.Index) -> String.Index {
        let text: Substring = _substring
        let offset: Int = text._aligned(i)
        text._checkOffset(offset &- 1)
        return String.Index(_offset: text._base._isPlain ? offset &- 1 : _stringPreviousBoundary(text, offset))
    }

    func index(_ i: String.Index, offsetBy distance: Int) -> String.Index {
        let text: Substring = _substring
        if text._base._isPlain {
            let offset: Int = i._offset + distance
            if distance != 0 { text._checkPosition(offset) }
            return String.Index(_offset: offset)
        }
        var position: String.Index = i
        for _ in 0..<distance.magnitude { position = distance < 0 ? index(before: position) : index(after: position) }
        return position
    }

    func index(_ i: String.Index, offsetBy distance: Int, limitedBy limit: String.Index) -> String.Index? {
        if _substring._base._isPlain { return _jump(from: i, by: distance, limitedBy: limit) }
        var position: String.Index = i
        for _ in 0..<distance.magnitude {
            if position == limit { return nil }
            let next: String.Index = distance < 0 ? index(before: position) : index(after: position)
            if (position < limit && limit < next) || (next < limit && limit < position) { return nil }
            position = next
        }
        return position
    }

    func distance(from start: String.Index, to end: String.Index) -> Int {
        let text: Substring = _substring
        let (from, to) = (text._aligned(start), text._aligned(end))
        text._checkPosition(from)
        text._checkPosition(to)
        if text._base._isPlain { return to &- from }
        return to < from ? -_stringCount(text._base, to, from) : _stringCount(text._base, from, to)
    }

    subscript(position: String.Index) -> Character {
        let text: Substring = _substring
        text._checkOffset(position._offset)
        let start: Int = position._isAligned ? position._offset : text._base._scalarStart(position._offset)
        return text._character(at: start).character
    }

    subscript(bounds: Range<String.Index>) -> Substring {
        _checkBounds(bounds)
        let base: String = _substring._base
        let (start, end) = (bounds.lowerBound, bounds.upperBound)
        if start._isAligned && end._isAligned {
            return Substring(_base: base, _start: start._offset, _end: end._offset)
        }
        return Substring(_base: base, _start: base._scalarStart(start._offset), _end: base._scalarStart(end._offset))
    }
}

extension String: StringProtocol, RangeReplaceableCollection {
    typealias Element = Character
    typealias Iterator = _StringIterator
    typealias SubSequence = Substring

    var _string: String { return self }
    var _substring: Substring { return Substring(_base: self, _start: 0, _end: _length) }

    var isEmpty: Bool { return _length == 0 }
    var startIndex: String.Index { return String.Index(_offset: 0) }
    var endIndex: String.Index { return String.Index(_offset: _length) }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _checkBounds(bounds)
        _replace(bounds.lowerBound._offset, bounds.upperBound._offset, with: newElements._characters)
    }

    mutating func insert(_ character: Character, at position: String.Index) {
        replaceSubrange(position..<position, with: character._text)
    }

    mutating func removeSubrange(_ bounds: Range<String.Index>) { replaceSubrange(bounds, with: String()) }

    func filter(_ isIncluded: (Character) throws -> Bool) rethrows -> String {
        var result: String = ""
        for character in self {
            if try isIncluded(character) { result.append(character) }
        }
        return result
    }
}

extension Substring: StringProtocol, RangeReplaceableCollection, ExpressibleByStringInterpolation,
    LosslessStringConvertible, CustomDebugStringConvertible
{
    typealias Element = Character
    typealias Index = String.Index
    typealias Iterator = _StringIterator
    typealias SubSequence = Substring

    init() { self = String()._substring }
    init(_ text: String) { self = text._substring }
    init<S: Sequence>(_ characters: S) where S.Element == Character {
        self = characters as? Substring ?? characters._characters._substring
    }

    init(stringLiteral value: String) { self = value._substring }

    var _string: String { return _stringSlice(_base, _start, _end) }
    var _substring: Substring { return self }
    var base: String { return _base }
    var description: String { return _string }
    var debugDescription: String { return _stringQuote(_string) }

    var startIndex: String.Index { return String.Index(_offset: _start) }
    var endIndex: String.Index { return String.Index(_offset: _end) }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<String.Index>, with newElements: C)
    where C.Element == Character {
        _checkBounds(bounds)
        if _end != _base._length { _base._replace(_end, _base._length, with: "") }
        _base.replaceSubrange(bounds, with: newElements)
        _end = _base._length
    }

    mutating func append<S: Sequence>(contentsOf suffix: S) where S.Element == Character {
        replaceSubrange(endIndex..<endIndex, with: suffix._characters)
    }

    func filter(_ isIncluded: (Character) throws -> Bool) rethrows -> String { return try _string.filter(isIncluded) }

    static func == (lhs: Substring, rhs: Substring) -> Bool {
        if lhs._base._isPlain && rhs._base._isPlain && lhs._end &- lhs._start != rhs._end &- rhs._start { return false }
        return _substringCompare(lhs, rhs) == 0
    }

    static func < (lhs: Substring, rhs: Substring) -> Bool { return _substringCompare(lhs, rhs) < 0 }
    func hash(into hasher: inout Hasher) { _string.hash(into: &hasher) }
}
