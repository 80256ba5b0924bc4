// Pointers to bytes.

protocol _RawPointer: _Pointer where Pointee == UInt8 {}

extension _RawPointer {
    func _typed<T>(_ offset: Int, as type: T.Type) -> UnsafeMutablePointer<T> {
        _requireSwiftLayout(of: type)
        return UnsafeMutablePointer<T>(_address: _moved(bytes: offset)._address)
    }

    func load<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        let isMisaligned: Bool = (_bits &+ offset) & (_storedAlignment(of: type) &- 1) != 0
        _trapIf(isMisaligned, "fatal", "load from misaligned raw pointer")
        return _typed(offset, as: type).pointee
    }

    func loadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T { return _typed(offset, as: type).pointee }

    func alignedUp(toMultipleOf alignment: Int) -> Self { return _moved(bytes: -_bits & (alignment &- 1)) }
    func alignedDown(toMultipleOf alignment: Int) -> Self { return _moved(bytes: -(_bits & (alignment &- 1))) }
    func alignedUp<T>(for type: T.Type) -> Self { return alignedUp(toMultipleOf: MemoryLayout<T>.alignment) }
    func alignedDown<T>(for type: T.Type) -> Self { return alignedDown(toMultipleOf: MemoryLayout<T>.alignment) }

    init<P: _Pointer>(_bytesAt pointer: P) {
        _requireSwiftLayout(of: P.Pointee.self)
        self.init(_address: pointer._address)
    }

    init?<P: _Pointer>(_bytesAtOptional pointer: P?) {
        guard let pointer else { return nil }
        self.init(_bytesAt: pointer)
    }

    init<T>(_ other: UnsafeMutablePointer<T>) { self.init(_bytesAt: other) }
    init?<T>(_ other: UnsafeMutablePointer<T>?) { self.init(_bytesAtOptional: other) }
}

struct UnsafeRawPointer: _RawPointer {
    typealias Pointee = UInt8
    let _address: _Address
}

extension UnsafeRawPointer {
    init<T>(_ other: UnsafePointer<T>) { self.init(_bytesAt: other) }
    init?<T>(_ other: UnsafePointer<T>?) { self.init(_bytesAtOptional: other) }
    init(_ other: UnsafeMutableRawPointer) { self.init(_bytesAt: other) }
    init?(_ other: UnsafeMutableRawPointer?) { self.init(_bytesAtOptional: other) }

    func assumingMemoryBound<T>(to type: T.Type) -> UnsafePointer<T> { return UnsafePointer<T>(_typed(0, as: type)) }

    @discardableResult
    func bindMemory<T>(to type: T.Type, capacity: Int) -> UnsafePointer<T> { return assumingMemoryBound(to: type) }

    func withMemoryRebound<T, R>(to type: T.Type, capacity: Int, _ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
        return try body(assumingMemoryBound(to: type))
    }
}

struct UnsafeMutableRawPointer: _RawPointer {
    typealias Pointee = UInt8
    let _address: _Address
}

extension UnsafeMutableRawPointer {
    init(mutating other: UnsafeRawPointer) { self.init(_bytesAt: other) }
    init?(mutating other: UnsafeRawPointer?) { self.init(_bytesAtOptional: other) }

    static func allocate(byteCount: Int, alignment: Int) -> UnsafeMutableRawPointer {
        return UnsafeMutableRawPointer(_address: _allocate(bytes: byteCount, alignment: alignment))
    }

    func assumingMemoryBound<T>(to type: T.Type) -> UnsafeMutablePointer<T> { return _typed(0, as: type) }

    @discardableResult
    func bindMemory<T>(to type: T.Type, capacity: Int) -> UnsafeMutablePointer<T> { return _typed(0, as: type) }

    func withMemoryRebound<T, R>(
        to type: T.Type, capacity: Int, _ body: (UnsafeMutablePointer<T>) throws -> R
    ) rethrows -> R {
        return try body(_typed(0, as: type))
    }

    /// Copies only bits, so a reference that is stored gets no count.
    func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        if _Buffer<T>.isTrivial { return _typed(offset, as: type).initialize(to: value) }
        withUnsafeBytes(of: value) { (self + offset).copyMemory(from: $0.baseAddress!, byteCount: $0.count) }
    }

    func copyMemory(from source: UnsafeRawPointer, byteCount: Int) {
        _typed(0, as: UInt8.self).update(from: source.assumingMemoryBound(to: UInt8.self), count: byteCount)
    }

    @discardableResult
    func initializeMemory<T>(as type: T.Type, to value: T) -> UnsafeMutablePointer<T> {
        return initializeMemory(as: type, repeating: value, count: 1)
    }

    @discardableResult
    func initializeMemory<T>(as type: T.Type, repeating value: T, count: Int) -> UnsafeMutablePointer<T> {
        _typed(0, as: type).initialize(repeating: value, count: count)
        return _typed(0, as: type)
    }

    @discardableResult
    func initializeMemory<T>(as type: T.Type, from source: UnsafePointer<T>, count: Int) -> UnsafeMutablePointer<T> {
        _typed(0, as: type).initialize(from: source, count: count)
        return _typed(0, as: type)
    }

    @discardableResult
    func moveInitializeMemory<T>(
        as type: T.Type, from source: UnsafeMutablePointer<T>, count: Int
    ) -> UnsafeMutablePointer<T> {
        _typed(0, as: type).moveInitialize(from: source, count: count)
        return _typed(0, as: type)
    }
}

extension Int {
    init<P: _Pointer>(bitPattern pointer: P?) { self = pointer?._bits ?? 0 }
    init(bitPattern pointer: OpaquePointer?) { self.init(bitPattern: UnsafeRawPointer(pointer)) }
}

extension UInt {
    init<P: _Pointer>(bitPattern pointer: P?) { self.init(truncatingIfNeeded: Int(bitPattern: pointer)) }
    init(bitPattern pointer: OpaquePointer?) { self.init(truncatingIfNeeded: Int(bitPattern: pointer)) }
}

extension Unmanaged {
    func toOpaque() -> UnsafeMutableRawPointer { return unsafeBitCast(_value, to: UnsafeMutableRawPointer.self) }

    static func fromOpaque(_ pointer: UnsafeRawPointer) -> Unmanaged<Instance> {
        return passUnretained(unsafeBitCast(pointer, to: Instance.self))
    }
}
