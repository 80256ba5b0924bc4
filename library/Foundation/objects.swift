// `NSObject`.

class NSObject: Hashable, CustomStringConvertible {
    init() {}

    var description: String {
        return _concatenate4(
            "<", _describe(type(of: self)), ": ", _concatenate(_describeAddress(_address(of: self)), ">"))
    }

    var hash: Int { return _address(of: self) }

    func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? NSObject else { return false }
        return self === other
    }

    static func == (lhs: NSObject, rhs: NSObject) -> Bool { return lhs.isEqual(rhs) }

    final func hash(into hasher: inout Hasher) {
        let value: Int = self.hash
        hasher.combine(value)
    }
}
