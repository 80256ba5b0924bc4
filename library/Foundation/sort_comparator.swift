// Sorting by comparators.

enum SortOrder: Hashable {
    case forward, reverse
}

protocol SortComparator<Compared>: Hashable {
    associatedtype Compared
    var order: SortOrder { get set }
    func compare(_ lhs: Compared, _ rhs: Compared) -> ComparisonResult
}

extension Sequence {
    func sorted<C: SortComparator>(using comparator: C) -> [Element] where C.Compared == Element {
        return sorted(using: CollectionOfOne<C>(comparator))
    }

    /// A later comparator decides only where the earlier ones do not.
    func sorted<S: Sequence>(using comparators: S) -> [Element]
    where S.Element: SortComparator, S.Element.Compared == Element {
        return sorted { (lhs: Element, rhs: Element) -> Bool in
            comparators.lazy.map { $0.compare(lhs, rhs) }.first { $0 != .orderedSame } == .orderedAscending
        }
    }
}

extension MutableCollection where Self: RandomAccessCollection {
    mutating func sort<C: SortComparator>(using comparator: C) where C.Compared == Element {
        _overwrite(startIndex..<endIndex, with: sorted(using: comparator))
    }

    mutating func sort<S: Sequence>(using comparators: S)
    where S.Element: SortComparator, S.Element.Compared == Element {
        _overwrite(startIndex..<endIndex, with: sorted(using: comparators))
    }
}
