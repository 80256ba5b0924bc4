// Suspending changes no object's lifetime: temporaries, arguments, weak references and uniqueness are as in synchronous code.
final class Item: @unchecked Sendable {
    let name: String
    var link: Item?
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
    func work() async -> Int {
        await Task.yield()
        print("work", name)
        return name.count
    }
}
struct Stop: Error {}
indirect enum Shape { case leaf(Item), pair(Shape, Shape), none }

func pause(_ label: String) async -> Int {
    await Task.yield()
    print("paused", label)
    return 1
}
func use(_ a: Item, _ n: Int, _ b: Item) async { print("use", a.name, n, b.name); _ = await pause("in use") }
func eat(_ item: consuming Item, fails: Bool) async throws {
    _ = await pause("eating")
    if fails { throw Stop() }
    print("ate", item.name)
}
func leaves(_ shape: Shape) async -> Int {
    switch shape {
    case .leaf(let item): return await item.work()
    case let .pair(left, right): return await leaves(left) + leaves(right)
    case .none: return 0
    }
}

class Base {
    let first: Item
    init(fails: Bool) async throws {
        first = Item("first")
        _ = await pause("base")
        if fails { throw Stop() }
    }
    deinit { print("deinit base") }
}
final class Derived: Base {
    let second: Item
    init(stage: Int) async throws {
        second = Item("second")
        _ = await pause("derived")
        if stage == 0 { throw Stop() }
        try await super.init(fails: stage == 1)
        _ = await pause("complete")
    }
}
final class Heir: Base {}
struct Parcel {
    let item: Item
    var weight: Int
    init?(_ name: String) async {
        item = Item(name)
        weight = await pause("weighing")
        if name.isEmpty { return nil }
    }
}

func run() async {
    await use(Item("a"), pause("between"), Item("b"))
    print(await Item("receiver").work() + pause("after receiver"))
    for fails in [false, true] { try? await eat(Item("meal"), fails: fails) }
    var owner: Item? = Item("owner")
    weak var watcher = owner
    unowned let known = owner!
    _ = await pause("watched")
    print(isKnownUniquelyReferenced(&owner), known.name)
    owner = nil
    _ = await pause("unwatched")
    print(watcher == nil)
    let late: Item
    if await pause("choosing") == 1 { late = Item("late") } else { late = Item("never") }
    for item in [Item("x"), Item("y")] where await item.work() == 1 {
        defer { print("turn over") }
        let inner = Item("inner")
        if await inner.work() > 0 { continue }
    }
    print(await leaves(.pair(.leaf(Item("left")), .pair(.none, .leaf(Item("right"))))))
    for stage in 0...2 { _ = try? await Derived(stage: stage) }
    _ = try? await Heir(fails: false)
    print(await Parcel("")?.weight as Any, await Parcel("box")?.weight as Any)
    var count = 0
    let bump = { count += await pause("bump") }
    await bump()
    var numbers = [1.5, 2.5]
    let copy = numbers
    numbers[await pause("index")] = Double(await pause("value"))
    print(count, numbers, copy, late.name)
}
await run()
