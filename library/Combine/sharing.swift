// One upstream subscription for many subscribers.

protocol ConnectablePublisher<Output, Failure>: Publisher {
    func connect() -> any Cancellable
}

extension ConnectablePublisher {
    /// Connects for the first subscriber, and disconnects when the last one cancels.
    func autoconnect() -> Publishers.Autoconnect<Self> { return Publishers.Autoconnect<Self>(upstream: self) }
}

extension Publishers {
    final class Autoconnect<Upstream: ConnectablePublisher>: Publisher {
        typealias Output = Upstream.Output
        typealias Failure = Upstream.Failure

        let upstream: Upstream
        /// Guards the variables below.
        let _lock: _Semaphore = _Semaphore(1)
        var _subscribers: Int = 0
        var _connection: (any Cancellable)? = nil

        init(upstream: Upstream) { self.upstream = upstream }

        func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let isFirst: Bool = _lock.withLock { _exchange(&_subscribers, _subscribers + 1) == 0 }
            upstream.handleEvents(receiveCancel: { self._leave() }).receive(subscriber: subscriber)
            guard isFirst else { return }
            let connection: any Cancellable = upstream.connect()
            _lock.wait()
            let isWanted: Bool = _subscribers > 0
            if isWanted { _connection = connection }
            _lock.signal()
            if !isWanted { connection.cancel() }
        }

        func _leave() {
            _lock.withLock({ _exchange(&_subscribers, _subscribers - 1) == 1 ? _connection.take() : nil })?.cancel()
        }
    }

    final class Multicast<Upstream: Publisher, SubjectType: Subject>: ConnectablePublisher
    where Upstream.Output == SubjectType.Output, Upstream.Failure == SubjectType.Failure {
        typealias Output = Upstream.Output
        typealias Failure = Upstream.Failure

        let upstream: Upstream
        let createSubject: () -> SubjectType
        let _lock: NSRecursiveLock = NSRecursiveLock()
        var _made: SubjectType? = nil

        init(upstream: Upstream, createSubject: @escaping () -> SubjectType) {
            self.upstream = upstream
            self.createSubject = createSubject
        }

        var _subject: SubjectType {
            _lock.lock()
            defer { _lock.unlock() }
            if _made == nil { _made = createSubject() }
            return _made!
        }

        func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            _subject.receive(subscriber: subscriber)
        }

        func connect() -> any Cancellable { return upstream.subscribe(_subject) }
    }
}

extension Publisher {
    func multicast<S: Subject>(_ createSubject: @escaping () -> S) -> Publishers.Multicast<Self, S>
    where S.Output == Output, S.Failure == Failure {
        return Publishers.Multicast<Self, S>(upstream: self, createSubject: createSubject)
    }

    func multicast<S: Subject>(subject: S) -> Publishers.Multicast<Self, S>
    where S.Output == Output, S.Failure == Failure {
        return multicast({ subject })
    }

    func makeConnectable() -> Publishers.Multicast<Self, PassthroughSubject<Output, Failure>> {
        return multicast(subject: PassthroughSubject<Output, Failure>())
    }

    func share() -> AnyPublisher<Output, Failure> { return makeConnectable().autoconnect().eraseToAnyPublisher() }
}

extension Timer {
    final class TimerPublisher: ConnectablePublisher {
        typealias Output = Date
        typealias Failure = Never

        /// Dropping it does not stop the timer.
        struct _Connection: Cancellable {
            let timer: Timer

            func cancel() { timer.invalidate() }
        }

        let interval: TimeInterval
        let runLoop: RunLoop
        let mode: RunLoop.Mode
        let _ticks: PassthroughSubject<Date, Never> = PassthroughSubject<Date, Never>()
        weak var _timer: Timer? = nil

        init(interval: TimeInterval, tolerance: TimeInterval? = nil, runLoop: RunLoop, mode: RunLoop.Mode) {
            self.interval = interval
            self.runLoop = runLoop
            self.mode = mode
        }

        func receive<S: Subscriber>(subscriber: S) where S.Input == Date, S.Failure == Never {
            _ticks.receive(subscriber: subscriber)
        }

        func connect() -> any Cancellable {
            if let running = _timer, running.isValid { return _Connection(timer: running) }
            let timer: Timer = Timer(timeInterval: interval, repeats: true, block: { _ in self._ticks.send(Date()) })
            _timer = timer
            runLoop.add(timer, forMode: mode)
            return _Connection(timer: timer)
        }
    }

    static func publish(
        every interval: TimeInterval, tolerance: TimeInterval? = nil, on runLoop: RunLoop, in mode: RunLoop.Mode
    ) -> TimerPublisher {
        return TimerPublisher(interval: interval, runLoop: runLoop, mode: mode)
    }
}
