// Variables that non-escaping closures and nested functions change, on every way out of the call.
struct Stop: Error {}
final class Tag { let name: String; init(_ n: String) { name = n }; deinit { print("deinit", name) } }

struct Tally {
    var total = 0
    var items = [1, 2, 3]
    var last: Tag? = nil
    mutating func sum() { items.forEach { total += $0; last = Tag("t\($0)") } }
    mutating func keepBig() { let limit = total / 3; items.removeAll { $0 < limit } }
}

func twice(_ body: () throws -> Void) rethrows { try body(); try body() }

func bump(_ n: inout Int) throws {
    defer { print("leaving with", n) }
    try twice { n += 1; if n == 4 { throw Stop() } }
    n *= 10
}

func nested() {
    var log: [String] = []
    var depth = 0
    let tag = Tag("nested")
    func walk(_ n: Int) {
        depth += 1
        log.append("\(tag.name)\(n)")
        if n > 0 { [n - 1].forEach { walk($0) } }
    }
    walk(2)
    func same<T>(_ x: T) -> [T] { depth += 1; return [x, x] }
    print(log, same(1), same("a"), depth)
    let later = walk
    later(0)
    print(log.count, depth)
}

func counters() -> (() -> Int, () -> Int) {
    var n = 0
    func next() -> Int { n += 1; return n }
    return (next, { n *= 2; return n })
}

var tally = Tally()
tally.sum()
tally.keepBig()
print(tally.total, tally.items)
for start in [0, 2, 3] {
    var n = start
    do { try bump(&n) } catch { print("stopped") }
    print(n)
}
nested()
let (a, b) = counters()
print(a(), a(), b(), a())
func flags(_ x: Int) -> Bool { var y = x; y += 1; return y > 1 && (y < 5 || y == 9) && !(y == 3) }
print((0..<10).map(flags))
