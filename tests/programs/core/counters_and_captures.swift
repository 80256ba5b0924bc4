class Token {
    let id: Int
    init(id: Int) { self.id = id }
    deinit { print("token \(id) released") }
}
func makeCounter(step: Int) -> (next: () -> Int, reset: () -> Void) {
    var total = 0
    let token = Token(id: step)
    func advance() -> Int {
        total += token.id
        return total
    }
    return (advance, { total = 0 })
}
func compose(_ f: @escaping (Int) -> Int, _ g: @escaping (Int) -> Int) -> (Int) -> Int {
    { g(f($0)) }
}
func repeatTimes(_ n: Int, body: (Int) -> Void) { for i in 0..<n { body(i) } }
do {
    let counter = makeCounter(step: 5)
    repeatTimes(3) { print($0, counter.next()) }
    counter.reset()
    print(counter.next())
}
let reset = makeCounter(step: 7).reset
print("only reset is left")
reset()
var level = 1
let frozen = { [level] in level * 10 }
let live = { level * 10 }
level = 4
print(frozen(), live(), compose({ $0 + 1 }, { $0 * $0 })(6))
