indirect enum Regex {
    case empty, char(Character), any, seq([Regex]), alt(Regex, Regex), star(Regex)
    func match(_ s: Substring, _ k: (Substring) -> Bool) -> Bool {
        switch self {
        case .empty: return k(s)
        case .char(let c): return s.first == c && k(s.dropFirst())
        case .any: return !s.isEmpty && k(s.dropFirst())
        case .seq(let rs): return rs.isEmpty ? k(s) : rs[0].match(s) { Regex.seq(Array(rs.dropFirst())).match($0, k) }
        case let .alt(a, b): return a.match(s, k) || b.match(s, k)
        case .star(let r): return k(s) || r.match(s) { $0.count < s.count && match($0, k) }
        }
    }
    static func | (a: Regex, b: Regex) -> Regex { .alt(a, b) }
    static func + (a: Regex, b: Regex) -> Regex { .seq([a, b]) }
    static func ~= (r: Regex, s: String) -> Bool { r.match(s[...], \.isEmpty) }
}
postfix operator *
postfix func * (r: Regex) -> Regex { .star(r) }
extension Regex: ExpressibleByStringLiteral { init(stringLiteral s: String) { self = .seq(s.map { $0 == "." ? .any : .char($0) }) } }
let pet: Regex = "cat" | "d.g"
let pets = pet + (", " + pet)*
for s in ["cat", "dig, cat, dog", "cow", ""] { switch s { case pets: print(s, "matches"); default: print(s, "does not") } }
