func knapsack(_ items: [(weight: Int, value: Int)], capacity: Int) -> Int {
    var best = [Int](repeating: 0, count: capacity + 1)
    for item in items {
        for c in stride(from: capacity, through: item.weight, by: -1) { best[c] = max(best[c], best[c - item.weight] + item.value) }
    }
    return best[capacity]
}
func fibonacci(_ n: Int) -> Int {
    var memo = [Int?](repeating: nil, count: n + 1)
    func go(_ k: Int) -> Int {
        if k < 2 { return k }
        if let known = memo[k] { return known }
        let value = go(k - 1) + go(k - 2)
        memo[k] = value
        return value
    }
    defer { if n < 6 { print(memo) } }
    return go(n)
}
func queens(_ n: Int) -> Int {
    var placed: [Int] = [], count = 0
    func safe(_ c: Int) -> Bool {
        for r in placed.indices where placed[r] == c || abs(placed[r] - c) == placed.count - r { return false }
        return true
    }
    func place() {
        if placed.count == n { count += 1; return }
        for c in 0..<n where safe(c) { placed.append(c); place(); placed.removeLast() }
    }
    place()
    return count
}
print(knapsack([(3, 4), (4, 5), (2, 3), (5, 8)], capacity: 9))
print(fibonacci(4), fibonacci(80), queens(6))
