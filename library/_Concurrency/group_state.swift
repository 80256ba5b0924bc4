// What all four kinds of task group are made of.

/// First in, first out.
struct _Fifo<Element> {
    var slots: [Element?] = []
    var start: Int = 0
    var count: Int = 0

    mutating func append(_ element: Element) {
        if count == slots.count { grow() }
        slots[(start + count) & (slots.count - 1)] = .some(element)
        count += 1
    }

    mutating func popFirst() -> Element? {
        if count == 0 { return nil }
        let element: Element? = slots[start].take()
        start = (start + 1) & (slots.count - 1)
        count -= 1
        return element
    }

    /// Moves the elements to the front of twice as many slots.
    mutating func grow() {
        var larger: [Element?] = [Element?](repeating: nil, count: max(2 * count, 4))
        for index in 0..<count { larger[index] = slots[(start + index) & (count - 1)].take() }
        slots = larger
        start = 0
    }

    /// Lets go of the elements, first to last, wherever in the slots they lie.
    mutating func removeAll() {
        while count > 0 { _ = popFirst() }
    }
}

class _GroupMember: _Task {
    /// Its place among the group's running children.
    final var index: Int = 0
}

final class _GroupChild<Value>: _GroupMember {
    var group: _Group<Value>? = nil
    var result: Result<Value, any Error>? = nil

    override func didFinish() { group.take()!.collect(self) }
}

class _GroupState {
    final let parent: _Task
    /// Guards the variables below, and those of the subclass.
    final var lock: _SpinLock = _SpinLock()
    final var running: [_GroupMember] = []
    final var wasCancelled: Bool = false
    final var isAwaited: Bool = false

    init(parent: _Task) { self.parent = parent }

    final var isCancelled: Bool {
        lock.lock()
        defer { lock.unlock() }
        return wasCancelled
    }

    @inline(never) final func cancelAll() {
        lock.lock()
        let children: [_GroupMember] = wasCancelled ? [] : running
        wasCancelled = true
        lock.unlock()
        for child in children { child.cancel() }
    }
}

final class _Group<Value>: _GroupState {
    var results: _Fifo<Result<Value, any Error>> = _Fifo<Result<Value, any Error>>()
    /// Such a group keeps only the first error, which cancels it.
    var discardsResults: Bool = false

    /// Runs `body` with a new group, and then waits for the children. If it throws they are cancelled first.
    static func run<R>(discarding: Bool, _ body: (_Group<Value>) async throws -> R) async rethrows -> R {
        let group: _Group<Value> = _Group<Value>(parent: await _thisTask())
        group.discardsResults = discarding
        group.parent.pushHandler({ group.cancelAll() })
        var hasReturned: Bool = false
        defer {
            if !hasReturned { group.cancelAll() }
            _ = await group.drain()
            await group.parent.popHandler()
        }
        let result: R = try await body(group)
        hasReturned = true
        return result
    }

    var isEmpty: Bool {
        lock.lock()
        defer { lock.unlock() }
        return running.isEmpty && (results.count == 0 || discardsResults)
    }

    @inline(never) func add(_ priority: TaskPriority?, _ operation: @escaping () async throws -> Value) {
        let child: _GroupChild<Value> = _GroupChild<Value>(priority: priority ?? parent.priority, bindings: parent.bindings)
        child.group = self
        lock.lock()
        child.index = running.count
        running.append(child)
        if wasCancelled { child.cancellation = .done }
        lock.unlock()
        child.start({
            do { child.result = .success(try await operation()) } catch { child.result = .failure(error) }
        })
    }

    func addUnlessCancelled(_ priority: TaskPriority?, _ operation: @escaping () async throws -> Value) -> Bool {
        if isCancelled { return false }
        add(priority, operation)
        return true
    }

    @inline(never) func collect(_ child: _GroupChild<Value>) {
        if discardsResults {
            if case .failure? = child.result { return collectFailure(child) }
            child.result = nil
        }
        lock.lock()
        if let result = child.result.take() { results.append(result) }
        let last: _GroupMember = running.removeLast()
        if last !== child {
            last.index = child.index
            running[child.index] = last
        }
        let wakesParent: Bool = isAwaited && (results.count > 0 || running.isEmpty)
        if wakesParent { isAwaited = false }
        lock.unlock()
        if wakesParent { parent.wake() }
    }

    /// The error is in place before the cancellation can cause others.
    @inline(never) func collectFailure(_ child: _GroupChild<Value>) {
        lock.lock()
        if results.count == 0 { results.append(child.result.take()!) }
        lock.unlock()
        child.result = nil
        cancelAll()
        collect(child)
    }

    @inline(never) func next() async -> Result<Value, any Error>? {
        while true {
            lock.lock()
            let result: Result<Value, any Error>? = results.popFirst()
            let mustWait: Bool = result == nil && !running.isEmpty
            isAwaited = mustWait
            lock.unlock()
            if !mustWait { return result }
            await parent.park(awaiting: .group(self))
        }
    }

    /// Waits for all the children, and gives the first error.
    @inline(never) func drain() async -> (any Error)? {
        var first: (any Error)? = nil
        while let result = await next() {
            if first == nil, case .failure(let error) = result { first = error }
        }
        return first
    }
}
