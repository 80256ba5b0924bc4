// A run loop holds a repeating timer until it is invalidated, and the timer holds what its block captures.
import Foundation

final class Clock {
    let name: String
    var ticks = 0
    var timer: Timer?

    init(_ name: String) { self.name = name }

    deinit {
        print("deinit", name)
        timer?.invalidate()
    }

    // The block holds `self`, so the `deinit` that would invalidate the timer never runs.
    func start() {
        timer = Timer.scheduledTimer(withTimeInterval: 0.01, repeats: true) { _ in self.ticks += 1 }
    }

    // The fix: hold `self` weakly.
    func startWeakly() {
        timer = Timer.scheduledTimer(withTimeInterval: 0.01, repeats: true) { [weak self] _ in self?.ticks += 1 }
    }
}

Clock("hall").start()
Clock("kitchen").startWeakly()
