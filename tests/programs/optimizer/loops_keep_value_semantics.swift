// Loops whose uniqueness and bounds are tested once must still copy, and see each write, exactly as written.

final class Grid {
    var rows: [[Int]]
    var saved: [[Int]] = []

    init(_ size: Int) { rows = Array(repeating: Array(repeating: 1, count: size), count: size) }

    @inline(never) func bump(row: Int, from source: Int) {
        for j in 0..<rows[row].count { rows[row][j] += rows[source][j] + j }
    }

    @inline(never) func bumpSaving(row: Int) {
        for j in 0..<rows[row].count {
            rows[row][j] += 1
            if j % 3 == 0 { saved.append(rows[row]) }
        }
    }
}

@inline(never) func prefixSums(_ values: inout [Int]) {
    for i in 1..<values.count { values[i] += values[i - 1] }
}

@inline(never) func withOldCopy(_ values: inout [Int]) -> Int {
    var total = 0
    for i in 1..<values.count {
        let old = values
        values[i] = 100 + i
        total += old[i] + old[i - 1]
    }
    return total
}

@inline(never) func fromSnapshot(_ start: [Int]) -> [Int] {
    var values = start
    let snapshot = values
    for i in 1..<values.count { values[i] = snapshot[i - 1] }
    return values
}

@inline(never) func guardedNeighbours(_ values: inout [Int]) {
    for i in 0..<values.count {
        if i > 0 { values[i] += values[i - 1] }
        if i + 1 < values.count { values[i] -= values[i + 1] }
    }
}

@inline(never) func leavesBeforeTheEnd(_ values: inout [Int], limit: Int) -> Int {
    for i in 0..<limit {
        if values[i] < 0 { return i }
        values[i] = values[i] * 2 + i
    }
    return -1
}

@inline(never) func growing(_ values: inout [Int]) {
    var i = 0
    while i < values.count {
        values[i] += 1
        if values[i] % 4 == 0 && values.count < 20 { values.append(i) }
        i += 1
    }
}

var shared = Array(0..<7)
@inline(never) func throughGlobal(_ step: Int) {
    let before = shared
    for i in stride(from: shared.count - 1, through: 0, by: -step) { shared[i] = shared[i] * 3 + before[6 - i] }
}

enum Table {
    static var squares: [Int] = {
        print("made")
        return shared + [0, 0, 0]
    }()
}
@inline(never) func throughLazyGlobal(_ count: Int) {
    for i in 0..<count { Table.squares[i] += i * i }
}

for round in 1...3 {
    throughLazyGlobal(4 * (round - 1))
    let grid = Grid(4 + round)
    grid.bump(row: 0, from: 1)
    grid.bump(row: 2, from: 2)
    grid.bumpSaving(row: 3)
    print(grid.rows, grid.saved)

    var values = Array(1...(5 * round))
    let original = values
    prefixSums(&values)
    print(withOldCopy(&values), fromSnapshot(original), original)
    guardedNeighbours(&values)
    growing(&values)
    var short = [3, 1, 4, -1]
    print(values, leavesBeforeTheEnd(&short, limit: 1000 * round), short)
    throughGlobal(round)
    print(shared)
}
print(Table.squares)
