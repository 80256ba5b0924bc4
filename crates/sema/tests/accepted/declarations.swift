// Protocols, generics, wrappers and classes as programs combine them.
import Foundation
protocol Observer: AnyObject { associatedtype V; func on(_ v: V) }
final class AnyObs<V>: Observer { private let f: (V) -> Void; init<O: Observer>(_ o: O) where O.V == V { f = o.on }; func on(_ v: V) { f(v) } }
protocol Del: AnyObject { var id: Int { get set }; func did(_ s: String) }
extension Del { func did(_ s: String) {} }
class VC: Del { var id = 0; weak var d: (any Del)?; var label: String!; var kids: [VC] = []; unowned var p: VC?
  var cb: ((Result<Int, Error>) -> Void)?
  func go() { d?.id = 3; d?.id += 1; label = "a"; label += "b"; print(label.count, label + "x", label == "a", label ?? "", [label].count)
    cb = { [weak self] r in guard let self else { return }; switch r { case .success(let n): id = n; did("x"); case .failure: break } }
    cb = { [weak self] in if case .success(let n) = $0 { self?.id = n } }
    cb = { [weak self] _ in self?.go() }; cb?(.success(1)); kids.forEach { $0.p = self }; kids.removeAll { $0 === self }
    let h = { [weak self] in self?.id ?? 0 }; print(h() + 1) } }
@propertyWrapper struct Clamp<T: Comparable> { private var v: T; let r: ClosedRange<T>
  init(wrappedValue: T, _ r: ClosedRange<T>) { self.r = r; v = min(max(wrappedValue, r.lowerBound), r.upperBound) }
  var wrappedValue: T { get { v } set { v = newValue } }; var projectedValue: Bool { v == r.upperBound } }
@propertyWrapper struct Weak<T: AnyObject> { weak var wrappedValue: T? }
struct Pl { @Clamp(0...10) var hp = 5; @Clamp(0...1) var x: Double = 0.5; @Weak var vc: VC? }
var pl = Pl(hp: 3)
pl.hp += 1
print(pl.$hp, Pl().x)
func loc() { @Clamp(0...3) var a = 1; a = 5; var b = 0 { didSet { print(oldValue, b) } }; b += 1; lazy var c = a + 1; var d: Int { c * 2 }; print(d, $a) }
indirect enum J: ExpressibleByIntegerLiteral, ExpressibleByStringLiteral, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral, ExpressibleByNilLiteral, ExpressibleByBooleanLiteral { case n(Int), s(String), a([J]), o([String: J]), null, b(Bool)
  init(integerLiteral v: Int) { self = .n(v) }; init(stringLiteral v: String) { self = .s(v) }; init(arrayLiteral e: J...) { self = .a(e) }
  init(dictionaryLiteral e: (String, J)...) { self = .o(.init(uniqueKeysWithValues: e)) }; init(nilLiteral: ()) { self = .null }; init(booleanLiteral v: Bool) { self = .b(v) }
  subscript(k: String) -> J? { if case .o(let d) = self { d[k] } else { nil } } }
let j: J = ["a": [1, "x", nil, true]]
struct Parser<T> { let run: (inout Substring) -> T?
  func map<U>(_ f: @escaping (T) -> U) -> Parser<U> { Parser<U> { s in self.run(&s).map(f) } }
  func or(_ o: Parser) -> Parser { Parser { s in run(&s) ?? o.run(&s) } }
  static func pure(_ x: T) -> Self { .init { _ in x } } }
