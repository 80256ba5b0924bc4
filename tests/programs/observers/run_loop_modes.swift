// A timer fires only while its run loop runs in one of its modes.
import Foundation

let tracking = RunLoop.Mode("tracking")

func schedule(_ name: String, in modes: RunLoop.Mode...) {
    let timer = Timer(timeInterval: 0, repeats: false) { _ in
        print(name, "fires in", RunLoop.current.currentMode?.rawValue ?? "no mode")
    }
    for mode in modes { RunLoop.current.add(timer, forMode: mode) }
}

print(RunLoop.main.currentMode == nil, RunLoop.main.run(mode: tracking, before: Date() + 5))
schedule("plain", in: .default)
schedule("tracked", in: tracking)
var hasRun = false
DispatchQueue.main.async { hasRun = true }
_ = RunLoop.main.run(mode: tracking, before: Date() + 5)
print("tracking ends", hasRun)
RunLoop.main.run(until: Date() + 0.1)

schedule("both", in: .default, tracking)
_ = RunLoop.main.run(mode: tracking, before: Date() + 5)
schedule("late", in: tracking)
schedule("common", in: .common)
RunLoop.main.run(until: Date() + 0.1)
print("default ends", hasRun)
_ = RunLoop.main.run(mode: tracking, before: Date() + 5)
print("done")
