// C's functions on characters and strings, for the C locale.

/// The number at the start of the text, and how many bytes it takes.
@_pure @_extern("parse_leading_double") func _parseLeadingDouble(_ text: String) -> (Double, Int)
@_pure @_extern("parse_leading_integer") func _parseLeadingInteger(_ text: String, _ radix: Int32) -> (Int, Int)
@_pure @_extern("parse_leading_unsigned") func _parseLeadingUnsigned(_ text: String, _ radix: Int32) -> (UInt, Int)

typealias _TextEnd = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

/// The number that `parse` finds. Stores where it ends.
func _read<T>(_ text: UnsafePointer<CChar>, _ end: _TextEnd?, _ parse: (String) -> (T, Int)) -> T {
    let (value, length) = parse(String(cString: text))
    end?.pointee = UnsafeMutablePointer<CChar>(mutating: text + length)
    return value
}

func atof(_ text: UnsafePointer<CChar>) -> Double { return strtod(text, nil) }
func atoi(_ text: UnsafePointer<CChar>) -> Int32 { return Int32(truncatingIfNeeded: atol(text)) }
func atol(_ text: UnsafePointer<CChar>) -> Int { return strtol(text, nil, 10) }
func strtod(_ text: UnsafePointer<CChar>, _ end: _TextEnd!) -> Double { return _read(text, end, _parseLeadingDouble) }

func strtol(_ text: UnsafePointer<CChar>, _ end: _TextEnd!, _ radix: Int32) -> Int {
    return _read(text, end) { _parseLeadingInteger($0, radix) }
}

func strtoul(_ text: UnsafePointer<CChar>, _ end: _TextEnd!, _ radix: Int32) -> UInt {
    return _read(text, end) { _parseLeadingUnsigned($0, radix) }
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
