// Accesses to a variable that meet only inside a nested function are checked when they run.
final class Cell {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("deinit", number) }
}

struct Shelf {
    var limit = 2
    var items = [1, 2, 3]
    mutating func prune() {
        func drop(where isStale: (Int) -> Bool) { items.removeAll(where: isStale) }
        drop { $0 > limit }
    }
}
var shelf = Shelf()
shelf.prune()
print(shelf.items)

func replace(_ cell: inout Cell?, after work: () -> Void) {
    let old = cell
    work()
    print(old!.number)
    cell = Cell(9)
}
func run() {
    var cell: Cell? = Cell(1)
    func clear() { cell = nil }
    func inTurn(_ work: () -> Void) {
        work()
        cell = Cell(2)
    }
    func atOnce(_ work: () -> Void) { replace(&cell, after: work) }
    inTurn(clear)
    print("overlapping")
    atOnce(clear)
}
run()
