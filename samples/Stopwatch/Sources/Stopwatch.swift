import Foundation

public final class Stopwatch {
    public private(set) var seconds = 0
    private var timer: Timer?

    public init() {}

    deinit { stop() }

    public func start() {
        timer = Timer.scheduledTimer(withTimeInterval: 1, repeats: true) { _ in
            self.seconds += 1
        }
    }

    public func stop() {
        timer?.invalidate()
        timer = nil
    }
}
