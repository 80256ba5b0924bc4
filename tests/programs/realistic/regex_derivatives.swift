// Matches random strings against regular expressions by taking derivatives of a class hierarchy.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

class Pattern {
    var acceptsEmpty: Bool { false }
    func after(_ symbol: Int) -> Pattern { nothing }
}

final class Empty: Pattern {
    override var acceptsEmpty: Bool { true }
}

let nothing = Pattern()
let empty = Empty()

final class Symbol: Pattern {
    let symbol: Int
    init(_ symbol: Int) { self.symbol = symbol }
    override func after(_ symbol: Int) -> Pattern { symbol == self.symbol ? empty : nothing }
}

class Pair: Pattern {
    let left: Pattern
    let right: Pattern

    init(_ left: Pattern, _ right: Pattern) {
        self.left = left
        self.right = right
    }
}

final class Either: Pair {
    override var acceptsEmpty: Bool { left.acceptsEmpty || right.acceptsEmpty }
    override func after(_ symbol: Int) -> Pattern { either(left.after(symbol), right.after(symbol)) }
}

final class Both: Pair {
    override var acceptsEmpty: Bool { left.acceptsEmpty && right.acceptsEmpty }

    override func after(_ symbol: Int) -> Pattern {
        let first = both(left.after(symbol), right)
        return left.acceptsEmpty ? either(first, right.after(symbol)) : first
    }
}

final class Repeat: Pattern {
    let body: Pattern
    init(_ body: Pattern) { self.body = body }
    override var acceptsEmpty: Bool { true }
    override func after(_ symbol: Int) -> Pattern { both(body.after(symbol), self) }
}

func either(_ a: Pattern, _ b: Pattern) -> Pattern { a === nothing || a === b ? b : b === nothing ? a : Either(a, b) }
func both(_ a: Pattern, _ b: Pattern) -> Pattern { a === nothing ? nothing : a === empty ? b : Both(a, b) }

func makePattern(depth: Int, using generator: inout Generator) -> Pattern {
    if depth == 0 { return Symbol(generator.next(below: 3)) }
    let first = makePattern(depth: depth - 1, using: &generator)
    switch generator.next(below: 5) {
    case 0: return Repeat(first)
    case 1, 2: return Both(first, makePattern(depth: depth - 1, using: &generator))
    default: return Either(first, makePattern(depth: depth - 1, using: &generator))
    }
}

func run(_ patterns: Int) {
    var generator = Generator(state: 61)
    var matches = 0
    for _ in 0..<patterns {
        let pattern = makePattern(depth: 5, using: &generator)
        for _ in 0..<20 {
            var state = pattern
            for _ in 0..<5 { state = state.after(generator.next(below: 3)) }
            if state.acceptsEmpty { matches += 1 }
        }
    }
    print("matches \(matches)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 150)
