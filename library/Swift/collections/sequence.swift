// `Sequence` and its eager algorithms.

protocol IteratorProtocol<Element> {
    associatedtype Element
    mutating func next() -> Element?
}

protocol Sequence<Element> {
    associatedtype Element
    associatedtype Iterator: IteratorProtocol where Iterator.Element == Element
    func makeIterator() -> Iterator
    var underestimatedCount: Int { get }
    /// The elements as an array. An array answers with itself.
    func _toArray() -> [Element]
    /// Does `array.append(contentsOf: self)`, in bulk if the sequence can.
    func _appendElements(to array: inout [Element])
    func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R?
    /// The answer to `contains`, from a sequence that need not search.
    func _knownToContain(_ element: Element) -> Bool?
}

extension Sequence where Self: IteratorProtocol {
    func makeIterator() -> Self { return self }
}

// MARK: Transforming

extension Sequence {
    var underestimatedCount: Int { return 0 }
    func _knownToContain(_ element: Element) -> Bool? { return nil }
    func _appendElements(to array: inout [Element]) { array._appendEach(of: self) }

    func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<Element>) throws -> R) rethrows -> R? {
        return nil
    }

    func _toArray() -> [Element] {
        var result: [Element] = Array<Element>(_capacity: underestimatedCount)
        for element in self { result.append(element) }
        return result
    }

    func map<T>(_ transform: (Element) throws -> T) rethrows -> [T] { return try _mapByIterating(transform) }

    func _mapByIterating<T>(_ transform: (Element) throws -> T) rethrows -> [T] {
        var result: [T] = Array<T>(_capacity: underestimatedCount)
        for element in self { result.append(try transform(element)) }
        return result
    }

    func compactMap<T>(_ transform: (Element) throws -> T?) rethrows -> [T] {
        var result: [T] = []
        for element in self {
            if let value = try transform(element) { result.append(value) }
        }
        return result
    }

    func flatMap<S: Sequence>(_ transform: (Element) throws -> S) rethrows -> [S.Element] {
        var result: [S.Element] = []
        for element in self { result.append(contentsOf: try transform(element)) }
        return result
    }

    @_disfavoredOverload func flatMap<T>(_ transform: (Element) throws -> T?) rethrows -> [T] {
        return try compactMap(transform)
    }

    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] { return try _filter(isIncluded) }

    func _filter(_ isIncluded: (Element) throws -> Bool) rethrows -> [Element] {
        var result: [Element] = []
        for element in self {
            if try isIncluded(element) { result.append(element) }
        }
        return result
    }

    func reduce<R>(_ initial: R, _ combine: (R, Element) throws -> R) rethrows -> R {
        var result: R = initial
        for element in self { result = try combine(result, element) }
        return result
    }

    func reduce<R>(into initial: consuming R, _ update: (inout R, Element) throws -> Void) rethrows -> R {
        var result: R = consume initial
        for element in self { try update(&result, element) }
        return result
    }

    func forEach(_ body: (Element) throws -> Void) rethrows {
        for element in self { try body(element) }
    }

    func reversed() -> [Element] {
        var result: [Element] = _toArray()
        result.reverse()
        return result
    }

    func suffix(_ maxLength: Int) -> [Element] {
        if _limit(maxLength, to: 1) == 0 { return [] }
        var ring: [Element] = []
        var oldest: Int = 0
        for element in self {
            if ring.count < maxLength {
                ring.append(element)
            } else {
                ring[oldest] = element
                oldest = (oldest &+ 1) % maxLength
            }
        }
        return Array<Element>(ring.dropFirst(oldest)) + Array<Element>(ring.prefix(oldest))
    }

    func dropLast(_ count: Int = 1) -> [Element] {
        var result: [Element] = _toArray()
        result.removeLast(_limit(count, to: result.count))
        return result
    }

    func prefix(while predicate: (Element) throws -> Bool) rethrows -> [Element] {
        var result: [Element] = []
        for element in self {
            guard try predicate(element) else { break }
            result.append(element)
        }
        return result
    }
}

/// A number of elements to take or drop, cut down to those that there are.
func _limit(_ wanted: Int, to available: Int) -> Int {
    _trapIf(wanted < 0, "precondition", "Can't take or drop a negative number of elements")
    return _lesser(wanted, available)
}

// MARK: Searching

extension Sequence {
    func first(where predicate: (Element) throws -> Bool) rethrows -> Element? {
        for element in self {
            if try predicate(element) { return .some(element) }
        }
        return nil
    }

