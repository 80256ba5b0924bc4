// `ArraySlice`: part of an array's buffer, all of which it keeps alive.
//
// A slice that is written while shared lets go of the rest, so its uniqueness can be observed.

struct ArraySlice<Element> {
    var _buffer: _Buffer<Element>
    /// The index of the buffer's first element. A slice keeps its indices when it copies its part.
    var _origin: Int
    var startIndex: Int
    var endIndex: Int
}

extension ArraySlice: _UncheckedIndices, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral {
    typealias Index = Int
    typealias Iterator = IndexingIterator<ArraySlice<Element>>
    typealias SubSequence = ArraySlice<Element>
    typealias ArrayLiteralElement = Element

    init() { self = ArraySlice<Element>(_buffer: _Buffer<Element>(), _origin: 0, startIndex: 0, endIndex: 0) }

    init(arrayLiteral elements: Element...) { self = ArraySlice<Element>(elements) }

    init(_ elements: [Element]) {
        self = ArraySlice<Element>(_buffer: elements._buffer, _origin: 0, startIndex: 0, endIndex: elements.count)
    }

    init<S: Sequence>(_ elements: S) where S.Element == Element { self = ArraySlice<Element>(elements._toArray()) }

    var capacity: Int { return count }
    var count: Int { return endIndex &- startIndex }

    func _toArray() -> [Element] {
        if count == _buffer.count { return Array<Element>(_buffer: _buffer) }
        return Array<Element>(_buffer: _buffer.copied(from: startIndex &- _origin, to: endIndex &- _origin))
    }

    func _appendElements(to array: inout [Element]) { array._append(_buffer, from: startIndex &- _origin, count: count) }

    func _next(_ position: inout Int) -> Element? {
        if position >= endIndex { return nil }
        position &+= 1
        return .some(_buffer.element(at: position &- 1 &- _origin))
    }

    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] { return try _filter(isIncluded) }

    subscript(index: Int) -> Element {
        get {
            _checkIndex(index &- startIndex, count)
            return _buffer.element(at: index &- _origin)
        }
        _address {
            _checkIndex(index &- startIndex, count)
            if !_isKnownUnique(&_buffer) { _detach() }
            return (_buffer, index &- _origin)
        }
    }

    subscript(bounds: Range<Int>) -> ArraySlice<Element> {
        get {
            _checkBounds(bounds)
            return ArraySlice<Element>(
                _buffer: _buffer, _origin: _origin, startIndex: bounds.lowerBound, endIndex: bounds.upperBound)
        }
        set { replaceSubrange(bounds, with: newValue) }
    }

    /// Gives the slice a buffer of its own elements alone.
    mutating func _detach() {
        _buffer = _buffer.copied(from: startIndex &- _origin, to: endIndex &- _origin)
        _origin = startIndex
    }

    /// Hands the buffer over to an array, which is about to grow by `extra`. A slice that does not grow changes in
    /// place, so the elements on both sides of it live on.
    mutating func _lendToArray(growingBy extra: Int) -> [Element] {
        if !_isKnownUnique(&_buffer) {
            _detach()
        } else if extra > 0 || _Buffer<Element>.isTrivial {
            let (end, total) = (endIndex &- _origin, _buffer.mutableCount)
            _buffer.setCount(end)
            _buffer.destroy(from: end, to: total)
            // A slice that must move to grow leaves the rest behind.
            let lacksRoom: Bool = end != total || end &+ extra > _buffer.capacity
            if extra > 0 && lacksRoom && count != end { _detach() }
        }
        let array: [Element] = Array<Element>(_buffer: _buffer)
        _buffer = _Buffer<Element>()
        endIndex &+= extra
        return array
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with newElements: C) where C.Element == Element {
        _checkBounds(bounds)
        let added: ArraySlice<Element> = newElements._asSlice
        var array: [Element] = _lendToArray(growingBy: added.count &- bounds.count)
        array._replace((bounds.lowerBound &- _origin)..<(bounds.upperBound &- _origin), with: added)
        _buffer = array._buffer
    }

    mutating func append(_ element: Element) {
        var array: [Element] = _lendToArray(growingBy: 1)
        array.append(element)
        _buffer = array._buffer
    }

    mutating func append<S: Sequence>(contentsOf elements: S) where S.Element == Element {
        let added: ArraySlice<Element> = elements._asSlice
        if !added.isEmpty { replaceSubrange(endIndex..<endIndex, with: added) }
    }

    // Unlike the other removals at an end, which only narrow the slice, these two give up the element.

    @discardableResult
    mutating func removeLast() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove items from an empty collection")
        var array: [Element] = _lendToArray(growingBy: -1)
        let element: Element = array.remove(at: endIndex &- _origin)
        _buffer = array._buffer
        return element
    }

    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(removeLast())
    }
}

extension Sequence {
    /// The elements side by side, which for an array or a slice takes no copy.
    var _asSlice: ArraySlice<Element> { return self as? ArraySlice<Element> ?? ArraySlice<Element>(_toArray()) }
}

extension ArraySlice: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listing }
    var debugDescription: String { return _concatenate3("ArraySlice(", _listing, ")") }
}

extension ArraySlice: Equatable where Element: Equatable {
    static func == (lhs: ArraySlice<Element>, rhs: ArraySlice<Element>) -> Bool {
        if lhs.count != rhs.count { return false }
        let isSame: Bool = lhs._buffer.isIdentical(to: rhs._buffer) && lhs._storage.offset == rhs._storage.offset
        return isSame || lhs.elementsEqual(rhs)
    }
}

extension ArraySlice: Hashable where Element: Hashable {
    func hash(into hasher: inout Hasher) {
        for element in self { element.hash(into: &hasher) }
    }
}
