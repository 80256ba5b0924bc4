// A property wrapper reaches the object that holds it through key paths.
protocol Observed: AnyObject { func changed() }
@propertyWrapper struct Published<Value> {
    private var value: Value
    init(wrappedValue: Value) { value = wrappedValue }
    @available(*, unavailable) var wrappedValue: Value {
        get { fatalError() }
        set { fatalError() }
    }
    static subscript<Owner: Observed>(
        _enclosingInstance owner: Owner, wrapped wrapped: ReferenceWritableKeyPath<Owner, Value>,
        storage storage: ReferenceWritableKeyPath<Owner, Self>
    ) -> Value {
        get { owner[keyPath: storage].value }
        set { owner[keyPath: storage].value = newValue; owner.changed() }
    }
}
final class Model: Observed {
    @Published var count = 0
    @Published private(set) var names: [String] = []
    func changed() { print("changed", count, names) }
    func add() { names.append("a") }
    deinit { print("deinit") }
}
do {
    let model = Model()
    model.count += 2
    model.add()
    model[keyPath: \.count] = 7
}
