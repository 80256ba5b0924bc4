// Async closures, references and overloads, and the forms that `await` and `async let` take.
struct Failure: Error, Equatable { let code: Int }

func fetch(_ id: Int) async throws -> String {
    await Task.yield()
    if id < 0 { throw Failure(code: id) }
    return "item \(id)"
}
func describe() -> String { "sync" }
func describe() async -> String { "async" }
func plain() -> Int { 7 }
func fromSync() -> String { describe() }
func measure<T>(_ label: String, _ work: () async throws -> T) async rethrows -> T {
    print("start", label)
    defer { print("end", label) }
    return try await work()
}
func either(_ first: Int?, _ second: @autoclosure () async -> Int) async -> Int {
    if let first { return first }
    return await second()
}
func slow(_ n: Int) async -> Int { await Task { n }.value }
func pair() async -> (Int, String) { (1, "one") }

class Loader {
    var loads = 0
    func load() async -> String { loads += 1; return "base" }
}
final class Quick: Loader {
    override func load() async -> String { "quick" }
}

func demo() async throws {
    print(await describe(), fromSync())
    let jobs: [() async throws -> Int] = [plain, { 8 }, { await slow(9) }, { try await fetch(1).count }]
    for job in jobs { print(try await job()) }
    let reference = fetch
    print(try await reference(2), type(of: reference))
    print(await measure("sync") { plain() }, try await measure("async") { try await fetch(3) })
    print(await either(nil, await slow(4)), await either(1, await slow(4)))
    for loader in [Loader(), Quick()] {
        let method = loader.load
        print(await method(), loader.loads)
    }
    async let (number, word) = pair()
    async let good = fetch(5), bad = fetch(-5)
    async let immediate = plain() + 1
    print(await number, await word, try await good, await immediate, (try? await bad) ?? "failed")
    let both = try await [good, fetch(6)]
    let (x, y) = await (slow(1), slow(2))
    print(both, x + y, "\(await slow(3))", await slow(1) > 0 ? "yes" : "no")
    switch await slow(2) {
    case 2: print("two")
    default: print("other")
    }
    guard let text = try? await fetch(7), await slow(0) == 0 else { return }
    let size = if await slow(1) == 1 { await slow(10) } else { 0 }
    var left = 2
    while await slow(left) > 0 { left -= 1 }
    print(text, size, left)
    let result = await Task { try await fetch(-1) }.result
    if case .failure(let error) = result { print(error) }
    let tasks = (1...3).map { id in Task { () -> String in try await fetch(id) } }
    for task in tasks { print(try await task.value) }
    print(await Task(priority: .high) { Task.currentPriority }.value, await Task(operation: plain).value)
    let await_ = try await withThrowingTaskGroup(of: (Int, String).self) { group -> [Int: String] in
        for id in 1...3 { group.addTask { (id, try await fetch(id)) } }
        return try await group.reduce(into: [:]) { $0[$1.0] = $1.1 }
    }
    print(await_.sorted { $0.key < $1.key }.map(\.value))
    try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Void, Error>) in continuation.resume() }
    print(await withUnsafeContinuation { $0.resume(returning: 3) })
}
try await demo()
