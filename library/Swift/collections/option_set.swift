// `OptionSet`: a set of flags in the bits of an integer.

protocol OptionSet: RawRepresentable, Equatable, ExpressibleByArrayLiteral
where RawValue: FixedWidthInteger, ArrayLiteralElement == Self {
    init(rawValue: RawValue)
}

extension OptionSet {
    init() { self.init(rawValue: 0) }

    init(arrayLiteral elements: Self...) {
        self.init()
        for element in elements { formUnion(element) }
    }

    static func == (lhs: Self, rhs: Self) -> Bool { return lhs.rawValue == rhs.rawValue }

    var isEmpty: Bool { return rawValue == 0 }

    func contains(_ member: Self) -> Bool { return rawValue & member.rawValue == member.rawValue }
    func isSubset(of other: Self) -> Bool { return other.contains(self) }
    func isSuperset(of other: Self) -> Bool { return contains(other) }
    func isDisjoint(with other: Self) -> Bool { return intersection(other).isEmpty }

    func union(_ other: Self) -> Self { return Self(rawValue: rawValue | other.rawValue) }
    func intersection(_ other: Self) -> Self { return Self(rawValue: rawValue & other.rawValue) }
    func symmetricDifference(_ other: Self) -> Self { return Self(rawValue: rawValue ^ other.rawValue) }
    func subtracting(_ other: Self) -> Self { return Self(rawValue: rawValue & ~other.rawValue) }

    mutating func formUnion(_ other: Self) { self = union(other) }
    mutating func formIntersection(_ other: Self) { self = intersection(other) }
    mutating func formSymmetricDifference(_ other: Self) { self = symmetricDifference(other) }
    mutating func subtract(_ other: Self) { self = subtracting(other) }

    @discardableResult
    mutating func insert(_ member: Self) -> (inserted: Bool, memberAfterInsert: Self) {
        let isNew: Bool = !contains(member)
        formUnion(member)
        return (inserted: isNew, memberAfterInsert: member)
    }

    @discardableResult
    mutating func remove(_ member: Self) -> Self? {
        let common: Self = intersection(member)
        if common.isEmpty { return nil }
        subtract(member)
        return .some(common)
    }
}
