// Subjects. A subject and each of its subscriptions hold one another until that ends.

protocol Subject<Output, Failure>: AnyObject, Publisher {
    func send(_ value: Output)
    func send(completion: Subscribers.Completion<Failure>)
    func send(subscription: any Subscription)
}

extension Subject where Output == Void {
    func send() { send(()) }
}

final class _Listener<Output, Failure: Error> {
    let outlet: _Outlet<Output, Failure>
    /// Whether it has yet to get the current value.
    var isBehind: Bool = true

    init(_ outlet: _Outlet<Output, Failure>) { self.outlet = outlet }
}

/// Sends each value to all subscribers that have demand.
final class _Broadcast<Output, Failure: Error> {
    typealias Listener = _Listener<Output, Failure>

    /// Guards the variables below.
    private let lock: _Semaphore = _Semaphore(1)
    private var listeners: [Listener] = []
    private var upstreams: [any Subscription] = []
    private var ending: Subscribers.Completion<Failure>? = nil
    private var stored: Output?

    init(current: Output?) { stored = current }

    deinit {
        for upstream in upstreams { upstream.cancel() }
    }

    /// What a subscriber gets first, if anything.
    var current: Output? {
        get { return lock.withLock { stored } }
        set { _keepAlive(lock.withLock { _exchange(&stored, newValue) }) }
    }

    var isOpen: Bool { return lock.withLock { ending == nil } }

    func add(_ subscriber: AnySubscriber<Output, Failure>, holding owner: AnyObject) {
        let outlet: _Outlet<Output, Failure> = _Outlet<Output, Failure>(subscriber)
        let listener: Listener = Listener(outlet)
        outlet.onClose {
            self.lock.withLock { self.listeners.removeAll(where: { $0 === listener }) }
            _keepAlive(owner)
        }
        let ended: Subscribers.Completion<Failure>? = lock.withLock { () -> Subscribers.Completion<Failure>? in
            if ending == nil { listeners.append(listener) }
            return ending
        }
        if ended == nil {
            outlet.onDemand {
                if self.lock.withLock({ listener.isBehind }), let value = self.current { self.offer(value, to: listener) }
            }
        }
        outlet.start()
        if let ended { outlet.finish(ended) }
    }

    func send(_ value: Output) {
        for listener in lock.withLock({ listeners }) { offer(value, to: listener) }
    }

    private func offer(_ value: Output, to listener: Listener) {
        listener.outlet.serially {
            let isWanted: Bool = listener.outlet.hasDemand
            lock.withLock { listener.isBehind = !isWanted }
            if isWanted { listener.outlet.send(value) }
        }
    }

    func finish(_ completion: Subscribers.Completion<Failure>) {
        let told: [Listener] = lock.withLock { () -> [Listener] in
            if ending == nil { ending = completion }
            return _exchange(&listeners, [])
        }
        for listener in told { listener.outlet.serially { listener.outlet.finish(completion) } }
    }

    func adopt(_ subscription: any Subscription) {
        lock.withLock { upstreams.append(subscription) }
        subscription.request(.unlimited)
    }
}

final class PassthroughSubject<Output, Failure: Error>: Subject {
    let _broadcast: _Broadcast<Output, Failure> = _Broadcast<Output, Failure>(current: nil)

    init() {}

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        _broadcast.add(AnySubscriber<Output, Failure>(subscriber), holding: self)
    }

    func send(_ value: Output) { _broadcast.send(value) }
    func send(completion: Subscribers.Completion<Failure>) { _broadcast.finish(completion) }
    func send(subscription: any Subscription) { _broadcast.adopt(subscription) }
}

final class CurrentValueSubject<Output, Failure: Error>: Subject {
    let _broadcast: _Broadcast<Output, Failure>

    init(_ value: Output) { _broadcast = _Broadcast<Output, Failure>(current: .some(value)) }

    var value: Output {
        get { return _broadcast.current! }
        set {
            _broadcast.current = .some(newValue)
            _broadcast.send(newValue)
        }
    }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        _broadcast.add(AnySubscriber<Output, Failure>(subscriber), holding: self)
    }

    func send(_ value: Output) { if _broadcast.isOpen { self.value = value } }
    func send(completion: Subscribers.Completion<Failure>) { _broadcast.finish(completion) }
    func send(subscription: any Subscription) { _broadcast.adopt(subscription) }
}
