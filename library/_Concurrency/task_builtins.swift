// What the compiler and the runtime provide for tasks, and what compiled code calls here.
//
// An async function of the library runs wherever its caller does. Only the program's own go to an executor.

import Dispatch

// MARK: Frames

/// Where a function stands while it waits. Lowering makes a subclass for each such place, which holds its variables.
class _Frame {
    /// That of the function which this one has called.
    var callee: _Frame? = nil
    var point: Int32 = 0
    /// Among the lines of all the program's files, or zero in the library.
    var line: Int32 = 0
}

/// Runs `body` from its start, or from where `frame` stands, until it ends or has to wait. Then it gives a new frame.
@_builtin("task.resume") func _resume(_ body: () async -> Void, _ task: _Task, _ frame: consuming _Frame?) -> _Frame?
/// Returns from `_resume`, and goes on at the next one.
@_builtin("task.suspend") func _suspend() async
@_builtin("task.current") func _thisTask() async -> _Task
@_builtin("task.top_level") func _topLevelCode() async
@_builtin("task.actor_state") func _state<A>(ofActor actor: A) -> _ActorState
/// "main.swift:12", for a frame's `line`.
@_builtin("task.place") func _place(ofLine line: Int32) -> String
func _placeInFile(_ file: String, _ line: Int32) -> String { return "\(file):\(line)" }

// Lowering marks places with calls of these two, and then replaces the calls.
func _taskMarker() -> _Task { _trap("fatal", "unreachable code") }
func _suspensionMarker() {}

// MARK: Recursion

/// False if the call should be a segment of its own. Otherwise `_ascend` follows it.
func _descend(_ task: _Task) -> Bool {
    if task.depth == 32 { return false }
    task.depth += 1
    return true
}

func _ascend(_ task: _Task) { task.depth -= 1 }

func _runAsSegment(_ call: @escaping () async -> Void) async {
    let task: _Task = await _thisTask()
    task.segments = _Segment(call, in: task)
    await _suspend()
}

// MARK: Executors, as compiled code names them

func _poolExecutor() -> _Executor { return .pool }
func _mainExecutor() -> _Executor { return .main }
func _currentExecutor(_ task: _Task) -> _Executor { return task.executor }
func _globalExecutor<G: GlobalActor>(_ actor: G.Type) -> _Executor { return .actor(_state(ofActor: G.shared)) }

func _actorExecutor(_ actor: _ActorState?) -> _Executor {
    guard let actor else { return .pool }
    return .actor(actor)
}

/// For a synchronous function that stands in for an async one.
func _executorOfSynchronousCode(_ task: _Task) -> _Executor {
    if case .creator = task.executor { return .pool }
    return task.executor
}

/// Says whether the task must suspend to get to `target`.
func _moveTask(_ task: _Task, to target: _Executor) -> Bool {
    if case .creator = target { return false }
    return !task.executor.isSame(as: target) && task.move(to: target)
}

// MARK: Words that threads share

@_sync @_extern("word_lock") func _lockWord(_ word: inout Int)
@_sync @_extern("word_unlock") func _unlockWord(_ word: inout Int)
@_sync @_extern("word_load") func _loadWord(_ word: inout Int) -> Int
/// Gives the value from before.
@_sync @_extern("word_add") func _addToWord(_ word: inout Int, _ amount: Int) -> Int
/// Waits a moment for the word to be other than zero.
@_sync @_extern("word_linger") func _linger(_ word: inout Int)

/// Like `_spawn`, but the job starts only when a core is free.
@_sync @_spawns @_extern("thread_spawn_on_free_core") func _spawnOnFreeCore(_ job: consuming @escaping () -> Void)
/// Where threads take turns, lets another go next.
@_sync @_extern("thread_offer_turn") func _offerTurn()

/// Its holder must not wait, run the program's code, or let go of the program's objects.
struct _SpinLock {
    var word: Int = 0

    mutating func lock() { _lockWord(&word) }
    mutating func unlock() { _unlockWord(&word) }
}
