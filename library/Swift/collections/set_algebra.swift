// `SetAlgebra`, and `OptionSet`: a set of flags in the bits of an integer.

protocol SetAlgebra<Element>: Equatable, ExpressibleByArrayLiteral {
    associatedtype Element

    init()
    init<S: Sequence>(_ elements: S) where S.Element == Element

    var isEmpty: Bool { get }
    func contains(_ member: Element) -> Bool
    func isSubset(of other: Self) -> Bool
    func isSuperset(of other: Self) -> Bool
    func isDisjoint(with other: Self) -> Bool

    func union(_ other: Self) -> Self
    func intersection(_ other: Self) -> Self
    func symmetricDifference(_ other: Self) -> Self
    func subtracting(_ other: Self) -> Self

    @discardableResult mutating func insert(_ member: Element) -> (inserted: Bool, memberAfterInsert: Element)
    @discardableResult mutating func update(with member: Element) -> Element?
    @discardableResult mutating func remove(_ member: Element) -> Element?
    mutating func formUnion(_ other: Self)
    mutating func formIntersection(_ other: Self)
    mutating func formSymmetricDifference(_ other: Self)
    mutating func subtract(_ other: Self)
}

extension SetAlgebra {
    init<S: Sequence>(_ elements: S) where S.Element == Element {
        self.init()
        for element in elements { insert(element) }
    }

    init(arrayLiteral elements: Element...) { self.init(elements) }

    var isEmpty: Bool { return self == Self() }
    func isSubset(of other: Self) -> Bool { return intersection(other) == self }
    func isSuperset(of other: Self) -> Bool { return other.isSubset(of: self) }
    func isStrictSubset(of other: Self) -> Bool { return other.isStrictSuperset(of: self) }
    func isStrictSuperset(of other: Self) -> Bool { return isSuperset(of: other) && self != other }
    func isDisjoint(with other: Self) -> Bool { return intersection(other).isEmpty }
    func subtracting(_ other: Self) -> Self { return intersection(symmetricDifference(other)) }
    mutating func subtract(_ other: Self) { formIntersection(symmetricDifference(other)) }
}

protocol OptionSet: SetAlgebra, RawRepresentable {
    associatedtype Element = Self
    init(rawValue: RawValue)
}

extension OptionSet {
    func union(_ other: Self) -> Self {
        var result: Self = self
        result.formUnion(other)
        return result
    }

    func intersection(_ other: Self) -> Self {
        var result: Self = self
        result.formIntersection(other)
        return result
    }

    func symmetricDifference(_ other: Self) -> Self {
        var result: Self = self
        result.formSymmetricDifference(other)
        return result
    }
}

extension OptionSet where Element == Self {
    func contains(_ member: Self) -> Bool { return isSuperset(of: member) }

    @discardableResult
    mutating func insert(_ member: Self) -> (inserted: Bool, memberAfterInsert: Self) {
        let isNew: Bool = !contains(member)
        formUnion(member)
        return (inserted: isNew, memberAfterInsert: member)
    }

    @discardableResult
    mutating func update(with member: Self) -> Self? {
        let common: Self = intersection(member)
        formUnion(member)
        return common.isEmpty ? nil : .some(common)
    }

    @discardableResult
    mutating func remove(_ member: Self) -> Self? {
        let common: Self = intersection(member)
        subtract(member)
        return common.isEmpty ? nil : .some(common)
    }
}

extension OptionSet where RawValue: FixedWidthInteger {
    init() { self.init(rawValue: 0) }

    mutating func formUnion(_ other: Self) { self = Self(rawValue: rawValue | other.rawValue) }
    mutating func formIntersection(_ other: Self) { self = Self(rawValue: rawValue & other.rawValue) }
    mutating func formSymmetricDifference(_ other: Self) { self = Self(rawValue: rawValue ^ other.rawValue) }
}
