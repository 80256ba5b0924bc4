import Foundation

final class Counter: @unchecked Sendable {
    var mutex = pthread_mutex_t()
    var table = pthread_rwlock_t()
    var (guarded, written) = (0, 0)

    init() {
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_RECURSIVE))
        pthread_mutex_init(&mutex, &attributes)
        pthread_rwlock_init(&table, nil)
    }

    func add(depth: Int) {
        pthread_mutex_lock(&mutex)
        if depth > 0 { add(depth: depth - 1) } else { guarded += 1 }
        pthread_mutex_unlock(&mutex)
    }

    func update() {
        pthread_rwlock_wrlock(&table)
        written += 1
        pthread_rwlock_unlock(&table)
        pthread_rwlock_rdlock(&table)
        precondition(written > 0)
        pthread_rwlock_unlock(&table)
    }
}

let counter = Counter()
let queue = OperationQueue()
for _ in 0..<8 {
    queue.addOperation {
        for _ in 0..<50 {
            counter.add(depth: 2)
            counter.update()
        }
    }
}
queue.waitUntilAllOperationsAreFinished()
print(counter.guarded, counter.written, pthread_mutex_unlock(&counter.mutex))
print(pthread_rwlock_rdlock(&counter.table), pthread_rwlock_tryrdlock(&counter.table), pthread_rwlock_trywrlock(&counter.table))

let steps = ["bake", "mix", "skipped"].map { name in BlockOperation { print(name, OperationQueue.current === queue) } }
steps[0].addDependency(steps[1])
steps[2].cancel()
queue.addOperations(steps, waitUntilFinished: true)
print(steps.map { $0.isFinished }, steps.map { $0.isCancelled }, OperationQueue.current === OperationQueue.main)

DispatchQueue.global().async {
    print(OperationQueue.current == nil, RunLoop.current === RunLoop.main)
    OperationQueue.main.addOperation {
        print("on the main thread", RunLoop.current === RunLoop.main)
        exit(0)
    }
}
RunLoop.main.run()
