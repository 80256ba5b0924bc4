// Publishers, subscribers and the subscriptions between them.

import Foundation

protocol Cancellable {
    func cancel()
}

protocol Subscription: Cancellable {
    func request(_ demand: Subscribers.Demand)
}

protocol Subscriber<Input, Failure> {
    associatedtype Input
    associatedtype Failure: Error

    func receive(subscription: any Subscription)
    func receive(_ input: Input) -> Subscribers.Demand
    func receive(completion: Subscribers.Completion<Failure>)
}

protocol Publisher<Output, Failure> {
    associatedtype Output
    associatedtype Failure: Error

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure
}

extension Publisher {
    func subscribe<S: Subscriber>(_ subscriber: S) where S.Input == Output, S.Failure == Failure {
        receive(subscriber: subscriber)
    }

    func eraseToAnyPublisher() -> AnyPublisher<Output, Failure> { return AnyPublisher<Output, Failure>(self) }
}

enum Publishers {}

enum Subscribers {
    enum Completion<Failure: Error> {
        case finished
        case failure(Failure)

        func _map<Other: Error>(_ transform: (Failure) -> Other) -> Completion<Other> {
            guard case .failure(let error) = self else { return .finished }
            return .failure(transform(error))
        }
    }

    struct Demand: Hashable, Comparable, CustomStringConvertible {
        /// Nil if it is unlimited.
        let max: Int?

        static var unlimited: Demand { return Demand(max: nil) }
        static var none: Demand { return Demand(max: 0) }

        static func max(_ value: Int) -> Demand {
            _trapIf(value < 0, "precondition", "demand cannot be negative")
            return Demand(max: value)
        }

        var description: String { return self.max.map { "max(\($0))" } ?? "unlimited" }

        static func + (lhs: Demand, rhs: Demand) -> Demand {
            guard let left = lhs.max, let right = rhs.max, left <= Int.max - right else { return .unlimited }
            return Demand(max: left + right)
        }

        static func - (lhs: Demand, rhs: Int) -> Demand { return Demand(max: lhs.max.map { Swift.max($0 - rhs, 0) }) }
        static func + (lhs: Demand, rhs: Int) -> Demand { return lhs + Demand.max(rhs) }
        static func += (lhs: inout Demand, rhs: Demand) { lhs = lhs + rhs }
        static func += (lhs: inout Demand, rhs: Int) { lhs = lhs + rhs }
        static func -= (lhs: inout Demand, rhs: Int) { lhs = lhs - rhs }
        static func < (lhs: Demand, rhs: Demand) -> Bool { return (lhs.max ?? Int.max) < (rhs.max ?? Int.max) }
        static func > (lhs: Demand, rhs: Int) -> Bool { return (lhs.max ?? Int.max) > rhs }
        static func == (lhs: Demand, rhs: Demand) -> Bool { return lhs.max == rhs.max }
        static func == (lhs: Demand, rhs: Int) -> Bool { return lhs.max == rhs }
    }
}

extension Subscribers.Completion: Equatable where Failure: Equatable {}

enum Subscriptions {
    struct _Empty: Subscription {
        func request(_ demand: Subscribers.Demand) {}
        func cancel() {}
    }

    static var empty: any Subscription { return _Empty() }
}

struct AnySubscriber<Input, Failure: Error>: Subscriber {
    let _onSubscription: ((any Subscription) -> Void)?
    let _onValue: ((Input) -> Subscribers.Demand)?
    let _onCompletion: ((Subscribers.Completion<Failure>) -> Void)?

    init(
        receiveSubscription: ((any Subscription) -> Void)? = nil,
        receiveValue: ((Input) -> Subscribers.Demand)? = nil,
        receiveCompletion: ((Subscribers.Completion<Failure>) -> Void)? = nil
    ) {
        _onSubscription = receiveSubscription
        _onValue = receiveValue
        _onCompletion = receiveCompletion
    }

    init<S: Subscriber>(_ subscriber: S) where S.Input == Input, S.Failure == Failure {
        _onSubscription = { subscriber.receive(subscription: $0) }
        _onValue = { subscriber.receive($0) }
        _onCompletion = { subscriber.receive(completion: $0) }
    }

    func receive(subscription: any Subscription) { _onSubscription?(subscription) }
    func receive(_ input: Input) -> Subscribers.Demand { return _onValue?(input) ?? Subscribers.Demand.none }
    func receive(completion: Subscribers.Completion<Failure>) { _onCompletion?(completion) }
}

/// Also what the operators return, so that a pipeline is compiled once for each type of value, not for each shape.
struct AnyPublisher<Output, Failure: Error>: Publisher, CustomStringConvertible {
    let _subscribe: (AnySubscriber<Output, Failure>) -> Void

    init<P: Publisher>(_ publisher: P) where P.Output == Output, P.Failure == Failure {
        _subscribe = { publisher.receive(subscriber: $0) }
    }

    init(_subscribe: @escaping (AnySubscriber<Output, Failure>) -> Void) { self._subscribe = _subscribe }

    /// `connect` runs for each subscriber, and feeds its outlet.
    init(_connect connect: @escaping (_Outlet<Output, Failure>) -> Void) {
        _subscribe = { connect(_Outlet<Output, Failure>($0)) }
    }

    var description: String { return "AnyPublisher" }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        _subscribe(AnySubscriber<Output, Failure>(subscriber))
    }
}

final class AnyCancellable: Cancellable, Hashable {
    let _lock: _Semaphore = _Semaphore(1)
    var _cancel: (() -> Void)?

    init(_ cancel: @escaping () -> Void) { _cancel = cancel }
    init<C: Cancellable>(_ canceller: C) { _cancel = { canceller.cancel() } }

    deinit { _cancel?() }

    func cancel() { _lock.withLock({ _cancel.take() })?() }

    func store(in set: inout Set<AnyCancellable>) { set.insert(self) }

    func store<C: RangeReplaceableCollection>(in collection: inout C) where C.Element == AnyCancellable {
        collection.append(self)
    }

    static func == (lhs: AnyCancellable, rhs: AnyCancellable) -> Bool { return lhs === rhs }
    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

extension Cancellable {
    func store(in set: inout Set<AnyCancellable>) { set.insert(AnyCancellable(self)) }

    func store<C: RangeReplaceableCollection>(in collection: inout C) where C.Element == AnyCancellable {
        collection.append(AnyCancellable(self))
    }
}
