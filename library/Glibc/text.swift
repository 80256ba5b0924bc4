// C's functions on characters and strings, for the C locale.

/// The number at the start of the text, and how many bytes it takes.
@_pure @_extern("parse_leading_double") func _parseLeadingDouble(_ text: String) -> (Double, Int)
@_pure @_extern("parse_leading_integer") func _parseLeadingInteger(_ text: String, _ radix: Int32) -> (Int, Int)

func atof(_ text: String) -> Double { return strtod(text, nil) }
func atoi(_ text: String) -> Int32 { return Int32(truncatingIfNeeded: atol(text)) }
func atol(_ text: String) -> Int { return strtol(text, nil, 10) }

// These take only `nil` for the end.
func strtod(_ text: String, _ end: Never?) -> Double { return _parseLeadingDouble(text).0 }
func strtol(_ text: String, _ end: Never?, _ radix: Int32) -> Int { return _parseLeadingInteger(text, radix).0 }

func strtoul(_ text: String, _ end: Never?, _ radix: Int32) -> UInt {
    let (value, length) = _parseLeadingInteger(text, radix)
    if value != Int.max { return UInt(truncatingIfNeeded: value) }
    let digits: Substring = text.prefix(length).drop { $0.isWhitespace }
    let isPrefixed: Bool = (radix == 0 || radix == 16) && digits.lowercased().hasPrefix("0x")
    let base: Int = isPrefixed ? 16 : radix != 0 ? Int(radix) : digits.hasPrefix("0") ? 8 : 10
    return UInt(digits.dropFirst(isPrefixed ? 2 : 0), radix: base) ?? UInt.max
}

func strlen(_ text: String) -> Int { return text.utf8.prefix { $0 != 0 }.count }

func strcmp(_ left: String, _ right: String) -> Int32 {
    let (a, b) = zip(left.utf8CString, right.utf8CString).first { $0.0 != $0.1 || $0.0 == 0 }!
    return Int32(UInt8(truncatingIfNeeded: a)) - Int32(UInt8(truncatingIfNeeded: b))
}

func _flag(_ value: Int32, if holds: Bool) -> Int32 { return holds ? value : 0 }

func isupper(_ c: Int32) -> Int32 { return _flag(256, if: 65 <= c && c <= 90) }
func islower(_ c: Int32) -> Int32 { return _flag(512, if: 97 <= c && c <= 122) }
func isalpha(_ c: Int32) -> Int32 { return _flag(1024, if: isupper(c) | islower(c) != 0) }
func isdigit(_ c: Int32) -> Int32 { return _flag(2048, if: 48 <= c && c <= 57) }
func isxdigit(_ c: Int32) -> Int32 { return _flag(4096, if: isdigit(c) != 0 || (97...102).contains(tolower(c))) }
func isspace(_ c: Int32) -> Int32 { return _flag(8192, if: c == 32 || (9 <= c && c <= 13)) }
func isprint(_ c: Int32) -> Int32 { return _flag(16384, if: 32 <= c && c <= 126) }
func ispunct(_ c: Int32) -> Int32 { return _flag(4, if: 32 < c && c <= 126 && isalnum(c) == 0) }
func isalnum(_ c: Int32) -> Int32 { return _flag(8, if: isalpha(c) | isdigit(c) != 0) }
func toupper(_ c: Int32) -> Int32 { return islower(c) != 0 ? c - 32 : c }
func tolower(_ c: Int32) -> Int32 { return isupper(c) != 0 ? c + 32 : c }