    func contains(where predicate: (Element) throws -> Bool) rethrows -> Bool {
        for element in self {
            if try predicate(element) { return true }
        }
        return false
    }

    func allSatisfy(_ predicate: (Element) throws -> Bool) rethrows -> Bool {
        for element in self {
            guard try predicate(element) else { return false }
        }
        return true
    }

    func count(where predicate: (Element) throws -> Bool) rethrows -> Int {
        var total: Int = 0
        for element in self {
            if try predicate(element) { total &+= 1 }
        }
        return total
    }

    func min(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> Element? {
        var iterator: Iterator = makeIterator()
        guard var least = iterator.next() else { return nil }
        while let element = iterator.next() {
            if try areInIncreasingOrder(element, least) { least = element }
        }
        return .some(least)
    }

    func max(by areInIncreasingOrder: (Element, Element) throws -> Bool) rethrows -> Element? {
        var iterator: Iterator = makeIterator()
        guard var greatest = iterator.next() else { return nil }
        while let element = iterator.next() {
            if try areInIncreasingOrder(greatest, element) { greatest = element }
        }
        return .some(greatest)
    }

    func elementsEqual<S: Sequence>(
        _ other: S, by areEquivalent: (Element, S.Element) throws -> Bool
    ) rethrows -> Bool {
        var others: S.Iterator = other.makeIterator()
        for element in self {
            guard let counterpart = others.next() else { return false }
            guard try areEquivalent(element, counterpart) else { return false }
        }
        return others.next() == nil
    }

    func starts<S: Sequence>(with prefix: S, by areEquivalent: (Element, S.Element) throws -> Bool) rethrows -> Bool {
        var wanted: S.Iterator = prefix.makeIterator()
        for element in self {
            guard let counterpart = wanted.next() else { return true }
            guard try areEquivalent(element, counterpart) else { return false }
        }
        return wanted.next() == nil
    }

    func lexicographicallyPrecedes<S: Sequence>(
        _ other: S, by areInIncreasingOrder: (Element, Element) throws -> Bool
    ) rethrows -> Bool where S.Element == Element {
        var others: S.Iterator = other.makeIterator()
        for left in self {
            guard let right = others.next() else { return false }
            if try areInIncreasingOrder(left, right) { return true }
            if try areInIncreasingOrder(right, left) { return false }
        }
        return others.next() != nil
    }
}

extension Sequence where Element: Equatable {
    func contains(_ wanted: Element) -> Bool {
        if let known = _knownToContain(wanted) { return known }
        for element in self {
            if element == wanted { return true }
        }
        return false
    }

    func elementsEqual<S: Sequence>(_ other: S) -> Bool where S.Element == Element {
        return elementsEqual(other, by: { (left: Element, right: Element) -> Bool in left == right })
    }

    func starts<S: Sequence>(with prefix: S) -> Bool where S.Element == Element {
        return starts(with: prefix, by: { (left: Element, right: Element) -> Bool in left == right })
    }
}

extension Sequence where Element: Comparable {
    func min() -> Element? { return self.min(by: { (left: Element, right: Element) -> Bool in left < right }) }
    func max() -> Element? { return self.max(by: { (left: Element, right: Element) -> Bool in left < right }) }

    func lexicographicallyPrecedes<S: Sequence>(_ other: S) -> Bool where S.Element == Element {
        return lexicographicallyPrecedes(other, by: { (left: Element, right: Element) -> Bool in left < right })
    }
}

// MARK: Describing

extension Sequence {
    /// The elements as an array literal shows them.
    var _listing: String {
        var text: String = ""
        var opening: String = "["
        for element in self {
            text.append(_concatenate(opening, _debugDescribe(element)))
            opening = ", "
        }
        return text.isEmpty ? "[]" : _concatenate(text, "]")
    }
}

// MARK: Splitting

extension Sequence {
    @_disfavoredOverload
    func split(
        maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true,
        whereSeparator isSeparator: (Element) throws -> Bool
    ) rethrows -> [ArraySlice<Element>] {
        return try _toArray().split(
            maxSplits: maxSplits, omittingEmptySubsequences: omittingEmptySubsequences, whereSeparator: isSeparator)
    }
}

extension Sequence where Element: Equatable {
    @_disfavoredOverload
    func split(
        separator: Element, maxSplits: Int = Int.max, omittingEmptySubsequences: Bool = true
    ) -> [ArraySlice<Element>] {
        return Array<Element>(self).split(
            separator: separator, maxSplits: maxSplits, omittingEmptySubsequences: omittingEmptySubsequences)
    }
}
