// Barriers, work items, timeouts, timers and the main queue.
import Foundation

final class Note {
    let text: String
    init(_ text: String) { self.text = text }
    deinit { print("deinit \(text)") }
}

func barriers() {
    let queue = DispatchQueue(label: "table", attributes: .concurrent)
    let lock = NSLock()
    var reads = 0
    for round in 1...3 {
        for _ in 0..<20 { queue.async { lock.withLock { reads += 1 } } }
        queue.async(flags: .barrier) { print("round \(round): \(reads)") }
    }
    print(queue.label, queue.sync { reads })
}

func blockedJobsStarveNobody() {
    let gate = DispatchSemaphore(value: 0)
    let group = DispatchGroup()
    for _ in 0..<30 { DispatchQueue.global(qos: .utility).async(group: group) { gate.wait() } }
    print(group.wait(timeout: .now() + .milliseconds(5)) == .timedOut)
    for _ in 0..<30 { gate.signal() }
    print(group.wait(timeout: .distantFuture) == .success, gate.wait(timeout: .now()) == .timedOut)
}

func workItems() {
    let queue = DispatchQueue(label: "items")
    let skipped = DispatchWorkItem { print("never") }
    let kept = DispatchWorkItem { print("kept") }
    skipped.cancel()
    queue.async(execute: skipped)
    queue.async(execute: kept)
    kept.wait()
    print(skipped.isCancelled, kept.isCancelled)
    queue.sync(execute: DispatchWorkItem { print("in step") })

    let lock = NSLock()
    print(lock.try(), lock.try())
    lock.unlock()
}

func serialOrder() {
    let queue = DispatchQueue(label: "serial", qos: .userInitiated)
    var seen: [Int] = []
    for index in 0..<2000 { queue.async { seen.append(index) } }
    queue.sync { print(seen == Array(0..<2000)) }
}

barriers()
blockedJobsStarveNobody()
workItems()
serialOrder()

let group = DispatchGroup()
do {
    let note = Note("timer")
    group.enter()
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.25) { print("late \(note.text)") }
    DispatchQueue.main.asyncAfter(deadline: .now() + .milliseconds(500)) { group.leave() }
    DispatchQueue.main.async { print("soon") }
}
group.notify(queue: .main) {
    print("done")
    exit(0)
}
print("waiting")
dispatchMain()
