// A retain that must stay: `skip` overwrites the field that `page` was read from, so `page` needs a count of its own.
// `arclight explain` names the obstacle.

final class Page {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("page", number, "is gone") }
}

final class Reader {
    var current = Page(1)

    func skip(_ pages: Int) {
        if pages == 0 { return }
        skip(pages - 1)
        current = Page(current.number + 1)
    }

    func read() {
        let page = current
        skip(2)
        print("finished page", page.number)
    }
}

let reader = Reader()
for _ in 1...3 { reader.read() }
