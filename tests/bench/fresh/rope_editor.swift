// Edits text held in an immutable rope, and keeps some earlier versions.
// sizes: 6000 200000
// subset: full

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

indirect enum Rope {
    case leaf([UInt8])
    case joined(Rope, Rope, length: Int, depth: Int)

    var length: Int {
        switch self {
        case .leaf(let bytes): return bytes.count
        case .joined(_, _, let length, _): return length
        }
    }

    var depth: Int {
        if case .joined(_, _, _, let depth) = self { return depth }
        return 0
    }

    static func + (left: Rope, right: Rope) -> Rope {
        if left.length == 0 { return right }
        if right.length == 0 { return left }
        if case .leaf(let a) = left, case .leaf(let b) = right, a.count + b.count <= 32 { return .leaf(a + b) }
        return .joined(left, right, length: left.length + right.length, depth: 1 + max(left.depth, right.depth))
    }

    subscript(index: Int) -> UInt8 {
        switch self {
        case .leaf(let bytes): return bytes[index]
        case .joined(let left, let right, _, _): return index < left.length ? left[index] : right[index - left.length]
        }
    }

    func split(at index: Int) -> (Rope, Rope) {
        switch self {
        case .leaf(let bytes): return (.leaf(Array(bytes[..<index])), .leaf(Array(bytes[index...])))
        case .joined(let left, let right, _, _):
            if index < left.length {
                let (before, after) = left.split(at: index)
                return (before, after + right)
            }
            let (before, after) = right.split(at: index - left.length)
            return (left + before, after)
        }
    }

    func collectLeaves(into leaves: inout [Rope]) {
        guard case .joined(let left, let right, _, _) = self else { return leaves.append(self) }
        left.collectLeaves(into: &leaves)
        right.collectLeaves(into: &leaves)
    }

    func balanced() -> Rope {
        var leaves: [Rope] = []
        collectLeaves(into: &leaves)
        func join(_ range: Range<Int>) -> Rope {
            if range.count == 1 { return leaves[range.lowerBound] }
            let middle = range.lowerBound + range.count / 2
            return join(range.lowerBound..<middle) + join(middle..<range.upperBound)
        }
        return join(leaves.indices)
    }
}

func run(_ edits: Int) {
    var generator = Generator(state: 31)
    var text = Rope.leaf(Array("It was a dark and stormy night.".utf8))
    var versions = [Rope](repeating: text, count: 8)
    var checksum = 0
    for edit in 0..<edits {
        let (before, after) = text.split(at: generator.next(below: text.length))
        if text.length > 3000 {
            text = before + after.split(at: min(after.length, 12)).1
        } else {
            text = before + .leaf(Array("word \(edit) ".utf8)) + after
        }
        if text.depth > 24 { text = text.balanced() }
        if edit % 50 == 0 { versions[edit / 50 % 8] = text }
        for _ in 0..<10 { checksum = (checksum * 31 + Int(text[generator.next(below: text.length)])) % 1_000_003 }
    }
    print("checksum \(checksum), lengths \(versions.map(\.length))")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 6000)
