// `Array`: a buffer with copy-on-write.

extension Array: _UncheckedIndices, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral {
    typealias Index = Int
    typealias Indices = Range<Int>
    typealias Iterator = IndexingIterator<Array<Element>>
    typealias SubSequence = ArraySlice<Element>
    typealias ArrayLiteralElement = Element

    init() { _buffer = _Buffer<Element>() }
    init(arrayLiteral elements: Element...) { self = elements }
    init<S: Sequence>(_ elements: S) where S.Element == Element { self = elements._toArray() }

    init(_capacity capacity: Int) {
        _buffer = capacity > 0 ? _Buffer<Element>(capacity: capacity) : _Buffer<Element>()
    }

    init(repeating element: Element, count: Int) {
        _trapIf(count < 0, "precondition", "Can't construct Array with count < 0")
        let buffer: _Buffer<Element> = _Buffer<Element>(capacity: count)
        buffer.fill(from: 0, with: element, count: count)
        buffer.setCount(count)
        _buffer = buffer
    }

    // MARK: Reading

    var count: Int { return _buffer.count }
    var capacity: Int { return _buffer.capacity }
    var isEmpty: Bool { return _buffer.count == 0 }
    var startIndex: Int { return 0 }
    var endIndex: Int { return _buffer.count }
    var indices: Range<Int> { return Range<Int>(lowerBound: 0, upperBound: _buffer.count) }

    var first: Element? {
        if _buffer.count == 0 { return nil }
        return .some(_buffer.element(at: 0))
    }

    var last: Element? {
        let count: Int = _buffer.count
        if count == 0 { return nil }
        return .some(_buffer.element(at: count &- 1))
    }

