// Loops that run several trips at once, at every length around a batch, in both directions, and with overlap.

@inline(never) func scaleAdd(_ a: inout [Double], _ b: [Double], _ k: Double) {
    for i in 0..<a.count { a[i] += k * b[i] }
}

@inline(never) func shift(_ a: inout [Int32], by distance: Int) {
    for i in max(0, -distance)..<min(a.count, a.count - distance) { a[i] = a[i + distance] &* 3 &+ 1 }
}

@inline(never) func knapsack(_ best: inout [Int], cost: Int, value: Int) {
    for spent in stride(from: best.count - 1, through: cost, by: -1) { best[spent] = max(best[spent], best[spent - cost] + value) }
}

@inline(never) func mask(_ a: inout [UInt8], _ b: [UInt8], from start: Int) {
    for i in start..<a.count { a[i] = (a[i] ^ b[i]) &+ 7 }
}

@inline(never) func clamp(_ a: inout [Float], _ limit: Float) {
    for i in a.indices { a[i] = a[i] < limit ? a[i].squareRoot() : limit }
}

@inline(never) func subtract(_ a: inout [UInt16], _ b: [UInt16]) {
    for i in a.indices { a[i] = (a[i] - b[i]) >> 1 }
}

func digest(_ values: [Int]) -> Int { values.reduce(values.count) { ($0 &* 31 &+ $1) % 1_000_003 } }

for count in [6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 70] {
    var sums: [Int] = []
    var doubles = (0..<count).map { Double($0) / 4 }
    scaleAdd(&doubles, doubles, 1.5)
    sums.append(digest(doubles.map { Int($0 * 8) }))
    for distance in [-6, -4, -1, 0, 1, 5] + (count > 9 ? [-9, -8, -7, 8] : []) {
        var words = (0..<count).map { Int32($0) }
        shift(&words, by: distance)
        sums.append(digest(words.map { Int($0) }))
    }
    var best = [Int](repeating: 0, count: count)
    for cost in 0...5 { knapsack(&best, cost: cost, value: cost * cost + 1) }
    var bytes = [UInt8](repeating: 250, count: count)
    mask(&bytes, (0..<count).map { UInt8($0) }, from: count % 3)
    var floats = (0..<count).map { Float($0 * $0) }
    clamp(&floats, 200)
    var halves = [UInt16](repeating: 60_000, count: count)
    subtract(&halves, (0..<count).map { UInt16($0 * 100) })
    print(digest(sums), digest(best), digest(bytes.map { Int($0) }), digest(floats.map { Int($0) }), digest(halves.map { Int($0) }))
}
