// The moments at which temporaries die around chains, conditions, casts, subscripts and assignments.
final class T {
    let n: String; var next: T?; var items: [T] = []; var pair: (T, T)? = nil
    init(_ n: String) { self.n = n }
    func with(_ o: T) -> T? { print("with", n, o.n); return o }
    subscript(k: T) -> T { get { print("get"); return T("got") } set { print("set", newValue.n) } }
    var computed: T { get { T("computed") } set { print("set computed") } }
    deinit { print("deinit", n) }
}
struct S { var a: T; var b: T; func use() -> Int { print("use"); return 1 } }
enum E { case two(T, T), no }
func m(_ s: String) -> Int { print(s); return 0 }
func opt(_ n: String) -> T? { T(n) }
func two() -> (T, T) { (T("p0"), T("p1")) }
func many(_ ts: T...) -> Int { m("many") }
func run() {
    _ = (opt("a")?.with(T("b"))?.n.count ?? 0) + m("after chain")
    _ = (opt("c") ?? T("d")).n.count + m("after coalesce")
    _ = S(a: T("e"), b: T("f")).a.n.count + m("after part")
    _ = S(a: T("g"), b: T("h")).use() + m("after use")
    _ = [T("i"), T("j")][0].n.count + m("after element")
    _ = many(T("k"), T("l")) + m("after variadic")
    T("m")[T("n")] = T("o"); _ = m("after set")
    T("q").computed = T("r"); _ = m("after computed")
    T("s").next = T("t"); _ = m("after field")
    if let u = opt("u"), let v = opt("v"), u === v { print("no") } else { _ = m("else") }
    if opt("w") != nil && m("rhs") == 0 { _ = m("body") }
    if (T("x") as Any) is Int { print("no") } else { _ = m("not int") }
    switch E.two(T("y"), T("z")) { case .two(let y, _): _ = m("case " + y.n); case .no: break }
    _ = m("after switch")
    let (first, second) = two(); _ = m(first.n + second.n)
    print(T("pa").n, T("pb"), T("pc"))
    var k = 0
    while let w = k < 2 ? opt("w\(k)") : nil { k += 1; _ = m("loop " + w.n) }
    for t in [T("f0"), T("f1")] where t.n == "f1" { _ = m("for") }
    for (i, t) in [T("e0"), T("e1")].enumerated() { _ = m("enum \(i) \(t.n)") }
    _ = m("after for")
    let v = m("x") == 0 ? T("yes") : T("no")
    let f = { [c = T("cap"), weak v] in _ = m("closure \(c.n) \(v?.n ?? "")") }
    f()
    var s = S(a: T("s0"), b: T("s1"))
    s = S(a: T("s2"), b: s.a)
    _ = m("end " + s.a.n)
}
run()
