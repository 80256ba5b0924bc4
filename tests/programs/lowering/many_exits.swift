// Every exit from a function with many locals releases the same locals, in the same order.
struct Stop: Error {}
final class Tag { let n: Int; init(_ n: Int) { self.n = n }; deinit { print(n, terminator: " ") } }
func check(_ stop: Bool) throws { if stop { throw Stop() } }
func run(_ exit: Int) throws -> Tag? {
    let a = Tag(1), b = Tag(2), c = Tag(3)
    defer { print("defer", a.n, terminator: " ") }
    var d = Tag(4)
    let e = Tag(5), f = Tag(6), g = Tag(7)
    try check(exit == 0)
    if exit == 1 { return b }
    outer: for i in 0..<2 {
        let h = Tag(8)
        for _ in 0..<2 {
            let k = Tag(9)
            try [1].forEach { _ in d = Tag(10 + i); try check(exit == 2) }
            if exit == 3 { return k }
            if exit == 4 { continue outer }
            if exit == 5 { break outer }
        }
        _ = h
    }
    try check(exit == 5)
    _ = (c, e, f, g)
    return nil
}
for exit in 0...6 {
    print("->", (try? run(exit))?.n ?? 0)
}
