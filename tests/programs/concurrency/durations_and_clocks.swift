// Arithmetic on durations, clocks, and a race between work and a timeout.
struct TimedOut: Error {}

func withTimeout<T: Sendable>(_ limit: Duration, operation: @escaping @Sendable () async throws -> T) async throws -> T {
    try await withThrowingTaskGroup(of: T.self) { group in
        group.addTask(operation: operation)
        group.addTask {
            try await Task.sleep(until: .now + limit, clock: .continuous)
            throw TimedOut()
        }
        defer { group.cancelAll() }
        return try await group.next()!
    }
}

func pause<C: Clock>(on clock: C) async throws where C.Duration == Duration { try await clock.sleep(for: .milliseconds(1)) }

let beat: Duration = .milliseconds(1500)
print(beat, beat * 3, beat / 4, beat * 0.5, beat - .seconds(2), (beat - .seconds(4)).components, beat / .milliseconds(500))
print(Duration.seconds(0.25) + .microseconds(3), Duration.nanoseconds(1), Duration.zero < beat, max(beat, .seconds(1)), [beat, .zero].sorted())
print(Duration.seconds(-7) / 2, Duration.milliseconds(999) * -1001, Duration(secondsComponent: 1, attosecondsComponent: -1).components)
let clock = ContinuousClock()
let start = clock.now
let elapsed = try await clock.measure { try await Task.sleep(for: .milliseconds(5)) }
print(elapsed >= .milliseconds(5), ContinuousClock.now - start >= elapsed, start.duration(to: clock.now) > .zero, clock.measure {} < .seconds(5))
try await pause(on: SuspendingClock())
print(try await withTimeout(.seconds(60)) { "in time" })
do {
    try await withTimeout(.milliseconds(2)) { try await Task.sleep(nanoseconds: UInt64.max / 4) }
} catch {
    print(error)
}
let spinner = Task.detached {
    while !Task.isCancelled {}
    return "stopped"
}
try await Task.sleep(for: .milliseconds(1))
spinner.cancel()
print(await spinner.value, spinner.isCancelled)
let order = await withTaskGroup(of: Int.self) { group in
    for delay in [3, 1, 2] {
        group.addTask {
            try? await Task.sleep(for: .milliseconds(delay * 60))
            return delay
        }
    }
    var order: [Int] = []
    while let delay = await group.next() { order.append(delay) }
    return order
}
print(order)
