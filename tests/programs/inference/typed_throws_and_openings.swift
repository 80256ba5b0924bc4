// Typed throws, nested functions that open existentials, and a generic type's bare name inside it.
enum Bad: Error { case low(Int), high; var text: String { "bad \(self)" } }
struct Other: Error {}
func check(_ n: Int) throws(Bad) -> Int { if n < 0 { throw .low(n) }; if n > 9 { throw .high }; return n }
func twice(_ n: Int) throws(Bad) -> Int { try check(n) + check(n) }
func calm() throws(Never) -> Int { 1 }
struct Gate { init(_ n: Int) throws(Bad) { _ = try check(n) } }
func fail<E: Error>(_ e: E) throws(E) { throw e }
for n in [-1, 3, 12] {
    do { print(try twice(n)) } catch .high { print("high") } catch { print(error.text, type(of: error)) }
    do { _ = try Gate(n) } catch { switch error { case .low(let k): print(k); case .high: print("h") } }
    do throws(Bad) { if n == 3 { throw .high } } catch { print(error.text) }
}
do { try fail(Bad.high) } catch { print(error.text) }
do { _ = try check(-2); throw Other() } catch let e as Bad { print(e) } catch { print(error) }
do { _ = try Result<Int, Bad>.failure(.high).get() } catch { print(error.text, calm()) }
func mapped() throws(Bad) { do { throw Other() } catch { throw .high } }
print((try? mapped()) == nil)
protocol Shape { associatedtype Unit; var name: String { get }; func twin() -> Self; mutating func grow() }
struct Dot: Shape { typealias Unit = Int; var name = "dot"; func twin() -> Dot { Dot(name: "twin") }; mutating func grow() { name += "!" } }
struct Line: Shape { typealias Unit = Double; let name = "line"; func twin() -> Line { self }; func grow() {} }
func outer() {
    var count = 0
    func copy<S: Shape>(_ s: S) -> S { count += 1; return s.twin() }
    func both<A: Shape, B: Shape>(_ a: A, _ b: B) -> String { "\(A.self) \(B.Unit.self) \(a.name)" }
    func unit<S: Shape>(_: S.Type) -> Any.Type { S.Unit.self }
    var d: any Shape = Dot()
    let l: any Shape = Line()
    d.grow()
    let kind: any Shape.Type = Line.self
    print(copy(d).name, both(d, l), unit(kind), count, d.name)
}
outer()
struct Angle { var r: Double; static var pi: Angle { Angle(r: 3) }
  static func * (a: Double, b: Angle) -> Angle { Angle(r: a * b.r) } }
let n = 4
let step = 2 / Double(n) * .pi
let to = 2 * .pi + step
print(step, to)
struct P<R> { init(result: R) { print("r") }; init(function: @escaping () -> P) { print("f") }
 static func rec() -> P { var e: P!; let p = P { e }; e = p; return p } }
_ = P<Int>.rec()
