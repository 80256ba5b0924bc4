// `Thread`. A running thread holds itself, and a thread holds its block for as long as it lives.

enum QualityOfService: Int {
    case userInteractive = 33, userInitiated = 25, utility = 17, background = 9, `default` = -1
}

class Thread: NSObject {
    enum _State { case new, executing, finished }

    /// Guards `_byNumber` and the state of every thread.
    static let _lock: NSLock = NSLock()
    static var _byNumber: [Int: Thread] = [:]

    let _block: () -> Void
    var _state: _State = .new
    var _isCancelled: Bool = false

    var name: String? = nil
    var qualityOfService: QualityOfService = .default
    var stackSize: Int = 8 << 20

    override init() {
        _block = {}
        super.init()
    }

    init(block: @escaping () -> Void) {
        _block = block
        super.init()
    }

    static func detachNewThread(_ block: @escaping () -> Void) { Thread(block: block).start() }

    static func sleep(forTimeInterval interval: TimeInterval) {
        _sleep(until: (DispatchTime.now() + interval)._nanoseconds)
    }

    static func sleep(until date: Date) { _sleep(until: date._deadline) }

    static var isMainThread: Bool { return _threadNumber() == 0 && !DispatchQueue._hasLeftMainThread }
    static var main: Thread { return _numbered(0) }
    static var current: Thread { return _numbered(_threadNumber()) }

    /// A thread that was not started here gets its object when it is first asked for.
    static func _numbered(_ number: Int) -> Thread {
        return _lock.withLock { () -> Thread in
            if let known = _byNumber[number] { return known }
            let thread: Thread = Thread()
            thread._state = .executing
            _byNumber[number] = thread
            return thread
        }
    }

    var isMainThread: Bool { return self === Thread.main && (_threadNumber() != 0 || Thread.isMainThread) }
    var isExecuting: Bool { return Thread._lock.withLock { _state == .executing } }
    var isFinished: Bool { return Thread._lock.withLock { _state == .finished } }
    var isCancelled: Bool { return Thread._lock.withLock { _isCancelled } }
    func cancel() { Thread._lock.withLock { _isCancelled = true } }

    func main() { _block() }

    func start() {
        let isNew: Bool = Thread._lock.withLock { () -> Bool in
            defer { _state = _isCancelled ? .finished : .executing }
            return _state == .new
        }
        _trapIf(!isNew, "fatal", "A thread can be started only once")
        if isCancelled { return }
        _spawn({
            Thread._lock.withLock { Thread._byNumber[_threadNumber()] = self }
            self.main()
            Thread._lock.withLock {
                Thread._byNumber[_threadNumber()] = nil
                self._state = .finished
            }
        })
    }
}
