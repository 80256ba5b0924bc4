// `Bool`, beyond its builtin operators.

extension Bool: Hashable, ExpressibleByBooleanLiteral, LosslessStringConvertible {
    init() { self = false }
    init(_ value: Bool) { self = value }
    init(booleanLiteral value: Bool) { self = value }

    init?(_ description: String) {
        if description == "true" {
            self = true
        } else if description == "false" {
            self = false
        } else {
            return nil
        }
    }

    var description: String { return self ? "true" : "false" }

    func hash(into hasher: inout Hasher) { hasher._mix(self ? 1 : 0) }

    mutating func toggle() { self = !self }
}
