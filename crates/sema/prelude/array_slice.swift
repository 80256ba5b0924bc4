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

extension ArraySlice: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral {
    typealias Index = Int
    typealias Iterator = IndexingIterator<ArraySlice<Element>>
    typealias SubSequence = ArraySlice<Element>
    typealias ArrayLiteralElement = Element

    init() { self = ArraySlice<Element>(_buffer: _Buffer<Element>(), _origin: 0, startIndex: 0, endIndex: 0) }

    init(arrayLiteral elements: Element...) {
        self = ArraySlice<Element>(_buffer: elements._buffer, _origin: 0, startIndex: 0, endIndex: elements.count)
    }

    var count: Int { return endIndex &- startIndex }

    func _toArray() -> [Element] {
        if count == _buffer.count { return Array<Element>(_buffer: _buffer) }
        return Array<Element>(_buffer: _buffer.copied(from: startIndex &- _origin, to: endIndex &- _origin))
    }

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

    /// Hands the buffer over to an array that ends where the slice does.
    mutating func _lendToArray() -> [Element] {
        let isUnique: Bool = _isKnownUnique(&_buffer)
        let isFull: Bool = _buffer.mutableCount == _buffer.capacity
        if !isUnique || endIndex &- _origin != _buffer.mutableCount || (isFull && startIndex &- _origin > count) {
            _detach()
        }
        let array: [Element] = Array<Element>(_buffer: _buffer)
        _buffer = _Buffer<Element>()
        return array
    }

    mutating func _takeBack(_ array: [Element]) {
        _buffer = array._buffer
        endIndex = _origin &+ array.count
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with newElements: C) where C.Element == Element {
        _checkBounds(bounds)
        var array: [Element] = _lendToArray()
        array._replace((bounds.lowerBound &- _origin)..<(bounds.upperBound &- _origin), with: newElements._toArray())
        _takeBack(array)
    }

    mutating func append(_ element: Element) {
        var array: [Element] = _lendToArray()
        array.append(element)
        _takeBack(array)
    }

    // Removing from either end only narrows the slice.

    @discardableResult
    mutating func removeFirst() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove items from an empty collection")
        startIndex &+= 1
        return _buffer.element(at: startIndex &- 1 &- _origin)
    }

    @discardableResult
    mutating func removeLast() -> Element {
        _trapIf(isEmpty, "precondition", "Can't remove items from an empty collection")
        endIndex &-= 1
        return _buffer.element(at: endIndex &- _origin)
    }

    mutating func removeFirst(_ count: Int) {
        _checkRemoval(isPossible: count >= 0 && count <= self.count)
        startIndex &+= count
    }

    mutating func removeLast(_ count: Int) {
        _checkRemoval(isPossible: count >= 0 && count <= self.count)
        endIndex &-= count
    }

    mutating func popLast() -> Element? {
        if isEmpty { return nil }
        return .some(removeLast())
    }
}

extension ArraySlice: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listing }
    var debugDescription: String { return _concatenate3("ArraySlice(", _listing, ")") }
}

extension ArraySlice: Equatable where Element: Equatable {
    static func == (lhs: ArraySlice<Element>, rhs: ArraySlice<Element>) -> Bool { return lhs.elementsEqual(rhs) }
}

extension ArraySlice: Hashable where Element: Hashable {
    func hash(into hasher: inout Hasher) {
        for element in self { element.hash(into: &hasher) }
    }
}
