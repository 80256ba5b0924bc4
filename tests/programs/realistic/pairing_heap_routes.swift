// Finds shortest routes on a grid of class cells with a pairing heap.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class Town {
    var roads: [(to: Int, length: Int)] = []
    var distance = Int.max
}

final class Heap {
    let priority: Int
    let town: Int
    var child: Heap?
    var sibling: Heap?

    init(priority: Int, town: Int) {
        self.priority = priority
        self.town = town
    }
}

func meld(_ a: Heap?, _ b: Heap?) -> Heap? {
    guard let a else { return b }
    guard let b else { return a }
    let (top, below) = a.priority <= b.priority ? (a, b) : (b, a)
    below.sibling = top.child
    top.child = below
    return top
}

func meldPairs(_ first: Heap?) -> Heap? {
    guard let first, let second = first.sibling else { return first }
    let rest = second.sibling
    first.sibling = nil
    second.sibling = nil
    return meld(meld(first, second), meldPairs(rest))
}

func run(_ searches: Int) {
    let side = 120
    var generator = Generator(state: 19)
    var towns: [Town] = []
    for _ in 0..<side * side { towns.append(Town()) }
    for index in towns.indices {
        for step in [1, side, towns.count - 1, towns.count - side] {
            towns[index].roads.append(((index + step) % towns.count, 1 + generator.next(below: 50)))
        }
    }
    var checksum = 0
    for _ in 0..<searches {
        for town in towns { town.distance = Int.max }
        var queue: Heap? = Heap(priority: 0, town: generator.next(below: towns.count))
        while let nearest = queue {
            queue = meldPairs(nearest.child)
            let town = towns[nearest.town]
            if town.distance <= nearest.priority { continue }
            town.distance = nearest.priority
            for road in town.roads where towns[road.to].distance == Int.max {
                queue = meld(queue, Heap(priority: nearest.priority + road.length, town: road.to))
            }
        }
        for town in towns { checksum = (checksum * 31 + town.distance) % 1_000_000_007 }
    }
    print("checksum \(checksum)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 2)
