// `ContiguousArray`: an array under another name.

struct ContiguousArray<Element> {
    var _array: [Element]
}

extension ContiguousArray: _UncheckedIndices, MutableCollection, RangeReplaceableCollection,
    ExpressibleByArrayLiteral
{
    typealias Index = Int
    typealias SubSequence = ArraySlice<Element>
    typealias ArrayLiteralElement = Element

    init() { _array = [] }
    init(arrayLiteral elements: Element...) { _array = elements }
    init<S: Sequence>(_ elements: S) where S.Element == Element { _array = elements._toArray() }
    init(repeating element: Element, count: Int) { _array = Array<Element>(repeating: element, count: count) }

    var count: Int { return _array.count }
    var capacity: Int { return _array.capacity }
    var startIndex: Int { return 0 }
    var endIndex: Int { return _array.count }
    func _toArray() -> [Element] { return _array }
    func _appendElements(to array: inout [Element]) { _array._appendElements(to: &array) }
    func _next(_ position: inout Int) -> Element? { return _array._next(&position) }
    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] { return try _filter(isIncluded) }

    subscript(index: Int) -> Element {
        get { return _array[index] }
        _address {
            _array._makeUnique()
            _checkIndex(index, _array._buffer.mutableCount)
            return (_array._buffer, index)
        }
    }

    subscript(bounds: Range<Int>) -> ArraySlice<Element> {
        get { return _array[bounds] }
        set { _array[bounds] = newValue }
    }

    mutating func replaceSubrange<C: Collection>(_ bounds: Range<Int>, with newElements: C) where C.Element == Element {
        _array.replaceSubrange(bounds, with: newElements)
    }

    mutating func reserveCapacity(_ capacity: Int) { _array.reserveCapacity(capacity) }
    mutating func append(_ element: Element) { _array.append(element) }
    mutating func append<S: Sequence>(contentsOf new: S) where S.Element == Element { _array.append(contentsOf: new) }
    mutating func insert(_ element: Element, at index: Int) { _array.insert(element, at: index) }
    @discardableResult mutating func remove(at index: Int) -> Element { return _array.remove(at: index) }
    mutating func removeAll(keepingCapacity: Bool = false) { _array.removeAll(keepingCapacity: keepingCapacity) }
    mutating func swapAt(_ i: Int, _ j: Int) { _array.swapAt(i, j) }
}

extension ContiguousArray: CustomStringConvertible, CustomDebugStringConvertible {
    var description: String { return _listing }
    var debugDescription: String { return _concatenate3("ContiguousArray(", _listing, ")") }
}

extension ContiguousArray: Equatable where Element: Equatable {
    static func == (lhs: ContiguousArray<Element>, rhs: ContiguousArray<Element>) -> Bool {
        return lhs._array == rhs._array
    }
}

extension ContiguousArray: Hashable where Element: Hashable {
    func hash(into hasher: inout Hasher) { _array.hash(into: &hasher) }
}
