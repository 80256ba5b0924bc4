// Literals that lead implicit members, writable views, and overloads that keep a collection's type.

print([0.5, .infinity].map { (x: Double) in x })
print([0.5, .infinity].map { $0 })
print([0, .pi].map { $0 })
print([1, .max].count)
let a = [0.5, .infinity]
for x in [0.5, .infinity, -.pi] { print(x) }
print([0.5, .infinity].count)
print([1, 0.5, .infinity], ["a": 1, "b": .max].count)
var d = ["a": [1]]
let i = d.index(forKey: "a")!
let before = d
d.values[i].append(2)
d.values[i][0] += 5
print(d, before)
for j in d.indices { d.values[j] = [] }
print(d)
let s: Set = [1]
var t = Set(s); t.insert(2)
print(s, t.sorted(), Set([3, 3]), Set("aa"))
print((0..<Int.max).firstIndex(of: Int.max - 1) as Any, (3..<5).lastIndex(of: 5) as Any)
let closed = 5...1_000
print(closed[closed.firstIndex(of: 999)!], closed.lastIndex(of: 4) == nil)
struct Row: RangeReplaceableCollection {
    var cells: [Int] = []
    var startIndex: Int { 0 }
    var endIndex: Int { cells.count }
    func index(after i: Int) -> Int { i + 1 }
    subscript(i: Int) -> Int { cells[i] }
    mutating func replaceSubrange<C: Collection>(_ r: Range<Int>, with new: C) where C.Element == Int {
        cells.replaceSubrange(r, with: new)
    }
}
var row = Row(1...5)
let plain: [Int] = row.filter { $0 > 3 }
print(row.filter { $0 > 2 }, plain)
row.removeAll { $0 % 2 == 0 }
func keepAll<C: RangeReplaceableCollection>(_ c: C) -> C { c.filter { _ in true } }
print(row, keepAll("abc"), keepAll([1, 2]), type(of: [1, 2][...].filter { $0 > 1 }))
print(String("a b".unicodeScalars.filter { $0 != " " }), type(of: "ab".dropFirst().filter { $0 == "b" }))
var numbers = [3, 1, 2, 0]
numbers[...].sort()
var part = numbers[1...]
part[2...].reverse()
part[..<2] = [7, 8]
let maybe: [Int]? = numbers
print(numbers, part, maybe?.reversed() ?? [], (maybe?.reversed() ?? [9]).count, maybe?.dropFirst() ?? [])
