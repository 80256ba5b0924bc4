// Publishers that start a pipeline.

/// A publisher that is another one under a name of its own.
protocol _Wrapper: Publisher {
    var _wrapped: AnyPublisher<Output, Failure> { get }
}

extension _Wrapper {
    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        _wrapped.receive(subscriber: subscriber)
    }
}

extension _Outlet {
    func resolve(_ result: Result<Output, Failure>) {
        switch result {
        case .success(let value):
            send(value)
            finish()
        case .failure(let error): finish(.failure(error))
        }
    }
}

struct Just<Output>: _Wrapper {
    typealias Failure = Never

    let output: Output

    init(_ output: Output) { self.output = output }

    var _wrapped: AnyPublisher<Output, Never> { return Result<Output, Never>.success(output).publisher }
}

struct Fail<Output, Failure: Error>: _Wrapper {
    let error: Failure

    init(error: Failure) { self.error = error }
    init(outputType: Output.Type, failure: Failure) { error = failure }

    var _wrapped: AnyPublisher<Output, Failure> { return Result<Output, Failure>.failure(error).publisher }
}

struct Empty<Output, Failure: Error>: _Wrapper {
    let completeImmediately: Bool

    init(completeImmediately: Bool = true) { self.completeImmediately = completeImmediately }

    init(completeImmediately: Bool = true, outputType: Output.Type, failureType: Failure.Type) {
        self.completeImmediately = completeImmediately
    }

    var _wrapped: AnyPublisher<Output, Failure> {
        return AnyPublisher<Output, Failure>(_subscribe: { subscriber in
            subscriber.receive(subscription: Subscriptions.empty)
            if self.completeImmediately { subscriber.receive(completion: .finished) }
        })
    }
}

struct Deferred<DeferredPublisher: Publisher>: Publisher {
    typealias Output = DeferredPublisher.Output
    typealias Failure = DeferredPublisher.Failure

    let createPublisher: () -> DeferredPublisher

    init(createPublisher: @escaping () -> DeferredPublisher) { self.createPublisher = createPublisher }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        createPublisher().receive(subscriber: subscriber)
    }
}

/// It starts at once. The promise holds the future, and the future holds its subscribers until it has a result.
final class Future<Output, Failure: Error>: Publisher {
    typealias Promise = (Result<Output, Failure>) -> Void

    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _result: Result<Output, Failure>? = nil
    var _outlets: [_Outlet<Output, Failure>] = []

    init(_ attemptToFulfill: @escaping (@escaping (Result<Output, Failure>) -> Void) -> Void) {
        attemptToFulfill({ self._fulfil($0) })
    }

    func _fulfil(_ result: Result<Output, Failure>) {
        _lock.wait()
        if _result == nil { _result = result }
        let outlets: [_Outlet<Output, Failure>] = _exchange(&_outlets, [])
        _lock.signal()
        for outlet in outlets { outlet.resolve(result) }
    }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        let outlet = _Outlet<Output, Failure>(AnySubscriber<Output, Failure>(subscriber))
        outlet.start()
        _lock.wait()
        let result: Result<Output, Failure>? = _result
        if result == nil { _outlets.append(outlet) }
        _lock.signal()
        if let result { return outlet.resolve(result) }
        outlet.onClose { self._lock.withLock { self._outlets.removeAll(where: { $0 === outlet }) } }
    }
}

extension Result {
    var publisher: AnyPublisher<Success, Failure> {
        return AnyPublisher<Success, Failure>(_connect: { outlet in
            outlet.start()
            outlet.resolve(self)
        })
    }
}

extension Optional {
    var publisher: AnyPublisher<Wrapped, Never> { return (self.map { [$0] } ?? []).publisher }
}

extension Sequence {
    var publisher: AnyPublisher<Element, Never> {
        return AnyPublisher<Element, Never>(_connect: { outlet in
            var iterator: Iterator = self.makeIterator()
            var (next, isSending): (Element?, Bool) = (iterator.next(), false)
            let sendWanted: () -> Void = {
                outlet.serially {
                    if _exchange(&isSending, true) { return }
                    while outlet.hasDemand, let element = next {
                        outlet.send(element)
                        next = iterator.next()
                    }
                    isSending = false
                    if next == nil { outlet.finish() }
                }
            }
            outlet.onDemand(sendWanted)
            outlet.start()
            sendWanted()
        })
    }
}

extension NotificationCenter {
    typealias Publisher = AnyPublisher<Notification, Never>

    /// The publisher and its subscriptions hold `object`.
    func publisher(for name: Notification.Name, object: AnyObject? = nil) -> AnyPublisher<Notification, Never> {
        return AnyPublisher<Notification, Never>(_connect: { outlet in
            let token: any NSObjectProtocol = self.addObserver(forName: name, object: object, queue: nil) { notification in
                outlet.serially { if outlet.hasDemand { outlet.send(notification) } }
            }
            outlet.onClose {
                self.removeObserver(token)
                _keepAlive(object)
            }
            outlet.start()
        })
    }
}
