indirect enum Term: Hashable { case v(String), lam(String, body: Term), app(Term, Term) }
extension Term: CustomStringConvertible, ExpressibleByStringLiteral {
    init(stringLiteral s: String) { self = .v(s) }
    var description: String { switch self { case .v(let n): n; case let .lam(x, b): "λ\(x).\(b)"; case let .app(f, a): "(\(f) \(a))" } }
    var free: Set<String> { switch self { case .v(let n): [n]; case let .lam(x, b): b.free.subtracting([x]); case let .app(f, a): f.free.union(a.free) } }
    func callAsFunction(_ args: Term...) -> Term { args.reduce(self, Term.app) }
    func replacing(_ x: String, with t: Term) -> Term {
        switch self {
        case .v(x): return t
        case .v, .lam(x, _): return self
        case .app(let f, let a): return .app(f.replacing(x, with: t), a.replacing(x, with: t))
        case .lam(let y, let b) where t.free.contains(y): return Term.lam(y + "'", body: b.replacing(y, with: .v(y + "'"))).replacing(x, with: t)
        case .lam(let y, var b): b = b.replacing(x, with: t); return .lam(y, body: b)
        }
    }
    var step: Term? {
        switch self {
        case let .app(.lam(x, b), a): b.replacing(x, with: a)
        case let .app(f, a): f.step.map { .app($0, a) } ?? a.step.map { .app(f, $0) }
        case let .lam(x, b): b.step.map { .lam(x, body: $0) }
        case .v: nil
        }
    }
}
func church(_ n: Int) -> Term { .lam("f", body: .lam("x", body: (0..<n).reduce("x") { t, _ in .app("f", t) })) }
let times = Term.lam("m", body: .lam("n", body: .lam("f", body: .app("m", .app("n", "f")))))
let trace = Array(sequence(first: times(church(2), church(2)), next: \.step))
print(trace.count, trace.last!, trace.last == church(4), Set(trace).count)
