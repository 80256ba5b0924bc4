// A nested generic function opens an existential, and still reaches its captures.
protocol Named { static var kind: String { get }; var name: String { get } }
struct Stone: Named { static let kind = "mineral"; let name = "stone" }
final class Fox: Named {
    static let kind = "animal"
    let name = "fox"
    deinit { print("deinit fox") }
}
struct Refusal: Error {}

func areEqual(_ left: any Equatable, _ right: any Equatable) -> Bool {
    func compare<T: Equatable>(_ left: T) -> Bool { left == right as? T }
    return compare(left)
}
print(areEqual(1, 1), areEqual(1, "1"), areEqual("a", "b"))

func survey<Label>(_ things: [any Named], label: Label) {
    var seen: [String] = []
    var count = 0
    let counter = { count += 1 }
    func note<T: Named>(_ prefix: String, _ thing: T, times: Int = 1) throws {
        if seen.count == 2 { throw Refusal() }
        seen.append("\(prefix) \(label) \(thing.name) \(T.kind) \([thing].count * times)")
        counter()
    }
    func kind<T: Named>(of _: T.Type) -> String { T.kind }
    for thing in things {
        let dynamicType: any Named.Type = type(of: thing)
        do { try note("saw", thing) } catch { print(error, kind(of: dynamicType)) }
    }
    print(seen, count)
}
survey([Stone(), Fox(), Fox()], label: 1.5)

func shout<T: Named>(_ type: T.Type) -> String { type.kind.uppercased() }
let types: [any Named.Type] = [Stone.self, Fox.self]
for type in types { print(shout(type)) }
