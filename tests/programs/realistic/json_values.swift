// Builds, queries and rewrites JSON-like documents made of an enum, arrays and dictionaries.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

enum JSON {
    case null
    case number(Int)
    case text(String)
    case list([JSON])
    case object([String: JSON])

    var weight: Int {
        switch self {
        case .null: return 0
        case .number(let value): return value
        case .text(let text): return text.count
        case .list(let items): return items.reduce(0) { $0 + $1.weight }
        case .object(let fields): return fields.values.reduce(1) { $0 + $1.weight }
        }
    }

    func lookUp(_ path: ArraySlice<String>) -> JSON? {
        guard let key = path.first else { return self }
        guard case .object(let fields) = self else { return nil }
        return fields[key]?.lookUp(path.dropFirst())
    }

    func withoutNulls() -> JSON? {
        switch self {
        case .null: return nil
        case .list(let items): return .list(items.compactMap { $0.withoutNulls() })
        case .object(let fields): return .object(fields.compactMapValues { $0.withoutNulls() })
        default: return self
        }
    }
}

let keys = ["id", "name", "items", "owner", "tags", "meta"]

func makeValue(depth: Int, using generator: inout Generator) -> JSON {
    switch depth == 0 ? generator.next(below: 3) : 3 + generator.next(below: 3) {
    case 0: return .null
    case 1: return .number(generator.next(below: 1000))
    case 2: return .text("value number \(generator.next(below: 100_000))")
    case 3:
        var items: [JSON] = []
        for _ in 0..<4 { items.append(makeValue(depth: depth - 1, using: &generator)) }
        return .list(items)
    default:
        var fields: [String: JSON] = [:]
        for key in keys where generator.next(below: 3) > 0 { fields[key] = makeValue(depth: depth - 1, using: &generator) }
        return .object(fields)
    }
}

func run(_ documents: Int) {
    var generator = Generator(state: 7)
    var total = 0
    var found = 0
    for _ in 0..<documents {
        let document = makeValue(depth: 4, using: &generator)
        for _ in 0..<40 {
            let path = (0..<3).map { _ in keys[generator.next(below: keys.count)] }
            if let value = document.lookUp(path[...]) { found += value.weight }
        }
        total += document.weight + (document.withoutNulls()?.weight ?? 0)
    }
    print("total \(total), found \(found)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 120)
