// A retain that must stay: `turnOver` may overwrite the field that `page` was read from.
// `arclight explain` names the obstacle.

final class Page {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("page", number, "is gone") }
}

final class Reader {
    var current = Page(1)

    func turnOver() {
        if current.number < 3 { current = Page(current.number + 1) }
    }

    func read() {
        let page = current
        turnOver()
        print("finished page", page.number)
    }
}

let reader = Reader()
for _ in 1...3 { reader.read() }
