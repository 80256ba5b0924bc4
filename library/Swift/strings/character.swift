// `Character`.

extension Character: Hashable, Comparable, ExpressibleByExtendedGraphemeClusterLiteral, CustomStringConvertible,
    CustomDebugStringConvertible
{
    /// An ASCII byte other than a carriage return.
    init(_plain byte: UInt8) {
        _text = String(_word: UInt64(truncatingIfNeeded: byte), _bytes: _Bytes(immediate: 0xC100_0000_0000_0000))
    }

    init(extendedGraphemeClusterLiteral value: Character) { self = value }
    init(_ character: Character) { self = character }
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

    typealias UnicodeScalarView = String.UnicodeScalarView
    typealias UTF8View = String.UTF8View
    typealias UTF16View = String.UTF16View

    var description: String { return _text }
    var debugDescription: String { return _stringQuote(_text) }
    var unicodeScalars: String.UnicodeScalarView { return _text.unicodeScalars }
    var utf8: String.UTF8View { return _text.utf8 }
    var utf16: String.UTF16View { return _text.utf16 }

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
    var isCased: Bool { return isLowercase || isUppercase || (_text._length > 1 && lowercased() != _text) }
    var isWhitespace: Bool { return _firstScalar._isIn(_ScalarClass.space | _ScalarClass.newline) }
    var isNewline: Bool { return _firstScalar._isIn(_ScalarClass.newline) }
    var isPunctuation: Bool { return _firstScalar._isIn(_ScalarClass.punctuation) }
    var isSymbol: Bool { return _firstScalar._isIn(_ScalarClass.symbol) }
    var isMathSymbol: Bool { return _firstScalar._isIn(_ScalarClass.mathSymbol) }
    var isCurrencySymbol: Bool { return _firstScalar._isIn(_ScalarClass.currencySymbol) }
    var isWholeNumber: Bool { return wholeNumberValue != nil }
    var isHexDigit: Bool { return hexDigitValue != nil }

    var hexDigitValue: Int? {
        // The full-width forms lie at one distance from ASCII's.
        let narrow: Int = _firstScalar._value &- 0xFEE0
        let isFullWidth: Bool = _text._length == 3 && narrow > 0 && narrow < 0x80
        return Int._parse((isFullWidth ? _stringFromScalar(narrow) : _text)._substring, 16)
    }

    var wholeNumberValue: Int? {
        if String._isInlineAndPlain(_text._bytes.bits) {
            let digit: UInt64 = _text._word &- 48
            return digit < 10 ? Int(truncatingIfNeeded: digit) : nil
        }
        let value: Int = _characterDigitValue(_text)
        return value < 0 ? nil : value
    }
}

/// The whole number that a digit or numeral of any script stands for, or -1.
@_pure @_extern("character_digit_value") func _characterDigitValue(_ character: String) -> Int
