// Result builders that change the type, a custom interpolation type, and the types that literals are made from.
protocol View { func draw() -> String }
struct Text: View { let s: String; init(_ s: String) { self.s = s }; func draw() -> String { s } }
struct Empty: View { func draw() -> String { "-" } }
struct Pair<A: View, B: View>: View { let a: A, b: B; func draw() -> String { a.draw() + "," + b.draw() } }
enum Either<A: View, B: View>: View { case a(A), b(B); func draw() -> String { switch self { case .a(let a): a.draw(); case .b(let b): b.draw() } } }
extension Optional: View where Wrapped: View { func draw() -> String { self?.draw() ?? "nil" } }
extension Array: View where Element: View { func draw() -> String { map { $0.draw() }.joined(separator: ";") } }
@resultBuilder struct VB {
    static func buildBlock() -> Empty { Empty() }
    static func buildPartialBlock<A: View>(first: A) -> A { first }
    static func buildPartialBlock<A: View, B: View>(accumulated: A, next: B) -> Pair<A, B> { Pair(a: accumulated, b: next) }
    static func buildOptional<A: View>(_ a: A?) -> A? { a }
    static func buildEither<A: View, B: View>(first: A) -> Either<A, B> { .a(first) }
    static func buildEither<A: View, B: View>(second: B) -> Either<A, B> { .b(second) }
    static func buildArray<A: View>(_ a: [A]) -> [A] { a }
}
struct Stack<C: View>: View { @VB let content: () -> C; func draw() -> String { "[" + content().draw() + "]" } }
protocol Screen { associatedtype Body: View; @VB var body: Body { get } }
struct Home: Screen {
    var n = 2
    var body: some View {
        Text("a")
        if n == 1 { Text("one") } else if n == 2 { Empty() } else { Stack { Text("x"); Text("y") } }
        if n > 5 { Text("big") } else if n > 1 { Empty() }
        Stack { for i in 0..<n { Text("\(i)") } }
        Stack {}
    }
}
print(Home().body.draw(), type(of: Home().body))
@VB func five(_ n: Int) -> some View { switch n { case 0: Text("0"); case 1: Empty(); case 2: Text("2"); case 3: Empty(); default: Text("n") } }
print(five(2).draw(), type(of: five(1)))
@VB func six(_ n: Int) -> some View { switch n { case 0: Text("0"); case 1: Empty(); case 2: Text("2"); case 3: Empty(); case 4: Empty(); default: Text("n") } }
print(type(of: six(1)))
@resultBuilder enum AB<E> {
    static func buildExpression(_ e: E) -> [E] { [e] }
    static func buildExpression(_ e: [E]) -> [E] { e }
    static func buildBlock(_ p: [E]...) -> [E] { p.flatMap { $0 } }
    static func buildOptional(_ p: [E]?) -> [E] { p ?? [] }
    static func buildFinalResult(_ p: [E]) -> [E] { print("final"); return p }
}
extension Array { init(@AB<Element> make: () -> [Element]) { self = make() } }
enum C { case r, g }
let cs = [C](make: { C.r; if true { C.g }; [C.r, .g] })
print(cs, Array(make: { 1; 2 }), Array<Double>(make: { return [1] }))
func each(_ xs: [Int], @AB<String> _ f: (Int) -> [String]) -> [String] { xs.flatMap(f) }
print(each([1, 2]) { "n\($0)" }, each([3]) { x in let y = x * 2; "\(y)"; "z" })
struct SQL: ExpressibleByStringInterpolation {
    var text = "", args: [Int] = []
    struct StringInterpolation: StringInterpolationProtocol {
        var text = "", args: [Int] = []
        init(literalCapacity: Int, interpolationCount: Int) { print(literalCapacity, interpolationCount) }
        mutating func appendLiteral(_ s: String) { text += "<\(s)>" }
        mutating func appendInterpolation(_ n: Int) { text += "?"; args.append(n) }
        mutating func appendInterpolation(raw c: C) { text += "\(c)" }
    }
    init(stringLiteral s: String) { text = s }
    init(stringInterpolation i: StringInterpolation) { text = i.text; args = i.args }
}
let q: SQL = "select \(raw: .r)\(3) é", p: SQL = "plain"
print(q, p, [1, 2].map { "a\($0)" + "b" })
struct Tag: ExpressibleByStringInterpolation { let s: String; init(stringLiteral v: String) { s = v } }
let t: Tag = "x\(1)"
struct St: ExpressibleByStringLiteral { let s: String; init(stringLiteral v: StaticString) { s = "\(v)" } }
struct Us: ExpressibleByUnicodeScalarLiteral { let v: UInt32; init(unicodeScalarLiteral v: Unicode.Scalar) { self.v = v.value } }
print(t, "q" as St, "a" as Us, 7.038531e-26 as Float)
