// What all pointers share, and the typed ones.

protocol _Pointer: Hashable, Strideable, CustomDebugStringConvertible, CVarArg where Stride == Int {
    associatedtype Pointee
    var _address: _Address { get }
    init(_address: _Address)
}

extension _Pointer {
    var _bits: Int { return _bitCast(_address) }

    init?(bitPattern: Int) {
        if bitPattern == 0 { return nil }
        self.init(_address: _bitCast(bitPattern))
    }

    init?(bitPattern: UInt) { self.init(bitPattern: Int(truncatingIfNeeded: bitPattern)) }
    init(_ other: Self) { self = other }
    init(_ opaque: OpaquePointer) { self.init(_address: opaque._address) }

    init?(_ other: Self?) {
        guard let other else { return nil }
        self = other
    }

    init?(_ opaque: OpaquePointer?) {
        guard let opaque else { return nil }
        self.init(_address: opaque._address)
    }

    func _moved(bytes: Int) -> Self { return Self(_address: _bitCast(_bits &+ bytes)) }
    func advanced(by count: Int) -> Self { return _moved(bytes: count &* _storedStride(of: Pointee.self)) }
    func distance(to end: Self) -> Int { return (end._bits &- _bits) / max(1, _storedStride(of: Pointee.self)) }
    func successor() -> Self { return advanced(by: 1) }
    func predecessor() -> Self { return advanced(by: -1) }
    func deallocate() { _deallocate(_bits) }

    static func == (lhs: Self, rhs: Self) -> Bool { return lhs._bits == rhs._bits }
    static func < (lhs: Self, rhs: Self) -> Bool { return lhs._bits < rhs._bits }
    static func + (lhs: Self, rhs: Int) -> Self { return lhs.advanced(by: rhs) }
    static func + (lhs: Int, rhs: Self) -> Self { return rhs.advanced(by: lhs) }
    static func - (lhs: Self, rhs: Int) -> Self { return lhs.advanced(by: -rhs) }
    static func - (lhs: Self, rhs: Self) -> Int { return rhs.distance(to: lhs) }
    static func += (lhs: inout Self, rhs: Int) { lhs = lhs.advanced(by: rhs) }
    static func -= (lhs: inout Self, rhs: Int) { lhs = lhs.advanced(by: -rhs) }

    func hash(into hasher: inout Hasher) { _bits.hash(into: &hasher) }
    var debugDescription: String { return _describeAddress(_bits) }
    var _formatArgument: _FormatArgument { return .integer(_bits) }
}

struct UnsafePointer<Pointee>: _Pointer {
    let _address: _Address

    @_builtin("pointer.pointee") var pointee: Pointee { get }
    @_builtin("pointer.pointee") subscript(index: Int) -> Pointee { get }
}

extension UnsafePointer {
    init(_ other: UnsafeMutablePointer<Pointee>) { self.init(_address: other._address) }

    init?(_ other: UnsafeMutablePointer<Pointee>?) {
        guard let other else { return nil }
        self.init(_address: other._address)
    }

    func withMemoryRebound<T, R>(to type: T.Type, capacity: Int, _ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
        return try body(UnsafeRawPointer(self).assumingMemoryBound(to: type))
    }
}

struct UnsafeMutablePointer<Pointee>: _Pointer {
    let _address: _Address

    @_builtin("pointer.pointee") var pointee: Pointee { get nonmutating set }
    @_builtin("pointer.pointee") subscript(index: Int) -> Pointee { get nonmutating set }
}

extension UnsafeMutablePointer {
    init(mutating other: UnsafePointer<Pointee>) { self.init(_address: other._address) }

    init?(mutating other: UnsafePointer<Pointee>?) {
        guard let other else { return nil }
        self.init(_address: other._address)
    }

    static func allocate(capacity: Int) -> UnsafeMutablePointer<Pointee> {
        let bytes: Int = capacity * _storedStride(of: Pointee.self)
        return UnsafeMutablePointer<Pointee>(_address: _allocate(bytes: bytes, alignment: 1))
    }

    func initialize(to value: consuming Pointee) { _initialize(_address, to: consume value) }
    func move() -> Pointee { return _take(_address) }

