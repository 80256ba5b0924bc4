// The types for which containers have methods of their own.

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
    init(from decoder: any Decoder) throws { self = try decoder.singleValueContainer()._decode(Self.self) }

    func encode(to encoder: any Encoder) throws {
        var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
        try container._encode(self)
    }
}

// Generic code would reach only a container's generic method. Each of these calls the one that is written for `T`.

extension KeyedEncodingContainerProtocol {
    @_builtin("overload.encode") mutating func _encode<T: _CodingPrimitive>(_ value: T, forKey key: Key) throws

    @_builtin("overload.encodeIfPresent")
    mutating func _encodeIfPresent<T: _CodingPrimitive>(_ value: T?, forKey key: Key) throws
}

extension UnkeyedEncodingContainer {
    @_builtin("overload.encode") mutating func _encode<T: _CodingPrimitive>(_ value: T) throws
}

extension SingleValueEncodingContainer {
    @_builtin("overload.encode") mutating func _encode<T: _CodingPrimitive>(_ value: T) throws
}

extension KeyedDecodingContainerProtocol {
    @_builtin("overload.decode") func _decode<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T

    @_builtin("overload.decodeIfPresent")
    func _decodeIfPresent<T: _CodingPrimitive>(_ type: T.Type, forKey key: Key) throws -> T?
}

extension UnkeyedDecodingContainer {
    @_builtin("overload.decode") mutating func _decode<T: _CodingPrimitive>(_ type: T.Type) throws -> T
}

extension SingleValueDecodingContainer {
    @_builtin("overload.decode") func _decode<T: _CodingPrimitive>(_ type: T.Type) throws -> T
}
