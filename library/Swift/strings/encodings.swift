// Strings from code units. What is not well formed becomes U+FFFD.

/// `first` is an element of an array that goes on for long enough.
@_extern("string_decode") func _stringDecode(_ first: inout UInt8, _ count: Int) -> String

protocol _UnicodeEncoding {
    associatedtype CodeUnit: FixedWidthInteger, UnsignedInteger
    static func _decode(_ units: [CodeUnit]) -> String
}

typealias UTF8 = Unicode.UTF8
typealias UTF16 = Unicode.UTF16
typealias UTF32 = Unicode.UTF32

extension Unicode {
    typealias Encoding = _UnicodeEncoding

    enum UTF8: _UnicodeEncoding {
        typealias CodeUnit = UInt8

        static func width(_ scalar: UnicodeScalar) -> Int { return scalar._utf8Width }
        static func isASCII(_ unit: UInt8) -> Bool { return unit < 0x80 }
        static func isContinuation(_ unit: UInt8) -> Bool { return unit & 0xC0 == 0x80 }

        static func _decode(_ units: [UInt8]) -> String {
            var bytes: [UInt8] = units
            return units.isEmpty ? "" : _stringDecode(&bytes[0], bytes.count)
        }
    }

    enum UTF16: _UnicodeEncoding {
        typealias CodeUnit = UInt16

        static func width(_ scalar: UnicodeScalar) -> Int { return scalar._value < 0x10000 ? 1 : 2 }
        static func isLeadSurrogate(_ unit: UInt16) -> Bool { return unit & 0xFC00 == 0xD800 }
        static func isTrailSurrogate(_ unit: UInt16) -> Bool { return unit & 0xFC00 == 0xDC00 }
        static func leadSurrogate(_ scalar: UnicodeScalar) -> UInt16 { return UInt16(0xD7C0 + scalar._value >> 10) }
        static func trailSurrogate(_ scalar: UnicodeScalar) -> UInt16 { return UInt16(0xDC00 + scalar._value & 0x3FF) }

        static func _decode(_ units: [UInt16]) -> String {
            var text: String = ""
            var rest: ArraySlice<UInt16> = ArraySlice<UInt16>(units)
            while let unit = rest.popFirst() {
                var value: Int = Int(unit)
                if isLeadSurrogate(unit), let trail = rest.first, isTrailSurrogate(trail) {
                    value = (value - 0xD7C0) << 10 + Int(rest.removeFirst() & 0x3FF)
                }
                text.append(_stringFromScalar(value))
            }
            return text
        }
    }

    enum UTF32: _UnicodeEncoding {
        typealias CodeUnit = UInt32

        static func _decode(_ units: [UInt32]) -> String { return units.map { _stringFromScalar(Int($0)) }.joined() }
    }

    enum ASCII: _UnicodeEncoding {
        typealias CodeUnit = UInt8

        static func _decode(_ units: [UInt8]) -> String { return UTF32._decode(units.map { $0 < 0x80 ? UInt32($0) : 0xFFFD }) }
    }
}

extension String {
    init<C: Collection, Encoding: _UnicodeEncoding>(decoding units: C, as encoding: Encoding.Type)
    where C.Element == Encoding.CodeUnit {
        self = Encoding._decode(units._toArray())
    }

    init?<S: Sequence>(validating bytes: S, as encoding: UTF8.Type) where S.Element == UInt8 {
        let units: [UInt8] = bytes._toArray()
        self = UTF8._decode(units)
        if !utf8.elementsEqual(units) { return nil }
    }

    // MARK: C strings

    init(cString bytes: [UInt8]) { self = UTF8._decode(String._beforeNull(bytes)) }
    init(cString characters: [CChar]) { self.init(cString: characters.map { UInt8(truncatingIfNeeded: $0) }) }

    init?(validatingUTF8 characters: [CChar]) {
        self.init(validating: String._beforeNull(characters.map { UInt8(truncatingIfNeeded: $0) }), as: UTF8.self)
    }

    static func _beforeNull(_ bytes: [UInt8]) -> [UInt8] {
        guard let end = bytes.firstIndex(of: 0) else { _trap("precondition", "A C string must end with a null") }
        return Array<UInt8>(bytes.prefix(end))
    }

    var utf8CString: ContiguousArray<CChar> {
        return ContiguousArray<CChar>(utf8.map { CChar(truncatingIfNeeded: $0) } + [0])
    }
}
