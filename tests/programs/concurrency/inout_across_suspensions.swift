// An `inout` argument is changed where it is, whatever it is part of, and however often the callee is suspended.
final class Tag {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

func grow(_ list: inout [Int], by count: Int) async {
    for index in 0..<count {
        await Task.yield()
        list.append(index)
    }
}

struct Counter {
    var total = 0
    var tag: Tag? = nil
    weak var seen: Tag?

    mutating func add(_ numbers: [Int]) async {
        await Task.yield()
        numbers.forEach { total += $0 }
        await withTaskGroup(of: Int.self) { group in
            numbers.forEach { number in group.addTask { number * number } }
            for await square in group { total += square }
        }
        tag = Tag("total \(total)")
        seen = tag
        await Task.yield()
    }
}

protocol Source { mutating func next() async -> Int }
struct Naturals: Source {
    var last = 0
    mutating func next() async -> Int {
        await Task.yield()
        last += 1
        return last
    }
}

class Holder {
    var list: [Int] = []
    var counter = Counter()
    var source: any Source = Naturals()
    var computed: [Int] {
        get { list }
        set { print("set", newValue); list = newValue }
    }
}
final class Watched: Holder {
    override var list: [Int] { didSet { print("changed to", list) } }
}

enum Store { static var lists: [String: [Int]] = [:] }

func run() async {
    var local = [9]
    await grow(&local, by: 2)
    var grid = [[1], [2]]
    await grow(&grid[1], by: 2)
    var pair = (left: [0], right: Optional([5]))
    await grow(&pair.right!, by: 1)
    await grow(&Store.lists["a", default: [7]], by: 2)
    print(local, grid, pair, Store.lists)
    for holder in [Holder(), Watched()] {
        await grow(&holder.list, by: 2)
        await grow(&holder.computed, by: 1)
        await holder.counter.add([1, 2, 3])
        print(holder.list, holder.counter.total, holder.counter.seen?.name ?? "-", await holder.source.next(), await holder.source.next())
    }
    var counter = Counter()
    await counter.add([2])
    await counter.add([3])
    func nested() async { await grow(&local, by: 1) }
    await nested()
    print(counter.total, local)
}
await run()
