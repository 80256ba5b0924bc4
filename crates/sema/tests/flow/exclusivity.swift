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
