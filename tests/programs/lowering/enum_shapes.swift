// Enums whose cases share payload slots, nested optionals, and indirect enums with and without empty cases.
final class Tag { let name: String; init(_ n: String) { name = n }; deinit { print("deinit", name) } }
enum Mixed {
    case none, flag(Bool), pair(Int, Double), text(String, Tag), swapped(Tag, String, Tag), list([Tag]), call(() -> Int)
}
indirect enum Expr { case zero, one, number(Int), sum(Expr, Expr), negated(Expr) }
indirect enum Chain { case end, link(Tag, Chain) }
enum Single { case only(Int, Tag) }

func show(_ m: Mixed) -> String {
    switch m {
    case .none: return "none"
    case .flag(true): return "yes"
    case .pair(let a, _) where a > 3: return "big"
    case .pair(let a, let b): return "\(a) \(b)"
    case .text(let s, let t), .swapped(_, let s, let t): return s + t.name
    case .call(let f): return "\(f())"
    default: return "other"
    }
}
func value(_ e: Expr) -> Int {
    switch e {
    case .zero: return 0
    case .one: return 1
    case .number(let n): return n
    case .sum(.zero, let e), .sum(let e, .zero): return value(e)
    case let .sum(a, b): return value(a) + value(b)
    case .negated(let e): return -value(e)
    }
}
func run() {
    let all: [Mixed] = [
        .none, .flag(true), .flag(false), .pair(1, 2), .pair(4, 0), .text("a", Tag("1")),
        .swapped(Tag("2"), "b", Tag("3")), .list([Tag("4")]), .call({ 7 }),
    ]
    print(all.map(show))
    let e = Expr.sum(.negated(.number(5)), .sum(.zero, .one))
    print(value(e), e)
    var maybe: Expr?? = .some(.zero)
    print(maybe as Any)
    maybe = .some(nil)
    print(maybe as Any, maybe == nil)
    let chain = Chain.link(Tag("x"), .link(Tag("y"), .end))
    if case .link(_, .link(let t, .end)) = chain { print(t.name) }
    guard case let .only(n, t) = Single.only(3, Tag("s")) else { return }
    print(n, t.name)
    for i in 0...3 {
        switch (i, i % 2 == 0) {
        case (0, _): print("zero"); fallthrough
        case (1, false): print("small")
        case (2...3, true): print("two")
        default: break
        }
    }
    for i in UInt8(253)...255 { print(i, terminator: " ") }
    print()
}
run()
