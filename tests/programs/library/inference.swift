// Expressions whose types follow only from a later or an outer part.
enum Signal { case start, stop }
func send(_ signal: Signal) { print("sent", signal) }
[.start, .stop].forEach(send)

struct Failure: Error {}
let failed = Result<Int, Error> { throw Failure() }
print(failed)
func attempt(_ body: () throws -> String) -> String { (try? body()) ?? "threw" }
print(attempt { throw Failure() })

print(2.squareRoot(), 2 * .pi > 6.0)
print(Int?.self, Int?.none as Any, Int?.some(3) as Any)
print((97...99).map { Character(UnicodeScalar($0)) })
let all = [1, 2, 3]
let sum: Int? = all.reduce(.zero, +)
print(sum as Any)
print(Array([[1], [2, 3]].joined()), all.flatMap { [$0, $0] })
print(Array("text").first!.isLetter)
print((1...7).lazy.map { $0 % 3 }.split(separator: 0).map { Array($0) })
print(AnyIterator([1, 0, 2].makeIterator()).split(separator: 0))

func make<T>(_ type: T.Type) -> T? { 7 as? T }
let made: Any? = make(Int.self)
print(made as Any)

enum Setting: ExpressibleByNilLiteral, Equatable {
    case unset, level(Int)
    init(nilLiteral: ()) { self = .unset }
}
print(Setting.unset == nil, Setting.level(1) == nil, nil != Setting.level(1))

enum Suit: CaseIterable { case hearts, spades }
extension CaseIterable where Self: Equatable {
    var position: AllCases.Index { Self.allCases.firstIndex(of: self)! }
}
print(Suit.spades.position)
