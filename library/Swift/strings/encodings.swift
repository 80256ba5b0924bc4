// Strings from code units. What is not well formed becomes U+FFFD.

/// `first` is an element of an array that goes on for long enough.
@_extern("string_decode") func _stringDecode(_ first: inout UInt8, _ count: Int) -> String
@_extern("string_is_utf8") func _isUTF8(_ first: inout UInt8, _ count: Int) -> Bool

protocol _UnicodeEncoding {
    associatedtype CodeUnit: FixedWidthInteger, UnsignedInteger
    static func _decode(_ units: [CodeUnit]) -> String
}

enum UnicodeDecodingResult: Equatable {
    case scalarValue(UnicodeScalar)
    case emptyInput
    case error
}

protocol UnicodeCodec: _UnicodeEncoding {
    init()
    mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult where I.Element == CodeUnit
    static func encode(_ scalar: UnicodeScalar, into output: (CodeUnit) -> Void)
}

/// The unit that showed a sequence to be wrong may start the next one, so it is held over.
protocol _Codec: UnicodeCodec {
    var _held: CodeUnit? { get set }
    /// How many units the scalar has that starts with `first`, or zero if none starts so.
    static func _length(after first: CodeUnit) -> Int
    /// The bits that the first of `length` units gives its scalar.
    static func _value(of first: CodeUnit, _ length: Int) -> Int
    /// The bits so far with those of one more unit, or nil if it cannot follow the `taken` before it.
    static func _extend(_ value: Int, with unit: CodeUnit, _ length: Int, _ taken: Int) -> Int?
}

extension _Codec {
    mutating func decode<I: IteratorProtocol>(_ input: inout I) -> UnicodeDecodingResult where I.Element == CodeUnit {
        guard let first = _held.take() ?? input.next() else { return .emptyInput }
        let length: Int = Self._length(after: first)
        if length == 0 { return .error }
        var value: Int = Self._value(of: first, length)
        for taken in 1..<length {
            _held = input.next()
            guard let unit = _held, let longer = Self._extend(value, with: unit, length, taken) else { return .error }
            (value, _held) = (longer, nil)
        }
        return .scalarValue(UnicodeScalar(_value: value))
    }
}

typealias UTF8 = Unicode.UTF8
typealias UTF16 = Unicode.UTF16
typealias UTF32 = Unicode.UTF32

extension Unicode {
    typealias Encoding = _UnicodeEncoding

    struct UTF8: _Codec {
        typealias CodeUnit = UInt8
        var _held: UInt8? = nil

        static func encode(_ scalar: UnicodeScalar, into output: (UInt8) -> Void) { scalar.utf8.forEach(output) }

        static func _length(after first: UInt8) -> Int {
            return first < 0x80 ? 1 : first < 0xC2 || first > 0xF4 ? 0 : (~first).leadingZeroBitCount
        }

        static func _value(of first: UInt8, _ length: Int) -> Int {
            return length == 1 ? Int(first) : Int(first) & (0x7F as Int)._shiftedRight(length)
        }

        /// The second byte rules out overlong forms, surrogates and what lies past the last scalar.
        static func _extend(_ value: Int, with unit: UInt8, _ length: Int, _ taken: Int) -> Int? {
            if !isContinuation(unit) { return nil }
            let longer: Int = value._shiftedLeft(6) | Int(unit & 0x3F)
            if taken > 1 || length == 2 { return longer }
            let isValid: Bool = length == 3 ? longer >= 0x20 && longer & 0x3E0 != 0x360 : longer >= 0x10 && longer < 0x110
            return isValid ? longer : nil
        }

        static func width(_ scalar: UnicodeScalar) -> Int { return scalar._utf8Width }
        static func isASCII(_ unit: UInt8) -> Bool { return unit < 0x80 }
        static func isContinuation(_ unit: UInt8) -> Bool { return unit & 0xC0 == 0x80 }

        static func _decode(_ units: [UInt8]) -> String {
            var bytes: _Buffer<UInt8> = units._buffer
            return units.isEmpty ? "" : _stringDecode(&bytes[unchecked: 0], units.count)
        }
    }

    struct UTF16: _Codec {
        typealias CodeUnit = UInt16
        var _held: UInt16? = nil

        static func encode(_ scalar: UnicodeScalar, into output: (UInt16) -> Void) { scalar.utf16.forEach(output) }

        static func _length(after first: UInt16) -> Int {
            return isLeadSurrogate(first) ? 2 : isTrailSurrogate(first) ? 0 : 1
        }

        static func _value(of first: UInt16, _ length: Int) -> Int { return Int(first) }

        static func _extend(_ value: Int, with unit: UInt16, _ length: Int, _ taken: Int) -> Int? {
            return isTrailSurrogate(unit) ? (value &- 0xD7C0)._shiftedLeft(10) | Int(unit & 0x3FF) : nil
        }

        static func isSurrogate(_ unit: UInt16) -> Bool { return unit & 0xF800 == 0xD800 }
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
                if isLeadSurrogate(unit), let trail = rest.first, let whole = _extend(value, with: trail, 2, 1) {
                    value = whole
                    rest.removeFirst()
                }
                text.append(Character(UnicodeScalar(_value: value)))
            }
            return text
        }
    }

    struct UTF32: _Codec {
        typealias CodeUnit = UInt32
        var _held: UInt32? = nil

        static func encode(_ scalar: UnicodeScalar, into output: (UInt32) -> Void) { output(scalar.value) }
        static func _length(after first: UInt32) -> Int { return UnicodeScalar(first) == nil ? 0 : 1 }
        static func _value(of first: UInt32, _ length: Int) -> Int { return Int(first) }
        static func _extend(_ value: Int, with unit: UInt32, _ length: Int, _ taken: Int) -> Int? { return nil }
        static func _decode(_ units: [UInt32]) -> String { return units.map { _stringFromScalar(Int($0)) }.joined() }
    }

    enum ASCII: _UnicodeEncoding {
        typealias CodeUnit = UInt8

        static func _decode(_ units: [UInt8]) -> String {
            return UTF32._decode(units.map { $0 < 0x80 ? UInt32($0) : 0xFFFD })
        }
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
        var buffer: _Buffer<UInt8> = units._buffer
        if !_isPlain && !_isUTF8(&buffer[unchecked: 0], units.count) { return nil }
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
        let buffer: _Buffer<CChar> = _Buffer<CChar>(capacity: _length &+ 1)
        for offset in 0..<_length { buffer.initialize(at: offset, to: CChar(truncatingIfNeeded: _byte(at: offset))) }
        buffer.initialize(at: _length, to: 0)
        buffer.setCount(_length &+ 1)
        return ContiguousArray<CChar>(_array: Array<CChar>(_buffer: buffer))
    }
}
