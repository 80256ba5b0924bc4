// `concurrentPerform`.

extension DispatchQueue {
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
