// `UUID`.

/// A UUID is its high and low halves.
@_extern("uuid_random") func _uuidRandom() -> (UInt64, UInt64)
@_pure @_extern("uuid_format") func _uuidFormat(_ high: UInt64, _ low: UInt64) -> String
@_pure @_extern("uuid_parse") func _uuidParse(_ text: String) -> (UInt64, UInt64, Bool)

typealias uuid_t = (
    UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8, UInt8
)

struct UUID: Hashable, Comparable, CustomStringConvertible, CustomDebugStringConvertible {
    let _high: UInt64
    let _low: UInt64

    init() { (_high, _low) = _uuidRandom() }

    init?(uuidString: String) {
        let (high, low, isValid) = _uuidParse(uuidString)
        if !isValid { return nil }
        (_high, _low) = (high, low)
    }

    init(uuid b: uuid_t) {
        let join = { (bytes: [UInt8]) -> UInt64 in bytes.reduce(0) { $0 << 8 | UInt64($1) } }
        _high = join([b.0, b.1, b.2, b.3, b.4, b.5, b.6, b.7])
        _low = join([b.8, b.9, b.10, b.11, b.12, b.13, b.14, b.15])
    }

    var uuid: uuid_t {
        let b: [UInt8] = (0..<16).map { UInt8(truncatingIfNeeded: ($0 < 8 ? _high : _low) >> (56 - 8 * ($0 % 8))) }
        return (b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15])
    }

    var uuidString: String { return _uuidFormat(_high, _low) }
    var description: String { return uuidString }
    var debugDescription: String { return uuidString }

    static func < (lhs: UUID, rhs: UUID) -> Bool { return (lhs._high, lhs._low) < (rhs._high, rhs._low) }
}

extension UUID: Codable {
    func encode(to encoder: any Encoder) throws { try uuidString.encode(to: encoder) }

    init(from decoder: any Decoder) throws {
        let complaint: String = "Attempted to decode UUID from invalid UUID string."
        self = try _decodeText(from: decoder, or: complaint) { UUID(uuidString: $0) }
    }
}
