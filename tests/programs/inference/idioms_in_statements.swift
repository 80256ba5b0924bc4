// Inference across assignments, loops, patterns, generic functions and closures of several statements.
import Foundation
func k<T>(_ x: T) { print(T.self, x) }
protocol Sh { var a: Double { get } }
struct Sq: Sh, Hashable { var a: Double }
struct Ci: Sh { var a: Double }
class An: CustomStringConvertible { var n = "an"; var pal: An?; var description: String { n }; func me() -> Self { self } }
class Dog: An {}; class Cat: An {}
enum D: Int, CaseIterable, Comparable { case n, e, s; static func < (a: D, b: D) -> Bool { a.rawValue < b.rawValue } }
struct O: OptionSet { let rawValue: Int; static let a = O(rawValue: 1), b = O(rawValue: 2) }
struct Er: Error {}
func th(_ x: Int) throws -> Int { x }
let xs = [3, 1, 2], ds = [1.5, 2], ws = ["bb", "a"], str = "hello world", oi: Int? = 4, ni: Int? = nil, u8: UInt8 = 7, f: Float = 2
let dict = ["a": 1], grid = [[1, 2], [3, 4]], yes = xs.count > 1, shapes: [any Sh] = [Sq(a: 1), Ci(a: 2)], iu: String! = "iu"

