// `String`: storage, comparison and building. `builtins.swift` gives the layout.

@_pure @_extern("concatenate") func _concatenate(_ a: String, _ b: String) -> String
@_pure @_extern("concatenate3") func _concatenate3(_ a: String, _ b: String, _ c: String) -> String
@_pure @_extern("concatenate4") func _concatenate4(_ a: String, _ b: String, _ c: String, _ d: String) -> String
/// Appends within the spare room of unique storage. Returns the new `_word`, or 0 if there is none.
@_extern("string_append_in_place") func _stringAppendInPlace(_ text: String, _ suffix: String) -> UInt64
/// Concatenates, leaving spare room.
@_pure @_extern("string_append") func _stringAppend(_ text: String, _ suffix: String) -> String
/// The same two for any part of a string. They give its whole base, with `new` in place of the part.
@_extern("string_replace_in_place") func _stringReplaceInPlace(_ part: Substring, _ new: String) -> UInt64
@_pure @_extern("string_replace") func _stringReplace(_ part: Substring, _ new: String) -> String
@_pure @_extern("string_repeat") func _stringRepeat(_ text: String, _ count: Int) -> String
@_pure @_extern("string_slice") func _stringSlice(_ text: String, _ start: Int, _ end: Int) -> String
/// -1, 0 or 1: the order by canonical equivalence.
@_pure @_extern("string_compare") func _stringCompare(_ lhs: String, _ rhs: String) -> Int
@_pure @_extern("string_equal") func _stringEqual(_ lhs: String, _ rhs: String) -> Bool
@_pure @_extern("string_switch_key") func _stringSwitchKey(_ text: String) -> UInt64
/// The two words of the normal form if that is inline, or else a hash of it.
@_pure @_extern("string_fingerprint") func _stringFingerprint(_ text: String) -> (UInt64, UInt64)
@_pure @_extern("string_quote") func _stringQuote(_ text: String) -> String

/// What a `switch` over literals searches for: the first eight bytes of the normal form if that is inline, or else
/// the exclusive or of its last eight bytes and its length.
func _switchKey(_ text: String) -> UInt64 {
    return String._isInlineAndPlain(text._bytes.bits) ? text._word : _stringSwitchKey(text)
}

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

    /// Appends, if the result is inline.
    mutating func _appendInline(_ suffix: String) -> Bool {
        let (left, right): (UInt64, UInt64) = (_bytes.bits, suffix._bytes.bits)
        let length: UInt64 = left._shiftedRight(56) & 0x0F
        let added: UInt64 = right._shiftedRight(56) & 0x0F
        if Int(truncatingIfNeeded: left & right) >= 0 || length &+ added > 15 { return false }
        // Shifts are modulo 64, so `low` belongs in whichever word holds the end of the text.
        let shift: UInt64 = length._shiftedLeft(3)
        let low: UInt64 = suffix._word._shiftedLeft(shift)
        let carried: UInt64 = suffix._word._shiftedRight(1)._shiftedRight(~shift)
        let high: UInt64 = carried | (right & 0x00FF_FFFF_FFFF_FFFF)._shiftedLeft(shift)
        let (first, second): (UInt64, UInt64) = length < 8 ? (low, high) : (0, low)
        let flagged: UInt64 = left & (right | 0xBFFF_FFFF_FFFF_FFFF)
        self = String(_word: _word | first, _bytes: _Bytes(immediate: (flagged | second) &+ added._shiftedLeft(56)))
        return true
    }

    /// Puts `new` in place of the bytes from `start` up to `end`.
    mutating func _replace(_ start: Int, _ end: Int, with new: String) {
        if _bytes.isUnique() {
            let word: UInt64 = _stringReplaceInPlace(Substring(_base: self, _start: start, _end: end), new)
            if word != 0 {
                _word = word
                return
            }
        }
        self = _stringReplace(Substring(_base: self, _start: start, _end: end), new)
    }
}

extension String: Hashable, Comparable {
    static func == (lhs: String, rhs: String) -> Bool {
        let left: UInt64 = lhs._bytes.bits
        let right: UInt64 = rhs._bytes.bits
        let isSame: Bool = (lhs._word ^ rhs._word) | (left ^ right) == 0
        if String._isInlineAndPlain(left & right) { return isSame }
        return isSame || _stringEqual(lhs, rhs)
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

    init<S: Sequence>(_ characters: S) where S.Element == Character { self = characters._characters }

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

    /// Words are often built a character at a time, and most never leave their two registers.
    mutating func append(_ character: Character) {
        if !_appendInline(character._text) { append(character._text) }
    }

    mutating func append<S: Sequence>(contentsOf suffix: S) where S.Element == Character { append(suffix._characters) }
    mutating func append(contentsOf suffix: String) { append(suffix) }
    mutating func append(contentsOf suffix: Substring) { append(suffix._string) }
}

extension Sequence where Element == Character {
    /// The elements as a string. The casts are decided when compiling.
    var _characters: String {
        if let text = self as? String { return text }
        if let text = self as? Substring { return text._string }
        var text: String = ""
        for character in self { text.append(character) }
        return text
    }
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
