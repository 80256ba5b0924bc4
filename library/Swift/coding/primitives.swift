// The types for which containers have methods of their own.
//
// Generic code reaches those methods through `_CodingPrimitive`. It picks the overload for `Self`.

protocol _CodingPrimitive: Decodable, Encodable {}

extension Bool: _CodingPrimitive {}
extension String: _CodingPrimitive {}
extension Double: _CodingPrimitive {}
extension Float: _CodingPrimitive {}
extension Int: _CodingPrimitive {}
extension Int8: _CodingPrimitive {}
extension Int16: _CodingPrimitive {}
extension Int32: _CodingPrimitive {}
extension Int64: _CodingPrimitive {}
extension UInt: _CodingPrimitive {}
extension UInt8: _CodingPrimitive {}
extension UInt16: _CodingPrimitive {}
extension UInt32: _CodingPrimitive {}
extension UInt64: _CodingPrimitive {}

extension _CodingPrimitive {
    init(from decoder: any Decoder) throws { self = try Self._decode(alone: decoder.singleValueContainer()) }

    func encode(to encoder: any Encoder) throws {
        var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
        try _encode(alone: &container)
    }

    func _encode<C: KeyedEncodingContainerProtocol>(in c: inout C, _ key: C.Key) throws {
        if Self.self == Bool.self { return try c.encode(self as! Bool, forKey: key) }
        if Self.self == String.self { return try c.encode(self as! String, forKey: key) }
        if Self.self == Double.self { return try c.encode(self as! Double, forKey: key) }
        if Self.self == Float.self { return try c.encode(self as! Float, forKey: key) }
        if Self.self == Int.self { return try c.encode(self as! Int, forKey: key) }
        if Self.self == Int8.self { return try c.encode(self as! Int8, forKey: key) }
        if Self.self == Int16.self { return try c.encode(self as! Int16, forKey: key) }
        if Self.self == Int32.self { return try c.encode(self as! Int32, forKey: key) }
        if Self.self == Int64.self { return try c.encode(self as! Int64, forKey: key) }
        if Self.self == UInt.self { return try c.encode(self as! UInt, forKey: key) }
        if Self.self == UInt8.self { return try c.encode(self as! UInt8, forKey: key) }
        if Self.self == UInt16.self { return try c.encode(self as! UInt16, forKey: key) }
        if Self.self == UInt32.self { return try c.encode(self as! UInt32, forKey: key) }
        return try c.encode(self as! UInt64, forKey: key)
    }

    static func _encodeIfPresent<C: KeyedEncodingContainerProtocol>(_ value: Self?, in c: inout C, _ key: C.Key) throws {
        if Self.self == Bool.self { return try c.encodeIfPresent(value as! Bool?, forKey: key) }
        if Self.self == String.self { return try c.encodeIfPresent(value as! String?, forKey: key) }
        if Self.self == Double.self { return try c.encodeIfPresent(value as! Double?, forKey: key) }
        if Self.self == Float.self { return try c.encodeIfPresent(value as! Float?, forKey: key) }
        if Self.self == Int.self { return try c.encodeIfPresent(value as! Int?, forKey: key) }
        if Self.self == Int8.self { return try c.encodeIfPresent(value as! Int8?, forKey: key) }
        if Self.self == Int16.self { return try c.encodeIfPresent(value as! Int16?, forKey: key) }
        if Self.self == Int32.self { return try c.encodeIfPresent(value as! Int32?, forKey: key) }
        if Self.self == Int64.self { return try c.encodeIfPresent(value as! Int64?, forKey: key) }
        if Self.self == UInt.self { return try c.encodeIfPresent(value as! UInt?, forKey: key) }
        if Self.self == UInt8.self { return try c.encodeIfPresent(value as! UInt8?, forKey: key) }
        if Self.self == UInt16.self { return try c.encodeIfPresent(value as! UInt16?, forKey: key) }
        if Self.self == UInt32.self { return try c.encodeIfPresent(value as! UInt32?, forKey: key) }
        return try c.encodeIfPresent(value as! UInt64?, forKey: key)
    }

