// Key paths call each accessor as often as a direct access does, change stored parts in place, and compare by their links.
final class Noisy {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}
struct Inner { var items = [1]; var object = Noisy("first"); var pair = (a: 1, b: Noisy("b")); var maybe: Noisy? }
struct Outer {
    var stored = Inner()
    var computed: Inner {
        get { print("get"); return stored }
        set { print("set"); stored = newValue }
    }
    private(set) var locked = 0
    subscript(row: Int, column column: Int = 3) -> Int { row * column }
}
class Base { var x = 1; var y: Int { 5 } }
final class Derived: Base { override var y: Int { 6 } }
protocol Named { var name: String { get set } }
struct Pet: Named { var name = "rex"; var age = 3 }
struct Failure: Error {}
func fail(_ value: inout [Int]) throws { value.append(9); throw Failure() }
func names<T: Named>(_ all: [T]) -> [String] { let path = \T.name; return all.map { $0[keyPath: path] } }
func index() -> Int { print("index"); return 0 }
infix operator <~
func <~ <R, V>(path: WritableKeyPath<R, V>, value: V) -> (R) -> R { { var copy = $0; copy[keyPath: path] = value; return copy } }
func which<R, V>(_ path: KeyPath<R, V>) -> String { "read" }
func which<R, V>(_ path: WritableKeyPath<R, V>) -> String { "write" }
func which<R, V>(_ path: ReferenceWritableKeyPath<R, V>) -> String { "reference" }
func which<R, V>(_ path: (R) -> V) -> String { "function" }

func run() {
    var outer = Outer()
    let items = \Outer.computed.items, object = \Outer.stored.object
    outer[keyPath: items].append(2)
    outer[keyPath: items] = [3]
    print(isKnownUniquelyReferenced(&outer[keyPath: object]))
    outer[keyPath: object] = Noisy("second")
    outer[keyPath: \.stored.pair.b] = Noisy("c")
    outer.stored.maybe = Noisy("m")
    outer[keyPath: \.stored.maybe!] = Noisy("n")
    do { try fail(&outer[keyPath: \.stored.items]) } catch { print(outer.stored.items) }
    print(outer[keyPath: \.[2, column: 4]], \Outer.[1, column: 1] == \Outer.[1, column: 1])
    let rows: [AnyKeyPath] = [\[Int].[0], \[Int].[1], \[Int].[0], \[Int].count]
    print(Set(rows).count)

    let derived = Derived(), x = \Base.x
    derived[keyPath: x] += 1
    print(derived[keyPath: x], derived[keyPath: \Base.y])
    var named: any Named = Pet()
    named[keyPath: \.name] += "!"
    print(named, names([Pet()]), Pet()[keyPath: \(any Named).name])

    let mixed = [\Pet.name, \Pet.age]
    print(type(of: mixed), mixed.map { Pet()[keyPath: $0] }, \Pet.age, \Outer.stored.items)
    print([[1], [2]].map(\.[index()]), [0, 1].map { [[5, 6]].map(\.[$0]) })
    let older: (Pet) -> Pet = \.age <~ 9
    print(older(Pet()), which(\Pet.age), which(\Base.x), which(\Base.y), which(\Outer.stored.maybe?.name))
    let chosen: KeyPath<Inner, Int> = outer.locked == 0 ? \.pair.a : \.items.count
    print(outer.stored[keyPath: chosen], type(of: chosen), type(of: \Int.self))
    let optional: KeyPath<Pet, Int>? = \.age
    print(optional.map { Pet()[keyPath: $0] } as Any, MemoryLayout<Pet>.offset(of: \.age) as Any)
    withExtendedLifetime(outer) {}
}
run()
