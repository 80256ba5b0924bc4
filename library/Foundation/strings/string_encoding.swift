// Strings as bytes, and percent encoding.

/// The text, and whether its bytes were UTF-8.
@_pure @_extern("percent_decode") func _percentDecode(_ text: String) -> (String, Bool)

extension String {
    struct Encoding: RawRepresentable, Hashable {
        let rawValue: UInt

        static var ascii: Encoding { return Encoding(rawValue: 1) }
        static var utf8: Encoding { return Encoding(rawValue: 4) }
        static var isoLatin1: Encoding { return Encoding(rawValue: 5) }
        static var unicode: Encoding { return Encoding(rawValue: 10) }
        static var utf16: Encoding { return Encoding(rawValue: 10) }
        static var utf16BigEndian: Encoding { return Encoding(rawValue: 0x9000_0100) }
        static var utf16LittleEndian: Encoding { return Encoding(rawValue: 0x9400_0100) }
        static var utf32: Encoding { return Encoding(rawValue: 0x8C00_0100) }
        static var utf32BigEndian: Encoding { return Encoding(rawValue: 0x9800_0100) }
        static var utf32LittleEndian: Encoding { return Encoding(rawValue: 0x9C00_0100) }

        /// The bytes in a code unit.
        var _width: Int {
            if [.utf32, .utf32BigEndian, .utf32LittleEndian].contains(self) { return 4 }
            return [.utf16, .utf16BigEndian, .utf16LittleEndian].contains(self) ? 2 : 1
        }

        var _hasByteOrderMark: Bool { return self == .utf16 || self == .utf32 }
        var _isBigEndian: Bool { return self == .utf16BigEndian || self == .utf32BigEndian }
        var _limit: Int { return self == .ascii ? 0x80 : self == .isoLatin1 ? 0x100 : 0x110000 }
    }

    init?(data: Data, encoding: Encoding) { self.init(bytes: data, encoding: encoding) }

    init?<S: Sequence>(bytes: S, encoding: Encoding) where S.Element == UInt8 {
        let all: [UInt8] = bytes._toArray()
        if encoding == .utf8 {
            self.init(validating: all.dropFirst(all.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0), as: UTF8.self)
            return
        }
        let width: Int = encoding._width
        let isBigEndian: Bool = encoding._isBigEndian || (encoding._hasByteOrderMark && !all.starts(with: [0xFF, 0xFE]))
        var units: [UInt32] = stride(from: 0, through: all.count - width, by: width).map { (start: Int) -> UInt32 in
            let unit: [UInt8] = Array(all[start..<start + width])
            return (isBigEndian ? unit : unit.reversed()).reduce(0) { $0 << 8 | UInt32($1) }
        }
        if encoding._hasByteOrderMark && units.first == 0xFEFF { units.removeFirst() }
        let text: String = width == 2 ? UTF16._decode(units.map { UInt16($0) }) : UTF32._decode(units)
        guard text._units(encoding) == units, units.allSatisfy({ $0 < encoding._limit }) else { return nil }
        self.init(text)
    }
}

extension StringProtocol {
    func _units(_ encoding: String.Encoding) -> [UInt32] {
        return encoding._width == 2 ? utf16.map { UInt32($0) } : unicodeScalars.map { $0.value }
    }

    func data(using encoding: String.Encoding, allowLossyConversion: Bool = false) -> Data? {
        if encoding == .utf8 { return Data(utf8) }
        var bytes: Data = Data()
        for unit in (encoding._hasByteOrderMark ? [0xFEFF] : []) + _units(encoding) {
            guard unit < encoding._limit || allowLossyConversion else { return nil }
            let value: UInt32 = unit < encoding._limit ? unit : UInt32(UInt8(ascii: "?"))
            for position in 0..<encoding._width {
                let shift: Int = 8 * (encoding._isBigEndian ? encoding._width - 1 - position : position)
                bytes.append(UInt8(truncatingIfNeeded: value >> shift))
            }
        }
        return bytes
    }

    func lengthOfBytes(using encoding: String.Encoding) -> Int { return data(using: encoding)?.count ?? 0 }
    func canBeConverted(to encoding: String.Encoding) -> Bool { return data(using: encoding) != nil }

    func cString(using encoding: String.Encoding) -> [CChar]? {
        return data(using: encoding).map { $0.map { CChar(truncatingIfNeeded: $0) } + [0] }
    }

    // MARK: Percent encoding

    func addingPercentEncoding(withAllowedCharacters allowed: CharacterSet) -> String? { return _escaping(allowed) }

    func _escaping(_ allowed: CharacterSet) -> String {
        var result: String = ""
        for byte in utf8 {
            let scalar: UnicodeScalar = UnicodeScalar(byte)
            result += scalar.isASCII && allowed.contains(scalar) ? scalar.description : "%" + _formatInteger(
                "%02X", Int(byte))
        }
        return result
    }

    /// Whether two hexadecimal digits follow each percent sign.
    var _hasWholeEscapes: Bool {
        let parts: [Substring] = split(separator: "%", omittingEmptySubsequences: false)
        return parts.dropFirst().allSatisfy { $0.utf8.prefix(2).count(where: { isxdigit(Int32($0)) != 0 }) == 2 }
    }

    var removingPercentEncoding: String? {
        let (text, isText) = _percentDecode(_string)
        return isText && _hasWholeEscapes ? text : nil
    }
}
