// A closure changes an `inout` parameter where it is, in turn with the function that made it.
import Foundation

final class Cell {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("deinit", number) }
}

@inline(never) func show(after change: () -> Void, _ cell: Cell) {
    change()
    print("given", cell.number)
}

@inline(never) func twice(_ body: () throws -> Void) rethrows {
    try body()
    try body()
}

struct Full: Error {}

struct Shelf {
    var cell = Cell(1)
    var items = [1]

    mutating func replace() {
        show(after: { cell = Cell(2) }, cell)
        let before = cell
        twice { cell = Cell(cell.number + 1) }
        print(before.number, cell.number)
    }

    mutating func grow() {
        func step(_ body: () -> Void) {
            items.append(items.count)
            body()
            items.append(items.count)
        }
        step { items.append(-1) }
        twice { [10, 20].forEach { items.append($0 + items.count) } }
        try? twice {
            items.removeLast()
            throw Full()
        }
        print(items)
    }
}

var shelf = Shelf()
shelf.replace()
shelf.grow()

// The variable is not read before the lock is taken.
struct Counter {
    let lock = NSLock()
    var names: [String] = []

    mutating func add(_ name: String) { lock.withLock { names.append(name) } }
}

let counter = UnsafeMutablePointer<Counter>.allocate(capacity: 1)
counter.initialize(to: Counter())
DispatchQueue.concurrentPerform(iterations: 4) { worker in
    for index in 0..<500 { counter.pointee.add("name number \(index) of \(worker)") }
}
print(counter.move().names.count)
counter.deallocate()
