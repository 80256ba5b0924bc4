// What raises and lowers an object's strong count. The object dies when the count reaches zero.

final class Book {
    deinit { print("the book is gone") }
}

final class Shelf {
    var book: Book?
}

func main() {
    var mine: Book? = Book()  // 1: a variable
    let shelf = Shelf()
    shelf.book = mine         // 2: a field
    var pile = [mine]         // 3: an element

    mine = nil                // 2
    print("the variable has let go")
    pile.removeAll()          // 1
    print("the array has let go")
    shelf.book = nil          // 0
    print("the field has let go")
}

main()
