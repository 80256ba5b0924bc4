struct Pair {
    var left = 0, right = 0
    var items = [1, 2]
    mutating func absorb(_ other: inout Int) {}
    mutating func prune() {
        items.removeAll { $0 == items.count } // error: overlapping accesses to 'self.items'
        items.removeAll { $0 == left }
    }
}
final class Box { var items = [1, 2] }
func change(_ n: inout Int, _ body: () -> Void) {}

func overlapping() {
    var pair = Pair(), n = 0
    pair.absorb(&pair.left) // error: overlapping accesses to 'pair'
    swap(&pair.items[0], &pair.items[1]) // error: overlapping accesses to 'pair.items'
    change(&n) { print(n) } // error: overlapping accesses to 'n'
}

func disjoint(_ a: Box, _ b: Box) {
    var pair = Pair(), tuple = (1, 2), n = 0
    let boxes = [a, b]
    swap(&pair.left, &pair.right)
    swap(&tuple.0, &tuple.1)
    swap(&boxes[0].items, &boxes[1].items)
    pair.items.append(pair.items.count)
    n += n
    change(&n) { [n] in print(n) }
}

struct Tally {
    var count = 0
    var report: () -> Int = { 0 }
}

final class Counter { var count = 0 }

func chains() {
    var lists = [1: [1]], tally: Tally? = Tally(), counters = [1: Counter()]
    var both = (tally: tally, step: 1)
    lists[1]?.append(lists.count) // error: overlapping accesses to 'lists'
    tally?.count = tally!.count // error: overlapping accesses to 'tally'
    tally?.count += tally!.count // error: overlapping accesses to 'tally'
    lists[1]?[lists.count] = 1 // error: overlapping accesses to 'lists'
    lists[lists.count]?.append(1)
    lists[1]!.append(lists.count)
    tally?.report = { tally?.count ?? 0 }
    both.tally?.count = both.step
    counters[1]?.count = counters.count
    counters = [:]
}

var shared = [1: [1]]
shared[1]?.append(shared.count) // error: overlapping accesses to 'shared'

struct Totals {
    var sum = 0, step = 1
    var counts: [Int: Int]? = [:]
    func doubled() -> Int { sum * 2 }
    mutating func update() {
        func addStep(to total: inout Int) { total += step }
        func addDoubled(to total: inout Int) { total += doubled() } // conflicts with the second call
        addStep(to: &sum)
        addDoubled(to: &sum) // error: overlapping accesses to 'self.sum'
        counts?[1, default: step] += 1
        counts?[1, default: counts!.count] += 1 // error: overlapping accesses to 'self.counts'
    }
}

func laterClosures() {
    var counts: [Int: Int] = [:], n = 0
    counts[1, default: counts.count] += 1 // error: overlapping accesses to 'counts'
    _ = { (total: inout Int) in total += n }(&n) // error: overlapping accesses to 'n'
}
