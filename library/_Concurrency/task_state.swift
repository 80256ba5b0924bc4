// A task, as the scheduler sees it.

class _Task {
    /// It refers to the task, which therefore lives until it has finished.
    final var body: (() async -> Void)? = nil
    /// Set while the task is suspended.
    final var frame: _Frame? = nil
    /// How many calls of recursive functions the innermost segment is in.
    final var depth: Int = 0
    final var segments: _Segment? = nil
    /// Where it runs, or will go on.
    final var executor: _Executor = .creator
    /// Set while it suspends only to change executors: the one that it has yet to leave.
    final var leaving: _Executor? = nil
    /// See `wake`.
    final var arrivals: Int = 0
    final var awaited: _Awaited = .nothing
    /// The one behind it in a `_TaskQueue`.
    final var next: _Task? = nil
    final let priority: TaskPriority
    final var bindings: _Binding?

    /// Guards the variables below, and those of subclasses.
    final var lock: _SpinLock = _SpinLock()
    final var cancellation: _Cancellation = .none
    /// The innermost one.
    final var handlers: _CancellationHandler? = nil

    init(priority: TaskPriority, bindings: _Binding?) {
        self.priority = priority
        self.bindings = bindings
    }

    /// Tells those who wait for it. Its captures have gone by now.
    func didFinish() {}

    @inline(never) final func start(_ body: @escaping () async -> Void) {
        self.body = body
        settle(_resume(body, self, nil))
    }

    /// Goes on until the next suspension. The caller has entered the task's executor.
    @inline(never) final func run() {
        let thread: Int = _threadNumber()
        let outer: _Task? = _RunningTasks.replace(on: thread, with: self)
        let frame: _Frame? = advance()
        _ = _RunningTasks.replace(on: thread, with: outer)
        settle(frame)
    }

    /// Resumes one segment after another, until one has to wait or the last has ended.
    @inline(never) final func advance() -> _Frame? {
        var frame: _Frame? = self.frame.take()
        while true {
            frame = _resume(segments?.call ?? body!, self, frame.take())
            guard let segment = segments else { return frame }
            if frame == nil {
                (frame, depth, segments) = (segment.callers.take(), segment.callersDepth, segment.outer)
            } else if segment.callers == nil {
                (segment.callers, depth) = (frame.take(), 0)
            } else {
                return frame
            }
        }
    }

    /// Another thread may take the task up as soon as it is scheduled, so that comes last.
    @inline(never) final func settle(_ frame: _Frame?) {
        guard let frame else { return finish() }
        self.frame = frame
        if let left = leaving.take() {
            executor.schedule(self)
            left.leave()
        } else {
            let left: _Executor = executor
            wake()
            left.leave()
        }
    }

    final func finish() {
        executor.leave()
        executor = .pool
        body = nil
        bindings = nil
        didFinish()
    }

    /// Says whether the task must suspend to get there.
    @inline(never) final func move(to target: _Executor) -> Bool {
        let left: _Executor = executor
        executor = target
        if left.runsOnWorkers && target.runsOnWorkers && target.tryEnter() {
            left.leave()
            return false
        }
        leaving = left
        return true
    }

    /// Goes to the back of its executor's queue.
    final func yield() async {
        leaving = executor
        await _suspend()
    }

    /// Lets an actor's other tasks in, as every call that leaves the actor does.
    final func yieldActor() async {
        if case .pool = executor { return }
        leaving = executor
        await _suspend()
    }

    /// Suspends until someone has called `wake`, which may have happened already.
    final func park(awaiting what: _Awaited) async {
        if _loadWord(&arrivals) & 1 == 1 {
            _ = _addToWord(&arrivals, 1)
            return
        }
        awaited = what
        await _suspend()
        awaited = .nothing
    }

    /// Called twice for each `park`: by whoever ends the wait, and once the frames are saved. The second call schedules.
    @inline(never) final func wake() {
        if _addToWord(&arrivals, 1) & 1 == 1 { executor.schedule(self) }
    }
}

/// A call deep in a recursion, which is resumed without its callers.
final class _Segment {
    let call: () async -> Void
    let outer: _Segment?
    let callersDepth: Int
    /// Nil until they have been suspended.
    var callers: _Frame? = nil

    init(_ call: @escaping () async -> Void, in task: _Task) {
        self.call = call
        outer = task.segments
        callersDepth = task.depth
    }
}

/// First in, first out. A task is in at most one of these.
struct _TaskQueue {
    var first: _Task? = nil
    var last: _Task? = nil

    mutating func append(_ task: _Task) {
        if let last { last.next = task } else { first = task }
        last = task
    }

    mutating func popFirst() -> _Task? {
        guard let task = first.take() else { return nil }
        first = task.next.take()
        if first == nil { last = nil }
        return task
    }
}

/// The task that each thread is running, for synchronous code to find.
enum _RunningTasks {
    /// One slot for each thread that there can be. A thread touches only its own.
    static let slots: _Buffer<_Task?> = [_Task?](repeating: nil, count: 4097)._buffer

    static var current: _Task? { return slots.mutableElement(at: _threadNumber()) }

    static func replace(on thread: Int, with task: _Task?) -> _Task? {
        let old: _Task? = slots.take(at: thread)
        slots.initialize(at: thread, to: task)
        return old
    }
}
