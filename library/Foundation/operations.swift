// `Operation` and `OperationQueue`. A queue holds an operation until it has finished, and an operation its dependencies.

/// Guards the state of all operations and their queues. None of the program's code runs while it is held.
let _operationLock: _Semaphore = _Semaphore(1)

func _withOperationLock<Result>(_ body: () -> Result) -> Result {
    _operationLock.wait()
    defer { _operationLock.signal() }
    return body()
}

/// Counts unfinished work, and lets threads wait until there is none.
final class _Unfinished {
    var count: Int = 0
    var waiting: [_Semaphore] = []

    func enter() { _withOperationLock { count += 1 } }

    func leave() {
        _withOperationLock {
            count -= 1
            while count == 0, let waiter = waiting.popLast() { waiter.signal() }
        }
    }

    func wait() {
        let finished: _Semaphore = _Semaphore(0)
        _withOperationLock { if count == 0 { finished.signal() } else { waiting.append(finished) } }
        finished.wait()
    }
}

class Operation: NSObject, @unchecked Sendable {
    enum _State { case waiting, dispatched, executing, finished }

    var name: String? = nil
    var completionBlock: (() -> Void)? = nil
    var _state: _State = .waiting
    var _isCancelled: Bool = false
    var _dependencies: [Operation] = []
    /// Its own queue and those of the operations that depend on it, which look for work when it has finished.
    var _queues: [OperationQueue] = []
    let _unfinished: _Unfinished = _Unfinished()

    override init() { _unfinished.enter() }

    var isCancelled: Bool { return _withOperationLock { _isCancelled } }
    var isExecuting: Bool { return _withOperationLock { _state == .executing } }
    var isFinished: Bool { return _withOperationLock { _state == .finished } }
    var isReady: Bool { return _withOperationLock { _isReady } }
    var dependencies: [Operation] { return _withOperationLock { _dependencies } }

    var _isReady: Bool { return _isCancelled || _dependencies.allSatisfy { $0._state == .finished } }

    func main() {}

    func start() {
        _trapIf(!isReady, "fatal", "The operation is not yet ready to execute")
        _withOperationLock { _state = .executing }
        if !isCancelled { main() }
        let queues: [OperationQueue] = _withOperationLock {
            _state = .finished
            defer { _queues = [] }
            return _queues
        }
        completionBlock?()
        _unfinished.leave()
        for queue in queues { queue._schedule() }
    }

    func cancel() {
        let queues: [OperationQueue] = _withOperationLock {
            _isCancelled = _isCancelled || _state != .finished
            return _queues
        }
        for queue in queues { queue._schedule() }
    }

    func addDependency(_ operation: Operation) { _withOperationLock { _dependencies.append(operation) } }
    func waitUntilFinished() { _unfinished.wait() }
}

class BlockOperation: Operation, @unchecked Sendable {
    private(set) var executionBlocks: [() -> Void] = []

    override init() {}

    convenience init(block: @escaping () -> Void) {
        self.init()
        addExecutionBlock(block)
    }

    func addExecutionBlock(_ block: @escaping () -> Void) { executionBlocks.append(block) }

    override func main() {
        for block in executionBlocks { block() }
    }
}

class OperationQueue: NSObject, @unchecked Sendable {
    static let defaultMaxConcurrentOperationCount: Int = -1
    static let _running: _ThreadTable<OperationQueue> = _ThreadTable<OperationQueue>()

    static let main: OperationQueue = {
        let queue: OperationQueue = OperationQueue()
        queue.underlyingQueue = DispatchQueue.main
        queue.maxConcurrentOperationCount = 1
        return queue
    }()

    static var current: OperationQueue? { return _threadNumber() == 0 ? main : _running.current }

    var name: String? = nil
    var underlyingQueue: DispatchQueue? = nil
    var _limit: Int = OperationQueue.defaultMaxConcurrentOperationCount
    var _isSuspended: Bool = false
    var _operations: [Operation] = []
    var _dispatched: Int = 0
    let _unfinished: _Unfinished = _Unfinished()

    override init() {}

    var operations: [Operation] { return _withOperationLock { _operations } }
    var operationCount: Int { return operations.count }

    var maxConcurrentOperationCount: Int {
        get { return _withOperationLock { _limit } }
        set {
            _withOperationLock { _limit = newValue }
            _schedule()
        }
    }

    var isSuspended: Bool {
        get { return _withOperationLock { _isSuspended } }
        set {
            _withOperationLock { _isSuspended = newValue }
            _schedule()
        }
    }

    func addOperation(_ block: @escaping () -> Void) { addOperation(BlockOperation(block: block)) }
    func addOperation(_ operation: Operation) { addOperations([operation], waitUntilFinished: false) }

    func addOperations(_ added: [Operation], waitUntilFinished: Bool) {
        for _ in added { _unfinished.enter() }
        _withOperationLock {
            _operations.append(contentsOf: added)
            for operation in added { operation._queues.append(self) }
        }
        _schedule()
        if waitUntilFinished {
            for operation in added { operation.waitUntilFinished() }
        }
    }

    func cancelAllOperations() {
        for operation in operations { operation.cancel() }
    }

    func waitUntilAllOperationsAreFinished() { _unfinished.wait() }

    /// Starts as many operations as are ready and allowed, in the order in which they were added.
    func _schedule() {
        while let operation = _withOperationLock({ _takeReady() }) {
            (underlyingQueue ?? DispatchQueue.global()).async { self._perform(operation) }
        }
    }

    /// Needs the lock. It asks to hear of each dependency that it is kept waiting by.
    func _takeReady() -> Operation? {
        if _isSuspended || (_limit >= 0 && _dispatched >= _limit) { return nil }
        for operation in _operations where operation._state == .waiting {
            if operation._isReady {
                operation._state = .dispatched
                _dispatched += 1
                return operation
            }
            for dependency in operation._dependencies where dependency._state != .finished {
                if !dependency._queues.contains(where: { $0 === self }) { dependency._queues.append(self) }
            }
        }
        return nil
    }

    func _perform(_ operation: Operation) {
        OperationQueue._running.current = self
        operation.start()
        OperationQueue._running.current = nil
        _withOperationLock {
            _operations.remove(at: _operations.firstIndex { $0 === operation }!)
            _dispatched -= 1
        }
        _unfinished.leave()
        _schedule()
    }
}