do { func sum(_ n: Int...) -> Int { n.reduce(0, +) }; let g = sum; k((g(1, 2), g(), type(of: g))) }
do { let c: (String, Int...) -> Int = { $0.count + $1.count }; let d = { (n: Int...) in n }; k((c("a", 1, 2), d(4, 5))) }
do { struct W<T> { var v: T }; func w<T: An>() -> W<T?> { W(v: nil) }; k(w()) }
do { var a: [Int?] = []; a.append(nil); a += [1]; a += xs; a = a.map { $0.map { $0 + 1 } }; k(a) }
do { var d: [String: [Int]] = [:]; d["a", default: []].append(1); d["a"]?.append(2); d["b"] = .init(); d["a"]![0] += 1; k(d["a"]) }
do { var t = (a: 1, b: 2.0); t = (2, 3); (t.a, _) = (5, 1); let (p, q) = t; k(Double(p) + q) }
do { var x = 0.0; for i in 1...3 { x += Double(i) / 2; x *= 2; x -= 1 / 4 }; k(x) }
do { for v: Double in [1, 2] { k(v) } }
do { for (i, w) in zip(1..., ws) where w.count > i { k(w) } }
do { for case let x? in [1, nil] { k(x) } }
do { for case .e in D.allCases { k(1) } }
do { for s in [Sq(a: 1), Ci(a: 1)] as [Sh] where s is Ci { k(s.a) } }
do { switch (xs[0], str) { case (1...5, "a"): k(0); case (..<4, _): k(1); default: k(2) } }
do { switch ds[0] { case 0..<1: k(0); case 1...: k(1); default: k(2) } }
do { switch str.first! { case "a"..."g", "x": k(0); case "h": k(1); default: k(2) } }
do { switch oi { case 4: k(0); case .some(let n) where n > 1: k(1); default: k(2) } }
do { switch ws.first { case "bb": k(0); case nil: k(1); default: k(2) } }
do { switch O.a { case .a: k(0); case [.a, .b]: k(1); default: k(2) } }
do { let o: D? = .e; switch o { case .e: k(0); case .none: k(1); default: k(2) } }
do { if case 1...3 = xs[0], let m = xs.max(), m > 2 { k(m) } }
do { if let n = Int("1") ?? oi, let d: Double = Double("2") { k(d + Double(n)) } }
do { let c: (() -> Void)? = { k(1) }; c?() }
do { let c: ((Int) -> Int)? = yes ? { $0 + 1 } : nil; k(c?(1)) }
do { let fs: [(Int) -> Int] = [{ $0 + 1 }, abs, { -$0 }, (-)]; k(fs.map { $0(1) }) }
do { let ops: [String: (Double, Double) -> Double] = ["+": (+), "*": (*), "p": pow, "m": { max($0, $1) }]; k(ops["p"]!(2, 3)) }
do { let j: [String: Any] = ["a": 1, "b": [1, 2.5, "x"], "c": ["d": nil as Int? as Any], "e": yes ? 1 : "no"]; k((j["b"] as? [Any])?.map { "\(type(of: $0))" }) }
do { let h: [AnyHashable: Int] = [1: 1, "a": 2, D.n: 3]; k(h["a"]) }
do { let r: Result<Int, Error> = yes ? .success(1) : .failure(Er()); k(r.flatMap { .success($0 > 0) }) }
do { let ty: An.Type = yes ? Dog.self : Cat.self; k([ty, Dog.self].map { $0 == Dog.self }) }
k([Int.self, String.self] as [Any.Type])
k([Dog.self, Cat.self])
do { let d = Dog(); let a: An? = d; k((a === d, a !== nil, [d].contains { $0 === a })) }
do { var s = str; s += "!"; s.append("?"); s.insert(contentsOf: "ab", at: s.startIndex); s += ["x", "y"]; k(s[s.index(s.startIndex, offsetBy: 2)...]) }
do { var c: Character = "a"; c = yes ? "b" : c; k(String(c) + "\(c)" + [c]) }
do { func g<T: BinaryInteger>(_ x: T) -> T { x % 2 == 0 ? x / 2 : 3 * x + 1 }; k(g(u8)) }
do { func g<T: FloatingPoint>(_ x: [T]) -> T { x.reduce(0, +) / T(x.count) }; k(g([1, 2]) as Double) }
do { func g<C: Collection>(_ c: C) -> [C.Element] where C.Element: Comparable { c.count < 2 ? Array(c) : g(c.dropFirst().filter { $0 < c.first! }) + [c.first!] }; k(g(xs)) }
do { func g<S: Sequence>(_ s: S) -> [String: Int] where S.Element: StringProtocol { .init(s.map { (String($0), $0.count) }) { $1 } }; k(g(ws)["a"]) }
do { func curry<A, B, C>(_ f: @escaping (A, B) -> C) -> (A) -> (B) -> C { { a in { f(a, $0) } } }; k(xs.map(curry(*)(2))) }
do { func memo<A: Hashable, B>(_ f: @escaping ((A) -> B, A) -> B) -> (A) -> B { func r(_ a: A) -> B { f(r, a) }; return r }; let fib = memo { f, n in n < 2 ? n : f(n - 1) + f(n - 2) } as (Int) -> Int; k(fib(10)) }
do { func run<T>(_ f: () throws -> T) rethrows -> T { try f() }; run { }; run { print("x", terminator: "") }; let z: Void? = run { _ = 1; _ = 2 }; k(run { yes ? 1 : nil }) }
do { func run<T>(_ f: () -> T) -> T { f() }; func v() { run { xs.count } }; func w() -> Int { run { if yes { return 1 }; fatalError() } }; v(); k(w()) }
do { let q = DispatchQueue(label: "q"); let n = q.sync { xs.count }; var m = 0; q.sync { m += n }; k(q.sync { () -> Int in m }) }
do { let e: [D] = xs.compactMap(D.init(rawValue:)) + xs.compactMap { .init(rawValue: $0 - 1) }; k(e.map(\.rawValue)) }
k(xs.map(Double.init).map(Sq.init).map { $0 as Sh }.count)
k(ws.map(String.uppercased).map { $0() })
k(xs.map(Optional.some))
k(xs.map { $0.isMultiple(of: 2) }.filter(!).count)
do { let m = [[1.0, 2], [3, 4]]; k(m[0][0] * m[1][1] - m[0][1] * m[1][0] + 1) }
do { let dirs = [(0, 1), (-1, 0)]; k(dirs.map { (dx, dy) in (xs[0] + dx, xs[1] + dy) }.filter { $0 >= 0 && $1 < 5 }) }
do { let h = str.utf8.reduce(5381) { ($0 << 5) &+ $0 &+ Int($1) } % 1_000_003; k(h) }
do { let b: [UInt8] = [1, 2]; k(UInt16(b[0]) << 8 | UInt16(b[1]) & 0xFF) }
k(UInt8(ascii: "a") + 1 == 98 && 0x41...0x5A ~= u8 + 60)
do { let t: TimeInterval = 60 * 60 * 24; k(t / 7 > 1e3 ? Int(t) : -1) }
do { let w: An? = Dog(); k([w].compactMap { $0 as? Dog }.first?.n ?? w?.n ?? "none") }
do { let a: Any = xs; k((a as? [Int])?.first.map { $0 + 1 } ?? 0) }
do { var o: Int? = 1; o! += 1; o? *= 2; o = o.map { $0 + 1 }; k(o ?? .zero) }
do { var u: Int! = 1; u += 1; let z = u; let y: Int = u * 2; k((z, y, u == 2, u > 1, [u, nil])) }
do { let s: Set = [1, 2]; let a: Array = ["a"]; let d: Dictionary<_, Double> = [1: 1]; let o: Optional = 1; k((s.count, a, d, o)) }
do { let x = if yes { 1.5 } else { 2.0 }; let y: Float? = if yes { 1 } else { nil }; let z = switch D.n { case .n: "n"; default: fatalError() }; k((x, y, z)) }
do { let f = { (x: inout Int) in x += 1 }; var n = 1; f(&n); let g: (inout [Int]) -> Void = { $0.append(n) }; var a = xs; g(&a); k(a) }
do { let c = { [yes, n = xs.count] in yes ? n : 0 }; k(c()) }
k(xs.reduce(into: [Int: [String]]()) { r, x in let s = String(x); r[x % 2, default: []] += [s] }[1])
k(xs.reduce(0) { acc, x in let d = Double(x); return acc + d })
k(xs.flatMap { x in guard x > 1 else { return [Int]() }; return [x] })
k(xs.compactMap { x in if x == 1 { return x }; return nil } as [Int])
k(xs.sorted { a, b in if a == b { return false }; return a > b })
k(ws.map { $0.isEmpty ? nil : $0.first! })
k(ws.lazy.compactMap { Int($0) }.first ?? xs.lazy.map { $0 + 1 }.first { $0 > 2 } ?? 0)
k(String(xs[0], radix: 2) + String(describing: oi ?? 0) + String(1.5) + String(yes) + String(str[...]))
k(abs(ds[0] - 2) < .ulpOfOne * 10 || ds[0].rounded(.down) == 1)
k((xs.count, 2) < (4, 1) && (1, "a") != (1, "b"))
k(xs.first! + (oi ?? 0) * -(ni ?? 1) + (yes ? 1 : 0))
k(Array(1...3) == xs.sorted() && Set(1...3) == Set(xs) && xs[..<1] == [3])
k(repeatElement("a", count: 2).joined() + [str, "x"].lazy.map { $0 }.joined(separator: "-"))
