// Two parts of a variable may be accessed together until it has been handed to a function that keeps it.
struct Unit { var nothing: Void; var count: Int }
func run() {
    var pair = (Unit(nothing: (), count: 1), Unit(nothing: (), count: 2))
    swap(&pair.0, &pair.1)
    func show() { print(pair.0.count, pair.1.count) }
    show()
    swap(&pair.0, &pair.1)
    show()
}
run()
