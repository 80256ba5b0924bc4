// `ManagedBuffer`: an object with a header and room for elements, which its subclass looks after.

class ManagedBuffer<Header, Element> {
    let _header: UnsafeMutablePointer<Header>
    let _elements: UnsafeMutablePointer<Element>
    /// False while the header is being made.
    var _hasHeader: Bool = false
    final let capacity: Int

    required init(_capacity: Int) {
        _header = UnsafeMutablePointer<Header>.allocate(capacity: 1)
        _elements = UnsafeMutablePointer<Element>.allocate(capacity: _capacity)
        capacity = _capacity
    }

    deinit {
        if _hasHeader { _header.deinitialize(count: 1) }
        _header.deallocate()
        _elements.deallocate()
    }

    final class func create(
        minimumCapacity: Int, makingHeaderWith factory: (ManagedBuffer<Header, Element>) throws -> Header
    ) rethrows -> ManagedBuffer<Header, Element> {
        let buffer: ManagedBuffer<Header, Element> = self.init(_capacity: minimumCapacity)
        buffer._header.initialize(to: try factory(buffer))
        buffer._hasHeader = true
        return buffer
    }

    final var header: Header {
        get { return _header.pointee }
        _modify { yield &_header.pointee }
    }

    final func withUnsafeMutablePointers<R>(
        _ body: (UnsafeMutablePointer<Header>, UnsafeMutablePointer<Element>) throws -> R
    ) rethrows -> R {
        return try body(_header, _elements)
    }

    final func withUnsafeMutablePointerToHeader<R>(_ body: (UnsafeMutablePointer<Header>) throws -> R) rethrows -> R {
        return try body(_header)
    }

    final func withUnsafeMutablePointerToElements<R>(_ body: (UnsafeMutablePointer<Element>) throws -> R) rethrows -> R {
        return try body(_elements)
    }
}
