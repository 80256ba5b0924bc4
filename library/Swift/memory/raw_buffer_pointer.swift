// A raw pointer with a count, as a collection of bytes.

protocol _RawBufferPointer: _BufferPointer where Element == UInt8, Start: _RawPointer {}

extension _RawBufferPointer {
    init<T>(_ other: UnsafeMutableBufferPointer<T>) { self.init(_recasting: other) }
    init(_ other: UnsafeMutableRawBufferPointer) { self.init(_recasting: other) }

    /// The start, if `length` bytes from `offset` lie within the buffer.
    func _start(for length: Int, at offset: Int) -> UnsafeMutableRawPointer {
        _trapIf(offset < 0 || offset + length > count, "precondition", "A raw buffer is accessed out of bounds")
        return UnsafeMutableRawPointer(_pointer(0))
    }

    func load<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        return _start(for: MemoryLayout<T>.size, at: offset).load(fromByteOffset: offset, as: type)
    }

    func loadUnaligned<T>(fromByteOffset offset: Int = 0, as type: T.Type) -> T {
        return _start(for: MemoryLayout<T>.size, at: offset).loadUnaligned(fromByteOffset: offset, as: type)
    }
}

struct UnsafeRawBufferPointer: _RawBufferPointer {
    typealias Index = Int
    typealias Element = UInt8
    typealias Start = UnsafeRawPointer
    let baseAddress: UnsafeRawPointer?
    let count: Int

    init(start: UnsafeRawPointer?, count: Int) {
        baseAddress = start
        self.count = Self._checked(count, isNil: start == nil)
    }

    init<T>(_ other: UnsafeBufferPointer<T>) { self.init(_recasting: other) }
    init(_ other: UnsafeRawBufferPointer) { self = other }
    init(rebasing slice: Slice<UnsafeMutableRawBufferPointer>) { self.init(UnsafeMutableRawBufferPointer(rebasing: slice)) }

    subscript(index: Int) -> UInt8 { return _element(index).pointee }

    func assumingMemoryBound<T>(to type: T.Type) -> UnsafeBufferPointer<T> { return UnsafeBufferPointer<T>(_recasting: self) }

    @discardableResult
    func bindMemory<T>(to type: T.Type) -> UnsafeBufferPointer<T> { return assumingMemoryBound(to: type) }

    func withMemoryRebound<T, R>(to type: T.Type, _ body: (UnsafeBufferPointer<T>) throws -> R) rethrows -> R {
        return try body(assumingMemoryBound(to: type))
    }
}

struct UnsafeMutableRawBufferPointer: _RawBufferPointer, MutableCollection {
    typealias Index = Int
    typealias Element = UInt8
    typealias Start = UnsafeMutableRawPointer
    let baseAddress: UnsafeMutableRawPointer?
    let count: Int

    init(start: UnsafeMutableRawPointer?, count: Int) {
        baseAddress = start
        self.count = Self._checked(count, isNil: start == nil)
    }

    init(mutating other: UnsafeRawBufferPointer) { self.init(_recasting: other) }

    static func allocate(byteCount: Int, alignment: Int) -> UnsafeMutableRawBufferPointer {
        return Self(start: UnsafeMutableRawPointer.allocate(byteCount: byteCount, alignment: alignment), count: byteCount)
    }

    subscript(index: Int) -> UInt8 {
        get { return _element(index).pointee }
        nonmutating set { _element(index).pointee = newValue }
    }

    func storeBytes<T>(of value: T, toByteOffset offset: Int = 0, as type: T.Type) {
        _start(for: MemoryLayout<T>.size, at: offset).storeBytes(of: value, toByteOffset: offset, as: type)
    }

    func copyMemory(from source: UnsafeRawBufferPointer) {
        let target: UnsafeMutableRawPointer = _start(for: source.count, at: 0)
        if let start = source.baseAddress { target.copyMemory(from: start, byteCount: source.count) }
    }

    func copyBytes<C: Collection>(from source: C) where C.Element == UInt8 {
        _ = assumingMemoryBound(to: UInt8.self).update(fromContentsOf: source)
    }

    func assumingMemoryBound<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> {
        return UnsafeMutableBufferPointer<T>(_recasting: self)
    }

    @discardableResult
    func bindMemory<T>(to type: T.Type) -> UnsafeMutableBufferPointer<T> { return assumingMemoryBound(to: type) }

    func withMemoryRebound<T, R>(to type: T.Type, _ body: (UnsafeMutableBufferPointer<T>) throws -> R) rethrows -> R {
        return try body(assumingMemoryBound(to: type))
    }

    @discardableResult
    func initializeMemory<T>(as type: T.Type, repeating value: T) -> UnsafeMutableBufferPointer<T> {
        assumingMemoryBound(to: type).initialize(repeating: value)
        return assumingMemoryBound(to: type)
    }
}
