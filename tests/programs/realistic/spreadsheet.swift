// Recalculates a sheet of cells whose formulas are closures and whose dependants are weak.

struct Generator {
    var state: Int

    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return ((state >> 33) & 0x7fff_ffff) % bound
    }
}

final class Cell {
    private struct Dependant { weak var cell: Cell? }

    private var cached: Int?
    private var dependants: [Dependant] = []
    private var inputs: [Cell] = []
    private var formula: ([Cell]) -> Int = { _ in 0 }

    var value: Int {
        if let cached { return cached }
        let result = formula(inputs)
        cached = result
        return result
    }

    func define(inputs: [Cell], formula: @escaping ([Cell]) -> Int) {
        for input in self.inputs { input.dependants.removeAll { $0.cell === self } }
        self.inputs = inputs
        self.formula = formula
        for input in inputs { input.dependants.append(Dependant(cell: self)) }
        invalidate()
    }

    private func invalidate() {
        guard cached != nil else { return }
        cached = nil
        for dependant in dependants { dependant.cell?.invalidate() }
    }
}

func redefine(_ index: Int, in cells: [Cell], using generator: inout Generator) {
    let constant = generator.next(below: 100)
    if index < 40 { return cells[index].define(inputs: []) { _ in constant } }
    var inputs: [Cell] = []
    for _ in 0..<3 { inputs.append(cells[index - 1 - generator.next(below: 40)]) }
    switch generator.next(below: 3) {
    case 0: cells[index].define(inputs: inputs) { $0.reduce(constant) { ($0 + $1.value) % 10_007 } }
    case 1: cells[index].define(inputs: inputs) { $0.map(\.value).max() ?? constant }
    default: cells[index].define(inputs: inputs) { $0[0].value % 2 == 0 ? $0[1].value : $0[2].value + constant }
    }
}

func run(_ edits: Int) {
    var generator = Generator(state: 43)
    let cells = (0..<600).map { _ in Cell() }
    for index in cells.indices { redefine(index, in: cells, using: &generator) }
    var checksum = 0
    for _ in 0..<edits {
        redefine(generator.next(below: cells.count), in: cells, using: &generator)
        for cell in cells.suffix(20) { checksum = (checksum * 31 + cell.value) % 1_000_000_007 }
    }
    print("checksum \(checksum)")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 300)
