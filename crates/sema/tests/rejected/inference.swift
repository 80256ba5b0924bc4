// Expressions that no types fit, each blamed where the mistake is.
let numbers = [3, 1], table = ["a": 1], text = "text", maybe: Int? = 4, flag = true
func risky(_ n: Int) throws -> Int { n }
enum Way { case north, east }
_ = table["a"] + 1
_ = numbers.map { $0 * 1.5 }
_ = numbers.map { a, b in a }
_ = numbers.sorted { $0 }
_ = numbers.map { n in let m = n.missing; return m }
_ = numbers.reduce(0) { $0 + "\($1)" }
_ = flag ? 1 : "a"
_ = max(1, "a")
_ = Way.north == .west
_ = maybe ?? fatalError()
let names: [String] = numbers.map { $0 }
let calm: (Int) -> Int = { try risky($0) }
let silent: () -> Int = { print(1); print(2) }
let mixed = if flag { 1 } else { "a" }
func size(_ n: Float) {}
func size(_ n: UInt8) {}
size(2)
enum Fault: Error { case low }
func strict() throws(Fault) { _ = try risky(1) }
class Base { func copy() -> Self { Base() } }
let convert = String.init
let round = 1.5.rounded
