struct Board {
    let rows: Int, columns: Int
    var cells: [[Bool]]
    init(rows: Int, columns: Int) {
        self.rows = rows
        self.columns = columns
        cells = Array(repeating: [Bool](repeating: false, count: columns), count: rows)
    }
    func neighbours(_ r: Int, _ c: Int) -> Int {
        var n = 0
        for dr in -1...1 {
            for dc in -1...1 where dr != 0 || dc != 0 {
                if cells[(r + dr + rows) % rows][(c + dc + columns) % columns] { n += 1 }
            }
        }
        return n
    }
    mutating func step() {
        let old = self
        for r in cells.indices {
            for c in 0..<columns {
                switch (old.cells[r][c], old.neighbours(r, c)) {
                case (true, 2...3), (false, 3): cells[r][c] = true
                default: cells[r][c] = false
                }
            }
        }
    }
}
var board = Board(rows: 5, columns: 6)
for (r, c) in [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)] { board.cells[r][c] = true }
let start = board
for _ in 0..<4 { board.step() }
for b in [start, board] {
    for row in b.cells {
        var line = ""
        for alive in row { line += alive ? "#" : "." }
        print(line)
    }
}
