// What both kinds of stream are made of.

enum _Buffering {
    case unbounded
    case oldest(Int)
    case newest(Int)
}

enum _Yielded<Element> {
    case enqueued(remaining: Int)
    case dropped(Element)
    case terminated
}

/// Shared by a stream and its continuation.
final class _StreamState<Element, Termination> {
    let buffering: _Buffering
    /// What `onTermination` is told when the consumer goes away.
    let cancelled: Termination
    /// Guards the variables below.
    var lock: _SpinLock = _SpinLock()
    var buffer: _Fifo<Element> = _Fifo<Element>()
    /// Each gets nil to say that it should look again.
    var consumers: _Fifo<_Promise<Element?>> = _Fifo<_Promise<Element?>>()
    var handler: ((Termination) -> Void)? = nil
    var isFinished: Bool = false
    /// Thrown once, after the last element.
    var failure: (any Error)? = nil

    init(_ buffering: _Buffering, cancelled: Termination) {
        self.buffering = buffering
        self.cancelled = cancelled
    }

    deinit {
        handler?(cancelled)
        buffer.removeAll()
    }

    var onTermination: ((Termination) -> Void)? {
        get {
            lock.lock()
            defer { lock.unlock() }
            return handler
        }
        set { _ = replaceHandler(newValue) }
    }

    func replaceHandler(_ new: ((Termination) -> Void)?) -> ((Termination) -> Void)? {
        lock.lock()
        let old: ((Termination) -> Void)? = handler.take()
        handler = new
        lock.unlock()
        return old
    }

    func yield(_ element: Element) -> _Yielded<Element> {
        lock.lock()
        let consumer: _Promise<Element?>? = isFinished ? nil : consumers.popFirst()
        let outcome: _Yielded<Element> = consumer == nil ? enqueue(element) : .enqueued(remaining: limit ?? Int.max)
        lock.unlock()
        consumer?.fulfil(.some(element))
        return outcome
    }

    var limit: Int? {
        switch buffering {
        case .unbounded: return nil
        case .oldest(let limit), .newest(let limit): return limit
        }
    }

    /// Needs the lock.
    func enqueue(_ element: Element) -> _Yielded<Element> {
        if isFinished { return .terminated }
        guard let limit, buffer.count >= limit else {
            buffer.append(element)
            return .enqueued(remaining: limit.map({ $0 - buffer.count }) ?? Int.max)
        }
        guard case .newest = buffering, let oldest = buffer.popFirst() else { return .dropped(element) }
        buffer.append(element)
        return .dropped(oldest)
    }

    @inline(never) func finish(_ termination: Termination, throwing error: (any Error)?) {
        var waiting: _Fifo<_Promise<Element?>> = _Fifo<_Promise<Element?>>()
        lock.lock()
        var handler: ((Termination) -> Void)? = self.handler.take()
        if !isFinished { failure = error }
        isFinished = true
        swap(&waiting, &consumers)
        lock.unlock()
        handler.take()?(termination)
        while let consumer = waiting.popFirst() { consumer.fulfil(nil) }
    }

    /// The handler goes first, so it may still finish the stream in its own way.
    @inline(never) func cancel() {
        replaceHandler(nil)?(cancelled)
        finish(cancelled, throwing: nil)
    }

    @inline(never) func next() async throws -> Element? {
        let task: _Task = await _thisTask()
        if task.isCancelled { cancel() }
        lock.lock()
        if buffer.count == 0 && !isFinished {
            let promise: _Promise<Element?> = _Promise<Element?>(for: task)
            consumers.append(promise)
            lock.unlock()
            task.pushHandler({ self.cancel() })
            let element: Element? = await promise.take(awaiting: .stream)
            await task.popHandler()
            if element != nil { return element }
            lock.lock()
        }
        let element: Element? = buffer.popFirst()
        let error: (any Error)? = element == nil ? failure.take() : nil
        lock.unlock()
        await task.yieldActor()
        if let error { throw error }
        return element
    }
}

/// Shared by the copies of a stream and by its iterators, but not by its continuation.
final class _StreamSource<Element, Termination> {
    let state: _StreamState<Element, Termination>?
    var produce: (() async throws -> Element?)?
    let onCancel: (() -> Void)?

    init(_ state: _StreamState<Element, Termination>) {
        self.state = state
        produce = nil
        onCancel = nil
    }

    init(unfolding produce: @escaping () async throws -> Element?, onCancel: (() -> Void)?) {
        state = nil
        self.produce = produce
        self.onCancel = onCancel
    }

    deinit { state?.cancel() }

    func next() async throws -> Element? {
        if let state { return try await state.next() }
        let task: _Task = await _thisTask()
        task.pushHandler({ self.onCancel?() })
        defer { await task.popHandler() }
        guard !task.isCancelled, let element = try await produce?() else {
            produce = nil
            return nil
        }
        return element
    }
}
