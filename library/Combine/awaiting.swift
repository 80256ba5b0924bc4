// Publishers as asynchronous values.

extension Future {
    func _awaitResult() async -> Result<Output, Failure> {
        return await withUnsafeContinuation { (continuation: UnsafeContinuation<Result<Output, Failure>, Never>) in
            receive(subscriber: Subscribers.Sink<Output, Failure>(
                receiveCompletion: { if case .failure(let error) = $0 { continuation.resume(returning: .failure(error)) } },
                receiveValue: { continuation.resume(returning: .success($0)) }))
        }
    }

    var value: Output {
        get async throws { return try await _awaitResult().get() }
    }
}

extension Future where Failure == Never {
    var value: Output {
        get async {
            switch await _awaitResult() {
            case .success(let output): return output
            }
        }
    }
}
