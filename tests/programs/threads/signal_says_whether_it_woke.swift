// `signal()` gives nonzero only if a thread was waiting for it.
import Dispatch

let gate = DispatchSemaphore(value: 0), done = DispatchSemaphore(value: 0)
print("no one waits:", gate.signal())
gate.wait()
print("timed out:", gate.wait(timeout: .now() + .milliseconds(1)) == .timedOut, gate.signal())
gate.wait()

// Nothing says when the job has begun to wait, so a signal that comes too early is tried again.
DispatchQueue.global().async {
    while true {
        gate.wait()
        done.signal()
    }
}
var pause = 1
while true {
    _ = done.wait(timeout: .now() + .milliseconds(pause))
    let woke = gate.signal() != 0
    done.wait()
    if woke { break }
    pause *= 2
}
print("woke the job")
