// Closures, literals and overloads that lean on inference.
import Foundation
protocol Shape { var area: Double { get }; func scaled(_ f: Double) -> Self; static var name: String { get }; init() }
struct Sq: Shape, Equatable { var s = 1.0; var area: Double { s * s }; func scaled(_ f: Double) -> Sq { Sq(s: s * f) }; static let name = "sq" }
extension Shape where Self == Sq { static var unit: Sq { Sq() } }
func show(_ s: some Shape) { print(s.area, type(of: s).name) }
show(.unit)
let shapes: [any Shape] = [Sq(), Sq(s: 2)]
for s in shapes { show(s); print(s.scaled(2).area, type(of: s).name, type(of: s).init().area) }
print(shapes.map(\.area).reduce(0, +), shapes.max { $0.area < $1.area }!.area, shapes.compactMap { $0 as? Sq })
let words = "the quick brown fox".split(separator: " ").map(String.init)
let counts = words.reduce(into: [:]) { $0[$1, default: 0] += 1 }
let groups = Dictionary(grouping: words, by: \.count).mapValues { $0.sorted() }
print(counts.sorted { ($0.value, $1.key) > ($1.value, $0.key) }.map { "\($0.key)=\($0.value)" }.joined(separator: ", "), groups)
let d2 = Dictionary(uniqueKeysWithValues: zip(words, 1...))
let d3 = Dictionary(words.map { ($0, 1) }, uniquingKeysWith: +)
let d4 = d2.merging(d3) { a, _ in a }.filter { k, v in v > 1 && k != "x" }
for (i, w) in words.enumerated().reversed() where i % 2 == 0 { print(i, w.uppercased().prefix(1) + w.dropFirst()) }
var grid = [[Int]](repeating: [Int](repeating: 0, count: 3), count: 3)
grid[1][1] = max(1, 2, 3)
let t = (0..<3).map { r in (0..<3).map { c in grid[c][r] } }
print(t.flatMap { $0 }.map(String.init).joined(), t.joined().count, Array(t.joined()))
for x in stride(from: 0, to: 1, by: 0.25) { print(x * 2 * .pi, String(format: "%.2f %d", x, 3)) }
enum Op: String, CaseIterable { case add = "+", sub = "-"; var f: (Int, Int) -> Int { switch self { case .add: return (+); case .sub: return (-) } } }
let table: [String: (Double, Double) -> Double] = ["+": (+), "*": { $0 * $1 }, "m": min, "p": pow]
print(Op.allCases.map(\.rawValue), Op(rawValue: "+") == .add, [Op.add, .sub].contains(.sub), Op.allCases == [.add, .sub])
let vowels: Set<Character> = ["a", "e"]
print("hello".filter { vowels.contains($0) }.count, "hello".filter { !"aeiou".contains($0) }, String("abc".reversed()))
let ch: Character = "a"
switch ch { case "a"..."z": print(1); case "0", "1": print(2); default: break }
switch (1, "a") { case (0, _), (_, "b"): break; case (1...5, let s) where s.isEmpty: break; case let (x, y): print(x, y) }
switch 3.5 { case ..<0: break; case 0..<5: break; case 5...: break; default: break }
func apply<T, U>(_ x: T, _ f: (T) throws -> U) rethrows -> U { try f(x) }
print(apply(3) { $0 * 2 }, apply("a", \.count))
enum E: Error, Equatable { case a, b(Int) }
let r = Result { try apply(1) { (x: Int) throws -> Int in throw E.a } }
if case .failure(let e as E) = r { print(e == .a) }
let r2: Result<Int, E> = .success(1)
print(r2.map { $0 + 1 }.flatMap { $0 > 1 ? .success("\($0)") : .failure(.a) })
do { _ = try r2.get() } catch E.a { } catch let E.b(n) where n > 1 { } catch is E { } catch { print(error.localizedDescription) }
struct V: Hashable, AdditiveArithmetic { var x = 0.0, y = 0.0
  static let zero = V(); static func + (a: V, b: V) -> V { .init(x: a.x + b.x, y: a.y + b.y) }
  static func - (a: V, b: V) -> V { a + -b }; static prefix func - (a: V) -> V { V(x: -a.x, y: -a.y) }
  static func * (k: Double, v: V) -> V { V(x: k * v.x) } }
var v = 2 * V(x: 1) + .zero
v += v
print([v].reduce(.zero, +))
infix operator **: MultiplicationPrecedence
func ** (a: Int, b: Int) -> Int { (0..<b).reduce(1) { r, _ in r * a } }
print(2 ** 3 + 1)
extension Sequence where Element: Numeric { func sum() -> Element { reduce(0, +) } }
extension Collection { subscript(safe i: Index) -> Element? { indices.contains(i) ? self[i] : nil }
  func chunked(_ n: Int) -> [[Element]] { let a = Array(self); return stride(from: 0, to: count, by: n).map { Array(a[$0..<Swift.min($0 + n, count)]) } } }
