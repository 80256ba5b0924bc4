// `Optional`.

enum Optional<Wrapped> {
    case none
    case some(Wrapped)
}

extension Optional: ExpressibleByNilLiteral, CustomDebugStringConvertible {
    init(_ value: Wrapped) { self = .some(value) }
    init(nilLiteral: ()) { self = .none }

    var unsafelyUnwrapped: Wrapped { return self! }

    func map<U>(_ transform: (Wrapped) throws -> U) rethrows -> U? {
        guard let value = self else { return nil }
        let mapped: U = try transform(value)
        return .some(mapped)
    }

    func flatMap<U>(_ transform: (Wrapped) throws -> U?) rethrows -> U? {
        guard let value = self else { return nil }
        return try transform(value)
    }

    mutating func take() -> Wrapped? {
        let value: Wrapped? = self
        self = .none
        return value
    }

    var debugDescription: String {
        guard let value = self else { return "nil" }
        return _concatenate3("Optional(", _debugDescribe(value), ")")
    }
}

extension Optional: Equatable where Wrapped: Equatable {
    static func == (lhs: Wrapped?, rhs: Wrapped?) -> Bool {
        if let left = lhs {
            guard let right = rhs else { return false }
            return left == right
        }
        return rhs == nil
    }
}

extension Optional: Hashable where Wrapped: Hashable {
    func hash(into hasher: inout Hasher) {
        if let value = self {
            hasher._mix(1)
            value.hash(into: &hasher)
        } else {
            hasher._mix(0)
        }
    }
}
