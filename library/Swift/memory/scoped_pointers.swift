// Pointers into variables, arrays and strings, which are valid for the length of a call.

func withUnsafeMutablePointer<T, R>(to value: inout T, _ body: (UnsafeMutablePointer<T>) throws -> R) rethrows -> R {
    defer { _ = _location(of: &value) }
    return try body(UnsafeMutablePointer<T>(_address: _location(of: &value)))
}

func withUnsafePointer<T, R>(to value: inout T, _ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
    return try withUnsafeMutablePointer(to: &value) { try body(UnsafePointer<T>($0)) }
}

func withUnsafePointer<T, R>(to value: T, _ body: (UnsafePointer<T>) throws -> R) rethrows -> R {
    var copy: T = value
    return try withUnsafePointer(to: &copy, body)
}

func withUnsafeMutableBytes<T, R>(of value: inout T, _ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
    return try withUnsafeMutablePointer(to: &value) {
        try body(UnsafeMutableRawBufferPointer(start: UnsafeMutableRawPointer($0), count: MemoryLayout<T>.size))
    }
}

func withUnsafeBytes<T, R>(of value: inout T, _ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
    return try withUnsafeMutableBytes(of: &value) { try body(UnsafeRawBufferPointer($0)) }
}

func withUnsafeBytes<T, R>(of value: T, _ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
    var copy: T = value
    return try withUnsafeBytes(of: &copy, body)
}

func withUnsafeTemporaryAllocation<T, R>(
    of type: T.Type, capacity: Int, _ body: (UnsafeMutableBufferPointer<T>) throws -> R
) rethrows -> R {
    let memory: UnsafeMutableBufferPointer<T> = UnsafeMutableBufferPointer<T>.allocate(capacity: capacity)
    defer { memory.deallocate() }
    return try body(memory)
}

func withUnsafeTemporaryAllocation<R>(
    byteCount: Int, alignment: Int, _ body: (UnsafeMutableRawBufferPointer) throws -> R
) rethrows -> R {
    let memory: UnsafeMutableRawBufferPointer = .allocate(byteCount: byteCount, alignment: alignment)
    defer { memory.deallocate() }
    return try body(memory)
}

func unsafeBitCast<T, U>(_ value: T, to type: U.Type) -> U {
    let differs: Bool = MemoryLayout<T>.size != MemoryLayout<U>.size
    _trapIf(differs, "precondition", "Can't unsafeBitCast between types of different sizes")
    _observeLifetime(value)
    return withUnsafeBytes(of: value) { $0.loadUnaligned(as: type) }
}

func unsafeDowncast<T: AnyObject>(_ object: AnyObject, to type: T.Type) -> T { return object as! T }

/// A collection whose elements lie side by side in one buffer.
protocol _Contiguous: Collection {
    /// The buffer, and where in it the elements begin.
    var _storage: (buffer: _Buffer<Element>, offset: Int) { get }
    mutating func _makeUnique()
}

extension _Buffer {
    func withPointer<R>(
        from offset: Int, count: Int, _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R {
        let start: UnsafeMutablePointer<Element> = UnsafeMutablePointer<Element>(_address: location(of: offset))
        var elements: UnsafeMutableBufferPointer<Element> = UnsafeMutableBufferPointer<Element>(start: start, count: count)
        defer {
            _ = location(of: offset)
            _keepAlive(self)
        }
        return try body(&elements)
    }
}

extension _Contiguous {
    func withUnsafeBufferPointer<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R {
        let (buffer, offset) = _storage
        return try buffer.withPointer(from: offset, count: count) { try body(UnsafeBufferPointer<Element>($0)) }
    }

    mutating func withUnsafeMutableBufferPointer<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R {
        let length: Int = count
        _makeUnique()
        let (buffer, offset) = _storage
        return try buffer.withPointer(from: offset, count: length, body)
    }

    func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
        return try withUnsafeBufferPointer { try body(UnsafeRawBufferPointer($0)) }
    }

    mutating func withUnsafeMutableBytes<R>(_ body: (UnsafeMutableRawBufferPointer) throws -> R) rethrows -> R {
        return try withUnsafeMutableBufferPointer { try body(UnsafeMutableRawBufferPointer($0)) }
    }

    func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R? {
        return .some(try withUnsafeBufferPointer(body))
    }

    mutating func withContiguousMutableStorageIfAvailable<R>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> R
    ) rethrows -> R? {
        return .some(try withUnsafeMutableBufferPointer(body))
    }
}

extension Array: _Contiguous {
    var _storage: (buffer: _Buffer<Element>, offset: Int) { return (buffer: _buffer, offset: 0) }

    init(
        unsafeUninitializedCapacity capacity: Int,
        initializingWith fill: (inout UnsafeMutableBufferPointer<Element>, inout Int) throws -> Void
    ) rethrows {
        let buffer: _Buffer<Element> = _Buffer<Element>(capacity: capacity)
        var filled: Int = 0
        defer { buffer.setCount(filled) }
        try buffer.withPointer(from: 0, count: capacity) { try fill(&$0, &filled) }
        _trapIf(filled < 0 || filled > capacity, "precondition", "Initialized count must be within the capacity")
        _buffer = buffer
    }
}

extension ContiguousArray: _Contiguous {
    var _storage: (buffer: _Buffer<Element>, offset: Int) { return _array._storage }
    mutating func _makeUnique() { _array._makeUnique() }
}

extension ArraySlice: _Contiguous {
    var _storage: (buffer: _Buffer<Element>, offset: Int) { return (buffer: _buffer, offset: startIndex &- _origin) }

    mutating func _makeUnique() {
        if !_isKnownUnique(&_buffer) { _detach() }
    }
}