extension Parser where T == Int { static let int = Parser { s in let p = s.prefix(while: \.isNumber); s.removeFirst(p.count); return Int(p) } }
let pp = Parser.int.map { $0 + 1 }.or(.pure(3))
struct Heap<T> { var e: [T] = []; let less: (T, T) -> Bool; init(by less: @escaping (T, T) -> Bool) { self.less = less } }
extension Heap where T: Comparable { init() { self.init(by: <) } }
var h = Heap<(d: Int, n: Int)> { $0.d < $1.d }
h.e.append((0, 1))
var h2 = Heap<Int>(by: >)
var dist = [String: Int]()
var q = [(0, 0)]
let dirs = [(0, 1), (-1, 0)]
while let (x, y) = q.popLast() { for (dx, dy) in dirs where (0..<3).contains(x + dx) && 0..<3 ~= y + dy { dist["\(x)", default: .max] = min(dist["a"] ?? Int.max, 1) } }
protocol Animal { associatedtype Food; func eat(_ f: Food); func make() -> Food }
struct Cow: Animal { func eat(_ f: Int) {}; func make() -> Int { 1 } }
func feed(_ a: some Animal) { a.eat(a.make()) }
let zoo: [any Animal] = [Cow()]
zoo.forEach { feed($0) }
print(zoo[0].make())
extension Equatable { func isEq(_ o: any Equatable) -> Bool { guard let o = o as? Self else { return false }; return self == o } }
let eqs: [any Equatable] = [1, "a"]
print(eqs[0].isEq(eqs[1]))
final class DI { var f: [ObjectIdentifier: () -> Any] = [:]; func reg<T>(_ t: T.Type, _ m: @escaping () -> T) { f[ObjectIdentifier(t)] = m }
  func get<T>(_ t: T.Type = T.self) -> T { f[ObjectIdentifier(t)]!() as! T } }
let di = DI()
di.reg(Del.self) { VC() }
let dd: Del = di.get()
print(di.get((any Del).self).id, String(describing: Int.self), "\(VC.self)")
enum Suit: Int, CaseIterable, Comparable { case a = 1, b; static func < (l: Self, r: Self) -> Bool { l.rawValue < r.rawValue }
  mutating func next() { self = Self(rawValue: rawValue + 1) ?? .a } }
enum Pri: Comparable { case lo, hi }
print(Pri.lo < .hi, [Pri.hi].max()!, Suit.allCases.flatMap { s in (1...2).map { (s, $0) } })
let s: Suit? = .a
switch s { case .a: break; case .b?: break; case nil: break }
switch s { case .some(.a), .none: break; default: break }
switch Suit.a { case .a ... .b: break; default: break }
struct M { var g: [Double]; subscript(r: Int, c: Int = 0) -> Double { get { g[r] } set { g[r] = newValue } }; static subscript(i: Int) -> M { M(g: []) }; func callAsFunction(_ x: Int) -> Int { x } }
var m = M[1]
m[0] *= 2
print(m(1))
func memo<A: Hashable, B>(_ f: @escaping ((A) -> B, A) -> B) -> (A) -> B { var c = [A: B](); func g(_ a: A) -> B { if let r = c[a] { return r }; let r = f(g, a); c[a] = r; return r }; return g }
let fib = memo { (f: (Int) -> Int, n: Int) in n < 2 ? n : f(n - 1) + f(n - 2) }
let fib2: (Int) -> Int = memo { f, n in n < 2 ? n : f(n - 1) + f(n - 2) }
func retry<T>(_ n: Int = 3, body: () throws -> T, onErr: (Error) -> Void = { _ in }) -> T? { try? body() }
print(retry { 1 } onErr: { print($0) } as Any, retry(2) { "a" } ?? "")
struct Pt { var x, y: Int }
extension Pt: Hashable, CustomStringConvertible { var description: String { "\(x)" }; init(_ a: Int) { self.init(x: a, y: a) } }
class K: Equatable { let a = 1 }
func == (l: K, r: K) -> Bool { l.a == r.a }
print([K()].contains(K()), K() != K())
let total = [Pt(1)].reduce(0) { $0 + Double($1.x) * 1.5 }
let (mn, mx) = [1].reduce((Int.max, Int.min)) { (min($0.0, $1), max($0.1, $1)) }
let byX = [Pt(1)].reduce(into: [Int: [Pt]]()) { $0[$1.x, default: []].append($1) }
let labels = (1...3).map { i -> String in switch (i % 3, i % 5) { case (0, 0): return "FB"; default: return "\(i)" } }
let l2 = (1...3).map { if $0 > 1 { "a" } else { "b" } }
let l3 = ["a"].compactMap { w -> Int? in nil }
let l4 = [1].compactMap { $0 > 1 ? $0 : nil }
let l5 = [1].compactMap { x in if x > 1 { return nil }; return x } as [Int]
typealias Handler<T> = (T) -> Void
var hs: [Handler<Int>] = []
hs.append { print($0) }
hs += [{ _ in }]
hs.forEach { $0(1) }
func variadic(_ xs: Any..., sep: String = "") {}
variadic(1, "a", [1], nil as Int? as Any)
let str = "a,b"
if let i = str.firstIndex(of: ",") { print(str[..<i], str.distance(from: str.startIndex, to: i), str.components(separatedBy: ","), str.unicodeScalars.map { $0.value }, Array(str.utf8)) }
var arr = [3, 1, 2]
arr[0...1] = [9]
arr.sort(by: >)
arr += 1...3
(arr[0], arr[1]) = (arr[1], arr[0])
print(arr[1...].map { -$0 }, arr.indices.filter { arr[$0] > 1 }, arr.first { $0 > 1 } ?? 0, Set(arr).union([1]).sorted())
class Base<T> { required init() {}; func f(_ x: T) throws -> T? { x } }
class Der: Base<Int> { override func f(_ x: Int) -> Int { x } }
func mkb<B: Base<Int>>(_: B.Type) -> B { B() }
print(mkb(Der.self).f(1))
protocol Named where Self: VC { func n() }
extension Named { func n() { print(id) } }
protocol Stackish { associatedtype E; var items: [E] { get set } }
extension Stackish where E: Equatable { func has(_ e: E) -> Bool { items.contains(e) } }
extension Optional where Wrapped == String { var orEmpty: String { self ?? "" } }
extension [Int] { var s: Int { reduce(0, +) } }
extension Dictionary where Value: Comparable { var top: Key? { self.max { $0.value < $1.value }?.key } }
extension Int { var isEven: Bool { isMultiple(of: 2) }; static prefix func ++ (x: inout Int) { x += 1 } }
prefix operator ++
func avg<T: BinaryInteger>(_ x: [T]) -> Double { Double(x.reduce(0, +)) / Double(x.count) }
func lerp<T: FloatingPoint>(_ a: T) -> T { a * 2 + 1 / a }
let n: Int? = nil
let z = n.map(Double.init) ?? 0
let w: Double = n == nil ? 0 : 1
let any: Any? = n
let ah: [AnyHashable: Int] = [1: 1, "a": 2]
guard let arg = Int("3"), arg > 1 else { fatalError() }
func useArg() -> Int { arg }
outer: for i in 0... { for case let x? in [1, nil] { if x == i { continue outer }; break outer } }
let um = Unmanaged.passRetained(VC())
um.takeUnretainedValue().go()
um.release()
let unapplied = VC.go
unapplied(VC())()
print([VC()].map(ObjectIdentifier.init), [1].map(Optional.some), [1].map(J.n), [(1, 2)].map(Pt.init(x:y:)), [[1]].map(\.count).max() ?? 0)
struct Cfg { static var shared = Cfg(); var on = false; private init() {}; enum K { static let a = 1, b = a * 2 } }
Cfg.shared.on.toggle()
let seq = sequence(first: 1) { $0 < 9 ? $0 * 2 : nil }
print(Array(seq), Int.random(in: 1...6), Double.random(in: 0..<1), 7.0 / 2, Float(1) / 3, 10 % 3 == 1 ? "a" : "b")

