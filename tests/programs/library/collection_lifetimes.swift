// When the elements of arrays, slices, dictionaries and sets die.
final class Item: Hashable {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
    static func == (a: Item, b: Item) -> Bool { a.name == b.name }
    func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

func items(_ names: String) -> [Item] { names.map { Item(String($0)) } }

do {
    var all = items("abcdef")
    all.removeAll { "ace".contains($0.name) }
    print("filtered")
    all.removeSubrange(0..<2)
    print("cut")
    all.append(Item("g"))
    all.removeAll(keepingCapacity: true)
    print("emptied")
}
do {
    var all = items("hijk")
    all.removeLast(2)
    print("shortened")
    all.sort { $0.name > $1.name }
    all.insert(Item("l"), at: 1)
    print("end of scope")
}
do {
    var slice = items("mno")[1...1]
    print("the slice holds", slice.count)
    slice = []
    print("slice gone")
}
do {
    var table = ["x": Item("p")]
    table["x"] = Item("q")
    print("replaced")
    let old = table.updateValue(Item("r"), forKey: "x")
    table["x"] = nil
    print("removed, holding", old!.name)
}
do {
    var set: Set = [Item("s")]
    set.insert(Item("s"))
    print("kept the first")
    set.remove(Item("s"))
    print("removed")
}
do {
    var lists = ["k": [Item("t")]]
    lists["k"]?.append(Item("u"))
    lists["k", default: []].removeFirst()
    print("edited in place")
}
