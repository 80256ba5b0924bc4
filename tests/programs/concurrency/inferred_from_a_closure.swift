// A closure's statements can decide the generic argument of its continuation.
struct Refusal: Error {}

func lookUp(_ key: String, completion: @escaping (Result<Int, Error>) -> Void) {
    completion(key.isEmpty ? .failure(Refusal()) : .success(key.count))
}

let direct = AsyncStream { continuation in
    for number in 0..<3 { continuation.yield(number) }
    continuation.finish()
}
let spawned = AsyncStream { continuation in
    Task {
        for word in ["a", "b"] { continuation.yield(word) }
        continuation.finish()
    }
}
for await number in direct { print(number) }
for await word in spawned { print(word) }
let length = try await withCheckedThrowingContinuation { continuation in
    lookUp("four") { result in
        switch result {
        case .success(let value): continuation.resume(returning: value)
        case .failure(let error): continuation.resume(throwing: error)
        }
    }
}
await withCheckedContinuation { continuation in
    print("length", length)
    continuation.resume()
}