    func _toArray() -> [Element] { return self }
    func _appendElements(to array: inout [Element]) { array._append(_buffer, from: 0, count: count) }
    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] { return try _filter(isIncluded) }

    func _next(_ position: inout Int) -> Element? {
        if position >= _buffer.count { return nil }
        position &+= 1
        return .some(_buffer.element(at: position &- 1))
    }

    subscript(index: Int) -> Element {
        get {
            _checkIndex(index, _buffer.count)
            return _buffer.element(at: index)
        }
        _address {
            _makeUnique()
            _checkIndex(index, _buffer.mutableCount)
            return (_buffer, index)
        }
    }

    subscript(bounds: Range<Int>) -> ArraySlice<Element> {
        get {
            _checkBounds(bounds)
            return ArraySlice<Element>(
                _buffer: _buffer, _origin: 0, startIndex: bounds.lowerBound, endIndex: bounds.upperBound)
        }
        set {
            let isUnchanged: Bool = newValue._buffer.isIdentical(to: _buffer) && newValue._origin == 0
                && newValue.startIndex == bounds.lowerBound && newValue.endIndex == bounds.upperBound
            if !isUnchanged { _replace(bounds, with: newValue) }
        }
    }

    // MARK: Copy-on-write

    // The slow paths take and return the buffer by value, so that a local array stays in a register.

    mutating func _makeUnique() {
        if !_buffer.isUnique() { _buffer.reallocate(toHold: 0, wasUnique: false) }
    }

    /// Makes the buffer unique, with room for `extra` more elements.
    mutating func _makeRoom(for extra: Int) {
        let isUnique: Bool = _buffer.isUnique()
        let needed: Int = _buffer.mutableCount &+ extra
        if !isUnique || needed > _buffer.capacity { _buffer.reallocate(toHold: needed, wasUnique: isUnique) }
    }

    mutating func reserveCapacity(_ capacity: Int) {
        if capacity > _buffer.count { _makeRoom(for: capacity &- _buffer.count) }
    }

    // MARK: Adding

    mutating func append(_ element: Element) {
        _makeRoom(for: 1)
        let count: Int = _buffer.mutableCount
        _buffer.initialize(at: count, to: element)
        _buffer.setCount(count &+ 1)
    }

    mutating func append<S: Sequence>(contentsOf elements: S) where S.Element == Element {
        elements._appendElements(to: &self)
    }

    mutating func _appendEach<S: Sequence>(of elements: S) where S.Element == Element {
        let expected: Int = elements.underestimatedCount
        if expected > 0 { reserveCapacity(count + expected) }
        for element in elements { append(element) }
    }

    mutating func _append(_ source: _Buffer<Element>, from offset: Int, count added: Int) {
        if added == 0 { return }
        let start: Int = _open(added)
        // For so few, calling `memmove` costs more than the copy.
        if _Buffer<Element>.isTrivial && added > 8 {
            _buffer.move(to: start, from: source, at: offset, count: added)
        } else {
            _buffer.copyEach(to: start, from: source, at: offset, count: added)
        }
    }

    /// Adds slots at the end, which the caller must fill at once, and returns the index of the first.
    mutating func _open(_ added: Int) -> Int {
        _makeRoom(for: added)
        let start: Int = _buffer.mutableCount
        _buffer.setCount(start &+ added)
        return start
    }

    mutating func insert(_ element: Element, at index: Int) {
        _checkIndex(index, _buffer.count &+ 1)
        _makeRoom(for: 1)
        _buffer.moveTail(from: index, to: index &+ 1)
        _buffer.initialize(at: index, to: element)
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with newElements: C) where C.Element == Element {
        _replace(bounds, with: newElements._asSlice)
    }

    mutating func _replace(_ bounds: Range<Int>, with other: ArraySlice<Element>) {
        _checkBounds(bounds)
        let start: Int = bounds.lowerBound
        let added: Int = other.count
        _makeRoom(for: added &- (bounds.upperBound &- start))
        _buffer.destroy(from: start, to: bounds.upperBound)
        _buffer.moveTail(from: bounds.upperBound, to: start &+ added)
        _buffer.copy(to: start, from: other._buffer, at: other.startIndex &- other._origin, count: added)
    }

    static func + (lhs: [Element], rhs: [Element]) -> [Element] {
        let left: Int = lhs.count
        let right: Int = rhs.count
        let buffer: _Buffer<Element> = _Buffer<Element>(capacity: left &+ right)
        buffer.copy(to: 0, from: lhs._buffer, at: 0, count: left)
        buffer.copy(to: left, from: rhs._buffer, at: 0, count: right)
        buffer.setCount(left &+ right)
        return Array<Element>(_buffer: buffer)
    }

    static func += (lhs: inout [Element], rhs: [Element]) { rhs._appendElements(to: &lhs) }

    // MARK: Removing and moving

    @discardableResult
    mutating func remove(at index: Int) -> Element {
        _makeUnique()
        _checkIndex(index, _buffer.mutableCount)
        let element: Element = _buffer.take(at: index)
        _buffer.moveTail(from: index &+ 1, to: index)
        return element
    }

    @discardableResult
    mutating func removeFirst() -> Element {
        _trapIf(_buffer.count == 0, "precondition", "Can't remove first element from an empty collection")
        return remove(at: 0)
    }

    @discardableResult
    mutating func removeLast() -> Element {
        _makeUnique()
        let last: Int = _buffer.mutableCount &- 1
        _trapIf(last < 0, "precondition", "Can't remove last element from an empty collection")
        _buffer.setCount(last)
        return _buffer.take(at: last)
    }

    mutating func popLast() -> Element? {
        if _buffer.count == 0 { return nil }
        return .some(removeLast())
    }

    mutating func removeAll(keepingCapacity: Bool = false) {
        if keepingCapacity && _buffer.isUnique() {
            _truncate(to: 0)
        } else {
            self = Array<Element>(_capacity: keepingCapacity ? _buffer.capacity : 0)
        }
    }

    mutating func removeAll(where shouldRemove: (Element) throws -> Bool) rethrows {
        let end: Int = try _gather(except: shouldRemove)
        if end < _buffer.count { _truncate(to: end) }
    }

    mutating func _truncate(to end: Int) {
        _makeUnique()
        let count: Int = _buffer.mutableCount
        _buffer.setCount(end)
        _buffer.destroy(from: end, to: count)
    }

    mutating func swapAt(_ i: Int, _ j: Int) {
        if i == j { return }
        _makeUnique()
        _checkIndex(i, _buffer.mutableCount)
        _checkIndex(j, _buffer.mutableCount)
        _buffer.exchange(i, j)
    }
}

extension Array: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listing }
    var debugDescription: String { return _listing }
}

extension Array: Equatable where Element: Equatable {
    static func == (lhs: [Element], rhs: [Element]) -> Bool {
        let count: Int = lhs._buffer.count
        if count != rhs._buffer.count { return false }
        if lhs._buffer.isIdentical(to: rhs._buffer) { return true }
        for index in 0..<count {
            guard lhs._buffer.element(at: index) == rhs._buffer.element(at: index) else { return false }
        }
        return true
    }
}

extension Array: Hashable where Element: Hashable {
    func hash(into hasher: inout Hasher) {
        count.hash(into: &hasher)
        for element in self { element.hash(into: &hasher) }
    }
}
