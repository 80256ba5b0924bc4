// Spreads small pieces of work over task groups, `async let` and unstructured tasks.
// sizes: 20 2000
// subset: threads

func mix(_ seed: Int) -> Int {
    var value = seed
    for _ in 0..<20 { value = (value &* 6364136223846793005 &+ 1442695040888963407) >> 7 }
    return value & 0xffff
}

func batch(_ round: Int) async -> Int {
    await withTaskGroup(of: Int.self) { group in
        for index in 0..<400 { group.addTask { mix(round * 400 + index) } }
        return await group.reduce(0, +)
    }
}

func tree(_ depth: Int, _ seed: Int) async -> Int {
    if depth == 0 { return mix(seed) }
    async let left = tree(depth - 1, seed * 2)
    async let right = tree(depth - 1, seed * 2 + 1)
    return await left + right
}

func handles(_ round: Int) async -> Int {
    let tasks = (0..<100).map { index in Task { mix(round + index) } }
    var total = 0
    for task in tasks { total += await task.value }
    return total
}

func run(rounds: Int) async {
    var totals = (0, 0, 0)
    for round in 0..<rounds {
        totals.0 += await batch(round)
        totals.1 += await tree(6, round)
        totals.2 += await handles(round)
    }
    print(totals)
}

await run(rounds: CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 20)
