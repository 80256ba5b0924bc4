// A mutating member of a protocol may replace the object that an existential holds.
protocol Renewable {
    init(_ name: String)
    var name: String { get }
    mutating func renew()
}
struct Stop: Error {}
extension Renewable {
    mutating func renew() { print("before"); self = Self(name + "+"); print("after") }
    mutating func renewAndThrow() throws { renew(); throw Stop() }
    var title: String {
        get { name }
        set { self = Self(newValue) }
    }
}
class Lease: Renewable {
    let name: String
    required init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
final class Sublease: Lease {}
struct Note: Renewable {
    let name: String
    init(_ name: String) { self.name = name }
}

func run() {
    var items: [any Renewable] = [Lease("a"), Sublease("b"), Note("c")]
    for index in items.indices {
        items[index].renew()
        try? items[index].renewAndThrow()
        items[index].title = "t\(index)"
        items[index].title += "!"
        print(type(of: items[index]), items[index].name)
    }
}
run()
