// `NSObject`, copying and `NSNull`.

protocol NSObjectProtocol: AnyObject {
    var description: String { get }
    var hash: Int { get }
    func isEqual(_ object: Any?) -> Bool
}

class NSObject: NSObjectProtocol, Hashable, CustomStringConvertible, CustomDebugStringConvertible, CVarArg {
    init() {}

    var description: String { return "<\(type(of: self)): \(_describeAddress(_address(of: self)))>" }
    var debugDescription: String { return description }
    var hash: Int { return _address(of: self) }
    final var _formatArgument: _FormatArgument { return .text(description) }

    func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSObject else { return false }
        return self === other
    }

    func copy() -> Any { return (self as? any NSCopying)?.copy(with: nil) ?? self }

    static func == (lhs: NSObject, rhs: NSObject) -> Bool { return lhs.isEqual(rhs) }

    final func hash(into hasher: inout Hasher) {
        let value: Int = self.hash
        hasher.combine(value)
    }
}

struct NSZone {}

protocol NSCopying {
    func copy(with zone: NSZone?) -> Any
}

extension NSCopying {
    func copy() -> Any { return copy(with: nil) }
}

/// Nothing here is ever released late, so there is no pool to drain.
func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { return try body() }

class NSNull: NSObject {
    override var description: String { return "<null>" }
    override var hash: Int { return 0 }
    override func isEqual(_ object: Any?) -> Bool { return object is NSNull }
}
