// Keeps a leaderboard in a skip list whose nodes hold an array of forward links.
// sizes: 15000 400000
// subset: full

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class SkipList<Key: Comparable, Value> {
    final class Node {
        let key: Key?
        var value: Value?
        var next: [Node?]

        init(key: Key?, value: Value?, height: Int) {
            self.key = key
            self.value = value
            next = Array(repeating: nil, count: height)
        }
    }

    private let head = Node(key: nil, value: nil, height: 12)
    private var generator = Generator(state: 17)
    private(set) var count = 0

    private func predecessors(of key: Key) -> [Node] {
        var found = Array(repeating: head, count: head.next.count)
        var node = head
        for level in (0..<head.next.count).reversed() {
            while let next = node.next[level], next.key! < key { node = next }
            found[level] = node
        }
        return found
    }

    subscript(key: Key) -> Value? {
        var node = head
        for level in (0..<head.next.count).reversed() {
            while let next = node.next[level], next.key! < key { node = next }
        }
        guard let candidate = node.next[0], candidate.key == key else { return nil }
        return candidate.value
    }

    func insert(_ value: Value, for key: Key) {
        let before = predecessors(of: key)
        var height = 1
        while height < before.count && generator.next(below: 3) == 0 { height += 1 }
        let node = Node(key: key, value: value, height: height)
        for level in 0..<height {
            node.next[level] = before[level].next[level]
            before[level].next[level] = node
        }
        count += 1
    }

    func remove(_ key: Key) {
        let before = predecessors(of: key)
        guard let node = before[0].next[0], node.key == key else { return }
        for level in node.next.indices { before[level].next[level] = node.next[level] }
        count -= 1
    }
}

final class Player {
    var score = 0
}

func run(_ operations: Int) {
    var generator = Generator(state: 23)
    let board = SkipList<Int, Player>()
    var total = 0
    for _ in 0..<operations {
        let key = generator.next(below: 2000)
        if let player = board[key] {
            player.score += key
            total += player.score
            if generator.next(below: 5) == 0 { board.remove(key) }
        } else {
            board.insert(Player(), for: key)
        }
    }
    print("players \(board.count), total \(total)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 15000)
