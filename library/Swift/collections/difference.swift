// The difference between two collections, by Myers's greedy algorithm.

struct CollectionDifference<ChangeElement>: Collection {
    enum Change {
        case insert(offset: Int, element: ChangeElement, associatedWith: Int?)
        case remove(offset: Int, element: ChangeElement, associatedWith: Int?)

        var _parts: (isInsertion: Bool, offset: Int, element: ChangeElement, partner: Int?) {
            switch self {
            case .insert(let offset, let element, let partner): return (true, offset, element, partner)
            case .remove(let offset, let element, let partner): return (false, offset, element, partner)
            }
        }
    }

    typealias Element = Change
    typealias Index = _Offset

    /// Each is in the order of its offsets.
    let insertions: [Change]
    let removals: [Change]

    var startIndex: _Offset { return _Offset(_value: 0) }
    var endIndex: _Offset { return _Offset(_value: removals.count + insertions.count) }

    /// The changes come in an order in which they can be applied: removals from the end, then insertions from the
    /// start.
    subscript(position: _Offset) -> Change {
        let beyond: Int = position._value - removals.count
        return beyond < 0 ? removals[-beyond - 1] : insertions[beyond]
    }
}

extension CollectionDifference {
    init?<C: Collection>(_ changes: C) where C.Element == Change {
        let sorted: [Change] = changes.sorted { $0._parts.offset < $1._parts.offset }
        self.init(
            insertions: sorted.filter { $0._parts.isInsertion }, removals: sorted.filter { !$0._parts.isInsertion })
        for list in [insertions, removals] where Set(list.map { $0._parts.offset }).count < list.count { return nil }
    }

    func inverse() -> CollectionDifference<ChangeElement> {
        let flip = { (change: Change) -> Change in
            let (isInsertion, offset, element, partner) = change._parts
            if isInsertion { return .remove(offset: offset, element: element, associatedWith: partner) }
            return .insert(offset: offset, element: element, associatedWith: partner)
        }
        return CollectionDifference<ChangeElement>(insertions: removals.map(flip), removals: insertions.map(flip))
    }
}

extension CollectionDifference.Change: Equatable where ChangeElement: Equatable {}
extension CollectionDifference: Equatable where ChangeElement: Equatable {}

extension CollectionDifference where ChangeElement: Hashable {
    /// Pairs the removal and the insertion of each element that has exactly one of both.
    func inferringMoves() -> CollectionDifference<ChangeElement> {
        let added: [ChangeElement: [Change]] = Dictionary(grouping: insertions) { $0._parts.element }
        let removed: [ChangeElement: [Change]] = Dictionary(grouping: removals) { $0._parts.element }
        let pair = { (change: Change) -> Change in
            let (isInsertion, offset, element, _) = change._parts
            guard let to = added[element], let from = removed[element], to.count == 1, from.count == 1 else {
                return change
            }
            if isInsertion { return .insert(offset: offset, element: element, associatedWith: from[0]._parts.offset) }
            return .remove(offset: offset, element: element, associatedWith: to[0]._parts.offset)
        }
        return CollectionDifference<ChangeElement>(insertions: insertions.map(pair), removals: removals.map(pair))
    }
}

extension BidirectionalCollection {
    func difference<C: BidirectionalCollection>(
        from other: C, by areEquivalent: (C.Element, Element) -> Bool
    ) -> CollectionDifference<Element> where C.Element == Element {
        let (old, new) = (other._toArray(), _toArray())
        // `reach[d][i]` is how far into `old` a path with `d` changes gets, if `i` of them are removals.
        var reach: [[Int]] = []
        let isInsertion = { (before: [Int], i: Int) -> Bool in
            i == 0 || (i < before.count && before[i - 1] < before[i])
        }
        var removed: Int? = nil
        while removed == nil {
            let (d, before) = (reach.count, reach.last ?? [0])
            var row: [Int] = []
            for i in 0...d where removed == nil {
                var x: Int = isInsertion(before, i) ? before[i] : before[i - 1] + 1
                let lead: Int = d - 2 * i
                while x < old.count && x + lead < new.count && areEquivalent(old[x], new[x + lead]) { x += 1 }
                row.append(x)
                if x >= old.count && x + lead >= new.count { removed = i }
            }
            reach.append(row)
        }
        var changes: [CollectionDifference<Element>.Change] = []
        var i: Int = removed!
        for (d, before) in reach.dropLast().enumerated().reversed() {
            if isInsertion(before, i) {
                let y: Int = before[i] + d - 2 * i
                changes.append(.insert(offset: y, element: new[y], associatedWith: nil))
            } else {
                i -= 1
                changes.append(.remove(offset: before[i], element: old[before[i]], associatedWith: nil))
            }
        }
        return CollectionDifference<Element>(changes)!
    }
}

extension BidirectionalCollection where Element: Equatable {
    func difference<C: BidirectionalCollection>(from other: C) -> CollectionDifference<Element>
    where C.Element == Element {
        return difference(from: other, by: { (left: Element, right: Element) -> Bool in left == right })
    }
}

extension RangeReplaceableCollection {
    func applying(_ difference: CollectionDifference<Element>) -> Self? {
        let removed: Set<Int> = Set<Int>(difference.removals.map { $0._parts.offset })
        var kept: ArraySlice<Element> = ArraySlice<Element>(
            enumerated().filter { !removed.contains($0.offset) }.map { $0.element })
        guard kept.count + removed.count == count else { return nil }
        var result: [Element] = []
        for insertion in difference.insertions {
            let gap: Int = insertion._parts.offset - result.count
            guard gap <= kept.count else { return nil }
            result.append(contentsOf: kept.prefix(gap))
            result.append(insertion._parts.element)
            kept.removeFirst(gap)
        }
        return Self(result + kept)
    }
}
