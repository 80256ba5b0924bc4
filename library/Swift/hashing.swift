// `Hashable`, `Hasher` and `AnyHashable`. Hashes are the same in every run.

protocol Hashable: Equatable {
    func hash(into hasher: inout Hasher)
}

extension Hashable {
    var hashValue: Int {
        var hasher: Hasher = Hasher()
        hash(into: &hasher)
        return hasher.finalize()
    }

    func _equals(_ other: Any) -> Bool {
        guard let same = other as? Self else { return false }
        return self == same
    }
}

/// Multiplicative hashing. The high bits are the well-mixed ones, and tables use those.
struct Hasher {
    var _state: UInt64

    init() { _state = 0x243F_6A88_85A3_08D3 }

    mutating func _mix(_ bits: UInt64) {
        let folded: UInt64 = _state ^ _state._shiftedRight(32)
        // The product alone spreads a dense run of keys evenly, but crowds some evenly spaced ones, such as the
        // multiples of a Fibonacci number. The shift breaks such a spacing, and only permutes a dense run.
        _state = (folded &+ (bits ^ bits._shiftedRight(8))) &* 0x9E37_79B9_7F4A_7C15
    }

    mutating func combine<H: Hashable>(_ value: H) { value.hash(into: &self) }
    func finalize() -> Int { return Int(truncatingIfNeeded: _state) }
}

struct AnyHashable: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    let base: Any
    /// What is compared: `base`, or for a number the same value in the first of `Int`, `UInt` and `Double` to hold it.
    let _key: Any
    let _hash: Int
    let _isEqual: (Any) -> Bool

    init<H: Hashable>(_ value: H) {
        if H.self == AnyHashable.self {
            self = value as! AnyHashable
        } else if let integer = value as? any BinaryInteger {
            self = integer._asAnyHashable
        } else if let float = value as? any FloatingPoint {
            self = float._asAnyHashable
        } else {
            self = AnyHashable(_base: value, key: value)
        }
    }

    init<Key: Hashable>(_base: Any, key: Key) {
        base = _base
        _key = key
        _hash = key.hashValue
        _isEqual = { (other: Any) -> Bool in key._equals(other) }
    }

    static func == (lhs: AnyHashable, rhs: AnyHashable) -> Bool { return lhs._isEqual(rhs._key) }
    func hash(into hasher: inout Hasher) { _hash.hash(into: &hasher) }

    var description: String { return _describe(base) }
    var debugDescription: String { return _concatenate3("AnyHashable(", _debugDescribe(base), ")") }
}

extension BinaryInteger {
    var _asAnyHashable: AnyHashable {
        if let key = Int(exactly: self) { return AnyHashable(_base: self, key: key) }
        return AnyHashable(_base: self, key: UInt(truncatingIfNeeded: self))
    }
}

extension FloatingPoint {
    var _asAnyHashable: AnyHashable {
        if let key = Int(exactly: self) { return AnyHashable(_base: self, key: key) }
        if let key = UInt(exactly: self) { return AnyHashable(_base: self, key: key) }
        return AnyHashable(_base: self, key: Double(self))
    }
}
