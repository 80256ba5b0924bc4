// Dispatch queues.

/// Runs `job` on a worker. Only a program that reaches this pays for atomic counts.
@_sync @_spawns @_extern("thread_spawn") func _spawn(_ job: consuming @escaping () -> Void)
@_extern("thread_cores") func _coreCount() -> Int

/// One block's place in a queue.
final class _Turn {
    let isExclusive: Bool
    /// What an asynchronous block does. A synchronous one runs on its caller's thread.
    var work: (() -> Void)?
    let group: DispatchGroup?
    /// Called when its turn has come.
    let start: (_Turn) -> Void
    var next: _Turn? = nil

    init(isExclusive: Bool, work: (() -> Void)?, group: DispatchGroup?, start: @escaping (_Turn) -> Void) {
        self.isExclusive = isExclusive
        self.work = work
        self.group = group
        self.start = start
    }

    /// The block's captures go before anyone hears that it has finished.
    func perform() {
        work?()
        work = nil
        group?.leave()
    }
}

final class DispatchQueue {
    struct Attributes: OptionSet {
        let rawValue: UInt64

        static var concurrent: Attributes { return Attributes(rawValue: 2) }
        static var initiallyInactive: Attributes { return Attributes(rawValue: 4) }
    }

    enum AutoreleaseFrequency { case inherit, workItem, never }

    enum _Kind { case serial, concurrent, global, main }

    static let main: DispatchQueue = DispatchQueue(_kind: .main, label: "com.apple.main-thread")
    static let _globals: [DispatchQueue] = ["background", "utility", "default", "user-initiated", "user-interactive"]
        .map { (name: String) -> DispatchQueue in DispatchQueue(_kind: .global, label: "com.apple.root.\(name)-qos") }
    /// Signalled when `_mainTurn` has been set.
    static let _mainIsReady: _Semaphore = _Semaphore(0)
    static var _mainTurn: _Turn? = nil

    let label: String
    let _kind: _Kind
    /// The queue that runs this one's blocks as its own.
    var _target: DispatchQueue? = nil
    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _running: Int = 0
    var _runsExclusively: Bool = false
    /// Those that are running its blocks. A global queue keeps no account.
    var _threads: [Int] = []
    var _suspensions: Int = 0
    var _isActive: Bool = true
    var _specifics: [ObjectIdentifier: Any] = [:]
    var _first: _Turn? = nil
    var _last: _Turn? = nil

    init(_kind: _Kind, label: String) {
        self._kind = _kind
        self.label = label
    }

    init(
        label: String, qos: DispatchQoS = .unspecified, attributes: Attributes = [],
        autoreleaseFrequency: AutoreleaseFrequency = .inherit, target: DispatchQueue? = nil
    ) {
        _target = target
        _isActive = !attributes.contains(.initiallyInactive)
        _kind = attributes.contains(.concurrent) ? .concurrent : .serial
        self.label = label
    }

    static func global(qos: DispatchQoS.QoSClass = .default) -> DispatchQueue {
        return _globals[qos == .unspecified ? 2 : _caseIndex(qos)]
    }

    func async(
        group: DispatchGroup? = nil, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping () -> Void
    ) {
        group?.enter()
        let turn: _Turn = _Turn(isExclusive: _isExclusive(flags), work: work, group: group, start: { turn in
            self._launch(turn)
        })
        if _admit(turn) { _launch(turn) }
    }

    func async(group: DispatchGroup? = nil, execute item: DispatchWorkItem) {
        self.async(group: group, flags: item._flags, execute: { item.perform() })
    }

    func asyncAfter(
        deadline: DispatchTime, qos: DispatchQoS = .unspecified, flags: DispatchWorkItemFlags = [],
        execute work: @escaping () -> Void
    ) {
        if deadline <= DispatchTime.now() { return self.async(flags: flags, execute: work) }
        _Timers.shared.add(_Timer(deadline: deadline._nanoseconds, queue: self, flags: flags, work: work))
    }

    func asyncAfter(deadline: DispatchTime, execute item: DispatchWorkItem) {
        asyncAfter(deadline: deadline, flags: item._flags, execute: { item.perform() })
    }

    func sync<T>(flags: DispatchWorkItemFlags = [], execute work: () throws -> T) rethrows -> T {
        if _kind == .main && _threadNumber() != 0 { return try _syncOnMainThread(work) { throw $0 } }
        _takeTurn(_isExclusive(flags))
        defer { _giveUpTurn() }
        return try work()
    }

    func sync(execute item: DispatchWorkItem) { sync(flags: item._flags, execute: { item.perform() }) }

