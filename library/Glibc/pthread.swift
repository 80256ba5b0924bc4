// The locks of POSIX threads. A lock's state is an object, so it does not matter where the program keeps the struct.

var PTHREAD_MUTEX_NORMAL: Int { return 0 }
var PTHREAD_MUTEX_DEFAULT: Int { return 0 }
var PTHREAD_MUTEX_RECURSIVE: Int { return 1 }
var PTHREAD_MUTEX_ERRORCHECK: Int { return 2 }

/// The values of `errno` that the locks give.
enum _LockError {
    static var notOwner: Int32 { return 1 }
    static var busy: Int32 { return 16 }
    static var invalid: Int32 { return 22 }
    static var deadlock: Int32 { return 35 }
}

final class _PosixMutex {
    var kind: Int = PTHREAD_MUTEX_NORMAL
    let free: _Semaphore = _Semaphore(1)
    /// Guards the variables below.
    let state: _Semaphore = _Semaphore(1)
    var owner: Int = -1
    var depth: Int = 0

    /// A `deadline` in the past only tries.
    func lock(until deadline: Int) -> Int32 {
        state.wait()
        let isOwner: Bool = depth > 0 && owner == _threadNumber()
        if isOwner && kind == PTHREAD_MUTEX_RECURSIVE { depth += 1 }
        state.signal()
        if isOwner && kind == PTHREAD_MUTEX_RECURSIVE { return 0 }
        if isOwner && kind == PTHREAD_MUTEX_ERRORCHECK { return _LockError.deadlock }
        if !free.wait(until: deadline) { return _LockError.busy }
        state.wait()
        (owner, depth) = (_threadNumber(), 1)
        state.signal()
        return 0
    }

    func unlock() -> Int32 {
        state.wait()
        defer { state.signal() }
        if kind != PTHREAD_MUTEX_NORMAL && (depth == 0 || owner != _threadNumber()) { return _LockError.notOwner }
        if depth == 1 { free.signal() }
        if depth > 0 { depth -= 1 }
        return 0
    }
}

struct pthread_mutex_t {
    let _mutex: _PosixMutex = _PosixMutex()
}

struct pthread_mutexattr_t {
    var _kind: Int = PTHREAD_MUTEX_NORMAL
}

@discardableResult func pthread_mutexattr_init(_ attributes: inout pthread_mutexattr_t) -> Int32 {
    return pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_DEFAULT))
}

@discardableResult func pthread_mutexattr_settype(_ attributes: inout pthread_mutexattr_t, _ kind: Int32) -> Int32 {
    if kind < 0 || Int(kind) > PTHREAD_MUTEX_ERRORCHECK { return _LockError.invalid }
    attributes._kind = Int(kind)
    return 0
}

/// The kinds are `Int32`s on Apple's systems, so code for those passes one without converting it.
@discardableResult func pthread_mutexattr_settype(_ attributes: inout pthread_mutexattr_t, _ kind: Int) -> Int32 {
    return pthread_mutexattr_settype(&attributes, Int32(clamping: kind))
}

@discardableResult func pthread_mutexattr_destroy(_ attributes: inout pthread_mutexattr_t) -> Int32 { return 0 }

@discardableResult
func pthread_mutex_init(_ mutex: inout pthread_mutex_t, _ attributes: inout pthread_mutexattr_t) -> Int32 {
    mutex = pthread_mutex_t()
    mutex._mutex.kind = attributes._kind
    return 0
}

@discardableResult func pthread_mutex_init(_ mutex: inout pthread_mutex_t, _ attributes: Never?) -> Int32 {
    mutex = pthread_mutex_t()
    return 0
}

@discardableResult func pthread_mutex_lock(_ mutex: inout pthread_mutex_t) -> Int32 { mutex._mutex.lock(until: Int.max) }
@discardableResult func pthread_mutex_trylock(_ mutex: inout pthread_mutex_t) -> Int32 { mutex._mutex.lock(until: 0) }
@discardableResult func pthread_mutex_unlock(_ mutex: inout pthread_mutex_t) -> Int32 { mutex._mutex.unlock() }

@discardableResult func pthread_mutex_destroy(_ mutex: inout pthread_mutex_t) -> Int32 {
    return mutex._mutex.depth > 0 ? _LockError.busy : 0
}

/// Readers go first, as in glibc: the first of them takes `free` for all, and the last gives it back.
final class _PosixReadWriteLock {
    let free: _Semaphore = _Semaphore(1)
    /// Lets in one arriving reader at a time.
    let entrance: _Semaphore = _Semaphore(1)
    /// Guards `readers`.
    let state: _Semaphore = _Semaphore(1)
    var readers: Int = 0

    func read(until deadline: Int) -> Int32 {
        if joinReaders() { return 0 }
        if !entrance.wait(until: deadline) { return _LockError.busy }
        defer { entrance.signal() }
        if joinReaders() { return 0 }
        if !free.wait(until: deadline) { return _LockError.busy }
        state.wait()
        readers = 1
        state.signal()
        return 0
    }

    func joinReaders() -> Bool {
        state.wait()
        defer { state.signal() }
        if readers > 0 { readers += 1 }
        return readers > 0
    }

    func write(until deadline: Int) -> Int32 { return free.wait(until: deadline) ? 0 : _LockError.busy }

    func unlock() -> Int32 {
        state.wait()
        if readers > 0 { readers -= 1 }
        if readers == 0 { free.signal() }
        state.signal()
        return 0
    }
}

struct pthread_rwlock_t {
    let _lock: _PosixReadWriteLock = _PosixReadWriteLock()
}

@discardableResult func pthread_rwlock_init(_ lock: inout pthread_rwlock_t, _ attributes: Never?) -> Int32 {
    lock = pthread_rwlock_t()
    return 0
}

@discardableResult func pthread_rwlock_rdlock(_ lock: inout pthread_rwlock_t) -> Int32 { lock._lock.read(until: Int.max) }
@discardableResult func pthread_rwlock_tryrdlock(_ lock: inout pthread_rwlock_t) -> Int32 { lock._lock.read(until: 0) }
@discardableResult func pthread_rwlock_wrlock(_ lock: inout pthread_rwlock_t) -> Int32 { lock._lock.write(until: Int.max) }
@discardableResult func pthread_rwlock_trywrlock(_ lock: inout pthread_rwlock_t) -> Int32 { lock._lock.write(until: 0) }
@discardableResult func pthread_rwlock_unlock(_ lock: inout pthread_rwlock_t) -> Int32 { lock._lock.unlock() }
@discardableResult func pthread_rwlock_destroy(_ lock: inout pthread_rwlock_t) -> Int32 { return 0 }