    func _append<C: UnkeyedEncodingContainer>(to c: inout C) throws {
        if Self.self == Bool.self { return try c.encode(self as! Bool) }
        if Self.self == String.self { return try c.encode(self as! String) }
        if Self.self == Double.self { return try c.encode(self as! Double) }
        if Self.self == Float.self { return try c.encode(self as! Float) }
        if Self.self == Int.self { return try c.encode(self as! Int) }
        if Self.self == Int8.self { return try c.encode(self as! Int8) }
        if Self.self == Int16.self { return try c.encode(self as! Int16) }
        if Self.self == Int32.self { return try c.encode(self as! Int32) }
        if Self.self == Int64.self { return try c.encode(self as! Int64) }
        if Self.self == UInt.self { return try c.encode(self as! UInt) }
        if Self.self == UInt8.self { return try c.encode(self as! UInt8) }
        if Self.self == UInt16.self { return try c.encode(self as! UInt16) }
        if Self.self == UInt32.self { return try c.encode(self as! UInt32) }
        return try c.encode(self as! UInt64)
    }

    func _encode(alone c: inout any SingleValueEncodingContainer) throws {
        if Self.self == Bool.self { return try c.encode(self as! Bool) }
        if Self.self == String.self { return try c.encode(self as! String) }
        if Self.self == Double.self { return try c.encode(self as! Double) }
        if Self.self == Float.self { return try c.encode(self as! Float) }
        if Self.self == Int.self { return try c.encode(self as! Int) }
        if Self.self == Int8.self { return try c.encode(self as! Int8) }
        if Self.self == Int16.self { return try c.encode(self as! Int16) }
        if Self.self == Int32.self { return try c.encode(self as! Int32) }
        if Self.self == Int64.self { return try c.encode(self as! Int64) }
        if Self.self == UInt.self { return try c.encode(self as! UInt) }
        if Self.self == UInt8.self { return try c.encode(self as! UInt8) }
        if Self.self == UInt16.self { return try c.encode(self as! UInt16) }
        if Self.self == UInt32.self { return try c.encode(self as! UInt32) }
        return try c.encode(self as! UInt64)
    }

    static func _decode<C: KeyedDecodingContainerProtocol>(from c: C, _ key: C.Key) throws -> Self {
        if Self.self == Bool.self { return try c.decode(Bool.self, forKey: key) as! Self }
        if Self.self == String.self { return try c.decode(String.self, forKey: key) as! Self }
        if Self.self == Double.self { return try c.decode(Double.self, forKey: key) as! Self }
        if Self.self == Float.self { return try c.decode(Float.self, forKey: key) as! Self }
        if Self.self == Int.self { return try c.decode(Int.self, forKey: key) as! Self }
        if Self.self == Int8.self { return try c.decode(Int8.self, forKey: key) as! Self }
        if Self.self == Int16.self { return try c.decode(Int16.self, forKey: key) as! Self }
        if Self.self == Int32.self { return try c.decode(Int32.self, forKey: key) as! Self }
        if Self.self == Int64.self { return try c.decode(Int64.self, forKey: key) as! Self }
        if Self.self == UInt.self { return try c.decode(UInt.self, forKey: key) as! Self }
        if Self.self == UInt8.self { return try c.decode(UInt8.self, forKey: key) as! Self }
        if Self.self == UInt16.self { return try c.decode(UInt16.self, forKey: key) as! Self }
        if Self.self == UInt32.self { return try c.decode(UInt32.self, forKey: key) as! Self }
        return try c.decode(UInt64.self, forKey: key) as! Self
    }

