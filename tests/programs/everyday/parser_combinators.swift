// Parsers as values, and a type-erased repository.

struct Parser<A> { let run: (inout Substring) -> A? }
extension Parser {
    static func always(_ a: A) -> Self { Self { _ in a } }
    static var never: Self { .init { _ in nil } }
    func map<B>(_ f: @escaping (A) -> B) -> Parser<B> { .init { self.run(&$0).map(f) } }
    func flatMap<B>(_ f: @escaping (A) -> Parser<B>) -> Parser<B> { .init { s in let o = s; guard let b = run(&s).map(f)?.run(&s) else { s = o; return nil }; return b } }
    static func oneOf(_ ps: Self...) -> Self { .init { s in for p in ps { if let m = p.run(&s) { return m } }; return nil } }
    var many: Parser<[A]> { .init { s in var r: [A] = []; while let a = run(&s) { r.append(a) }; return r } }
    static func lazily(_ p: @escaping @autoclosure () -> Parser) -> Parser { Parser { p().run(&$0) } }
    func parse(_ s: String) -> (match: A?, rest: Substring) { var s = s[...]; return (run(&s), s) }
}
extension Parser: ExpressibleByUnicodeScalarLiteral, ExpressibleByExtendedGraphemeClusterLiteral, ExpressibleByStringLiteral where A == Void {
    typealias StringLiteralType = String; typealias UnicodeScalarLiteralType = String; typealias ExtendedGraphemeClusterLiteralType = String
    init(stringLiteral p: String) { self.init { s in guard s.hasPrefix(p) else { return nil }; s.removeFirst(p.count); return () } }
}
extension Parser where A == Int { static let int = Self { s in let d = s.prefix(while: \.isNumber); s.removeFirst(d.count); return Int(d) } }
func zip<A, B>(_ a: Parser<A>, _ b: Parser<B>) -> Parser<(A, B)> { a.flatMap { x in b.map { (x, $0) } } }
infix operator <*>: AdditionPrecedence
infix operator *>: MultiplicationPrecedence
infix operator <*: MultiplicationPrecedence
func <*> <A, B>(f: Parser<(A) -> B>, a: Parser<A>) -> Parser<B> { zip(f, a).map { f, x in f(x) } }
func *> <B>(a: Parser<Void>, b: Parser<B>) -> Parser<B> { zip(a, b).map(\.1) }
func <* <A>(a: Parser<A>, b: Parser<Void>) -> Parser<A> { zip(a, b).map { $0.0 } }
func curry<A, B, C>(_ f: @escaping (A, B) -> C) -> (A) -> (B) -> C { { a in { f(a, $0) } } }
indirect enum Expr: Hashable { case n(Int), add(Expr, Expr), mul(lhs: Expr, rhs: Expr)
    func fold<R>(n: (Int) -> R, add: (R, R) -> R, mul: (R, R) -> R) -> R {
        func go(_ e: Expr) -> R { switch e { case .n(let i): n(i); case let .add(a, b): add(go(a), go(b)); case let .mul(a, b): mul(go(a), go(b)) } }
        return go(self) } }
enum Grammar {
    static let atom: Parser<Expr> = .oneOf(Parser.int.map(Expr.n), "(" *> .lazily(sum) <* ")")
    static let product = zip(atom, ("*" *> atom).many).map { $1.reduce($0, Expr.mul) }
    static let sum: Parser<Expr> = .always(curry { (a: Expr, r: [Expr]) in r.reduce(a, Expr.add) }) <*> product <*> ("+" *> product).many
}
let (e, rest) = Grammar.sum.parse("2*(3+4)+1?")
print(e!, rest, e!.fold(n: { $0 }, add: +, mul: *), e!.fold(n: String.init, add: { "(\($0)+\($1))" }, mul: { $0 + "*" + $1 }))
protocol Repository<Model> { associatedtype Model: Identifiable; var all: [Model] { get }; mutating func save(_ m: Model) }
extension Repository { func find(_ id: Model.ID) -> Model? { all.first { $0.id == id } } }
private class _Box<M: Identifiable>: Repository { var all: [M] { fatalError() }; func save(_ m: M) { fatalError("abstract") }; func copy() -> _Box { fatalError() } }
private final class _Impl<R: Repository>: _Box<R.Model> { var base: R; init(_ b: R) { base = b }
    override var all: [R.Model] { base.all }; override func save(_ m: R.Model) { base.save(m) }; override func copy() -> _Box<R.Model> { _Impl(base) }
    deinit { print("~", type(of: base)) } }
struct AnyRepository<Model: Identifiable>: Repository { private var box: _Box<Model>
    init(_ r: some Repository<Model>) { box = _Impl(r) }
    var all: [Model] { box.all }
    mutating func save(_ m: Model) { if !isKnownUniquelyReferenced(&box) { box = box.copy() }; box.save(m) } }
struct Memory<Model: Identifiable>: Repository { private(set) var all: [Model] = []; mutating func save(_ m: Model) { all.append(m) } }
final class User: Identifiable { let name: String; init(name: String) { self.name = name }; deinit { print("~", name) } }
extension Equatable { func isEqual(to o: any Equatable) -> Bool { self == o as? Self } }
do {
    var a = AnyRepository(Memory<User>()); let u = User(name: "u"); a.save(u)
    var b: any Repository<User> = a; b.save(.init(name: "v"))
    print(a.all.count, b.all.map(\.name), a.find(u.id)?.name ?? "", ([1, "a", Expr.n(1)] as [any Equatable]).map { $0.isEqual(to: Expr.n(1)) })
    print(Set<AnyHashable>([1, "a", 1, Expr.n(1)]).count)
}
