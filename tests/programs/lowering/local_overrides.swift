// A class inside a function overrides a stored property that earlier code already uses.
class Counter {
    var count = 0
    func bump() { count += 1 }
}
func bumpTwice(_ counter: Counter) {
    counter.bump()
    counter.count += 1
}
bumpTwice(Counter())

func watched() -> Counter {
    class Watched: Counter {
        override var count: Int { didSet { print("count", oldValue, "to", count) } }
    }
    return Watched()
}
bumpTwice(watched())

func deferred() {
    let early: Counter
    let plain = Counter()
    early = watched()
    defer { early.bump(); plain.bump(); print(early.count, plain.count) }
    early.count = 5
}
deferred()
