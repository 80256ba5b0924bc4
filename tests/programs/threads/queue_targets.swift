// A queue runs its blocks as its target's, knows when it is current, and can be held back.
import Dispatch

let key = DispatchSpecificKey<String>()
let base = DispatchQueue(label: "base")
base.setSpecific(key: key, value: "on base")
let (left, right) = (DispatchQueue(label: "left", target: base), DispatchQueue(label: "right", attributes: .concurrent, target: base))
var total = 0
let group = DispatchGroup()
for _ in 0..<200 {
    left.async(group: group) { total += 1 }
    right.async(group: group) { total += 2 }
}
group.wait()
left.sync {
    dispatchPrecondition(condition: .onQueue(base))
    dispatchPrecondition(condition: .notOnQueue(right))
    print(total, DispatchQueue.getSpecific(key: key) ?? "elsewhere")
}
print(DispatchQueue.getSpecific(key: key) ?? "elsewhere", DispatchQueue.global(qos: .utility) === DispatchQueue.global())

let held = DispatchQueue(label: "held", attributes: .initiallyInactive)
held.async { print("second") }
print("first")
held.activate()
held.sync { held.suspend() }
held.async { print("fourth") }
print("third")
held.resume()
held.sync {}

let start = DispatchTime.now()
for delay in [50, 20, 40, 10, 30] {
    group.enter()
    base.asyncAfter(deadline: start + .milliseconds(100 + 4 * delay)) { print(delay); group.leave() }
}
group.wait()
