import Foundation

final class Thing: NSObject {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

func spin(until isDone: () -> Bool) {
    while !isDone() { RunLoop.current.run(until: Date(timeIntervalSinceNow: 0.002)) }
}

var ticks = 0
let repeating = Timer.scheduledTimer(withTimeInterval: 0.001, repeats: true) { timer in
    ticks += 1
    if ticks == 3 { timer.invalidate() }
}
spin { !repeating.isValid }
print("ticks", ticks)

let late = Timer.scheduledTimer(withTimeInterval: 1000, repeats: false) { _ in print("brought forward") }
late.fireDate = Date()
spin { !late.isValid }

let finished = DispatchSemaphore(value: 0)
Thread.detachNewThread {
    var fired = false
    _ = Timer.scheduledTimer(withTimeInterval: 0.001, repeats: false) { _ in fired = true }
    spin { fired }
    print("fired on the main thread:", Thread.isMainThread)
    finished.signal()
}
finished.wait()

let source = DispatchSource.makeTimerSource()
source.schedule(deadline: .now(), repeating: 1000.0)
source.setEventHandler {
    print("due", source.data)
    source.cancel()
}
source.setCancelHandler { finished.signal() }
source.activate()
finished.wait()

func notify() {
    var heard = 0
    let (centre, ping, sender) = (NotificationCenter(), Notification.Name("ping"), Thing("sender"))
    let token = centre.addObserver(forName: ping, object: sender, queue: nil) { print("one sender", $0.userInfo?["n"] ?? 0) }
    _ = centre.addObserver(forName: nil, object: nil, queue: OperationQueue()) { _ in heard += 1 }
    centre.post(name: ping, object: sender, userInfo: ["n": 1])
    centre.post(name: ping, object: nil)
    centre.removeObserver(token)
    centre.post(name: ping, object: sender)
    print("heard", heard)
}
notify()

let cache = NSCache<NSString, Thing>()
cache.totalCostLimit = 10
cache.setObject(Thing("old"), forKey: "old", cost: 4)
cache.setObject(Thing("new"), forKey: "new", cost: 7)
print(cache.object(forKey: "old") == nil, cache.object(forKey: "new")?.name ?? "gone")
cache.removeAllObjects()
