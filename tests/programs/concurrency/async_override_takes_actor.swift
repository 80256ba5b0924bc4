// An async override runs on its class's actor, though the method that it overrides runs on none.
import Dispatch

enum Mark { static let key = DispatchSpecificKey<Bool>() }
DispatchQueue.main.setSpecific(key: Mark.key, value: true)
func isOnMainQueue() -> Bool { DispatchQueue.getSpecific(key: Mark.key) ?? false }

class Base { func work() async { print("base", isOnMainQueue()) } }

@MainActor final class Screen: Base {
    var count = 0

    override func work() async {
        count += 1
        print("screen", isOnMainQueue(), count)
        await super.work()
        print("screen", isOnMainQueue())
    }
}

@MainActor func make() -> Base { Screen() }

await Task.detached { await make().work() }.value
