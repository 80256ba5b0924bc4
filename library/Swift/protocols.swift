// The basic protocols: equality, order, identity, raw values, descriptions and literals.

protocol Equatable {
    static func == (lhs: Self, rhs: Self) -> Bool
}

extension Equatable {
    static func != (lhs: Self, rhs: Self) -> Bool { return !(lhs == rhs) }
}

func ~= <T: Equatable>(pattern: T, value: T) -> Bool { return pattern == value }

// All four are requirements so that generic code orders a NaN as concrete code does.
protocol Comparable: Equatable {
    static func < (lhs: Self, rhs: Self) -> Bool
    static func <= (lhs: Self, rhs: Self) -> Bool
    static func > (lhs: Self, rhs: Self) -> Bool
    static func >= (lhs: Self, rhs: Self) -> Bool
}

extension Comparable {
    static func <= (lhs: Self, rhs: Self) -> Bool { return !(rhs < lhs) }
    static func > (lhs: Self, rhs: Self) -> Bool { return rhs < lhs }
    static func >= (lhs: Self, rhs: Self) -> Bool { return !(lhs < rhs) }
}

protocol Identifiable<ID> {
    associatedtype ID: Hashable
    var id: ID { get }
}

extension Identifiable where Self: AnyObject {
    var id: ObjectIdentifier { return ObjectIdentifier(self) }
}

protocol RawRepresentable<RawValue> {
    associatedtype RawValue
    init?(rawValue: RawValue)
    var rawValue: RawValue { get }
}

@_disfavoredOverload func == <T: RawRepresentable>(lhs: T, rhs: T) -> Bool where T.RawValue: Equatable {
    return lhs.rawValue == rhs.rawValue
}

@_disfavoredOverload func != <T: RawRepresentable>(lhs: T, rhs: T) -> Bool where T.RawValue: Equatable {
    return lhs.rawValue != rhs.rawValue
}

protocol CaseIterable {
    associatedtype AllCases: Collection = [Self] where AllCases.Element == Self
    static var allCases: AllCases { get }
}

// The checker takes every type to conform to these.
protocol Sendable {}
protocol BitwiseCopyable {}

// MARK: Descriptions

protocol CustomStringConvertible {
    var description: String { get }
}

protocol CustomDebugStringConvertible {
    var debugDescription: String { get }
}

protocol CustomPlaygroundDisplayConvertible {
    var playgroundDescription: Any { get }
}

protocol LosslessStringConvertible: CustomStringConvertible {
    init?(_ description: String)
}