    static func _decodeIfPresent<C: KeyedDecodingContainerProtocol>(from c: C, _ key: C.Key) throws -> Self? {
        if Self.self == Bool.self { return try c.decodeIfPresent(Bool.self, forKey: key) as! Self? }
        if Self.self == String.self { return try c.decodeIfPresent(String.self, forKey: key) as! Self? }
        if Self.self == Double.self { return try c.decodeIfPresent(Double.self, forKey: key) as! Self? }
        if Self.self == Float.self { return try c.decodeIfPresent(Float.self, forKey: key) as! Self? }
        if Self.self == Int.self { return try c.decodeIfPresent(Int.self, forKey: key) as! Self? }
        if Self.self == Int8.self { return try c.decodeIfPresent(Int8.self, forKey: key) as! Self? }
        if Self.self == Int16.self { return try c.decodeIfPresent(Int16.self, forKey: key) as! Self? }
        if Self.self == Int32.self { return try c.decodeIfPresent(Int32.self, forKey: key) as! Self? }
        if Self.self == Int64.self { return try c.decodeIfPresent(Int64.self, forKey: key) as! Self? }
        if Self.self == UInt.self { return try c.decodeIfPresent(UInt.self, forKey: key) as! Self? }
        if Self.self == UInt8.self { return try c.decodeIfPresent(UInt8.self, forKey: key) as! Self? }
        if Self.self == UInt16.self { return try c.decodeIfPresent(UInt16.self, forKey: key) as! Self? }
        if Self.self == UInt32.self { return try c.decodeIfPresent(UInt32.self, forKey: key) as! Self? }
        return try c.decodeIfPresent(UInt64.self, forKey: key) as! Self?
    }

    static func _next<C: UnkeyedDecodingContainer>(from c: inout C) throws -> Self {
        if Self.self == Bool.self { return try c.decode(Bool.self) as! Self }
        if Self.self == String.self { return try c.decode(String.self) as! Self }
        if Self.self == Double.self { return try c.decode(Double.self) as! Self }
        if Self.self == Float.self { return try c.decode(Float.self) as! Self }
        if Self.self == Int.self { return try c.decode(Int.self) as! Self }
        if Self.self == Int8.self { return try c.decode(Int8.self) as! Self }
        if Self.self == Int16.self { return try c.decode(Int16.self) as! Self }
        if Self.self == Int32.self { return try c.decode(Int32.self) as! Self }
        if Self.self == Int64.self { return try c.decode(Int64.self) as! Self }
        if Self.self == UInt.self { return try c.decode(UInt.self) as! Self }
        if Self.self == UInt8.self { return try c.decode(UInt8.self) as! Self }
        if Self.self == UInt16.self { return try c.decode(UInt16.self) as! Self }
        if Self.self == UInt32.self { return try c.decode(UInt32.self) as! Self }
        return try c.decode(UInt64.self) as! Self
    }

    static func _decode(alone c: any SingleValueDecodingContainer) throws -> Self {
        if Self.self == Bool.self { return try c.decode(Bool.self) as! Self }
        if Self.self == String.self { return try c.decode(String.self) as! Self }
        if Self.self == Double.self { return try c.decode(Double.self) as! Self }
        if Self.self == Float.self { return try c.decode(Float.self) as! Self }
        if Self.self == Int.self { return try c.decode(Int.self) as! Self }
        if Self.self == Int8.self { return try c.decode(Int8.self) as! Self }
        if Self.self == Int16.self { return try c.decode(Int16.self) as! Self }
        if Self.self == Int32.self { return try c.decode(Int32.self) as! Self }
        if Self.self == Int64.self { return try c.decode(Int64.self) as! Self }
        if Self.self == UInt.self { return try c.decode(UInt.self) as! Self }
        if Self.self == UInt8.self { return try c.decode(UInt8.self) as! Self }
        if Self.self == UInt16.self { return try c.decode(UInt16.self) as! Self }
        if Self.self == UInt32.self { return try c.decode(UInt32.self) as! Self }
        return try c.decode(UInt64.self) as! Self
    }
}
