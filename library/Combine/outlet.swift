// The subscription that every publisher here gives its subscribers.

/// Counts one subscriber's demand, and keeps the values that come before there is any.
/// It holds the subscriber and its own upstream subscriptions until it completes or is cancelled.
final class _Outlet<Output, Failure: Error>: Subscription, CustomStringConvertible {
    struct Links {
        let subscriber: AnySubscriber<Output, Failure>
        /// Each says whether the subscriber's demand is passed on to it.
        var upstreams: [(number: Int, subscription: any Subscription, followsDemand: Bool)] = []
        var onDemand: (() -> Void)? = nil
        var onClose: (() -> Void)? = nil
        /// A value's `source` is the upstream to ask for another once it is delivered.
        var waiting: ArraySlice<(value: Output, source: Int?)> = []
    }

    /// Keeps apart the events of several threads. It is held while the subscriber runs.
    private let turns: NSRecursiveLock = NSRecursiveLock()
    /// Guards the variables below. None of the program's code runs under it, not even a `deinit`.
    private let lock: _Semaphore = _Semaphore(1)
    private var links: Links?
    private var demand: Subscribers.Demand = Subscribers.Demand.none
    private var ending: Subscribers.Completion<Failure>? = nil
    private var hasStarted: Bool = false
    private var attached: Int = 0

    init(_ subscriber: AnySubscriber<Output, Failure>) { links = Links(subscriber: subscriber) }

    var description: String { return "Subscription" }
    var isOpen: Bool { return lock.withLock { links != nil && ending == nil } }
    var hasDemand: Bool { return lock.withLock { links != nil && demand > 0 } }
    var wantsAll: Bool { return lock.withLock { demand == .unlimited } }
    /// The number that `attach` gives next.
    var nextNumber: Int { return lock.withLock { attached } }

    func serially(_ body: () -> Void) {
        turns.lock()
        body()
        turns.unlock()
    }

    /// Gives the subscriber its subscription, the first time.
    func start() {
        lock.withLock({ _exchange(&hasStarted, true) ? nil : links?.subscriber })?.receive(subscription: self)
    }

    func onDemand(_ action: @escaping () -> Void) { lock.withLock { links?.onDemand = action } }

    func onClose(_ action: @escaping () -> Void) {
        if lock.withLock({ () -> Bool in
            links?.onClose = action
            return links == nil
        }) { action() }
    }

    func send(_ value: Output, from source: Int? = nil) {
        lock.withLock { if ending == nil { links?.waiting.append((value: value, source: source)) } }
        drain()
    }

    /// A failure overtakes the values that wait.
    func finish(_ completion: Subscribers.Completion<Failure> = .finished) {
        lock.withLock { if ending == nil { ending = completion } }
        if case .failure = completion { close(with: completion) } else { drain() }
    }

    /// Ends the stream before its upstreams do.
    func stop(_ completion: Subscribers.Completion<Failure> = .finished) {
        cancelUpstreams()
        finish(completion)
    }

    func cancelUpstreams() {
        for upstream in lock.withLock({ links?.upstreams ?? [] }) { detach(upstream.number)?.cancel() }
    }

    func request(_ more: Subscribers.Demand) {
        guard more > 0 else { return }
        lock.withLock { demand += more }
        drain()
        guard let current = lock.withLock({ links }) else { return }
        for upstream in current.upstreams where upstream.followsDemand { upstream.subscription.request(more) }
        current.onDemand?()
    }

    func cancel() { close(with: nil) }

    private func close(with completion: Subscribers.Completion<Failure>?) {
        guard let old = lock.withLock({ links.take() }) else { return }
        for upstream in old.upstreams { upstream.subscription.cancel() }
        old.onClose?()
        if let completion { old.subscriber.receive(completion: completion) }
    }

    private func drain() {
        while let (subscriber, value, source) = lock.withLock({ takeNext() }) {
            request(subscriber.receive(value))
            if let source { request(.max(1), from: source) }
        }
        if let completion = lock.withLock({ links?.waiting.isEmpty == true ? ending : nil }) { close(with: completion) }
    }

    /// Needs the lock.
    private func takeNext() -> (AnySubscriber<Output, Failure>, Output, Int?)? {
        guard demand > 0, let subscriber = links?.subscriber, let next = links!.waiting.popFirst() else { return nil }
        // A slice keeps the elements that it has dropped.
        if links!.waiting.startIndex >= links!.waiting.count { links!.waiting = ArraySlice(Array(links!.waiting)) }
        demand -= 1
        return (subscriber, next.value, next.source)
    }

    /// Subscribes to `upstream`, which is asked for `fixedDemand`, or else for whatever the subscriber asks for.
    /// `value` says whether it has used up that demand. The result is for `detach` and `request(_:from:)`.
    @discardableResult
    func attach<Input, InputFailure: Error>(
        _ upstream: AnyPublisher<Input, InputFailure>, fixedDemand: Subscribers.Demand? = nil,
        value: @escaping (Input) -> Bool, completion: @escaping (Subscribers.Completion<InputFailure>) -> Void
    ) -> Int {
        let number: Int = lock.withLock { _exchange(&attached, attached + 1) }
        upstream._subscribe(AnySubscriber<Input, InputFailure>(
            receiveSubscription: { self.adopt($0, number: number, fixedDemand: fixedDemand) },
            receiveValue: { !self.isOpen || value($0) ? Subscribers.Demand.none : Subscribers.Demand.max(1) },
            receiveCompletion: { ending in
                _ = self.detach(number)
                if self.isOpen { completion(ending) }
            }))
        return number
    }

    private func adopt(_ subscription: any Subscription, number: Int, fixedDemand: Subscribers.Demand?) {
        let wanted: Subscribers.Demand? = lock.withLock { () -> Subscribers.Demand? in
            guard links != nil, ending == nil else { return nil }
            links!.upstreams.append((number: number, subscription: subscription, followsDemand: fixedDemand == nil))
            return fixedDemand ?? demand
        }
        guard let wanted else { return subscription.cancel() }
        start()
        if wanted > 0 { subscription.request(wanted) }
    }

    func detach(_ number: Int) -> (any Subscription)? {
        lock.wait()
        defer { lock.signal() }
        guard let index = links?.upstreams.lastIndex(where: { $0.number == number }) else { return nil }
        return links!.upstreams.remove(at: index).subscription
    }

    func request(_ more: Subscribers.Demand, from number: Int) {
        lock.withLock({ links?.upstreams.first(where: { $0.number == number })?.subscription })?.request(more)
    }

    /// Passes on the values of `upstream` as they are.
    func forward<InputFailure: Error>(
        _ upstream: AnyPublisher<Output, InputFailure>,
        completion: @escaping (Subscribers.Completion<InputFailure>) -> Void
    ) {
        attach(upstream, value: { value in
            self.send(value)
            return true
        }, completion: completion)
    }
}
