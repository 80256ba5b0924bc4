// Where tasks run. An actor is no thread, but a lock for which a task waits without blocking one.

enum _Executor {
    /// The thread that is creating the task. A new task runs there only until its first function asks for its own
    /// executor, so tasks that are made for one actor reach it in order.
    case creator
    case pool
    case main
    case actor(_ActorState)

    func isSame(as other: _Executor) -> Bool {
        switch self {
        case .creator: return false
        case .pool: if case .pool = other { return true }
        case .main: if case .main = other { return true }
        case .actor(let own): if case .actor(let another) = other { return own === another }
        }
        return false
    }

    /// Whether a worker can take it up or put it down without changing threads.
    var runsOnWorkers: Bool {
        switch self {
        case .pool, .actor: return true
        case .creator, .main: return false
        }
    }

    func tryEnter() -> Bool {
        guard case .actor(let actor) = self else { return true }
        return actor.enter(orQueue: nil)
    }

    func leave() {
        if case .actor(let actor) = self { actor.leave() }
    }

    @inline(never) func schedule(_ task: _Task) {
        switch self {
        case .creator:
            task.executor = .pool
            _Pool.shared.add(task)
        case .pool: _Pool.shared.add(task)
        case .main: _MainThread.shared.add(task)
        case .actor(let actor): if actor.enter(orQueue: task) { _Pool.shared.add(task) }
        }
    }
}

/// The fields that every actor starts with. They begin as zeros.
class _ActorState {
    var lock: _SpinLock = _SpinLock()
    var isBusy: Bool = false
    var waiting: _TaskQueue = _TaskQueue()

    final func enter(orQueue task: _Task?) -> Bool {
        lock.lock()
        let isFree: Bool = !isBusy
        isBusy = true
        if !isFree, let task { waiting.append(task) }
        lock.unlock()
        return isFree
    }

    /// Hands the actor to the task that has waited longest.
    @inline(never) final func leave() {
        lock.lock()
        let next: _Task? = waiting.popFirst()
        isBusy = next != nil
        lock.unlock()
        if let next { _Pool.shared.add(next) }
    }
}

/// The tasks that are ready for any thread.
///
/// While there are some, one *spare* worker is always on its way. The runtime lets it start when a core is free, so
/// there are as many workers as cores, and one more for each that blocks.
final class _Pool {
    static let shared: _Pool = _Pool()

    var lock: _SpinLock = _SpinLock()
    var ready: _TaskQueue = _TaskQueue()
    var readyCount: Int = 0
    var hasSpare: Bool = false

    @inline(never) func add(_ task: _Task) {
        lock.lock()
        ready.append(task)
        readyCount += 1
        unlockAndCallSpare()
    }

    @inline(never) func unlockAndCallSpare() {
        let isNeeded: Bool = readyCount > 0 && !hasSpare
        if isNeeded { hasSpare = true }
        lock.unlock()
        if isNeeded { _spawnOnFreeCore({ _Pool.shared.work() }) }
    }

    @inline(never) func work() {
        var (isSpare, hasLingered): (Bool, Bool) = (true, false)
        while true {
            lock.lock()
            if isSpare { hasSpare = false }
            guard let task = ready.popFirst() else {
                isSpare = !hasSpare && !hasLingered
                if isSpare { hasSpare = true }
                lock.unlock()
                if hasLingered { return }
                _linger(&readyCount)
                hasLingered = true
                continue
            }
            readyCount -= 1
            (isSpare, hasLingered) = (false, false)
            unlockAndCallSpare()
            task.run()
            _offerTurn()
        }
    }
}

/// The main actor's tasks are blocks of the main queue, so they keep their order among its other blocks.
final class _MainThread {
    static let shared: _MainThread = _MainThread()

    var readyCount: Int = 0

    @inline(never) func add(_ task: _Task) {
        DispatchQueue.main.async(execute: {
            _ = _addToWord(&_MainThread.shared.readyCount, -1)
            task.run()
        })
        _ = _addToWord(&readyCount, 1)
    }
}

/// Runs top-level code that awaits, and the main queue for as long as that lasts.
func _runMainTask() {
    let task: _Task = _Task(priority: .medium, bindings: nil)
    task.executor = .main
    task.body = { await _topLevelCode() }
    task.run()
    while task.body != nil {
        _linger(&_MainThread.shared.readyCount)
        if !DispatchQueue._runMainBlock(until: _untilNothingElseCanHappen) { _failInDeadlock(task.describeWait()) }
    }
}
