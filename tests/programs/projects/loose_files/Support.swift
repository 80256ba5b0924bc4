let limit: Int = {
    print("computing the limit")
    return 3
}()

let unused: Int = { fatalError("never used, so never initialised") }()

func greet() -> String { greeting + " from " + #fileID }

extension Point: Equatable {}

func == (a: Point, b: Point) -> Bool { a.x % 2 == b.x % 2 }

extension Point {
    private var scale: String { "another file's" }
}
