// A pointer with a count, as a collection.

protocol _BufferPointer: _UncheckedIndices, CustomDebugStringConvertible {
    associatedtype Start: _Pointer where Start.Pointee == Element
    var baseAddress: Start? { get }
    var count: Int { get }
    init(start: Start?, count: Int)
}

extension _BufferPointer {
    var startIndex: Int { return 0 }
    var endIndex: Int { return count }

    init(rebasing slice: Slice<Self>) {
        self.init(start: slice.base.baseAddress?.advanced(by: slice.startIndex), count: slice.count)
    }

    init<Other: _BufferPointer>(_recasting other: Other) {
        let bytes: Int = other.count &* _storedStride(of: Other.Element.self)
        _requireSwiftLayout(of: Other.Element.self)
        _requireSwiftLayout(of: Element.self)
        self.init(start: Start(bitPattern: Int(bitPattern: other.baseAddress)), count: bytes / MemoryLayout<Element>.stride)
    }

    /// Where element number `index` is, which may be the end.
    func _pointer(_ index: Int) -> UnsafeMutablePointer<Element> {
        let start: Int = Int(bitPattern: baseAddress)
        return UnsafeMutablePointer<Element>(_address: _bitCast(start)) + index
    }

    func _element(_ index: Int) -> UnsafeMutablePointer<Element> {
        _trapIf(index < 0 || index >= count, "precondition", "Index out of range")
        return _pointer(index)
    }

    static func _checked(_ count: Int, isNil: Bool) -> Int {
        _trapIf(count < 0, "precondition", "A buffer pointer has a negative count")
        _trapIf(isNil && count > 0, "precondition", "A buffer pointer has a nil start and a nonzero count")
        return count
    }

    func _next(_ position: inout Int) -> Element? {
        if position >= count { return nil }
        position &+= 1
        return .some(_pointer(position &- 1).pointee)
    }

    func _toArray() -> [Element] {
        var result: [Element] = Array<Element>(_capacity: count)
        _appendElements(to: &result)
        return result
    }

    func _appendElements(to array: inout [Element]) {
        guard _Buffer<Element>.isTrivial, count > 0 else { return array._appendEach(of: self) }
        let start: Int = array._open(count)
        array._buffer.move(to: start, from: _pointer(0)._address, count: count)
    }

    func deallocate() { baseAddress?.deallocate() }

    var debugDescription: String {
        let name: Substring = _describe(Self.self).prefix { $0 != "<" }
        return "\(name)(start: \(baseAddress?.debugDescription ?? "nil"), count: \(count))"
    }
}

struct UnsafeBufferPointer<Element>: _BufferPointer {
    typealias Index = Int
    typealias Start = UnsafePointer<Element>
    let baseAddress: UnsafePointer<Element>?
    let count: Int

    init(start: UnsafePointer<Element>?, count: Int) {
        baseAddress = start
        self.count = Self._checked(count, isNil: start == nil)
    }

    init(_ other: UnsafeMutableBufferPointer<Element>) {
        self.init(start: UnsafePointer<Element>(other.baseAddress), count: other.count)
    }

    init(rebasing slice: Slice<UnsafeMutableBufferPointer<Element>>) {
        self.init(UnsafeMutableBufferPointer<Element>(rebasing: slice))
    }

    subscript(index: Int) -> Element { return _element(index).pointee }

    func withMemoryRebound<T, R>(to type: T.Type, _ body: (UnsafeBufferPointer<T>) throws -> R) rethrows -> R {
        return try body(UnsafeBufferPointer<T>(_recasting: self))
    }
}

struct UnsafeMutableBufferPointer<Element>: _BufferPointer, MutableCollection {
    typealias Index = Int
    typealias Start = UnsafeMutablePointer<Element>
    let baseAddress: UnsafeMutablePointer<Element>?
    let count: Int

    init(start: UnsafeMutablePointer<Element>?, count: Int) {
        baseAddress = start
        self.count = Self._checked(count, isNil: start == nil)
    }

    init(mutating other: UnsafeBufferPointer<Element>) {
        self.init(start: UnsafeMutablePointer<Element>(mutating: other.baseAddress), count: other.count)
    }

    static func allocate(capacity: Int) -> UnsafeMutableBufferPointer<Element> {
        return Self(start: UnsafeMutablePointer<Element>.allocate(capacity: capacity), count: capacity)
    }

    subscript(index: Int) -> Element {
        get { return _element(index).pointee }
        nonmutating _modify { yield &_element(index).pointee }
    }

    func swapAt(_ i: Int, _ j: Int) {
        if i != j { swap(&_element(i).pointee, &_element(j).pointee) }
    }

    func initialize(repeating value: Element) { _pointer(0).initialize(repeating: value, count: count) }
    func update(repeating value: Element) { _pointer(0).update(repeating: value, count: count) }
    func assign(repeating value: Element) { update(repeating: value) }
    func initializeElement(at index: Int, to value: Element) { _element(index).initialize(to: value) }
    func moveElement(from index: Int) -> Element { return _element(index).move() }
    func deinitializeElement(at index: Int) { _ = moveElement(from: index) }

    @discardableResult
    func deinitialize() -> UnsafeMutableRawBufferPointer {
        let start: UnsafeMutableRawPointer? = baseAddress?.deinitialize(count: count)
        return UnsafeMutableRawBufferPointer(start: start, count: count * _storedStride(of: Element.self))
    }

    func initialize<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int) where S.Element == Element {
        return _fill(from: source) { $0.initialize(to: $1) }
    }

    func update<S: Sequence>(from source: S) -> (unwritten: S.Iterator, index: Int) where S.Element == Element {
        return _fill(from: source) { $0.pointee = $1 }
    }

    func initialize<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Element {
        _trapIf(source.count > count, "precondition", "buffer cannot contain every element from source")
        return initialize(from: source).index
    }

    func update<C: Collection>(fromContentsOf source: C) -> Int where C.Element == Element {
        _trapIf(source.count > count, "precondition", "buffer cannot contain every element from source")
        return update(from: source).index
    }

    func moveInitialize(fromContentsOf source: UnsafeMutableBufferPointer<Element>) -> Int {
        _trapIf(source.count > count, "precondition", "buffer cannot contain every element from source")
        _pointer(0).moveInitialize(from: source._pointer(0), count: source.count)
        return source.count
    }

    func _fill<S: Sequence>(
        from source: S, _ store: (UnsafeMutablePointer<Element>, Element) -> Void
    ) -> (unwritten: S.Iterator, index: Int) where S.Element == Element {
        var iterator: S.Iterator = source.makeIterator()
        var index: Int = 0
        while index < count, let value = iterator.next() {
            store(_pointer(index), value)
            index += 1
        }
        return (unwritten: iterator, index: index)
    }

    func withMemoryRebound<T, R>(to type: T.Type, _ body: (UnsafeMutableBufferPointer<T>) throws -> R) rethrows -> R {
        return try body(UnsafeMutableBufferPointer<T>(_recasting: self))
    }
}
