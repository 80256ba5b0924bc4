// Typed pointers: linked nodes, variables, arrays and buffers.
final class Item {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

struct Node {
    var item: Item
    var weight: Int?
    var next: UnsafeMutablePointer<Node>?
}

func linked() {
    var head: UnsafeMutablePointer<Node>? = nil
    for name in ["a", "b", "c"] {
        let node = UnsafeMutablePointer<Node>.allocate(capacity: 1)
        node.initialize(to: Node(item: Item(name), weight: nil, next: head))
        head = node
    }
    head?.pointee.next?.pointee.weight = 5
    head!.pointee.item = Item("d")
    swap(&head!.pointee.item, &head!.pointee.next!.pointee.item)
    while let node = head {
        print(node.pointee.item.name, node.pointee.weight as Any)
        head = node.pointee.next
        node.deinitialize(count: 1)
        node.deallocate()
    }
}
linked()

func variables() {
    var item = Item("old"), total = 1
    let kept = item
    withUnsafeMutablePointer(to: &item) { $0.pointee = Item("new") }
    withUnsafeMutablePointer(to: &total) { pointer in
        for step in 1...3 { pointer.pointee *= step + 1 }
    }
    print(kept.name, item.name, total, withUnsafePointer(to: total) { $0[0] + 1 })
    var list = [1]
    withUnsafeMutablePointer(to: &list) { $0.pointee.append(2) }
    print(list)
}
variables()

func arrays() {
    var items = [Item("x"), Item("y")]
    let first = items[0]
    items.withUnsafeMutableBufferPointer { buffer in
        buffer.swapAt(0, 1)
        buffer[0] = Item("z")
    }
    print(first.name, items.map(\.name))

    var numbers = [3, 1, 2]
    let copy = numbers
    let start = { (array: [Int]) in array.withUnsafeBufferPointer { Int(bitPattern: $0.baseAddress) } }
    print(start(numbers) == start(copy))
    numbers.withUnsafeMutableBufferPointer { $0.sort(); $0[0] += 10 }
    print(start(numbers) == start(copy), numbers, copy)
    print(numbers[1...].withUnsafeBufferPointer { Array($0) }, copy.withUnsafeBufferPointer { Array(UnsafeBufferPointer(rebasing: $0[1...])) })
    let squares = [Int](unsafeUninitializedCapacity: 5) { buffer, count in
        for index in 0..<4 { buffer[index] = index * index }
        count = 4
    }
    print(squares)
}
arrays()

let buffer = UnsafeMutableBufferPointer<Double>.allocate(capacity: 4)
print(buffer.initialize(from: [1, 2, 3, 4]).index, buffer.reduce(0, +))
let base = buffer.baseAddress!
(base + 1).update(from: UnsafePointer(base), count: 3)
print(Array(buffer), base + 3 - base, base < base + 1, Set([base, base + 1, base]).count, Array(stride(from: base, to: base + 4, by: 2)).count)
buffer.deallocate()
print(UnsafePointer<Int>(bitPattern: 0) as Any, UnsafePointer<Int>(bitPattern: 16)!, UnsafeBufferPointer<Int>(start: nil, count: 0))
print(MemoryLayout<UnsafePointer<Int>?>.size, MemoryLayout<UnsafeBufferPointer<Int>>.size, MemoryLayout<Node>.size)
