// The ends of a pipeline. Each holds its closures or its target until it completes or is cancelled.

extension Subscribers {
    final class Sink<Input, Failure: Error>: Subscriber, Cancellable {
        typealias _Handlers = (value: (Input) -> Void, completion: (Subscribers.Completion<Failure>) -> Void)

        /// Guards the variables below.
        let _lock: _Semaphore = _Semaphore(1)
        var _handlers: _Handlers?
        var _subscription: (any Subscription)? = nil

        init(
            receiveCompletion: @escaping (Subscribers.Completion<Failure>) -> Void,
            receiveValue: @escaping (Input) -> Void
        ) {
            _handlers = (value: receiveValue, completion: receiveCompletion)
        }

        func receive(subscription: any Subscription) {
            _lock.wait()
            let isFirst: Bool = _handlers != nil && _subscription == nil
            if isFirst { _subscription = subscription }
            _lock.signal()
            if isFirst { subscription.request(.unlimited) } else { subscription.cancel() }
        }

        func receive(_ input: Input) -> Subscribers.Demand {
            _lock.withLock({ _handlers })?.value(input)
            return Subscribers.Demand.none
        }

        func receive(completion: Subscribers.Completion<Failure>) { _end().0?.completion(completion) }
        func cancel() { _end().1?.cancel() }

        func _end() -> (_Handlers?, (any Subscription)?) {
            _lock.wait()
            defer { _lock.signal() }
            return (_handlers.take(), _subscription.take())
        }
    }
}

extension Publisher {
    func sink(
        receiveCompletion: @escaping (Subscribers.Completion<Failure>) -> Void,
        receiveValue: @escaping (Output) -> Void
    ) -> AnyCancellable {
        let sink = Subscribers.Sink<Output, Failure>(receiveCompletion: receiveCompletion, receiveValue: receiveValue)
        receive(subscriber: sink)
        return AnyCancellable(sink)
    }

    func subscribe<S: Subject>(_ subject: S) -> AnyCancellable where S.Output == Output, S.Failure == Failure {
        return sink(receiveCompletion: { subject.send(completion: $0) }, receiveValue: { subject.send($0) })
    }
}

extension Publisher where Failure == Never {
    func sink(receiveValue: @escaping (Output) -> Void) -> AnyCancellable {
        return sink(receiveCompletion: { _ in }, receiveValue: receiveValue)
    }

    func assign<Root>(to keyPath: ReferenceWritableKeyPath<Root, Output>, on object: Root) -> AnyCancellable {
        return sink(receiveValue: { object[keyPath: keyPath] = $0 })
    }
}
