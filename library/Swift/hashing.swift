// `Hashable`, `Hasher` and `AnyHashable`. Hashes are the same in every run.

protocol Hashable: Equatable {
    var hashValue: Int { get }
    func hash(into hasher: inout Hasher)
    /// What an `AnyHashable` of the value compares, if not the value itself.
    var _commonForm: AnyHashable? { get }
}

extension Hashable {
    var hashValue: Int {
        var hasher: Hasher = Hasher()
        hash(into: &hasher)
        return hasher.finalize()
    }

    var _commonForm: AnyHashable? { return nil }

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
    /// What is compared: `base`, or its common form.
    let _key: Any
    let _hash: Int
    let _isEqual: (Any) -> Bool

    init<H: Hashable>(_ value: H) {
        self = value._commonForm ?? AnyHashable(_base: value, key: value)
    }

    init<Key: Hashable>(_base: Any, key: Key) {
        base = _base
        _key = key
        _hash = key.hashValue
        _isEqual = { (other: Any) -> Bool in key._equals(other) }
    }

    var _commonForm: AnyHashable? { return self }

    static func == (lhs: AnyHashable, rhs: AnyHashable) -> Bool { return lhs._isEqual(rhs._key) }
    func hash(into hasher: inout Hasher) { _hash.hash(into: &hasher) }

    var description: String { return _describe(base) }
    var debugDescription: String { return _concatenate3("AnyHashable(", _debugDescribe(base), ")") }
}

// A number's common form is its value in the first of `Int`, `UInt` and `Double` to hold it.

extension _BuiltinInteger {
    var _commonForm: AnyHashable? {
        if let key = Int(exactly: self) { return AnyHashable(_base: self, key: key) }
        return AnyHashable(_base: self, key: UInt(truncatingIfNeeded: self))
    }
}

extension _BuiltinFloat {
    var _commonForm: AnyHashable? {
        if let key = Int(exactly: self) { return AnyHashable(_base: self, key: key) }
        if let key = UInt(exactly: self) { return AnyHashable(_base: self, key: key) }
        return AnyHashable(_base: self, key: Double(self))
    }
}

// An optional number is the number. Any other optional differs from its payload.
extension Optional where Wrapped: Hashable {
    var _commonForm: AnyHashable? {
        guard let value = self else { return AnyHashable(_base: self as Any, key: _OptionalKey<Wrapped>(value: nil)) }
        return value._commonForm ?? AnyHashable(_base: value, key: _OptionalKey<Wrapped>(value: self))
    }
}

/// Keeps the cast that compares two keys from unwrapping an optional.
struct _OptionalKey<Wrapped: Hashable>: Hashable {
    let value: Wrapped?
}

// A collection's common form has those of its elements.

extension Array where Element: Hashable {
    var _commonForm: AnyHashable? { return AnyHashable(_base: self, key: map { AnyHashable($0) }) }
}

extension Set {
    var _commonForm: AnyHashable? { return AnyHashable(_base: self, key: _convertSet(self) { AnyHashable($0) }) }
}

extension Dictionary where Value: Hashable {
    var _commonForm: AnyHashable? {
        return AnyHashable(_base: self, key: _convertDictionary(self, { AnyHashable($0) }, { AnyHashable($0) }))
    }
}
