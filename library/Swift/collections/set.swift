// `Set`: a dictionary whose values take no room.

struct _Present: Hashable {
    static func == (lhs: _Present, rhs: _Present) -> Bool { return true }
    func hash(into hasher: inout Hasher) {}
}

struct Set<Element: Hashable> {
    var _map: [Element: _Present]

    init() { _map = Dictionary<Element, _Present>() }
    init(_distinct entries: [(key: Element, value: _Present)]) { _map = Dictionary(_distinct: entries) }
}

/// The literal `[]`.
func _emptySet<Element: Hashable>(_ type: Set<Element>.Type) -> Set<Element> { return Set<Element>() }

extension Set: Collection, SetAlgebra {
    typealias Index = _Offset
    typealias Iterator = IndexingIterator<Set<Element>>
    typealias SubSequence = Slice<Set<Element>>
    typealias ArrayLiteralElement = Element

    init(arrayLiteral elements: Element...) {
        self.init(minimumCapacity: elements.count)
        formUnion(elements)
    }

    init<S: Sequence>(_ elements: S) where S.Element == Element {
        if let same = elements as? Set<Element> {
            self = same
            return
        }
        self.init(minimumCapacity: elements.underestimatedCount)
        formUnion(elements)
    }

    init(minimumCapacity: Int) {
        self.init()
        reserveCapacity(minimumCapacity)
    }

    var count: Int { return _map.count }
    var capacity: Int { return _map.capacity }
    var isEmpty: Bool { return _map.isEmpty }
    var startIndex: _Offset { return _map.startIndex }
    var endIndex: _Offset { return _map.endIndex }
    subscript(position: _Offset) -> Element { return _map._entries[position._value].key }

    func contains(_ element: Element) -> Bool { return _map._find(element) >= 0 }
    func _knownToContain(_ element: Element) -> Bool? { return contains(element) }
    func _knownIndex(of element: Element) -> _Offset?? { return .some(_map.index(forKey: element)) }

    func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> Set<Element> {
        var kept: [(key: Element, value: _Present)] = []
        for entry in _map._entries {
            if try isIncluded(entry.key) { kept.append(entry) }
        }
        return kept.count == count ? self : Set<Element>(_distinct: kept)
    }

    // MARK: Adding and removing

    @discardableResult
    mutating func insert(_ element: Element) -> (inserted: Bool, memberAfterInsert: Element) {
        let tag: UInt64 = _HashTable.tag(of: element)
        let position: Int = _map._find(element, tag)
        if position >= 0 {
            return (inserted: false, memberAfterInsert: _map._entries._buffer.element(at: position).key)
        }
        _map._add(element, tag, _Present())
        return (inserted: true, memberAfterInsert: element)
    }

    @discardableResult
    mutating func update(with element: Element) -> Element? {
        let tag: UInt64 = _HashTable.tag(of: element)
        let position: Int = _map._find(element, tag)
        if position < 0 {
            _map._add(element, tag, _Present())
            return nil
        }
        let old: Element = _map._entries[position].key
        _map._entries[position].key = element
        return .some(old)
    }

    @discardableResult
    mutating func remove(_ element: Element) -> Element? {
        let tag: UInt64 = _HashTable.tag(of: element)
        let position: Int = _map._find(element, tag)
        if position < 0 { return nil }
        return .some(_map._remove(at: position, tag).key)
    }

    @discardableResult
    mutating func remove(at index: _Offset) -> Element { return _map.remove(at: index).key }

    @discardableResult
    mutating func removeFirst() -> Element {
        _trapIf(isEmpty, "precondition", "Can't removeFirst from an empty Set")
        return remove(at: startIndex)
    }

    mutating func popFirst() -> Element? {
        if isEmpty { return nil }
        return .some(remove(at: startIndex))
    }

    mutating func removeAll(keepingCapacity: Bool = false) { _map.removeAll(keepingCapacity: keepingCapacity) }
    mutating func reserveCapacity(_ capacity: Int) { _map.reserveCapacity(capacity) }
}

// MARK: Algebra

extension Set {
    mutating func formUnion<S: Sequence>(_ other: S) where S.Element == Element {
        if isEmpty, let same = other as? Set<Element> {
            self = same
        } else {
            for element in other { insert(element) }
        }
    }

    mutating func subtract<S: Sequence>(_ other: S) where S.Element == Element {
        if isEmpty { return }
        for element in other { remove(element) }
    }

    mutating func formIntersection<S: Sequence>(_ other: S) where S.Element == Element { self = intersection(other) }

    mutating func formSymmetricDifference<S: Sequence>(_ other: S) where S.Element == Element {
        for element in Set<Element>(other) {
            if remove(element) == nil { insert(element) }
        }
    }