// Nothing here shows a type to code that cannot see it.
private protocol Hidden { func run() }
private struct HiddenJob: Hidden { fileprivate func run() {} }
extension HiddenJob { func twin() -> HiddenJob { self } }
private extension String { func job() -> Hidden { HiddenJob() } }
class HiddenHolder {
    private struct Entry {}
    private class Link { var entry: Entry? }
    private var entries = [Entry]()
    fileprivate func take(_ job: HiddenJob) {}
}
extension HiddenHolder { private func entry() -> Entry { Entry() } }
extension Array where Element == HiddenJob { func head() -> HiddenJob? { first } }
func hiddenLocally() { struct Local { var job: HiddenJob } }

// A type in a conditional extension is as visible as it says.
struct Shelf<Item> {}
extension Shelf where Item: Equatable { struct Slot {} }
struct Bookmark { let slot: Shelf<Int>.Slot }

// An autoclosure makes another overload.
func evaluate<T>(_ body: () -> T) -> T { body() }
func evaluate<T>(_ body: @autoclosure () -> T) -> T { body() }

// Inside a generic type, its bare name needs no value to infer the arguments from.
final class Chain<Link> {
    func last() -> Chain? {
        var found: Chain?
        let first: Chain
        first = self
        found = first
        return found
    }
}

// The library's alias spells the type from which the associated type of that name is inferred.
struct Label: ExpressibleByStringLiteral {
    init(stringLiteral text: StringLiteralType) {}
}
