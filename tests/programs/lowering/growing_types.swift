// Generic code whose types grow with its input.
func nest<T>(_ value: T, _ levels: Int) -> String {
    levels == 0 ? "\(T.self) \(value)" : nest([value], levels - 1)
}
print(nest(1, 0), nest("a", 7))

indirect enum Perfect<T> {
    case leaf(T)
    case doubled(Perfect<(T, T)>)

    var count: Int {
        switch self {
        case .leaf: 1
        case .doubled(let inner): inner.count * 2
        }
    }
}
let tree = Perfect<Int>.doubled(.doubled(.leaf(((1, 2), (3, 4)))))
print(tree.count, tree)

final class Level<T> {
    let value: T
    init(_ value: T) { self.value = value }
    deinit { print("deinit", type(of: self)) }
    func deepest(_ levels: Int) -> Any { levels == 0 ? self : Level<T?>(value).deepest(levels - 1) }
}
print(type(of: Level(1).deepest(4)))
