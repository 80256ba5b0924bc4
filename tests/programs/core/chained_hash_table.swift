final class Entry {
    let key: Int
    var value: String
    var next: Entry?
    init(key: Int, value: String, next: Entry?) { self.key = key; self.value = value; self.next = next }
    deinit { print("entry \(key)=\(value)") }
}
final class Table {
    private var buckets: [Entry?] = [nil, nil, nil]
    func put(_ key: Int, _ value: String) {
        if let e = find(key) { e.value = value; return }
        let i = key % buckets.count
        buckets[i] = Entry(key: key, value: value, next: buckets[i])
    }
    func find(_ key: Int) -> Entry? {
        var e = buckets[key % buckets.count]
        while e != nil && e!.key != key { e = e?.next }
        return e
    }
    func delete(_ key: Int) {
        let i = key % buckets.count
        if buckets[i]?.key == key { buckets[i] = buckets[i]?.next; return }
        var e = buckets[i]
        while let current = e {
            if current.next?.key == key { current.next = current.next?.next }
            e = current.next
        }
    }
}
var table: Table! = Table()
for k in 1...8 { table.put(k, "v\(k * k)") }
table.put(4, "four")
table.delete(7); table.delete(2); table.delete(99)
print(table.find(4)?.value as Any, table.find(2)?.value as Any)
table = nil
