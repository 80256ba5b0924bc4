// A weak reference points at a small side table, not at the object.
// The object's memory goes back when it dies; the side table stays until the last weak reference goes.

final class Image {
    deinit { print("the image is gone") }
}

func main() {
    var image: Image? = Image()
    weak var cached = image  // the first weak reference makes the side table
    print("cached:", cached != nil)

    image = nil              // the object is freed, and the side table answers for it
    print("cached:", cached != nil)

    cached = nil             // now the side table goes too
}

main()
