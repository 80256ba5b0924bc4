enum Token: CustomStringConvertible {
    case num(Int), op(Op), paren(open: Bool)
    var description: String { switch self { case .num(let n): return "\(n)"; case .op(let o): return String(o.rawValue); case .paren(let o): return o ? "(" : ")" } }
}
enum Op: Character {
    case add = "+", sub = "-", mul = "*", pow = "^"
    var precedence: Int { [.add: 1, .sub: 1, .mul: 2][self] ?? 3 }
    var apply: (Int, Int) -> Int {
        switch self { case .add: return (+); case .sub: return (-); case .mul: return (*); case .pow: return { b, e in (0..<e).reduce(1) { r, _ in r * b } } }
    }
}
func postfix(_ s: String) -> [Token] {
    let tokens: [Token] = s.split(separator: " ").map { w in Int(w).map { .num($0) } ?? Op(rawValue: w.first!).map { .op($0) } ?? .paren(open: w == "(") }
    var out = [Token](), stack = [Token]()
    for t in tokens {
        switch t {
        case .num: out.append(t)
        case .op(let o): while case .op(let top)? = stack.last, top.precedence >= o.precedence, o != .pow { out.append(stack.removeLast()) }; fallthrough
        case .paren(true): stack.append(t)
        case .paren(false): while let top = stack.popLast(), case .op = top { out.append(top) }
        }
    }
    return out + stack.reversed()
}
let rpn = postfix("3 + 4 * ( 2 - 5 ) ^ 2 ^ 1")
print(rpn, rpn.reduce(into: [Int]()) { st, t in
    if case .num(let n) = t { st.append(n) } else if case .op(let o) = t { let r = st.removeLast(); st[st.count - 1] = o.apply(st.last!, r) }
})
