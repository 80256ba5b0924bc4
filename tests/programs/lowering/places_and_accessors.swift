// Writes through optionals, weak references, computed properties, dictionaries and statics.
final class Tag { let name: String; init(_ n: String) { name = n }; deinit { print("deinit", name) } }
struct Inner { var values = [0, 0]; var pair = (x: 0, y: "") ; weak var seen: Tag? }
struct Outer {
    var inner: Inner? = Inner()
    var doubled: Int { get { print("get"); return inner!.pair.x * 2 } set { print("set"); inner!.pair.x = newValue / 2 } }
    subscript(i: Int, j: Int = 0) -> Int { get { inner!.values[i + j] } set { inner?.values[i + j] = newValue } }
}
final class Holder {
    var outer = Outer()
    var late: Tag
    let fixed: Tag
    static var table: [String: [Int]] = [:]
    static let origin = Tag("origin")
    init(_ flag: Bool) {
        if flag { late = Tag("yes"); fixed = Tag("f1") } else { fixed = Tag("f2"); late = Tag("no") }
        late = Tag("again")
    }
}
func replace(_ tag: inout Tag?, with new: Tag?) { tag = new }
func index(_ list: inout [Int]) -> Int { list.append(9); return list.count - 1 }

func run() {
    let holder = Holder(true)
    let tag = Tag("seen")
    holder.outer.inner?.values[1] += 5
    holder.outer.inner!.pair.y += "hi"
    holder.outer.doubled += 8
    holder.outer[0, 1] *= 3
    replace(&holder.outer.inner!.seen, with: tag)
    print(holder.outer)
    Holder.table["a", default: []].append(1)
    Holder.table["a"]?.append(2)
    Holder.table["b"]?.append(3)
    Holder.table["a"]![0] -= 4
    print(Holder.table, Holder.origin.name)
    var list = [1]
    print(list[index(&list)])
    (list[0], list[1]) = (list[1], list[0])
    var (a, b) = (Tag("a"), Tag("b"))
    (a, b) = (b, Tag("c"))
    print(list, a.name, b.name)
    let chosen: Tag
    if list.isEmpty { chosen = Tag("empty") } else { chosen = Tag("some") }
    print(chosen.name)
    _ = Holder(false)
}
run()
let answer: [Int]
if CommandLine.argc > 5 { answer = [] } else { answer = [42] }
func read() -> [Int] { answer }
print(read())
