// C's functions on memory, and on strings behind pointers.

func malloc(_ size: Int) -> UnsafeMutableRawPointer! { return UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 1) }
func calloc(_ count: Int, _ size: Int) -> UnsafeMutableRawPointer! { return memset(malloc(count * size), 0, count * size) }
func free(_ memory: UnsafeMutableRawPointer!) { memory?.deallocate() }

func realloc(_ memory: UnsafeMutableRawPointer!, _ size: Int) -> UnsafeMutableRawPointer! {
    guard let old = memory else { return malloc(size) }
    defer { old.deallocate() }
    return memcpy(malloc(size), UnsafeRawPointer(old), min(size, _allocatedSize(UnsafeRawPointer(old))))
}

@discardableResult
func memmove(_ target: UnsafeMutableRawPointer!, _ source: UnsafeRawPointer!, _ size: Int) -> UnsafeMutableRawPointer! {
    if size > 0 { target.copyMemory(from: source, byteCount: size) }
    return target
}

@discardableResult
func memcpy(_ target: UnsafeMutableRawPointer!, _ source: UnsafeRawPointer!, _ size: Int) -> UnsafeMutableRawPointer! {
    return memmove(target, source, size)
}

@discardableResult
func memset(_ target: UnsafeMutableRawPointer!, _ byte: Int32, _ size: Int) -> UnsafeMutableRawPointer! {
    if size > 0 { target.initializeMemory(as: UInt8.self, repeating: UInt8(truncatingIfNeeded: byte), count: size) }
    return target
}

func memcmp(_ left: UnsafeRawPointer!, _ right: UnsafeRawPointer!, _ size: Int) -> Int32 {
    for offset in 0..<size {
        let a: UInt8 = left.load(fromByteOffset: offset, as: UInt8.self)
        let b: UInt8 = right.load(fromByteOffset: offset, as: UInt8.self)
        if a != b { return Int32(a) - Int32(b) }
    }
    return 0
}

func strlen(_ text: UnsafePointer<CChar>) -> Int { return text._beforeNull.count }

func strcmp(_ left: UnsafePointer<CChar>, _ right: UnsafePointer<CChar>) -> Int32 {
    return memcmp(UnsafeRawPointer(left), UnsafeRawPointer(right), min(strlen(left), strlen(right)) + 1)
}

@discardableResult
func strcpy(_ target: UnsafeMutablePointer<CChar>, _ source: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>! {
    target.update(from: source, count: strlen(source) + 1)
    return target
}

func strdup(_ text: UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>! {
    return strcpy(UnsafeMutablePointer<CChar>.allocate(capacity: strlen(text) + 1), text)
}
