// Several property wrappers on one variable.

@propertyWrapper struct Logged<Value> {
    private var value: Value
    let label: String
    init(wrappedValue: Value, _ label: String = "log") { value = wrappedValue; self.label = label }
    var wrappedValue: Value {
        get { print(label, "get"); return value }
        set { print(label, "set"); value = newValue }
    }
    var projectedValue: String { label }
}
@propertyWrapper struct Positive {
    var wrappedValue: Int { didSet { wrappedValue = max(0, wrappedValue) } }
}
@propertyWrapper final class Shared<Value> {
    var wrappedValue: Value
    init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
    deinit { print("shared gone") }
}
struct Stock {
    @Logged("outer") @Logged("inner") @Positive var count = 1
    @Logged @Shared var name: String
    @Shared @Positive var price: Int = 3 { didSet { print("price", price) } }
    @Logged @Positive static var total = 0
}
final class Shelf {
    @Logged @Shared var items: [Int]
    @Logged @Shared var note: String?
    init() { items = [1] }
}
func run() {
    var stock = Stock(name: "tea")
    stock.count -= 5
    print(stock.count, stock.$count)
    let fixed = stock
    fixed.name = "coffee"
    stock.price = -1
    print(stock.name, fixed.price)
    Stock.total = 4
    let shelf = Shelf()
    shelf.items.append(2)
    print(shelf.items, shelf.note as Any)
    @Logged("local") @Positive var level = 2
    level = -2
    print(level, $level)
}
run()
