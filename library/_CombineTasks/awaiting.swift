// Publishers as asynchronous values. A file gets this module if it imports Combine and its program uses tasks.

import Combine
import Foundation
import _Concurrency

/// A subscriber that asks for one value each time a task awaits one.
final class _Awaiter<Input, Failure: Error>: Subscriber {
    typealias Event = Result<Input?, Failure>

    /// Guards the variables below.
    private let lock: _Semaphore = _Semaphore(1)
    private var upstream: AnyPublisher<Input, Failure>?
    private var subscription: (any Subscription)? = nil
    private var waiter: UnsafeContinuation<Event, Never>? = nil
    /// What every further wait gives. A failure is given once.
    private var ending: Event? = nil

    init(_ upstream: AnyPublisher<Input, Failure>) { self.upstream = upstream }

    func next() async -> Event {
        return await withTaskCancellationHandler(operation: { () async -> Event in
            await withUnsafeContinuation { (continuation: UnsafeContinuation<Event, Never>) -> Void in self.wait(continuation) }
        }, onCancel: { self.cancel() })
    }

    private func wait(_ continuation: UnsafeContinuation<Event, Never>) {
        lock.wait()
        let (last, source, known) = (ending, upstream.take(), subscription)
        if last == nil { waiter = continuation } else { ending = Event.success(nil) }
        lock.signal()
        if let last { return continuation.resume(returning: last) }
        source?.receive(subscriber: self)
        known?.request(.max(1))
    }

    func receive(subscription: any Subscription) {
        lock.wait()
        let isWanted: Bool = ending == nil
        if isWanted { self.subscription = subscription }
        lock.signal()
        if isWanted { subscription.request(.max(1)) } else { subscription.cancel() }
    }

    func receive(_ input: Input) -> Subscribers.Demand {
        lock.withLock({ waiter.take() })?.resume(returning: Event.success(Optional<Input>.some(input)))
        return Subscribers.Demand.none
    }

    func receive(completion: Subscribers.Completion<Failure>) {
        if case .failure(let error) = completion { _ = end(Event.failure(error)) } else { _ = end(Event.success(nil)) }
    }

    func cancel() { end(Event.success(nil))?.cancel() }

    private func end(_ event: Event) -> (any Subscription)? {
        lock.wait()
        let (waiting, old) = (waiter.take(), subscription.take())
        if ending == nil { ending = waiting == nil ? event : Event.success(nil) }
        lock.signal()
        waiting?.resume(returning: event)
        return old
    }
}

/// Shared by the copies of an iterator. The subscription ends with the last of them.
final class _Iteration<Input, Failure: Error> {
    let awaiter: _Awaiter<Input, Failure>

    init(_ upstream: AnyPublisher<Input, Failure>) { awaiter = _Awaiter<Input, Failure>(upstream) }

    deinit { awaiter.cancel() }
}

struct AsyncPublisher<P: Publisher>: AsyncSequence where P.Failure == Never {
    typealias Element = P.Output

    let _publisher: P

    init(_ publisher: P) { _publisher = publisher }

    func makeAsyncIterator() -> Iterator {
        return Iterator(_iteration: _Iteration<P.Output, P.Failure>(_publisher.eraseToAnyPublisher()))
    }

    struct Iterator: AsyncIteratorProtocol {
        let _iteration: _Iteration<P.Output, P.Failure>

        mutating func next() async -> P.Output? { return await _iteration.awaiter.next()._success }
    }
}

struct AsyncThrowingPublisher<P: Publisher>: AsyncSequence {
    typealias Element = P.Output

    let _publisher: P

    init(_ publisher: P) { _publisher = publisher }

    func makeAsyncIterator() -> Iterator {
        return Iterator(_iteration: _Iteration<P.Output, P.Failure>(_publisher.eraseToAnyPublisher()))
    }

    struct Iterator: AsyncIteratorProtocol {
        let _iteration: _Iteration<P.Output, P.Failure>

        mutating func next() async throws -> P.Output? { return try await _iteration.awaiter.next().get() }
    }
}

extension Publisher {
    var values: AsyncThrowingPublisher<Self> { return AsyncThrowingPublisher<Self>(self) }
}

extension Publisher where Failure == Never {
    var values: AsyncPublisher<Self> { return AsyncPublisher<Self>(self) }
}

extension Future {
    /// Cancelling the task does not end this wait.
    func _awaitResult() async -> Result<Output, Failure> {
        return await withUnsafeContinuation { (continuation: UnsafeContinuation<Result<Output, Failure>, Never>) -> Void in
            self.receive(subscriber: Subscribers.Sink<Output, Failure>(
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
        get async { return await _awaitResult()._success }
    }
}