    func union<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result: Set<Element> = self
        result.formUnion(other)
        return result
    }

    func subtracting<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result: Set<Element> = self
        result.subtract(other)
        return result
    }

    func intersection<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var shared: [(key: Element, value: _Present)] = []
        _match(other) { (position: Int) -> Bool in
            if position >= 0 { shared.append(_map._entries._buffer.element(at: position)) }
            return true
        }
        return shared.count == count ? self : Set<Element>(_distinct: shared)
    }

    /// Looks up the elements of `other` for as long as `goesOn` says so. It is given the position of each member the
    /// first time that it comes, and -1 for each element that is no member.
    func _match<S: Sequence>(_ other: S, _ goesOn: (Int) -> Bool) where S.Element == Element {
        var seen: [UInt64] = Array<UInt64>(repeating: 0, count: count._shiftedRight(6) &+ 1)
        for element in other {
            let position: Int = _map._find(element)
            if position >= 0 {
                let bit: UInt64 = (1 as UInt64)._shiftedLeft(UInt64(truncatingIfNeeded: position))
                if seen[position._shiftedRight(6)] & bit != 0 { continue }
                seen[position._shiftedRight(6)] |= bit
            }
            if !goesOn(position) { return }
        }
    }

    // With two sets, only the smaller need be walked.

    func subtracting(_ other: Set<Element>) -> Set<Element> {
        if count < other.count { return filter({ (element: Element) -> Bool in !other.contains(element) }) }
        var result: Set<Element> = self
        result.subtract(other)
        return result
    }

    func intersection(_ other: Set<Element>) -> Set<Element> {
        if count < other.count { return filter({ (element: Element) -> Bool in other.contains(element) }) }
        var shared: [(key: Element, value: _Present)] = []
        for entry in other._map._entries {
            let position: Int = _map._find(entry.key)
            if position >= 0 { shared.append(_map._entries._buffer.element(at: position)) }
        }
        return Set<Element>(_distinct: shared)
    }

    func isDisjoint(with other: Set<Element>) -> Bool {
        return count < other.count ? other.isDisjoint(with: _map.keys) : isDisjoint(with: other._map.keys)
    }

    mutating func formIntersection(_ other: Set<Element>) { self = intersection(other) }
    mutating func subtract(_ other: Set<Element>) { subtract(other._map.keys) }
    func isSuperset(of other: Set<Element>) -> Bool { return other.count <= count && isSuperset(of: other._map.keys) }

    func symmetricDifference<S: Sequence>(_ other: S) -> Set<Element> where S.Element == Element {
        var result: Set<Element> = self
        result.formSymmetricDifference(other)
        return result
    }

    func isSuperset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        return other.allSatisfy({ (element: Element) -> Bool in self.contains(element) })
    }

    func isDisjoint<S: Sequence>(with other: S) -> Bool where S.Element == Element {
        return isEmpty || !other.contains(where: { (element: Element) -> Bool in self.contains(element) })
    }

    func isSubset(of other: Set<Element>) -> Bool { return other.isSuperset(of: self) }
    func isSubset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        if isEmpty { return true }
        var unseen: Int = count
        _match(other) { (position: Int) -> Bool in
            if position >= 0 { unseen &-= 1 }
            return unseen > 0
        }
        return unseen == 0
    }

    func isStrictSubset(of other: Set<Element>) -> Bool { return count < other.count && isSubset(of: other) }
    func isStrictSubset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        var (unseen, hasMore): (Int, Bool) = (count, false)
        _match(other) { (position: Int) -> Bool in
            if position >= 0 { unseen &-= 1 } else { hasMore = true }
            return unseen > 0 || !hasMore
        }
        return unseen == 0 && hasMore
    }

    func isStrictSuperset(of other: Set<Element>) -> Bool { return other.isStrictSubset(of: self) }
    func isStrictSuperset<S: Sequence>(of other: S) -> Bool where S.Element == Element {
        if isEmpty { return false }
        var unseen: Int = count
        _match(other) { (position: Int) -> Bool in
            unseen = position >= 0 ? unseen &- 1 : 0
            return unseen > 0
        }
        return unseen > 0
    }
}

extension Set: Hashable, CustomStringConvertible, CustomDebugStringConvertible {
    static func == (lhs: Set<Element>, rhs: Set<Element>) -> Bool { return lhs._map == rhs._map }
    func hash(into hasher: inout Hasher) { _map.hash(into: &hasher) }

    var description: String { return _listing }
    var debugDescription: String { return _concatenate3("Set(", _listing, ")") }
}

typealias SetIndex<Element: Hashable> = Set<Element>.Index
typealias SetIterator<Element: Hashable> = Set<Element>.Iterator
