// A part of a struct that is lent to a nested function is checked against the whole.

final class Item {
    let number: Int

    init(_ number: Int) { self.number = number }
}

struct Shelf {
    var left: Item? = Item(1)
    var right: Item? = Item(2)
}

@inline(never) func replace(_ slot: inout Item?, after step: () -> Void) {
    let old = slot
    step()
    print(old?.number ?? 0)
    slot = Item(9)
}

func run() {
    var shelf = Shelf()
    func clearAll() { shelf = Shelf() }
    func replaceLeft(after step: () -> Void) {
        replace(&shelf.left, after: step)
    }
    replaceLeft(after: {})
    replaceLeft(after: clearAll)
}

run()
