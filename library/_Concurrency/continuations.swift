// Continuations.

/// One value that one task waits for.
final class _Promise<Value> {
    let waiter: _Task
    var value: Value? = nil
    var fulfilments: Int = 0

    init(for waiter: _Task) { self.waiter = waiter }

    func fulfil(_ value: Value) {
        _trapIf(_addToWord(&fulfilments, 1) > 0, "fatal", "a continuation was resumed more than once")
        self.value = .some(value)
        waiter.wake()
    }

    func take(awaiting what: _Awaited) async -> Value {
        await waiter.park(awaiting: what)
        return value.take()!
    }
}

/// Shared by the copies of a checked continuation, and not by its task, so it dies when nobody can resume that.
final class _ResumptionCheck<Value> {
    let promise: _Promise<Value>
    let function: String

    init(_ promise: _Promise<Value>, function: String) {
        self.promise = promise
        self.function = function
    }

    deinit {
        if _loadWord(&promise.fulfilments) == 0 {
            _writeError("warning: \(function) dropped a continuation without resuming it, so its task waits for ever\n")
        }
    }
}

struct UnsafeContinuation<T, E: Error> {
    let _promise: _Promise<Result<T, E>>

    func resume(returning value: T) { _promise.fulfil(.success(value)) }
    func resume(throwing error: E) { _promise.fulfil(.failure(error)) }
    func resume(with result: Result<T, E>) { _promise.fulfil(result) }
}

extension UnsafeContinuation where E == any Error {
    func resume<Failure: Error>(with result: Result<T, Failure>) { _promise.fulfil(result.mapError({ $0 })) }
}

extension UnsafeContinuation where T == Void {
    func resume() { _promise.fulfil(.success(())) }
}

struct CheckedContinuation<T, E: Error> {
    let _check: _ResumptionCheck<Result<T, E>>
    var _promise: _Promise<Result<T, E>> { return _check.promise }

    init(continuation: UnsafeContinuation<T, E>, function: String = #function) {
        _check = _ResumptionCheck<Result<T, E>>(continuation._promise, function: function)
    }

    func resume(returning value: T) { _promise.fulfil(.success(value)) }
    func resume(throwing error: E) { _promise.fulfil(.failure(error)) }
    func resume(with result: Result<T, E>) { _promise.fulfil(result) }
}

extension CheckedContinuation where E == any Error {
    func resume<Failure: Error>(with result: Result<T, Failure>) { _promise.fulfil(result.mapError({ $0 })) }
}

extension CheckedContinuation where T == Void {
    func resume() { _promise.fulfil(.success(())) }
}

func _withContinuation<T, E: Error>(_ body: (UnsafeContinuation<T, E>) -> Void) async -> Result<T, E> {
    let promise: _Promise<Result<T, E>> = _Promise<Result<T, E>>(for: await _thisTask())
    body(UnsafeContinuation<T, E>(_promise: promise))
    return await promise.take(awaiting: .continuation)
}

func withUnsafeContinuation<T>(_ body: (UnsafeContinuation<T, Never>) -> Void) async -> T {
    return await _withContinuation(body)._success
}

func withUnsafeThrowingContinuation<T>(_ body: (UnsafeContinuation<T, any Error>) -> Void) async throws -> T {
    return try await _withContinuation(body).get()
}

func withCheckedContinuation<T>(function: String = #function, _ body: (CheckedContinuation<T, Never>) -> Void) async -> T {
    return await _withContinuation({ (continuation: UnsafeContinuation<T, Never>) -> Void in
        body(CheckedContinuation<T, Never>(continuation: continuation, function: function))
    })._success
}

func withCheckedThrowingContinuation<T>(
    function: String = #function, _ body: (CheckedContinuation<T, any Error>) -> Void
) async throws -> T {
    return try await _withContinuation({ (continuation: UnsafeContinuation<T, any Error>) -> Void in
        body(CheckedContinuation<T, any Error>(continuation: continuation, function: function))
    }).get()
}

extension Result {
    /// For a result that cannot be a failure.
    var _success: Success {
        guard case .success(let value) = self else { _trap("fatal", "unreachable code") }
        return value
    }
}
