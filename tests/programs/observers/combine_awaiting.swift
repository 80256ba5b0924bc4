// Publishers that tasks await. Linux has no Combine, so the output follows Apple's documentation.
import Combine

struct Oops: Error {}

let later = Future<Int, Never> { promise in Task { promise(.success(3)) } }
print(await later.value)
do { _ = try await Future<Int, Oops> { $0(.failure(Oops())) }.value } catch { print(error) }

func readTwo() async {
    let numbers = (1...9).publisher.handleEvents(receiveOutput: { print("made", $0) }, receiveCancel: { print("cancelled") })
    for await number in numbers.values {
        if number == 2 { break }
    }
}
await readTwo()

do {
    for try await number in Just(1).setFailureType(to: Oops.self).append(Fail(error: Oops())).values { print(number) }
} catch { print(error) }

let silent = PassthroughSubject<Int, Never>()
let reader = Task { for await number in silent.values { print(number) } }
await Task.yield()
reader.cancel()
await reader.value
print("done")
