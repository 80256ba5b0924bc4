// Object identity, lifetimes and manual counting.

struct ObjectIdentifier: Hashable, Comparable, CustomDebugStringConvertible {
    let _value: Int

    init(_ object: AnyObject) { _value = _address(of: object) }
    init(_ type: Any.Type) { _value = _address(of: type) }

    static func == (lhs: ObjectIdentifier, rhs: ObjectIdentifier) -> Bool { return lhs._value == rhs._value }
    static func < (lhs: ObjectIdentifier, rhs: ObjectIdentifier) -> Bool { return lhs._value < rhs._value }
    func hash(into hasher: inout Hasher) { _value.hash(into: &hasher) }

    var debugDescription: String { return _concatenate3("ObjectIdentifier(", _describeAddress(_value), ")") }
}

func _describeAddress(_ address: Int) -> String { return _concatenate("0x", _formatInteger("%016lx", address)) }

/// Moves both values, so nothing is counted.
@_builtin("swap") func swap<T>(_ a: inout T, _ b: inout T)

func withExtendedLifetime<T, R>(_ value: T, _ body: () throws -> R) rethrows -> R {
    defer { _keepAlive(value) }
    return try body()
}

func withExtendedLifetime<T, R>(_ value: T, _ body: (T) throws -> R) rethrows -> R {
    defer { _keepAlive(value) }
    return try body(value)
}

struct Unmanaged<Instance: AnyObject> {
    unowned(unsafe) var _value: Instance

    static func passUnretained(_ value: Instance) -> Unmanaged<Instance> { return Unmanaged<Instance>(_value: value) }

    static func passRetained(_ value: Instance) -> Unmanaged<Instance> {
        _unmanagedRetain(value)
        return Unmanaged<Instance>(_value: value)
    }

    func takeUnretainedValue() -> Instance { return _value }

    func takeRetainedValue() -> Instance {
        let value: Instance = _value
        _unmanagedRelease(value)
        return value
    }

    func retain() -> Unmanaged<Instance> {
        _unmanagedRetain(_value)
        return self
    }

    func release() { _unmanagedRelease(_value) }
}

func == (lhs: Any.Type?, rhs: Any.Type?) -> Bool {
    guard let left = lhs, let right = rhs else { return lhs == nil && rhs == nil }
    return _address(of: left) == _address(of: right)
}

func != (lhs: Any.Type?, rhs: Any.Type?) -> Bool { return !(lhs == rhs) }

/// `discard self`: lets a noncopyable struct go without its `deinit`.
@_builtin("discard") func _discard<T>(_ value: T)