    func initialize(repeating value: Pointee, count: Int) {
        let stored: Int = _storedSingly(of: count, isTrivial: _Buffer<Pointee>.isTrivial)
        for index in 0..<stored { (self + index).initialize(to: value) }
        var filled: Int = stored
        while filled < count {
            let copied: Int = _fillStep(after: filled, of: count)
            (self + filled)._copyBits(from: _address, count: copied)
            filled &+= copied
        }
    }

    func initialize(from source: UnsafePointer<Pointee>, count: Int) {
        if _Buffer<Pointee>.isTrivial { return _copyBits(from: source._address, count: count) }
        for index in 0..<count { (self + index).initialize(to: source[index]) }
    }

    func moveInitialize(from source: UnsafeMutablePointer<Pointee>, count: Int) {
        if _Buffer<Pointee>.isTrivial { return _copyBits(from: source._address, count: count) }
        _inSafeOrder(from: source._bits, count: count) { (self + $0).initialize(to: (source + $0).move()) }
    }

    func update(repeating value: Pointee, count: Int) {
        if _Buffer<Pointee>.isTrivial { return initialize(repeating: value, count: count) }
        for index in 0..<count { self[index] = value }
    }

    func update(from source: UnsafePointer<Pointee>, count: Int) {
        if _Buffer<Pointee>.isTrivial { return _copyBits(from: source._address, count: count) }
        _inSafeOrder(from: source._bits, count: count) { self[$0] = source[$0] }
    }

    func moveUpdate(from source: UnsafeMutablePointer<Pointee>, count: Int) {
        if _Buffer<Pointee>.isTrivial { return _copyBits(from: source._address, count: count) }
        for index in 0..<count { self[index] = (source + index).move() }
    }

    func assign(repeating value: Pointee, count: Int) { update(repeating: value, count: count) }
    func assign(from source: UnsafePointer<Pointee>, count: Int) { update(from: source, count: count) }
    func moveAssign(from source: UnsafeMutablePointer<Pointee>, count: Int) { moveUpdate(from: source, count: count) }

    @discardableResult
    func deinitialize(count: Int) -> UnsafeMutableRawPointer {
        for index in 0..<count { _ = (self + index).move() }
        return UnsafeMutableRawPointer(_address: _address)
    }

    func withMemoryRebound<T, R>(
        to type: T.Type, capacity: Int, _ body: (UnsafeMutablePointer<T>) throws -> R
    ) rethrows -> R {
        return try body(UnsafeMutableRawPointer(self).assumingMemoryBound(to: type))
    }

    func _copyBits(from source: _Address, count: Int) {
        _trapIf(count < 0, "precondition", "Can't copy a negative number of values")
        _move(to: _address, from: source, count: count, of: Pointee.self)
    }

    /// Visits the indices of a copy from `source`, which may overlap, so that nothing is overwritten before it is read.
    func _inSafeOrder(from source: Int, count: Int, _ copy: (Int) -> Void) {
        let isBackward: Bool = source < _bits && _bits < source &+ count &* _storedStride(of: Pointee.self)
        for step in 0..<count { copy(isBackward ? count &- 1 &- step : step) }
    }
}

struct OpaquePointer: Hashable, CustomDebugStringConvertible {
    let _address: _Address

    init<P: _Pointer>(_ pointer: P) { _address = pointer._address }

    init?<P: _Pointer>(_ pointer: P?) {
        guard let pointer else { return nil }
        _address = pointer._address
    }

    init?(bitPattern: Int) { self.init(UnsafeRawPointer(bitPattern: bitPattern)) }
    init?(bitPattern: UInt) { self.init(UnsafeRawPointer(bitPattern: bitPattern)) }

    static func == (lhs: OpaquePointer, rhs: OpaquePointer) -> Bool { return Int(bitPattern: lhs) == Int(bitPattern: rhs) }
    func hash(into hasher: inout Hasher) { Int(bitPattern: self).hash(into: &hasher) }
    var debugDescription: String { return _describeAddress(Int(bitPattern: self)) }
}
