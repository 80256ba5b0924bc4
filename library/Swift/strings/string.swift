// `String`: storage, comparison and building. `builtins.swift` gives the layout.

@_pure @_extern("concatenate") func _concatenate(_ a: String, _ b: String) -> String
@_pure @_extern("concatenate3") func _concatenate3(_ a: String, _ b: String, _ c: String) -> String
@_pure @_extern("concatenate4") func _concatenate4(_ a: String, _ b: String, _ c: String, _ d: String) -> String
/// Appends within the spare room of unique storage. Returns the new `_word`, or 0 if there is none.
@_extern("string_append_in_place") func _stringAppendInPlace(_ text: String, _ suffix: String) -> UInt64
/// Concatenates, leaving spare room.
@_pure @_extern("string_append") func _stringAppend(_ text: String, _ suffix: String) -> String
@_pure @_extern("string_repeat") func _stringRepeat(_ text: String, _ count: Int) -> String
@_pure @_extern("string_slice") func _stringSlice(_ text: String, _ start: Int, _ end: Int) -> String
/// -1, 0 or 1: the order by canonical equivalence.
@_pure @_extern("string_compare") func _stringCompare(_ lhs: String, _ rhs: String) -> Int
/// The two words of the normal form if that is inline, or else a hash of it.
@_pure @_extern("string_fingerprint") func _stringFingerprint(_ text: String) -> (UInt64, UInt64)
@_pure @_extern("string_quote") func _stringQuote(_ text: String) -> String

extension String {
    var _isInline: Bool { return Int(truncatingIfNeeded: _bytes.bits) < 0 }

    var _isPlain: Bool {
        let flags: UInt64 = _isInline ? _bytes.bits : _word
        return flags & 0x4000_0000_0000_0000 != 0
    }

    /// The number of UTF-8 bytes.
    var _length: Int {
        let length: UInt64 = _isInline ? _bytes.bits._shiftedRight(56) & 0x0F : _word & 0x00FF_FFFF_FFFF_FFFF
        return Int(truncatingIfNeeded: length)
    }

    /// One byte, unchecked.
    func _byte(at offset: Int) -> UInt8 {
        if !_isInline { return _bytes.byte(at: offset) }
        let word: UInt64 = offset < 8 ? _word : _bytes.bits
        return UInt8(truncatingIfNeeded: word._shiftedRight(UInt64(truncatingIfNeeded: offset &* 8)))
    }

    /// Whether the top byte of a `_bytes` word says inline and plain. Such strings are equal
    /// exactly when their words are.
    static func _isInlineAndPlain(_ bits: UInt64) -> Bool { return bits >= 0xC000_0000_0000_0000 }

    /// The first `length` bytes. Long text keeps its storage.
    func _truncated(to length: Int) -> String {
        if length <= 15 { return _stringSlice(self, 0, length) }
        return String(_word: _word &- UInt64(truncatingIfNeeded: _length &- length), _bytes: _bytes)
    }
}

extension String: Hashable, Comparable {
    static func == (lhs: String, rhs: String) -> Bool {
        let left: UInt64 = lhs._bytes.bits
        let right: UInt64 = rhs._bytes.bits
        if String._isInlineAndPlain(left & right) { return (lhs._word ^ rhs._word) | (left ^ right) == 0 }
        return _stringCompare(lhs, rhs) == 0
    }

    static func != (lhs: String, rhs: String) -> Bool { return !(lhs == rhs) }
    static func <= (lhs: String, rhs: String) -> Bool { return !(rhs < lhs) }
    static func > (lhs: String, rhs: String) -> Bool { return rhs < lhs }
    static func >= (lhs: String, rhs: String) -> Bool { return !(lhs < rhs) }

    static func < (lhs: String, rhs: String) -> Bool {
        let left: UInt64 = lhs._bytes.bits
        let right: UInt64 = rhs._bytes.bits
        if !String._isInlineAndPlain(left & right) { return _stringCompare(lhs, rhs) < 0 }
        // With its bytes swapped, an inline string is its text, padded with zeros, and then its length.
        if lhs._word != rhs._word { return lhs._word.byteSwapped < rhs._word.byteSwapped }
        return left.byteSwapped < right.byteSwapped
    }

    func hash(into hasher: inout Hasher) {
        var words: (UInt64, UInt64) = (_word, _bytes.bits)
        if !String._isInlineAndPlain(words.1) { words = _stringFingerprint(self) }
        hasher._mix(words.0)
        hasher._mix(words.1)
    }
}

extension String: ExpressibleByStringInterpolation, LosslessStringConvertible, CustomDebugStringConvertible {
    typealias StringInterpolation = DefaultStringInterpolation

    init() { self = "" }
    init(stringLiteral value: String) { self = value }
    init(_ text: String) { self = text }
    init(_ text: Substring) { self = text._string }
    init(_ character: Character) { self = character._text }
    init(_ scalar: UnicodeScalar) { self = scalar.description }
    init<S: StringProtocol>(_ text: S) { self = text._string }
    init<T: LosslessStringConvertible>(_ value: T) { self = value.description }
    init<T>(describing value: T) { self = _describe(value) }
    init<T>(reflecting value: T) { self = _debugDescribe(value) }

    init<S: Sequence>(_ characters: S) where S.Element == Character {
        self = ""
        for character in characters { append(character._text) }
    }

    init(repeating text: String, count: Int) {
        _trapIf(count < 0, "precondition", "Negative count not allowed")
        self = _stringRepeat(text, count)
    }

    init(repeating character: Character, count: Int) { self = String(repeating: character._text, count: count) }

    var isContiguousUTF8: Bool { return true }
    mutating func makeContiguousUTF8() {}

    var description: String { return self }
    var debugDescription: String { return _stringQuote(self) }

    static func + (lhs: String, rhs: String) -> String { return _concatenate(lhs, rhs) }
    static func += (lhs: inout String, rhs: String) { lhs.append(rhs) }

    mutating func append(_ suffix: String) {
        if _bytes.isUnique() {
            let word: UInt64 = _stringAppendInPlace(self, suffix)
            if word != 0 {
                _word = word
                return
            }
        }
        self = _stringAppend(self, suffix)
    }

    mutating func append(_ character: Character) { append(character._text) }
    mutating func append(contentsOf suffix: String) { append(suffix) }
    mutating func append(contentsOf suffix: Substring) { append(suffix._string) }
}

extension Sequence where Element: StringProtocol {
    func joined() -> String { return joined(separator: "") }

    func joined(separator: String) -> String {
        var result: String = ""
        var isFirst: Bool = true
        for part in self {
            if !isFirst { result.append(separator) }
            result.append(part._string)
            isFirst = false
        }
        return result
    }
}
