actor A {
    var n = 0
    nonisolated func f() -> Int { n }
}
