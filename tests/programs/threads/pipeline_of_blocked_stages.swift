// Stages that block on bounded channels pass objects along in enums and existentials. The last stage frees them.
import Dispatch

protocol Cargo { var weight: Int { get } }

final class Crate: Cargo {
    static var freed = 0
    let weight: Int
    let inner: (any Cargo)?
    init(_ inner: (any Cargo)?) {
        self.inner = inner
        weight = (inner?.weight ?? 0) + 1
    }
    deinit { tally.sync { Crate.freed += 1 } }
}

enum Message { case cargo(any Cargo), end }

final class Channel<Element> {
    private var items: [Element] = []
    private let room = DispatchSemaphore(value: 0), filled = DispatchSemaphore(value: 0), lock = DispatchQueue(label: "lock")

    init(capacity: Int) { for _ in 0..<capacity { room.signal() } }

    func send(_ item: Element) {
        room.wait()
        lock.sync { items.append(item) }
        filled.signal()
    }

    func receive() -> Element {
        filled.wait()
        defer { room.signal() }
        return lock.sync { items.removeFirst() }
    }
}

let tally = DispatchQueue(label: "tally")

func ship(_ count: Int, through stages: Int) {
    let channels = (0...stages).map { _ in Channel<Message>(capacity: 2) }, group = DispatchGroup()
    for stage in 0..<stages {
        DispatchQueue(label: "stage").async(group: group) {
            while case .cargo(let cargo) = channels[stage].receive() { channels[stage + 1].send(.cargo(Crate(cargo))) }
            channels[stage + 1].send(.end)
        }
    }
    DispatchQueue(label: "source").async(group: group) {
        for _ in 0..<count { channels[0].send(.cargo(Crate(nil))) }
        channels[0].send(.end)
    }
    var total = 0
    while case .cargo(let cargo) = channels[stages].receive() { total += cargo.weight }
    group.wait()
    print("weight", total)
}

ship(200, through: 8)
print("freed", tally.sync { Crate.freed })
