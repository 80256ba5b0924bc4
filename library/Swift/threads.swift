// The clock and the semaphore, which every module that waits builds on.
// A time is in nanoseconds since the run began.

/// The first thread is number 0.
@_extern("thread_number") func _threadNumber() -> Int
@_extern("thread_now") func _now() -> Int
@_sync @_extern("thread_sleep") func _sleep(until deadline: Int)

@_extern("semaphore_new") func _semaphoreNew(_ value: Int) -> _Bytes
/// False if the deadline passes first.
@_sync @_extern("semaphore_wait") func _semaphoreWait(_ semaphore: _Bytes, _ deadline: Int) -> Bool
@_sync @_extern("semaphore_signal") func _semaphoreSignal(_ semaphore: _Bytes)
/// Signals, and says whether a thread was waiting for that.
@_sync @_extern("semaphore_signal_wakes") func _semaphoreSignalWakes(_ semaphore: _Bytes) -> Bool

/// The one way in which a thread waits for another. With a value of one it is a lock.
struct _Semaphore {
    let state: _Bytes

    init(_ value: Int) { state = _semaphoreNew(value) }

    func wait() { _ = _semaphoreWait(state, Int.max) }
    func wait(until deadline: Int) -> Bool { return _semaphoreWait(state, deadline) }
    func signal() { _semaphoreSignal(state) }
}
