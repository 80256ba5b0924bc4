// Top-level code that never awaits starts tasks, and waits for them with a semaphore, a group or the main queue.
import Foundation

enum Context { @TaskLocal static var user = "nobody" }

actor Tally {
    var count = 0
    func bump() -> Int { count += 1; return count }
}

let (done, tally) = (DispatchSemaphore(value: 0), Tally())
Context.$user.withValue("ann") {
    Task {
        print(Context.user, await tally.bump(), Task.isCancelled)
        done.signal()
    }
    done.wait()
}
print(Context.user, withUnsafeCurrentTask { $0 == nil })
let group = DispatchGroup()
for _ in 1...50 {
    group.enter()
    Task.detached(priority: .background) {
        _ = await tally.bump()
        group.leave()
    }
}
group.wait()
Task { @MainActor in
    print("total", await tally.count)
    exit(0)
}
dispatchMain()
