// `Character` and `Unicode.Scalar`.

extension Character: Hashable, Comparable, ExpressibleByExtendedGraphemeClusterLiteral, CustomStringConvertible,
    CustomDebugStringConvertible
{
    /// An ASCII byte other than a carriage return.
    init(_plain byte: UInt8) {
        _text = String(_word: UInt64(truncatingIfNeeded: byte), _bytes: _Bytes(immediate: 0xC100_0000_0000_0000))
    }

    init(extendedGraphemeClusterLiteral value: Character) { self = value }
    init(_ scalar: UnicodeScalar) { _text = scalar.description }

    init(_ text: String) {
        _trapIf(text.count != 1, "precondition", "Can't form a Character from a String that does not hold exactly one")
        _text = text
    }

    static func == (lhs: Character, rhs: Character) -> Bool { return lhs._text == rhs._text }

    static func < (lhs: Character, rhs: Character) -> Bool {
        // A plain character is one byte.
        if String._isInlineAndPlain(lhs._text._bytes.bits & rhs._text._bytes.bits) {
            return lhs._text._word < rhs._text._word
        }
        return lhs._text < rhs._text
    }

    func hash(into hasher: inout Hasher) { _text.hash(into: &hasher) }

    var description: String { return _text }
    var debugDescription: String { return _stringQuote(_text) }
    var unicodeScalars: String.UnicodeScalarView { return _text.unicodeScalars }
    var utf8: String.UTF8View { return _text.utf8 }
    var utf16: [UInt16] { return _text.utf16 }

    func uppercased() -> String { return _stringUppercased(_text) }
    func lowercased() -> String { return _stringLowercased(_text) }

    // MARK: Properties

    var _firstScalar: UnicodeScalar {
        if String._isInlineAndPlain(_text._bytes.bits) { return UnicodeScalar(UInt8(truncatingIfNeeded: _text._word)) }
        return UnicodeScalar(_value: _stringScalar(_text, 0))
    }

    var isASCII: Bool { return asciiValue != nil }

    var asciiValue: UInt8? {
        if _text._length == 1 { return UInt8(truncatingIfNeeded: _text._word) }
        if _text == "\r\n" { return 10 }
        return nil
    }

    var isLetter: Bool { return _firstScalar._isIn(_ScalarClass.letter) }
    var isNumber: Bool { return _firstScalar._isIn(_ScalarClass.number) }
    var isUppercase: Bool { return _firstScalar._isIn(_ScalarClass.uppercase) }
    var isLowercase: Bool { return _firstScalar._isIn(_ScalarClass.lowercase) }
    var isCased: Bool { return _firstScalar._isIn(_ScalarClass.uppercase | _ScalarClass.lowercase) }
    var isWhitespace: Bool { return _firstScalar._isIn(_ScalarClass.space | _ScalarClass.newline) }
    var isNewline: Bool { return _firstScalar._isIn(_ScalarClass.newline) }
    var isPunctuation: Bool { return _firstScalar._isIn(_ScalarClass.punctuation) }
    var isSymbol: Bool { return _firstScalar._isIn(_ScalarClass.symbol) }
    var isMathSymbol: Bool { return _firstScalar._isIn(_ScalarClass.mathSymbol) }
    var isCurrencySymbol: Bool { return _firstScalar._isIn(_ScalarClass.currencySymbol) }
    var isWholeNumber: Bool { return wholeNumberValue != nil }
    var isHexDigit: Bool { return hexDigitValue != nil }
    var hexDigitValue: Int? { return Int._parse(_text, 16) }

    var wholeNumberValue: Int? {
        let value: Int = _characterDigitValue(_text)
        if value < 0 { return nil }
        return value
    }
}

/// The scalar that starts at a byte offset.
@_pure @_extern("string_scalar") func _stringScalar(_ text: String, _ offset: Int) -> Int
@_pure @_extern("string_from_scalar") func _stringFromScalar(_ value: Int) -> String
/// The value of a decimal digit of any script, or -1.
@_pure @_extern("character_digit_value") func _characterDigitValue(_ character: String) -> Int
@_pure @_extern("scalar_classes") func _scalarClasses(_ value: Int) -> Int

/// The bits that `_scalarClasses` returns.
enum _ScalarClass {
    static var letter: Int { return 1 }
    static var number: Int { return 2 }
    static var digit: Int { return 4 }
    static var uppercase: Int { return 8 }
    static var lowercase: Int { return 16 }
    static var space: Int { return 32 }
    static var newline: Int { return 64 }
    static var punctuation: Int { return 128 }
    static var symbol: Int { return 256 }
    static var mathSymbol: Int { return 512 }
    static var currencySymbol: Int { return 1024 }
}

enum Unicode {
    typealias Scalar = UnicodeScalar
}

struct UnicodeScalar {
    let _value: Int
}

extension UnicodeScalar: Hashable, Comparable, ExpressibleByUnicodeScalarLiteral, CustomStringConvertible,
    CustomDebugStringConvertible
{
    init(unicodeScalarLiteral value: String) { _value = _stringScalar(value, 0) }
    init(_ scalar: UnicodeScalar) { self = scalar }
    init(_ value: UInt8) { _value = Int(value) }

    init?(_ value: Int) {
        if value < 0 || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000) { return nil }
        _value = value
    }

    init?(_ value: UInt32) { self.init(Int(value)) }
    init?(_ value: UInt16) { self.init(Int(value)) }

    init?(_ text: String) {
        if text.unicodeScalars.count != 1 { return nil }
        _value = _stringScalar(text, 0)
    }

    var value: UInt32 { return UInt32(truncatingIfNeeded: _value) }
    var isASCII: Bool { return _value < 0x80 }
    var description: String { return _stringFromScalar(_value) }

    var debugDescription: String {
        if isASCII { return _stringQuote(description) }
        return _concatenate3("\"\\u{", _formatInteger(_value > 0xFFFF ? "%08X" : "%04X", _value), "}\"")
    }

    func _isIn(_ classes: Int) -> Bool { return _scalarClasses(_value) & classes != 0 }

    static func == (lhs: UnicodeScalar, rhs: UnicodeScalar) -> Bool { return lhs._value == rhs._value }
    static func < (lhs: UnicodeScalar, rhs: UnicodeScalar) -> Bool { return lhs._value < rhs._value }
    func hash(into hasher: inout Hasher) { _value.hash(into: &hasher) }
}

extension UnicodeScalar {
    struct Properties {
        let _scalar: UnicodeScalar

        var isAlphabetic: Bool { return _scalar._isIn(_ScalarClass.letter) }
        var isUppercase: Bool { return _scalar._isIn(_ScalarClass.uppercase) }
        var isLowercase: Bool { return _scalar._isIn(_ScalarClass.lowercase) }
        var isWhitespace: Bool { return _scalar._isIn(_ScalarClass.space | _ScalarClass.newline) }
    }

    var properties: Properties { return Properties(_scalar: self) }
}

extension UInt8 {
    init(ascii scalar: UnicodeScalar) {
        _trapIf(!scalar.isASCII, "precondition", "Code point value does not fit into ASCII")
        self = UInt8(truncatingIfNeeded: scalar._value)
    }
}

extension UInt32 {
    init(_ scalar: UnicodeScalar) { self = scalar.value }
}
