// Counts the ways to tile a board with dominoes by dancing links, over nodes with unowned neighbours.
// sizes: 6 10
// subset: full

class Link {
    unowned var left: Link!
    unowned var right: Link!
    unowned var up: Link!
    unowned var down: Link!
    unowned var column: Column!

    init() {
        left = self
        right = self
        up = self
        down = self
    }
}

final class Column: Link {
    var size = 0

    func cover() {
        right.left = left
        left.right = right
        var row: Link = down
        while row !== self {
            var cell: Link = row.right
            while cell !== row {
                cell.down.up = cell.up
                cell.up.down = cell.down
                cell.column.size -= 1
                cell = cell.right
            }
            row = row.down
        }
    }

    func uncover() {
        var row: Link = up
        while row !== self {
            var cell: Link = row.left
            while cell !== row {
                cell.column.size += 1
                cell.down.up = cell
                cell.up.down = cell
                cell = cell.left
            }
            row = row.up
        }
        right.left = self
        left.right = self
    }
}

final class Matrix {
    private let root = Link()
    private var columns: [Column] = []
    private var cells: [Link] = []

    init(columns count: Int) {
        for _ in 0..<count {
            let column = Column()
            column.column = column
            column.left = root.left
            column.right = root
            root.left.right = column
            root.left = column
            columns.append(column)
        }
    }

    func addRow(_ indices: [Int]) {
        let row = indices.map { _ in Link() }
        for (position, cell) in row.enumerated() {
            let column = columns[indices[position]]
            cell.column = column
            cell.up = column.up
            cell.down = column
            column.up.down = cell
            column.up = cell
            column.size += 1
            cell.right = row[(position + 1) % row.count]
            cell.right.left = cell
        }
        cells += row
    }

    func solutions() -> Int {
        if root.right === root { return 1 }
        var best: Column = root.right.column
        var candidate: Link = best.right
        while candidate !== root {
            if candidate.column.size < best.size { best = candidate.column }
            candidate = candidate.right
        }
        var count = 0
        best.cover()
        var row: Link = best.down
        while row !== best {
            row.right.column.cover()
            count += solutions()
            row.right.column.uncover()
            row = row.down
        }
        best.uncover()
        return count
    }
}

func run(_ width: Int) {
    let height = 5
    let matrix = Matrix(columns: width * height)
    for x in 0..<width {
        for y in 0..<height {
            if x + 1 < width { matrix.addRow([x * height + y, (x + 1) * height + y]) }
            if y + 1 < height { matrix.addRow([x * height + y, x * height + y + 1]) }
        }
    }
    print("tilings \(matrix.solutions())")
}

run(CommandLine.arguments.count > 1 ? Int(CommandLine.arguments[1])! : 6)
