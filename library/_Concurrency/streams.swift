// `AsyncStream` and `AsyncThrowingStream`.

struct AsyncStream<Element>: AsyncSequence {
    struct Continuation {
        enum Termination { case finished, cancelled }

        enum YieldResult {
            case enqueued(remaining: Int)
            case dropped(Element)
            case terminated
        }

        enum BufferingPolicy {
            case unbounded
            case bufferingOldest(Int)
            case bufferingNewest(Int)
        }

        let _state: _StreamState<Element, Termination>

        init(_policy: BufferingPolicy) {
            var buffering: _Buffering = .unbounded
            if case .bufferingOldest(let limit) = _policy { buffering = .oldest(limit) }
            if case .bufferingNewest(let limit) = _policy { buffering = .newest(limit) }
            _state = _StreamState<Element, Termination>(buffering, cancelled: .cancelled)
        }

        var onTermination: (@Sendable (Termination) -> Void)? {
            get { return _state.onTermination }
            nonmutating set { _state.onTermination = newValue }
        }

        @discardableResult func yield(_ value: Element) -> YieldResult {
            switch _state.yield(value) {
            case .enqueued(let remaining): return .enqueued(remaining: remaining)
            case .dropped(let element): return .dropped(element)
            case .terminated: return .terminated
            }
        }

        @discardableResult func yield(with result: Result<Element, Never>) -> YieldResult { return yield(result._success) }

        func finish() { _state.finish(.finished, throwing: nil) }
    }

    struct Iterator: AsyncIteratorProtocol {
        let _source: _StreamSource<Element, Continuation.Termination>

        mutating func next() async -> Element? { return try! await _source.next() }
    }

    let _source: _StreamSource<Element, Continuation.Termination>

    func makeAsyncIterator() -> Iterator { return Iterator(_source: _source) }

    init(
        _ elementType: Element.Type = Element.self, bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded,
        _ build: (Continuation) -> Void
    ) {
        let continuation: Continuation = Continuation(_policy: limit)
        _source = _StreamSource<Element, Continuation.Termination>(continuation._state)
        build(continuation)
    }

    init(unfolding produce: @escaping @Sendable () async -> Element?, onCancel: (@Sendable () -> Void)? = nil) {
        _source = _StreamSource<Element, Continuation.Termination>(unfolding: produce, onCancel: onCancel)
    }

    static func makeStream(
        of elementType: Element.Type = Element.self,
        bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded
    ) -> (stream: AsyncStream<Element>, continuation: Continuation) {
        var continuation: Continuation? = nil
        let stream: AsyncStream<Element> = AsyncStream<Element>(bufferingPolicy: limit, { continuation = $0 })
        return (stream, continuation!)
    }
}

extension AsyncStream.Continuation where Element == Void {
    @discardableResult func yield() -> YieldResult { return yield(()) }
}

struct AsyncThrowingStream<Element, Failure: Error>: AsyncSequence {
    struct Continuation {
        enum Termination { case finished(Failure?), cancelled }

        enum YieldResult {
            case enqueued(remaining: Int)
            case dropped(Element)
            case terminated
        }

        enum BufferingPolicy {
            case unbounded
            case bufferingOldest(Int)
            case bufferingNewest(Int)
        }

        let _state: _StreamState<Element, Termination>

        init(_policy: BufferingPolicy) {
            var buffering: _Buffering = .unbounded
            if case .bufferingOldest(let limit) = _policy { buffering = .oldest(limit) }
            if case .bufferingNewest(let limit) = _policy { buffering = .newest(limit) }
            _state = _StreamState<Element, Termination>(buffering, cancelled: .cancelled)
        }

        var onTermination: (@Sendable (Termination) -> Void)? {
            get { return _state.onTermination }
            nonmutating set { _state.onTermination = newValue }
        }

        @discardableResult func yield(_ value: Element) -> YieldResult {
            switch _state.yield(value) {
            case .enqueued(let remaining): return .enqueued(remaining: remaining)
            case .dropped(let element): return .dropped(element)
            case .terminated: return .terminated
            }
        }

        @discardableResult func yield(with result: Result<Element, Failure>) -> YieldResult {
            guard case .failure(let error) = result else { return yield(result._success) }
            finish(throwing: error)
            return .terminated
        }

        func finish(throwing error: Failure? = nil) { _state.finish(.finished(error), throwing: error) }
    }

    struct Iterator: AsyncIteratorProtocol {
        let _source: _StreamSource<Element, Continuation.Termination>

        mutating func next() async throws -> Element? { return try await _source.next() }
    }

    let _source: _StreamSource<Element, Continuation.Termination>

    func makeAsyncIterator() -> Iterator { return Iterator(_source: _source) }
}

extension AsyncThrowingStream where Failure == any Error {
    init(
        _ elementType: Element.Type = Element.self, bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded,
        _ build: (Continuation) -> Void
    ) {
        let continuation: Continuation = Continuation(_policy: limit)
        _source = _StreamSource<Element, Continuation.Termination>(continuation._state)
        build(continuation)
    }

    init(unfolding produce: @escaping @Sendable () async throws -> Element?) {
        _source = _StreamSource<Element, Continuation.Termination>(unfolding: produce, onCancel: nil)
    }

    static func makeStream(
        of elementType: Element.Type = Element.self, throwing failureType: Failure.Type = Failure.self,
        bufferingPolicy limit: Continuation.BufferingPolicy = .unbounded
    ) -> (stream: AsyncThrowingStream<Element, Failure>, continuation: Continuation) {
        var continuation: Continuation? = nil
        let stream: AsyncThrowingStream<Element, Failure> = AsyncThrowingStream<Element, Failure>(bufferingPolicy: limit, { continuation = $0 })
        return (stream, continuation!)
    }
}

extension AsyncThrowingStream.Continuation where Element == Void {
    @discardableResult func yield() -> YieldResult { return yield(()) }
}
