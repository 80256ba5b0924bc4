// Readings pass through three tasks that are joined by streams, and through the operators of each.
// sizes: 5000 1500000
// subset: threads

final class Reading: Sendable {
    let sensor: Int
    let value: Int

    init(sensor: Int, value: Int) {
        self.sensor = sensor
        self.value = value
    }
}

func readings(count: Int) -> AsyncStream<Reading> {
    AsyncStream { continuation in
        Task {
            for index in 0..<count {
                continuation.yield(Reading(sensor: index % 16, value: index &* 7919 % 1000))
                if index % 256 == 0 { await Task.yield() }
            }
            continuation.finish()
        }
    }
}

func smoothed(_ source: AsyncStream<Reading>) -> AsyncStream<Reading> {
    AsyncStream { continuation in
        Task {
            var last = [Int](repeating: 0, count: 16)
            for await reading in source.filter({ $0.value % 10 != 0 }) {
                last[reading.sensor] = (3 * last[reading.sensor] + reading.value) / 4
                continuation.yield(Reading(sensor: reading.sensor, value: last[reading.sensor]))
            }
            continuation.finish()
        }
    }
}

func run(count: Int) async {
    let alerts = smoothed(readings(count: count)).compactMap { $0.value > 450 ? $0.sensor * $0.value : nil }.map { $0 % 997 }
    print(await alerts.reduce(into: (count: 0, sum: 0)) { $0 = ($0.count + 1, $0.sum + $1) })
}

await run(count: CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 5000)
