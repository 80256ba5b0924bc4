// Strings as bytes behind a pointer.

/// The address of the bytes in the string's own storage, or 0 if it has none, or no room for a null that is needed.
@_extern("string_lend") func _stringLend(_ text: String, _ needsNull: Bool) -> Int

extension UnsafePointer where Pointee: BinaryInteger {
    /// The elements before the first zero.
    var _beforeNull: UnsafeBufferPointer<UInt8> {
        var length: Int = 0
        while self[length] != 0 { length += 1 }
        return UnsafeBufferPointer<UInt8>(start: UnsafePointer<UInt8>(_address: _address), count: length)
    }
}

extension String {
    init(cString start: UnsafePointer<CChar>) { self.init(decoding: start._beforeNull, as: UTF8.self) }
    init(cString start: UnsafePointer<UInt8>) { self.init(decoding: start._beforeNull, as: UTF8.self) }
    init?(validatingUTF8 start: UnsafePointer<CChar>) { self.init(validating: start._beforeNull, as: UTF8.self) }
    init?(validatingCString start: UnsafePointer<CChar>) { self.init(validatingUTF8: start) }

    init(
        unsafeUninitializedCapacity capacity: Int,
        initializingUTF8With fill: (UnsafeMutableBufferPointer<UInt8>) throws -> Int
    ) rethrows {
        let bytes: [UInt8] = try Array<UInt8>(unsafeUninitializedCapacity: capacity) { $1 = try fill($0) }
        self.init(decoding: bytes, as: UTF8.self)
    }
}

extension Substring {
    /// Lends the bytes where they are if it can, and else a copy. A null that follows them is not counted.
    func _withBytes<R>(needsNull: Bool, _ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R {
        var base: Int = needsNull && _end != _base._length ? 0 : _stringLend(_base, needsNull)
        var copy: [UInt8] = []
        if base == 0 {
            copy.reserveCapacity(_end &- _start &+ 1)
            utf8._appendElements(to: &copy)
            copy.append(0)
            base = _bitCast(copy._buffer.location(of: 0)) as Int &- _start
        }
        // Asking again keeps the bytes alive until then.
        defer {
            if copy.isEmpty { _ = _stringLend(_base, false) } else { _ = copy._buffer.location(of: 0) }
            _keepAlive(copy)
        }
        let first: UnsafePointer<UInt8> = UnsafePointer<UInt8>(_address: _bitCast(base &+ _start))
        return try body(UnsafeBufferPointer<UInt8>(start: first, count: _end &- _start))
    }
}

extension StringProtocol {
    func withCString<R>(_ body: (UnsafePointer<CChar>) throws -> R) rethrows -> R {
        return try _substring._withBytes(needsNull: true) {
            try body(UnsafePointer<CChar>(_address: $0.baseAddress!._address))
        }
    }

    mutating func withUTF8<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R {
        return try _substring._withBytes(needsNull: false, body)
    }
}

/// What a string becomes when it is passed for a pointer.
func _cString(_ text: String) -> [CChar] { return text.utf8CString._array }

/// The buffer of an array that is passed for a mutable pointer.
func _uniqueBuffer<Element>(_ array: inout [Element]) -> _Buffer<Element> {
    array._makeUnique()
    return array._buffer
}
