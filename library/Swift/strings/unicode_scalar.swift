// `Unicode.Scalar` and its properties.

/// The scalar that starts at a byte offset.
@_pure @_extern("string_scalar") func _stringScalar(_ text: String, _ offset: Int) -> Int
@_pure @_extern("string_from_scalar") func _stringFromScalar(_ value: Int) -> String
@_pure @_extern("scalar_escaped") func _scalarEscaped(_ value: Int, _ asASCII: Bool) -> String
@_pure @_extern("scalar_classes") func _scalarClasses(_ value: Int) -> Int
/// The position of its case in `Unicode.GeneralCategory`.
@_pure @_extern("scalar_category") func _scalarCategory(_ value: Int) -> Int
/// NaN if the scalar is no number.
@_pure @_extern("scalar_number") func _scalarNumber(_ value: Int) -> Double
/// `name` is Unicode's own for a binary property.
@_pure @_extern("scalar_has_property") func _scalarHasProperty(_ value: Int, _ name: String) -> Bool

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
    struct Scalar {
        let _value: Int
    }

    enum GeneralCategory: CaseIterable {
        case uppercaseLetter, lowercaseLetter, titlecaseLetter, modifierLetter, otherLetter
        case nonspacingMark, spacingMark, enclosingMark
        case decimalNumber, letterNumber, otherNumber
        case connectorPunctuation, dashPunctuation, openPunctuation, closePunctuation
        case initialPunctuation, finalPunctuation, otherPunctuation
        case mathSymbol, currencySymbol, modifierSymbol, otherSymbol
        case spaceSeparator, lineSeparator, paragraphSeparator
        case control, format, surrogate, privateUse, unassigned
    }
}

typealias UnicodeScalar = Unicode.Scalar

extension Unicode.Scalar: Hashable, Comparable, ExpressibleByUnicodeScalarLiteral, LosslessStringConvertible,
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
        _value = _stringScalar(text, 0)
        if text._length != _utf8Width { return nil }
    }

    var value: UInt32 { return UInt32(truncatingIfNeeded: _value) }
    var isASCII: Bool { return _value < 0x80 }
    var utf8: String.UTF8View { return description.utf8 }
    var utf16: String.UTF16View { return description.utf16 }

    var description: String {
        let isPlain: Bool = _value < 0x80 && _value != 13
        return isPlain ? Character(_plain: UInt8(truncatingIfNeeded: _value))._text : _stringFromScalar(_value)
    }

    var debugDescription: String { return _concatenate3("\"", escaped(asASCII: true), "\"") }
    func escaped(asASCII: Bool) -> String { return _scalarEscaped(_value, asASCII) }

    var _utf8Width: Int { return _value < 0x80 ? 1 : _value < 0x800 ? 2 : _value < 0x10000 ? 3 : 4 }
    func _isIn(_ classes: Int) -> Bool { return _scalarClasses(_value) & classes != 0 }

    static func == (lhs: UnicodeScalar, rhs: UnicodeScalar) -> Bool { return lhs._value == rhs._value }
    static func < (lhs: UnicodeScalar, rhs: UnicodeScalar) -> Bool { return lhs._value < rhs._value }
    func hash(into hasher: inout Hasher) { _value.hash(into: &hasher) }
}

extension Unicode.Scalar {
    var properties: Properties { return Properties(_scalar: self) }

    struct Properties {
        let _scalar: UnicodeScalar

        var generalCategory: Unicode.GeneralCategory {
            return Unicode.GeneralCategory.allCases[_scalarCategory(_scalar._value)]
        }

        var numericValue: Double? {
            let value: Double = _scalarNumber(_scalar._value)
            return value.isNaN ? nil : value
        }

        var lowercaseMapping: String { return _scalar.description.lowercased() }
        var uppercaseMapping: String { return _scalar.description.uppercased() }

        var isAlphabetic: Bool { return _scalar._isIn(_ScalarClass.letter) }
        var isUppercase: Bool { return _scalar._isIn(_ScalarClass.uppercase) }
        var isLowercase: Bool { return _scalar._isIn(_ScalarClass.lowercase) }
        var isWhitespace: Bool { return _scalar._isIn(_ScalarClass.space | _ScalarClass.newline) }
        var isMath: Bool { return _scalar._isIn(_ScalarClass.mathSymbol) }

        func _has(_ property: String) -> Bool { return _scalarHasProperty(_scalar._value, property) }

        var isASCIIHexDigit: Bool { return _has("ASCII_Hex_Digit") }
        var isHexDigit: Bool { return _has("Hex_Digit") }
        var isCased: Bool { return _has("Cased") }
        var isCaseIgnorable: Bool { return _has("Case_Ignorable") }
        var isDash: Bool { return _has("Dash") }
        var isDiacritic: Bool { return _has("Diacritic") }
        var isExtender: Bool { return _has("Extender") }
        var isIdeographic: Bool { return _has("Ideographic") }
        var isUnifiedIdeograph: Bool { return _has("Unified_Ideograph") }
        var isQuotationMark: Bool { return _has("Quotation_Mark") }
        var isTerminalPunctuation: Bool { return _has("Terminal_Punctuation") }
        var isSentenceTerminal: Bool { return _has("Sentence_Terminal") }
        var isGraphemeBase: Bool { return _has("Grapheme_Base") }
        var isGraphemeExtend: Bool { return _has("Grapheme_Extend") }
        var isJoinControl: Bool { return _has("Join_Control") }
        var isVariationSelector: Bool { return _has("Variation_Selector") }
        var isDefaultIgnorableCodePoint: Bool { return _has("Default_Ignorable_Code_Point") }
        var isNoncharacterCodePoint: Bool { return _has("Noncharacter_Code_Point") }
        var isIDStart: Bool { return _has("ID_Start") }
        var isIDContinue: Bool { return _has("ID_Continue") }
        var isXIDStart: Bool { return _has("XID_Start") }
        var isXIDContinue: Bool { return _has("XID_Continue") }
        var isPatternSyntax: Bool { return _has("Pattern_Syntax") }
        var isPatternWhitespace: Bool { return _has("Pattern_White_Space") }
        var isBidiControl: Bool { return _has("Bidi_Control") }
        var isBidiMirrored: Bool { return _has("Bidi_Mirrored") }
        var isDeprecated: Bool { return _has("Deprecated") }
        var isRadical: Bool { return _has("Radical") }
        var isSoftDotted: Bool { return _has("Soft_Dotted") }
        var isEmoji: Bool { return _has("Emoji") }
        var isEmojiPresentation: Bool { return _has("Emoji_Presentation") }
        var isEmojiModifier: Bool { return _has("Emoji_Modifier") }
        var isEmojiModifierBase: Bool { return _has("Emoji_Modifier_Base") }
        var changesWhenLowercased: Bool { return _has("Changes_When_Lowercased") }
        var changesWhenUppercased: Bool { return _has("Changes_When_Uppercased") }
    }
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

extension UInt64 {
    init(_ scalar: UnicodeScalar) { self = UInt64(scalar.value) }
}