extension Array where Element: Hashable { func uniq() -> [Element] { var s = Set<Element>(); return filter { s.insert($0).inserted } } }
print([1.5, 2].sum(), [1, 2][safe: 3] ?? -1, [1, 1].uniq())
struct Ring<T>: Collection { var a: [T]; var startIndex: Int { 0 }; var endIndex: Int { a.count }; func index(after i: Int) -> Int { i + 1 }; subscript(i: Int) -> T { a[i] } }
print(Ring(a: [1]).map { $0 + 1 }, Ring(a: ["a"]).first!, Array(Ring(a: [1, 2]).dropFirst()))
struct Fib: Sequence, IteratorProtocol { var (a, b) = (0, 1); mutating func next() -> Int? { defer { (a, b) = (b, a + b) }; return a } }
print(Array(Fib().prefix(5)), Fib().lazy.map { $0 * 2 }.first { $0 > 5 }!)
final class LL<T>: Sequence { final class N { var v: T; var next: N?; init(_ v: T) { self.v = v } }; var head: N?
  func makeIterator() -> AnyIterator<T> { var c = head; return AnyIterator { defer { c = c?.next }; return c?.v } } }
func outer() -> Int { func fib(_ n: Int) -> Int { if let m = memo[n] { return m }; return n }; var memo = [Int: Int](); memo[1] = 1; return fib(1) }
func mk() -> some Collection<Int> { [1, 2] }
let anyC: any Collection<Int> = [1]
print(anyC.count, anyC.first ?? 0, mk().reduce(0, +), anyC.map { $0 + 1 })
for x in anyC { print(x + 1) }
let json: [String: Any] = ["a": 1, "b": [1, "x"], "c": ["d": 2.5]]
if let c = json["c"] as? [String: Any], let d = c["d"] as? Double { print(d) }
struct Opt: OptionSet { let rawValue: Int; static let a = Opt(rawValue: 1 << 0); static let b = Opt(rawValue: 2); static let all: Opt = [.a, .b] }
print(Opt.all.contains(.a))
let pairs = [(1, "a"), (2, "b")]
print(pairs.map { n, s in s + String(n) }, zip([1], [2]).map(*), pairs.sorted { $0.0 > $1.0 })
var opt: Int? = 3
opt? += 1
print(opt.map { $0 * 2 } ?? 0, opt == 4, 4 != opt, opt ?? "none", Double(opt!) / 2)
let u: UInt64 = 1 << 63 | 5
print(u >> 2 &* 0x9E3779B97F4A7C15, Int(UInt8(ascii: "a")), Character(UnicodeScalar(97)!), Character(UnicodeScalar(UInt8(97))))
let avg = Double([1, 2].reduce(0, +)) / Double(2)
print((avg * 100).rounded() / 100, abs(-avg), sqrt(2), 1e3, -2.5.magnitude)
class A { var n: Int = 0 { didSet { print(oldValue) } }; lazy var f: () -> Int = { [unowned self] in self.n }; func me() -> Self { self }; class func make() -> A { A() } }
class B: A { override var n: Int { willSet { print(newValue) } }; func b() {} }
class C: A {}
B().me().b()
let mixed = [B(), C()]
print(mixed.count, mixed[0] === mixed[1], [B()] + mixed, type(of: mixed[0]) == B.self)
func tup() -> (min: Int, max: Int)? { (1, 2) }
if let (lo, hi) = tup() { print(lo, hi) }
var it = words.makeIterator()
while let w = it.next() { print(w[w.startIndex], w[...], w[w.index(after: w.startIndex)...]) }
let compose: (Int) -> (Int) -> Int = { a in { b in a + b } }
print(compose(1)(2), [1, 2].map(compose(1)))
enum Tree<T: Comparable> { case leaf; indirect case node(Tree, T, Tree)
  func ins(_ x: T) -> Tree { guard case let .node(l, v, r) = self else { return .node(.leaf, x, .leaf) }; return x < v ? .node(l.ins(x), v, r) : .node(l, v, r.ins(x)) }
  var all: [T] { switch self { case .leaf: []; case let .node(l, v, r): l.all + [v] + r.all } } }
print([3, 1].reduce(Tree<Int>.leaf) { $0.ins($1) }.all)
func blank() -> Int { 0 }
func blank() -> String { "" }
print(blank() + 1, "x" + blank())
print([1, 2, 3].lazy.filter { $0 > 1 }.map { $0 * 2 }.reduce(0, +), (1...3).map { Double($0) / 2 }, [1, nil].compactMap { $0 }, ["1"].compactMap(Int.init), ["1"].compactMap { Int($0) })
struct W<T: AnyObject> { weak var v: T? }
var ws = [W<A>]()
ws.append(W(v: nil))
ws.removeAll { $0.v == nil }
