// `StaticString`: text that a literal gave.

struct StaticString: ExpressibleByStringLiteral, CustomStringConvertible, CustomDebugStringConvertible {
    let description: String

    init() { description = "" }
    init(stringLiteral value: String) { description = value }

    var debugDescription: String { return description.debugDescription }
    var utf8CodeUnitCount: Int { return description._length }
    var isASCII: Bool { return description.utf8.allSatisfy { $0 < 0x80 } }
    var hasPointerRepresentation: Bool { return true }

    func withUTF8Buffer<R>(_ body: (UnsafeBufferPointer<UInt8>) -> R) -> R {
        return Array<UInt8>(description.utf8).withUnsafeBufferPointer(body)
    }
}
