// Each operator with a closure that throws passes on what comes before the error, and nothing after it.
struct Stop: Error {}

func numbers(upTo last: Int = 5) -> AsyncStream<Int> {
    AsyncStream { continuation in
        for number in 1...last { continuation.yield(number) }
        continuation.finish()
    }
}

func checked(_ number: Int) throws -> Int {
    if number == 4 { throw Stop() }
    return number
}

func show<S: AsyncSequence>(_ sequence: S) async {
    var (iterator, seen) = (sequence.makeAsyncIterator(), [String]())
    for _ in 1...7 {
        do { seen.append(try await iterator.next().map { "\($0)" } ?? "end") } catch { seen.append("error") }
    }
    print(type(of: sequence), seen.joined(separator: " "))
}

await show(numbers().map { try checked($0) * 10 })
await show(numbers().compactMap { try checked($0) == 2 ? nil : $0 })
await show(numbers().filter { try checked($0) != 1 })
await show(try numbers().prefix { try checked($0) != 2 })
await show(numbers().drop { try checked($0) != 2 })
await show(numbers().flatMap { numbers(upTo: try checked($0 + 1)) })
