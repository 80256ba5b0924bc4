// Strings as bytes behind a pointer.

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

extension StringProtocol {
    func withCString<R>(_ body: (UnsafePointer<CChar>) throws -> R) rethrows -> R {
        return try String(self).utf8CString.withUnsafeBufferPointer { try body($0.baseAddress!) }
    }

    mutating func withUTF8<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R {
        return try Array<UInt8>(String(self).utf8).withUnsafeBufferPointer(body)
    }
}

/// What a string becomes when it is passed for a pointer.
func _cString(_ text: String) -> [CChar] { return text.utf8CString._array }

/// The buffer of an array that is passed for a mutable pointer.
func _uniqueBuffer<Element>(_ array: inout [Element]) -> _Buffer<Element> {
    array._makeUnique()
    return array._buffer
}
