// Collections of no element, of one, and of one many times over.

struct EmptyCollection<Element>: RandomAccessCollection, MutableCollection, Equatable {
    typealias Index = Int
    typealias SubSequence = EmptyCollection<Element>

    struct Iterator: IteratorProtocol {
        func next() -> Element? { return nil }
    }

    init() {}

    var startIndex: Int { return 0 }
    var endIndex: Int { return 0 }
    func makeIterator() -> Iterator { return Iterator() }
    func _toArray() -> [Element] { return [] }

    subscript(position: Int) -> Element {
        get { _trap("index", "Index out of range") }
        set { _trap("index", "Index out of range") }
    }

    subscript(bounds: Range<Int>) -> EmptyCollection<Element> {
        get {
            _checkBounds(bounds)
            return self
        }
        set { _checkBounds(bounds) }
    }

    static func == (lhs: EmptyCollection<Element>, rhs: EmptyCollection<Element>) -> Bool { return true }
}

struct CollectionOfOne<Element>: RandomAccessCollection, MutableCollection, CustomDebugStringConvertible {
    typealias Index = Int
    typealias SubSequence = Slice<CollectionOfOne<Element>>
    var _element: Element

    init(_ element: Element) { _element = element }

    var startIndex: Int { return 0 }
    var endIndex: Int { return 1 }
    var debugDescription: String { return _concatenate3("CollectionOfOne(", _debugDescribe(_element), ")") }

    subscript(position: Int) -> Element {
        get {
            _checkIndex(position, 1)
            return _element
        }
        set {
            _checkIndex(position, 1)
            _element = newValue
        }
    }
}

func repeatElement<T>(_ element: T, count: Int) -> Repeated<T> {
    _trapIf(count < 0, "precondition", "Repetition count should be non-negative")
    return Repeated<T>(count: count, repeatedValue: element)
}

struct Repeated<Element>: RandomAccessCollection {
    typealias Index = Int
    typealias SubSequence = Slice<Repeated<Element>>
    let count: Int
    let repeatedValue: Element

    var startIndex: Int { return 0 }
    var endIndex: Int { return count }
    func _toArray() -> [Element] { return Array<Element>(repeating: repeatedValue, count: count) }

    func _appendElements(to array: inout [Element]) {
        if count == 0 { return }
        array.reserveCapacity(array.count + count)
        let start: Int = array._open(count)
        array._buffer.fill(from: start, with: repeatedValue, count: count)
    }

    subscript(position: Int) -> Element {
        _checkIndex(position, count)
        return repeatedValue
    }
}
