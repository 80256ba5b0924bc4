indirect enum Expr {
    case number(Int)
    case variable(name: String)
    case add(Expr, Expr)
    case multiply(Expr, Expr)
    case negate(Expr)
}
func simplify(_ e: Expr) -> Expr {
    switch e {
    case .add(.number(0), let x), .add(let x, .number(0)): return simplify(x)
    case .multiply(.number(1), let x), .multiply(let x, .number(1)): return simplify(x)
    case .multiply(.number(0), _), .multiply(_, .number(0)): return .number(0)
    case let .add(.number(a), .number(b)): return .number(a + b)
    case .negate(.negate(let x)): return simplify(x)
    case let .add(a, b): return .add(simplify(a), simplify(b))
    case let .multiply(a, b): return .multiply(simplify(a), simplify(b))
    default: return e
    }
}
func show(_ e: Expr) -> String {
    switch e {
    case .number(let n) where n < 0: return "(\(n))"
    case .number(let n): return "\(n)"
    case .variable(name: let name): return name
    case let .add(a, b): return "(" + show(a) + " + " + show(b) + ")"
    case let .multiply(a, b): return show(a) + "*" + show(b)
    case .negate(let a): return "-" + show(a)
    }
}
let x = Expr.variable(name: "x")
let samples: [Expr] = [.add(.number(0), x), .multiply(.add(.number(2), .number(-5)), .negate(.negate(x))), .multiply(x, .number(0))]
for s in samples { print(show(s), "=>", show(simplify(s))) }
print(samples[0])
if case .multiply(let left, _) = samples[1], case .add = left { print(left) }
