// Dispatch queues.

/// Runs `job` on a worker. Only a program that reaches this pays for atomic counts.
@_sync @_spawns @_extern("thread_spawn") func _spawn(_ job: consuming @escaping () -> Void)
@_extern("thread_cores") func _coreCount() -> Int
/// The first thread is number 0.
@_extern("thread_number") func _threadNumber() -> Int

/// Priorities are accepted, and change nothing.
struct DispatchQoS: Equatable {
    enum QoSClass { case background, utility, `default`, userInitiated, userInteractive, unspecified }

    let qosClass: QoSClass

    static var background: DispatchQoS { return DispatchQoS(qosClass: .background) }
    static var utility: DispatchQoS { return DispatchQoS(qosClass: .utility) }
    static var `default`: DispatchQoS { return DispatchQoS(qosClass: .default) }
    static var userInitiated: DispatchQoS { return DispatchQoS(qosClass: .userInitiated) }
    static var userInteractive: DispatchQoS { return DispatchQoS(qosClass: .userInteractive) }
    static var unspecified: DispatchQoS { return DispatchQoS(qosClass: .unspecified) }
}

struct DispatchWorkItemFlags: OptionSet {
    let rawValue: UInt

    static var barrier: DispatchWorkItemFlags { return DispatchWorkItemFlags(rawValue: 1) }
}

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
    }

    enum _Kind { case serial, concurrent, global, main }

    static let main: DispatchQueue = DispatchQueue(_kind: .main, label: "com.apple.main-thread")
    static let _global: DispatchQueue = DispatchQueue(_kind: .global, label: "com.apple.root.default-qos")
    /// Signalled when `_mainTurn` has been set.
    static let _mainIsReady: _Semaphore = _Semaphore(0)
    static var _mainTurn: _Turn? = nil

    let label: String
    let _kind: _Kind
    /// Guards the variables below.
    let _lock: _Semaphore = _Semaphore(1)
    var _running: Int = 0
    var _runsExclusively: Bool = false
    /// The thread whose block has the queue to itself, or -1.
    var _owner: Int = -1
    var _first: _Turn? = nil
    var _last: _Turn? = nil

    init(_kind: _Kind, label: String) {
        self._kind = _kind
        self.label = label
    }

    init(label: String, qos: DispatchQoS = .unspecified, attributes: Attributes = []) {
        _kind = attributes.contains(.concurrent) ? .concurrent : .serial
        self.label = label
    }

    static func global(qos: DispatchQoS.QoSClass = .default) -> DispatchQueue { return _global }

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
        _Timers.shared.add(_Timer(deadline: deadline._nanoseconds, queue: self, flags: flags, work: work))
    }

    func asyncAfter(deadline: DispatchTime, execute item: DispatchWorkItem) {
        asyncAfter(deadline: deadline, flags: item._flags, execute: { item.perform() })
    }

    func sync<T>(flags: DispatchWorkItemFlags = [], execute work: () throws -> T) rethrows -> T {
        _waitForTurn(_isExclusive(flags))
        defer { _startAll(_finishTurn()) }
        return try work()
    }

    func sync(execute item: DispatchWorkItem) {
        _waitForTurn(_isExclusive(item._flags))
        item.perform()
        _startAll(_finishTurn())
    }

    static func concurrentPerform(iterations: Int, execute work: (Int) -> Void) {
        let threads: Int = min(_coreCount(), iterations)
        if threads < 1 { return }
        let loop: _ParallelLoop = _ParallelLoop(iterations: iterations, threads: threads, work: work)
        for _ in 1..<threads {
            _spawn({
                loop.help()
                loop.finished.signal()
            })
        }
        loop.help()
        for _ in 1..<threads { loop.finished.wait() }
        // A worker may hold the loop a little longer, but `work` must not outlive this call.
        loop.work = nil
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
        let isOwner: Bool = _owner == thread || (_kind == .main && thread == 0)
        let hasBegun: Bool = _first == nil && _tryBegin(isExclusive)
        if hasBegun && isExclusive { _owner = thread }
        _lock.signal()
        _trapIf(isOwner, "fatal", "'sync' would wait forever, because this thread already runs the queue")
        if hasBegun { return }

        let ready: _Semaphore = _Semaphore(0)
        let turn: _Turn = _Turn(isExclusive: isExclusive, work: nil, group: nil, start: { _ in ready.signal() })
        if !_admit(turn) { ready.wait() }
        _claim(turn)
    }

    func _claim(_ turn: _Turn) {
        if !turn.isExclusive { return }
        _lock.wait()
        _owner = _threadNumber()
        _lock.signal()
    }

    /// Ends a turn, and gives the list of those that may start now.
    func _finishTurn() -> _Turn? {
        _lock.wait()
        defer { _lock.signal() }
        _running -= 1
        _owner = -1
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
        } else {
            _spawn({ self._drain(turn) })
        }
    }

    /// Stays on this thread for as long as one asynchronous block follows another.
    func _drain(_ first: _Turn) {
        var turn: _Turn = first
        while true {
            _claim(turn)
            turn.perform()
            guard let next = _finishTurn() else { return }
            if next.work == nil || next.next != nil {
                _startAll(next)
                return
            }
            turn = next
        }
    }
}

/// Runs the main queue's blocks until the program exits.
func dispatchMain() -> Never {
    while true {
        DispatchQueue._mainIsReady.wait()
        let turn: _Turn = DispatchQueue._mainTurn!
        DispatchQueue._mainTurn = nil
        DispatchQueue.main._drain(turn)
    }
}

/// The iterations of `concurrentPerform`, which threads take in shrinking batches.
final class _ParallelLoop {
    let iterations: Int
    let threads: Int
    var work: ((Int) -> Void)?
    let finished: _Semaphore = _Semaphore(0)
    let lock: _Semaphore = _Semaphore(1)
    var taken: Int = 0

    init(iterations: Int, threads: Int, work: ((Int) -> Void)?) {
        self.iterations = iterations
        self.threads = threads
        self.work = work
    }

    func help() {
        guard let body = work else { return }
        while true {
            lock.wait()
            let start: Int = taken
            let end: Int = min(iterations, start + 1 + (iterations - start) / (8 * threads))
            taken = end
            lock.signal()
            if start == end { return }
            for index in start..<end { body(index) }
        }
    }
}
