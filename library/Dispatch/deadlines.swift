// Work that is due at a deadline.

final class _Timer {
    let deadline: Int
    /// Without one, the work runs on the timers' thread, so it must only hand something on.
    let queue: DispatchQueue?
    let flags: DispatchWorkItemFlags
    let work: () -> Void
    /// Orders the timers that have one deadline.
    var serial: Int = 0
    /// Its place in the heap, while it is there.
    var index: Int? = nil

    init(deadline: Int, queue: DispatchQueue? = nil, flags: DispatchWorkItemFlags = [], work: @escaping () -> Void) {
        self.deadline = deadline
        self.queue = queue
        self.flags = flags
        self.work = work
    }

    func fire() {
        if let queue { queue.async(flags: flags, execute: work) } else { work() }
    }

    func precedes(_ other: _Timer) -> Bool { return (deadline, serial) < (other.deadline, other.serial) }
}

/// One thread fires all timers, so they reach their queues in the order of their deadlines.
final class _Timers {
    static let shared: _Timers = _Timers()

    /// Signalled when another timer has become the earliest.
    let changed: _Semaphore = _Semaphore(0)
    /// Guards the variables below.
    let lock: _Semaphore = _Semaphore(1)
    /// A binary heap, with the earliest first.
    var pending: [_Timer] = []
    var added: Int = 0
    var hasThread: Bool = false

    init() {}

    func add(_ timer: _Timer) {
        lock.wait()
        (timer.serial, timer.index) = (added, pending.count)
        added += 1
        pending.append(timer)
        restoreOrder(at: pending.count - 1)
        let (needsThread, isEarliest): (Bool, Bool) = (!hasThread, timer.index == 0)
        hasThread = true
        lock.signal()
        if needsThread { _spawn({ self.serve() }) } else if isEarliest { changed.signal() }
    }

    /// False if the timer has fired.
    func remove(_ timer: _Timer) -> Bool {
        lock.wait()
        let index: Int? = timer.index
        if let index { _ = take(at: index) }
        lock.signal()
        if index == 0 { changed.signal() }
        return index != nil
    }

    // These three need the lock.

    func take(at index: Int) -> _Timer {
        exchange(index, pending.count - 1)
        let timer: _Timer = pending.removeLast()
        timer.index = nil
        if index < pending.count { restoreOrder(at: index) }
        return timer
    }

    func restoreOrder(at start: Int) {
        var index: Int = start
        while index > 0 && pending[index].precedes(pending[(index - 1) / 2]) {
            exchange(index, (index - 1) / 2)
            index = (index - 1) / 2
        }
        while 2 * index + 1 < pending.count {
            var child: Int = 2 * index + 1
            if child + 1 < pending.count && pending[child + 1].precedes(pending[child]) { child += 1 }
            guard pending[child].precedes(pending[index]) else { break }
            exchange(index, child)
            index = child
        }
    }

    func exchange(_ first: Int, _ second: Int) {
        pending.swapAt(first, second)
        (pending[first].index, pending[second].index) = (first, second)
    }

    func serve() {
        while true {
            lock.wait()
            guard let deadline = pending.first?.deadline else {
                hasThread = false
                lock.signal()
                return
            }
            let due: _Timer? = deadline <= _now() ? take(at: 0) : nil
            lock.signal()
            if let timer = due { timer.fire() } else { _ = changed.wait(until: deadline) }
        }
    }
}
