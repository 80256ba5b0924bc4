// The conditions under which a type takes a literal decide its generic arguments.
struct Rule<Output> { let name: String }
extension Rule: ExpressibleByIntegerLiteral where Output == Void {
    init(integerLiteral value: Int) { name = "skip \(value)" }
}
func show<Output>(_ rule: Rule<Output>) { print(rule.name, Output.self) }
show(3)
