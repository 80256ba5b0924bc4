// A primary associated type constrains an extension.
extension Sequence<Int> { var summary: String { "sum \(reduce(0, +))" } }
extension Sequence<String> { var summary: String { joined(separator: "+") } }
print([1, 2].summary, ["a", "b"].summary, (1...4).summary)

// A conformance on condition of one type argument has that argument in its requirements.
struct Packet<Unit>: Equatable where Unit: Equatable { var units: [Unit] }
extension Packet: Comparable where Unit == UInt8 {
    static func < (a: Packet<UInt8>, b: Packet<UInt8>) -> Bool { a.units.count < b.units.count }
}
print(max(Packet<UInt8>(units: [1, 2]), Packet(units: [9])))

// An associated type does not hide the protocol of its name where a constraint is expected.
protocol Section {
    associatedtype Collection: Swift.Collection
    var items: Collection { get }
}

struct Rows: Section {
    let items: [Int]
    init<Source: Collection>(_ source: Source) where Source.Element == Int { items = Array(source) }
}
print(Rows(1...2).items, Rows.Collection.self)

// In a pattern too, a generic type's bare name is the type that the code is in.
struct Parser<Label> {
    struct Failure: Error { let offset: Int }

    func run() {
        do { throw Failure(offset: 3) } catch let failure as Parser.Failure { print(failure.offset) } catch {}
    }
}
Parser<String>().run()
