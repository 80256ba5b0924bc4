// Raw memory is read as another type than it was written, and holds references that go through it.
import Foundation

struct Header { var kind: UInt8; var length: UInt16; var scale: Float }
enum Colour { case red, green }
final class Context {
    var calls = 0
    deinit { print("deinit Context", calls) }
}

func punning() {
    var word: UInt32 = 0x0403_0201
    withUnsafeMutableBytes(of: &word) { bytes in
        bytes[0] = 0xff
        print(Array(bytes), bytes.load(fromByteOffset: 2, as: UInt16.self))
    }
    print(String(word, radix: 16))

    let raw = UnsafeMutableRawPointer.allocate(byteCount: 64, alignment: 64)
    defer { raw.deallocate() }
    let header = raw.initializeMemory(as: Header.self, repeating: Header(kind: 1, length: 2, scale: 1), count: 2)
    header[1].length = 513
    raw.storeBytes(of: 2.0, toByteOffset: 4, as: Float.self)
    print(Int(bitPattern: raw) % 64, raw.load(fromByteOffset: 11, as: UInt8.self), header.pointee, raw.load(as: Colour.self))
    print([UInt16(1), 256].withUnsafeBytes { Array($0) }, [UInt8](repeating: 1, count: 8).withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) })
    print(unsafeBitCast((Int32(1), Int32(0)), to: Int.self), unsafeBitCast(Colour.green, to: UInt8.self))
}
punning()

func opaque() {
    let context = Context()
    let pointer = Unmanaged.passRetained(context).toOpaque()
    Unmanaged<Context>.fromOpaque(UnsafeRawPointer(pointer)).takeUnretainedValue().calls += 1
    print(Int(bitPattern: pointer) == unsafeBitCast(context, to: Int.self), unsafeBitCast(pointer, to: Context.self) === context)
    Unmanaged<Context>.fromOpaque(UnsafeRawPointer(OpaquePointer(pointer))).release()
    print("released")
}
opaque()

func cMemory() {
    var numbers = calloc(2, MemoryLayout<Int>.stride).assumingMemoryBound(to: Int.self)
    numbers[1] = 7
    numbers = realloc(UnsafeMutableRawPointer(numbers), 4 * MemoryLayout<Int>.stride).assumingMemoryBound(to: Int.self)
    memcpy(UnsafeMutableRawPointer(numbers + 2), UnsafeRawPointer(numbers), 16)
    print(Array(UnsafeMutableBufferPointer(start: numbers, count: 4)))
    free(UnsafeMutableRawPointer(numbers))
    let copy = "héllo".withCString { strdup($0)! }
    copy[0] = 72
    print(String(cString: UnsafePointer(copy)), strlen(UnsafePointer(copy)))
    free(UnsafeMutableRawPointer(copy))
}
cMemory()
