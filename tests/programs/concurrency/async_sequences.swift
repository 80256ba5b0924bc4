// The operators of asynchronous sequences, and which of them need `try`.
struct Boom: Error {}

struct Count: AsyncSequence, AsyncIteratorProtocol {
    var current = 0
    let limit: Int
    mutating func next() async -> Int? {
        guard current < limit else { return nil }
        current += 1
        return current
    }
    func makeAsyncIterator() -> Count { self }
}

extension AsyncSequence {
    func collect() async rethrows -> [Element] { try await reduce(into: []) { $0.append($1) } }
}

func total<S: AsyncSequence>(_ numbers: S) async throws -> Int where S.Element == Int {
    var sum = 0
    for try await number in numbers where number % 2 == 1 { sum += number }
    return sum
}

func lines(failing: Bool) -> AsyncThrowingStream<String, Error> {
    AsyncThrowingStream { continuation in
        let task = Task {
            for word in ["one", "two"] { continuation.yield(word) }
            continuation.finish(throwing: failing ? Boom() : nil)
        }
        continuation.onTermination = { @Sendable _ in task.cancel() }
    }
}

print(await Count(limit: 6).map { $0 * $0 }.filter { $0 > 4 }.collect())
print(await Count(limit: 3).flatMap { Count(limit: $0) }.collect())
print(await Count(limit: 9).drop { $0 < 4 }.prefix(2).collect(), await Count(limit: 4).max() ?? 0, await Count(limit: 4).min { $0 > $1 } ?? 0)
print(await Count(limit: 4).allSatisfy { $0 < 5 }, await Count(limit: 4).contains(7), try await total(Count(limit: 5)))
do {
    let checked = Count(limit: 5).map { number -> Int in
        if number == 3 { throw Boom() }
        return number
    }
    for try await number in checked { print(number) }
} catch {
    print("caught", error)
}
print(try await lines(failing: false).map { $0.uppercased() }.collect())
var iterator = lines(failing: true).makeAsyncIterator()
for _ in 1...4 {
    do { print(try await iterator.next() as Any) } catch { print(error) }
}

let (newest, input) = AsyncStream<Int>.makeStream(bufferingPolicy: .bufferingNewest(2))
print((1...3).map { input.yield($0) }.map { "\($0)" })
input.onTermination = { print("ended:", $0) }
input.finish()
print(input.yield(4), await newest.collect())
let oldest = AsyncStream(Int.self, bufferingPolicy: .bufferingOldest(2)) { continuation in
    for number in 1...5 { continuation.yield(number) }
    continuation.finish()
}
outer: for await number in oldest {
    for await inner in Count(limit: 3) {
        if inner == 2 { continue outer }
        print(number, inner)
    }
}
for await case let number? in Count(limit: 4).map({ $0 % 2 == 0 ? $0 : nil }) { print("even", number) }

func evens() -> some AsyncSequence<Int, Never> { Count(limit: 4).filter { $0 % 2 == 0 } }
func last(of numbers: any AsyncSequence<Int, Never>) async -> Int {
    var last = 0
    for await number in numbers { last = number }
    return last
}
for await number in evens() { print("opaque", number) }
print(await last(of: evens()), await last(of: Count(limit: 3)))