    /// Other queues run a synchronous block on its caller's thread. `rethrow` gets what `work` throws.
    func _syncOnMainThread<T>(_ work: () throws -> T, rethrow: (any Error) throws -> T) rethrows -> T {
        var (pending, outcome): ((() throws -> T)?, Result<T, any Error>?) = (work, nil)
        let finished: _Semaphore = _Semaphore(0)
        self.async(execute: {
            outcome = Result(catching: pending.take()!)
            finished.signal()
        })
        finished.wait()
        switch outcome.take()! {
        case .success(let value): return value
        case .failure(let error): return try rethrow(error)
        }
    }

    func _takeTurn(_ isExclusive: Bool) {
        _waitForTurn(isExclusive)
        if let target = _target { target._takeTurn(target._isExclusive([])) }
    }

    func _giveUpTurn() {
        _target?._giveUpTurn()
        _startAll(_finishTurn())
    }

    func suspend() { _startAll(_readyTurns { _suspensions += 1 }) }
    func activate() { _startAll(_readyTurns { _isActive = true }) }

    func resume() {
        _startAll(_readyTurns {
            _trapIf(_suspensions == 0 && _isActive, "fatal", "'resume' was called more often than 'suspend'")
            if _suspensions > 0 { _suspensions -= 1 } else { _isActive = true }
        })
    }

    /// Whether this thread is running one of the queue's blocks. The first thread always counts as the main queue's.
    var _isCurrent: Bool {
        let thread: Int = _threadNumber()
        if _kind == .global { return thread != 0 }
        _lock.wait()
        defer { _lock.signal() }
        return _threads.contains(thread) || (_kind == .main && thread == 0)
    }

    func _isExclusive(_ flags: DispatchWorkItemFlags) -> Bool {
        switch _kind {
        case .serial, .main: return true
        case .concurrent: return flags.contains(.barrier)
        case .global: return false
        }
    }

    /// Needs the lock.
    func _tryBegin(_ isExclusive: Bool) -> Bool {
        if _suspensions > 0 || !_isActive { return false }
        if _running > 0 && (isExclusive || _runsExclusively) { return false }
        _running += 1
        _runsExclusively = isExclusive
        return true
    }

    /// Says whether the turn may start at once. Otherwise it waits in line.
    func _admit(_ turn: _Turn) -> Bool {
        _lock.wait()
        defer { _lock.signal() }
        if _first == nil && _tryBegin(turn.isExclusive) { return true }
        if let last = _last { last.next = turn } else { _first = turn }
        _last = turn
        return false
    }

    func _waitForTurn(_ isExclusive: Bool) {
        let thread: Int = _threadNumber()
        _lock.wait()
        let isOwner: Bool = (_threads.contains(thread) && (isExclusive || _runsExclusively))
            || (_kind == .main && thread == 0)
        let hasBegun: Bool = _first == nil && _tryBegin(isExclusive)
        if hasBegun && _kind != .global { _threads.append(thread) }
        _lock.signal()
        _trapIf(isOwner, "fatal", "'sync' would wait forever, because this thread already runs the queue")
        if hasBegun { return }

        let ready: _Semaphore = _Semaphore(0)
        let turn: _Turn = _Turn(isExclusive: isExclusive, work: nil, group: nil, start: { _ in ready.signal() })
        if !_admit(turn) { ready.wait() }
        _claim()
    }

    func _claim() {
        if _kind == .global { return }
        _lock.wait()
        _threads.append(_threadNumber())
        _lock.signal()
    }

    /// Ends a turn, and gives the list of those that may start now.
    func _finishTurn() -> _Turn? {
        return _readyTurns {
            _running -= 1
            if let index = _threads.firstIndex(of: _threadNumber()) { _threads.remove(at: index) }
        }
    }

    /// Makes a change under the lock, and gives the list of the turns that may start after it.
    func _readyTurns(after change: () -> Void) -> _Turn? {
        _lock.wait()
        defer { _lock.signal() }
        change()
        let ready: _Turn? = _first
        var lastReady: _Turn? = nil
        while let turn = _first, _tryBegin(turn.isExclusive) {
            lastReady = turn
            _first = turn.next
        }
        if _first == nil { _last = nil }
        guard let end = lastReady else { return nil }
        end.next = nil
        return ready
    }

    func _startAll(_ turns: _Turn?) {
        var rest: _Turn? = turns
        while let turn = rest {
            rest = turn.next
            turn.next = nil
            turn.start(turn)
        }
    }

    func _launch(_ turn: _Turn) {
        if _kind == .main {
            DispatchQueue._mainTurn = turn
            DispatchQueue._mainIsReady.signal()
        } else if let target = _target {
            target.async(execute: { self._drain(turn) })
        } else {
            _spawn({ self._drain(turn) })
        }
    }

    /// Stays on this thread for as long as one asynchronous block follows another.
    func _drain(_ first: _Turn) {
        var turn: _Turn = first
        while true {
            _claim()
            turn.perform()
            guard let next = _finishTurn() else { return }
            if next.work == nil || next.next != nil || _target != nil {
                _startAll(next)
                return
            }
            turn = next
        }
    }
}
